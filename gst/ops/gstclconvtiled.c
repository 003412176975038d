/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues the kernels that work on quads: the tiled ones, and the naive ones,
 * whose tile is one row with a quad for each item. */

#include "ops/gstclconvplan.h"
#include "ops/gstclconvtask.h"

#define NAIVE_GROUP 64

typedef struct {
  const GstClconvKernel *kernel;
  GstClconvTile tile;
} Stage;

static void
launch_stage (GstClconvTask *task, const Stage *stage, gint samples)
{
  gint rows = task->params.y1 - task->params.y0;

  gst_clconv_task_launch (task, stage->kernel,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (samples, stage->tile.width),
          .y = GST_CLCONV_DIV_UP (rows, stage->tile.rows) },
      stage->tile.group);
}

/* Runs @last over the window, after @down if that is not NULL. */
static void
run_stages (GstClconvTask *task, const Stage *down, const Stage *last)
{
  GstClconvParams *params = &task->params;
  gint samples = params->x1 - params->x0, bottom = params->y1;

  if (down) {
    gst_clconv_task_span_scratch (task);

    /* Rounding must not depend on where a window begins. */
    params->y0 -= params->y0 % down->tile.rows;
  }

  gsize row_bytes = sizeof (gfloat) * params->scratch_pitch;
  gint slice = gst_clconv_task_get_slice (task, row_bytes);

  gst_clconv_batch_reserve (
      task->batch, task->scratch, row_bytes * MIN (slice, bottom - params->y0));
  gst_clconv_task_send_taps (task);
  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    if (down)
      launch_stage (task, down, params->scratch_pitch);
    launch_stage (task, last, samples);
  }
}

static gboolean
find_tiled (
    GstClconvTask *task, Stage *stage, const gchar *name, gboolean from_scratch)
{
  const GstClconvTile *tile = &stage->tile;
  g_autofree gchar *file = g_strconcat (name, ".cl", NULL);
  g_autofree gchar *options = g_strdup_printf (
      "-DGROUP=%d -DTILE_WIDTH=%d -DTILE_ROWS=%d -DITEM_ROWS=%d -DTAPS_X=%d "
      "-DTAPS_Y=%d -DTAPS_SPARSE=%d -DCHUNKED=%d -DUNROLLED=%d -DWEIGHTS=%d "
      "-DGRADIENT=%d "
      "-DFROM_SCRATCH=%d -DPTX=%d",
      tile->group, tile->width, tile->rows, tile->item_rows, tile->taps_x,
      tile->taps_y, tile->taps_sparse, tile->chunked,
      !task->batch->device->info.is_cpu, task->params.weights,
      task->params.gradient, from_scratch,
      task->batch->device->info.is_recent_nvidia);

  stage->kernel = gst_clconv_task_get_specialised (task, file, options, name);
  return stage->kernel && stage->kernel->max_group_size >= (gsize) tile->group;
}

/* Pads each row of taps to whole chunks of @chunk, of which the first starts on
 * a quad, and each column to @height with @above zeros first. */
static void
pad_to_chunks (GstClconvTask *task, gint chunk, gint height, gint above)
{
  gint reach = task->pass->reach_x, anchor = GST_CLCONV_ROUND_UP (reach, 4);

  gst_clconv_task_pad_taps (task,
      GST_CLCONV_ROUND_UP (anchor + reach + 1, chunk), height, anchor,
      above + task->pass->reach_y);
}

static gboolean
enqueue_one_stage (GstClconvTask *task, Stage *stage, const gchar *name)
{
  const GstClconvTile *tile = &stage->tile;

  if (tile->chunked)
    pad_to_chunks (task, tile->taps_x, 2 * task->pass->reach_y + 1, 0);
  else
    gst_clconv_task_pad_taps (task, GST_CLCONV_ROUND_UP (tile->taps_x, 4),
        tile->taps_y, tile->taps_x / 2, tile->taps_y / 2);
  if (!find_tiled (task, stage, name, FALSE))
    return FALSE;
  run_stages (task, NULL, stage);
  return TRUE;
}

gboolean
gst_clconv_tiled_enqueue (GstClconvTask *task)
{
  const GstClconvDeviceInfo *device = &task->batch->device->info;
  Stage down, last;

  if (!task->params.separable &&
      gst_clconv_plan_small (device, task->pass, &last.tile))
    return enqueue_one_stage (task, &last, "small");
  if (!task->params.separable)
    return gst_clconv_plan_full (device, task->pass, &last.tile) &&
        enqueue_one_stage (task, &last, "full");
  if (gst_clconv_plan_separable (device, task->pass, &last.tile))
    return enqueue_one_stage (task, &last, "separable");
  if (!gst_clconv_plan_two_passes (device, task->pass, &down.tile, &last.tile))
    return FALSE;

  pad_to_chunks (task, last.tile.taps_x,
      GST_CLCONV_ROUND_UP (
          2 * (task->pass->reach_y + down.tile.rows), down.tile.taps_y),
      down.tile.rows);
  if (!find_tiled (task, &down, "down", FALSE) ||
      !find_tiled (task, &last, "full", TRUE))
    return FALSE;
  run_stages (task, &down, &last);
  return TRUE;
}

static Stage
find_naive (GstClconvTask *task, const gchar *name)
{
  const GstClconvKernel *kernel =
      gst_clconv_task_get_general (task, "naive.cl", name);
  gint group = kernel ? MIN (kernel->max_group_size, NAIVE_GROUP) : 1;

  return (Stage){ kernel, { .group = group, .width = 4 * group, .rows = 1 } };
}

void
gst_clconv_naive_enqueue (GstClconvTask *task)
{
  gst_clconv_task_fit_taps (task);
  if (task->params.separable) {
    Stage down = find_naive (task, "naive_down");
    Stage across = find_naive (task, "naive_across");

    run_stages (task, &down, &across);
  } else {
    Stage full = find_naive (task, "naive_full");

    run_stages (task, NULL, &full);
  }
}
