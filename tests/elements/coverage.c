/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Ellipses, masks, isolation and scaled blurs, sample by sample. */

#include "elements/cases.h"
#include "elements/regionrig.h"
#include "elements/spy.h"
#include "ops/convolve/gstclconvmethods.h"
#include "ops/regions/gstclconvregions.h"

#include <math.h>

/* Noise, in which a third is black and a third white. */
static RefMask
mask_new (guint8 *bytes, gint width, gint height, const Rig *rig, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

  for (gint i = 0; i < width * height; i++) {
    gint grey = g_rand_int_range (rand, -256, 512);

    bytes[i] = CLAMP (grey, 0, 255);
  }
  return (RefMask){ bytes, width, height,
    { 0, 0, rig->info.width, rig->info.height, 0 } };
}

/* Ellipses beside a mask: inside with hard edges, then outside with soft. */
static void
check_mix (const Rig *rig, GstVideoBufferFlags flags)
{
  guint8 bytes[7 * 5];
  RefMask mask = mask_new (bytes, 7, 5, rig, 1);

  for (gint i = 0; i < 2; i++) {
    Want want = { AWKWARD, .masks = &mask, .n_masks = 1, .ellipses = TRUE,
      .outside = i, .feather = 5 * i,
      .bottom_field = (flags & GST_VIDEO_BUFFER_FLAG_TFF) == 0 };
    GstBuffer *buffer = with_mask (frame_new (rig), &mask);

    GST_BUFFER_FLAG_UNSET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
    GST_BUFFER_FLAG_SET (buffer, flags);
    test_element_set (rig->harness->element,
        "roi-shape=ellipse rectangles='" AWKWARD_TEXT "'");
    test_element_set (rig->harness->element,
        i ? "region=outside feather=5" : "region=inside feather=0");
    check (rig, buffer, want);
  }
}

GST_START_TEST (test_mix_on_every_format)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2");

  for (const GstVideoFormat *format = test_formats; *format; format++) {
    rig_set_info (&rig, test_video_info (*format, 75, 42));
    check_mix (&rig, 0);
  }
}
GST_END_TEST;

/* With no alpha to weight it by, colour must still be hidden. */
GST_START_TEST (test_mix_without_alpha)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2");

  for (gint i = 0; i < 2; i++) {
    rig_set_info (
        &rig, test_video_info (i ? FORMAT (A420) : FORMAT (BGRA), 75, 42));
    test_plane_fill (ref_picture_plane (rig.in, 'a'), 0);
    check_mix (&rig, 0);
  }
}
GST_END_TEST;

GST_START_TEST (test_mix_by_every_method)
{
  use_method (list_methods ()[__i__]);

  g_auto (Rig) rig = rig_new (test_video_info (FORMAT (I420), 131, 83),
      strstr (list_methods ()[__i__], "fft")         ? "filter=disc radius=9"
          : strstr (list_methods ()[__i__], "fixed") ? "sigma=2"
                                                     : "sigma=9");

  check_mix (&rig, 0);
}
GST_END_TEST;

GST_START_TEST (test_mix_on_fields)
{
  static const GstVideoBufferFlags flags[] = { 0,
    GST_VIDEO_BUFFER_FLAG_TOP_FIELD, GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD };
  g_auto (Rig) rig = grey_rig_new ("sigma=2");

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (flags); i++) {
    rig_set_info (&rig,
        test_video_info_interlaced (FORMAT (I420), 130, 88,
            flags[i / 2] ? GST_VIDEO_INTERLACE_MODE_ALTERNATE
                         : GST_VIDEO_INTERLACE_MODE_INTERLEAVED));
    g_object_set (rig.harness->element, "roi-isolate", (gboolean) i % 2, NULL);
    check_mix (&rig, flags[i / 2]);
  }
}
GST_END_TEST;

/* Small enough to run under Oclgrind too. */
GST_START_TEST (test_small_mixes)
{
  const GstVideoInfo infos[] = { test_video_info (FORMAT (I420), 35, 5),
    test_video_info (FORMAT (A420), 5, 3) };

  for (gsize i = 0; i < G_N_ELEMENTS (infos); i++) {
    g_auto (Rig) rig = rig_new (infos[i], "sigma=0.3");

    g_object_set (rig.harness->element, "roi-isolate", i == 0, NULL);
    check_mix (&rig, 0);
  }
}
GST_END_TEST;

