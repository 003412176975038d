/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From a cell's sums to its samples. Lanes are not fixed at build time, since
 * every stream builds this program in case it is switched to. */

#pragma once

#include "common/vectors.h"
#include "common/weights.h"
#include "pixelate/params.h"

typedef GstClconvParams Params;
typedef GstClconvPixelateParams Grid;

#define PIXELATE_ARGS \
  __global const uchar *restrict src, __global uchar *restrict dst, \
      __global const uchar *unused, __global float4 *scratch, \
      const Params params, const Grid grid

#define SOURCE_ROW(y) \
  ((__global const Sample *) (src + (p->src_offset + (y) *p->src_pitch)))
#define TARGET_ROW(y) \
  ((__global Sample *) (dst + (p->dst_offset + (y) *p->dst_pitch)))

#define HAS_TWO_LUMAS(g) ((g)->luma_lane < 4)

/* The units in a row. */
INLINE int
count_units (const Params *p, const Grid *g)
{
  return HAS_TWO_LUMAS (g) ? (p->width + 1) / 2 : p->width;
}

/* The stored means of the cell in @column and @row of the whole grid. */
INLINE uint4
find_means (float4 sums, int column, int row, const Params *p, const Grid *g)
{
  int left = column * g->cell_x;
  int height = min ((int) g->cell_y, p->rows - row * g->cell_y);
  float4 counts = height * min ((int) g->cell_x, count_units (p, g) - left);

  if (HAS_TWO_LUMAS (g)) {
    float pixels = height * min (2 * g->cell_x, p->width - 2 * left);
    int4 is_luma = (int4) (0, 1, 0, 1) == g->luma_lane;

    sums = is_luma ? sums + sums.zwxy : sums;
    counts = is_luma ? pixels : counts;
  } else if (p->weights) {
    counts =
        alpha_lanes (p->weights).s0123 ? counts : weights_of (sums, p->weights);
  }

  /* Lanes that the plane lacks may hold anything. */
  float4 means = sums / counts * (p->peak / p->mask) + (0.5f + 0x1p-10f);

  return as_uint4 (CONVERT (means > 0.0f ? means : 0.0f, int4)) << p->shift;
}
