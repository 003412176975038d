/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Applications change the links between our elements while frames that are on
 * the device wait there. Check's index has a bit for each of: the GPU's way of
 * moving frames, a live source, and queues. */

#include "line.h"

#include <glib/gstdio.h>
#include <gst/app/app.h>

#define FRAMES 60
#define CHANGE_AT 10
#define SINK "fakesink sync=false async=false"

typedef struct {
  gboolean live;
  const gchar *queue;
  gchar *source, *clip;
  GstElement *holder; /* keeps the programs from one pipeline to the next */
} Setup;

static void
setup_init (Setup *setup, gint index)
{
  variant_select (index % 2);
  *setup = (Setup){ .live = index & 2,
    .queue = index & 4 ? "queue max-size-buffers=4" : "identity",
    .holder = gst_element_factory_make ("clstats", NULL) };
  gst_element_set_state (setup->holder, GST_STATE_READY);
  if (setup->live) {
    setup->source = g_strdup (
        "appsrc name=camera is-live=true format=time caps=\"" LINE_CAPS "\"");
  } else {
    setup->clip = line_write_clip ("identity", FRAMES);
    setup->source =
        g_strdup_printf ("filesrc location=\"%s\" ! decodebin", setup->clip);
  }
}

static void
setup_clear (Setup *setup)
{
  gst_element_set_state (setup->holder, GST_STATE_NULL);
  gst_object_unref (setup->holder);
  if (setup->clip)
    g_unlink (setup->clip);
  g_free (setup->clip);
  g_free (setup->source);
}

/* The camera gives a frame once the last has come out, so nothing is in flight
 * in between. */
static void
film (Line *line, gint first, gint end)
{
  GstAppSrc *camera = GST_APP_SRC (line_get (line, "camera"));
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_I420, 96, 64);
  for (gint n = first; camera && n < end; n++) {
    GstBuffer *buffer = gst_buffer_new_allocate (NULL, info.size, NULL);

    WAIT_UNTIL (g_atomic_int_get (&line->checked) == n ||
        line_poll (line, GST_MESSAGE_ERROR, 0));
    numbered_fill (&info, buffer, n);
    gst_app_src_push_buffer (camera, buffer);
  }
  if (camera && end == FRAMES)
    gst_app_src_end_of_stream (camera);
}

typedef struct {
  gint reached, opened; /* atomic */
  gint on_device[FRAMES];
} Gate;

/* Notes where each frame is, and holds one until the links have changed. */
static GstPadProbeReturn
pass_gate (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Gate *gate = data;
  guint number = numbered_from_time (GST_BUFFER_PTS (probe->data));

  gate->on_device[number] = gst_memory_is_type (
      gst_buffer_peek_memory (probe->data, 0), "ClconvMemory");
  if (number == CHANGE_AT) {
    g_atomic_int_set (&gate->reached, TRUE);
    WAIT_UNTIL (g_atomic_int_get (&gate->opened));
  }
  return GST_PAD_PROBE_OK;
}

/* Plays until the gate behind the element called "gate" holds its frame, and
 * then adds a bin of @description. */
static GstElement *
play_and_add (Line *line, Gate *gate, const gchar *description)
{
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (line_get (line, "gate"), "src");
  GstElement *bin = gst_parse_bin_from_description (description, TRUE, NULL);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, pass_gate, gate, NULL);
  line_set_state (line, GST_STATE_PLAYING);
  film (line, 0, CHANGE_AT + 1);
  WAIT_UNTIL (g_atomic_int_get (&gate->reached));
  fail_unless (gate->on_device[CHANGE_AT]);
  gst_bin_add (GST_BIN (line->pipeline), bin);
  fail_unless (gst_element_sync_state_with_parent (bin));
  return bin;
}

static void
play_on (Line *line, Gate *gate)
{
  g_atomic_int_set (&gate->opened, TRUE);
  film (line, CHANGE_AT + 1, FRAMES);
  line_run (line, FRAMES);
}