/* Thin ones, a circle, and a huge one. Floats place the last's edge to 1/2000
 * of a pixel, which under the narrowest feather is a whole code of 12 bits. */
GST_START_TEST (test_ellipses)
{
  static const gint feathers[] = { 0, 1, 40 };
  const Box boxes[] = { { 3, 2, 120, 1, 0 }, { 150, 5, 3, 70, 0 },
    { 10, 11, 65, 65, 0 }, { 90, 20, 30, 12, 0 },
    { -4000, 90, 8200, 5001, 0 } };
  g_auto (Rig) rig = rig_new (test_video_info (FORMAT (I420_12LE), 160, 100),
      "sigma=2 region=inside roi-shape=ellipse");

  for (gsize i = 0; i < G_N_ELEMENTS (feathers); i++) {
    Want want = { .boxes = boxes,
      .n_boxes = G_N_ELEMENTS (boxes) - (feathers[i] == 1),
      .ellipses = TRUE,
      .feather = feathers[i] };
    GstBuffer *buffer = frame_new (&rig);

    for (gsize n = 0; n < want.n_boxes; n++)
      with_roi (buffer, "face", boxes[n]);
    g_object_set (rig.harness->element, "feather", feathers[i], NULL);
    check (&rig, buffer, want);
  }
}
GST_END_TEST;

/* A wide frame of 12 bits shows any error in where a pixel falls. */
GST_START_TEST (test_mask_sizes)
{
  static const gint sizes[][2] = { { 1, 1 }, { 2, 9 }, { 256, 3 }, { 4001, 6 },
    { 3999, 5 }, { 16384, 1 }, { 9, 100 } };
  g_auto (Rig) rig = rig_new (
      test_video_info (FORMAT (I420_12LE), 4001, 6), "sigma=2 region=inside");

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autofree guint8 *bytes = g_malloc_n (sizes[i][0], sizes[i][1]);
    RefMask mask = mask_new (bytes, sizes[i][0], sizes[i][1], &rig, 3 + i);

    check (&rig, with_mask (frame_new (&rig), &mask),
        (Want){ .masks = &mask, .n_masks = 1 });
  }
}
GST_END_TEST;

GST_START_TEST (test_unchanged_mask_is_sent_once)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2 region=inside");
  guint8 bytes[61 * 17];
  RefMask mask = mask_new (bytes, 61, 17, &rig, 2);
  Want want = { .masks = &mask, .n_masks = 1 };
  const Box box = { 5, 5, 20, 20, 0 };

  spy_watch_writes (sizeof (bytes));
  check (&rig, with_mask (frame_new (&rig), &mask), want);
  check (&rig, frame_new (&rig), (Want){ 0 });
  check (&rig, with_roi (with_mask (frame_new (&rig), &mask), "face", box),
      (Want){ BOXES (box), .masks = &mask, .n_masks = 1 });
  check (&rig, with_mask (frame_new (&rig), &mask), want);
  fail_unless_equals_int (spy_count_writes (), 1);

  bytes[sizeof (bytes) - 1] ^= 0xff;
  check (&rig, with_mask (frame_new (&rig), &mask), want);
  memset (bytes, 200, sizeof (bytes));
  check (&rig, with_mask (frame_new (&rig), &mask), want);
  fail_unless_equals_int (spy_count_writes (), 3);
}
GST_END_TEST;

GST_START_TEST (test_isolate)
{
  static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (Y41B),
    FORMAT (YUY2), FORMAT (RGB), FORMAT (P010_10LE), FORMAT (BGRA),
    FORMAT (A420) };
  g_auto (Rig) rig = grey_rig_new ("sigma=2 roi-isolate=true");

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    rig_set_info (&rig, test_video_info (formats[i], 131, 83));
    check_mix (&rig, 0);
  }
}
GST_END_TEST;

/* Its edges are those of cells, so the ground's cells have no patch. */
GST_START_TEST (test_isolate_leaves_no_halo)
{
  g_auto (Rig) rig = grey_rig_new (
      "sigma=6 region=outside roi-isolate=true rectangles=32,32,64,32");
  RefPlane *in = rig.in->components[0].plane;

  for (gint i = 0; i < (gint) ref_plane_size (in); i++) {
    gint x = i % in->width, y = i / in->width;

    in->values[i] = x >= 32 && x < 96 && y >= 32 && y < 64 ? 250 : 40;
  }

  g_autoptr (RefPicture) out =
      test_harness_filter (rig.harness, &rig.info, rig.in);

  test_assert_picture (out, rig.in, 0, "a subject on a flat ground");
}
GST_END_TEST;

