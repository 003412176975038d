/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The walk for short separable kernels, where moving data costs as much as the
 * sums: along bands of STRIP_ROWS rows, as memory likes best. Columns are
 * summed straight from the samples into lines, and the lines straight into the
 * output. It takes neither alpha weights nor a black border.
 *
 * An item's scratch holds the lines, scratch_pitch apart. */

#pragma once

#include "strip.h"

typedef struct {
  int y;
  int left, width;                          /* the piece in the lines */
  uint offsets[BAND_TAPS + STRIP_ROWS - 1]; /* of the rows that it reads */
  __global float *lines;                    /* at sample left of the first */
} Band;

INLINE void
add_band_row (float16 *sums, __global const uchar *from,
    TAP_SPACE const Tap *taps, int tap, int first, int last, const Band *band,
    const Params *p)
{
  __global const Sample *samples =
      (__global const Sample *) (from + band->offsets[tap]);

  UNROLL
  for (int k = 0; k < WIDE; k++)
    add_to_rows (sums, to_floats (LOAD_SAMPLES (samples + 16 * k), p), k, taps,
        tap, 1, first, last);
}

/* Sums WIDE vectors of columns from @x, loading each row once. */
INLINE void
sum_columns (__global const uchar *src, int x, TAP_SPACE const Tap *taps,
    const Band *band, const Params *p)
{
  __global const uchar *from = src + x * SAMPLE_SIZE;
  __global float *to = band->lines + (x - band->left);
  float16 sums[COLUMN_SUMS];

  clear_sums (sums, COLUMN_SUMS);
  UNROLL
  for (int j = 0; j < STRIP_ROWS - 1; j++)
    add_band_row (sums, from, taps, j, 0, j, band, p);
  for (int j = STRIP_ROWS - 1; j < p->taps_y; j++)
    add_band_row (sums, from, taps, j, 0, STRIP_ROWS, band, p);
  UNROLL
  for (int j = 0; j < STRIP_ROWS - 1; j++)
    add_band_row (sums, from, taps, p->taps_y + j, j + 1, STRIP_ROWS, band, p);
  UNROLL
  for (int n = 0; n < COLUMN_SUMS; n++)
    ((__global float16 *) (to + n / WIDE * p->scratch_pitch))[n % WIDE] =
        sums[n];
}

/* The same for one column, which need not lie in the frame. */
INLINE void
sum_column (__global const uchar *src, int x, TAP_SPACE const Tap *taps,
    const Band *band, const Params *p)
{
  __global const uchar *from = src + map_sample (x, p) * SAMPLE_SIZE;
  float sums[STRIP_ROWS] = { 0 };

  NO_UNROLL
  for (int j = 0; j < p->taps_y; j++) {
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row++) {
      Sample sample =
          *(__global const Sample *) (from + band->offsets[row + j]);

      sums[row] += TAP_OF (taps[j], x) * (int) (sample & p->mask);
    }
  }
  UNROLL
  for (int row = 0; row < STRIP_ROWS; row++)
    band->lines[row * p->scratch_pitch + x - band->left] = sums[row];
}

INLINE void
fill_lines (__global const uchar *src, TAP_SPACE const Tap *taps,
    const Band *band, const Params *p)
{
  int reach = p->anchor_x * MAX_STEP;
  int x = band->left - reach, end = band->left + band->width + reach;

  while (x < end) {
    int start = x & -16;

    if (start >= 0 && start + 16 * WIDE <= p->width * MIN_STEP) {
      sum_columns (src, start, taps, band, p);
      x = start + 16 * WIDE;
    } else {
      sum_column (src, x++, taps, band, p);
    }
  }
}

#if defined(__clang__) && defined(__AVX2__) && SAMPLE_SIZE == 1
/* Saturating packs do in three instructions what Clang otherwise does in seven,
 * which is a tenth of the time of a 5-tap blur. */
typedef int8 __attribute__ ((aligned (1))) LooseInts;

INLINE int8
round_to_ints (float8 values)
{
  return __builtin_ia32_cvtps2dq256 (
      __builtin_ia32_minps256 (values, (float8) 255));
}

