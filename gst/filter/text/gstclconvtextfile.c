/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From a kernel file to its text. */

#include "filter/text/gstclconvtextparser.h"

#include <errno.h>
#include <glib/gstdio.h>

static const gchar *
guess_encoding (const guint8 *data, gsize size)
{
  if (size >= 4 &&
      (!memcmp (data, "\xff\xfe\0\0", 4) || !memcmp (data, "\0\0\xfe\xff", 4)))
    return data[0] ? "UTF-32LE" : "UTF-32BE";

  /* Without a byte order mark, UTF-16 shows in its first ASCII character. */
  if (size >= 2 && (!memcmp (data, "\xff\xfe", 2) || data[1] == 0))
    return "UTF-16LE";
  if (size >= 2 && (!memcmp (data, "\xfe\xff", 2) || data[0] == 0))
    return "UTF-16BE";

  /* Any 8-bit code page will do: only titles and comments go beyond ASCII. */
  return g_utf8_validate_len ((const gchar *) data, size, NULL) ? "UTF-8"
                                                                : "ISO-8859-1";
}

GstClconvMatrix *
gst_clconv_text_parse_bytes (
    const guint8 *data, gsize size, const gchar **doubt, GError **error)
{
  gsize length = 0;
  g_autofree gchar *text = g_convert (size ? (const gchar *) data : "",
      (gssize) size, "UTF-8", guess_encoding (data, size), NULL, &length, NULL);

  if (text && strlen (text) == length)
    return gst_clconv_text_parse (text, GST_CLCONV_TEXT_MATRIX, doubt, error);
  g_set_error_literal (error, GST_CLCONV_TEXT_ERROR, INVALID,
      "the file is not text, or is damaged; save it as CSV or plain text");
  return NULL;
}

GstClconvMatrix *
gst_clconv_text_load_file (
    const gchar *path, const gchar **doubt, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (path);
  g_autofree gchar *data = NULL;
  GstClconvMatrix *matrix = NULL;
  GStatBuf status;
  gsize size;

  /* Look first: a pipe would block, and a device may never end. */
  if (g_stat (path, &status) != 0)
    g_set_error_literal (error, GST_CLCONV_TEXT_ERROR,
        GST_CLCONV_TEXT_ERROR_FILE, g_strerror (errno));
  else if (!S_ISREG (status.st_mode))
    g_set_error (error, GST_CLCONV_TEXT_ERROR, GST_CLCONV_TEXT_ERROR_FILE,
        "is a %s, not a regular file",
        S_ISDIR (status.st_mode) ? "directory" : "pipe or a device");
  else if (status.st_size > GST_CLCONV_TEXT_MAX_BYTES)
    g_set_error (error, GST_CLCONV_TEXT_ERROR, TOO_LARGE,
        "a kernel file holds at most %d MiB", GST_CLCONV_TEXT_MAX_BYTES >> 20);
  else if (g_file_get_contents (path, &data, &size, error))
    matrix = gst_clconv_text_parse_bytes ((guint8 *) data, size, doubt, error);

  if (!matrix)
    g_prefix_error (error, "%s: ", name);
  return matrix;
}