GST_START_TEST (test_scale_of_every_blur)
{
  static const gchar *const blurs[] = { "filter=box", "filter=disc",
    "filter=motion angle=20", "filter=pixelate cell-size=2" };

  for (gsize i = 0; i < G_N_ELEMENTS (blurs); i++) {
    g_autofree gchar *settings = g_strconcat (blurs[i],
        " region=inside roi-scale=0.15 feather=2 "
        "rectangles=3,5,42,33;31,21,24,9;71,11,5,4",
        NULL);
    g_auto (Rig) rig =
        rig_new (test_video_info (FORMAT (GRAY8), 90, 50), settings);

    check (&rig, frame_new (&rig),
        (Want){ BOXES ({ 3, 5, 42, 33, 6.3 }, { 31, 21, 24, 9, 3.6 },
                    { 71, 11, 5, 4, 0 }),
            .feather = 2 });
  }
}
GST_END_TEST;

GST_START_TEST (test_no_frame_waits_for_a_build)
{
  g_auto (Rig) rig =
      grey_rig_new ("sigma=1 region=inside roi-isolate=true roi-scale=0.25");
  const Box boxes[] = { { 5, 5, 12, 9, 3 }, { 60, 10, 80, 70, 20 } };
  guint8 bytes[7 * 5];
  RefMask mask = mask_new (bytes, 7, 5, &rig, 1);
  GstBuffer *buffer = with_mask (frame_new (&rig), &mask);

  check (&rig, frame_new (&rig), (Want){ 0 });
  spy_hold_builds (TRUE);
  test_element_set (rig.harness->element, "roi-shape=ellipse");
  with_roi (with_roi (buffer, "face", boxes[0]), "face", boxes[1]);
  check (&rig, buffer,
      (Want){ boxes, G_N_ELEMENTS (boxes), &mask, 1, .ellipses = TRUE });
  spy_hold_builds (FALSE);
}
GST_END_TEST;

/* Two such frames are more than is filtered side by side, so each size is
 * blended in a launch of its own. Far from the boxes, it is black. */
GST_START_TEST (test_sizes_in_several_rounds)
{
  g_auto (Rig) rig =
      grey_rig_new ("sigma=1 region=inside roi-scale=0.0625 "
                    "feather=4 rectangles=3,5,40,33;31,21,64,50;90,11,12,20");
  g_autoptr (RefPicture) small =
      test_harness_filter (rig.harness, &rig.info, rig.in);
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 8192, 4100);
  g_autoptr (GstBuffer) corner = frame_new (&rig);
  GstBuffer *large = gst_buffer_new_wrapped (g_malloc0 (info.size), info.size);
  guint8 row[160];

  for (gsize y = 0; y < 100; y++) {
    gst_buffer_extract (corner, y * sizeof (row), row, sizeof (row));
    gst_buffer_fill (large, y * info.width, row, sizeof (row));
  }
  test_harness_set_info (rig.harness, &info);

  g_autoptr (GstBuffer) out = test_harness_process (rig.harness, large);

  for (gsize y = 0; y < 100; y++) {
    gst_buffer_extract (out, y * info.width, row, sizeof (row));
    for (gsize x = 0; x < sizeof (row); x++) {
      if (fabs (row[x] - REF_AT (small->components[0].plane, x, y)) > 1)
        fail ("the frames differ at %zu,%zu", x, y);
    }
  }
}
GST_END_TEST;

