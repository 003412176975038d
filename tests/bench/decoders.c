/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which of the benchmark's two pipelines a real decoder gets: the one from the
 * offered pool, or the one from pageable memory. */

#include <gst/check/check.h>

#include "memory/gstclconvpinnedmemory.h"
#include "ops/convolve/gstclconvmethods.h"
#include "support/harness.h"

#define FRAMES 16

GST_PLUGIN_STATIC_DECLARE (clconv);

static const struct {
  const gchar *decoder, *encoder, *encoder_settings;
  gboolean pinned;
} codecs[] = {
  { "avdec_h264", "x264enc", "speed-preset=veryfast bframes=2", TRUE },
  { "jpegdec", "jpegenc", "", TRUE },
  /* It makes a pool of its own before it negotiates, and keeps that. */
  { "vp9dec", "vp9enc", "deadline=1 cpu-used=8", FALSE },
};

/* Whole macroblocks, and not. */
static const gint sizes[][2] = { { 320, 192 }, { 330, 186 } };

typedef struct {
  GstClconvDevice *device;
  GstVideoInfo info;
  GAsyncQueue *inputs; /* RefPicture */
  gint pinned, right;
} Seen;

static GstPadProbeReturn
on_input (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Seen *seen = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (probe);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  gboolean pinned = TRUE;

  if (seen->info.width == 0)
    gst_video_info_from_caps (&seen->info, caps);
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    pinned &= gst_clconv_memory_is_pinned (
        gst_buffer_peek_memory (buffer, i), seen->device);
  }
  seen->pinned += pinned;
  g_async_queue_push (seen->inputs, test_buffer_read (&seen->info, buffer));
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_output (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Seen *seen = data;
  g_autoptr (RefPicture) in = g_async_queue_pop (seen->inputs);

  test_assert_filtered (&seen->info, GST_PAD_PROBE_INFO_BUFFER (probe), in, "");
  seen->right++;
  return GST_PAD_PROBE_OK;
}

static void
watch (GstElement *element, const gchar *name, GstPadProbeCallback callback,
    Seen *seen)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, name);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, callback, seen, NULL);
}

static Seen
decode (gint codec, const gint size[2])
{
  g_autofree gchar *text = g_strdup_printf (
      "videotestsrc num-buffers=%d horizontal-speed=3 ! "
      "video/x-raw,format=I420,width=%d,height=%d ! %s %s ! %s ! "
      "clconvolve name=filter ! fakesink",
      FRAMES, size[0], size[1], codecs[codec].encoder,
      codecs[codec].encoder_settings, codecs[codec].decoder);
  g_autoptr (GstElement) pipeline =
      gst_object_ref_sink (gst_parse_launch (text, NULL));
  g_autoptr (GstElement) filter =
      gst_bin_get_by_name (GST_BIN (pipeline), "filter");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstClconvDevice) device =
      gst_clconv_methods_open_device ("auto", NULL);
  g_autoptr (GAsyncQueue) inputs = g_async_queue_new ();
  Seen seen = { .device = device, .inputs = inputs };

  fail_unless (device != NULL);
  watch (filter, "sink", on_input, &seen);
  watch (filter, "src", on_output, &seen);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  fail_unless (GST_MESSAGE_TYPE (end) == GST_MESSAGE_EOS, "%s failed", text);
  return seen;
}

static gboolean
exists (const gchar *element)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (element);

  if (!factory)
    g_print ("SKIP: no %s\n", element);
  return factory != NULL;
}

GST_START_TEST (test_decoder_memory)
{
  const gchar *name = codecs[__i__].decoder;

  if (!exists (name) || !exists (codecs[__i__].encoder))
    return;

  /* Both with the transfers of a GPU and, where the device can, without. */
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    g_setenv ("GST_CLCONV_ZERO_COPY", i % 2 ? "" : "0", TRUE);

    Seen seen = decode (__i__, sizes[i / 2]);

    fail_unless_equals_int (seen.right, FRAMES);
    fail_unless (seen.pinned == (codecs[__i__].pinned ? FRAMES : 0),
        "%s put %d of %d frames in pinned memory", name, seen.pinned, FRAMES);
  }
}
GST_END_TEST

static Suite *
decoders_suite (void)
{
  Suite *suite = suite_create ("decoders");
  TCase *tcase = tcase_create ("memory");

  GST_PLUGIN_STATIC_REGISTER (clconv);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_decoder_memory, 0, G_N_ELEMENTS (codecs));
  return suite;
}

GST_CHECK_MAIN (decoders);
