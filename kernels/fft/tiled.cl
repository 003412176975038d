/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Convolution by transforms, for GPUs (see params.h), in three launches:
 *
 *   samples --fft_across--> scratch --fft_down--> scratch --fft_back--> samples
 *
 * A line is one component of one row of a pair of tiles. Tiles above each other
 * share the lines in which they overlap. The scratch is [pair][column / 4]
 * [line][column % 4], so four lines or four columns are whole cache lines. Each
 * launch starts at the end that the last one left in the cache.
 *
 * Under alpha weights, pairs in which the summed alpha is faint somewhere go a
 * second round without weights, which writes the colour there. That is right
 * where no alpha is within reach, and fft_mend corrects the rest.
 *
 * Item 4 t + i of a group holds points t, t + 64, ... of its transform i. */

typedef float Real;

#include "fft/butterflies.h"
#include "fft/components.h"
#include "fft/mend.h"

#define SIDE FFT_TILED_SIDE
#define RADIX FFT_TILED_RADIX
#define ITEMS (SIDE / RADIX)

/* One more than ITEMS, which spreads the points over the banks. */
#define STRIDE (ITEMS + 1)
#define EXCHANGE (FFT_LINES * RADIX * STRIDE)

#define ITEM ((int) get_local_id (0) / FFT_LINES)
#define WHICH ((int) get_local_id (0) % FFT_LINES)

#define SECOND_ROUND (MAY_WEIGH && f->plain_under >= 0)
#define IS_NEEDLESS (SECOND_ROUND && !HAS_FAINT (get_group_id (0)))

#define KERNEL __kernel __attribute__ ((reqd_work_group_size (FFT_GROUP, 1, 1)))

INLINE Complex
from_pair (float2 pair)
{
  return complex_of (pair.x, pair.y);
}

INLINE float2
to_pair (Complex z)
{
  return (float2) (z.re, z.im);
}

/* Transforms @z, turns point k by k @turn / SIDE, and puts it at k @stride. */
INLINE void
run_stage (Complex *z, __local float2 *to, int stride, int turn,
    __global const Tables *tables)
{
  __global const float2 *turns = (__global const float2 *) tables->turns + turn;

  dft8 (z);
  to[0] = to_pair (z[0]);
  UNROLL
  for (int k = 1; k < RADIX; k++)
    to[FFT_LINES * stride * k] =
        to_pair (times (z[k], turns[ITEMS * k].x, turns[ITEMS * k].y));
  barrier (CLK_LOCAL_MEM_FENCE);
}

INLINE void
take_points (Complex *z, __local const float2 *from, int stride)
{
  UNROLL
  for (int k = 0; k < RADIX; k++)
    z[k] = from_pair (from[FFT_LINES * stride * k]);
}

/* Three stages of eight points. The second puts them back where it took them,
 * which saves a barrier. */
INLINE void
transform (Complex *z, __local float2 *exchange, __global const Tables *tables)
{
  int low = ITEM % RADIX, high = ITEM / RADIX;
  __local float2 *own = exchange + WHICH;
  __local float2 *second = own + FFT_LINES * (low + STRIDE * high);

  run_stage (z, own + FFT_LINES * ITEM, STRIDE, ITEM, tables);
  take_points (z, second, RADIX);
  run_stage (z, second, RADIX, RADIX * low, tables);
  take_points (z, own + FFT_LINES * (RADIX * high + STRIDE * low), 1);
  dft8 (z);
}

INLINE int
count_lines (const Params *p, const Fft *f)
{
  int lines = (p->y1 - p->y0 + 2 * f->reach_y) * N_COMPONENTS;

  return (lines + FFT_LINES - 1) & -FFT_LINES;
}

/* For the pair of tiles that is the group's first index. */
INLINE __global float2 *
point_at (__global float *scratch, int line, uint column, const Params *p,
    const Fft *f)
{
  uint block = get_group_id (0) * (SIDE / FFT_LINES) + column / FFT_LINES;

  return (__global float2 *) (scratch + FFT_FLAGS) +
      ((block * count_lines (p, f) + line) * FFT_LINES + column % FFT_LINES);
}

/* From the bottom up. */
INLINE uint
own_line (void)
{
  return (get_num_groups (1) - 1 - get_group_id (1)) * FFT_LINES + WHICH;
}

