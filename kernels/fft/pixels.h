/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How strip.cl reads and writes one component of a tile, 16 pixels at a time.
 */

#pragma once

#include "common/vectors.h"
#include "fft/components.h"

#define SIDE FFT_STRIP_SIDE
#define VECTORS (SIDE / 16)

/* A tile's rows are too short for the hardware to see them coming. */
#define ROWS_AHEAD 4

/* The kernel's arguments. */
typedef struct {
  __global const uchar *src;
  __global uchar *dst;
  __global const Tables *tables;
  const Params *p;
  const Fft *f;
  bool only_clear; /* write only where the summed alpha is 0 */
} Plane;

typedef struct {
  int left, top, width, height; /* of the output; no tile has no height */
  int columns[SIDE];            /* in the source, or -1 for black */
  int first_whole, end_whole;   /* the vectors that lie inside it */
  int end;                      /* of those that the taps reach */
} Tile;

typedef union {
  uint16 vector;
  uint values[16];
} Codes;

/* Tiles step by whole vectors, so no two share one. */
SHARED void
place_tile (Tile *tile, int index, const Params *p, const Fft *f)
{
  int width = (SIDE - 2 * f->reach_x) & -16, height = SIDE - 2 * f->reach_y;
  int across = (RIGHT - LEFT + width - 1) / width;

  tile->left = LEFT + index % across * width;
  tile->top = p->y0 + index / across * height;
  tile->width = min (width, RIGHT - tile->left);
  tile->height = clamp (p->y1 - tile->top, 0, height);

  /* What the window does not reach may never have been written. */
  int first = tile->left - f->reach_x, end = RIGHT + f->reach_x;

  tile->end = (tile->width + 2 * f->reach_x + 15) / 16;
  tile->first_whole = (max (-first, 0) + 15) / 16;
  tile->end_whole = (min (end, WIDTH - (STEP > 1)) - first) / 16;
  NO_UNROLL
  for (int i = 0; i < SIDE; i++)
    tile->columns[i] = map_index (min (first + i, end - 1), WIDTH, p->border);
}

/* Asks for @count samples, which need not exist. */
INLINE void
prefetch_samples (__global const Sample *from, int count)
{
  NO_UNROLL
  for (int i = 0; i < count * SAMPLE_SIZE + CACHE_LINE - 1; i += CACHE_LINE)
    PREFETCH ((__global const uchar *) from + i);
}

/* Every @step-th of 16 @step samples. */
INLINE uint16
load_spaced (__global const Sample *from, int step)
{
  Samples a = LOAD_SAMPLES (from);

  if (step == 1)
    return CONVERT (a, uint16);

  Samples b = LOAD_SAMPLES (from + 16);

  if (step == 2)
    return CONVERT ((Samples) (a.even, b.even), uint16);

  Samples c = LOAD_SAMPLES (from + 32);

  if (step == 3)
    return CONVERT (
        (Samples) (a.s0369, a.scf, b.s25, b.s8b, b.se, c.s1, c.s47ad), uint16);

  Samples d = LOAD_SAMPLES (from + 48);

  return CONVERT ((Samples) (a.s048c, b.s048c, c.s048c, d.s048c), uint16);
}

/* The samples of @lane in the tile's columns of @row, which is -1 for black. */
SHARED void
load_row (uint16 *restrict line, const Plane *plane, const Tile *tile, int row,
    int lane)
{
  const Params *p = plane->p;
  const Fft *f = plane->f;
  __global const uchar *src = plane->src;
  __global const Sample *samples = SOURCE_ROW (max (row, 0)) + lane;
  int first = tile->left - f->reach_x;

  NO_UNROLL
  for (int v = 0; v < tile->end; v++) {
    Codes codes;

    if (row >= 0 && v >= tile->first_whole && v < tile->end_whole) {
      line[v] = BITS (load_spaced (samples + (first + 16 * v) * STEP, STEP));
      continue;
    }
    NO_UNROLL
    for (int i = 0; i < 16; i++) {
      int column = tile->columns[16 * v + i];

      codes.values[i] =
          (row | column) < 0 ? p->black[lane] : samples[column * STEP];
    }
    line[v] = BITS (codes.vector);
  }
}

/* Row @y of the tile, as what the taps apply to; beyond their reach, @rest. */
SHARED void
load_line (uint16 *restrict line, const Plane *plane, const Tile *tile, int y,
    int lane, uint rest)
{
  const Params *p = plane->p;
  const Fft *f = plane->f;
  __global const uchar *src = plane->src;
  int reach = f->reach_y;
  int row = map_index (tile->top - reach + y, p->rows, p->border);
  int end = tile->height > 0 && y < tile->height + 2 * reach ? tile->end : 0;

  if (end > 0) {
    prefetch_samples (SOURCE_ROW (max (row, 0) + ROWS_AHEAD) +
            (tile->left - f->reach_x) * STEP,
        16 * end * STEP);
    load_row (line, plane, tile, row, lane);
  }
  if (end > 0 && WEIGHTED && lane != ALPHA_LANE) {
    uint16 alphas[VECTORS];

    load_row (alphas, plane, tile, row, ALPHA_LANE);
    NO_UNROLL
    for (int v = 0; v < end; v++)
      line[v] *= alphas[v];
  }
  NO_UNROLL
  for (int v = end; v < VECTORS; v++)
    line[v] = rest;
}

