/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rule of docs/redaction.md: a pixel that should be hidden never leaves
 * clear, in colour or in alpha. */

#include "redaction/scene.h"

#include "robustness/layer/layer.h"

static const Box face = { 10, 8, 20, 16 }, none;

/* The face's upper half comes from a box that is led and held, and its lower
 * half from a mask. Returns how many of three frames came out. */
static guint
play_through_fault (Scene *scene)
{
  guint8 mask[40][80] = { 0 };
  guint count;

  for (gint y = 16; y < 24; y++)
    memset (&mask[y][10], 255, 20);
  for (guint i = 0; i < 3; i++) {
    GstBuffer *frame = with_mask (scene_frame (scene, i),
        gst_buffer_new_memdup (mask, sizeof (mask)),
        "video/x-raw,format=GRAY8,width=80,height=40");

    gst_harness_push (scene->harness,
        i == 1 ? with_box (frame, "a", (Box){ 10, 8, 20, 8 }) : frame);
  }
  gst_harness_push_event (scene->harness, gst_event_new_eos ());
  count = scene_count_out (scene);
  layer_disarm ();
  for (guint i = 0; i < count; i++)
    scene_expect (scene, i, face);
  scene_expect_message (
      scene, GST_MESSAGE_ERROR, count < 3 ? "*OpenCL*" : NULL);
  return count;
}

GST_START_TEST (test_rule_under_device_faults)
{
  /* NULL fails the commands themselves. */
  static const gchar *const calls[] = { NULL, "clEnqueueNDRangeKernel",
    "clCreateBuffer" };
  guint stopped = 0;

  g_setenv ("GST_CLCONV_ZERO_COPY", __i__ ? "0" : "1", TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++) {
    for (gint n = 0; n == 0 || layer_fault_happened (); n++) {
      g_auto (Scene) scene = scene_new ("roi-lead=1 roi-hold=1");

      if (calls[i])
        layer_fail_call (calls[i], n);
      else
        layer_fail_command (LAYER_COMMAND_FAILS, n);
      stopped += play_through_fault (&scene) < 3;
    }
  }
  fail_unless (stopped >= 12, "only %u faults stopped the stream", stopped);
  g_unsetenv ("GST_CLCONV_ZERO_COPY");
}
GST_END_TEST;

static void
drop_until (Scene *scene, guint number)
{
  gst_harness_push_upstream_event (scene->harness,
      gst_event_new_qos (
          GST_QOS_TYPE_UNDERFLOW, 2, 0, number * SCENE_FRAME_TIME));
}

/* The only frame with a box is dropped, and covers those on both sides. */
GST_START_TEST (test_rule_under_qos)
{
  g_auto (Scene) scene = scene_new ("roi-lead=2 roi-hold=2");

  for (guint i = 0; i < 8; i++) {
    GstBuffer *frame = scene_frame (&scene, i);

    if (i == 5)
      drop_until (&scene, 4);
    scene_push (&scene, i == 3 ? with_box (frame, "a", face) : frame);
  }
  gst_harness_push_event (scene.harness, gst_event_new_eos ());
  scene_expect (&scene, 0, none);
  scene_expect (&scene, 1, face);
  scene_expect (&scene, 2, face);
  scene_expect (&scene, 5, face);
  scene_expect (&scene, 6, none);
}
GST_END_TEST;

/* Frames that wait for their boxes are dropped; the fallback has the next. */
GST_START_TEST (test_rule_across_a_flush)
{
  g_auto (Scene) scene = scene_new ("roi-lead=2 roi-hold=9 roi-fallback=frame");

  scene_push (&scene, scene_frame (&scene, 0));
  scene_push (&scene, with_box (scene_frame (&scene, 1), "a", face));
  scene_flush (&scene);
  for (guint i = 10; i < 13; i++)
    scene_push (&scene, scene_frame (&scene, i));
  scene_push (&scene, with_box (scene_frame (&scene, 13), "a", face));
  scene_expect (&scene, 10, (Box){ 0, 0, 80, 40 });
  scene_expect (&scene, 11, face);
  fail_unless_equals_int (scene_count_out (&scene), 0);
}
GST_END_TEST;

GST_START_TEST (test_rule_across_new_caps)
{
  g_auto (Scene) scene = scene_new ("roi-lead=2 roi-hold=9");
  GstVideoInfo small = test_video_info (GST_VIDEO_FORMAT_RGBA, 40, 14);

  scene_push (&scene, scene_frame (&scene, 0));
  scene_push (&scene, with_box (scene_frame (&scene, 1), "a", face));
  scene.info.fps_n = 50;
  test_harness_set_info (scene.harness, &scene.info);
  scene_expect (&scene, 0, face);
  scene_expect (&scene, 1, face);

  /* The held box outlasts that, and covers the frames that a new size drains.
   */
  scene_push (&scene, scene_frame (&scene, 2));
  test_harness_set_info (scene.harness, &small);
  scene_expect (&scene, 2, face);

  /* It shrinks with the frame, and percentages follow when it has run out. */
  scene.info = small;
  scene_push (&scene, scene_frame (&scene, 3));
  scene_set (&scene, "roi-hold=0 rectangles=50%,50%,25%,25%");
  scene_push (&scene, scene_frame (&scene, 4));
  gst_harness_push_event (scene.harness, gst_event_new_eos ());
  scene_expect (&scene, 3, (Box){ 5, 2, 10, 7 });
  scene_expect (&scene, 4, (Box){ 20, 7, 10, 4 });
}
GST_END_TEST;

/* What is taken away while a frame is held was still meant for it. */
GST_START_TEST (test_rule_under_new_settings)
{
  static const gchar *const changes[] = { "rectangles=", "filter=identity",
    "roi-lead=0 rectangles=", "components=r", "rectangles=1,2,3" };

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
    g_auto (Scene) scene = scene_new ("roi-lead=2 rectangles=10,8,20,16");
    gboolean is_malformed = i == 4;

    scene_push (&scene, scene_frame (&scene, 0));
    scene_set (&scene, "kernel=nonsense");
    scene_push (&scene, scene_frame (&scene, 1));
    scene_set (&scene, changes[i]);
    scene_push (&scene, scene_frame (&scene, 2));
    fail_unless_equals_int (scene_count_out (&scene), 1);
    gst_harness_push_event (scene.harness, gst_event_new_eos ());
    scene_expect (&scene, 0, face);
    scene_expect (&scene, 1, face);
    fail_unless_equals_int (scene_count_out (&scene), !is_malformed);
    scene_expect_message (
        &scene, GST_MESSAGE_ERROR, is_malformed ? "Bad rectangles*" : NULL);
  }
}
GST_END_TEST;

void
add_rule_tests (TCase *tcase)
{
  tcase_add_loop_test (tcase, test_rule_under_device_faults, 0, 2);
  tcase_add_test (tcase, test_rule_under_qos);
  tcase_add_test (tcase, test_rule_across_a_flush);
  tcase_add_test (tcase, test_rule_across_new_caps);
  tcase_add_test (tcase, test_rule_under_new_settings);
}
