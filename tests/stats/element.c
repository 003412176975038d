/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clstats as an element: worked examples, meta, messages, memory and history.
 */

#include "stats/expected.h"

#include <math.h>

#define F(name) GST_VIDEO_FORMAT_##name
#define FRAME (GST_SECOND / 25)

#define assert_field(buffer, name, expected) \
  assert_equals_float ( \
      test_field (test_buffer_get_stats (buffer), name), expected)

static GstBuffer *
ramp_new (const GstVideoInfo *info, gint first)
{
  g_autoptr (RefPicture) picture = test_picture_new_flat (info, 0);
  RefPlane *luma = ref_picture_plane (picture, 'y');

  for (gsize i = 0; i < ref_plane_size (luma); i++)
    luma->values[i] = first + i;
  return test_buffer_new (info, picture);
}

GST_START_TEST (test_ramp_worked_by_hand)
{
  GstVideoInfo info = test_video_info (F (I420), 10, 10);
  GstHarness *harness = test_harness_new ("clstats", "", &info);
  g_autoptr (GstBuffer) ramp =
      test_harness_process (harness, ramp_new (&info, 0));
  g_autoptr (GstBuffer) brighter =
      test_harness_process (harness, ramp_new (&info, 2));

  assert_field (ramp, "y-min", 0);
  assert_field (ramp, "y-low", 9);
  assert_field (ramp, "y-median", 49);
  assert_field (ramp, "y-mean", 49.5);
  assert_field (ramp, "y-high", 89);
  assert_field (ramp, "y-max", 99);
  assert_field (ramp, "out-of-range", 0.16);
  assert_field (ramp, "y-diff", 0);
  assert_field (ramp, "ti", 0);
  assert_field (ramp, "sharpness", 0);
  assert_field (brighter, "y-diff", 2);
  assert_field (brighter, "u-diff", 0);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_variance_keeps_the_mean_whole)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 16, 16);
  GstHarness *harness = test_harness_new ("clstats", "", &info);
  g_autoptr (RefPicture) picture = test_picture_new_flat (&info, 101);

  REF_AT (ref_picture_plane (picture, 'y'), 7, 3) = 100;

  g_autoptr (GstBuffer) out =
      test_harness_process (harness, test_buffer_new (&info, picture));
  gdouble variance = test_field (test_buffer_get_stats (out), "luma-variance");

  fail_unless (fabs (variance - 5.98e-8) < 0.005e-8, "%g", variance);
  test_harness_free (harness);
}
GST_END_TEST;

/* Every pixel has the same irrational gradient, which a difference of two
 * rounded sums would not bring to zero. */
