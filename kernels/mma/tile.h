/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A group's part of a launch, and its tile of samples as they are stored.
 *
 * TILE_ROWS         rows that a group writes
 * ROW_STRIDE        from one row of a Right to the next
 * STEPS_X, STEPS_Y  matrices that a band of taps spans
 * LIMBS             halves to a tap, and to a sum between two products */

#pragma once

#include "mma/warp.h"

#define GROUP (WARPS * WARP_ITEMS)
#define MMA_KERNEL \
  __kernel __attribute__ ((reqd_work_group_size (GROUP, 1, 1))) void
#define MMA_ARGS \
  __global const uchar *restrict src, __global uchar *restrict dst, \
      __global const uchar *restrict table0, \
      __global const uchar *restrict table1, \
      __global const uchar *restrict table2, \
      __global const uchar *restrict table3, const GstClconvMmaParams all

#define SPLIT (STEP_EVEN % 2 == 0)

/* Luma and chroma that share a row each have matrices of their own. */
#define BANDS (TWO_STEPS ? 2 : 1)

/* How far a band of @steps matrices reaches, in rows and in samples. */
#define REACH(steps) (SIDE / 2 * ((steps) -1))
#define REACH_ACROSS(steps) (REACH (steps) << SPLIT)

#define MARGIN ((REACH_ACROSS (STEPS_X) + 15) / 16 * 16)
#define TILE_SAMPLES (WARPS * WARP_SAMPLES + 2 * MARGIN)
#define INPUT_ROWS (TILE_ROWS + 2 * REACH (STEPS_Y))

/* In quads. The rows of a Right lie an odd number of 16 samples apart, and so
 * in different banks. */
#define ROW_START(row) \
  ((row) * (TILE_SAMPLES / 4) + \
      (row) / ROW_STRIDE * 4 * (1 - ROW_STRIDE * TILE_SAMPLES / 16 % 2))
#define DECLARE_TILE(name) \
  __local Quad name[ROW_START (INPUT_ROWS)] __attribute__ ((aligned (16)))

/* Samples in the 16 bytes that are loaded at once. */
#define WIDE (16 / SAMPLE_SIZE)
#define WIDES (TILE_SAMPLES / WIDE)

/* A group's part of the launch. */
typedef struct {
  GstClconvMmaPiece piece;
  __global const GstClconvMmaHeader *header;
  __global const uint4 *matrices;
  int left, right,
      top; /* the tile's first sample, the window's end, the first row */
  int x;   /* the warp's first sample, within the tile */
  int step, samples, border;
} Part;

INLINE Part
find_part (MMA_ARGS)
{
  Part part = { all.pieces[0] };
  int row = get_group_id (1), first_row = 0;

  FOR_EACH (i, MAX_PIECES - 1) {
    if (row < all.first_rows[i + 1])
      break;
    part.piece = all.pieces[i + 1];
    first_row = all.first_rows[i + 1];
  }

  int which = part.piece.table;
  __global const uchar *table = which & 2 ? which & 1 ? table3 : table2
      : which & 1                         ? table1
                                          : table0;

  part.header = (__global const GstClconvMmaHeader *) table;
  part.matrices = (__global const uint4 *) (table + TABLE_HEADER);
  part.left = (part.piece.column + get_group_id (0) * WARPS) * WARP_SAMPLES;
  part.right = (part.piece.column + part.piece.columns) * WARP_SAMPLES;
  part.top = part.piece.y0 + (row - first_row) * TILE_ROWS;
  part.x = get_local_id (0) / WARP_ITEMS * WARP_SAMPLES;
  part.step = STEP_EVEN > 1 ? MIN_STEP : part.piece.step;
  part.samples = TWO_STEPS ? (part.piece.width + 1) / 2 * MAX_STEP
                           : part.piece.width * part.step;
  part.border = all.border;
  return part;
}

