/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The arguments of pairs.cl, which the host includes too. */

#pragma once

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