/* The item's points of the tile that starts at column @left of row @y. */
INLINE void
load_tile (float *values, __global const uchar *src, int left, int y, int lane,
    const Params *p, const Fft *f)
{
  int row = map_index (y, p->rows, p->border), end = RIGHT + f->reach_x;
  __global const Sample *samples = SOURCE_ROW (max (row, 0));
  uint codes[RADIX], alphas[RADIX];

  if (row >= 0 && left >= 0 && left + SIDE <= min (end, WIDTH)) {
    samples += (left + ITEM) * STEP;
    UNROLL
    for (int k = 0; k < RADIX; k++) {
      codes[k] = samples[ITEMS * k * STEP + lane];
      alphas[k] = WEIGHTED ? samples[ITEMS * k * STEP + ALPHA_LANE] : 0;
    }
  } else {
    int at[RADIX];

    /* What the window does not reach may never have been written. */
    UNROLL
    for (int k = 0; k < RADIX; k++) {
      int x = left + ITEM + ITEMS * k;

      at[k] = row < 0 || x >= end ? -1 : map_index (x, WIDTH, p->border);
    }
    UNROLL
    for (int k = 0; k < RADIX; k++) {
      codes[k] =
          at[k] < 0 ? OF_LANE (black, lane) : samples[at[k] * STEP + lane];
      alphas[k] = !WEIGHTED ? 0
          : at[k] < 0       ? OF_LANE (black, ALPHA_LANE)
                            : samples[at[k] * STEP + ALPHA_LANE];
    }
  }

  UNROLL
  for (int k = 0; k < RADIX; k++) {
    uint weight = WEIGHTED && lane != ALPHA_LANE ? BITS (alphas[k]) : 1;

    values[k] = (float) (BITS (codes[k]) * weight) - MIDDLE;
  }
}

/* Groups: pairs, lines / 4. */
KERNEL void
fft_across (FFT_ARGS)
{
  __local float2 exchange[EXCHANGE];
  const Params *p = &params;
  const Fft *f = &fft;
  uint line = own_line ();
  int step = SIDE - 2 * f->reach_x, lane = LANE_OF (line % N_COMPONENTS);
  int left = LEFT - f->reach_x + 2 * step * (int) get_group_id (0);
  int y = min (
      p->y0 - f->reach_y + (int) (line / N_COMPONENTS), p->y1 + f->reach_y - 1);
  float re[RADIX], im[RADIX];
  Complex z[RADIX];

  if (IS_NEEDLESS)
    return;
  if (WEIGHTED && line == 0 && ITEM == 0)
    HAS_FAINT (get_group_id (0)) = 0;
  load_tile (re, src, left, y, lane, p, f);
  load_tile (im, src, left + step, y, lane, p, f);
  UNROLL
  for (int k = 0; k < RADIX; k++)
    z[k] = complex_of (re[k], im[k]);
  transform (z, exchange, tables);

  __global float2 *to = point_at (scratch, line, ITEM, p, f);

  UNROLL
  for (int k = 0; k < RADIX; k++)
    to[ITEMS * k * count_lines (p, f)] = to_pair (z[k]);
}

/* Walks down the tiles. Each one's output takes the place of the rows that no
 * later one reads. Groups: pairs, components * SIDE / 4. */
KERNEL void
fft_down (FFT_ARGS)
{
  __local float2 exchange[EXCHANGE];
  const Params *p = &params;
  const Fft *f = &fft;
  uint block = (uint) get_group_id (1) / N_COMPONENTS;
  int line = ITEM * N_COMPONENTS + (uint) get_group_id (1) % N_COMPONENTS;
  int step = SIDE - 2 * f->reach_y, pitch = N_COMPONENTS * FFT_LINES;
  __global float2 *points =
      point_at (scratch, line, block * FFT_LINES + WHICH, p, f);
  __global const float2 *factors = (__global const float2 *) spectrum +
      (block * FFT_LINES * SIDE + (uint) get_local_id (0));

  for (int rows = IS_NEEDLESS ? 0 : p->y1 - p->y0; rows > 0; rows -= step) {
    Complex z[RADIX];

    UNROLL
    for (int k = 0; k < RADIX; k++)
      z[k] = from_pair (ITEM + ITEMS * k < rows + 2 * f->reach_y
              ? points[ITEMS * k * pitch]
              : 0.0f);
    barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    transform (z, exchange, tables);
    UNROLL
    for (int k = 0; k < RADIX; k++) {
      float2 factor = factors[FFT_GROUP * k];

      z[k] = swap (times (z[k], factor.x, factor.y));
    }
    barrier (CLK_LOCAL_MEM_FENCE);
    transform (z, exchange, tables);
    UNROLL
    for (int k = 0; k < RADIX; k++) {
      if (ITEM + ITEMS * k < min (step, rows))
        points[ITEMS * k * pitch] = to_pair (z[k]);
    }
    points += step * pitch;
  }
}

/* Divides colour by the summed alpha, which is another of the group's lines. */
INLINE void
unweight (Complex *z, __local float2 *exchange, int lane, const Params *p)
{
  __local float2 *alphas = exchange + ((int) get_local_id (0) - lane);

  barrier (CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int k = 0; k < RADIX; k++) {
    if (WEIGHTED && lane == ALPHA_LANE)
      alphas[FFT_GROUP * k] = to_pair (z[k]);
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int k = 0; k < RADIX; k++) {
    if (WEIGHTED && lane != ALPHA_LANE)
      z[k] = from_pair (to_pair (z[k]) / fmax (alphas[FFT_GROUP * k], 1.0f));
  }
}

