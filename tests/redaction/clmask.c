/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clmask: which mask each frame gets, and what passes through. */

#include "support/harness.h"

#include <glib/gstdio.h>
#include <gst/app/app.h>

#define PATIENCE (100 * GST_SECOND)
#define VIDEO "video/x-raw,format=I420,width=32,height=24,framerate=25/1"
#define MASKS "video/x-raw,format=GRAY8,width=6,height=4"
#define TO_SINK "clmask name=m ! appsink name=out sync=false max-buffers=2 "
#define APP_MASKS "appsrc name=masks format=time caps=" MASKS " ! m.mask "

typedef GstElement Pipeline;

static void
pipeline_free (Pipeline *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pipeline, pipeline_free)

/* Borrowed, or NULL. */
static gpointer
get (Pipeline *pipeline, const gchar *name)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);

  return element;
}

static GstPadProbeReturn
draw_number (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  gst_buffer_memset (
      info->data, 0, GST_BUFFER_OFFSET (info->data) % 256, G_MAXSSIZE);
  return GST_PAD_PROBE_OK;
}

/* The frames of a source named "numbered" have their number in each byte. */
static Pipeline *
play (const gchar *format, ...)
{
  g_autoptr (GError) error = NULL;
  va_list args;

  va_start (args, format);
  g_autofree gchar *text = g_strdup_vprintf (format, args);
  va_end (args);

  Pipeline *pipeline = gst_parse_launch (text, &error);

  fail_if (error != NULL, "%s", error ? error->message : "");
  if (get (pipeline, "numbered"))
    gst_pad_add_probe (GST_BASE_SRC_PAD (get (pipeline, "numbered")),
        GST_PAD_PROBE_TYPE_BUFFER, draw_number, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return pipeline;
}

/* The text of the first error or warning, or "EOS". */
static gchar *
wait_for_news (Pipeline *pipeline)
{
  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), PATIENCE,
          GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  g_autoptr (GError) error = NULL;

  fail_unless (message != NULL, "the pipeline has stalled");
  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_EOS)
    gst_structure_get (gst_message_get_structure (message), "gerror",
        G_TYPE_ERROR, &error, NULL);
  return g_strdup (error ? error->message : "EOS");
}

static void
expect_news (Pipeline *pipeline, const gchar *pattern)
{
  g_autofree gchar *news = wait_for_news (pipeline);

  fail_unless (
      g_pattern_match_simple (pattern, news), "\"%s\", not %s", news, pattern);
}

static GstBuffer *
pull (Pipeline *pipeline)
{
  g_autoptr (GstSample) sample =
      gst_app_sink_try_pull_sample (get (pipeline, "out"), PATIENCE);

  fail_unless (sample != NULL, "no frame came");
  return gst_buffer_ref (gst_sample_get_buffer (sample));
}

/* The first sample of the frame's mask, or -1 if it has none. */
static gint
mask_of (GstBuffer *frame)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (frame, "GstClconvMaskMeta");
  g_autoptr (GstSample) mask = NULL;
  GstVideoInfo info;
  guint8 value;

  if (!meta)
    return -1;
  fail_unless (gst_structure_get (gst_custom_meta_get_structure (meta), "mask",
      GST_TYPE_SAMPLE, &mask, NULL));
  fail_unless (gst_video_info_from_caps (&info, gst_sample_get_caps (mask)));
  fail_unless (GST_VIDEO_INFO_FORMAT (&info) == GST_VIDEO_FORMAT_GRAY8);
  fail_unless (gst_buffer_extract (gst_sample_get_buffer (mask), 0, &value, 1));
  return value;
}

static void
expect_frame (Pipeline *pipeline, gint number, gint mask)
{
  g_autoptr (GstBuffer) frame = pull (pipeline);

  fail_unless_equals_uint64 (GST_BUFFER_PTS (frame), number * GST_SECOND / 25);
  fail_unless (mask_of (frame) == mask, "frame %d has mask %d, not %d", number,
      mask_of (frame), mask);
}

