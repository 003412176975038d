/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* roi-lead: which frames a box covers, and the holding back of frames. */

#include "redaction/scene.h"

static const Box face = { 10, 8, 20, 16 }, none;

GST_START_TEST (test_lead_and_hold)
{
  g_auto (Scene) scene = scene_new ("roi-lead=3 roi-hold=1");
  const gchar *hidden = "..#####..####";

  for (guint i = 0; hidden[i]; i++) {
    GstBuffer *frame = scene_frame (&scene, i);

    scene_push (
        &scene, i == 5 || i == 12 ? with_box (frame, "a", face) : frame);
    fail_unless_equals_int (scene_count_out (&scene), MAX (i, 2) - 2);
  }
  gst_harness_push_event (scene.harness, gst_event_new_eos ());
  for (guint i = 0; hidden[i]; i++)
    fail_unless_equals_int (
        scene_expect (&scene, i, hidden[i] == '#' ? face : none),
        hidden[i] == '#');
}
GST_END_TEST;

static void
expect_latency (Scene *scene, GstClockTime expected)
{
  g_autoptr (GstMessage) message =
      test_harness_pop_message (scene->harness, GST_MESSAGE_LATENCY);

  fail_unless (message != NULL);
  fail_unless_equals_uint64 (
      gst_harness_query_latency (scene->harness), GST_MSECOND + expected);
}

GST_START_TEST (test_lead_counts_in_the_latency)
{
  g_auto (Scene) scene = scene_new ("roi-lead=300");

  gst_harness_set_upstream_latency (scene.harness, GST_MSECOND);
  expect_latency (&scene, 12 * GST_SECOND);
  scene.info.fps_n = 60;
  test_harness_set_info (scene.harness, &scene.info);
  expect_latency (&scene, 5 * GST_SECOND);
  scene.info.fps_n = 0;
  test_harness_set_info (scene.harness, &scene.info);
  expect_latency (&scene, 12 * GST_SECOND);
}
GST_END_TEST;

static GstPadProbeReturn
note_order (GstPad *pad, GstPadProbeInfo *info, gpointer order)
{
  g_string_append_printf (order, "%s ",
      GST_IS_BUFFER (info->data) ? "frame" : GST_EVENT_TYPE_NAME (info->data));
  return GST_PAD_PROBE_OK;
}

static void
push_tag (Scene *scene, const gchar *title)
{
  gst_harness_push_event (scene->harness,
      gst_event_new_tag (gst_tag_list_new (GST_TAG_TITLE, title, NULL)));
}

GST_START_TEST (test_events_keep_their_place)
{
  g_autoptr (GString) order = g_string_new (NULL);
  g_auto (Scene) scene = scene_new ("roi-lead=2");
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_pad_add_probe (scene.harness->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
      note_order, order, NULL);

  /* A flush drops the frame, but not the tag behind it. */
  scene_push (&scene, scene_frame (&scene, 0));
  push_tag (&scene, "first");
  scene_flush (&scene);
  scene_push (&scene, scene_frame (&scene, 1));
  scene_count_out (&scene);
  fail_unless (strstr (order->str, "tag") && !strstr (order->str, "frame"),
      "%s", order->str);
  g_string_truncate (order, 0);

  /* None of these lets a frame go before its boxes are known. */
  push_tag (&scene, "second");
  gst_harness_push_event (scene.harness, gst_event_new_segment (&segment));
  test_harness_set_info (scene.harness, &scene.info);
  scene_push (&scene, scene_frame (&scene, 2));
  gst_harness_push_event (scene.harness, gst_event_new_gap (0, 1));
  fail_unless_equals_int (scene_count_out (&scene), 0);
  scene_push (&scene, with_box (scene_frame (&scene, 3), "a", face));
  gst_harness_push_event (scene.harness, gst_event_new_eos ());
  fail_unless (g_pattern_match_simple (
                   "frame tag segment *frame gap frame eos ", order->str),
      "%s", order->str);
  for (guint i = 1; i <= 3; i++)
    scene_expect (&scene, i, face);
}
GST_END_TEST;

/* Also where the buffer is only the parent of the frame. */
GST_START_TEST (test_small_pool_never_runs_dry)
{
  g_auto (Scene) scene = scene_new ("roi-lead=6");
  g_autoptr (GstBufferPool) pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstBufferPoolAcquireParams params = {
    .flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT
  };

  gst_buffer_pool_config_set_params (config, NULL, scene.info.size, 1, 1);
  fail_unless (gst_buffer_pool_set_config (pool, config) &&
      gst_buffer_pool_set_active (pool, TRUE));
  for (guint i = 0; i < 9; i++) {
    g_autoptr (GstBuffer) frame = with_box (scene_frame (&scene, i), "a", face);
    g_autoptr (GstBuffer) pooled = NULL;
    GstMapInfo map;

    fail_if (gst_buffer_pool_acquire_buffer (pool, &pooled, &params));
    fail_unless (gst_buffer_map (frame, &map, GST_MAP_READ));
    gst_buffer_fill (pooled, 0, map.data, map.size);
    gst_buffer_unmap (frame, &map);
    gst_buffer_copy_into (pooled, frame, GST_BUFFER_COPY_METADATA, 0, -1);
    if (i % 2)
      gst_buffer_add_parent_buffer_meta (frame, pooled);
    scene_push (
        &scene, i % 2 ? g_steal_pointer (&frame) : g_steal_pointer (&pooled));
  }
  for (guint i = 0; i < 3; i++)
    scene_expect (&scene, i, face);
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

static void
count_down (gpointer alive, GstMiniObject *gone)
{
  g_atomic_int_add ((gint *) alive, -1);
}

GST_START_TEST (test_just_those_frames_are_held)
{
  g_auto (Scene) scene = scene_new ("roi-lead=5");
  gint alive = 0;

  for (guint i = 0; i < 20; i++) {
    GstBuffer *frame = scene_frame (&scene, i);

    g_atomic_int_inc (&alive);
    gst_mini_object_weak_ref (GST_MINI_OBJECT (frame), count_down, &alive);
    scene_push (&scene, frame);
    if (i >= 5)
      gst_buffer_unref (gst_harness_pull (scene.harness));
    fail_unless_equals_int (g_atomic_int_get (&alive), MIN (i + 1, 5));
  }

  /* A drain query gives upstream its buffers back, and lets no frame go. */
  fail_unless_equals_int (scene_count_out (&scene), 0);
  fail_unless_equals_int (alive, 0);
}
GST_END_TEST;

void
add_lead_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_lead_and_hold);
  tcase_add_test (tcase, test_lead_counts_in_the_latency);
  tcase_add_test (tcase, test_events_keep_their_place);
  tcase_add_test (tcase, test_small_pool_never_runs_dry);
  tcase_add_test (tcase, test_just_those_frames_are_held);
}
