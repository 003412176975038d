/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How clconvolve reads masks. The tests of regions check the stretching. */

#include "redaction/scene.h"

#if defined(HAVE_GST_ANALYTICS) && GST_CHECK_VERSION(1, 26, 0)
#define HAVE_SEGMENTATION
#include <gst/analytics/analytics.h>
#endif

#define GREY "video/x-raw,format=GRAY8,width=80,height=40"

static const Box face = { 10, 8, 20, 16 };

/* 80x40, with @in in the first byte of the face's samples, and @out elsewhere.
 */
static GstBuffer *
draw_face (GstVideoFormat format, gint stride, guint8 in, guint8 out)
{
  gsize size = (gsize) ABS (stride) * 40, top = stride < 0 ? size + stride : 0;
  gint step = format == GST_VIDEO_FORMAT_GRAY8 ? 1 : 2;
  guint8 *data = memset (g_malloc (size), out, size);
  GstBuffer *mask = gst_buffer_new_wrapped (data, size);

  for (gssize y = face.y; y < face.y + face.h; y++) {
    for (gssize x = face.x; x < face.x + face.w; x++)
      data[top + y * stride + x * step] = in;
  }
  gst_buffer_add_video_meta_full (
      mask, 0, format, 80, 40, 1, (gsize[4]){ top }, (gint[4]){ stride });
  return mask;
}

GST_START_TEST (test_mask_layouts)
{
  const GstVideoFormat grey = GST_VIDEO_FORMAT_GRAY8;
  g_auto (Scene) scene = scene_new ("");
  GstBuffer *masks[] = { draw_face (grey, 80, 255, 0),
    draw_face (grey, 91, 255, 0), draw_face (grey, -80, 255, 0),
    draw_face (grey, 80, 235, 16) };

  for (guint i = 0; i < G_N_ELEMENTS (masks); i++) {
    scene_push (&scene,
        with_mask (scene_frame (&scene, i), masks[i],
            i == 3 ? GREY ",colorimetry=bt601" : GREY));
    fail_unless_equals_int (scene_expect (&scene, i, face), 0);
  }

  /* The greatest of two. */
  scene_push (&scene,
      with_mask (with_mask (scene_frame (&scene, 9),
                     draw_face (grey, 80, 255, 0), GREY),
          draw_face (grey, 80, 0, 255), GREY));
  scene_expect (&scene, 9, (Box){ 0, 0, 80, 40 });
}
GST_END_TEST;

GST_START_TEST (test_unreadable_mask_is_an_error)
{
  static const struct {
    gsize size;
    const gchar *caps, *why;
  } cases[] = {
    { 0, NULL, "*no field \"mask\"*" },
    { 0, GREY, "*no buffer" },
    { 3200, NULL, "*no caps" },
    { 3199, GREY, "*too short*" },
    { 9600, "video/x-raw,format=RGB,width=80,height=40", "*GRAY8*RGB*" },
    { 3200, "video/x-raw,format=GRAY8,width=[1,80],height=40", "*a width*" },
    { 3200, "image/png", "*image/png*" },
    { 20000, "video/x-raw,format=GRAY8,width=20000,height=1", "*1 to 16384" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (Scene) scene = scene_new (i % 2 ? "region=outside" : "");
    g_autofree gchar *pattern =
        g_strconcat ("*GstClconvMaskMeta cannot be read", cases[i].why, NULL);
    GstBuffer *frame = scene_frame (&scene, 0);
    gsize size = cases[i].size;

    if (i == 0)
      gst_buffer_add_custom_meta (frame, "GstClconvMaskMeta");
    else
      with_mask (frame,
          size ? gst_buffer_new_wrapped (g_malloc0 (size), size) : NULL,
          cases[i].caps);
    fail_unless_equals_int (
        gst_harness_push (scene.harness, frame), GST_FLOW_ERROR);
    gst_harness_push (scene.harness, scene_frame (&scene, 1));
    scene_expect_message (&scene, GST_MESSAGE_ERROR, pattern);
    fail_unless_equals_int (scene_count_out (&scene), 0);
  }
}
GST_END_TEST;

#ifdef HAVE_SEGMENTATION
static GstBuffer *
with_segmentation (GstBuffer *frame, GstBuffer *ids, Box box)
{
  GstAnalyticsMtd added;

  fail_unless (gst_analytics_relation_meta_add_segmentation_mtd (
      gst_buffer_add_analytics_relation_meta (frame), ids,
      GST_SEGMENTATION_TYPE_INSTANCE, 2, (guint[]){ 0, 3 }, box.x, box.y, box.w,
      box.h, &added));
  return frame;
}
#endif

GST_START_TEST (test_segmentation)
{
#ifdef HAVE_SEGMENTATION
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_GRAY8,
    GST_VIDEO_FORMAT_GRAY16_LE, GST_VIDEO_FORMAT_GRAY16_BE };
  g_auto (Scene) scene = scene_new ("roi-fallback=frame");

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    scene_push (&scene,
        with_segmentation (scene_frame (&scene, i),
            draw_face (formats[i], 164, 3, 0), (Box){ 5, -2, 80, 40 }));
    scene_expect (&scene, i, (Box){ 15, 6, 20, 16 });
  }

  /* Stretched over its rectangle, and no further. */
  scene_push (&scene,
      with_segmentation (
          scene_frame (&scene, 3), draw_face (formats[0], 80, 3, 1), face));
  scene_expect (&scene, 3, face);

  GstBuffer *cut = draw_face (formats[0], 80, 3, 0);

  gst_buffer_set_size (cut, 100);
  gst_harness_push (
      scene.harness, with_segmentation (scene_frame (&scene, 4), cut, face));
  scene_expect_message (
      &scene, GST_MESSAGE_ERROR, "A segmentation mask*too short*");
  fail_unless_equals_int (scene_count_out (&scene), 0);
#else
  g_print ("SKIP test_segmentation: it needs GstAnalytics 1.26\n");
#endif
}
GST_END_TEST;

void
add_mask_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_mask_layouts);
  tcase_add_test (tcase, test_unreadable_mask_is_an_error);
  tcase_add_test (tcase, test_segmentation);
}
