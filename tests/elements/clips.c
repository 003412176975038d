/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Files through real decoders and encoders. */

#include "elements/suite.h"

#include <glib/gstdio.h>

#define COCKATOO \
  "/usr/lib/python3/dist-packages/imageio/resources/images/cockatoo.mp4"
#define CLIP_FRAMES 6

/* A 3x3 box over a black diagonal on 252 takes 28 for each black pixel under
 * it: 3 on the diagonal, 2 and 1 beside it. Mirroring makes that 5 in the two
 * corners and 3 next to them. */
GST_START_TEST (test_pgm_diagonal)
{
  static const guint8 expected[6][6] = {
    { 112, 168, 196, 252, 252, 252 },
    { 168, 168, 196, 224, 252, 252 },
    { 196, 196, 168, 196, 224, 252 },
    { 252, 224, 196, 168, 196, 196 },
    { 252, 252, 224, 196, 168, 168 },
    { 252, 252, 252, 196, 168, 112 },
  };

  if (!have_elements ((const gchar *[]){ "pnmdec", "pnmenc", NULL }))
    return;

  g_autofree gchar *folder = g_dir_make_tmp ("clconv-XXXXXX", NULL);
  g_autofree gchar *in = g_build_filename (folder, "in.pgm", NULL);
  g_autofree gchar *out = g_build_filename (folder, "out.pgm", NULL);
  g_autoptr (GString) pgm = g_string_new ("P5\n6 6\n255\n");
  g_autofree gchar *result = NULL;
  gsize size = 0;

  for (gint i = 0; i < 36; i++)
    g_string_append_c (pgm, i % 7 ? (gchar) 252 : 0);
  fail_unless (g_file_set_contents (in, pgm->str, pgm->len, NULL));

  GstElement *pipeline = pipeline_new (
      "filesrc location=\"%s\" ! pnmdec ! clconvolve filter=box ! "
      "pnmenc ! filesink location=\"%s\"",
      in, out);

  pipeline_finish (pipeline);
  pipeline_free (pipeline);
  fail_unless (g_file_get_contents (out, &result, &size, NULL));
  g_unlink (in);
  g_unlink (out);
  g_rmdir (folder);

  fail_unless (size >= pgm->len && g_str_has_prefix (result, "P5\n6 6\n255\n"));
  for (gsize i = 0; i < 36; i++) {
    fail_unless_equals_int (
        (guint8) result[pgm->len - 36 + i], expected[i / 6][i % 6]);
  }
}
GST_END_TEST;

/* The start of a pipeline that gives the clip's frames, or NULL. On a machine
 * without decoders, CLCONV_TEST_CLIP names a file of raw 1280x720 I420. */
static gchar *
clip_source (void)
{
  const gchar *raw = g_getenv ("CLCONV_TEST_CLIP");

  if (raw) {
    return g_strdup_printf ("filesrc location=\"%s\" ! rawvideoparse "
                            "format=i420 width=1280 height=720",
        raw);
  }
  if (!g_file_test (COCKATOO, G_FILE_TEST_EXISTS)) {
    g_print ("SKIP: no " COCKATOO "\n");
    return NULL;
  }
  if (!have_elements (
          (const gchar *[]){ "decodebin", "qtdemux", "avdec_h264", NULL }))
    return NULL;
  return g_strdup ("filesrc location=" COCKATOO " ! decodebin");
}

/* Copies the pixels, so that the decoder still writes into the offered pool
 * and gets its buffers back. */
static GstPadProbeReturn
keep_input (GstPad *pad, GstPadProbeInfo *probe, gpointer inputs)
{
  g_async_queue_push (
      inputs, gst_buffer_copy_deep (GST_PAD_PROBE_INFO_BUFFER (probe)));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_real_clip)
{
  g_autofree gchar *source = clip_source ();

  if (!source)
    return;

  GstElement *pipeline = pipeline_new (
      "%s ! clconvolve name=it ! appsink name=out sync=false max-buffers=1",
      source);
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");
  g_autoptr (GAsyncQueue) inputs =
      g_async_queue_new_full ((GDestroyNotify) gst_mini_object_unref);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, keep_input, inputs, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (gint i = 0; i < CLIP_FRAMES; i++) {
    GstVideoInfo info;
    g_autoptr (GstBuffer) out = pipeline_pull (pipeline, "out", &info);

    fail_unless (out != NULL, "the clip has only %d frames", i);

    g_autoptr (GstBuffer) in = g_async_queue_pop (inputs);
    g_autoptr (RefPicture) before = test_buffer_read (&info, in);
    g_autoptr (RefPicture) after = test_buffer_read (&info, out);

    fail_unless (ref_moments (before->components[0].plane).variance > 100);
    test_assert_filtered (&info, out, before, "");
    test_assert_moments (test_buffer_get_stats (out), after, "the clip");
  }
  pipeline_free (pipeline);
}
GST_END_TEST;

void
add_clip_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_pgm_diagonal);
  tcase_add_test (tcase, test_real_clip);
}
