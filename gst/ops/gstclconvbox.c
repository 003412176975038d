/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/box.cl. */

#include "ops/gstclconvtask.h"

/* Up to these reaches, multiplying by the taps is faster. */
#define MAX_TILED_REACH 24
#define MAX_STRIP_REACH 96

/* 2049 values of this many bits sum to less than 2^32. */
#define FIXED_BITS 20

#define GROUP 256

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
      device->info.local_memory > sizeof (cl_uint) * (BOX_SPAN + 2 * GROUP) &&
      pass->reach_x > (device->family == GST_CLCONV_FAMILY_STRIP
                              ? MAX_STRIP_REACH
                              : MAX_TILED_REACH);
}

static const GstClconvKernel *
find_kernel (GstClconvTask *task, const gchar *name, gsize *group)
{
  const GstClconvKernel *kernel =
      (task->may_wait ? gst_clconv_kernels_get : gst_clconv_kernels_try) (
          task->kernels, "box.cl",
          task->pass->sample_size == 1 ? "-DSAMPLE_SIZE=1" : "-DSAMPLE_SIZE=2",
          name, &task->batch->error);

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
launch_band (
    GstClconvTask *task, const Kernels *kernels, const GstClconvBoxParams *box)
{
  GstClconvSize group = { .x = kernels->group };
  gsize across = GST_CLCONV_DIV_UP (box->columns, kernels->group);
  gsize rows = box->y1 - box->y0, down = GST_CLCONV_DIV_UP (rows, BOX_BLOCK);
  gsize blocks = down + (2 * box->reach_y + 1) / BOX_BLOCK;
  cl_mem sums = gst_clconv_batch_reserve (task->batch, task->scratch,
      sizeof (cl_uint) * box->columns * (rows + blocks));
  const GstClconvArg args[] = { GST_CLCONV_ARG (task->src),
    GST_CLCONV_ARG (task->dst), GST_CLCONV_ARG (sums), GST_CLCONV_ARG (*box),
    { sizeof (cl_uint) * kernels->group, NULL } };

  gst_clconv_batch_launch (task->batch, kernels->blocks,
      (GstClconvSize){ .x = across, .y = blocks }, group, args, 4);
  gst_clconv_batch_launch (task->batch, kernels->down,
      (GstClconvSize){ .x = across, .y = down }, group, args, 4);
  gst_clconv_batch_launch (task->batch, kernels->across,
      (GstClconvSize){
          .x = GST_CLCONV_DIV_UP (box->x1 - box->x0, box->span), .y = rows },
      group, args, 5);
}

static GstClconvChannel
make_channel (const GstClconvTask *task, gint lane, guint offset, guint pitch)
{
  const GstClconvPass *pass = task->pass;
  gint step = pass->steps[lane % 2], width = task->params.width;

  return (GstClconvChannel){ offset + lane * pass->sample_size, pitch,
    step * pass->sample_size,
    step > pass->steps[1 - lane % 2] ? (width + 1) / 2 : width,
    task->params.rows };
}

static void
enqueue_component (GstClconvTask *task, const Kernels *kernels, gint lane)
{
  const GstClconvParams *params = &task->params;
  const GstClconvPass *pass = task->pass;
  gint step = pass->steps[lane % 2];
  gdouble unit = 1 << (FIXED_BITS - g_bit_storage (params->mask));
  GstClconvBoxParams box = {
    .src = make_channel (task, lane, params->src_offset, params->src_pitch),
    .dst = make_channel (task, lane, params->dst_offset, params->dst_pitch),
    .mask = params->mask,
    .black = params->black[lane],
    .shift = params->shift,
    .border = params->border,
    .x0 = params->x0 / step,
  };

  box.x1 = MIN (GST_CLCONV_DIV_UP (params->x1, step), box.src.width);
  box.scale_y =
      unit / measure (pass->second[lane % 2], &box.reach_y, &box.edge_y);
  box.scale_x = 1 / (unit * (1 << box.shift)) /
      measure (pass->first[lane % 2], &box.reach_x, &box.edge_x);
  box.span = BOX_SPAN - 2 * box.reach_x - 3;

  /* Every border but wrap takes its samples from near the edge. */
  gint from = box.x0 - box.reach_x - 2, to = box.x1 + box.reach_x + 2;
  gboolean wraps =
      box.border == BORDER_WRAP && (from < 0 || to > box.src.width);

  box.first_column = wraps ? 0 : MAX (from, 0);
  box.columns =
      (wraps ? box.src.width : MIN (to, box.src.width)) - box.first_column;

  gint slice = gst_clconv_task_get_slice (task, sizeof (cl_uint) * box.columns);

  for (box.y0 = params->y0; box.y0 < params->y1; box.y0 = box.y1) {
    box.y1 = MIN (box.y0 + slice, params->y1);
    launch_band (task, kernels, &box);
  }
}

static void
copy_window (GstClconvTask *task)
{
  const GstClconvParams *params = &task->params;
  gsize size = task->pass->sample_size, y = params->y0, x = params->x0 * size;

  gst_clconv_batch_copy (task->batch, task->src,
      (GstClconvRows){
          params->src_offset + y * params->src_pitch + x, params->src_pitch },
      task->dst,
      (GstClconvRows){
          params->dst_offset + y * params->dst_pitch + x, params->dst_pitch },
      params->x1 * size - x, params->y1 - y);
}

gboolean
gst_clconv_box_enqueue (GstClconvTask *task)
{
  Kernels kernels = { .group = GROUP };

  if (!suits (task))
    return FALSE;

  kernels.blocks = find_kernel (task, "box_blocks", &kernels.group);
  kernels.down = find_kernel (task, "box_down", &kernels.group);
  kernels.across = find_kernel (task, "box_across", &kernels.group);
  if (!kernels.blocks || !kernels.down || !kernels.across)
    return FALSE;

  /* Lanes that are kept, or that hold no component. */
  if (!task->params.plain || task->pass->steps[0] != task->pass->steps[1])
    copy_window (task);

  for (gint lane = 0; lane < 4; lane++) {
    if (lane < task->pass->steps[lane % 2] && !task->params.keep[lane])
      enqueue_component (task, &kernels, lane);
  }
  return TRUE;
}
