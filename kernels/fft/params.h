/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the host and the kernels of the fft method share.
 *
 * A tile is a square of one component's samples. Its transform times the taps'
 * spectrum, transformed back, is the convolution, except for the last 2 reach
 * rows and columns, where the taps wrap around. So tiles overlap by that much:
 *
 *     +-----------+---+-------+---+    The taps are real, so two tiles go
 *     | real part |///| imag. |///|    through one complex transform, as its
 *     |           |///| part  |///|    real and imaginary parts, and come out
 *     +-----------+---+-------+---+    unmixed.
 *     |<-- step ->|
 *     |<--- side ---->| */

#pragma once

/* A tile's side in each family, and the points of one butterfly. */
#define FFT_TILED_SIDE 512
#define FFT_TILED_RADIX 8
#define FFT_STRIP_SIDE 256
#define FFT_STRIP_RADIX 16

/* Transforms in one work-group, and its items. */
#define FFT_LINES 4
#define FFT_GROUP (FFT_LINES * FFT_TILED_SIDE / FFT_TILED_RADIX)

/* Ints at the start of the tiled scratch: one for each pair across a frame. */
#define FFT_FLAGS 32

/* Pixels on a side of the block that a group of fft_mend sums, and the rows
 * that it takes at once. */
#define FFT_BLOCK 32
#define FFT_BLOCK_ROWS(pixel_size) ((pixel_size) > 4 ? 4 : 8)

/* Rows of a strip item's tile in memory, with those that keep its strides off
 * the powers of two. Then the item's floats, with the alpha's sums if any. */
#define FFT_STRIP_ROWS (FFT_STRIP_SIDE + FFT_STRIP_RADIX + 1)
#define FFT_STRIP_SCRATCH(weights) \
  (2 * FFT_STRIP_SIDE * (FFT_STRIP_ROWS + 1 + ((weights) ? FFT_STRIP_SIDE : 0)))

/* Of the running sums that take a tile's place in a strip item's scratch. */
#define FFT_TOTALS_PITCH (FFT_STRIP_SIDE + 8)

/* Equal taps in a row, from the end of the span before to column @end, to which
 * strips add the row's offset in the running sums. A row's first is of zeros.
 */
typedef struct {
  int end;
  float tap;
} GstClconvFftSpan;

#define FFT_MAX_TAPS 127 /* on a side */

/* The start of the tables. The spans follow it. */
typedef struct {
  /* Point (side / radix) k + t is exp (-2 pi i k t / side). The real parts of
   * a vector of points come before their imaginary parts. */
  float turns[2 * FFT_TILED_SIDE];
  int first_span[FFT_MAX_TAPS + 1]; /* of each row of taps, and of none */
  float taps[FFT_MAX_TAPS][FFT_MAX_TAPS + 1]; /* the first at the top left */
} GstClconvFftTables;

typedef struct {
  int reach_x, reach_y;
  int parity;         /* in packed 4:2:2, whether odd samples or even ones */
  float tap_sum;      /* restores what centring took from the samples */
  float faint;        /* a summed alpha below this is too small to divide by */
  int spectrum_stage; /* from 1, in a launch that makes the spectrum */
  int plain_under; /* in the round without weights, the alpha's lane; or -1 */
} GstClconvFftParams;
