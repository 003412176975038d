/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vertical pass of a separable kernel too long for one tile. It also
 * filters the columns beyond the left and right borders, so the horizontal pass
 * (full.cl) knows nothing of them. */

#define LOAD_ROWS (ITEM_ROWS + TAPS_Y - 1)
#include "tile.h"

TILED_KERNEL
down (CONVOLUTION_ARGS)
{
  __local uint table[LOAD_ROWS];
  const Params *p = &params;
  int column = get_global_id (0), x = p->scratch_x + 4 * column;
  int first_row = get_group_id (1) * ITEM_ROWS;
  float4 totals[ITEM_ROWS] = { 0 };

  for (int chunk = 0; chunk < p->taps_y; chunk += TAPS_Y) {
    bool black_rows =
        map_rows (table, LOAD_ROWS, p->y0 + first_row + chunk - p->anchor_y, p);
    Quad quads[LOAD_ROWS];
    float4 sums[ITEM_ROWS];

    barrier (CLK_LOCAL_MEM_FENCE);
    load_column (quads, src, table, black_rows, x, x, p);
    filter_down (sums, quads, taps + p->second_taps + chunk, p);
    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++)
      totals[row] += sums[row];
    barrier (CLK_LOCAL_MEM_FENCE);
  }

  UNROLL
  for (int row = 0; row < ITEM_ROWS; row++) {
    if (4 * column < p->scratch_pitch && p->y0 + first_row + row < p->y1)
      scratch[(first_row + row) * (p->scratch_pitch / 4) + column] =
          totals[row];
  }
}
