/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/stats/gstclconvstatsfile.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_MS 1000

#define COMPONENT_COLUMNS(c) \
  c "-min", c "-low", c "-median", c "-high", c "-max", c "-mean", \
      c "-variance", c "-diff"

/* The CSV columns after "record". People's scripts count on this order: only
 * ever append. */
static const gchar *const columns[] = { "timestamp", "stream-time",
  "running-time", "duration", "format", "depth", "source", "luma-average",
  "luma-variance", "out-of-range", "si", "ti", "sharpness",
  COMPONENT_COLUMNS ("y"), COMPONENT_COLUMNS ("u"), COMPONENT_COLUMNS ("v"),
  COMPONENT_COLUMNS ("r"), COMPONENT_COLUMNS ("g"), COMPONENT_COLUMNS ("b"),
  COMPONENT_COLUMNS ("a"), "frame", "scene-score", "crop-left", "crop-right",
  "crop-top", "crop-bottom", "scan", "light-max", "light-mean" };

/* The fields that only JSON Lines has room for. */
static const gchar *const lists[] = { "y-histogram", "u-histogram",
  "v-histogram", "r-histogram", "g-histogram", "b-histogram", "a-histogram" };

struct _GstClconvStatsFile {
  gchar *location;
  gint fd;
  GstPad *pad; /* NULL during the start */
  gboolean json;
  gboolean stale; /* it still holds an older log */
  goffset size;   /* of the whole rows */
  GString *row;
};

static gboolean
fail (GstClconvStatsFile *file, const gchar *action, gint code, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (file->location);

  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code),
      "Could not %s the log \"%s\": %s", action, name,
      code == ENXIO       ? "nothing reads from it; start a pipe's reader first"
          : code == EPIPE ? "its reader has left"
          : code == EAGAIN ? "its reader has stopped reading"
                           : g_strerror (code));
  return FALSE;
}

/* As write(), without the signals that would end the whole application. */
static gssize
write_quietly (gint fd, const gchar *data, gsize size)
{
  sigset_t fatal, before;

  sigemptyset (&fatal);
  sigaddset (&fatal, SIGPIPE);
  sigaddset (&fatal, SIGXFSZ);
  pthread_sigmask (SIG_BLOCK, &fatal, &before);

  gssize written = write (fd, data, size);
  gint code = errno;

  /* A reader that leaves in mid-write also raises one. */
  if (written < (gssize) size)
    sigtimedwait (&fatal, NULL, &(struct timespec){ 0 });
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  errno = code;
  return written;
}

/* FALSE if a full pipe would keep the element from starting or stopping. */
static gboolean
wait_for_room (GstClconvStatsFile *file)
{
  if (g_poll (&(GPollFD){ .fd = file->fd, .events = G_IO_OUT }, 1, PATIENCE_MS))
    return TRUE;
  if (!file->pad)
    return FALSE;

  GST_OBJECT_LOCK (file->pad);
  gboolean flushing = GST_PAD_IS_FLUSHING (file->pad);
  GST_OBJECT_UNLOCK (file->pad);

  return !flushing;
}

static gboolean
write_row (GstClconvStatsFile *file, GError **error)
{
  g_string_append_c (file->row, '\n');

  for (gsize done = 0; done < file->row->len;) {
    gssize written =
        write_quietly (file->fd, file->row->str + done, file->row->len - done);
    gint code = written == 0 ? ENOSPC : errno;

    if (written > 0) {
      done += written;
    } else if (code == EAGAIN ? !wait_for_room (file) : code != EINTR) {
      gboolean torn = done > 0 && ftruncate (file->fd, file->size) != 0;

      return fail (file, torn ? "finish a row of" : "write to", code, error);
    }
  }
  file->size += file->row->len;
  return TRUE;
}

/* Reads back as the same double, and has a point in every locale. */
static void
append_double (GString *row, gdouble value)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (text, sizeof (text), "%.15g", value);
  if (g_ascii_strtod (text, NULL) != value)
    g_ascii_dtostr (text, sizeof (text), value);
  g_string_append (row, text);
}

