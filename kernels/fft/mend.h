/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A transform's error does not shrink with the sum, so a colour is wrong where
 * it was divided by a faint alpha. fft_mend finds those pixels by the alpha
 * that was written, and sums them again: each span of equal taps times the
 * difference of two running sums along the row, which are exact.
 *
 * A group takes a block of pixels, and passes the rows that it reaches through
 * local memory, MEND_ROWS at a time:
 *
 *     +--------+-------+--------+   Item (x, y) loads pixels 5 x to 5 x + 4 of
 *     |========|=======|========|   row y of these, and sums for column x of
 *     |        +-------+        |   the block, in rows y, y + MEND_ROWS, ...
 *     |  reach | block |        |
 *     |        +-------+        |   Rows that are all clear are skipped.
 *     +-------------------------+
 *
 * Pixels that find no alpha at all keep the plain blur that they were given. */

#pragma once

#include "common/vectors.h"
#include "fft/components.h"

/* Whether fft_back wrote a faint alpha in a pair of tiles. */
#define HAS_FAINT(pair) (((__global int *) scratch)[pair])

INLINE Sample
to_sample (float sum, int lane, const Params *p)
{
  float value = OF_LANE (bias, lane) + sum * OF_LANE (gain, lane) +
      fabs (sum) * OF_LANE (magnitude, lane);
  uint code = as_uint (clamp (value, 0.0f, 1.0f) * p->peak + ROUNDER);

  return SAMPLE_SIZE == 1 ? code : code << p->shift;
}

/* Whether @mine holds for any item. @turn counts the calls, so that the flag
 * need not be cleared. */
INLINE bool
holds_for_any (bool mine, __local int *flag, int turn)
{
  barrier (CLK_LOCAL_MEM_FENCE);
  if (mine)
    atomic_xchg (flag, turn);
  barrier (CLK_LOCAL_MEM_FENCE);
  return *flag == turn;
}

#if MAY_WEIGH

#define JOIN(a, b) a##b
#define VECTOR(type, size) JOIN (type, size)
#define PIXEL(type) VECTOR (type, STEP_EVEN)

#if SAMPLE_SIZE == 1
typedef PIXEL (uchar) Pixel;
typedef PIXEL (uint) Total;
#define TO_TOTAL PIXEL (convert_uint)
#else
typedef PIXEL (ushort) Pixel;
typedef PIXEL (ulong) Total;
#define TO_TOTAL PIXEL (convert_ulong)
#endif
typedef PIXEL (float) Sums;

#if STEP_EVEN == 2
#define ALPHA_OF(pixel) ((pixel).y)
#define BY_LANE(type, value) ((type) (value (0), value (1)))
#else
#define ALPHA_OF(pixel) (ALPHA_LANE == 0 ? (pixel).x : (pixel).w)
#define BY_LANE(type, value) \
  ((type) (value (0), value (1), value (2), value (3)))
#endif

#define MEND_ROWS FFT_BLOCK_ROWS (STEP_EVEN *SAMPLE_SIZE)
#define ITEM_ROWS (FFT_BLOCK / MEND_ROWS)
#define ITEM_LOADS ((FFT_MAX_TAPS - 1 + FFT_BLOCK - 1) / FFT_BLOCK + 1)

/* What the taps apply to at @x in @row, which is -1 for black. */
INLINE Total
load_weighted (__global const uchar *src, int x, int row, const Params *p)
{
  int column = map_index (x, p->width, p->border);
#define BLACK(lane) p->black[lane]
  Pixel pixel = (row | column) < 0
      ? BY_LANE (Pixel, BLACK)
      : ((__global const Pixel *) SOURCE_ROW (row))[column];

  pixel &= (Pixel) p->mask;
#define WEIGHT(lane) (lane == ALPHA_LANE ? 1 : ALPHA_OF (pixel))
  return TO_TOTAL (pixel) * BY_LANE (Total, WEIGHT);
}

/* @totals are running sums from the pixel under the first tap of @row. */
INLINE Sums
sum_spans (__local const Total *totals, __global const Tables *tables, int row)
{
  __global const Span *end = spans_of_row (tables, row + 1);
  Total before = totals[0];
  Sums sums = 0.0f;

  for (__global const Span *span = spans_of_row (tables, row); span < end;
       span++) {
    Total after = totals[span->end];

    sums += span->tap * PIXEL (convert_float) (after - before);
    before = after;
  }
  return sums;
}

