/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the two passes share: their arguments, the shape of their fits, and the
 * rows between them.
 *
 * NARROW  those rows are 16-bit fixed point, not floats
 * BLOCK   odd, so that neighbouring items use different banks of local memory
 * TERMS   of the middle's polynomials; even
 * ORDER   of the rims' recursion: 1 is a box's running sum, and 0 applies the
 *         taps one by one instead
 *
 * The last three are left out on CPUs, whose compilers take too long over
 * unrolled code. One program then takes every shape. */

#pragma once

#include "common/quads.h"
#include "rims/params.h"

#ifdef BLOCK
#define UNROLL _Pragma ("unroll")
#define UNROLL_SOME _Pragma ("unroll 4")
#define LOADS(count) (count) /* how many an item has under way */
#else
#define UNROLL _Pragma ("unroll 1")
#define UNROLL_SOME UNROLL
#define LOADS(count) 2
#define BLOCK (axis->taps->block)
#define TERMS (axis->taps->terms)
#define ORDER (axis->taps->order)
#endif

#define MIDDLE (ORDER ? RIMS_MIDDLE (axis->reach, BLOCK) : 0)
#define BEFORE RIMS_BEFORE (axis->reach, BLOCK)
#define AFTER RIMS_AFTER (axis->reach, BLOCK)

/* Other items write @shared, so restrict would let its loads cross barriers. */
#define RIMS_ARGS \
  __global const uchar *restrict src, __global uchar *restrict dst, \
      __global const GstClconvRimsTable *restrict table, \
      __global float4 *restrict scratch, __local float4 *shared, \
      const Params params, const GstClconvRimsParams rims

typedef struct {
  __global const GstClconvRimsTaps *taps;
  int reach;
  float feedback[RIMS_MAX_ORDER], weights[RIMS_MAX_ORDER];
} Axis;

INLINE Axis
make_axis (__global const GstClconvRimsTaps *taps, int reach)
{
  Axis axis = { taps, reach };

  UNROLL
  for (int k = 0; k < RIMS_MAX_ORDER; k++) {
    axis.feedback[k] = taps->feedback[k];
    axis.weights[k] = taps->weights[k];
  }
  return axis;
}

/* Beyond each edge, and up to the next fold, a border other than black takes
 * index i from @slope i plus @low or @high. That is quicker than map_index().
 */
typedef struct {
  int slope, low, high;
} Fold;

INLINE Fold
make_fold (int size, int border)
{
  int slope = border == BORDER_WRAP             ? 1
      : border == BORDER_REPLICATE || size == 1 ? 0
                                                : -1;
  int shift = border == BORDER_WRAP ? size : -(border == BORDER_REFLECT);

  return slope ? (Fold){ slope, shift, (1 - slope) * (size - 1) - shift }
               : (Fold){ 0, 0, size - 1 };
}

#if NARROW
typedef ushort Between;
typedef ushort4 BetweenQuad;

/* A fit's error can take a sum a little below zero. */
#define ZERO (ROUNDER + 16)

/* The fixed-point steps in a stored sample's unit are a power of two. */
#define FIXED_BITS(p) (clz ((p)->mask) - 16)

INLINE Between
to_between (float sum, const Params *p)
{
  return as_uint (sum * (1 << FIXED_BITS (p)) + ZERO);
}

INLINE float4
from_between (ushort4 values, const Params *p)
{
  float unit = as_float (as_uint (1.0f) - (FIXED_BITS (p) << 23));

  return as_float4 (convert_uint4 (values) | as_uint (ROUNDER)) * unit -
      ZERO * unit;
}
#else
typedef float Between;
typedef float4 BetweenQuad;
#define to_between(sum, p) (sum)
#define from_between(values, p) (values)
#endif
