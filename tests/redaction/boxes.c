/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Boxes as they are written, the fallback, and what is said about them. */

#include "redaction/scene.h"

static const Box face = { 10, 8, 20, 16 }, none, whole = { 0, 0, 80, 40 };

GST_START_TEST (test_ways_to_write_boxes)
{
  static const struct {
    const gchar *text;
    Box box;
    guint count;
  } cases[] = {
    { "[30.6, 20.2, 9.1, 9.7]", { 30, 20, 10, 10 }, 1 },
    { "10%,10%,25%,25%", { 8, 4, 20, 10 }, 1 },
    { "(1, 87.5 %, 100%, 2)", { 1, 35, 79, 2 }, 1 },
    { "-1.5,0.1,4,2.9", { 0, 0, 3, 3 }, 1 },
    { "1e1,+2,3.,.5", { 10, 2, 3, 1 }, 1 },
    { "[(1, 2, 3, 4), (4, 2, 3, 4),]", { 1, 2, 6, 4 }, 2 },
    { "[[ 1  2  3  4]\n [ 4  2 13  4]]", { 1, 2, 16, 4 }, 2 },
    { "[\n 1,\n 2,\n 3,\n 4\n]\r\n4,2,1,4; {5,2,1,4}", { 1, 2, 5, 4 }, 3 },
    { "[]", { 0 }, 0 },
  };
  g_auto (Scene) scene = scene_new ("");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_object_set (scene.harness->element, "rectangles", cases[i].text, NULL);
    scene_push (&scene, scene_frame (&scene, i));
    fail_unless_equals_int (
        scene_expect (&scene, i, cases[i].box), cases[i].count);
  }
}
GST_END_TEST;

GST_START_TEST (test_malformed_boxes_say_why)
{
  static const gchar *const cases[][2] = {
    { "[1,2,3,4", "*never closed" },
    { "1,2,3,4]; [5,6,7,8", "*never opened" },
    { "[1,2,3,4] 5", "*box 2, \"5\"*1 values*" },
    { "30,6, 20,2, 59,1, 39,7", "*8 values*" },
    { "nan,2,3,4", "*x is not a number*" },
    { "1,0x2,3,4", "*y is not a number*" },
    { "1,2,3%%,4", "*w is not a number*" },
    { "1,2,3,0%", "*h must be above 0" },
    { "1,2,1e999,4", "*w is out of range" },
    { "[1 2 3 \xff]", "*h is not a number*" },
  };
  g_auto (Scene) scene = scene_new ("");
  GstElement *element = scene.harness->element;

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    gst_element_set_state (element, GST_STATE_READY);
    g_object_set (element, "rectangles", cases[i][0], NULL);
    fail_if (gst_element_set_state (element, GST_STATE_PAUSED));
    scene_expect_message (&scene, GST_MESSAGE_ERROR, cases[i][1]);
  }
}
GST_END_TEST;

GST_START_TEST (test_fallback)
{
  g_auto (Scene) scene = scene_new ("roi-fallback=frame roi-types=face");

  scene_push (&scene, with_box (scene_frame (&scene, 0), "face", face));
  scene_push (&scene, with_box (scene_frame (&scene, 1), "car", face));
  scene_push (
      &scene, with_box (scene_frame (&scene, 2), "face", (Box){ 80, 0, 9, 9 }));
  scene_push (&scene,
      with_mask (scene_frame (&scene, 3),
          gst_buffer_new_wrapped (g_malloc0 (4), 4),
          "video/x-raw,format=GRAY8,width=1,height=1"));
  fail_unless_equals_int (scene_expect (&scene, 0, face), 1);
  fail_unless_equals_int (scene_expect (&scene, 1, whole), 0);
  fail_unless_equals_int (scene_expect (&scene, 2, whole), 0);
  fail_unless_equals_int (scene_expect (&scene, 3, none), 0);
}
GST_END_TEST;

GST_START_TEST (test_statistics_of_regions)
{
  static const struct {
    const gchar *settings, *source;
    gdouble coverage;
  } cases[] = {
    { "", "none", 0.1 },
    { "region=outside stats=input", "input", 0.9 },
    { "region=inside roi-types=car roi-fallback=frame", "input", 1 },
    { "region=frame", "input", -1 },
  };
  g_auto (Scene) scene = scene_new ("post-messages=true");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    scene_set (&scene, cases[i].settings);

    g_autoptr (GstBuffer) out = test_harness_process (
        scene.harness, with_box (scene_frame (&scene, i), "face", face));
    g_autoptr (GstMessage) message =
        test_harness_pop_message (scene.harness, GST_MESSAGE_ELEMENT);
    const GstStructure *both[] = { test_buffer_get_stats (out),
      gst_message_get_structure (message) };

    for (gint k = 0; k < 2; k++) {
      gdouble coverage = -1;

      gst_structure_get_double (both[k], "roi-coverage", &coverage);
      fail_unless (ABS (coverage - cases[i].coverage) <= 0.01, "%g", coverage);
      fail_unless_equals_string (
          gst_structure_get_string (both[k], "source"), cases[i].source);
      fail_unless (gst_structure_has_field (both[k], "r-mean") == (i > 0));
      fail_unless (gst_structure_has_field (both[k], "roi-count") == (i < 3));
    }
  }
}
GST_END_TEST;

