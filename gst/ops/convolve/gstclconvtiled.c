/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues the kernels that work on quads: the tiled ones, and the naive ones,
 * whose tile is one row with a quad for each item. */

#include "ops/convolve/gstclconvtile.h"
#include "ops/convolve/gstclconvwork.h"

#define NAIVE_GROUP 64

typedef struct {
  const GstClconvKernel *kernel;
  GstClconvTile tile;
} Stage;

static void
launch_stage (GstClconvWork *work, const Stage *stage, gint samples)
{
  gint rows = work->params.y1 - work->params.y0;

  gst_clconv_work_launch (work, stage->kernel,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (samples, stage->tile.width),
          .y = GST_CLCONV_DIV_UP (rows, stage->tile.rows) },
      stage->tile.group);
}

/* Runs @last over the window, after @down if that is not NULL. */
static void
run_stages (GstClconvWork *work, const Stage *down, const Stage *last)
{
  GstClconvParams *params = &work->params;
  gint samples = params->x1 - params->x0, bottom = params->y1;

  if (down) {
    gst_clconv_work_span_scratch (work);

    /* Rounding must not depend on where a window begins. */
    params->y0 -= params->y0 % down->tile.rows;
  }

  gsize row_bytes = sizeof (gfloat) * params->scratch_pitch;
  gint slice = gst_clconv_work_get_slice (work, row_bytes);

  gst_clconv_batch_reserve (
      work->batch, work->scratch, row_bytes * MIN (slice, bottom - params->y0));
  gst_clconv_work_send_taps (work);
  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    if (down)
      launch_stage (work, down, params->scratch_pitch);
    launch_stage (work, last, samples);
  }
}

static gboolean
find_tiled (
    GstClconvWork *work, Stage *stage, const gchar *name, gboolean from_scratch)
{
  const GstClconvTile *tile = &stage->tile;
  g_autofree gchar *file = g_strconcat ("tiled/", name, ".cl", NULL);
  g_autofree gchar *options = g_strdup_printf (
      "-DGROUP=%d -DTILE_WIDTH=%d -DTILE_ROWS=%d -DITEM_ROWS=%d -DTAPS_X=%d "
      "-DTAPS_Y=%d -DTAPS_SPARSE=%d -DCHUNKED=%d -DUNROLLED=%d -DWEIGHTS=%d "
      "-DGRADIENT=%d "
      "-DFROM_SCRATCH=%d -DPTX=%d",
      tile->group, tile->width, tile->rows, tile->item_rows, tile->taps_x,
      tile->taps_y, tile->taps_sparse, tile->chunked,
      !work->batch->device->info.is_cpu, work->params.weights,
      work->params.gradient, from_scratch,
      work->batch->device->info.is_recent_nvidia);

  stage->kernel = gst_clconv_work_get_specialised (work, file, options, name);
  return stage->kernel && stage->kernel->max_group_size >= (gsize) tile->group;
}

/* Pads each row of taps to whole chunks of @chunk, of which the first starts on
 * a quad, and each column to @height with @above zeros first. */
static void
pad_to_chunks (GstClconvWork *work, gint chunk, gint height, gint above)
{
  gint reach = work->pass->reach_x, anchor = GST_CLCONV_ROUND_UP (reach, 4);

  gst_clconv_work_pad_taps (work,
      GST_CLCONV_ROUND_UP (anchor + reach + 1, chunk), height, anchor,
      above + work->pass->reach_y);
}

static gboolean
enqueue_one_stage (GstClconvWork *work, Stage *stage, const gchar *name)
{
  const GstClconvTile *tile = &stage->tile;

  if (tile->chunked)
    pad_to_chunks (work, tile->taps_x, 2 * work->pass->reach_y + 1, 0);
  else
    gst_clconv_work_pad_taps (work, GST_CLCONV_ROUND_UP (tile->taps_x, 4),
        tile->taps_y, tile->taps_x / 2, tile->taps_y / 2);
  if (!find_tiled (work, stage, name, FALSE))
    return FALSE;
  run_stages (work, NULL, stage);
  return TRUE;
}

gboolean
gst_clconv_tiled_enqueue (GstClconvWork *work)
{
  const GstClconvDeviceInfo *device = &work->batch->device->info;
  Stage down, last;

  if (!work->params.separable &&
      gst_clconv_tile_for_small (device, work->pass, &last.tile))
    return enqueue_one_stage (work, &last, "small");
  if (!work->params.separable)
    return gst_clconv_tile_for_full (device, work->pass, &last.tile) &&
        enqueue_one_stage (work, &last, "full");
  if (gst_clconv_tile_for_separable (device, work->pass, &last.tile))
    return enqueue_one_stage (work, &last, "separable");
  if (!gst_clconv_tile_for_two_passes (
          device, work->pass, &down.tile, &last.tile))
    return FALSE;

  pad_to_chunks (work, last.tile.taps_x,
      GST_CLCONV_ROUND_UP (
          2 * (work->pass->reach_y + down.tile.rows), down.tile.taps_y),
      down.tile.rows);
  if (!find_tiled (work, &down, "down", FALSE) ||
      !find_tiled (work, &last, "full", TRUE))
    return FALSE;
  run_stages (work, &down, &last);
  return TRUE;
}

static Stage
find_naive (GstClconvWork *work, const gchar *name)
{
  const GstClconvKernel *kernel =
      gst_clconv_work_get_general (work, "naive/naive.cl", name);
  gint group = kernel ? MIN (kernel->max_group_size, NAIVE_GROUP) : 1;

  return (Stage){ kernel, { .group = group, .width = 4 * group, .rows = 1 } };
}

void
gst_clconv_naive_enqueue (GstClconvWork *work)
{
  gst_clconv_work_fit_taps (work);
  if (work->params.separable) {
    Stage down = find_naive (work, "naive_down");
    Stage across = find_naive (work, "naive_across");

    run_stages (work, &down, &across);
  } else {
    Stage full = find_naive (work, "naive_full");

    run_stages (work, NULL, &full);
  }
}
