/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "overlap.h"

#include <stdio.h>

#define CATEGORY "clconvprofile"

enum {
  UPLOAD,
  COMPUTE,
  DOWNLOAD,
  N_STAGES
};

typedef struct {
  guint64 start, end; /* device nanoseconds */
} Span;

typedef struct {
  Span stages[N_STAGES];
} Frame;

static GMutex lock;
static GArray *frames;

static void
record (GstDebugCategory *category, GstDebugLevel level, const gchar *file,
    const gchar *function, gint line, GObject *object, GstDebugMessage *message,
    gpointer data)
{
  const gchar *text = gst_debug_message_get (message);
  Frame frame;
  Span *spans = frame.stages;

  if (!g_str_equal (gst_debug_category_get_name (category), CATEGORY) ||
      sscanf (text,
          "upload %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
          " compute %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
          " download %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
          &spans[UPLOAD].start, &spans[UPLOAD].end, &spans[COMPUTE].start,
          &spans[COMPUTE].end, &spans[DOWNLOAD].start,
          &spans[DOWNLOAD].end) != 2 * N_STAGES)
    return;
  g_mutex_lock (&lock);
  g_array_append_val (frames, frame);
  g_mutex_unlock (&lock);
}

void
bench_overlap_start (void)
{
  if (!frames)
    frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_setenv ("GST_CLCONV_PROFILE", "1", TRUE);
  gst_debug_remove_log_function (gst_debug_log_default);
  gst_debug_add_log_function (record, NULL, NULL);
  gst_debug_set_threshold_for_name (CATEGORY, GST_LEVEL_LOG);
}

void
bench_overlap_restart (void)
{
  g_mutex_lock (&lock);
  g_array_set_size (frames, 0);
  g_mutex_unlock (&lock);
}

void
bench_overlap_stop (void)
{
  gst_debug_unset_threshold_for_name (CATEGORY);
  if (gst_debug_remove_log_function (record))
    gst_debug_add_log_function (gst_debug_log_default, NULL, NULL);
  g_unsetenv ("GST_CLCONV_PROFILE");
}

/* Kernels of different frames share a queue, so they never overlap. */
static guint64
time_under_kernels (Span transfer)
{
  guint64 total = 0;

  for (guint i = 0; i < frames->len; i++) {
    Span kernel = g_array_index (frames, Frame, i).stages[COMPUTE];
    guint64 start = MAX (transfer.start, kernel.start);
    guint64 end = MIN (transfer.end, kernel.end);

    total += end > start ? end - start : 0;
  }
  return total;
}

gboolean
bench_overlap_report (GstStructure *result, GError **error)
{
  static const gchar *const fields[N_STAGES] = { "upload-us", "compute-us",
    "download-us" };
  gdouble busy[N_STAGES] = { 0 }, hidden = 0;

  for (guint i = 0; i < frames->len; i++) {
    const Span *spans = g_array_index (frames, Frame, i).stages;

    for (gint stage = 0; stage < N_STAGES; stage++)
      busy[stage] += spans[stage].end - spans[stage].start;
    hidden += time_under_kernels (spans[UPLOAD]) +
        time_under_kernels (spans[DOWNLOAD]);
  }
  if (frames->len == 0)
    return bench_fail (error, "the element logged no event times");

  for (gint stage = 0; stage < N_STAGES; stage++)
    bench_result_set (result, fields[stage], busy[stage] * 1e-3 / frames->len);
  if (busy[UPLOAD] + busy[DOWNLOAD] > 0) {
    bench_result_set (result, "overlap-percent",
        100 * hidden / (busy[UPLOAD] + busy[DOWNLOAD]));
  }
  return TRUE;
}
