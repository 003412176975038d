/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The statistics' meta and message. The sweep checks their values on every
 * format. */

#include "elements/suite.h"

static guint64
time_field (const GstStructure *stats, const gchar *name)
{
  guint64 value = 0;

  fail_unless (gst_structure_get_uint64 (stats, name, &value), "no %s", name);
  return value;
}

GST_START_TEST (test_meta_and_message)
{
  GstVideoInfo info = test_video_info (FORMAT (P010_10LE), 35, 19);
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  GstSegment segment;

  check_frame (harness, &info, in, "");
  fail_if (test_harness_pop_message (harness, GST_MESSAGE_ELEMENT));

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 1000;
  segment.time = 50000;
  segment.base = 700000;
  fail_unless (
      gst_harness_push_event (harness, gst_event_new_segment (&segment)));

  for (gint i = 0; i < 2; i++) {
    GstBuffer *buffer = test_buffer_new (&info, in);
    guint depth = 0;

    test_element_set (harness->element,
        i ? "post-messages=true stats=input" : "post-messages=true");
    buffer->pts = 1020 + i;
    buffer->duration = 40;

    g_autoptr (GstBuffer) out = test_harness_process (harness, buffer);
    g_autoptr (RefPicture) filtered = test_buffer_read (&info, out);
    g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
        bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_ELEMENT);
    const GstStructure *meta = test_buffer_get_stats (out);

    test_assert_moments (meta, i ? in : filtered, "meta");
    fail_unless_equals_string (
        gst_structure_get_string (meta, "format"), "P010_10LE");
    fail_unless_equals_string (
        gst_structure_get_string (meta, "source"), i ? "input" : "output");
    fail_unless (gst_structure_get_uint (meta, "depth", &depth) && depth == 10);
    fail_unless_equals_uint64 (time_field (meta, "timestamp"), 1020 + i);
    fail_unless_equals_uint64 (time_field (meta, "stream-time"), 50020 + i);
    fail_unless_equals_uint64 (time_field (meta, "running-time"), 700020 + i);
    fail_unless_equals_uint64 (time_field (meta, "duration"), 40);

    g_autoptr (GstStructure) renamed = gst_structure_copy (meta);

    gst_structure_set_name (renamed, "clconv-stats");
    fail_unless (
        gst_structure_is_equal (renamed, gst_message_get_structure (message)));
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The largest sums there are: one darker sample then makes a tiny variance,
 * which only exact sums get right. */
GST_START_TEST (test_white_8k)
{
  use_family (__i__);

  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 7680, 4320);
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  gdouble n = 7680.0 * 4320;

  for (guint darker = 0; darker < 2; darker++) {
    GstBuffer *in = gst_buffer_new_allocate (NULL, info.size, NULL);
    gdouble mean = 0, variance = -1, exact = darker * (n - 1) / (n * n);
    guint min = 0, max = 0;

    gst_buffer_memset (in, 0, 0xff, info.size);
    gst_buffer_memset (in, info.size - 2, 0xff - darker, 1);
    if (darker)
      test_element_set (harness->element, "stats=input");

    g_autoptr (GstBuffer) out = test_harness_process (harness, in);

    fail_unless (gst_structure_get (test_buffer_get_stats (out), "y-min",
        G_TYPE_UINT, &min, "y-max", G_TYPE_UINT, &max, "y-mean", G_TYPE_DOUBLE,
        &mean, "y-variance", G_TYPE_DOUBLE, &variance, NULL));
    fail_unless_equals_int (min, 65535 - darker);
    fail_unless_equals_int (max, 65535);
    fail_unless (ABS (mean - (65535 - darker / n)) < 1e-10, "%.17g", mean);
    fail_unless (ABS (variance - exact) <= 1e-12 * exact, "%.17g", variance);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The first frame out of @chain, which is given NV12 snow. */
static GstBuffer *
frame_after (const gchar *chain, GstVideoInfo *info)
{
  GstElement *pipeline = pipeline_new (
      "videotestsrc num-buffers=1 pattern=snow ! "
      "video/x-raw,format=NV12,width=40,height=30 ! %s ! appsink name=out",
      chain);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  GstBuffer *buffer = pipeline_pull (pipeline, "out", info);

  fail_unless (buffer != NULL);
  pipeline_free (pipeline);
  return buffer;
}

GST_START_TEST (test_later_elements)
{
  GstVideoInfo info;
  g_autoptr (GstBuffer) replaced =
      frame_after ("clconvolve ! clconvolve filter=sobel", &info);
  g_autoptr (RefPicture) picture = test_buffer_read (&info, replaced);
  GType api = gst_meta_get_info ("GstClconvStatsMeta")->api;

  fail_unless_equals_int (gst_buffer_get_n_meta (replaced, api), 1);
  test_assert_moments (test_buffer_get_stats (replaced), picture, "replaced");

  g_autoptr (GstBuffer) dropped =
      frame_after ("clconvolve ! clconvolve stats=none", &info);
  g_autoptr (GstBuffer) converted =
      frame_after ("clconvolve ! videoconvert ! video/x-raw,format=RGB", &info);

  fail_unless_equals_int (gst_buffer_get_n_meta (dropped, api), 0);
  fail_unless_equals_int (gst_buffer_get_n_meta (converted, api), 1);
  fail_unless_equals_string (
      gst_structure_get_string (test_buffer_get_stats (converted), "format"),
      "NV12");
}
GST_END_TEST;

void
add_statistics_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_meta_and_message);
  tcase_add_loop_test (tcase, test_white_8k, FAMILY_TILED, FAMILY_STRIP + 1);
  tcase_add_test (tcase, test_later_elements);
}
