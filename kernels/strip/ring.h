/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The walk for any kernel: down a strip of the frame. Input rows are converted
 * once, and if the kernel is separable filtered horizontally, into a ring that
 * stays in the cache.
 *
 * An item's scratch holds a map of columns, one input line, two sets of
 * STRIP_ROWS lines of sums, and the ring. The last two have rows scratch_pitch
 * apart. */

#pragma once

#include "strip/finish.h"

/* One running sum of many taps loses too much, so sums restart after about
 * this many. */
#define BLOCK (SAMPLE_SIZE == 1 ? 256 : 64)

typedef struct {
  int left, width;     /* samples that it writes; width is whole steps */
  int margin, span;    /* the input begins margin earlier, and is span long */
  int inside, outside; /* the part of the span that is whole vectors of frame */
  __global int *columns;
  __global float *line, *sums, *ring;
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

INLINE void
weight_line (__global float *line, int length, int weights)
{
  for (int i = 0; i < length; i += 16) {
    __global float16 *floats = (__global float16 *) (line + i);

    *floats = weigh_vector (*floats, weights);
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

  convert_border (to, samples, row < 0, 0, inside, strip, lanes, p);
  for (int i = inside; i < strip->outside; i += 16)
    *(__global float16 *) (to + i) =
        to_floats (LOAD_SAMPLES (samples + x + i), p);
  convert_border (
      to, samples, row < 0, strip->outside, strip->span, strip, lanes, p);

  if (HAS_WEIGHTS (p) && p->weights == WEIGHTS_FIRST)
    weight_line (to, strip->span, WEIGHTS_FIRST);
  else if (HAS_WEIGHTS (p))
    weight_line (to, strip->span, WEIGHTS_LATER);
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

/* Taps whose sum is one running sum: rows and columns of a matrix. */
typedef struct {
  TAP_SPACE const Tap *taps; /* the first row */
  int pitch, rows;
  int first, end, anchor; /* columns */
  int at;                 /* of its first row of input in the ring */
  bool adds;              /* to an earlier block's sums */
} Block;

/* @ahead has the source and target rows to prefetch meanwhile. */
INLINE void
sum_block (__global float *to, const Block *block, const Output *ahead,
    const Strip *strip, const Params *p)
{
  __global const float *ring = strip->ring + (p->separable ? 0 : strip->margin);

  for (int x = 0; x < strip->width; x += 16 * WIDE) {
    float16 sums[COLUMN_SUMS];

    if (x % STRIP_STEP == 0) {
      UNROLL
      for (int row = 0; row < STRIP_ROWS; row++) {
        prefetch_run (
            (__global const uchar *) ahead->source, row * p->src_pitch, x);
        prefetch_run (
            (__global const uchar *) ahead->target, row * p->dst_pitch, x);
      }
    }

    clear_sums (sums, COLUMN_SUMS);
    for (int i = block->first; i < block->end; i++)
      add_column (sums, ring + x, i - block->anchor, block->at, block->taps + i,
          block->rows, block->pitch, strip, p);
    UNROLL
    for (int n = 0; n < COLUMN_SUMS; n++) {
      __global float16 *total =
          (__global float16 *) (to + n / WIDE * p->scratch_pitch + x) +
          n % WIDE;

      if (block->adds)
        sums[n] += *total;
      *total = sums[n];
    }
  }
}

/* Sums a matrix of taps, or the vertical ones, over the ring from @top. */
INLINE void
filter_ring (__global float *to, int top, TAP_SPACE const Tap *taps,
    const Output *ahead, const Strip *strip, const Params *p)
{
  Block block = { .pitch = p->separable ? 1 : p->taps_x,
    .anchor = p->separable ? 0 : p->anchor_x };

  for (int j = 0; j < p->taps_y; j += block.rows) {
    block.rows = p->taps_y - j < 2 * BLOCK ? p->taps_y - j : BLOCK;
    block.taps = taps + j * block.pitch;
    block.at = (top + j * p->scratch_pitch) % strip->ring_size;
    for (block.first = 0; block.first < block.pitch; block.first = block.end) {
      block.end = min (block.first + max (BLOCK / block.rows, 1), block.pitch);
      sum_block (to, &block, ahead, strip, p);
      block.adds = true;
    }
  }
}

/* Writes @rows rows from @y. */
INLINE void
write_rows (__global const uchar *src, __global uchar *dst, int y, int rows,
    const Strip *strip, const Lanes *lanes, const Params *p)
{
  int end = min (strip->width, p->x1 - strip->left);

  for (int row = 0; row < rows; row++) {
    Output out = output_at (src, dst, strip->left, y + row, p);
    __global float *sums = strip->sums + row * p->scratch_pitch;

    for (int i = 0; p->gradient && i < end; i += 16) {
      __global float16 *first = (__global float16 *) (sums + i);
      float16 second =
          *(__global float16 *) (sums + STRIP_ROWS * p->scratch_pitch + i);

      *first = sqrt (*first * *first + second * second);
    }
    finish_line (&out, sums, end, lanes, p);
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
      if (p->separable)
        filter_line (strip->ring + at, strip, taps, p);
      at = next_in_ring (at, strip, p);
    }

    Output ahead = output_at (src, dst, strip->left, y, p);

    ahead.source = output_at (src, dst, strip->left, next_row, p).source;

    /* The ring is full, so the next row to replace is the oldest. */
    NO_UNROLL
    for (int m = 0; m <= p->gradient; m++)
      filter_ring (strip->sums + m * STRIP_ROWS * p->scratch_pitch, at,
          taps + (p->separable || m ? p->second_taps : 0), &ahead, strip, p);
    write_rows (src, dst, y, min (bottom - y, STRIP_ROWS), strip, lanes, p);
  }
}

INLINE void
walk_strips (int id, int items, __global const uchar *src, __global uchar *dst,
    TAP_SPACE const Tap *taps, __global float *own, const Lanes *lanes,
    const GstClconvStripParams piece, const Params *p)
{
  int across = (p->x1 - p->x0 + piece.width - 1) / piece.width;
  int down = (p->y1 - p->y0 + piece.rows - 1) / piece.rows;
  Strip strip;

  strip.margin = -p->scratch_x;
  strip.columns = (__global int *) own;
  strip.line = own + piece.width + 2 * strip.margin;
  strip.sums = strip.line + piece.width + 2 * strip.margin;
  strip.ring = strip.sums + 2 * STRIP_ROWS * p->scratch_pitch;
  strip.ring_size = (p->taps_y + STRIP_ROWS - 1) * p->scratch_pitch;

  for (int i = id; i < across * down; i += items) {
    int top = p->y0 + i / across * piece.rows;

    strip.left = p->x0 + i % across * piece.width;
    strip.width = min (piece.width,
        (p->x1 - strip.left + STRIP_STEP - 1) / STRIP_STEP * STRIP_STEP);
    strip.span = strip.width + 2 * strip.margin;
    strip.inside = max (strip.margin - strip.left, 0);
    strip.outside =
        clamp ((p->width * MIN_STEP - strip.left + strip.margin) & -16,
            strip.inside, strip.span);
    walk_strip (
        src, dst, top, min (top + piece.rows, p->y1), taps, &strip, lanes, p);
  }
}
