/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/sums/sums.cl. */

#include "ops/convolve/gstclconvwork.h"

/* Up to these reaches, multiplying by the taps is faster. */
#define MAX_TILED_REACH 19
#define MAX_STRIP_REACH 256

/* Of the values between the passes. */
#define FIXED_BITS(pass) ((pass)->sample_size == 1 ? 16 : 20)

typedef struct {
  const GstClconvKernel *blocks, *down, *across;
  gsize group;
} Kernels;

static gboolean
suits (const GstClconvWork *work)
{
  const GstClconvDevice *device = work->batch->device;
  const GstClconvPass *pass = work->pass;

  /* Colour times alpha needs more bits than the running sums have. */
  return pass->is_box && !pass->params.weights &&
      device->family != GST_CLCONV_FAMILY_NAIVE &&
      device->info.local_memory >
      sizeof (cl_uint) * (BOX_SPAN + 2 * BOX_GROUP) &&
      pass->reach_x > (device->family == GST_CLCONV_FAMILY_STRIP
                              ? MAX_STRIP_REACH
                              : MAX_TILED_REACH);
}

static const GstClconvKernel *
find_kernel (GstClconvWork *work, const gchar *name, gsize *group)
{
  gboolean strips = work->batch->device->family == GST_CLCONV_FAMILY_STRIP;
  const GstClconvKernel *kernel = gst_clconv_work_get_specialised (
      work, "sums/sums.cl", strips ? "-DALIGNED=0" : "", name);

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
  gint step = work->pass->steps[lane % 2];
  gint width = GST_CLCONV_DIV_UP (params->x1, step) - params->x0 / step;

  params->box_scale = 1 / (unit * (1 << params->shift)) /
      measure (
          work->pass->first[lane % 2], &params->anchor_x, &params->box_edge);
  params->box_lane = lane;
  params->box_black = params->black[lane] * unit;
  params->box_span = BOX_SPAN - 2 * params->anchor_x - 3;
  gst_clconv_work_launch (work, kernels->across,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (width, params->box_span),
          .y = params->y1 - params->y0 },
      kernels->group);
}

static void
launch_band (GstClconvWork *work, const Kernels *kernels)
{
  GstClconvParams *params = &work->params;
  const GstClconvPass *pass = work->pass;
  gdouble unit = 1 << (FIXED_BITS (pass) - g_bit_storage (params->mask));

  params->box_scale =
      unit / measure (pass->second[0], &params->anchor_y, &params->box_edge);

  gsize rows = params->y1 - params->y0;
  GstClconvSize down = { .x = GST_CLCONV_DIV_UP (
                             params->scratch_pitch / 4, kernels->group),
    .y = GST_CLCONV_DIV_UP (rows, BOX_BLOCK) };
  GstClconvSize blocks = { .x = down.x,
    .y = down.y + (2 * params->anchor_y + 1) / BOX_BLOCK };

  gst_clconv_batch_reserve (work->batch, work->scratch,
      params->scratch_pitch *
          (sizeof (cl_uint) * blocks.y + 2 * pass->sample_size * rows));
  gst_clconv_work_launch (work, kernels->blocks, blocks, kernels->group);
  gst_clconv_work_launch (work, kernels->down, down, kernels->group);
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

gboolean
gst_clconv_sums_enqueue (GstClconvWork *work)
{
  Kernels kernels = { .group = BOX_GROUP };

  if (!suits (work))
    return FALSE;

  kernels.blocks = find_kernel (work, "box_blocks", &kernels.group);
  kernels.down = find_kernel (work, "box_down", &kernels.group);
  kernels.across = find_kernel (work, "box_across", &kernels.group);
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