/* The copy passes no register, so all of an item's are under way at once. */
INLINE void
start_copy (__local Quad *to, __global const uchar *from)
{
#if PTX
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
               :
               : "r"((uint) (size_t) to), "l"(from)
               : "memory");
#else
  *(__local uint4 *) to = *(__global const uint4 *) from;
#endif
}

INLINE Quad
black_quad (const Part *part, int x)
{
  return PACK (LANES (uint4, part->header->lanes.black, x));
}

/* The wide words that lie within the first @end samples of the picture's rows.
 * An item keeps to one column. */
INLINE void
load_inside (__local Quad *tile, __global const uchar *src, int top, uint rows,
    int end, const Part *part)
{
  const GstClconvMmaPiece *piece = &part->piece;
  const uint step = GROUP > WIDES ? GROUP / WIDES : 1;

  for (uint i = get_local_id (0); i < step * WIDES; i += GROUP) {
    int column = i % WIDES * WIDE, x = part->left - MARGIN + column;

    if ((uint) x >= (uint) end)
      continue;
#pragma unroll 1
    for (uint row = i / WIDES; row < rows; row += step) {
      __local Quad *to = tile + ROW_START (row) + column / 4;
      int y = top + row;

      if ((uint) y >= piece->rows)
        y = map_index (y, piece->rows, part->border);
      if (y >= 0) {
        start_copy (to,
            src + (piece->src_offset + y * piece->src_pitch + x * SAMPLE_SIZE));
        continue;
      }
      FOR_EACH (q, WIDE / 4)
        to[q] = black_quad (part, x + 4 * q);
    }
  }
}

/* The quads on either side of those, sample by sample. */
INLINE void
load_beside (__local Quad *tile, __global const uchar *src, int top, uint rows,
    int end, const Part *part)
{
  const GstClconvMmaPiece *piece = &part->piece;
  int left = part->left - MARGIN;
  int needed = min (part->right - part->left + 2 * MARGIN, TILE_SAMPLES) / 4;
  int before = clamp (-left / 4, 0, needed);
  int after = clamp ((end - left) / 4, before, needed);
  uint columns = before + needed - after;

  if (columns == 0)
    return;

  uint step = max (GROUP / columns, 1u);
  int border = part->border;

  for (uint i = get_local_id (0); i < step * columns; i += GROUP) {
    int column = i % columns, at[4];

    column += column < before ? 0 : after - before;
    FOR_EACH (n, 4) {
      int spacing = TWO_STEPS ? STEP_OF (n) : part->step;

      at[n] = map_lane (left + 4 * column + n, spacing,
          spacing > part->step ? (piece->width + 1) / 2 : piece->width, border);
    }

    int4 places = (int4) (at[0], at[1], at[2], at[3]),
         safe = max (places, (int4) 0);
    uint4 black = LANES (uint4, part->header->lanes.black, left + 4 * column);

#pragma unroll 4
    for (uint row = i / columns; row < rows; row += step) {
      int y = map_index (top + row, piece->rows, border);
      __global const Sample *from = (__global const Sample *) (src +
          (piece->src_offset + max (y, 0) * piece->src_pitch));
      uint4 values =
          (uint4) (from[safe.x], from[safe.y], from[safe.z], from[safe.w]);

      tile[ROW_START (row) + column] = PACK ((places | y) < 0 ? black : values);
    }
  }
}

/* Starts loading the rows that taps of @reach need. */
INLINE void
start_tile (
    __local Quad *tile, __global const uchar *src, int reach, const Part *part)
{
  int end = part->piece.width * part->step / WIDE * WIDE;

  if (part->left < part->right) {
    load_inside (
        tile, src, part->top - reach, TILE_ROWS + 2 * reach, end, part);
    load_beside (
        tile, src, part->top - reach, TILE_ROWS + 2 * reach, end, part);
  }
}

INLINE void
finish_tile (void)
{
#if PTX
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
  barrier (CLK_LOCAL_MEM_FENCE);
}