static void
push_labelled (Scene *scene, const gchar *label, guint count)
{
  for (guint i = 0; i < count; i++)
    scene_push (scene, with_box (scene_frame (scene, i), label, face));
}

GST_START_TEST (test_labels_that_never_match_warn)
{
  g_auto (Scene) scene = scene_new ("roi-types=face");

  push_labelled (&scene, "car", 3);
  push_labelled (&scene, "face", 1);
  push_labelled (&scene, "car", 30);
  scene_expect_message (&scene, GST_MESSAGE_WARNING, NULL);
  push_labelled (&scene, "Face", 3);
  scene_expect_message (&scene, GST_MESSAGE_WARNING,
      "roi-types=\"face\" is case-sensitive*\"Face\", \"car\"");
  scene_expect_message (&scene, GST_MESSAGE_WARNING, NULL);

  scene_set (&scene, "roi-types=plate");
  push_labelled (&scene, "car", 2);
  push_labelled (&scene, "face", 60);
  scene_expect_message (
      &scene, GST_MESSAGE_WARNING, "*plate*no box*\"car\", \"face\"");
  scene_expect_message (&scene, GST_MESSAGE_WARNING, NULL);

  scene_set (&scene, "roi-types=head");
  push_labelled (&scene, "face", 1);
  gst_harness_push_event (scene.harness, gst_event_new_eos ());
  scene_expect_message (&scene, GST_MESSAGE_WARNING, "*head*no box*\"face\"");
}
GST_END_TEST;

GST_START_TEST (test_box_off_the_frame_warns)
{
  g_auto (Scene) scene = scene_new ("rectangles=79,39,9,9");

  scene_push (&scene, scene_frame (&scene, 0));
  scene_expect_message (&scene, GST_MESSAGE_WARNING, NULL);
  for (guint i = 1; i < 3; i++)
    scene_push (&scene,
        with_box (scene_frame (&scene, i), "face", (Box){ 5, 40, 9, 8 }));
  scene_expect_message (
      &scene, GST_MESSAGE_WARNING, "*5,40,9,8*outside the 80x40 frame*");
  scene_expect_message (&scene, GST_MESSAGE_WARNING, NULL);
}
GST_END_TEST;

GST_START_TEST (test_doubtful_settings_warn)
{
  static const gchar *const cases[][2] = {
    { "roi-lead=2 roi-shape=ellipse roi-fallback=frame post-messages=1", NULL },
    { "filter=pixelate roi-scale=0.1 roi-isolate=1 roi-fallback=frame", NULL },
    { "region=frame roi-lead=2", "roi-lead=2 *region=inside|outside" },
    { "region=frame roi-shape=ellipse", "roi-shape=ellipse *region=*" },
    { "region=outside roi-fallback=frame", "roi-fallback=frame *inside" },
    { "roi-isolate=true", "roi-isolate=true *filter=gaussian|*" },
    { "roi-scale=0.1", "roi-scale=0.1 *filter=gaussian|*" },
    { "rectangles=0.1,0.2,0.3,0.4", "rectangles=*percentages" },
    { "filter=box roi-scale=0.1 roi-fallback=frame", "*hides little*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *all = g_strconcat (
        "filter=fill region=inside stats=none ", cases[i][0], NULL);
    g_auto (Scene)
        scene = { .harness = test_harness_new ("clconvolve", all, NULL) };

    scene_expect_message (&scene, GST_MESSAGE_WARNING, cases[i][1]);
    scene_expect_message (&scene, GST_MESSAGE_WARNING, NULL);
    scene_set (&scene, "roi-lead=9");
    scene_expect_message (&scene, GST_MESSAGE_WARNING, "*until the next start");
  }
}
GST_END_TEST;

void
add_box_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_ways_to_write_boxes);
  tcase_add_test (tcase, test_malformed_boxes_say_why);
  tcase_add_test (tcase, test_fallback);
  tcase_add_test (tcase, test_statistics_of_regions);
  tcase_add_test (tcase, test_labels_that_never_match_warn);
  tcase_add_test (tcase, test_box_off_the_frame_warns);
  tcase_add_test (tcase, test_doubtful_settings_warn);
}