/* Strings are our own words and format names, so none needs escaping. */
static void
append_value (GstClconvStatsFile *file, const GValue *value)
{
  if (G_VALUE_HOLDS_DOUBLE (value)) {
    append_double (file->row, g_value_get_double (value));
  } else if (G_VALUE_HOLDS_UINT (value)) {
    g_string_append_printf (file->row, "%u", g_value_get_uint (value));
  } else if (G_VALUE_HOLDS_STRING (value)) {
    g_string_append_printf (
        file->row, file->json ? "\"%s\"" : "%s", g_value_get_string (value));
  } else if (GST_CLOCK_TIME_IS_VALID (g_value_get_uint64 (value))) {
    g_string_append_printf (
        file->row, "%" G_GUINT64_FORMAT, g_value_get_uint64 (value));
  } else if (file->json) {
    g_string_append (file->row, "null");
  }
}

static void
format_csv (
    GstClconvStatsFile *file, const gchar *record, const GstStructure *fields)
{
  g_string_assign (file->row, record);
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++) {
    const GValue *value = gst_structure_get_value (fields, columns[i]);

    g_string_append_c (file->row, ',');
    if (value)
      append_value (file, value);
  }
}

static void
format_json (
    GstClconvStatsFile *file, const gchar *record, const GstStructure *fields)
{
  g_string_printf (file->row, "{\"record\":\"%s\"", record);
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++) {
    const GValue *value = gst_structure_get_value (fields, columns[i]);

    if (!value)
      continue;
    g_string_append_printf (file->row, ",\"%s\":", columns[i]);
    append_value (file, value);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++) {
    const GValue *list = gst_structure_get_value (fields, lists[i]);

    if (!list)
      continue;
    g_string_append_printf (file->row, ",\"%s\":[", lists[i]);
    for (guint k = 0; k < gst_value_array_get_size (list); k++) {
      if (k > 0)
        g_string_append_c (file->row, ',');
      append_value (file, gst_value_array_get_value (list, k));
    }
    g_string_append_c (file->row, ']');
  }
  g_string_append_c (file->row, '}');
}

static gboolean
begin_log (GstClconvStatsFile *file, GError **error)
{
  if (file->stale && ftruncate (file->fd, 0) != 0)
    return fail (file, "empty", errno, error);
  file->stale = FALSE;
  if (file->json)
    return TRUE;

  g_string_assign (file->row, "record");
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    g_string_append_printf (file->row, ",%s", columns[i]);
  return write_row (file, error);
}

gboolean
gst_clconv_stats_file_is_json (const gchar *location)
{
  g_autofree gchar *lower_case = g_ascii_strdown (location, -1);

  return g_str_has_suffix (lower_case, ".jsonl");
}

GstClconvStatsFile *
gst_clconv_stats_file_open (const gchar *location, GstPad *pad, GError **error)
{
  GstClconvStatsFile *file = g_new0 (GstClconvStatsFile, 1);
  GStatBuf status;

  file->location = g_strdup (location);
  file->json = gst_clconv_stats_file_is_json (location);
  file->row = g_string_new (NULL);
  /* O_APPEND: writing resumes at the right place after a row is taken out.
   * O_NONBLOCK: a pipe with no reader fails at once. */
  file->fd = g_open (
      location, O_WRONLY | O_CREAT | O_NONBLOCK | O_APPEND | O_CLOEXEC, 0666);

  if (file->fd < 0 || fstat (file->fd, &status) != 0) {
    fail (file, "open", errno, error);
  } else {
    file->stale = S_ISREG (status.st_mode) && status.st_size > 0;
    if (file->stale || begin_log (file, error)) {
      file->pad = pad;
      return file;
    }
  }
  gst_clconv_stats_file_close (file, NULL);
  return NULL;
}

gboolean
gst_clconv_stats_file_write (GstClconvStatsFile *file, const gchar *record,
    const GstStructure *fields, GError **error)
{
  if (file->stale && !begin_log (file, error))
    return FALSE;
  if (file->json)
    format_json (file, record, fields);
  else
    format_csv (file, record, fields);
  return write_row (file, error);
}

gboolean
gst_clconv_stats_file_close (GstClconvStatsFile *file, GError **error)
{
  gboolean closed = file->fd < 0 || close (file->fd) == 0 || errno == EINTR;

  if (!closed)
    fail (file, "close", errno, error);
  g_string_free (file->row, TRUE);
  g_free (file->location);
  g_free (file);
  return closed;
}
