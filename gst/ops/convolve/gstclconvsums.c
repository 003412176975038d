/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/sums/sums.cl. */

#include "kernels/sums/params.h"
#include "ops/convolve/gstclconvmethods.h"

/* Up to this reach, multiplying by the taps is faster. */
#define MAX_TILED_REACH 19

/* Of the values between the passes. */
#define FIXED_BITS(pass) ((pass)->sample_size == 1 ? 16 : 20)

typedef struct {
  const GstClconvKernel *blocks, *down, *across;
  gsize group;
} Kernels;

static GstClconvFit
suits (const GstClconvDevice *device, const GstClconvPass *pass)
{
  /* Colour times alpha needs more bits than the running sums have. */
  if (pass->kind != GST_CLCONV_FILTER_BOX || pass->params.weights ||
      device->info.local_memory <=
          sizeof (cl_uint) * (BOX_SPAN + 2 * BOX_GROUP))
    return GST_CLCONV_UNABLE;
  return pass->reach_x > MAX_TILED_REACH ? GST_CLCONV_BEST : GST_CLCONV_ABLE;
}

static const GstClconvKernel *
find_kernel (GstClconvWork *work, const gchar *name, gsize *group)
{
  const GstClconvKernel *kernel =
      gst_clconv_work_get_kernel (work, "sums/sums.cl", "", name, 1);

  if (kernel)
    *group = MIN (*group, kernel->max_group_size);
  return kernel;
}

/* Returns the sum of the taps, where a whole one is 1. */
static gdouble
measure (const GstClconvMatrix *taps, gint *reach, gfloat *edge)
{
  *reach = MAX (taps->width / 2 - 1, 0);
  *edge = taps->width > 1 ? taps->values[0] / taps->values[1] : 0;
  return 2 * (*reach + (gdouble) *edge) + 1;
}

static void
launch_across (
    GstClconvWork *work, const Kernels *kernels, gint lane, gdouble unit)
{
  GstClconvParams *params = &work->params;
  GstClconvSumsParams box = { 0 };
  gint step = work->pass->steps[lane % 2];
  gint width = GST_CLCONV_DIV_UP (params->x1, step) - params->x0 / step;

  box.scale = 1 / (unit * (1 << params->shift)) /
      measure (work->pass->first[lane % 2], &params->anchor_x, &box.edge);
  box.lane = lane;
  box.black = params->black[lane] * unit;
  box.span = BOX_SPAN - 2 * params->anchor_x - 3;
  gst_clconv_work_launch (work, kernels->across,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (width, box.span),
          .y = params->y1 - params->y0 },
      kernels->group, &GST_CLCONV_ARG (box));
}

static void
launch_band (GstClconvWork *work, const Kernels *kernels)
{
  GstClconvParams *params = &work->params;
  const GstClconvPass *pass = work->pass;
  GstClconvSumsParams box = { 0 };
  gdouble unit = 1 << (FIXED_BITS (pass) - g_bit_storage (params->mask));

  box.scale = unit / measure (pass->second[0], &params->anchor_y, &box.edge);

  gsize rows = params->y1 - params->y0;
  GstClconvSize down = { .x = GST_CLCONV_DIV_UP (
                             params->scratch_pitch / 4, kernels->group),
    .y = GST_CLCONV_DIV_UP (rows, BOX_BLOCK) };
  GstClconvSize blocks = { .x = down.x,
    .y = down.y + (2 * params->anchor_y + 1) / BOX_BLOCK };

  gst_clconv_batch_reserve (work->batch, work->scratch,
      params->scratch_pitch *
          (sizeof (cl_uint) * blocks.y + 2 * pass->sample_size * rows));
  gst_clconv_work_launch (
      work, kernels->blocks, blocks, kernels->group, &GST_CLCONV_ARG (box));
  gst_clconv_work_launch (
      work, kernels->down, down, kernels->group, &GST_CLCONV_ARG (box));
  for (gint lane = 0; lane < 4; lane++) {
    if (lane < pass->steps[lane % 2] && !params->keep[lane])
      launch_across (work, kernels, lane, unit);
  }
}

static void
copy_window (GstClconvWork *work)
{
  const GstClconvParams *params = &work->params;

  gst_clconv_view_copy (work->batch,
      (GstClconvView){ work->src, params->src_offset, params->src_pitch },
      (GstClconvView){ work->dst, params->dst_offset, params->dst_pitch },
      (GstClconvRect){ params->x0, params->y0, params->x1, params->y1 },
      work->pass->sample_size);
}

static gboolean
enqueue (GstClconvWork *work)
{
  Kernels kernels = { .group = BOX_GROUP };

  kernels.blocks = find_kernel (work, "sums_blocks", &kernels.group);
  kernels.down = find_kernel (work, "sums_down", &kernels.group);
  kernels.across = find_kernel (work, "sums_across", &kernels.group);
  if (!kernels.blocks || !kernels.down || !kernels.across)
    return FALSE;

  /* For the lanes that are kept. */
  if (!work->params.plain)
    copy_window (work);

  GstClconvParams *params = &work->params;
  gint bottom = params->y1;

  gst_clconv_work_span_scratch (work);

  gint slice = gst_clconv_work_get_slice (
      work, (gsize) 2 * work->pass->sample_size * params->scratch_pitch);

  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    launch_band (work, &kernels);
  }
  return TRUE;
}

const GstClconvMethod gst_clconv_sums_method = { .name = "sums",
  .families = GST_CLCONV_TILED,
  .suits = suits,
  .enqueue = enqueue };
