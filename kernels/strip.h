/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the two walks of strip.cl share: sums of taps over vectors of 16 floats,
 * and the way from samples to floats and back. */

#pragma once

#include "lanes.h"
#include "vectors.h"

/* Vectors side by side in a vertical sum: enough sums to hide the latency of a
 * multiply-add, and few enough to stay in registers. */
#if defined(__AVX512F__)
#define WIDE 2
#else
#define WIDE 1
#endif
#define COLUMN_SUMS (STRIP_ROWS * WIDE)
#define RUN_SUMS (STRIP_STEP / 16)

#define NO_UNROLL _Pragma ("nounroll")

#define CACHE_LINE 64
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch ((const void *) (size_t) (address))
#else
#define PREFETCH(address)
#endif

#define TAP_VECTOR(tap) \
  ((float16) (TAP_QUAD (tap), TAP_QUAD (tap), TAP_QUAD (tap), TAP_QUAD (tap)))
#define LANE_VECTOR(type, table, x) \
  ((type##16) (LANES (type##4, table, x), LANES (type##4, table, x + 4), \
      LANES (type##4, table, x + 8), LANES (type##4, table, x + 12)))

/* The per-lane parameters, for a vector that starts at a given sample. */
typedef struct {
  float16 gain, magnitude, centre, bias; /* in code values */
  Samples black, keep;
} Lanes;

#define PHASES (STEP_EVEN == 3 ? 3 : 1)
#define LANES_AT(x) (&lanes[((x) % PHASES + PHASES) % PHASES])

INLINE void
init_lanes (Lanes *lanes, const Params *p)
{
  for (int x = 0; x < PHASES; x++) {
    lanes[x].gain = LANE_VECTOR (float, p->gain, x) * p->peak;
    lanes[x].magnitude = LANE_VECTOR (float, p->magnitude, x) * p->peak;
    lanes[x].centre = LANE_VECTOR (float, p->centre, x) * p->peak;
    lanes[x].bias = LANE_VECTOR (float, p->bias, x) * p->peak;
    lanes[x].black = TO_SAMPLES (LANE_VECTOR (uint, p->black, x));
    lanes[x].keep = TO_SAMPLES (LANE_VECTOR (uint, p->keep, x));
  }
}

INLINE float16
weights_of_vector (float16 samples, int weights)
{
  return (float16) (weights_of (samples.lo.lo, weights),
      weights_of (samples.lo.hi, weights), weights_of (samples.hi.lo, weights),
      weights_of (samples.hi.hi, weights));
}

INLINE float16
to_floats (Samples samples, const Params *p)
{
  int16 values = CONVERT (samples, int16);

  return CONVERT (SAMPLE_SIZE == 1 ? values : values & (int) p->mask, float16);
}

/* Rounds and clamps code values. */
INLINE Samples
to_samples (float16 values, const Params *p)
{
  values = values > 0.0f ? values : 0.0f;
  values = values < p->peak ? values : p->peak;

  uint16 codes = as_uint16 (values + ROUNDER);

  return TO_SAMPLES (SAMPLE_SIZE == 1 ? codes : codes << p->shift);
}

/* Sixteen floats from @from, each moved @shift places along its component. */
INLINE float16
load_shifted (__global const float *from, int shift)
{
  float16 values = LOAD_FLOATS (from + shift * STEP_EVEN);

  if (TWO_STEPS)
    values.odd = LOAD_FLOATS (from + shift * STEP_ODD).odd;
  return values;
}

/* Pieces of rows are too short for the hardware to see them coming. The bytes
 * at @row need not exist. */
INLINE void
prefetch_row (__global const uchar *plane, uint row, int first, int count)
{
  for (int i = 0; i < count * SAMPLE_SIZE; i += CACHE_LINE)
    PREFETCH (plane + row + (first * SAMPLE_SIZE + i));
}

INLINE void
clear_sums (float16 *sums, int count)
{
  UNROLL
  for (int n = 0; n < count; n++)
    sums[n] = 0.0f;
}

/* Adds the horizontal taps from @first to @end to the sums of a run of
 * STRIP_STEP samples. */
INLINE void
add_run (float16 *sums, __global const float *centre, TAP_SPACE const Tap *taps,
    int first, int end, const Params *p)
{
  NO_UNROLL
  for (int i = first; i < end; i++) {
    UNROLL
    for (int k = 0; k < RUN_SUMS; k++)
      sums[k] += TAP_VECTOR (taps[i]) *
          load_shifted (centre + 16 * k, i - p->anchor_x);
  }
}

/* Adds vector @k of a row of input to the sums of the output rows from @first
 * to @last. Row 0 takes tap @tap, and each later row the tap above. */
INLINE void
add_to_rows (float16 *sums, float16 values, int k, TAP_SPACE const Tap *taps,
    int tap, int pitch, int first, int last)
{
  UNROLL
  for (int row = 0; row < STRIP_ROWS; row++) {
    if (row >= first && row <= last)
      sums[row * WIDE + k] += TAP_VECTOR (taps[(tap - row) * pitch]) * values;
  }
}

/* Loads 16 samples, of which only @count may exist. */
INLINE Samples
load_part (__global const Sample *from, int count)
{
  if (count >= 16)
    return LOAD_SAMPLES (from);

  Sample part[16] __attribute__ ((aligned (32))) = { 0 };

  for (int i = 0; i < count; i++)
    part[i] = from[i];
  return *(Samples *) part;
}

INLINE __global Sample *
target_of (__global uchar *dst, int x, int y, const Params *p)
{
  return (__global Sample *) (dst + (p->dst_offset + y * p->dst_pitch)) + x;
}

/* Finishes and writes 16 sums, or as many as the row has left. */
INLINE void
store_vector (__global const uchar *src, __global uchar *dst, float16 sum,
    int x, int y, const Lanes *lanes, const Params *p)
{
  __global Sample *to = target_of (dst, x, y, p);
  int count = p->samples - x;
  float16 values = lanes->bias;
  Samples source = 0;

  if (!p->plain) {
    source = load_part (
        (__global const Sample *) (src + (p->src_offset + y * p->src_pitch)) +
            x,
        count);

    float16 centre = to_floats (source, p);

    if (p->weights) {
      float16 weights = weights_of_vector (sum, p->weights);

      sum = weights > MIN_WEIGHT ? sum / weights : centre;
    }
    values += as_float16 (as_int16 (sum) & INT_MAX) * lanes->magnitude;
    values += centre * lanes->centre;
  }

  Samples samples = to_samples (values + sum * lanes->gain, p);

  samples = (samples & ~lanes->keep) | (source & lanes->keep);
  if (count >= 16) {
    STORE_SAMPLES (samples, to);
  } else {
    Sample part[16] __attribute__ ((aligned (32)));

    *(Samples *) part = samples;
    for (int i = 0; i < count; i++)
      to[i] = part[i];
  }
}
