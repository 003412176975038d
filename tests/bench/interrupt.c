/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How long a flushing seek and a stop take while clconvolve is busy with as
 * many frames as it allows. A seek lasts until the first new frame has reached
 * the sink. Each figure is the worst of a few. */

#include "workload.h"

#define ROUNDS 3
#define BUSY_MICROSECONDS 100000

/* Waits for a frame at the sink, and gives others time to set out. */
static gboolean
time_until_busy (
    GstElement *pipeline, gdouble start, gdouble *worst, GError **error)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_ASYNC_DONE | GST_MESSAGE_ERROR);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, error, NULL);
    return FALSE;
  }
  *worst = MAX (*worst, bench_seconds () - start);
  g_usleep (BUSY_MICROSECONDS);
  return TRUE;
}

static gboolean
play_and_seek (GstElement *pipeline, gdouble *worst, GError **error)
{
  gdouble first_frame = 0;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  if (!time_until_busy (pipeline, 0, &first_frame, error))
    return FALSE;

  gdouble start = bench_seconds ();

  if (!gst_element_seek_simple (
          pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 10 * GST_SECOND))
    return bench_fail (error, "the seek was refused");
  return time_until_busy (pipeline, start, worst, error);
}

gboolean
bench_job_interrupt (
    const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);

  if (!workload)
    return FALSE;

  g_autofree gchar *filter = bench_workload_properties (workload);
  g_autofree gchar *text = g_strdup_printf (
      "videotestsrc ! video/x-raw,format=%s,width=%d,height=%d ! "
      "clconvolve %s ! fakesink sync=false",
      GST_VIDEO_INFO_NAME (&workload->info), workload->info.width,
      workload->info.height, filter);
  g_autoptr (GstElement) pipeline =
      gst_parse_launch_full (text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  gboolean done = pipeline != NULL;
  gdouble seek = 0, stop = 0;

  for (gint i = 0; done && i < (workload->quick ? 1 : ROUNDS); i++) {
    done = play_and_seek (pipeline, &seek, error);

    gdouble start = bench_seconds ();

    gst_element_set_state (pipeline, GST_STATE_NULL);
    stop = MAX (stop, bench_seconds () - start);
  }
  bench_result_set (result, "seek-ms", 1e3 * seek);
  bench_result_set (result, "stop-ms", 1e3 * stop);
  return done;
}