static void
push_mask (Pipeline *pipeline, guint8 value, GstClockTime pts, gsize size)
{
  GstBuffer *mask = gst_buffer_new_allocate (NULL, size, NULL);

  gst_buffer_memset (mask, 0, value, size);
  GST_BUFFER_PTS (mask) = pts;
  gst_app_src_push_buffer (get (pipeline, "masks"), mask);
}

static void
seek_to (Pipeline *pipeline, gint frame)
{
  fail_unless (gst_element_seek_simple (pipeline, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_KEY_UNIT, frame * GST_SECOND / 25));
}

/* The masks never end, so the video's end must stop them. */
GST_START_TEST (test_other_rates)
{
  static const gint rates[] = { 25, 10, 1, 60, 200 };
  g_autoptr (Pipeline) pipeline = play (TO_SINK
      "videotestsrc num-buffers=30 ! " VIDEO " ! m.sink "
      "videotestsrc name=numbered ! " MASKS ",framerate=%d/1 ! m.mask",
      rates[__i__]);

  for (gint i = 0; i < 30; i++)
    expect_frame (pipeline, i, i * rates[__i__] / 25);
  expect_news (pipeline, "EOS");
}
GST_END_TEST;

GST_START_TEST (test_first_and_last_mask_stay)
{
  g_autoptr (Pipeline) pipeline = play (
      TO_SINK APP_MASKS "videotestsrc num-buffers=9 ! " VIDEO " ! m.sink");

  push_mask (pipeline, 7, 100 * GST_MSECOND, 32);
  push_mask (pipeline, 8, 200 * GST_MSECOND, 32);
  push_mask (pipeline, 9, 201 * GST_MSECOND, 32);
  gst_app_src_end_of_stream (get (pipeline, "masks"));
  for (gint i = 0; i < 9; i++)
    expect_frame (pipeline, i, i < 5 ? 7 : i == 5 ? 8 : 9);
  expect_news (pipeline, "EOS");
}
GST_END_TEST;

/* With a source each, and with one for both. */
GST_START_TEST (test_seeks)
{
  static const gint targets[] = { 100, 3, 50, 50, 0, 199, 21 };
  g_autoptr (Pipeline) pipeline = play (__i__ == 0
          ? TO_SINK "videotestsrc ! " VIDEO " ! m.sink videotestsrc "
                    "name=numbered ! " MASKS ",framerate=10/1 ! m.mask"
          : TO_SINK "videotestsrc name=numbered ! " MASKS ",framerate=25/1 ! "
                    "tee name=t ! queue ! m.sink t. ! queue ! m.mask");
  gint rate = __i__ == 0 ? 10 : 25;

  expect_frame (pipeline, 0, 0);
  for (gint round = 0; round < 70; round++) {
    gint target = targets[round % G_N_ELEMENTS (targets)];

    seek_to (pipeline, target);
    for (gint i = target; i < target + round % 5; i++)
      expect_frame (pipeline, i, i * rate / 25);
  }
}
GST_END_TEST;

/* Each source must finish its push before it seeks, so frames must flow. */
GST_START_TEST (test_seek_without_a_flush)
{
  g_autoptr (Pipeline) pipeline =
      play ("clmask name=m ! fakesink sync=true videotestsrc ! " VIDEO
            " ! m.sink videotestsrc ! " MASKS ",framerate=25/1 ! m.mask");

  gst_element_get_state (pipeline, NULL, NULL, PATIENCE);
  g_usleep (G_USEC_PER_SEC / 20);
  fail_unless (gst_element_seek (pipeline, 1, GST_FORMAT_TIME, 0,
      GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, GST_MSECOND));
  expect_news (pipeline, "EOS");
}
GST_END_TEST;

