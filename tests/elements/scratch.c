/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The device memory that a convolver takes. No kernel runs, so frames of any
 * size are quick. */

#include "elements/spy.h"
#include "elements/suite.h"
#include "memory/gstclconvformat.h"
#include "ops/convolve/gstclconvmethods.h"
#include "ops/gstclconvconvolver.h"

/* Grows each blur to its largest size, and then does so again isolated. */
static void
check_budget (
    GstClconvDevice *device, GstClconvKernels *kernels, GstVideoInfo info)
{
  const GstClconvScan scan = GST_CLCONV_SCAN_PROGRESSIVE;
  cl_command_queue queue = gst_clconv_device_new_queue (device, FALSE, NULL);
  GstClconvFilter filter = GST_CLCONV_FILTER_INIT;
  GstClconvScratch frame = { 0 };
  GstClconvLayout layout;
  GstClconvImage image;
  GstClconvBatch batch;

  fail_unless (gst_clconv_format_get_layout (&info, &layout, NULL));
  gst_clconv_batch_init (&batch, device, queue);
  gst_clconv_layout_reserve (&layout, &batch, &frame, &image);

  gsize budget = MAX (4 * sizeof (gfloat) * info.size, 40 << 20);
  gsize before = spy_count_bytes ();
  GstClconvConvolver *convolver = gst_clconv_convolver_new (kernels, &layout);
  GstClconvCoverage coverage = { image.planes[0], image.planes[0] };

  /* Each small size is a program of its own in the tiled family. */
  gint least_sigma = device->family == GST_CLCONV_FAMILY_TILED ? 32 : 0;

  for (gint i = 0; i < 24; i++) {
    gboolean isolated = i >= 12;

    filter.kind = (GstClconvFilterKind) (i / 4 % 3); /* Gaussian, box, disc */
    filter.sigma = MAX (4 << 2 * (i % 4), least_sigma);
    filter.radius = 16 << 2 * (i % 4);
    (isolated
            ? gst_clconv_convolver_prepare_isolated
            : gst_clconv_convolver_prepare) (convolver, &batch, &filter, scan);
    gst_clconv_convolver_enqueue_isolated (convolver, &batch, &filter, scan,
        &image, isolated ? &coverage : NULL, &image, NULL, 0);
    fail_unless (gst_clconv_batch_wait (&batch, device->timeout), "%s",
        batch.error->message);

    gsize bytes = spy_count_bytes () - before;

    fail_unless (bytes > 0 && bytes <= budget,
        "%s %dx%d, step %d: %s takes %.2f of the budget", info.finfo->name,
        info.width, info.height, i,
        gst_clconv_convolver_get_method (convolver, 0),
        (gdouble) bytes / budget);
  }
  gst_clconv_batch_clear (&batch);
  gst_clconv_convolver_free (convolver);
  gst_clconv_scratch_clear (&frame);
  clReleaseCommandQueue (queue);
}

/* One component leaves the least room, and many cores want the most. */
GST_START_TEST (test_four_frames_of_floats)
{
  static const GstVideoFormat formats[] = { FORMAT (GRAY8), FORMAT (NV12),
    FORMAT (BGRA), FORMAT (A420) };
  static const gint heights[] = { 1080, 4320, 180, 720, 2160 };
  gboolean all = test_rounds () > 1;

  use_family (__i__);
  spy_skip_launches ();

  GstClconvDevice *device = gst_clconv_methods_open_device ("auto", NULL);
  GstClconvKernels *kernels = gst_clconv_kernels_new (device);

  device->info.compute_units = 128;
  for (gsize f = 0; f < (all ? G_N_ELEMENTS (formats) : 1); f++) {
    for (gsize h = 0; h < (all ? G_N_ELEMENTS (heights) : 3); h++)
      check_budget (device, kernels,
          test_video_info (formats[f], heights[h] * 16 / 9, heights[h]));
  }
  gst_clconv_kernels_free (kernels);
  g_object_unref (device);
}
GST_END_TEST;

void
add_scratch_tests (TCase *tcase)
{
  tcase_add_loop_test (tcase, test_four_frames_of_floats, 0, FAMILY_NAIVE);
}
