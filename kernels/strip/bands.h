/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The walk for short separable kernels, where moving data costs as much as the
 * sums: along bands of STRIP_ROWS rows, as memory likes best. Columns are
 * summed straight from the samples into lines, and the lines straight into the
 * output. It takes neither alpha weights nor a black border.
 *
 * An item's scratch holds the lines and one more, scratch_pitch apart. */

#pragma once

#include "strip/finish.h"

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

/* Filters @row of the lines horizontally into the output. */
INLINE void
write_band_row (__global const uchar *src, __global uchar *dst, int row,
    TAP_SPACE const Tap *taps, const Band *band, const Lanes *lanes,
    const Params *p)
{
  __global const float *line = band->lines + row * p->scratch_pitch;
  __global float *rest = band->lines + STRIP_ROWS * p->scratch_pitch;
  Output out = output_at (src, dst, band->left, band->y + row, p);
  uint next_src =
      band->offsets[p->taps_y - 1 + row] + STRIP_ROWS * p->src_pitch;
  uint next_dst = p->dst_offset + (band->y + row + STRIP_ROWS) * p->dst_pitch;
  int written = lanes->direct ? band->width / STRIP_STEP * STRIP_STEP : 0;

  for (int i = 0; i < band->width; i += STRIP_STEP) {
    float16 sums[RUN_SUMS];

    prefetch_run (src, next_src, band->left + i);
    prefetch_run (dst, next_dst, band->left + i);
    UNROLL
    for (int k = 0; k < RUN_SUMS; k++)
      sums[k] =
          i < written ? LANES_AT (band->left + i + 16 * k)->stored_bias : 0.0f;
    add_run (sums, line + i, taps, 0, p->taps_x, p);
    if (i < written) {
      UNROLL
      for (int k = 0; k < RUN_SUMS; k += 2)
        write_pair (&out, i + 16 * k, sums[k], sums[k + 1], lanes, p);
    } else {
      UNROLL
      for (int k = 0; k < RUN_SUMS; k++)
        ((__global float16 *) (rest + i))[k] = sums[k];
    }
  }
  write_vectors (&out, rest, written, band->width, lanes, p);
}

INLINE void
walk_bands (int id, __global const uchar *src, __global uchar *dst,
    TAP_SPACE const Tap *taps, __global float *own, const Lanes *lanes,
    const GstClconvStripParams piece, const Params *p)
{
  int top = p->y0 + id * piece.rows;
  int bottom = min (top + piece.rows, p->y1);
  Band band;

  band.lines = own - p->scratch_x;
  for (band.y = top; band.y < bottom; band.y += STRIP_ROWS) {
    NO_UNROLL
    for (int j = 0; j < p->taps_y + STRIP_ROWS - 1; j++)
      band.offsets[j] = p->src_offset +
          map_index (band.y - p->anchor_y + j, p->rows, p->border) *
              p->src_pitch;

    for (band.left = p->x0; band.left < p->x1; band.left += piece.width) {
      band.width =
          p->x1 - band.left < piece.width ? p->x1 - band.left : piece.width;
      fill_lines (src, taps + p->second_taps, &band, p);
      for (int row = 0; row < STRIP_ROWS && band.y + row < bottom; row++)
        write_band_row (src, dst, row, taps, &band, lanes, p);
    }
  }
}
