/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What every convolution kernel knows of a plane's lanes and of taps.
 *
 * STEP_EVEN, STEP_ODD  samples from an even or odd sample to its component's
 *                      next; they differ only in packed 4:2:2
 * ALIGNED              0 if quads may be unaligned, or end past the buffer
 * TAP_SPACE            optional: __constant, for taps that fit there */

#pragma once

#include "common/weights.h"

#ifndef TAP_SPACE
#define TAP_SPACE __global
#endif

typedef GstClconvParams Params;

#define MIN_STEP (STEP_EVEN < STEP_ODD ? STEP_EVEN : STEP_ODD)
#define MAX_STEP (STEP_EVEN > STEP_ODD ? STEP_EVEN : STEP_ODD)
#define STEP_OF(sample) ((sample) % 2 ? STEP_ODD : STEP_EVEN)
#define TWO_STEPS (STEP_EVEN != STEP_ODD)

/* Luma and chroma that share a row each have taps of their own. */
#if TWO_STEPS
typedef float2 Tap;
#define TAP_OF(tap, sample) ((sample) % 2 ? (tap).y : (tap).x)
#define TAP_QUAD(tap) ((tap).xyxy)
#else
typedef float Tap;
#define TAP_OF(tap, sample) (tap)
#define TAP_QUAD(tap) ((float4) (tap))
#endif

#define CONVOLUTION_ARGS \
  __global const uchar *restrict src, __global uchar *restrict dst, \
      TAP_SPACE const Tap *restrict taps, __global float4 *restrict scratch, \
      const Params params

/* A per-lane table as it applies to four samples from @x, a multiple of 4. */
#if STEP_EVEN == 3
#define PHASE(x) (((x) % 3 + 3) % 3)
#define LANES(type, table, x) \
  (PHASE (x) == 0          ? (type) (table[0], table[1], table[2], table[0]) \
          : PHASE (x) == 1 ? (type) (table[1], table[2], table[0], table[1]) \
                           : (type) (table[2], table[0], table[1], table[2]))
#else
#define LANES(type, table, x) ((type) (table[0], table[1], table[2], table[3]))
#endif

/* The sample of a row that stands for @sample, or -1 for black. Its component
 * has @size samples, @step apart. */
INLINE int
map_lane (int sample, int step, int size, int border)
{
  int first = step == 3 ? (sample % 3 + 3) % 3 : sample & (step - 1);
  int index = map_index ((sample - first) / step, size, border);

  return index < 0 ? -1 : index * step + first;
}

INLINE int
map_sample (int sample, const Params *p)
{
  if ((uint) sample < (uint) (p->width * MIN_STEP))
    return sample;

  int step = STEP_OF (sample);

  return map_lane (sample, step,
      step == MIN_STEP ? p->width : (p->width + 1) / 2, p->border);
}