GST_START_TEST (test_even_slope_has_no_si)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 12, 20);
  GstHarness *harness = test_harness_new ("clstats", "", &info);
  g_autoptr (GstBuffer) out =
      test_harness_process (harness, ramp_new (&info, 0));

  fail_unless (test_field (test_buffer_get_stats (out), "si") == 0);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_stray_bits_are_ignored)
{
  static const GstVideoFormat formats[] = { F (I420_10LE), F (P010_10LE) };
  GstVideoInfo info = test_video_info (formats[__i__], 40, 8);
  GstHarness *harness = test_harness_new ("clstats", "", &info);
  GstBuffer *in = gst_buffer_new_and_alloc (info.size);

  gst_buffer_memset (in, 0, 0xff, info.size);

  g_autoptr (GstBuffer) out = test_harness_process (harness, in);

  assert_field (out, "y-min", 1023);
  assert_field (out, "v-max", 1023);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_system_memory_is_passed_on)
{
  GstVideoInfo packed = test_video_info (F (NV12), 64, 48);
  GstVideoInfo info = test_video_info_padded (&packed, 32, 64);
  GstHarness *harness = test_harness_new ("clstats", "", &info);
  g_autoptr (RefPicture) picture = test_picture_new_random (&info, 1);
  g_autoptr (GstBuffer) in = test_buffer_new (&info, picture);

  gst_harness_add_propose_allocation_meta (
      harness, GST_VIDEO_META_API_TYPE, NULL);

  /* A buffer that someone else holds too, as after a tee. */
  g_autoptr (GstBuffer) out =
      test_harness_process (harness, gst_buffer_ref (in));
  g_autoptr (RefPicture) seen = test_buffer_read (&info, out);

  fail_unless (
      gst_buffer_peek_memory (out, 0) == gst_buffer_peek_memory (in, 0));
  fail_unless (test_buffer_get_stats (in) == NULL);
  test_assert_picture (seen, picture, 0, "passed on");
  test_assert_survey (
      test_buffer_get_stats (out), picture, NULL, FALSE, "passed on");
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_message_equals_meta)
{
  GstVideoInfo info = test_video_info (F (P010_10LE), 20, 10);
  GstHarness *harness = test_harness_new ("clstats", "histogram=true", &info);
  GstBuffer *in = ramp_new (&info, 300);
  GstSegment segment;
  guint64 timestamp, stream_time, running_time, duration;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 1 * GST_SECOND;
  segment.time = 20 * GST_SECOND;
  segment.base = 300 * GST_SECOND;
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  GST_BUFFER_PTS (in) = 3 * GST_SECOND;
  GST_BUFFER_DURATION (in) = FRAME;

  g_autoptr (GstBuffer) out = test_harness_process (harness, in);
  g_autoptr (GstMessage) message =
      test_harness_pop_message (harness, GST_MESSAGE_ELEMENT);
  g_autoptr (GstStructure) stats =
      gst_structure_copy (test_buffer_get_stats (out));

  gst_structure_set_name (stats, "clconv-stats");
  fail_unless (message != NULL);
  fail_unless (
      gst_structure_is_equal (stats, gst_message_get_structure (message)));
  fail_unless (gst_structure_get (stats, "timestamp", G_TYPE_UINT64, &timestamp,
      "stream-time", G_TYPE_UINT64, &stream_time, "running-time", G_TYPE_UINT64,
      &running_time, "duration", G_TYPE_UINT64, &duration, NULL));
  assert_equals_uint64 (timestamp, 3 * GST_SECOND);
  assert_equals_uint64 (stream_time, 22 * GST_SECOND);
  assert_equals_uint64 (running_time, 302 * GST_SECOND);
  assert_equals_uint64 (duration, FRAME);
  assert_equals_string (
      gst_structure_get_string (stats, "format"), "P010_10LE");
  assert_equals_string (gst_structure_get_string (stats, "source"), "input");
  assert_field (out, "depth", 10);

  g_object_set (harness->element, "post-messages", FALSE, NULL);
  gst_buffer_unref (test_harness_process (harness, ramp_new (&info, 0)));
  fail_unless (test_harness_pop_message (harness, GST_MESSAGE_ELEMENT) == NULL);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_defaults)
{
  g_autoptr (GstElement) element = gst_element_factory_make ("clstats", NULL);
  gboolean histogram, post_messages, qos;
  gchar *location;
  gdouble level, ratio, noise;
  guint64 black_duration, freeze_duration;

  g_object_get (element, "histogram", &histogram, "post-messages",
      &post_messages, "qos", &qos, "location", &location, "black-level", &level,
      "black-ratio", &ratio, "freeze-noise", &noise, "black-duration",
      &black_duration, "freeze-duration", &freeze_duration, NULL);
  fail_unless (!histogram && post_messages && !qos && location == NULL);
  fail_unless (level == 0.10 && ratio == 0.98 && noise == 0.001);
  assert_equals_uint64 (black_duration, 2 * GST_SECOND);
  assert_equals_uint64 (freeze_duration, 2 * GST_SECOND);
}
GST_END_TEST;

GST_START_TEST (test_frames_in_flight_keep_their_history)
{
  static const guint depths[] = { 1, 3, 16 };
  GstVideoInfo info = test_video_info (F (NV12), 130, 50);
  g_autofree gchar *settings =
      g_strdup_printf ("frames-in-flight=%u", depths[__i__]);
  GstHarness *harness = test_harness_new ("clstats", settings, &info);
  RefPicture *pictures[40];
  GstBuffer *frames[G_N_ELEMENTS (pictures)];

  /* Repeats among new pictures take the history through all its orders. */
  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++) {
    pictures[i] = test_picture_new_random (&info, i * i / 50);
    frames[i] = test_buffer_new (&info, pictures[i]);
  }
  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++)
    assert_equals_int (gst_harness_push (harness, frames[i]), GST_FLOW_OK);
  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++) {
    g_autoptr (GstBuffer) out = gst_harness_pull (harness);

    test_assert_survey (test_buffer_get_stats (out), pictures[i],
        i > 0 ? pictures[i - 1] : NULL, FALSE, settings);
  }
  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++)
    ref_picture_free (pictures[i]);
  test_harness_free (harness);
}
GST_END_TEST;