INLINE float16
to_floats (uint16 values)
{
  return SAMPLE_SIZE == 1 ? CONVERT (as_int16 (values), float16)
                          : CONVERT (values, float16);
}

/* A row of a tile's output. Stores may touch any memory, as far as a compiler
 * knows, so loops work from such copies of the parameters. */
typedef struct {
  __global const Sample *source;
  __global Sample *samples;
  int width, lane, step;
} Target;

#define STEP_IN(target) ((target)->step == MIN_STEP ? MIN_STEP : MAX_STEP)

INLINE Target
target_of (const Plane *plane, const Tile *tile, int y, int lane)
{
  const Params *p = plane->p;
  const Fft *f = plane->f;
  __global const uchar *src = plane->src;
  __global uchar *dst = plane->dst;
  Target target = { SOURCE_ROW (tile->top + y) + tile->left * STEP,
    TARGET_ROW (tile->top + y) + tile->left * STEP, tile->width, lane, STEP };

  return target;
}

/* The samples that vector @v replaces. */
INLINE uint16
load_source (const Target *target, int v)
{
  int step = STEP_IN (target);
  __global const Sample *from = target->source + 16 * v * step + target->lane;
  Codes codes = { (uint16) 0 };

  if (16 * v + 16 < target->width)
    return load_spaced (from, step);

  NO_UNROLL
  for (int i = 0; i < target->width - 16 * v; i++)
    codes.values[i] = from[i * step];
  return codes.vector;
}

/* Replaces those of 16 samples whose entry in @lanes is @lane. */
INLINE void
merge (__global Sample *to, Samples samples, Samples lanes, int lane)
{
  STORE_SAMPLES (lanes == (Samples) lane ? samples : LOAD_SAMPLES (to), to);
}

INLINE void
store_spaced (Samples s, __global Sample *to, int lane, int step)
{
  const Samples index =
      (Samples) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

  if (step == 1) {
    STORE_SAMPLES (s, to);
  } else if (step == 2) {
    merge (to, s.s0011223344556677, index % (Sample) 2, lane);
    merge (to + 16, s.s8899aabbccddeeff, index % (Sample) 2, lane);
  } else if (step == 3) {
    merge (to, s.s0001112223334445, index % (Sample) 3, lane);
    merge (to + 16, s.s55666777888999aa, index % (Sample) 3, (lane + 2) % 3);
    merge (to + 32, s.sabbbcccdddeeefff, index % (Sample) 3, (lane + 1) % 3);
  } else {
    merge (to, s.s0000111122223333, index % (Sample) 4, lane);
    merge (to + 16, s.s4444555566667777, index % (Sample) 4, lane);
    merge (to + 32, s.s88889999aaaabbbb, index % (Sample) 4, lane);
    merge (to + 48, s.sccccddddeeeeffff, index % (Sample) 4, lane);
  }
}

/* Writes vector @v. */
INLINE void
store_codes (uint16 values, const Target *target, int v)
{
  int step = STEP_IN (target);
  __global Sample *to = target->samples + 16 * v * step;

  if (16 * v + 16 <= target->width) {
    store_spaced (TO_SAMPLES (values), to, target->lane, step);
    return;
  }

  Codes codes = { values };

  NO_UNROLL
  for (int i = 0; i < target->width - 16 * v; i++)
    to[i * step + target->lane] = codes.values[i];
}

/* A lane's parameters, in code values. */
typedef struct {
  float gain, magnitude, bias, peak;
  int shift;
} Finish;

INLINE Finish
finish_of (int lane, const Params *p)
{
  Finish finish = { p->gain[lane] * p->peak, p->magnitude[lane] * p->peak,
    p->bias[lane] * p->peak, p->peak, SAMPLE_SIZE == 1 ? 0 : p->shift };

  return finish;
}

/* Rounds and clamps; only a sample's bits of the result count. */
INLINE uint16
to_codes (float16 sums, const Finish *finish)
{
  float16 values = finish->bias + finish->gain * sums +
      finish->magnitude * as_float16 (as_int16 (sums) & INT_MAX);

  values = values > 0.0f ? values : 0.0f;
  values = values < finish->peak ? values : finish->peak;
  return as_uint16 (values + ROUNDER) << finish->shift;
}

/* Drops the bits that are no part of a sample if @filtered. */
SHARED void
copy_lane (const Plane *plane, const Tile *tile, int lane, bool filtered)
{
  uint mask = filtered ? plane->p->mask : UINT_MAX;

  for (int y = 0; y < tile->height; y++) {
    Target target = target_of (plane, tile, y, lane);

    NO_UNROLL
    for (int v = 0; 16 * v < target.width; v++)
      store_codes (load_source (&target, v) & mask, &target, v);
  }
}
