/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The arguments of pairs.cl, which the host includes too. */

#pragma once

/* Samples that an item takes at once. */
#define PAIRS_RUN 8

/* One component of a plane. */
typedef struct {
  unsigned offset, pitch, step; /* bytes */
  int width, height;
} GstClconvChannel;

typedef struct {
  /* An alpha or a coverage that has no width does not count. */
  GstClconvChannel colour, alpha, coverage, pairs;
  unsigned mask;
  int shift;
  int spare_bits; /* below a colour, in its 16 */
  int sub_x, sub_y;
  unsigned alpha_factor, alpha_shift; /* make a sum of alphas fill 16 bits */
  int x0, y0, x1;                     /* x0 is a multiple of PAIRS_RUN */
} GstClconvPairParams;
