/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/gstclconvplan.h"

#include <stdlib.h>

/* Reaches are rounded up to these, and taps padded with zeros. */
static const gint reaches[] = { 0, 1, 2, 3, 4, 5, 7, 9, 12, 15, 19, 24 };

#define MAX_FULL_REACH 15

/* Leaves room for what a driver keeps in local memory. */
#define LOCAL_RESERVE 64

static gint
tune (const gchar *name, gint value)
{
  return g_getenv (name) ? atoi (g_getenv (name)) : value;
}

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

/* Samples beside a tile's own that its taps read. */
static gint
spare_samples (const GstClconvPass *pass, const GstClconvTile *tile)
{
  gint step = gst_clconv_pass_max_step (pass);

  return tile->chunked ? GST_CLCONV_ROUND_UP ((tile->taps_x - 1) * step, 4)
                       : 2 * GST_CLCONV_ROUND_UP (tile->taps_x / 2 * step, 4);
}

/* @rows of floats with their padding, and a table of rows. */
static gboolean
fits (const GstClconvDeviceInfo *device, const GstClconvPass *pass,
    const GstClconvTile *tile, gint rows)
{
  gsize words = rows * (tile->width + spare_samples (pass, tile) + 4) +
      2 * (tile->rows + tile->taps_y);

  return 4 * words + LOCAL_RESERVE <= device->local_memory &&
      (gsize) tile->group <= device->max_group_size;
}

gboolean
gst_clconv_plan_separable (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile)
{
  *tile = (GstClconvTile){
    .taps_x = round_taps (pass->reach_x, G_MAXINT),
    .taps_y = round_taps (pass->reach_y, G_MAXINT),
  };
  if (!tile->taps_x || !tile->taps_y)
    return FALSE;

  /* An item for each column of quads, spare ones included; they should be no
   * more than a quarter. */
  gint spare = spare_samples (pass, tile);
  gint columns = tune ("T_COLS", 64);

  while (columns < MIN (spare, 128))
    columns *= 2;

  tile->item_rows = tune ("T_IROWS", 8);
  tile->rows = tune ("T_ROWS", 16);
  for (; 4 * columns >= 2 * MAX (spare, RUN); columns /= 2) {
    tile->width = (4 * columns - spare) / RUN * RUN;
    tile->group = MIN ((gsize) columns * tile->rows / tile->item_rows,
        MIN (device->max_group_size, 256));
    if (fits (device, pass, tile, tile->rows))
      return TRUE;
  }
  return FALSE;
}

/* Shrinks a tile of full.cl, where each item has one run, until it fits. */
static gboolean
shrink_to_fit (const GstClconvDeviceInfo *device, const GstClconvPass *pass,
    GstClconvTile *tile)
{
  while (tile->width >= RUN) {
    tile->group = tile->width / RUN * tile->rows / tile->item_rows;
    if (fits (device, pass, tile, tile->rows + tile->taps_y - 1))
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
gst_clconv_plan_two_passes (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *down, GstClconvTile *across)
{
  *down = (GstClconvTile){ .group = MIN (device->max_group_size, 128),
    .rows = tune ("T_DROWS", 8),
    .item_rows = tune ("T_DROWS", 8),
    .taps_x = 1,
    .taps_y = tune ("T_DTAPS", 32),
    .chunked = TRUE };
  down->width = 4 * down->group;
  *across = (GstClconvTile){ .width = tune ("T_AWIDTH", 256),
    .rows = tune ("T_AROWS", 16),
    .item_rows = tune ("T_AIROWS", 2),
    .taps_x = tune ("T_ATAPS", 32),
    .taps_y = 1,
    .chunked = TRUE };
  return shrink_to_fit (device, pass, across);
}

gboolean
gst_clconv_plan_full (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile)
{
  *tile = (GstClconvTile){
    .width = tune ("T_FWIDTH", 128),
    .rows = tune ("T_FROWS", 32),
    .item_rows = tune ("T_FIROWS", 2),
    .taps_x = round_taps (pass->reach_x, MAX_FULL_REACH),
    .taps_y = round_taps (pass->reach_y, MAX_FULL_REACH),
  };
  if (!tile->taps_x || !tile->taps_y) {
    tile->chunked = TRUE;
    tile->taps_x = 16;
    tile->taps_y = 16;
  }
  return shrink_to_fit (device, pass, tile);
}
