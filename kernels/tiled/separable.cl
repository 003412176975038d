/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Both passes of a separable kernel in one work-group. The samples are loaded
 * as they are stored, filtered down into floats, and those filtered across. */

#include "tiled/raw.h"

#define PITCH (TILE_QUADS | 1)

/* Sets ITEM_ROWS @sums from the column of quads at @top. */
INLINE void
filter_down (float4 *sums, __local const Quad *top, TAP_SPACE const Tap *taps,
    const Params *p)
{
  UNROLL
  for (int i = 0; i < ITEM_ROWS + TAPS_Y - 1; i++) {
    float4 samples = unpack_weighted (top[i * RAW_PITCH], p);

    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++) {
      if (i == row)
        sums[row] = TAP_QUAD (tap_at (taps, 0)) * samples;
      else if (i > row && i - row < TAPS_Y)
        sums[row] = TAP_QUAD (tap_at (taps, i - row)) * samples + sums[row];
    }
  }
}

TILED_KERNEL
tiled_separable (CONVOLUTION_ARGS)
{
  __local Quad raw[RAW_SIZE] __attribute__ ((aligned (16)));
  __local float4 tile[TILE_ROWS * PITCH];
  const Params *p = &params;
  int left = p->x0 + get_group_id (0) * TILE_WIDTH;
  int top = p->y0 + get_group_id (1) * TILE_ROWS;

  load_tile (
      raw, src, left - 4 * MARGIN, left - 4 * MARGIN, top - TAPS_Y / 2, p);
  barrier (CLK_LOCAL_MEM_FENCE);

  SHARE_OUT (i, TILE_QUADS * (TILE_ROWS / ITEM_ROWS)) {
    int column = i % TILE_QUADS, first_row = i / TILE_QUADS * ITEM_ROWS;
    float4 sums[ITEM_ROWS];

    filter_down (sums, raw + RAW_AT (column, first_row), taps + TAP_PITCH, p);
    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++)
      tile[(first_row + row) * PITCH + column] = sums[row];
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  SHARE_OUT (i, RUNS * TILE_ROWS) {
    int2 run = locate (i, RUNS, 4);
    float line[4 * LINE_QUADS], sums[RUN] = { 0 };

    load_line (line, tile + run.y * PITCH + run.x * (RUN / 4));
    filter_across (sums, line, taps);
    store_run (src, dst, sums, left + run.x * RUN, top + run.y, p);
  }
}