GST_START_TEST (test_ended_masks_need_a_flush)
{
  g_autoptr (Pipeline) pipeline =
      play ("clmask name=m ! fakesink sync=true videotestsrc ! " VIDEO
            " ! m.sink videotestsrc num-buffers=2 ! " MASKS " ! m.mask");
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (get (pipeline, "m"), "mask");

  gst_element_get_state (pipeline, NULL, NULL, PATIENCE);
  while (!GST_PAD_IS_EOS (pad))
    g_usleep (1000);
  fail_unless (gst_element_seek (pipeline, 1, GST_FORMAT_TIME, 0,
      GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, GST_MSECOND));
  expect_news (pipeline, "The masks could not seek*");
  expect_news (pipeline, "EOS");
}
GST_END_TEST;

static GstPadProbeReturn
dawdle (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_SEGMENT)
    g_usleep (G_USEC_PER_SEC / 20);
  return GST_PAD_PROBE_OK;
}

/* A round's first frames wait for its masks, though the last round's ended. */
GST_START_TEST (test_loop)
{
  g_autoptr (Pipeline) pipeline = play (TO_SINK
      "videotestsrc ! " VIDEO " ! m.sink videotestsrc name=numbered ! " MASKS
      ",framerate=25/1 ! m.mask");

  expect_frame (pipeline, 0, 0);
  gst_pad_add_probe (GST_BASE_SRC_PAD (get (pipeline, "numbered")),
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, dawdle, NULL, NULL);
  for (gint round = 0; round < 3; round++) {
    fail_unless (gst_element_seek (pipeline, 1, GST_FORMAT_TIME,
        GST_SEEK_FLAG_SEGMENT | (round == 0 ? GST_SEEK_FLAG_FLUSH : 0),
        GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, 3 * GST_SECOND / 25));
    for (gint i = 0; i < 3; i++)
      expect_frame (pipeline, i, i);
    gst_message_unref (gst_bus_timed_pop_filtered (
        GST_ELEMENT_BUS (pipeline), PATIENCE, GST_MESSAGE_SEGMENT_DONE));
  }
}
GST_END_TEST;

/* Their file gives nothing there, yet its last mask stays. */
GST_START_TEST (test_seek_beyond_the_masks)
{
  g_autofree gchar *folder = g_dir_make_tmp ("clmask-XXXXXX", NULL);
  g_autofree gchar *path = g_build_filename (folder, "masks.mkv", NULL);
  g_autoptr (Pipeline) writer =
      play ("videotestsrc name=numbered num-buffers=30 ! " MASKS
            ",width=8,framerate=10/1 ! matroskamux ! filesink location=\"%s\"",
          path);

  expect_news (writer, "EOS");

  g_autoptr (Pipeline) pipeline = play (TO_SINK
      "videotestsrc ! " VIDEO
      " ! m.sink filesrc location=\"%s\" ! matroskademux ! m.mask",
      path);

  expect_frame (pipeline, 0, 0);
  seek_to (pipeline, 500);
  expect_frame (pipeline, 500, 29);
  seek_to (pipeline, 26);
  for (gint i = 26; i < 30; i++)
    expect_frame (pipeline, i, i * 10 / 25);
  g_remove (path);
  g_rmdir (folder);
}
GST_END_TEST;

GST_START_TEST (test_unlinked_mask_pad_warns)
{
  g_autoptr (Pipeline) pipeline = play (TO_SINK "videotestsrc ! m.sink");

  expect_news (pipeline, "Nothing is linked to the mask pad*");
}
GST_END_TEST;

/* The masks' source neither seeks nor flushes, and must go on. */
GST_START_TEST (test_only_the_video_seeks)
{
  g_autoptr (Pipeline) pipeline =
      play (TO_SINK APP_MASKS "videotestsrc name=video ! " VIDEO " ! m.sink");

  push_mask (pipeline, 7, 0, 32);
  expect_frame (pipeline, 0, 7);
  /* A seek that bypasses the pipeline must not cross its change of state. */
  gst_element_get_state (pipeline, NULL, NULL, PATIENCE);
  seek_to (get (pipeline, "video"), 50);
  expect_frame (pipeline, 50, 7);
  push_mask (pipeline, 8, GST_SECOND / 25, 32);
  expect_frame (pipeline, 51, 8);
}
GST_END_TEST;

