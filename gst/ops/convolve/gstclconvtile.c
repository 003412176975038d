/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/convolve/gstclconvtile.h"

/* The tile sizes here were the fastest on an H200. */

/* Reaches are rounded up to these, and taps padded with zeros. */
static const gint reaches[] = { 0, 1, 2, 3, 4, 5, 7, 9, 12, 15, 19, 24 };

#define MAX_SMALL_REACH 2
#define MAX_FULL_REACH 15

/* Leaves room for what a driver keeps in local memory. */
#define LOCAL_RESERVE 64

/* The taps for @reach, or 0 if it is over @max. */
static gint
round_taps (gint reach, gint max)
{
  for (guint i = 0; i < G_N_ELEMENTS (reaches) && reaches[i] <= max; i++) {
    if (reach <= reaches[i])
      return 2 * reaches[i] + 1;
  }
  return 0;
}

/* Sets the tile's taps, unless a reach is over @max. */
static gboolean
round_all_taps (const GstClconvPass *pass, gint max, GstClconvTile *tile)
{
  gint sparse = pass->steps[1] > pass->steps[0];

  tile->taps_x = round_taps (pass->reach_x, max);
  tile->taps_y = round_taps (pass->reach_y, max);
  tile->taps_sparse = round_taps (pass->first[sparse]->width / 2, max);
  return tile->taps_x && tile->taps_y;
}

/* Samples beside a tile's own that its taps read. */
static gint
spare_samples (const GstClconvPass *pass, const GstClconvTile *tile)
{
  gint step = gst_clconv_pass_max_step (pass);
  gint reach = MAX (tile->taps_sparse / 2 * step,
      tile->taps_x / 2 * MIN (pass->steps[0], pass->steps[1]));

  return tile->chunked ? GST_CLCONV_ROUND_UP ((tile->taps_x - 1) * step, 4)
                       : 2 * GST_CLCONV_ROUND_UP (reach, 4);
}

/* @floats rows of floats and @samples rows of samples, with their padding. */
static gboolean
fits (const GstClconvDeviceInfo *device, const GstClconvPass *pass,
    const GstClconvTile *tile, gint floats, gint samples)
{
  gsize width = tile->width + spare_samples (pass, tile);
  gsize bytes = floats * sizeof (gfloat) * (width + 4) +
      samples * (pass->sample_size * width + 3 * GST_CLCONV_ALIGNMENT);

  return bytes + LOCAL_RESERVE <= device->local_memory &&
      (gsize) tile->group <= device->max_group_size;
}

gboolean
gst_clconv_tile_for_separable (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile)
{
  *tile = (GstClconvTile){ 0 };
  if (!round_all_taps (pass, G_MAXINT, tile))
    return FALSE;

  /* An item for each column of quads, spare ones included; they should be no
   * more than a quarter. */
  gint spare = spare_samples (pass, tile);
  gint columns = 64;

  while (columns < MIN (spare, 128))
    columns *= 2;

  tile->item_rows = 8;
  tile->rows = 16;
  for (; 4 * columns >= 2 * MAX (spare, RUN); columns -= 16) {
    tile->width = (4 * columns - spare) / RUN * RUN;
    tile->group = MIN ((gsize) columns * tile->rows / tile->item_rows,
        MIN (device->max_group_size, 256));
    if (fits (device, pass, tile, tile->rows, tile->rows + tile->taps_y - 1))
      return TRUE;
  }
  return FALSE;
}

/* Shrinks a tile in which each item has one run until it fits. */
static gboolean
shrink_to_fit (const GstClconvDeviceInfo *device, const GstClconvPass *pass,
    GstClconvTile *tile, gboolean raw)
{
  while (tile->width >= RUN) {
    tile->group = tile->width / RUN * tile->rows / tile->item_rows;

    gint rows = tile->rows + tile->taps_y - 1;

    if (fits (device, pass, tile, raw ? 0 : rows, raw ? rows : 0))
      return TRUE;

    /* Runs go in fours down the tile. */
    if (tile->rows > 4 * tile->item_rows && tile->width <= 4 * tile->rows)
      tile->rows /= 2;
    else
      tile->width /= 2;
  }
  return FALSE;
}

gboolean
gst_clconv_tile_for_two_passes (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *down, GstClconvTile *across)
{
  *down = (GstClconvTile){ .group = MIN (device->max_group_size, 128),
    .rows = 16,
    .item_rows = 16,
    .taps_x = 1,
    .taps_y = COLUMN_ROWS,
    .chunked = TRUE };
  down->width = 4 * down->group;
  *across = (GstClconvTile){ .width = 256,
    .rows = 16,
    .item_rows = 2,
    .taps_x = 32,
    .taps_y = 1,
    .chunked = TRUE };
  return shrink_to_fit (device, pass, across, FALSE);
}

gboolean
gst_clconv_tile_for_small (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile)
{
  *tile = (GstClconvTile){ .width = 256, .rows = 32, .item_rows = 4 };
  return round_all_taps (pass, MAX_SMALL_REACH, tile) &&
      shrink_to_fit (device, pass, tile, TRUE);
}

gboolean
gst_clconv_tile_for_full (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile)
{
  *tile = (GstClconvTile){
    .width = 128,
    .rows = 32,
    .item_rows = 2,
  };
  if (!round_all_taps (pass, MAX_FULL_REACH, tile)) {
    tile->chunked = TRUE;
    tile->taps_x = 16;
    tile->taps_y = 16;
    tile->taps_sparse = 0;
  }
  return !pass->params.gradient && shrink_to_fit (device, pass, tile, FALSE);
}

static void
launch_stage (GstClconvWork *work, const GstClconvStage *stage, gint samples)
{
  gint rows = work->params.y1 - work->params.y0;

  gst_clconv_work_launch (work, stage->kernel,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (samples, stage->tile.width),
          .y = GST_CLCONV_DIV_UP (rows, stage->tile.rows) },
      stage->tile.group, NULL);
}

void
gst_clconv_stages_run (
    GstClconvWork *work, const GstClconvStage *down, const GstClconvStage *last)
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

  gst_clconv_work_reserve (work, row_bytes * MIN (slice, bottom - params->y0));
  gst_clconv_work_send_taps (work);
  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    if (down)
      launch_stage (work, down, params->scratch_pitch);
    launch_stage (work, last, samples);
  }
}
