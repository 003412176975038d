/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The steps that the tiled kernels are made of. A work-group writes a tile. Its
 * items load columns of quads, so that neighbours read neighbouring words, and
 * write runs along rows, keeping the sums in registers.
 *
 * GROUP                 items in a work-group
 * TILE_WIDTH, TILE_ROWS samples and rows that a group writes
 * ITEM_ROWS             rows that an item sums at once
 * TAPS_X, TAPS_Y        the kernel's size, or a chunk's
 * CHUNKED               the kernel has any size, and is walked in chunks
 * UNROLLED              0 on CPUs, whose compilers take too long over it
 * LOAD_ROWS             set by the includer: rows in a loaded column */

#pragma once

#include "quads.h"

#if UNROLLED
#define UNROLL _Pragma ("unroll")
#else
#define UNROLL
#endif

#define TILED_KERNEL \
  __kernel __attribute__ ((reqd_work_group_size (GROUP, 1, 1))) void

#define QUADS_FOR(samples) (((samples) + 3) / 4)
#define RUNS (TILE_WIDTH / RUN)

/* A tile's rows have MARGIN quads on the left, and SPARE in all, that only
 * feed the taps. A chunk's first tap is its run's first sample. */
#if CHUNKED
#define MARGIN 0
#define SPARE QUADS_FOR ((TAPS_X - 1) * MAX_STEP)
#define FIRST_TAP_OF(sample) (sample)
#else
#define MARGIN QUADS_FOR (TAPS_X / 2 * MAX_STEP)
#define SPARE (2 * MARGIN)
#define FIRST_TAP_OF(sample) \
  (4 * MARGIN + (sample) -TAPS_X / 2 * STEP_OF (sample))
#endif
#define TILE_QUADS (TILE_WIDTH / 4 + SPARE)
#define LINE_QUADS (RUN / 4 + SPARE)

/* Marks an entry of a row table; offsets are aligned, so the bit is free. */
#define BLACK_ROW 1u

/* The group fills @table with the offsets of @count rows from @top, so that no
 * load needs to know of the upper and lower borders. Returns whether any row is
 * black. A barrier must follow. */
INLINE bool
map_rows (__local uint *table, int count, int top, const Params *p)
{
  for (int i = get_local_id (0); i < count; i += GROUP) {
    int row = map_index (top + i, p->rows, p->border);

    table[i] = p->src_offset + (row < 0 ? BLACK_ROW : row * p->src_pitch);
  }
  return p->border == BORDER_BLACK && (top < 0 || top + count > p->rows);
}

/* Loads a quad from each of LOAD_ROWS rows. Its even samples come from @even
 * and its odd ones from @odd, both multiples of 4. */
INLINE void
load_column (Quad *quads, __global const uchar *src, __local const uint *table,
    bool black_rows, int even, int odd, const Params *p)
{
  if (even == odd && even >= 0 && even + 4 <= p->width * MIN_STEP &&
      !black_rows) {
    UNROLL
    for (int i = 0; i < LOAD_ROWS; i++)
      quads[i] = *(__global const Quad *) (src + even * SAMPLE_SIZE + table[i]);
    return;
  }

  UNROLL
  for (int i = 0; i < LOAD_ROWS; i++)
    quads[i] = 0;

  /* The last tile of a row overhangs it by more than any tap reaches. */
  if (min (even, odd) >= p->x1 + (p->taps_x - p->anchor_x) * MAX_STEP)
    return;

  Quad black = PACK (LANES (uint4, p->black, even));

#pragma unroll 1
  for (int lane = 0; lane < 4; lane++) {
    int at = map_sample ((lane % 2 ? odd : even) + lane, p);
    __global const uchar *column = src + max (at, 0) * SAMPLE_SIZE;
    Sample lane_black = black >> lane * SAMPLE_BITS;

    UNROLL
    for (int i = 0; i < LOAD_ROWS; i++) {
      Sample sample =
          *(__global const Sample *) (column + (table[i] & ~BLACK_ROW));

      sample = at < 0 || (table[i] & BLACK_ROW) ? lane_black : sample;
      quads[i] |= (Quad) sample << lane * SAMPLE_BITS;
    }
  }
}

/* Sets ITEM_ROWS @sums from a column of ITEM_ROWS + TAPS_Y - 1 @quads. */
INLINE void
filter_down (
    float4 *sums, const Quad *quads, TAP_SPACE const Tap *taps, const Params *p)
{
  UNROLL
  for (int i = 0; i < LOAD_ROWS; i++) {
    float4 samples = unpack_weighted (quads[i], p);

    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++) {
      if (i == row)
        sums[row] = TAP_QUAD (taps[0]) * samples;
      else if (i > row && i - row < TAPS_Y)
        sums[row] = TAP_QUAD (taps[i - row]) * samples + sums[row];
    }
  }
}

/* Which run of a tile, and which row of runs, is number @index. Four rows go
 * together: with an odd pitch, eight neighbouring items then read different
 * banks of local memory. */
INLINE int2
locate_run (uint index)
{
  return (int2) (index / 4 % RUNS, index / 4 / RUNS * 4 + index % 4);
}

INLINE void
load_line (float *line, __local const float4 *from)
{
  UNROLL
  for (int i = 0; i < LINE_QUADS; i++) {
    float4 quad = from[i];

    line[4 * i] = quad.x;
    line[4 * i + 1] = quad.y;
    line[4 * i + 2] = quad.z;
    line[4 * i + 3] = quad.w;
  }
}

/* Adds a row of TAPS_X taps over @line to a run of @sums. */
INLINE void
filter_across (float *sums, const float *line, TAP_SPACE const Tap *taps)
{
  UNROLL
  for (int k = 0; k < TAPS_X; k++) {
    Tap tap = taps[k];

    UNROLL
    for (int i = 0; i < RUN; i++)
      sums[i] += TAP_OF (tap, i) * line[FIRST_TAP_OF (i) + k * STEP_OF (i)];
  }
}

/* Loads and stores are 16 bytes wide. */
#if SAMPLE_SIZE == 1
typedef uint4 Wide;
#define WIDE_SAMPLES 16
#define MAP_WIDE(f) ((Wide) (f (0), f (1), f (2), f (3)))
#else
typedef ulong2 Wide;
#define WIDE_SAMPLES 8
#define MAP_WIDE(f) ((Wide) (f (0), f (1)))
#endif

#define SUM_QUAD(i) \
  ((float4) (part[4 * i], part[4 * i + 1], part[4 * i + 2], part[4 * i + 3]))
#define FINISH_PLAIN(i) finish_plain (SUM_QUAD (i), x + 4 * i, p)
#define FINISH(i) finish (SUM_QUAD (i), source.s##i, x + 4 * i, p)

/* Writes what lies within the window of the run at @x, @y. */
INLINE void
store_run (__global const uchar *src, __global uchar *dst, const float *sums,
    int x, int y, const Params *p)
{
  UNROLL
  for (int i = 0; i < RUN / WIDE_SAMPLES; i++, x += WIDE_SAMPLES) {
    const float *part = sums + i * WIDE_SAMPLES;
    __global Wide *target = (__global Wide *) (dst +
        (p->dst_offset + y * p->dst_pitch + x * SAMPLE_SIZE));

    if (x >= p->x1 || y >= p->y1)
      continue;
    if (p->plain) {
      *target = MAP_WIDE (FINISH_PLAIN);
    } else {
      Wide source = *(__global const Wide *) (src +
          (p->src_offset + y * p->src_pitch + x * SAMPLE_SIZE));

      *target = MAP_WIDE (FINISH);
    }
  }
}