/* Writes the item's points of the tile whose output starts at column @left.
 * Returns whether any is a faint alpha. */
INLINE bool
store_tile (const float *sums, __global const uchar *src, __global uchar *dst,
    int left, int y, int lane, const Params *p, const Fft *f)
{
  int first = (left + ITEM) * STEP + lane;
  int count = min (SIDE - 2 * f->reach_x, RIGHT - left) - ITEM;
  __global const Sample *source = SOURCE_ROW (y) + first;
  __global Sample *target = TARGET_ROW (y) + first;
  Sample samples[RADIX];

  UNROLL
  for (int k = 0; k < RADIX; k++)
    samples[k] = to_sample (sums[k] + MIDDLE * f->tap_sum, lane, p);
  if (STEP > 1 && OF_LANE (keep, lane)) {
    UNROLL
    for (int k = 0; k < RADIX; k++)
      samples[k] = ITEMS * k < count ? source[ITEMS * k * STEP] : 0;
  }

  uint wanted = 0, least = UINT_MAX;

  UNROLL
  for (int k = 0; k < RADIX; k++) {
    bool is_wanted = ITEMS * k < count;

    if (SECOND_ROUND && is_wanted)
      is_wanted = lane != f->plain_under &&
          target[ITEMS * k * STEP + f->plain_under - lane] < f->faint;
    wanted |= is_wanted << k;
  }
  UNROLL
  for (int k = 0; k < RADIX; k++) {
    if (wanted >> k & 1) {
      target[ITEMS * k * STEP] = samples[k];
      least = min (least, (uint) samples[k]);
    }
  }
  return WEIGHTED && lane == ALPHA_LANE && least < f->faint;
}

/* Groups: pairs, lines of the window / 4. */
KERNEL void
fft_back (FFT_ARGS)
{
  __local int flag;
  __local float2 exchange[EXCHANGE];
  const Params *p = &params;
  const Fft *f = &fft;
  uint line = own_line ();
  int step = SIDE - 2 * f->reach_x, lane = LANE_OF (line % N_COMPONENTS);
  int left = LEFT + 2 * step * (int) get_group_id (0);
  int y = p->y0 + line / N_COMPONENTS;
  __global const float2 *from =
      point_at (scratch, y < p->y1 ? line : 0, ITEM, p, f);
  float re[RADIX], im[RADIX];
  Complex z[RADIX];

  if (IS_NEEDLESS)
    return;
  if (MAY_WEIGH && get_local_id (0) == 0)
    flag = 0;
  UNROLL
  for (int k = 0; k < RADIX; k++)
    z[k] = from_pair (from[ITEMS * k * count_lines (p, f)]);
  transform (z, exchange, tables);
  if (MAY_WEIGH)
    unweight (z, exchange, lane, p);

  /* The parts are still swapped. */
  UNROLL
  for (int k = 0; k < RADIX; k++) {
    re[k] = z[k].im;
    im[k] = z[k].re;
  }

  bool faint = y < p->y1 &&
      (store_tile (re, src, dst, left, y, lane, p, f) |
          store_tile (im, src, dst, left + step, y, lane, p, f));

  if (MAY_WEIGH && holds_for_any (faint, &flag, 1) && get_local_id (0) == 0)
    atomic_or (&HAS_FAINT (get_group_id (0)), 1);
}

INLINE float
tap_at (__global const Tables *tables, int x, int y)
{
  return max (x, y) < FFT_MAX_TAPS ? tables->taps[y][x] : 0.0f;
}

/* The spectrum is [column / 4][row][column % 4]. Stage 1 transforms the rows of
 * taps into it, and stage 2 its columns in place. Groups: those lines / 4. */
KERNEL void
fft_spectrum (FFT_ARGS)
{
  __local float2 exchange[EXCHANGE];
  bool across = fft.spectrum_stage == 1;
  int block = get_group_id (0), line = block * FFT_LINES + WHICH;
  __global float2 *points = (__global float2 *) spectrum +
      (across ? (ITEM / FFT_LINES * SIDE + line) * FFT_LINES + ITEM % FFT_LINES
              : block * FFT_LINES * SIDE + (int) get_local_id (0));
  int stride = across ? ITEMS * SIDE : FFT_GROUP;
  Complex z[RADIX];

  UNROLL
  for (int k = 0; k < RADIX; k++)
    z[k] = across
        ? complex_of (tap_at (tables, ITEM + ITEMS * k, line), 0.0f)
        : from_pair (ITEMS * k < FFT_MAX_TAPS ? points[stride * k] : 0.0f);
  transform (z, exchange, tables);

  /* The conjugate, as taps are not flipped, and the transforms' scale. */
  UNROLL
  for (int k = 0; k < RADIX; k++)
    points[stride * k] =
        to_pair (z[k]) * (float2) (1.0f, across ? 1.0f : -1.0f) / SIDE;
}