GST_START_TEST (branch_joins_a_tee)
{
  static const struct {
    const gchar *description;
    gboolean on_device;
  } branches[] = {
    { "videoconvert name=late ! x264enc speed-preset=ultrafast", FALSE },
    { "video/x-raw ! identity name=late", FALSE },
    { "clstats ! identity name=late", TRUE },
  };
  Setup setup;

  if (!line_has_codecs ())
    return;
  setup_init (&setup, __i__);
  for (guint i = 0; i < G_N_ELEMENTS (branches); i++) {
    Line *line = line_new (1,
        "%s ! " NUMBERED_SHIFT " qos=false name=gate ! tee name=t ! %s ! "
        "clstats ! " SINK " name=check",
        setup.source, setup.queue);
    g_autofree gchar *description = g_strdup_printf (
        "%s ! %s ! " SINK, setup.queue, branches[i].description);
    Line late = { .shift = 1, .measured = TRUE, .first = CHANGE_AT };
    Gate gate = { 0 };
    GstElement *branch = play_and_add (line, &gate, description);

    line_check_at (&late, line_get (line, "late"));
    fail_unless (gst_element_link (line_get (line, "t"), branch));
    play_on (line, &gate);
    fail_unless_equals_int (late.checked, FRAMES - CHANGE_AT);
    fail_unless (
        gate.on_device[FRAMES - 1] == branches[i].on_device, "%s", description);
  }
  setup_clear (&setup);
}
GST_END_TEST;

/* With no frame in flight, the allocation query reaches it before any caps. */
GST_START_TEST (our_branch_joins_an_idle_tee)
{
  Setup setup;

  setup_init (&setup, __i__);

  Line *line = line_new (1,
      "%s ! " NUMBERED_SHIFT
      " qos=false name=gate ! tee name=t ! clstats ! " SINK " name=check",
      setup.source);
  Gate gate = { .opened = TRUE };
  GstElement *branch = play_and_add (line, &gate, "queue ! clstats ! " SINK);

  WAIT_UNTIL (g_atomic_int_get (&line->checked) > CHANGE_AT);
  fail_unless (gst_element_link (line_get (line, "t"), branch));
  play_on (line, &gate);
  fail_unless (gate.on_device[FRAMES - 1]);
  setup_clear (&setup);
}
GST_END_TEST;

GST_START_TEST (filter_is_inserted)
{
  /* Each works on every pixel, and leaves the picture as it was. */
  static const gchar *const filters[] = { "videobalance contrast=1.0001",
    "videoflip video-direction=180 ! videoflip video-direction=180",
    "videocrop bottom=8" };
  Setup setup;

  if (!line_has_codecs () ||
      !line_has_elements ("videobalance videoflip videocrop"))
    return;
  setup_init (&setup, __i__);
  for (guint i = 0; i < G_N_ELEMENTS (filters); i++) {
    Line *line = line_new (1,
        "%s ! " NUMBERED_SHIFT " qos=false ! %s name=gate ! "
        "clstats name=last ! " SINK " name=check",
        setup.source, setup.queue);
    GstElement *before = line_get (line, "gate");
    GstElement *last = line_get (line, "last");
    Gate gate = { 0 };
    GstElement *filter = play_and_add (line, &gate, filters[i]);

    gst_element_unlink (before, last);
    fail_unless (gst_element_link_many (before, filter, last, NULL));
    play_on (line, &gate);
    fail_if (gate.on_device[FRAMES - 1], "%s", filters[i]);
  }
  setup_clear (&setup);
}
GST_END_TEST;

static Suite *
relinking_suite (void)
{
  Suite *suite = suite_create ("relinking");
  TCase *tcase = tcase_create ("relinking");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, branch_joins_a_tee, 0, 8);
  tcase_add_loop_test (tcase, our_branch_joins_an_idle_tee, 2, 4);
  tcase_add_loop_test (tcase, filter_is_inserted, 0, 8);
  return suite;
}

GST_CHECK_MAIN (relinking);
