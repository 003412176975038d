/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Real elements on either side, with their own pools, strides and habits. */

#include "line.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define FRAMES 60
#define SOURCE LINE_SOURCE " num-buffers=" G_STRINGIFY (FRAMES)

GST_START_TEST (between_decodebin_and_x264enc)
{
  const Variant *variant = variant_select (__i__);

  if (!line_has_codecs ())
    return;

  g_autofree gchar *clip = line_write_clip (variant->element, FRAMES);

  line_run (
      line_new (2 * variant->shift,
          "filesrc location=\"%s\" ! decodebin ! %s ! fakesink name=check",
          clip, variant->element),
      FRAMES);
  g_unlink (clip);
}
GST_END_TEST;

GST_START_TEST (as_the_video_filter_of_playbin)
{
  const Variant *variant = variant_select (__i__);

  if (!line_has_codecs ())
    return;

  g_autofree gchar *clip = line_write_clip ("identity", FRAMES);
  g_autofree gchar *uri = gst_filename_to_uri (clip, NULL);
  Line *line = line_new (variant->shift, "playbin uri=\"%s\"", uri);
  GstElement *sink = gst_element_factory_make ("fakesink", NULL);

  line_check_at (line, sink);
  g_object_set (line->pipeline, "video-sink", sink, "video-filter",
      gst_parse_launch (variant->element, NULL), NULL);
  line_run (line, FRAMES);
  g_unlink (clip);
}
GST_END_TEST;

/* In GStreamer 1.22, compositor leaks the allocators that it is offered. */
static GstPadProbeReturn
excuse_allocator (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  g_autoptr (GstAllocator) allocator = NULL;

  if (GST_QUERY_TYPE (probe->data) == GST_QUERY_ALLOCATION &&
      gst_query_get_n_allocation_params (probe->data) > 0)
    gst_query_parse_nth_allocation_param (probe->data, 0, &allocator, NULL);
  if (allocator) {
    GST_OBJECT_FLAG_SET (allocator, GST_OBJECT_FLAG_MAY_BE_LEAKED);
#ifdef __SANITIZE_ADDRESS__
    __lsan_ignore_object (allocator);
#endif
  }
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (between_compositors)
{
  const Variant *variant = variant_select (__i__);

  if (!line_has_elements ("compositor"))
    return;

  /* The second input lies under the first, and must only keep flowing. */
  Line *line = line_new (variant->shift,
      "compositor name=mix sink_0::zorder=9 ! " LINE_CAPS " ! fakesink "
      "name=check " SOURCE " ! " LINE_CAPS
      " ! compositor name=before ! " LINE_CAPS
      " ! %s ! mix.sink_0 videotestsrc num-buffers=%d ! " LINE_CAPS
      " ! %s ! mix.sink_1",
      variant->element, FRAMES, variant->element);

  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (line_get (line, "before"), "src");

  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PULL,
      excuse_allocator, NULL, NULL);
  line->measured = FALSE;
  line_run (line, FRAMES);
}
GST_END_TEST;

/* The branches share every buffer. */
GST_START_TEST (around_tees)
{
  const Variant *variant = variant_select (__i__);
  Line *line = line_new (variant->shift,
      SOURCE " ! " LINE_CAPS " ! tee name=before "
             "before. ! queue ! fakesink name=untouched "
             "before. ! queue ! %s ! tee name=after "
             "after. ! queue ! fakesink name=check "
             "after. ! queue ! " NUMBERED_SHIFT " ! fakesink name=further",
      variant->element);
  Line untouched = { .shift = 0 };
  Line further = { .shift = variant->shift + 1, .measured = TRUE };

  line_check_at (&untouched, line_get (line, "untouched"));
  line_check_at (&further, line_get (line, "further"));
  line_run (line, FRAMES);
  fail_unless_equals_int (untouched.checked, FRAMES);
  fail_unless_equals_int (further.checked, FRAMES);
}
GST_END_TEST;

/* fakevideosink takes crop metas, which videocrop then adds instead of
 * cropping if the element passes that offer on. */
GST_START_TEST (between_videocrops)
{
  static const gchar *const ends[] = { "fakevideosink name=check sync=false",
    "videocrop bottom=8 ! fakesink name=check" };
  const Variant *variant = variant_select (__i__);

  if (!line_has_elements ("videocrop fakevideosink"))
    return;

  for (guint i = 0; i < G_N_ELEMENTS (ends); i++) {
    Line *line = line_new (variant->shift,
        SOURCE " ! " LINE_CAPS " ! videocrop left=6 top=4 right=10 bottom=2 ! "
               "%s ! %s",
        variant->element, ends[i]);

    line->left = 6;
    line->top = 4;
    line->measured = i == 0;
    line_run (line, FRAMES);
  }
}
GST_END_TEST;

static GPid x_server;

/* Runs in Check's parent, so that a failed test leaves no server behind. */
static void
start_x_server (void)
{
  const gchar *argv[] = { "Xvfb", "-displayfd", "1", "-nolisten", "tcp",
    "-noreset", "-screen", "0", "320x240x24", NULL };
  gchar display[16] = ":";
  gint output;

  g_unsetenv ("DISPLAY");
  if (!g_spawn_async_with_pipes (NULL, (gchar **) argv, NULL,
          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
              G_SPAWN_STDERR_TO_DEV_NULL,
          NULL, NULL, &x_server, NULL, &output, NULL, NULL))
    return;

  /* The number and the newline come apart, and the server needs both read. */
  for (gsize i = 1; i < sizeof (display) - 1; i++) {
    if (read (output, display + i, 1) != 1 || display[i] == '\n')
      break;
  }
  close (output);
  g_setenv ("DISPLAY", g_strchomp (display), TRUE);
}

static void
stop_x_server (void)
{
  if (x_server && kill (x_server, SIGTERM) == 0)
    waitpid (x_server, NULL, 0);
}

GST_START_TEST (into_a_window)
{
  const Variant *variant = variant_select (__i__);

  if (!x_server) {
    g_print ("SKIP: there is no Xvfb\n");
    return;
  }
  if (!line_has_elements ("ximagesink"))
    return;

  line_run (line_new (variant->shift,
                SOURCE " ! video/x-raw,width=90,height=50,framerate=25/1 ! %s "
                       "! ximagesink name=check sync=false",
                variant->element),
      FRAMES);
}
GST_END_TEST;

static Suite *
neighbours_suite (void)
{
  Suite *suite = suite_create ("neighbours");
  TCase *tcase = tcase_create ("neighbours");
  TCase *window = tcase_create ("window");

  suite_add_tcase (suite, tcase);
  variant_add_test (tcase, between_decodebin_and_x264enc);
  variant_add_test (tcase, as_the_video_filter_of_playbin);
  variant_add_test (tcase, between_compositors);
  variant_add_test (tcase, around_tees);
  variant_add_test (tcase, between_videocrops);

  suite_add_tcase (suite, window);
  tcase_add_unchecked_fixture (window, start_x_server, stop_x_server);
  variant_add_test (window, into_a_window);
  return suite;
}

GST_CHECK_MAIN (neighbours);
