/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/naive/naive.cl: a tile is one row, with a quad for each
 * item. */

#include "ops/convolve/gstclconvmethods.h"
#include "ops/convolve/gstclconvtile.h"

#define GROUP 64

static gboolean
find_stage (GstClconvWork *work, GstClconvStage *stage, const gchar *name)
{
  stage->kernel =
      gst_clconv_work_get_kernel (work, "naive/naive.cl", "", name, 1);
  if (!stage->kernel)
    return FALSE;

  gint group = MIN (stage->kernel->max_group_size, GROUP);

  stage->tile =
      (GstClconvTile){ .group = group, .width = 4 * group, .rows = 1 };
  return TRUE;
}

static gboolean
enqueue (GstClconvWork *work)
{
  gint x = work->pass->reach_x, y = work->pass->reach_y;
  gboolean separable = work->params.separable;
  GstClconvStage down, last;

  if (!find_stage (work, &last, separable ? "naive_across" : "naive_full") ||
      (separable && !find_stage (work, &down, "naive_down")))
    return FALSE;
  gst_clconv_work_pad_taps (work, 2 * x + 1, 2 * y + 1, x, y);
  gst_clconv_stages_run (work, separable ? &down : NULL, &last);
  return TRUE;
}

const GstClconvMethod gst_clconv_naive_method = { .name = "naive",
  .families = GST_CLCONV_ANY_FAMILY,
  .enqueue = enqueue,
  .stands_in = TRUE };