/* Each way that pngenc saves one. */
GST_START_TEST (test_still_picture)
{
  static const gchar *const formats[] = { "GRAY8", "GRAY16_BE", "RGB", "RGBA" };
  g_autofree gchar *folder = g_dir_make_tmp ("clmask-XXXXXX", NULL);
  g_autofree gchar *path = g_build_filename (folder, "matte.png", NULL);
  g_autoptr (Pipeline) writer = play (
      "videotestsrc num-buffers=1 pattern=white ! video/x-raw,format=RGB ! "
      "videoconvert dither=none ! video/x-raw,format=%s ! "
      "pngenc ! filesink location=\"%s\"",
      formats[__i__], path);

  expect_news (writer, "EOS");

  g_autoptr (Pipeline) pipeline =
      play (TO_SINK "videotestsrc ! " VIDEO " ! m.sink "
                    "filesrc location=\"%s\" ! pngdec ! m.mask",
          path);

  for (gint round = 0; round < 3; round++) {
    for (gint i = 0; i < 3; i++)
      expect_frame (pipeline, round * 100 + i, 255);
    seek_to (pipeline, (round + 1) * 100);
  }

  fail_unless (
      gst_element_seek (pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
          GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, GST_MSECOND));
  expect_frame (pipeline, 0, 255);
  expect_news (pipeline, "EOS");
  seek_to (pipeline, 0);
  expect_frame (pipeline, 0, 255);
  g_remove (path);
  g_rmdir (folder);
}
GST_END_TEST;

GST_START_TEST (test_formats_of_decoders)
{
  static const gchar *const formats[] = { "I420", "NV12", "I420_10LE", "YUY2",
    "I420,colorimetry=1:4:0:0", "Y444_16BE", "A420", "BGRx", "ARGB64", "GBR" };
  static const struct {
    guint argb;
    gint least, most;
  } colours[] = { { 0xff000000, 0, 0 }, { 0xffffffff, 255, 255 },
    { 0xff808080, 126, 129 } };

  for (gsize i = 0; i < G_N_ELEMENTS (formats) * 3; i++) {
    g_autoptr (Pipeline) pipeline =
        play (TO_SINK "videotestsrc num-buffers=1 ! " VIDEO " ! m.sink "
                      "videotestsrc pattern=solid-color foreground-color=%u ! "
                      "video/x-raw,format=ARGB,width=7,height=5 ! videoconvert "
                      "dither=none ! video/x-raw,format=%s ! m.mask",
            colours[i % 3].argb, formats[i / 3]);
    g_autoptr (GstBuffer) frame = pull (pipeline);
    gint value = mask_of (frame);

    fail_unless (value >= colours[i % 3].least && value <= colours[i % 3].most,
        "%08x in %s gives %d", colours[i % 3].argb, formats[i / 3], value);
  }
}
GST_END_TEST;

/* As from multifilesrc with no frame rate. */
GST_START_TEST (test_masks_with_no_time_warn)
{
  g_autoptr (Pipeline) pipeline =
      play (TO_SINK APP_MASKS "videotestsrc ! " VIDEO " ! m.sink");

  push_mask (pipeline, 7, GST_CLOCK_TIME_NONE, 32);
  expect_frame (pipeline, 0, 7);
  fail_if (
      gst_bus_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_WARNING));
  push_mask (pipeline, 8, GST_CLOCK_TIME_NONE, 32);
  expect_news (pipeline, "The masks have no timestamps*");
}
GST_END_TEST;

