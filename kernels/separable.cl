/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Both passes of a separable kernel in one tile. The vertical one goes first,
 * straight from global memory, so the tile needs no rows above and below. */

#define LOAD_ROWS (ITEM_ROWS + TAPS_Y - 1)
#include "tile.h"

#define PITCH (TILE_QUADS | 1)

TILED_KERNEL
separable (CONVOLUTION_ARGS)
{
  __local float4 tile[TILE_ROWS * PITCH];
  __local uint table[TILE_ROWS + TAPS_Y - 1];
  const Params *p = &params;
  int left = p->x0 + get_group_id (0) * TILE_WIDTH;
  int top = p->y0 + get_group_id (1) * TILE_ROWS;
  bool black_rows =
      map_rows (table, TILE_ROWS + TAPS_Y - 1, top - TAPS_Y / 2, p);

  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint i = get_local_id (0); i < TILE_QUADS * (TILE_ROWS / ITEM_ROWS);
       i += GROUP) {
    int column = i % TILE_QUADS, first_row = i / TILE_QUADS * ITEM_ROWS;
    int x = left + 4 * (column - MARGIN);
    Quad quads[LOAD_ROWS];
    float4 sums[ITEM_ROWS];

    load_column (quads, src, table + first_row, black_rows, x, x, p);
    filter_down (sums, quads, taps + TAPS_X, p);
    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++)
      tile[(first_row + row) * PITCH + column] = sums[row];
  }

  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint i = get_local_id (0); i < RUNS * TILE_ROWS; i += GROUP) {
    int2 run = locate_run (i);
    float line[4 * LINE_QUADS], sums[RUN] = { 0 };

    load_line (line, tile + run.y * PITCH + run.x * (RUN / 4));
    filter_across (sums, line, taps);
    store_run (src, dst, sums, left + run.x * RUN, top + run.y, p);
  }
}
