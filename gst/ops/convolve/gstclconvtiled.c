/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/tiled. */

#include "ops/convolve/gstclconvmethods.h"
#include "ops/convolve/gstclconvtile.h"

static gboolean
find_tiled (GstClconvWork *work, GstClconvStage *stage, const gchar *name,
    gboolean from_scratch)
{
  const GstClconvTile *tile = &stage->tile;
  g_autofree gchar *file = g_strconcat ("tiled/", name, ".cl", NULL);
  g_autofree gchar *kernel = g_strconcat ("tiled_", name, NULL);
  g_autofree gchar *options = g_strdup_printf (
      "-DGROUP=%d -DTILE_WIDTH=%d -DTILE_ROWS=%d -DITEM_ROWS=%d -DTAPS_X=%d "
      "-DTAPS_Y=%d -DTAPS_SPARSE=%d -DCHUNKED=%d -DUNROLLED=%d -DWEIGHTS=%d "
      "-DGRADIENT=%d -DFROM_SCRATCH=%d -DPTX=%d -DTAP_SPACE=%s",
      tile->group, tile->width, tile->rows, tile->item_rows, tile->taps_x,
      tile->taps_y, tile->taps_sparse, tile->chunked,
      !work->batch->device->info.is_cpu, work->params.weights,
      work->params.gradient, from_scratch,
      work->batch->device->info.is_recent_nvidia,
      gst_clconv_work_get_tap_space (work));

  stage->kernel =
      gst_clconv_work_get_kernel (work, file, options, kernel, tile->group);
  return stage->kernel != NULL;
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
enqueue_one_stage (
    GstClconvWork *work, GstClconvStage *stage, const gchar *name)
{
  const GstClconvTile *tile = &stage->tile;

  if (tile->chunked)
    pad_to_chunks (work, tile->taps_x, 2 * work->pass->reach_y + 1, 0);
  else
    gst_clconv_work_pad_taps (work, GST_CLCONV_ROUND_UP (tile->taps_x, 4),
        tile->taps_y, tile->taps_x / 2, tile->taps_y / 2);
  if (!find_tiled (work, stage, name, FALSE))
    return FALSE;
  gst_clconv_stages_run (work, NULL, stage);
  return TRUE;
}

static gboolean
enqueue_within (GstClconvWork *work, const GstClconvDeviceInfo *device)
{
  GstClconvStage down, last;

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
  gst_clconv_stages_run (work, &down, &last);
  return TRUE;
}

/* A kernel may take fewer items than the device does, which shows only once it
 * is built. It then gets a smaller tile. */
static gboolean
enqueue (GstClconvWork *work)
{
  GstClconvDeviceInfo limits = work->batch->device->info;

  while (!enqueue_within (work, &limits)) {
    if (work->group_limit == 0 || work->group_limit >= limits.max_group_size)
      return FALSE;
    limits.max_group_size = work->group_limit;
  }
  return TRUE;
}

const GstClconvMethod gst_clconv_tiled_method = {
  .name = "tiled", .families = GST_CLCONV_TILED, .enqueue = enqueue
};
