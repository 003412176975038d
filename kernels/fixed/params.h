/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What fixed.cl is told. The host includes this too. */

#pragma once

#define FIXED_MAX_REACH 20

/* Samples to a step along a row. */
#define FIXED_RUN 64

/* The taps of one axis from the centre outwards, for even and odd samples in
 * turn. Each stands for a pair of samples, and is their share of 65536. */
typedef struct {
  unsigned short taps[FIXED_MAX_REACH + 1][16];
  unsigned short start[16]; /* what a sum across starts from */
} GstClconvFixedAxis;

/* The kernel's taps argument. */
typedef struct {
  GstClconvFixedAxis down, across;
} GstClconvFixedTable;

typedef struct {
  int from, to;            /* the samples of a row that are filtered down */
  int line_x, line_length; /* the samples in an item's line; whole runs */
} GstClconvFixedParams;
