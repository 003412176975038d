/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What blocks.cl is told. The host includes this too. */

#pragma once

/* Samples to a block, which is also a vector. */
#define BLOCKS_SIZE 16

/* The most terms of a block's polynomial. */
#define BLOCKS_MAX_TERMS 8

/* Samples of a row that are finished at once: whole blocks of any lanes. */
#define BLOCKS_PIECE 192

/* Floats from one row of a finished piece to the next. */
#define BLOCKS_PIECE_PITCH (BLOCKS_PIECE + 16)

/* The most rows that a block down reads itself. */
#define BLOCKS_MAX_INPUTS 160

/* Vectors side by side whose moments down are taken together. */
#define BLOCKS_COLUMNS 8

/* Samples after which the lanes of any plane repeat. */
#define BLOCKS_LANES 12

/* Vectors in an item's scratch; see Item in blocks.cl. */
#define BLOCKS_OWN_SIZE(line, others) \
  (BLOCKS_PIECE + BLOCKS_PIECE_PITCH + 2 * BLOCKS_MAX_INPUTS + BLOCKS_LANES + \
      (line) + (others) + (line) / 8)

/* One axis' taps; see filter/gstclconvblockfit.h. */
typedef struct {
  int reach, terms, blocks, loose;
  float edge, level, ratio;         /* of a geometric rim; else level is 0 */
  int taps, factors, loose_factors; /* where they are in the table's values */
} GstClconvBlocksAxis;

/* The kernel's taps argument. Floats follow it. */
typedef struct {
  GstClconvBlocksAxis down, across[2]; /* for even and odd samples */
  float basis[BLOCKS_MAX_TERMS][BLOCKS_SIZE];
} GstClconvBlocksTable;

typedef struct {
  int prepares; /* this launch only finds the polynomials down */
  int from, to; /* the samples of a row that are filtered down */

  /* The scratch holds those polynomials by bands, then each item's own part. */
  int own_start, own_size; /* vectors */
  int line_x, line_length; /* the samples in an item's line */
  int moments;             /* vectors of an item's moments */
  int polynomials;         /* and of each component's polynomials across */
} GstClconvBlocksParams;
