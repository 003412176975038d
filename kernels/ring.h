/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The walk for any kernel: down a strip of the frame. Input rows are converted
 * once, and if the kernel is separable filtered horizontally, into a ring that
 * stays in the cache.
 *
 * An item's scratch holds a map of columns, one input line, and the ring, whose
 * rows are scratch_pitch apart. */

#pragma once

#include "strip.h"

/* One running sum of many taps loses too much, so sums restart after about
 * this many. */
#define BLOCK 64

#define PREFETCH_ROWS 4

typedef struct {
  int left, width;     /* samples that it writes; width is whole steps */
  int margin, span;    /* the input begins margin earlier, and is span long */
  int inside, outside; /* the part of the span that is whole vectors of frame */
  __global int *columns;
  __global float *line, *ring;
  int ring_size; /* floats */
} Strip;

/* Converts the vectors from @first to @end, which need not lie in the frame. */
INLINE void
convert_border (__global float *to, __global const Sample *samples, bool black,
    int first, int end, const Strip *strip, const Lanes *lanes, const Params *p)
{
  for (int i = first; i < end; i += 16) {
    Sample values[16] __attribute__ ((aligned (32)));

    *(Samples *) values = LANES_AT (strip->left - strip->margin + i)->black;
    NO_UNROLL
    for (int k = 0; k < 16 && !black; k++) {
      if (strip->columns[i + k] >= 0)
        values[k] = samples[strip->columns[i + k]];
    }
    *(__global float16 *) (to + i) = to_floats (*(Samples *) values, p);
  }
}

/* Writes the strip's input from row @y, borders and all, as floats. */
INLINE void
convert_row (__global float *to, __global const uchar *src, int y,
    const Strip *strip, const Lanes *lanes, const Params *p)
{
  int row = map_index (y, p->rows, p->border);
  int x = strip->left - strip->margin;
  int inside = row < 0 ? strip->outside : strip->inside;
  __global const Sample *samples = (__global const Sample *) (src +
      (p->src_offset + max (row, 0) * p->src_pitch));

  prefetch_row (src, p->src_offset + (row + PREFETCH_ROWS) * p->src_pitch, x,
      strip->span + CACHE_LINE);
  convert_border (to, samples, row < 0, 0, inside, strip, lanes, p);
  for (int i = inside; i < strip->outside; i += 16)
    *(__global float16 *) (to + i) =
        to_floats (LOAD_SAMPLES (samples + x + i), p);
  convert_border (
      to, samples, row < 0, strip->outside, strip->span, strip, lanes, p);

  for (int i = 0; p->weights && i < strip->span; i += 16) {
    __global float16 *floats = (__global float16 *) (to + i);

    *floats *= weights_of_vector (*floats, p->weights);
  }
}

INLINE void
filter_line (__global float *to, const Strip *strip, TAP_SPACE const Tap *taps,
    const Params *p)
{
  for (int block = 0; block < p->taps_x; block += BLOCK) {
    int end = block + BLOCK < p->taps_x ? block + BLOCK : p->taps_x;

    for (int x = 0; x < strip->width; x += STRIP_STEP) {
      __global float16 *totals = (__global float16 *) (to + x);
      float16 sums[RUN_SUMS];

      clear_sums (sums, RUN_SUMS);
      add_run (sums, strip->line + strip->margin + x, taps, block, end, p);
      UNROLL
      for (int k = 0; k < RUN_SUMS; k++)
        totals[k] = block > 0 ? totals[k] + sums[k] : sums[k];
    }
  }
}

INLINE int
next_in_ring (int at, const Strip *strip, const Params *p)
{
  return at + p->scratch_pitch < strip->ring_size ? at + p->scratch_pitch : 0;
}

INLINE void
add_ring_row (float16 *sums, __global const float *centre, int shift,
    TAP_SPACE const Tap *taps, int tap, int pitch, int first, int last)
{
  UNROLL
  for (int k = 0; k < WIDE; k++)
    add_to_rows (sums, load_shifted (centre + 16 * k, shift), k, taps, tap,
        pitch, first, last);
}

/* Adds a column of @count taps, at least STRIP_ROWS - 1, to the sums of all the
 * output rows, loading each row of input once. The first is at @at. */
INLINE void
add_column (float16 *sums, __global const float *centre, int shift, int at,
    TAP_SPACE const Tap *taps, int count, int pitch, const Strip *strip,
    const Params *p)
{
  UNROLL
  for (int j = 0; j < STRIP_ROWS - 1; j++) {
    add_ring_row (sums, centre + at, shift, taps, j, pitch, 0, j);
    at = next_in_ring (at, strip, p);
  }
  for (int j = STRIP_ROWS - 1; j < count; j++) {
    add_ring_row (sums, centre + at, shift, taps, j, pitch, 0, STRIP_ROWS);
    at = next_in_ring (at, strip, p);
  }
  UNROLL
  for (int j = 0; j < STRIP_ROWS - 1; j++) {
    add_ring_row (
        sums, centre + at, shift, taps, count + j, pitch, j + 1, STRIP_ROWS);
    at = next_in_ring (at, strip, p);
  }
}

