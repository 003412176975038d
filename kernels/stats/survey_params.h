/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arguments and results of the survey kernels. The host includes this too, so
 * it has only 32-bit scalars. A vector is 16 samples. */

#pragma once

/* A component in the frame, and its plane in the history. There, rows are
 * padded with zeros to whole vectors. */
typedef struct {
  unsigned source; /* plane of the frame */
  unsigned first, step;
  unsigned sub_x, sub_y; /* subsampling, as shifts */
  unsigned left, top;    /* where the measured box begins, in samples */
  unsigned width, height;
  unsigned offset, pitch; /* in vectors */
} Plane;

typedef struct {
  Plane planes[5];
  unsigned n_components;
  unsigned luma; /* plane 0, or for RGB one more after the components */
  unsigned has_chroma;
  unsigned depth, shift;
  unsigned floor, span; /* luma's nominal range */
} Survey;

/* Two 64-bit sums, each as its low and high word. */
typedef struct {
  unsigned words[4];
} Tally;

typedef struct {
  unsigned still;
  Tally differences[4]; /* from the previous frame, and from the reference */
  Tally gradient;       /* these three: a sum, and the sum of squares */
  Tally motion;
  Tally laplacian;
  Tally counts; /* pixels out of range, and black; padding is both */
} Totals;

/* Which of the three buffers of the history holds what. The reference is the
 * first frame of the current still run. All zeros compare a frame with itself,
 * which is right for the first. */
typedef struct {
  unsigned current, previous, reference;
} Roles;

/* What stays on the device between launches; the histograms follow it. The
 * first launch adds to the sums, and the second moves them to the results and
 * leaves zeros, so that a frame needs no command to clear anything. */
typedef struct {
  Roles roles[2]; /* this frame's and the next one's, by turns */
  Tally differences[4];
} Ledger;

/* Rows that an item takes at a time. */
#define CROP_STACK 8
#define INTERLACE_STACK 8

/* What measure_interlace finds, in the units of its pairs. */
typedef struct {
  Tally within; /* this frame's two fields, and the previous frame's */
  Tally across; /* top with the previous bottom, and bottom with its top */
} Misfits;

/* From code values, less black or neutral, to R'G'B' from 0 to 1. */
typedef struct {
  float scale;
  float r_v, g_u, g_v, b_u;
  unsigned hlg; /* or else PQ */
} Colours;

/* To a nit. The brightest and largest frame still fits 64 bits. */
#define LIGHT_STEPS 0x1p22f

typedef struct {
  Tally sum;     /* the first of the two, in steps */
  unsigned peak; /* a float's bits, in nits */
} Light;
