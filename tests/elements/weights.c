/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Means that are weighted by alpha or by coverage, with every method. */

#include "elements/suite.h"
#include "memory/gstclconvformat.h"
#include "ops/convolve/gstclconvmethods.h"
#include "ops/gstclconvconvolver.h"

/* Clear but for the left columns and one faint pixel. */
static void
draw_alpha (RefPicture *picture)
{
  RefPlane *alpha = ref_picture_plane (picture, 'a');

  for (gint i = 0; i < (gint) ref_plane_size (alpha); i++) {
    if (i % alpha->width >= 9)
      alpha->values[i] = i == alpha->width * 21 - 30;
  }
}

GST_START_TEST (test_no_alpha_within_reach)
{
  static const struct {
    GstVideoFormat format;
    const gchar *filter;
  } cases[] = {
    { FORMAT (BGRA), "sigma=2.2" },
    { FORMAT (BGRA), "filter=disc radius=7" },
    { FORMAT (BGRA), "filter=sharpen sigma=2.2 border=black" },
    { FORMAT (A420), "filter=sharpen sigma=2.2 components=y+u+a" },
  };

  use_method (list_methods ()[__i__]);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    const gchar *filter = cases[i].filter;
    GstVideoInfo info = test_video_info (cases[i].format, 60, 135);
    g_autoptr (RefPicture) in = test_picture_new_random (&info, i);

    draw_alpha (in);
    start_stream (harness, &info, filter);
    check_frame (harness, &info, in, filter);
    test_plane_fill (ref_picture_plane (in, 'a'), 0);
    check_frame (harness, &info, in, filter);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_sharpen_leaves_no_rim)
{
  static const GstVideoFormat formats[] = { FORMAT (ARGB), FORMAT (GBRA) };
  GstVideoInfo info = test_video_info (formats[__i__], 40, 4);
  GstHarness *harness =
      test_harness_new ("clconvolve", "filter=sharpen sigma=2 amount=3", &info);
  g_autoptr (RefPicture) in = test_picture_new_flat (&info, 120);

  for (gint i = 0; i < 4 * 160; i++) {
    if (i % 40 >= 20)
      in->components[i / 160].plane->values[i % 160] = 0;
  }

  g_autoptr (RefPicture) out = test_harness_filter (harness, &info, in);

  for (gint x = 0; x < 40; x++) {
    fail_unless_equals_float (
        REF_AT (out->components[3].plane, x, 1), x < 20 ? 255 : 0);
    if (x < 20)
      fail_unless_equals_float (REF_AT (out->components[0].plane, x, 1), 120);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The convolver alone, as the elements cannot give it just any coverage. */
typedef struct {
  GstClconvDevice *device;
  GstClconvKernels *kernels;
  cl_command_queue queue;
} Rig;

static void
open_rig (Rig *rig)
{
  rig->device = gst_clconv_methods_open_device ("auto", NULL);
  fail_unless (rig->device);
  rig->kernels = gst_clconv_kernels_new (rig->device);
  rig->queue = gst_clconv_device_new_queue (rig->device, FALSE, NULL);
}

static void
close_rig (Rig *rig)
{
  gst_clconv_kernels_free (rig->kernels);
  clReleaseCommandQueue (rig->queue);
  g_object_unref (rig->device);
}

static GstClconvView
send_coverage (
    GstClconvBatch *batch, GstClconvScratch *scratch, const RefPlane *plane)
{
  gsize pitch = GST_CLCONV_ROUND_UP (plane->width, GST_CLCONV_ALIGNMENT);
  gsize size = sizeof (guint16) * pitch * plane->height;
  guint16 *shares = g_malloc0 (size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (shares, size);

  for (gsize i = 0; i < ref_plane_size (plane); i++)
    shares[i / plane->width * pitch + i % plane->width] =
        (guint16) (plane->values[i] * G_MAXUINT16 + 0.5);
  gst_clconv_batch_write_bytes (
      batch, gst_clconv_batch_reserve (batch, scratch, size), bytes);
  return (GstClconvView){ scratch->mem, 0, sizeof (guint16) * pitch };
}

static RefPicture *
run_isolated (const Rig *rig, const GstVideoInfo *info,
    const GstClconvFilter *filter, const RefPicture *in,
    const RefPicture *shares)
{
  GstClconvScan scan = in->scan == REF_INTERLEAVED
      ? GST_CLCONV_SCAN_INTERLEAVED
      : GST_CLCONV_SCAN_PROGRESSIVE;
  g_autoptr (GstBuffer) buffer = test_buffer_new (info, in);
  GstClconvScratch scratch[4] = { 0 };
  GstClconvLayout layout;
  GstClconvImage src, dst;
  GstClconvBatch batch;
  GstMapInfo map;

  fail_unless (gst_clconv_format_get_layout (info, &layout, NULL));
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
  gst_clconv_batch_init (&batch, rig->device, rig->queue);
  gst_clconv_layout_reserve (&layout, &batch, &scratch[0], &src);
  gst_clconv_layout_reserve (&layout, &batch, &scratch[1], &dst);

  g_autoptr (GstClconvConvolver) convolver =
      gst_clconv_convolver_new (rig->kernels, &layout);
  GstClconvCoverage coverage = { send_coverage (&batch, &scratch[2],
                                     shares->components[0].plane),
    send_coverage (
        &batch, &scratch[3], shares->components[in->n_components > 1].plane) };

  for (gint p = 0; p < layout.n_planes; p++)
    gst_clconv_batch_write (&batch, src.planes[p].mem,
        gst_clconv_view_rows (&src.planes[p]), map.data + info->offset[p],
        info->stride[p], gst_clconv_layout_row_bytes (&layout, p),
        layout.planes[p].rows);
  gst_clconv_convolver_prepare_isolated (convolver, &batch, filter, scan);
  gst_clconv_convolver_enqueue_isolated (
      convolver, &batch, filter, scan, &src, &coverage, &dst, NULL, 0);
  for (gint p = 0; p < layout.n_planes; p++)
    gst_clconv_batch_read (&batch, dst.planes[p].mem,
        gst_clconv_view_rows (&dst.planes[p]), map.data + info->offset[p],
        info->stride[p], gst_clconv_layout_row_bytes (&layout, p),
        layout.planes[p].rows);
  fail_unless (gst_clconv_batch_wait (&batch, rig->device->timeout), "%s",
      batch.error->message);

  gst_clconv_batch_clear (&batch);
  for (gsize i = 0; i < G_N_ELEMENTS (scratch); i++)
    gst_clconv_scratch_clear (&scratch[i]);
  gst_buffer_unmap (buffer, &map);
  return test_buffer_read (info, buffer);
}

/* From the left: all, any share, lone samples, and none. Alpha would be too
 * faint for 16 bits under a small share, so it gets only halves. */
static RefPicture *
new_coverage (const GstVideoInfo *info)
{
  RefPicture *shares = test_picture_new (info);

  for (gint c = 0; c < shares->n_components; c++) {
    const RefComponent *component = &shares->components[c];
    RefPlane *plane = component->plane;
    guint levels = GST_VIDEO_INFO_HAS_ALPHA (info) ? 2 : G_MAXUINT16;

    for (guint i = 0; i < ref_plane_size (plane); i++) {
      gint x = (gint) i % plane->width * component->step_x;

      plane->values[i] = x < 10 ? 1
          : x < 40 ? (gdouble) (i * i * 7919 % (levels + 1)) / levels
                   : x < 80 && i % 211 == 0;
    }
  }
  return shares;
}

static void
check_isolated (const Rig *rig, const GstVideoInfo *info, const gchar *settings)
{
  g_autoptr (RefFilter) exact = test_filter_new (settings);
  g_autoptr (RefPicture) in = test_picture_new_random (info, 3);
  g_autoptr (RefPicture) shares = new_coverage (info);
  g_autofree gchar *what = test_describe (info, settings);
  GstClconvFilter filter = GST_CLCONV_FILTER_INIT;

  filter.kind = (GstClconvFilterKind) exact->kind;
  filter.border = (GstClconvBorder) exact->border;
  filter.sigma = exact->sigma;
  filter.radius = exact->radius;
  filter.cell_size = (guint) exact->cell_size;

  g_autoptr (RefPicture) expected =
      ref_filter_apply_isolated (exact, in, shares);
  g_autoptr (RefPicture) out = run_isolated (rig, info, &filter, in, shares);

  for (gint c = 0; c < in->n_components; c++) {
    const RefPlane *plane = shares->components[c].plane;

    for (gsize i = 0; i < ref_plane_size (plane); i++) {
      if (plane->values[i] == 0)
        out->components[c].plane->values[i] =
            expected->components[c].plane->values[i] = 0;
    }
  }
  test_assert_picture (out, expected, test_tolerance (in->depth), what);
}

GST_START_TEST (test_isolated_methods)
{
  static const gchar *const filters[] = { "sigma=2.2", "sigma=21 border=black",
    "filter=disc radius=7 border=wrap" };
  GstVideoInfo info = test_video_info (FORMAT (NV12), 101, 26);
  Rig rig;

  use_method (list_methods ()[__i__]);
  open_rig (&rig);
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    check_isolated (&rig, &info, filters[i]);
  close_rig (&rig);
}
GST_END_TEST;

GST_START_TEST (test_isolated_formats)
{
  static const gchar *const filters[] = { "sigma=2.2 border=black",
    "filter=pixelate cell-size=11" };
  Rig rig;

  use_family (__i__);
  open_rig (&rig);
  for (gint i = 0; test_formats[i]; i++) {
    GstVideoInfo info = test_video_info_interlaced (test_formats[i], 93 + i, 20,
        i % 3 ? GST_VIDEO_INTERLACE_MODE_PROGRESSIVE
              : GST_VIDEO_INTERLACE_MODE_INTERLEAVED);

    for (gsize f = 0; f < G_N_ELEMENTS (filters); f++)
      check_isolated (&rig, &info, filters[f]);
  }
  close_rig (&rig);
}
GST_END_TEST;

void
add_weight_tests (TCase *tcase)
{
  add_method_test (tcase, test_no_alpha_within_reach);
  tcase_add_loop_test (tcase, test_sharpen_leaves_no_rim, 0, 2);
  add_method_test (tcase, test_isolated_methods);
  tcase_add_loop_test (tcase, test_isolated_formats, 0, FAMILY_NAIVE);
}
