/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What applications do to a pipeline: preroll, step, seek, stop, steer. */

#include "line.h"

#include <gst/app/app.h>

#define SEED 6

/* With no capsfilter, which can turn a stop at a bad moment into an error. */
static Line *
new_endless_line (const Variant *variant)
{
  return line_new (variant->shift,
      LINE_SOURCE " ! %s name=ours ! appsink name=check sync=false drop=true "
                  "max-buffers=1 wait-on-eos=false caps=\"" LINE_CAPS "\"",
      variant->element);
}

static void
seek (Line *line, guint frame)
{
  fail_unless (gst_element_seek_simple (line->pipeline, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, frame * NUMBERED_DURATION));
}

GST_START_TEST (stalled_live_source_gets_its_frame_through)
{
  const Variant *variant = variant_select (__i__);
  Line *line = line_new (variant->shift,
      "appsrc name=source is-live=true format=time caps=\"" LINE_CAPS "\" ! "
      "%s frames-in-flight=16 ! appsink name=check sync=false",
      variant->element);
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_I420, 96, 64);
  gst_element_set_state (line->pipeline, GST_STATE_PLAYING);
  for (guint n = 0; n < 3; n++) {
    GstBuffer *buffer = gst_buffer_new_allocate (NULL, info.size, NULL);

    numbered_fill (&info, buffer, n);
    gst_app_src_push_buffer (GST_APP_SRC (line_get (line, "source")), buffer);

    g_autoptr (GstSample) sample = gst_app_sink_try_pull_sample (
        GST_APP_SINK (line_get (line, "check")), PATIENCE * GST_USECOND);

    fail_unless (sample != NULL, "frame %u is held back", n);
  }
  fail_unless_equals_int (g_atomic_int_get (&line->checked), 3);
  line_free (line);
}
GST_END_TEST;

GST_START_TEST (preroll_and_step)
{
  Line *line = new_endless_line (variant_select (__i__));
  gint frame = 0;

  line_set_state (line, GST_STATE_PAUSED);
  for (gint step = 1; step <= 8; frame += step++) {
    fail_unless_equals_int (g_atomic_int_get (&line->last), frame);
    fail_unless (gst_element_send_event (line_get (line, "check"),
        gst_event_new_step (GST_FORMAT_BUFFERS, step, 1.0, TRUE, FALSE)));
    line_wait (line, GST_MESSAGE_STEP_DONE);
    line_set_state (line, GST_STATE_PAUSED);
  }
  fail_unless_equals_int (g_atomic_int_get (&line->last), frame);
  line_free (line);
}
GST_END_TEST;

/* Paused, the sink blocks and every slot fills. */
GST_START_TEST (seek_storm)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  Line *line = new_endless_line (variant_select (__i__));

  line_set_state (line, GST_STATE_PAUSED);
  for (gint round = 0; round < 60; round++) {
    guint frame = 0;

    if (round % 4 == 3)
      line_set_state (line, GST_STATE_PLAYING);
    for (gint burst = g_rand_int_range (random, 1, 5); burst > 0; burst--) {
      g_usleep (g_rand_int_range (random, 0, 2000));
      seek (line, frame = g_rand_int_range (random, 0, 100000));
    }
    line_set_state (line, GST_STATE_PAUSED);
    if (round % 4 != 3)
      fail_unless_equals_int (g_atomic_int_get (&line->last), frame);
  }
  line_free (line);
}
GST_END_TEST;

GST_START_TEST (state_storm)
{
  static const GstState states[] = { GST_STATE_READY, GST_STATE_PAUSED,
    GST_STATE_PLAYING };
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  Line *line = new_endless_line (variant_select (__i__));

  line_set_state (line, GST_STATE_PLAYING);
  for (gint round = 0; round < 300; round++) {
    GstState state = states[g_rand_int_range (random, 0, 3)];

    fail_if (gst_element_set_state (line->pipeline, state) ==
        GST_STATE_CHANGE_FAILURE);
    g_usleep (g_rand_int_range (random, 0, 2000));
  }

  line_set_state (line, GST_STATE_READY);
  g_atomic_int_set (&line->checked, 0);
  g_object_set (line_get (line, "draw"), "num-buffers", 10, NULL);
  line_run (line, 10);
}
GST_END_TEST;

/* Runs on whichever thread posts, with whatever locks that thread holds. */
static GstBusSyncReply
steer (GstBus *bus, GstMessage *message, gpointer data)
{
  GObject *element = G_OBJECT (line_get (data, "ours"));
  g_autofree gchar *device = NULL;

  if (GST_MESSAGE_SRC (message) != GST_OBJECT (element))
    return GST_BUS_PASS;

  g_object_get (element, "device-name", &device, NULL);
  g_object_set (element, "qos", FALSE, "post-messages", TRUE, NULL);
  if (g_object_class_find_property (G_OBJECT_GET_CLASS (element), "kernel"))
    g_object_set (element, "kernel", "0 0 0; 0 0 2; 0 0 0", NULL);
  else
    g_object_set (element, "black-level", 0.2, NULL);

  if (gst_message_has_name (message, "clconv-stats"))
    g_atomic_int_inc ((gint *) g_object_get_data (element, "steered"));
  return GST_BUS_PASS;
}

GST_START_TEST (sync_handler_sets_properties)
{
  Line *line = new_endless_line (variant_select (__i__));
  gint steered = 0;

  g_object_set_data (G_OBJECT (line_get (line, "ours")), "steered", &steered);
  g_object_set (line_get (line, "draw"), "num-buffers", 50, NULL);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (line->pipeline), steer, line, NULL);
  line_run (line, 50);
  fail_unless_equals_int (steered, 50);
}
GST_END_TEST;

GST_START_TEST (sample_outlives_its_pipeline)
{
  static const gchar *const memories[] = { "video/x-raw",
    "video/x-raw(memory:ClconvMemory)" };
  const Variant *variant = variant_select (__i__);

  for (guint i = 0; i < G_N_ELEMENTS (memories); i++) {
    /* clconvolve comes first, as it is the one that makes device frames. */
    Line *line = line_new (0,
        LINE_SOURCE " ! " LINE_CAPS " ! " NUMBERED_SHIFT " ! %s ! %s ! "
                    "appsink name=sink sync=false max-buffers=1",
        variant->element, memories[i]);
    GstVideoInfo info;

    line_set_state (line, GST_STATE_PLAYING);
    g_autoptr (GstSample) sample =
        gst_app_sink_pull_sample (GST_APP_SINK (line_get (line, "sink")));
    line_free (line);

    fail_unless (sample != NULL);
    gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
    assert_numbered (
        &info, gst_sample_get_buffer (sample), 0, 1 + variant->shift, TRUE);
  }
}
GST_END_TEST;

static Suite *
pipelines_suite (void)
{
  Suite *suite = suite_create ("pipelines");
  TCase *tcase = tcase_create ("pipelines");

  suite_add_tcase (suite, tcase);
  variant_add_test (tcase, stalled_live_source_gets_its_frame_through);
  variant_add_test (tcase, preroll_and_step);
  variant_add_test (tcase, seek_storm);
  variant_add_test (tcase, state_storm);
  variant_add_test (tcase, sync_handler_sets_properties);
  variant_add_test (tcase, sample_outlives_its_pipeline);
  return suite;
}

GST_CHECK_MAIN (pipelines);
