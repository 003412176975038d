/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/box.cl. */

#include "ops/gstclconvtask.h"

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
suits (const GstClconvTask *task)
{
  const GstClconvDevice *device = task->batch->device;
  const GstClconvPass *pass = task->pass;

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
find_kernel (GstClconvTask *task, const gchar *name, gsize *group)
{
  gboolean strips = task->batch->device->family == GST_CLCONV_FAMILY_STRIP;
  const GstClconvKernel *kernel = gst_clconv_task_get_specialised (
      task, "box.cl", strips ? "-DALIGNED=0" : "", name);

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
    GstClconvTask *task, const Kernels *kernels, gint lane, gdouble unit)
{
  GstClconvParams *params = &task->params;
  gint step = task->pass->steps[lane % 2];
  gint width = GST_CLCONV_DIV_UP (params->x1, step) - params->x0 / step;

  params->box_scale = 1 / (unit * (1 << params->shift)) /
      measure (
          task->pass->first[lane % 2], &params->anchor_x, &params->box_edge);
  params->box_lane = lane;
  params->box_black = params->black[lane] * unit;
  params->box_span = BOX_SPAN - 2 * params->anchor_x - 3;
  gst_clconv_task_launch (task, kernels->across,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (width, params->box_span),
          .y = params->y1 - params->y0 },
      kernels->group);
}

static void
launch_band (GstClconvTask *task, const Kernels *kernels)
{
  GstClconvParams *params = &task->params;
  const GstClconvPass *pass = task->pass;
  gdouble unit = 1 << (FIXED_BITS (pass) - g_bit_storage (params->mask));

  params->box_scale =
      unit / measure (pass->second[0], &params->anchor_y, &params->box_edge);

  gsize rows = params->y1 - params->y0;
  GstClconvSize down = { .x = GST_CLCONV_DIV_UP (
                             params->scratch_pitch / 4, kernels->group),
    .y = GST_CLCONV_DIV_UP (rows, BOX_BLOCK) };
  GstClconvSize blocks = { .x = down.x,
    .y = down.y + (2 * params->anchor_y + 1) / BOX_BLOCK };

  gst_clconv_batch_reserve (task->batch, task->scratch,
      params->scratch_pitch *
          (sizeof (cl_uint) * blocks.y + 2 * pass->sample_size * rows));
  gst_clconv_task_launch (task, kernels->blocks, blocks, kernels->group);
  gst_clconv_task_launch (task, kernels->down, down, kernels->group);
  for (gint lane = 0; lane < 4; lane++) {
    if (lane < pass->steps[lane % 2] && !params->keep[lane])
      launch_across (task, kernels, lane, unit);
  }
}

static void
copy_window (GstClconvTask *task)
{
  const GstClconvParams *params = &task->params;

  gst_clconv_view_copy (task->batch,
      (GstClconvView){ task->src, params->src_offset, params->src_pitch },
      (GstClconvView){ task->dst, params->dst_offset, params->dst_pitch },
      (GstClconvRect){ params->x0, params->y0, params->x1, params->y1 },
      task->pass->sample_size);
}

gboolean
gst_clconv_box_enqueue (GstClconvTask *task)
{
  Kernels kernels = { .group = BOX_GROUP };

  if (!suits (task))
    return FALSE;

  kernels.blocks = find_kernel (task, "box_blocks", &kernels.group);
  kernels.down = find_kernel (task, "box_down", &kernels.group);
  kernels.across = find_kernel (task, "box_across", &kernels.group);
  if (!kernels.blocks || !kernels.down || !kernels.across)
    return FALSE;

  /* For the lanes that are kept. */
  if (!task->params.plain)
    copy_window (task);

  GstClconvParams *params = &task->params;
  gint bottom = params->y1;

  gst_clconv_task_span_scratch (task);

  gint slice = gst_clconv_task_get_slice (
      task, (gsize) 2 * task->pass->sample_size * params->scratch_pitch);

  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    launch_band (task, &kernels);
  }
  return TRUE;
}
