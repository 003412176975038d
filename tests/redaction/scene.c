/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "redaction/scene.h"

#include "robustness/layer/layer.h"

Scene
scene_new (const gchar *settings)
{
  g_autofree gchar *all =
      g_strconcat ("filter=fill region=inside stats=none ", settings, NULL);
  GstVideoInfo info = test_video_info (GST_VIDEO_FORMAT_RGBA, 80, 40);

  return (Scene){ test_harness_new ("clconvolve", all, &info), info };
}

void
scene_clear (Scene *scene)
{
  test_harness_free (scene->harness);
}

void
scene_set (Scene *scene, const gchar *settings)
{
  test_element_set (scene->harness->element, settings);
}

void
scene_flush (Scene *scene)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (scene->harness, gst_event_new_flush_start ());
  gst_harness_push_event (scene->harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (scene->harness, gst_event_new_segment (&segment));
}

/* Never 0 or 255, as the fill's bytes are. */
static guint8
secret (guint number, gsize byte)
{
  return 1 + (number + byte * 7) % 253;
}

GstBuffer *
scene_frame (const Scene *scene, guint number)
{
  guint8 *data = g_malloc (scene->info.size);

  for (gsize i = 0; i < scene->info.size; i++)
    data[i] = secret (number, i);

  GstBuffer *frame = gst_buffer_new_wrapped (data, scene->info.size);

  GST_BUFFER_PTS (frame) = number * SCENE_FRAME_TIME;
  GST_BUFFER_DURATION (frame) = SCENE_FRAME_TIME;
  return frame;
}

GstBuffer *
with_box (GstBuffer *frame, const gchar *label, Box box)
{
  gst_buffer_add_video_region_of_interest_meta (
      frame, label, box.x, box.y, box.w, box.h);
  return frame;
}

GstBuffer *
with_mask (GstBuffer *frame, GstBuffer *mask, const gchar *caps)
{
  g_autoptr (GstCaps) parsed = caps ? gst_caps_from_string (caps) : NULL;
  g_autoptr (GstSample) sample = gst_sample_new (mask, parsed, NULL, NULL);

  gst_structure_set (gst_custom_meta_get_structure (gst_buffer_add_custom_meta (
                         frame, "GstClconvMaskMeta")),
      "mask", GST_TYPE_SAMPLE, sample, NULL);
  gst_clear_buffer (&mask);
  return frame;
}

void
scene_push (Scene *scene, GstBuffer *frame)
{
  fail_unless_equals_int (
      gst_harness_push (scene->harness, frame), GST_FLOW_OK);
}

guint
scene_count_out (Scene *scene)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  gst_pad_peer_query (scene->harness->srcpad, drain);
  return gst_harness_buffers_in_queue (scene->harness);
}

guint
scene_expect (Scene *scene, guint number, Box box)
{
  fail_unless (scene_count_out (scene) > 0, "frame %u did not come", number);

  g_autoptr (GstBuffer) frame = gst_harness_pull (scene->harness);
  const GstStructure *stats = test_buffer_get_stats (frame);
  gint width = scene->info.width;
  guint count = 0;
  GstMapInfo map;

  fail_unless_equals_uint64 (GST_BUFFER_PTS (frame), number * SCENE_FRAME_TIME);
  fail_unless (gst_buffer_map (frame, &map, GST_MAP_READ));
  for (gsize i = 0; i < scene->info.size; i++) {
    gint x = (gint) (i / 4) % width, y = (gint) (i / 4) / width;
    gboolean hidden =
        x >= box.x && x < box.x + box.w && y >= box.y && y < box.y + box.h;

    if (map.data[i] != (hidden ? (i % 4 == 3) * 255 : secret (number, i)))
      fail ("frame %u: %c at %d,%d is %d, but should be %s", number,
          "rgba"[i % 4], x, y, map.data[i], hidden ? "hidden" : "clear");
  }
  gst_buffer_unmap (frame, &map);
  fail_unless (stats && gst_structure_get_uint (stats, "roi-count", &count));
  return count;
}

void
scene_expect_message (Scene *scene, GstMessageType type, const gchar *pattern)
{
  scene_count_out (scene);

  g_autoptr (GstMessage) message =
      test_harness_pop_message (scene->harness, type);
  g_autoptr (GError) error = NULL;

  if (message)
    gst_structure_get (gst_message_get_structure (message), "gerror",
        G_TYPE_ERROR, &error, NULL);
  fail_unless (error
          ? pattern && g_pattern_match_simple (pattern, error->message)
          : !pattern,
      "\"%s\", not \"%s\"", error ? error->message : "",
      pattern ? pattern : "");
}

static Suite *
redaction_suite (void)
{
  Suite *suite = suite_create ("redaction");
  TCase *tcase = tcase_create ("general");

  layer_install ();
  suite_add_tcase (suite, tcase);
  add_box_tests (tcase);
  add_lead_tests (tcase);
  add_mask_tests (tcase);
  add_rule_tests (tcase);
  return suite;
}

GST_CHECK_MAIN (redaction)
