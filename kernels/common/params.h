/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernel arguments. The host includes this too, so it has only 32-bit scalars.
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

/* Rows that a box filter sums ahead of time, and that one item walks. */
#define BOX_BLOCK 32

/* Entries of the local running sum along a row of a box filter. */
#define BOX_SPAN 6144
#define BOX_GROUP 256

/* Samples to a step along a strip, and rows to a step down it. */
#define STRIP_STEP 64
#define STRIP_ROWS 4

/* The most taps on an axis for which strip.cl walks along bands. */
#define BAND_TAPS 15

typedef struct {
  /* For each lane, as a share of @peak:
   * out = gain sum + magnitude |sum| + centre source + bias. */
  float gain[4], magnitude[4], centre[4], bias[4];
  unsigned black[4];
  unsigned keep[4]; /* all ones where the source is copied instead */
  int plain;        /* gain and bias are all there is to it */
  int weights;
  int gradient; /* sum is the length of two sums */
  int separable;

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
   * length. For strips, see strip.cl. */
  int scratch_x, scratch_pitch;
  int strip_width, strip_rows, strip_scratch, strip_bands;

  /* A box has 2 anchor + 1 taps of 1 between two of box_edge, and its sum is
   * multiplied by box_scale. The rest is for the horizontal pass: the lane that
   * it filters, black in fixed point, and the outputs of one group. */
  float box_edge, box_scale;
  int box_lane;
  unsigned box_black;
  int box_span;
} GstClconvParams;

/* One component of a plane. */
typedef struct {
  unsigned offset, pitch, step; /* bytes */
  int width, height;
} GstClconvChannel;

typedef struct {
  GstClconvChannel colour, alpha, pairs;
  unsigned mask;
  int shift;
  int sub_x, sub_y;
  unsigned alpha_divisor; /* makes a sum of alphas fit 16 bits */
  int x0, y0, x1, y1;
} GstClconvPairParams;

typedef struct {
  unsigned offset, pitch;
  int samples, rows, lanes;
  int padding; /* a sample inside the row that is no part of the picture */
  int first_group, row_groups;
  int first_partial;
} GstClconvMomentsPlane;

typedef struct {
  GstClconvMomentsPlane planes[4];
  int max_lanes;
  unsigned mask;
  int shift;
} GstClconvMomentsParams;
