/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From a kernel file to its text. */

#include "filter/text/gstclconvtext.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean
begins_with (const guint8 *data, gsize size, const gchar *magic, gsize length)
{
  return size >= length && memcmp (data, magic, length) == 0;
}

static const gchar *
guess_encoding (const guint8 *data, gsize size)
{
  if (begins_with (data, size, "\xff\xfe\0\0", 4))
    return "UTF-32LE";
  if (begins_with (data, size, "\0\0\xfe\xff", 4))
    return "UTF-32BE";

  /* Without a byte order mark, UTF-16 shows in its first ASCII character. */
  if (begins_with (data, size, "\xff\xfe", 2) ||
      (size >= 2 && data[0] != 0 && data[1] == 0))
    return "UTF-16LE";
  if (begins_with (data, size, "\xfe\xff", 2) ||
      (size >= 2 && data[0] == 0 && data[1] != 0))
    return "UTF-16BE";

  /* Any 8-bit code page will do: only titles and comments go beyond ASCII. */
  return g_utf8_validate_len ((const gchar *) data, size, NULL) ? "UTF-8"
                                                                : "ISO-8859-1";
}

GstClconvMatrix *
gst_clconv_text_parse_bytes (const guint8 *data, gsize size, GError **error)
{
  if (size == 0)
    return gst_clconv_text_parse ("", GST_CLCONV_TEXT_MATRIX, error);
  if (size > GST_CLCONV_TEXT_MAX_BYTES) {
    g_set_error (error, GST_CLCONV_TEXT_ERROR, GST_CLCONV_TEXT_ERROR_TOO_LARGE,
        "a kernel file holds at most %d MiB", GST_CLCONV_TEXT_MAX_BYTES >> 20);
    return NULL;
  }

  gsize length = 0;
  g_autofree gchar *text = g_convert ((const gchar *) data, (gssize) size,
      "UTF-8", guess_encoding (data, size), NULL, &length, NULL);

  if (!text || strlen (text) != length) {
    g_set_error_literal (error, GST_CLCONV_TEXT_ERROR,
        GST_CLCONV_TEXT_ERROR_INVALID,
        "the file is not text, or is damaged; save it as CSV or plain text");
    return NULL;
  }
  return gst_clconv_text_parse (text, GST_CLCONV_TEXT_MATRIX, error);
}

/* These return NULL, or the cause of their failure. */

static const gchar *
check_regular (const GStatBuf *status)
{
  if (S_ISREG (status->st_mode))
    return NULL;
  return S_ISDIR (status->st_mode)
      ? "is a directory, not a regular file"
      : "is a pipe or a device, not a regular file";
}

/* Stops just past the limit, so an oversized file is not read to its end. */
static const gchar *
read_bounded (gint fd, GByteArray *bytes)
{
  while (bytes->len <= GST_CLCONV_TEXT_MAX_BYTES) {
    guint8 block[16384];
    gssize count = read (fd, block, sizeof block);

    if (count == 0)
      break;
    if (count > 0)
      g_byte_array_append (bytes, block, (guint) count);
    else if (errno != EINTR)
      return g_strerror (errno);
  }
  return NULL;
}

static const gchar *
read_file (const gchar *path, GByteArray *bytes)
{
  GStatBuf status;

  /* Look first, since opening a device can have effects of its own. */
  if (g_stat (path, &status) != 0)
    return g_strerror (errno);

  const gchar *cause = check_regular (&status);

  if (cause)
    return cause;

  /* A pipe that has taken the file's place by now must not block either. */
  gint fd = g_open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0);

  if (fd < 0)
    return g_strerror (errno);
  cause = read_bounded (fd, bytes);
  g_close (fd, NULL);
  return cause;
}

GstClconvMatrix *
gst_clconv_text_load_file (const gchar *path, GError **error)
{
  g_return_val_if_fail (path != NULL, NULL);

  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autofree gchar *name = g_filename_display_name (path);
  const gchar *cause = read_file (path, bytes);
  GstClconvMatrix *matrix = NULL;

  if (cause)
    g_set_error_literal (
        error, GST_CLCONV_TEXT_ERROR, GST_CLCONV_TEXT_ERROR_FILE, cause);
  else
    matrix = gst_clconv_text_parse_bytes (bytes->data, bytes->len, error);

  if (!matrix)
    g_prefix_error (error, "%s: ", name);
  return matrix;
}
