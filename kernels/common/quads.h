/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Four samples in a word: how the tiled and naive kernels read and write.
 *
 * WEIGHTS  optional: the parameter of that name, fixed at build time
 * PTX      optional: NVIDIA's assembly may be used, where its compiler
 *          takes several instructions for the work of one */

#pragma once

#include "common/lanes.h"

#ifndef WEIGHTS
#define WEIGHTS (p->weights)
#endif

#if SAMPLE_SIZE == 1
typedef uint Quad;
#define PACK(values) as_uint (convert_uchar4 (values))
#else
typedef ulong Quad;
#define PACK(values) as_ulong (convert_ushort4 (values))
#endif

/* ROUNDER plus byte @index of @word. */
INLINE float
byte_on_rounder (uint word, uint index)
{
  uint bits = (word >> 8 * index & 0xff) | as_uint (ROUNDER);

#if PTX
  asm("prmt.b32 %0, %1, 0x4b000000, %2;"
      : "=r"(bits)
      : "r"(word), "r"(0x7650 + index));
#endif
  return as_float (bits);
}

INLINE float4
unpack (Quad quad, const Params *p)
{
#if SAMPLE_SIZE == 1
  /* GPUs convert slowly, so half of the bytes go through the adders. */
  return (float4) ((float) (quad & 0xff), byte_on_rounder (quad, 1) - ROUNDER,
      byte_on_rounder (quad, 2) - ROUNDER, (float) (quad >> 24));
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

  return WEIGHTS ? weigh (samples, WEIGHTS) : samples;
}

/* Rounds and clamps @values, in which the peak is UNIT. */
#if SAMPLE_SIZE == 1 && PTX
#define UNIT 255.0f

INLINE Quad
quantise (float4 values, const Params *p)
{
  uint quad;

  asm("{ .reg .s32 a, b, c, d, high;"
      "cvt.rni.s32.f32 a, %1; cvt.rni.s32.f32 b, %2;"
      "cvt.rni.s32.f32 c, %3; cvt.rni.s32.f32 d, %4;"
      "cvt.pack.sat.u8.s32.b32 high, d, c, 0;"
      "cvt.pack.sat.u8.s32.b32 %0, b, a, high; }"
      : "=r"(quad)
      : "f"(values.x), "f"(values.y), "f"(values.z), "f"(values.w));
  return quad;
}
#else
#define UNIT 1.0f /* GPUs clamp to it for free */

INLINE Quad
quantise (float4 values, const Params *p)
{
  uint4 codes = as_uint4 (clamp (values, 0.0f, 1.0f) * p->peak + ROUNDER);

#if SAMPLE_SIZE == 1
  /* The shifts push the other three rounders out. */
  return codes.x - as_uint (ROUNDER) + (codes.y << 8) + (codes.z << 16) +
      (codes.w << 24);
#else
  return PACK (codes) << p->shift;
#endif
}
#endif

#define FACTOR(table, x) (LANES (float4, p->table, x) * UNIT)

/* The output at @x, if the parameters are plain. */
INLINE Quad
finish_plain (float4 sum, int x, const Params *p)
{
  return quantise (sum * FACTOR (gain, x) + FACTOR (bias, x), p);
}

/* The output at @x, where the input is @source. */
INLINE Quad
finish (float4 sum, Quad source, int x, const Params *p)
{
  float4 centre = unpack (source, p);

  if (WEIGHTS)
    sum *= 1.0f / weights_of (sum, WEIGHTS);

  float4 values = sum * FACTOR (gain, x) + FACTOR (bias, x);

  values += fabs (sum) * FACTOR (magnitude, x);
  values += centre * FACTOR (centre, x);
  return bitselect (
      quantise (values, p), source, PACK (LANES (uint4, p->keep, x)));
}

INLINE __global const uchar *
source_row (__global const uchar *src, int row, const Params *p)
{
  return src + (p->src_offset + row * p->src_pitch);
}

/* The samples that stand for a quad whose even lanes are at @even and whose odd
 * ones are at @odd; -1 for black. */
INLINE int4
map_quad (int even, int odd, const Params *p)
{
  return (int4) (map_sample (even, p), map_sample (odd + 1, p),
      map_sample (even + 2, p), map_sample (odd + 3, p));
}

/* Such a quad, sample by sample, from anywhere in or beyond the picture. */
INLINE Quad
gather (__global const uchar *src, int even, int odd, int y, const Params *p)
{
  int row = map_index (y, p->rows, p->border);
  __global const Sample *samples =
      (__global const Sample *) source_row (src, max (row, 0), p);
  int4 at = map_quad (even, odd, p), safe = max (at, (int4) 0);
  uint4 values = (uint4) (samples[safe.x], samples[safe.y], samples[safe.z],
      samples[safe.w]);

  values = (at | row) < 0 ? LANES (uint4, p->black, even) : values;
  return PACK (values);
}

/* The same from the vertical pass. Columns that it left out count for nothing,
 * so any finite value will do for them. */
INLINE float4
gather_scratch (
    __global const float4 *scratch, int even, int odd, int y, const Params *p)
{
  __global const float *row =
      (__global const float *) scratch + (y - p->y0) * p->scratch_pitch;
  int4 at = map_quad (even, odd, p);
  int4 safe =
      clamp (at - p->scratch_x, (int4) 0, (int4) (p->scratch_pitch - 1));
  float4 black = unpack_weighted (PACK (LANES (uint4, p->black, even)), p) *
      (float4) (p->down_sums[0], p->down_sums[1], p->down_sums[0],
          p->down_sums[1]);

  return at < 0 ? black
                : (float4) (row[safe.x], row[safe.y], row[safe.z], row[safe.w]);
}