static gdouble
next_difference (GstHarness *harness, const GstVideoInfo *info, gint start)
{
  g_autoptr (GstBuffer) out =
      test_harness_process (harness, ramp_new (info, start));

  return test_field (test_buffer_get_stats (out), "y-diff");
}

GST_START_TEST (test_history_starts_anew)
{
  GstVideoInfo info = test_video_info (F (I420), 10, 10);
  GstHarness *harness = test_harness_new ("clstats", "", &info);
  GstSegment segment;

  assert_equals_float (next_difference (harness, &info, 0), 0);

  /* Neither the same caps again nor a renegotiation is a new stream. */
  test_harness_set_info (harness, &info);
  gst_harness_push_upstream_event (harness, gst_event_new_reconfigure ());
  assert_equals_float (next_difference (harness, &info, 5), 5);

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (harness, gst_event_new_flush_start ());
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  assert_equals_float (next_difference (harness, &info, 20), 0);
  assert_equals_float (next_difference (harness, &info, 23), 3);

  info.fps_n = 50;
  test_harness_set_info (harness, &info);
  assert_equals_float (next_difference (harness, &info, 40), 0);
  assert_equals_float (next_difference (harness, &info, 47), 7);
  test_harness_free (harness);
}
GST_END_TEST;

static GstPadProbeReturn
expect_device_memory (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  fail_unless (gst_memory_is_type (
      gst_buffer_peek_memory (probe->data, 0), "ClconvMemory"));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_device_memory_input)
{
  static const gchar *const chains[] = {
    "clconvolve kernel=\"0 0 1\" ! clstats name=last",
    "clconvolve kernel=\"0 0 1\" ! clstats histogram=true ! queue "
    "! clstats name=last",
  };
  GstVideoInfo info = test_video_info (F (NV12), 70, 30);
  GstElement *bin = gst_parse_bin_from_description (chains[__i__], TRUE, NULL);
  GstHarness *harness = test_harness_new_with_element (bin, &info);
  g_autoptr (GstElement) last = gst_bin_get_by_name (GST_BIN (bin), "last");
  g_autoptr (RefPicture) previous = NULL;

  gst_pad_add_probe (last->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      expect_device_memory, NULL, NULL);
  for (guint32 seed = 0; seed < 3; seed++) {
    g_autoptr (RefPicture) in = test_picture_new_random (&info, seed);
    g_autoptr (GstBuffer) out =
        test_harness_process (harness, test_buffer_new (&info, in));
    RefPicture *picture = test_buffer_read (&info, out);

    test_assert_filtered (&info, out, in, "kernel=\"0 0 1\"");
    test_assert_survey (
        test_buffer_get_stats (out), picture, previous, FALSE, chains[__i__]);
    g_clear_pointer (&previous, ref_picture_free);
    previous = picture;
  }
  test_harness_free (harness);
}
GST_END_TEST;

static Suite *
element_suite (void)
{
  Suite *suite = suite_create ("element");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_defaults);
  tcase_add_test (tcase, test_ramp_worked_by_hand);
  tcase_add_test (tcase, test_variance_keeps_the_mean_whole);
  tcase_add_test (tcase, test_even_slope_has_no_si);
  tcase_add_loop_test (tcase, test_stray_bits_are_ignored, 0, 2);
  tcase_add_test (tcase, test_system_memory_is_passed_on);
  tcase_add_test (tcase, test_message_equals_meta);
  tcase_add_loop_test (tcase, test_frames_in_flight_keep_their_history, 0, 3);
  tcase_add_test (tcase, test_history_starts_anew);
  tcase_add_loop_test (tcase, test_device_memory_input, 0, 2);
  return suite;
}

GST_CHECK_MAIN (element);
