/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vertical pass of a separable kernel too long for one tile; full.cl does
 * the other. An item sums ITEM_ROWS rows of one column of quads, and takes its
 * input COLUMN_ROWS rows at a time. The taps have ITEM_ROWS zeros on either
 * side. */

#include "common/columns.h"
#include "tiled/tile.h"

/* One running sum of many taps loses too much at 16 bits. */
#define BLOCK 128

TILED_KERNEL
tiled_down (CONVOLUTION_ARGS)
{
  const Params *p = &params;
  int column = get_global_id (0), x = p->scratch_x + 4 * column;
  int first_row = get_group_id (1) * ITEM_ROWS;
  __global float4 *out = scratch + first_row * (p->scratch_pitch / 4) + column;
  float4 totals[ITEM_ROWS] = { 0 };

  if (4 * column >= p->scratch_pitch)
    return;

  for (int block = ITEM_ROWS; block < p->taps_y; block += BLOCK) {
    float4 sums[ITEM_ROWS] = { 0 };

#pragma unroll 1
    for (int j = block; j < min (block + BLOCK, p->taps_y); j += COLUMN_ROWS) {
      TAP_SPACE const Tap *near = taps + p->second_taps + j - ITEM_ROWS;
      Quad quads[COLUMN_ROWS];

      load_rows (quads, src, x, p->y0 + first_row + j - p->anchor_y, p);
      UNROLL
      for (int i = 0; i < COLUMN_ROWS; i++) {
        float4 samples = unpack_weighted (quads[i], p);

        UNROLL
        for (int row = 0; row < ITEM_ROWS; row++)
          sums[row] += TAP_QUAD (tap_at (near, ITEM_ROWS + i - row)) * samples;
      }
    }
    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++)
      totals[row] += sums[row];
  }

  UNROLL
  for (int row = 0; row < ITEM_ROWS; row++) {
    if (p->y0 + first_row + row < p->y1)
      out[row * (p->scratch_pitch / 4)] = totals[row];
  }
}
