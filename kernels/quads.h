/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Four samples in a word: how the tiled and naive kernels read and write.
 *
 * WEIGHTS  optional: the parameter of that name, fixed at build time */

#pragma once

#include "lanes.h"

#ifndef WEIGHTS
#define WEIGHTS (p->weights)
#endif

#define SAMPLE_BITS (8 * SAMPLE_SIZE)

#if SAMPLE_SIZE == 1
typedef uint Quad;
#define PACK(values) as_uint (convert_uchar4 (values))
#else
typedef ulong Quad;
#define PACK(values) as_ulong (convert_ushort4 (values))
#endif

INLINE float4
unpack (Quad quad, const Params *p)
{
#if SAMPLE_SIZE == 1
#ifdef MAGIC
  return as_float4 (convert_uint4 (as_uchar4 (quad)) | 0x4b000000u) - ROUNDER;
#endif
  return convert_float4 (as_uchar4 (quad));
#else
  return convert_float4 (
      as_ushort4 (as_uint2 (quad) & (p->mask | p->mask << 16)));
#endif
}

/* The values that taps apply to. */
INLINE float4
unpack_weighted (Quad quad, const Params *p)
{
  float4 samples = unpack (quad, p);

  return WEIGHTS ? samples * weights_of (samples, WEIGHTS) : samples;
}

INLINE Quad
quantise (float4 shares, const Params *p)
{
  Quad codes = PACK (as_uint4 (clamp (shares, 0.0f, 1.0f) * p->peak + ROUNDER));

  return SAMPLE_SIZE == 1 ? codes : codes << p->shift;
}

/* The output at @x, if the parameters are plain. */
INLINE Quad
finish_plain (float4 sum, int x, const Params *p)
{
  return quantise (
      sum * LANES (float4, p->gain, x) + LANES (float4, p->bias, x), p);
}

/* The output at @x, where the input is @source. */
INLINE Quad
finish (float4 sum, Quad source, int x, const Params *p)
{
  float4 centre = unpack (source, p);

  if (WEIGHTS) {
    float4 weights = weights_of (sum, WEIGHTS);

    sum = weights > MIN_WEIGHT ? sum * (1.0f / weights) : centre;
  }

  float4 shares = sum * LANES (float4, p->gain, x) + LANES (float4, p->bias, x);

  shares += fabs (sum) * LANES (float4, p->magnitude, x);
  shares += centre * LANES (float4, p->centre, x);
  return bitselect (
      quantise (shares, p), source, PACK (LANES (uint4, p->keep, x)));
}

/* Vertically filtered samples, of which the even ones are at @even and the odd
 * ones at @odd; both are multiples of 4. */
INLINE float4
load_scratch (
    __global const float4 *scratch, int even, int odd, int y, const Params *p)
{
  __global const float4 *row = scratch + (y - p->y0) * (p->scratch_pitch / 4);
  int last = p->scratch_pitch / 4 - 1;
  float4 quad = row[min ((even - p->scratch_x) / 4, last)];

  if (TWO_STEPS)
    quad.odd = row[min ((odd - p->scratch_x) / 4, last)].odd;
  return quad;
}
