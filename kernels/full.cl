/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A full 2D kernel over a tile of floats. Each item sums one run on ITEM_ROWS
 * rows, so a value read from local memory serves many taps.
 *
 * GRADIENT      two kernels are summed, and the output is their length
 * FROM_SCRATCH  the input is what down.cl wrote */

#define INPUT_ROWS (TILE_ROWS + TAPS_Y - 1)

/* The items share out the tile's columns, in as many bands as there are items
 * for. */
#define BANDS (GROUP > TILE_QUADS ? GROUP / TILE_QUADS : 1)
#define LOAD_ROWS ((INPUT_ROWS + BANDS - 1) / BANDS)
#include "tile.h"

/* Where a row starts; the distance between two items' rows is odd. */
#define ROW_START(row) \
  ((row) *TILE_QUADS + (row) / ITEM_ROWS * (1 - ITEM_ROWS * TILE_QUADS % 2))

/* One running sum of many taps loses too much, most of all at 16 bits. */
#define IN_BLOCKS (CHUNKED || (SAMPLE_SIZE == 2 && TAPS_X * TAPS_Y > 128))
#define BLOCK_ROWS 8

#if UNROLLED && TAPS_X * TAPS_Y <= UNROLL_LIMIT
#define UNROLL_ROWS UNROLL
#else
#define UNROLL_ROWS _Pragma ("unroll 1")
#endif

/* Fills the tile from @even, @odd (see load_column) and @top. */
INLINE void
load_tile (__local float4 *tile, __local uint *table, __global const uchar *src,
    __global const float4 *scratch, int even, int odd, int top, const Params *p)
{
  bool black_rows =
      !FROM_SCRATCH && map_rows (table, BANDS * LOAD_ROWS, top, p);

  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint i = get_local_id (0); i < TILE_QUADS * BANDS; i += GROUP) {
    uint column = i % TILE_QUADS, first_row = i / TILE_QUADS * LOAD_ROWS;
    int x = 4 * column;
    Quad quads[LOAD_ROWS];

    if (!FROM_SCRATCH)
      load_column (
          quads, src, table + first_row, black_rows, even + x, odd + x, p);
    UNROLL
    for (uint k = 0; k < LOAD_ROWS; k++) {
      int row = first_row + k;

      if (row < INPUT_ROWS)
        tile[ROW_START ((uint) row) + column] = FROM_SCRATCH
            ? load_scratch (
                  scratch, even + x, odd + x, min (top + row, p->y1 - 1), p)
            : unpack_weighted (quads[k], p);
    }
  }

  barrier (CLK_LOCAL_MEM_FENCE);
}

INLINE void
end_block (float *totals, float *sums)
{
  UNROLL
  for (int i = 0; i < RUN; i++) {
    totals[i] += sums[i];
    sums[i] = 0.0f;
  }
}

/* Adds @rows rows of taps, @pitch apart, over the tile from @corner. @others
 * are the totals of whole blocks, or a gradient's second sums. */
INLINE void
filter_tile (float (*sums)[RUN], float (*others)[RUN],
    __local const float4 *corner, TAP_SPACE const Tap *taps, int pitch,
    int rows)
{
  UNROLL_ROWS
  for (uint y = 0; y < rows + ITEM_ROWS - 1; y++) {
    float line[4 * LINE_QUADS];

    load_line (line, corner + ROW_START (y));
    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++) {
      int j = y - row;

      if (j < 0 || j >= rows)
        continue;
      filter_across (sums[row], line, taps + j * pitch);
      if (GRADIENT)
        filter_across (others[row], line, taps + (rows + j) * pitch);
      if (IN_BLOCKS && (j % BLOCK_ROWS == BLOCK_ROWS - 1 || j == rows - 1))
        end_block (others[row], sums[row]);
    }
  }
}

TILED_KERNEL
full (CONVOLUTION_ARGS)
{
  __local float4 tile[ROW_START (INPUT_ROWS)];
  __local uint table[BANDS * LOAD_ROWS];
  const Params *p = &params;
  int left = p->x0 + get_group_id (0) * TILE_WIDTH;
  int top = p->y0 + get_group_id (1) * TILE_ROWS;
  int2 run = locate_run (get_local_id (0));
  __local const float4 *corner =
      tile + run.y * ROW_START (ITEM_ROWS) + run.x * (RUN / 4);
  float sums[ITEM_ROWS][RUN] = { 0 }, others[ITEM_ROWS][RUN] = { 0 };

#if CHUNKED
  int chunks_x = p->taps_x / TAPS_X;
  int chunks_y = FROM_SCRATCH ? 1 : (p->taps_y + TAPS_Y - 1) / TAPS_Y;

  for (int chunk = 0; chunk < chunks_x * chunks_y; chunk++) {
    int i = chunk % chunks_x * TAPS_X, j = chunk / chunks_x * TAPS_Y;

    load_tile (tile, table, src, scratch, left + (i - p->anchor_x) * STEP_EVEN,
        left + (i - p->anchor_x) * STEP_ODD,
        FROM_SCRATCH ? top : top + j - p->anchor_y, p);
    filter_tile (sums, others, corner, taps + j * p->taps_x + i, p->taps_x,
        FROM_SCRATCH ? 1 : min (TAPS_Y, p->taps_y - j));
  }
#else
  load_tile (tile, table, src, scratch, left - 4 * MARGIN, left - 4 * MARGIN,
      top - TAPS_Y / 2, p);
  filter_tile (sums, others, corner, taps, TAPS_X, TAPS_Y);
#endif

  UNROLL
  for (int row = 0; row < ITEM_ROWS; row++) {
    float *result = IN_BLOCKS ? others[row] : sums[row];

    UNROLL
    for (int i = 0; i < RUN * GRADIENT; i++)
      result[i] =
          sqrt (result[i] * result[i] + others[row][i] * others[row][i]);
    store_run (
        src, dst, result, left + run.x * RUN, top + run.y * ITEM_ROWS + row, p);
  }
}