INLINE Pixel
finish_pixel (Sums sums, Pixel source, const Params *p)
{
  float alpha = ALPHA_OF (sums);
  Sums colours = sums / alpha;

#define RESULT(lane) \
  to_sample (lane == ALPHA_LANE ? alpha : colours.s##lane, lane, p)
#define KEEP(lane) p->keep[lane]
  return bitselect (BY_LANE (Pixel, RESULT), source, BY_LANE (Pixel, KEEP));
}

/* A quick look for alpha in the item's share of an area, which spares clear
 * blocks the barriers of the sums. Borders are left to those. */
INLINE bool
may_have_alpha (__global const uchar *src, int2 from, int2 to, const Params *p)
{
  Pixel bits = 0;

  if (from.x < 0 || from.y < 0 || to.x > p->width || to.y > p->rows)
    return true;

#pragma unroll 2
  for (int y = from.y + get_local_id (0) / FFT_BLOCK; y < to.y;
       y += MEND_ROWS) {
    UNROLL
    for (int i = 0; i < ITEM_LOADS; i++) {
      int x = from.x + i * FFT_BLOCK + get_local_id (0) % FFT_BLOCK;

      if (x < to.x)
        bits |= ((__global const Pixel *) SOURCE_ROW (y))[x];
    }
  }
  return ALPHA_OF (bits) & p->mask;
}

/* Groups: blocks across, blocks down. */
__kernel
    __attribute__ ((reqd_work_group_size (FFT_BLOCK * MEND_ROWS, 1, 1))) void
    fft_mend (FFT_ARGS)
{
  __local Total totals[MEND_ROWS][FFT_BLOCK * ITEM_LOADS + 1];
  __local Total shares[MEND_ROWS][FFT_BLOCK];
  __local int flag;
  const Params *p = &params;
  const Fft *f = &fft;
  int ix = get_local_id (0) % FFT_BLOCK, iy = get_local_id (0) / FFT_BLOCK;
  int left = LEFT + get_group_id (0) * FFT_BLOCK;
  int top = p->y0 + get_group_id (1) * FFT_BLOCK;
  int width = min (FFT_BLOCK, RIGHT - left);
  int height = min (FFT_BLOCK, p->y1 - top);
  uint faint = 0; /* a bit for each of the item's pixels */
  Sums sums[ITEM_ROWS];
  int pair_width = 2 * (FFT_TILED_SIDE - 2 * f->reach_x);

  if (!HAS_FAINT ((left - LEFT) / pair_width) &&
      !HAS_FAINT ((left - LEFT + width - 1) / pair_width))
    return;
  if (get_local_id (0) == 0)
    flag = 0;
  UNROLL
  for (int n = 0; n < ITEM_ROWS; n++) {
    int y = iy + n * MEND_ROWS;

    sums[n] = 0.0f;
    if (ix < width && y < height)
      faint |=
          (TARGET_ROW (top + y)[(left + ix) * STEP + ALPHA_LANE] < f->faint)
          << n;
  }

  int2 reach = (int2) (f->reach_x, f->reach_y);
  bool reached = holds_for_any (faint, &flag, 1) &&
      may_have_alpha (src, (int2) (left, top) - reach,
          (int2) (left + width, top + height) + reach, p);
  int rows = holds_for_any (reached, &flag, 2) ? height + 2 * f->reach_y : 0;

  for (int first = 0; first < rows; first += MEND_ROWS) {
    int row = map_index (top - f->reach_y + first + iy, p->rows, p->border);
    Total own[ITEM_LOADS], total = 0;

    UNROLL
    for (int i = 0; i < ITEM_LOADS; i++) {
      int x = ITEM_LOADS * ix + i;

      if (x < width + 2 * f->reach_x && first + iy < rows)
        total += load_weighted (src, left - f->reach_x + x, row, p);
      own[i] = total;
    }
    shares[iy][ix] = total;

    bool seen = holds_for_any (ALPHA_OF (total) != 0, &flag, first + 3);

    if (seen) {
      total = 0;
      for (int i = 0; i < ix; i++)
        total += shares[iy][i];
      if (ix == 0)
        totals[iy][0] = 0;
      UNROLL
      for (int i = 0; i < ITEM_LOADS; i++)
        totals[iy][ITEM_LOADS * ix + i + 1] = total + own[i];
    }
    barrier (CLK_LOCAL_MEM_FENCE);

    UNROLL
    for (int n = 0; n < ITEM_ROWS; n++) {
      int tap_row = first - iy - n * MEND_ROWS;
      int end = min (MEND_ROWS, 2 * f->reach_y + 1 - tap_row);

      for (int i = max (-tap_row, 0); seen && (faint >> n & 1) && i < end; i++)
        sums[n] += sum_spans (&totals[i][ix], tables, tap_row + i);
    }
  }

  UNROLL
  for (int n = 0; n < ITEM_ROWS; n++) {
    int y = top + iy + n * MEND_ROWS;

    if (ALPHA_OF (sums[n]) > 0.0f)
      ((__global Pixel *) TARGET_ROW (y))[left + ix] = finish_pixel (
          sums[n], ((__global const Pixel *) SOURCE_ROW (y))[left + ix], p);
  }
}

#endif