/* Editors leave any colour under what is transparent. */
GST_START_TEST (test_transparency_covers_nothing)
{
  g_autoptr (Pipeline) pipeline =
      play (TO_SINK "videotestsrc ! " VIDEO " ! m.sink videotestsrc "
                    "pattern=solid-color foreground-color=0x20ffffff ! "
                    "video/x-raw,format=RGBA ! m.mask");

  expect_frame (pipeline, 0, 0x20);
}
GST_END_TEST;

GST_START_TEST (test_unreadable_masks_stop_the_video)
{
  g_autoptr (Pipeline) pipeline =
      play (TO_SINK APP_MASKS "videotestsrc ! " VIDEO " ! m.sink");

  if (__i__ == 0)
    gst_app_src_end_of_stream (get (pipeline, "masks"));
  else
    push_mask (pipeline, 1, 0, 31);
  expect_news (pipeline,
      __i__ == 0 ? "*mask cannot be read*no picture"
                 : "*mask cannot be read*31 bytes*GRAY8 6x4*");
  fail_if (gst_app_sink_try_pull_sample (get (pipeline, "out"), PATIENCE));
}
GST_END_TEST;

GST_START_TEST (test_live_video_does_not_wait)
{
  g_autoptr (Pipeline) pipeline =
      play (TO_SINK "appsrc name=masks is-live=true format=time caps=" MASKS
                    " ! m.mask videotestsrc is-live=true ! " VIDEO " ! m.sink");
  gint without = 0, with = 0;

  expect_news (pipeline, "No mask has come*");
  push_mask (pipeline, 7, 0, 32);
  while (with < 4) {
    g_autoptr (GstBuffer) frame = pull (pipeline);

    fail_unless (mask_of (frame) == 7 || (with == 0 && mask_of (frame) == -1));
    *(mask_of (frame) == 7 ? &with : &without) += 1;
  }
  fail_unless (without > 0);
}
GST_END_TEST;

/* Latency is the time that it may take. */
GST_START_TEST (test_live_video_waits_for_the_latency)
{
  g_autoptr (Pipeline) pipeline = play (
      "clmask name=m latency=100000000000 ! appsink name=out sync=false "
      "appsrc name=masks is-live=true format=time caps=" MASKS " ! m.mask "
      "videotestsrc is-live=true num-buffers=1 ! " VIDEO " ! m.sink");

  fail_if (
      gst_app_sink_try_pull_sample (get (pipeline, "out"), 150 * GST_MSECOND));
  push_mask (pipeline, 7, 100 * GST_SECOND, 32);

  g_autoptr (GstBuffer) frame = pull (pipeline);

  fail_unless_equals_int (mask_of (frame), 7);
}
GST_END_TEST;

