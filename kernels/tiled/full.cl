/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A full 2D kernel over a tile of floats. Each item sums one run on ITEM_ROWS
 * rows, so a value read from local memory serves many taps.
 *
 * FROM_SCRATCH  the input is what down.cl wrote */

#include "tiled/tile.h"

/* Where a row starts; the distance between two items' rows is odd. */
#define ROW_START(row) \
  ((row) *TILE_QUADS + (row) / ITEM_ROWS * (1 - ITEM_ROWS * TILE_QUADS % 2))

/* One running sum of many taps loses too much, most of all at 16 bits. */
#define IN_BLOCKS (CHUNKED || (SAMPLE_SIZE == 2 && TAPS_X * TAPS_Y > 128))
#define BLOCK_ROWS (SAMPLE_SIZE == 1 ? 8 : (64 + TAPS_X - 1) / TAPS_X)

#if UNROLLED && TAPS_X * TAPS_Y <= 49
#define UNROLL_ROWS UNROLL
#else
#define UNROLL_ROWS _Pragma ("unroll 1")
#endif

typedef float4 Tile;
#define ROW_BUNCH 4

INLINE void
put_quad (__local Tile *tile, int column, uint row, Quad quad, const Params *p)
{
  if ((uint) column < TILE_QUADS)
    tile[ROW_START (row) + column] = unpack_weighted (quad, p);
}

INLINE void
put_wide (__local Tile *tile, int column, int row, Wide wide, const Params *p)
{
  put_quad (tile, column, row, wide.s0, p);
  put_quad (tile, column + 1, row, wide.s1, p);
#if WIDE_QUADS == 4
  put_quad (tile, column + 2, row, wide.s2, p);
  put_quad (tile, column + 3, row, wide.s3, p);
#endif
}

#include "tiled/load.h"

/* Like load_tile(), from what down.cl wrote. */
INLINE void
load_scratch (__local Tile *tile, __global const float4 *scratch, int even,
    int odd, int top, const Params *p)
{
  int end = p->width * MIN_STEP / 4 * 4, last = p->scratch_pitch / 4 - 1;
  Border border = find_border (min (even, odd), end, p);

  /* Gather whatever column has either of its halves outside. */
  if (TWO_STEPS) {
    Border later = find_border (max (even, odd), end, p);
    int after = max (later.after, border.before);

    border.columns += border.after - after;
    border.after = after;
  }

#pragma unroll 4
  for (uint i = get_local_id (0); i < TILE_QUADS * TILE_ROWS; i += GROUP) {
    uint row = i / TILE_QUADS;
    int column = i % TILE_QUADS;
    __global const float4 *from =
        scratch + (min (top + (int) row, p->y1 - 1) - p->y0) * (last + 1);
    float4 quad = from[clamp ((even - p->scratch_x) / 4 + column, 0, last)];

    if (TWO_STEPS)
      quad.odd = from[clamp ((odd - p->scratch_x) / 4 + column, 0, last)].odd;
    if (column >= border.before && column < border.after)
      tile[ROW_START (row) + column] = quad;
  }

#pragma unroll 2
  for (uint i = get_local_id (0); i < border.columns * TILE_ROWS; i += GROUP) {
    uint row = i % TILE_ROWS;
    int column = border_column (border, i / TILE_ROWS);

    tile[ROW_START (row) + column] = gather_scratch (scratch, even + 4 * column,
        odd + 4 * column, min (top + (int) row, p->y1 - 1), p);
  }
}

/* At 16 bits, what the addition rounds away starts the next block. */
INLINE void
end_block (float *totals, float *sums)
{
  UNROLL
  for (int i = 0; i < RUN; i++) {
    float total = totals[i] + sums[i];

    sums[i] = SAMPLE_SIZE == 1 ? 0.0f : sums[i] - (total - totals[i]);
    totals[i] = total;
  }
}

/* Adds @rows rows of taps, @pitch apart, over the tile from @corner. Whole
 * blocks go from @sums to @totals. */
INLINE void
filter_tile (float (*sums)[RUN], float (*totals)[RUN],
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
      if (IN_BLOCKS && (j % BLOCK_ROWS == BLOCK_ROWS - 1 || j == rows - 1))
        end_block (totals[row], sums[row]);
    }
  }
}

TILED_KERNEL
tiled_full (CONVOLUTION_ARGS)
{
  __local float4 tile[ROW_START (INPUT_ROWS)];
  const Params *p = &params;
  int left = p->x0 + get_group_id (0) * TILE_WIDTH;
  int top = p->y0 + get_group_id (1) * TILE_ROWS;
  int2 run = locate (get_local_id (0), RUNS, 4);
  __local const float4 *corner =
      tile + run.y * ROW_START (ITEM_ROWS) + run.x * (RUN / 4);
  float sums[ITEM_ROWS][RUN] = { 0 }, totals[ITEM_ROWS][RUN] = { 0 };

#if CHUNKED
  int chunks_x = p->taps_x / TAPS_X;
  int chunks_y = FROM_SCRATCH ? 1 : (p->taps_y + TAPS_Y - 1) / TAPS_Y;

  for (int chunk = 0; chunk < chunks_x * chunks_y; chunk++) {
    int i = chunk % chunks_x * TAPS_X, j = chunk / chunks_x * TAPS_Y;
    int even = left + (i - p->anchor_x) * STEP_EVEN;
    int odd = left + (i - p->anchor_x) * STEP_ODD;

    if (FROM_SCRATCH)
      load_scratch (tile, scratch, even, odd, top, p);
    else
      load_tile (tile, src, even, odd, top + j - p->anchor_y, p);
    barrier (CLK_LOCAL_MEM_FENCE);
    filter_tile (sums, totals, corner, taps + j * p->taps_x + i, p->taps_x,
        FROM_SCRATCH ? 1 : min (TAPS_Y, p->taps_y - j));
    barrier (CLK_LOCAL_MEM_FENCE);
  }
#else
  load_tile (
      tile, src, left - 4 * MARGIN, left - 4 * MARGIN, top - TAPS_Y / 2, p);
  barrier (CLK_LOCAL_MEM_FENCE);
  filter_tile (sums, totals, corner, taps, TAP_PITCH, TAPS_Y);
#endif

  UNROLL
  for (int row = 0; row < ITEM_ROWS; row++) {
    store_run (src, dst, IN_BLOCKS ? totals[row] : sums[row],
        left + run.x * RUN, top + run.y * ITEM_ROWS + row, p);
  }
}