/* Sums @width columns of taps, of any size, over the ring from @top. */
INLINE void
filter_ring (float16 *totals, __global const float *centre, int top,
    TAP_SPACE const Tap *taps, int width, int anchor, const Strip *strip,
    const Params *p)
{
  float16 sums[COLUMN_SUMS];
  int in_block = 0;

  clear_sums (totals, COLUMN_SUMS);
  clear_sums (sums, COLUMN_SUMS);
  for (int j = 0, count; j < p->taps_y; j += count) {
    int at = top + j * p->scratch_pitch;

    count = p->taps_y - j < 2 * BLOCK ? p->taps_y - j : BLOCK;
    at -= at < strip->ring_size ? 0 : strip->ring_size;
    for (int i = 0; i < width; i++) {
      add_column (sums, centre, i - anchor, at, taps + j * width + i, count,
          width, strip, p);
      in_block += count;
      if (in_block < BLOCK && i + 1 < width)
        continue;
      UNROLL
      for (int n = 0; n < COLUMN_SUMS; n++)
        totals[n] += sums[n];
      clear_sums (sums, COLUMN_SUMS);
      in_block = 0;
    }
  }
}

/* Writes up to STRIP_ROWS rows from @y, stopping before @bottom. */
INLINE void
write_rows (__global const uchar *src, __global uchar *dst, int y, int bottom,
    int ring_top, TAP_SPACE const Tap *taps, const Strip *strip,
    const Lanes *lanes, const Params *p)
{
  int columns = p->separable ? 1 : p->taps_x;
  int anchor = p->separable ? 0 : p->anchor_x;
  __global const float *ring = strip->ring + (p->separable ? 0 : strip->margin);

  for (int i = 0; i < strip->width && strip->left + i < p->x1; i += 16 * WIDE) {
    float16 totals[2][COLUMN_SUMS];

    NO_UNROLL
    for (int m = 0; m <= p->gradient; m++)
      filter_ring (totals[m], ring + i, ring_top,
          taps + (p->separable || m ? p->second_taps : 0), columns, anchor,
          strip, p);

    NO_UNROLL
    for (int n = 0; n < COLUMN_SUMS; n++) {
      int row = y + n / WIDE, x = strip->left + i + n % WIDE * 16;
      float16 sum = totals[0][n];

      if (p->gradient)
        sum = sqrt (sum * sum + totals[1][n] * totals[1][n]);
      if (row < bottom && x < p->x1)
        store_vector (src, dst, sum, x, row, LANES_AT (x), p);
    }
  }
}

INLINE void
walk_strip (__global const uchar *src, __global uchar *dst, int top, int bottom,
    TAP_SPACE const Tap *taps, const Strip *strip, const Lanes *lanes,
    const Params *p)
{
  int next_row = top - p->anchor_y, at = 0;

  for (int i = 0; i < strip->span; i++)
    strip->columns[i] = map_sample (strip->left - strip->margin + i, p);

  for (int y = top; y < bottom; y += STRIP_ROWS) {
    for (; next_row < y + STRIP_ROWS + p->taps_y - 1 - p->anchor_y;
         next_row++) {
      convert_row (p->separable ? strip->line : strip->ring + at, src, next_row,
          strip, lanes, p);
      prefetch_row (dst,
          p->dst_offset +
              (next_row - p->taps_y + 1 + p->anchor_y) * p->dst_pitch,
          strip->left, strip->width);
      if (p->separable)
        filter_line (strip->ring + at, strip, taps, p);
      at = next_in_ring (at, strip, p);
    }

    /* The ring is full, so the next row to replace is the oldest. */
    write_rows (src, dst, y, bottom, at, taps, strip, lanes, p);
  }
}

INLINE void
walk_strips (__global const uchar *src, __global uchar *dst,
    TAP_SPACE const Tap *taps, __global float *own, const Lanes *lanes,
    const Params *p)
{
  int across = (p->x1 - p->x0 + p->strip_width - 1) / p->strip_width;
  int down = (p->y1 - p->y0 + p->strip_rows - 1) / p->strip_rows;
  Strip strip;

  strip.margin = -p->scratch_x;
  strip.columns = (__global int *) own;
  strip.line = own + p->strip_width + 2 * strip.margin;
  strip.ring = strip.line + p->strip_width + 2 * strip.margin;
  strip.ring_size = (p->taps_y + STRIP_ROWS - 1) * p->scratch_pitch;

  for (int i = get_global_id (0); i < across * down; i += get_global_size (0)) {
    int top = p->y0 + i / across * p->strip_rows;

    strip.left = p->x0 + i % across * p->strip_width;
    strip.width = min (p->strip_width,
        (p->x1 - strip.left + STRIP_STEP - 1) / STRIP_STEP * STRIP_STEP);
    strip.span = strip.width + 2 * strip.margin;
    strip.inside = max (strip.margin - strip.left, 0);
    strip.outside =
        clamp ((p->width * MIN_STEP - strip.left + strip.margin) & -16,
            strip.inside, strip.span);
    walk_strip (src, dst, top, min (top + p->strip_rows, p->y1), taps, &strip,
        lanes, p);
  }
}
