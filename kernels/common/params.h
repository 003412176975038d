/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What every method's kernels are told. The host includes this too. A method's
 * own parameters are in its folder; all arguments together must fit 256 bytes.
 *
 * A plane is rows of samples, whose meaning repeats after one to four lanes.
 * Kernels work on samples as stored, without shifting them down. */

#pragma once

#define BORDER_MIRROR 0
#define BORDER_REFLECT 1
#define BORDER_REPLICATE 2
#define BORDER_WRAP 3
#define BORDER_BLACK 4

/* Which lanes hold the alpha that the others are weighted by. */
#define WEIGHTS_NONE 0
#define WEIGHTS_FIRST 1
#define WEIGHTS_LAST 2
#define WEIGHTS_ODD 3

/* Samples that a tiled work-item filters along a row. */
#define RUN 16

/* Rows that an item loads at once down a column. */
#define COLUMN_ROWS 8

typedef struct {
  /* For each lane, as a share of @peak:
   * out = gain sum + magnitude |sum| + centre source + bias. */
  float gain[4], magnitude[4], centre[4], bias[4];
  unsigned short black[4];
  unsigned short keep[4]; /* all ones where the source is copied instead */
  unsigned char plain;    /* gain and bias are all there is to it */
  unsigned char weights;
  unsigned char gradient; /* sum is the length of two sums */
  unsigned char separable;

  unsigned mask; /* a sample's bits */
  int shift;
  float peak;

  unsigned src_offset, src_pitch, dst_offset, dst_pitch; /* bytes */
  int width;                                             /* pixels in a row */
  int samples, rows;
  int border;
  int x0, y0, x1, y1; /* the samples to write; x0 is a multiple of RUN */

  int taps_x, taps_y, anchor_x, anchor_y;
  float down_sums[2]; /* of the vertical taps for even and odd samples */
  int second_taps; /* where the vertical ones, or a gradient's second, start */

  /* Floats between two passes: the sample at which its rows begin, and their
   * length. */
  int scratch_x, scratch_pitch;
} GstClconvParams;
