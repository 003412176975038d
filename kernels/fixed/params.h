/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What fixed.cl is told. The host includes this too. */

#pragma once

#define FIXED_MAX_REACH 20

/* Samples to a step along a row, and words in the widest vector. */
#define FIXED_RUN 128
#define FIXED_WORDS 32

/* The taps of one axis from the centre outwards, each a whole vector. A tap
 * stands for a pair of samples, and is their share of 65536. */
typedef struct {
  unsigned short taps[FIXED_MAX_REACH + 1][FIXED_WORDS];
  unsigned short start[FIXED_WORDS]; /* of a sum across */
} GstClconvFixedAxis;

/* The kernel's taps argument. */
typedef struct {
  GstClconvFixedAxis down, across[2]; /* for even and odd samples */
  unsigned char keep[FIXED_RUN + 4];  /* a mask, from the first lane on */
} GstClconvFixedTable;

typedef struct {
  int keeps;
  int from, to;            /* the samples of a row that are filtered down */
  int line_x, line_length; /* the samples in an item's line */
} GstClconvFixedParams;

/* Bytes of an item's scratch: the line, its map and a spare run. */
#define FIXED_OWN_SIZE(line_length) (6 * (line_length) + FIXED_RUN)
