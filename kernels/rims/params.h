/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the host and the rims kernels share. block.h explains the terms. */

#pragma once

#define RIMS_MAX_BLOCK 65
#define RIMS_MAX_TERMS 8
#define RIMS_MAX_ORDER 6
#define RIMS_MAX_FACTORS 384
#define RIMS_MOMENTS_GROUP 64

/* Taps that are applied one by one come in bunches, padded with zeros. */
#define RIMS_BUNCH 8

/* How many blocks lie between the rims, and how much longer than a block each
 * rim is. */
#define RIMS_MIDDLE(reach, block) (2 * (reach) / (block) -1)
#define RIMS_BEFORE(reach, block) (2 * (reach) % (block) / 2)
#define RIMS_AFTER(reach, block) ((2 * (reach) % (block) + 1) / 2)

/* The taps of one axis. Its size is a multiple of 16 bytes. */
typedef struct {
  /* 2 terms for each block of the middle, or else the taps themselves. */
  float factors[RIMS_MAX_FACTORS];
  float feedback[RIMS_MAX_ORDER], weights[RIMS_MAX_ORDER];
  int block, terms, order, padding;
} GstClconvRimsTaps;

typedef struct {
  GstClconvRimsTaps down, across[2]; /* for even and odd samples */
} GstClconvRimsTable;

/* The scratch buffer holds the rows between the two passes, and after them the
 * moments of the columns. */
typedef struct {
  int top;        /* the first of those rows, where a block starts */
  int blocks;     /* how many blocks they make */
  int moments_at; /* in units of 16 bytes */

  int left;    /* the sample at which the first group across starts */
  int chunks;  /* for each group */
  int margin;  /* samples that it loads on either side of them */
  int moments; /* blocks that it has room for, even and odd ones each */

  unsigned short reach_down, reach_across[2];
} GstClconvRimsParams;

/* The factor of place^@power in polynomial @index of the basis; @index - @power
 * is even. Each is the derivative of the next, and the one after the last is
 * Chebyshev's, which makes what @terms of them leave out least. */
static inline float
rims_basis (int terms, int index, int power)
{
  float factor = 1.0f;

  for (int k = 1; k < RIMS_MAX_TERMS; k++) {
    if (k <= power)
      factor /= (float) k;
    if (2 * k <= index - power)
      factor /= (float) (4 * k * (k - terms));
  }
  return factor;
}
