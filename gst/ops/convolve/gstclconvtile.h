/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Picks the tile for a pass within a device's limits. The choice depends on the
 * kernel's rounded size, never on its values or on the frame's size, so few
 * programs serve every filter. Then launches such tiles over a window. */

#pragma once

#include "ops/convolve/gstclconvwork.h"

G_BEGIN_DECLS

/* The macros of kernels/tiled/tile.h. */
typedef struct {
  gint group;
  gint width, rows, item_rows;
  gint taps_x, taps_y, taps_sparse;
  gboolean chunked;
} GstClconvTile;

typedef struct {
  const GstClconvKernel *kernel;
  GstClconvTile tile;
} GstClconvStage;

/* Runs @last over the window, after @down if that is not NULL. */
void gst_clconv_stages_run (GstClconvWork *work, const GstClconvStage *down,
    const GstClconvStage *last);

/* Each returns FALSE if no tile fits. */

/* kernels/tiled/separable.cl. */
gboolean gst_clconv_tile_for_separable (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile);

/* kernels/tiled/down.cl, and full.cl after it. */
gboolean gst_clconv_tile_for_two_passes (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *down, GstClconvTile *across);

/* kernels/tiled/small.cl, which alone takes gradients. */
gboolean gst_clconv_tile_for_small (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile);

/* kernels/tiled/full.cl. */
gboolean gst_clconv_tile_for_full (const GstClconvDeviceInfo *device,
    const GstClconvPass *pass, GstClconvTile *tile);

G_END_DECLS