INLINE short16
round_to_shorts (float16 values)
{
  return __builtin_ia32_packssdw256 (
      round_to_ints (values.lo), round_to_ints (values.hi));
}

INLINE void
store_pair (float16 first, float16 second, __global Sample *to, const Params *p)
{
  /* Each pack interleaves the halves of its operands. */
  int8 quads =
      __builtin_astype (__builtin_ia32_packuswb256 (
                            round_to_shorts (first), round_to_shorts (second)),
          int8);

  *(__global LooseInts *) to = quads.s04152637;
}
#else
INLINE void
store_pair (float16 first, float16 second, __global Sample *to, const Params *p)
{
  float scale = SAMPLE_SIZE == 1 ? 1.0f : 1.0f / (1 << p->shift);

  STORE_SAMPLES (to_samples (first * scale, p), to);
  STORE_SAMPLES (to_samples (second * scale, p), to + 16);
}
#endif

/* @direct says that the output is no more than the sum and the bias. */
INLINE void
write_line (__global const uchar *src, __global uchar *dst, int row,
    bool direct, TAP_SPACE const Tap *taps, const Band *band,
    const Lanes *lanes, const Params *p)
{
  __global const float *line = band->lines + row * p->scratch_pitch;
  __global Sample *to = target_of (dst, band->left, band->y + row, p);
  int i = 0;

  for (; direct && i + STRIP_STEP <= band->width; i += STRIP_STEP) {
    float16 sums[RUN_SUMS];

    UNROLL
    for (int k = 0; k < RUN_SUMS; k++)
      sums[k] = LANES_AT (band->left + i + 16 * k)->bias *
          (SAMPLE_SIZE == 1 ? 1 : 1 << p->shift);
    add_run (sums, line + i, taps, 0, p->taps_x, p);
    UNROLL
    for (int k = 0; k < RUN_SUMS; k += 2)
      store_pair (sums[k], sums[k + 1], to + i + 16 * k, p);
  }

  for (; i < band->width; i += STRIP_STEP) {
    float16 sums[RUN_SUMS];

    clear_sums (sums, RUN_SUMS);
    add_run (sums, line + i, taps, 0, p->taps_x, p);
    NO_UNROLL
    for (int k = 0; k < RUN_SUMS && i + 16 * k < band->width; k++) {
      int x = band->left + i + 16 * k;

      store_vector (src, dst, sums[k], x, band->y + row, LANES_AT (x), p);
    }
  }
}

INLINE void
walk_bands (__global const uchar *src, __global uchar *dst,
    TAP_SPACE const Tap *taps, __global float *own, const Lanes *lanes,
    const Params *p)
{
  int top = p->y0 + get_global_id (0) * p->strip_rows;
  int bottom = min (top + p->strip_rows, p->y1);
  bool direct = p->plain;
  Band band;

  for (int lane = 0; lane < 4; lane++)
    direct &= fabs (p->gain[lane] * p->mask - 1) < 1e-6f;

  band.lines = own - p->scratch_x;
  for (band.y = top; band.y < bottom; band.y += STRIP_ROWS) {
    NO_UNROLL
    for (int j = 0; j < p->taps_y + STRIP_ROWS - 1; j++)
      band.offsets[j] = p->src_offset +
          map_index (band.y - p->anchor_y + j, p->rows, p->border) *
              p->src_pitch;

    for (band.left = p->x0; band.left < p->x1; band.left += p->strip_width) {
      band.width = p->x1 - band.left < p->strip_width ? p->x1 - band.left
                                                      : p->strip_width;
      fill_lines (src, taps + p->second_taps, &band, p);
      for (int row = 0; row < STRIP_ROWS && band.y + row < bottom; row++) {
        /* For the next band. */
        prefetch_row (src,
            band.offsets[p->taps_y - 1 + row] + STRIP_ROWS * p->src_pitch,
            band.left, band.width);
        prefetch_row (dst,
            p->dst_offset + (band.y + row + STRIP_ROWS) * p->dst_pitch,
            band.left, band.width);
        write_line (src, dst, row, direct, taps, &band, lanes, p);
      }
    }
  }
}