static GstPadProbeReturn
note_memory (GstPad *pad, GstPadProbeInfo *info, gpointer memory)
{
  *(GstMemory **) memory =
      gst_memory_ref (gst_buffer_peek_memory (info->data, 0));
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (test_memory_passes_through)
{
  static const gchar *const cases[][2] = {
    { "identity", "GstClconvPinned" },
    { "clstats", "GstClconvDevice" },
    { "clstats ! video/x-raw(memory:ClconvMemory)", "GstClconvDevice" },
  };

  g_setenv ("GST_CLCONV_ZERO_COPY", "0", TRUE);

  g_autoptr (Pipeline) pipeline =
      play ("videotestsrc num-buffers=1 ! " VIDEO " ! %s ! m.sink " APP_MASKS
            "clmask name=m ! clstats ! appsink name=out",
          cases[__i__][0]);
  g_autoptr (GstMemory) memory = NULL;

  gst_pad_add_probe (GST_ELEMENT (get (pipeline, "m"))->srcpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, note_memory, &memory, NULL);
  push_mask (pipeline, 7, 0, 32);
  expect_frame (pipeline, 0, 7);
  fail_unless (g_str_has_prefix (
                   G_OBJECT_TYPE_NAME (memory->allocator), cases[__i__][1]),
      "%s", G_OBJECT_TYPE_NAME (memory->allocator));
  g_unsetenv ("GST_CLCONV_ZERO_COPY");
}
GST_END_TEST;

GST_START_TEST (test_frames_and_events_pass_as_they_are)
{
  GstHarness *video = gst_harness_new_with_padnames ("clmask", "sink", "src");
  GstHarness *masks =
      gst_harness_new_with_element (video->element, "mask", NULL);
  g_autoptr (GstBuffer) frame = gst_buffer_new_allocate (NULL, 1152, NULL);
  g_autoptr (GString) order = g_string_new (NULL);

  gst_harness_set_src_caps_str (masks, MASKS);
  gst_harness_push (masks, gst_buffer_new_wrapped (g_malloc0 (32), 32));
  gst_harness_set_src_caps_str (video, VIDEO);
  gst_harness_push_event (video, gst_event_new_gap (0, GST_SECOND));
  gst_harness_push_event (video,
      gst_event_new_tag (
          gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  GST_BUFFER_PTS (frame) = GST_SECOND;
  gst_harness_push (video, gst_buffer_ref (frame));
  gst_harness_set_src_caps_str (video, VIDEO ",pixel-aspect-ratio=2/1");
  gst_harness_push_event (video, gst_event_new_eos ());

  g_autoptr (GstBuffer) out = gst_harness_pull (video);

  fail_unless (
      gst_buffer_peek_memory (out, 0) == gst_buffer_peek_memory (frame, 0));
  fail_unless (mask_of (out) == 0 && mask_of (frame) == -1);
  while (!g_str_has_suffix (order->str, "eos ")) {
    g_autoptr (GstEvent) event = gst_harness_pull_event (video);

    g_string_append_printf (order, "%s ", GST_EVENT_TYPE_NAME (event));
  }
  fail_unless (g_pattern_match_simple (
                   "stream-start caps segment gap tag *caps *eos ", order->str),
      "%s", order->str);
  gst_harness_teardown (masks);
  gst_harness_teardown (video);
}
GST_END_TEST;

GST_START_TEST (test_stops_and_restarts_while_waiting)
{
  g_autoptr (Pipeline) pipeline =
      play (TO_SINK APP_MASKS "videotestsrc ! " VIDEO " ! m.sink");

  for (gint i = 0; i < 10; i++) {
    push_mask (pipeline, i, 0, 32);
    expect_frame (pipeline, 0, i);
    gst_element_set_state (pipeline, GST_STATE_READY);
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
  }
}
GST_END_TEST;

static Suite *
clmask_suite (void)
{
  Suite *suite = suite_create ("clmask");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_other_rates, 0, 5);
  tcase_add_test (tcase, test_first_and_last_mask_stay);
  tcase_add_loop_test (tcase, test_seeks, 0, 2);
  tcase_add_test (tcase, test_seek_without_a_flush);
  tcase_add_test (tcase, test_ended_masks_need_a_flush);
  tcase_add_test (tcase, test_loop);
  tcase_add_test (tcase, test_masks_with_no_time_warn);
  tcase_add_test (tcase, test_seek_beyond_the_masks);
  tcase_add_test (tcase, test_unlinked_mask_pad_warns);
  tcase_add_test (tcase, test_only_the_video_seeks);
  tcase_add_loop_test (tcase, test_still_picture, 0, 4);
  tcase_add_test (tcase, test_formats_of_decoders);
  tcase_add_test (tcase, test_transparency_covers_nothing);
  tcase_add_loop_test (tcase, test_unreadable_masks_stop_the_video, 0, 2);
  tcase_add_test (tcase, test_live_video_does_not_wait);
  tcase_add_test (tcase, test_live_video_waits_for_the_latency);
  tcase_add_loop_test (tcase, test_memory_passes_through, 0, 3);
  tcase_add_test (tcase, test_frames_and_events_pass_as_they_are);
  tcase_add_test (tcase, test_stops_and_restarts_while_waiting);
  return suite;
}

GST_CHECK_MAIN (clmask)