/* Fills white with black under @masks, and compares that with their cover. */
static void
check_masks (GstClconvRegions *regions, GstClconvDevice *device,
    cl_command_queue queue, const GstClconvLayout *layout, Want want)
{
  g_autoptr (GArray) rois = g_array_new (FALSE, FALSE, sizeof (GstClconvRoi));
  g_autoptr (GArray) masks = g_array_new (FALSE, FALSE, sizeof (GstClconvMask));
  gsize size = gst_clconv_layout_place (layout, NULL, NULL);
  g_autofree guint8 *pixels = memset (g_malloc (size), 255, size);
  GstClconvFilter fill = GST_CLCONV_FILTER_INIT;
  GstClconvScratch frames[2] = { 0 };
  GstClconvImage src, dst;
  GstClconvBatch batch;

  for (const RefMask *m = want.masks; m < want.masks + want.n_masks; m++) {
    GstClconvMask mask = { m->bytes, m->width, m->height, m->width,
      { m->over.x, m->over.y, m->over.x + m->over.w, m->over.y + m->over.h },
      0 };

    g_array_append_val (masks, mask);
  }
  fill.kind = GST_CLCONV_FILTER_FILL;
  gst_clconv_batch_init (&batch, device, queue);
  gst_clconv_layout_reserve (layout, &batch, &frames[0], &src);
  gst_clconv_layout_reserve (layout, &batch, &frames[1], &dst);
  gst_clconv_batch_write (
      &batch, frames[0].mem, (GstClconvRows){ 0 }, pixels, 0, size, 1);
  gst_clconv_regions_enqueue (regions, &batch, &fill,
      GST_CLCONV_SCAN_PROGRESSIVE,
      &(GstClconvRoiSet){ .rois = rois, .masks = masks }, &src, &dst);
  gst_clconv_batch_read (
      &batch, frames[1].mem, (GstClconvRows){ 0 }, pixels, 0, size, 1);
  fail_unless (gst_clconv_batch_wait (&batch, device->timeout));
  gst_clconv_batch_clear (&batch);
  gst_clconv_scratch_clear (&frames[0]);
  gst_clconv_scratch_clear (&frames[1]);

  for (gint i = 0; i < layout->width * layout->height; i++) {
    gint x = i % layout->width, y = i / layout->width;
    gdouble expected = 255 * (1 - ref_cover_pixel (&want, x, y).share);

    if (fabs (pixels[y * dst.planes[0].pitch + x] - expected) > 0.51)
      fail ("the pixel at %d,%d is not %g", x, y, expected);
  }
}

/* As from segmentation, which older GStreamers lack, so without the element.
 * The first mask changes and grows, and the others are not sent again. */
GST_START_TEST (test_masks_over_rectangles)
{
  g_autoptr (GstClconvDevice) device =
      gst_clconv_methods_open_device (NULL, NULL);
  g_autoptr (GstClconvKernels) kernels = gst_clconv_kernels_new (device);
  cl_command_queue queue = gst_clconv_device_new_queue (device, FALSE, NULL);
  GstClconvLayout layout;
  guint8 bytes[200];

  gst_clconv_layout_init_grey (&layout, 110, 70, 8);
  for (gsize i = 0; i < sizeof (bytes); i++)
    bytes[i] = i * i * 37;

  g_autoptr (GstClconvConvolver) convolver =
      gst_clconv_convolver_new (kernels, &layout);
  g_autoptr (GstClconvRegions) regions =
      gst_clconv_regions_new (kernels, convolver, &layout);

  spy_watch_writes (11 * 13);
  for (gint i = 0; i < 3; i++) {
    const RefMask masks[] = { { bytes + i, 3 + i, 4, { 37, 9, 41, 30, 0 } },
      { bytes, 11, 13, { -25, 31, 90, 77, 0 } },
      { bytes + 9, 13, 11, { 101, -3, 12, 9, 0 } } };

    check_masks (regions, device, queue, &layout,
        (Want){ .masks = masks, .n_masks = G_N_ELEMENTS (masks) });
  }
  fail_unless_equals_int (spy_count_writes (), 2);
  clReleaseCommandQueue (queue);
}
GST_END_TEST;

void
add_coverage_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_mix_on_every_format);
  tcase_add_loop_test (tcase, test_mix_by_every_method, 0, count_methods ());
  tcase_add_test (tcase, test_mix_on_fields);
  tcase_add_test (tcase, test_small_mixes);
  tcase_add_test (tcase, test_ellipses);
  tcase_add_test (tcase, test_mask_sizes);
  tcase_add_test (tcase, test_unchanged_mask_is_sent_once);
  tcase_add_test (tcase, test_isolate);
  tcase_add_test (tcase, test_isolate_leaves_no_halo);
  tcase_add_test (tcase, test_scale_of_every_blur);
  tcase_add_test (tcase, test_mix_without_alpha);
  tcase_add_test (tcase, test_no_frame_waits_for_a_build);
  tcase_add_test (tcase, test_sizes_in_several_rounds);
  tcase_add_test (tcase, test_masks_over_rectangles);
}
