/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the two walks of strip.cl share: sums of taps over vectors of 16 floats.
 */

#pragma once

#include "common/lanes.h"
#include "common/vectors.h"
#include "strip/params.h"

/* Vectors side by side in a vertical sum: enough sums to hide the latency of a
 * multiply-add, and few enough to stay in registers. */
#if defined(__AVX512F__)
#define WIDE 2
#else
#define WIDE 1
#endif
#define COLUMN_SUMS (STRIP_ROWS * WIDE)
#define RUN_SUMS (STRIP_STEP / 16)

#define TAP_VECTOR(tap) \
  ((float16) (TAP_QUAD (tap), TAP_QUAD (tap), TAP_QUAD (tap), TAP_QUAD (tap)))
#define LANE_VECTOR(type, table, x) \
  ((type##16) (LANES (type##4, table, x), LANES (type##4, table, x + 4), \
      LANES (type##4, table, x + 8), LANES (type##4, table, x + 12)))

/* The per-lane parameters, for a vector that starts at a given sample. */
typedef struct {
  float16 gain, magnitude, centre, bias; /* in code values */
  float16 stored_bias;                   /* in samples as they are stored */
  Samples black, keep;
  bool direct; /* in every lane, the output is sum and bias, or else kept */
  bool keeps;
} Lanes;

#define PHASES (STEP_EVEN == 3 ? 3 : 1)
#define LANES_AT(x) (&lanes[((x) % PHASES + PHASES) % PHASES])

INLINE void
init_lanes (Lanes *lanes, const Params *p)
{
  bool direct = true, keeps = false;

  for (int i = 0; i < 4; i++) {
    keeps |= p->keep[i] != 0;
    direct &= p->keep[i] ||
        (fabs (p->gain[i] * p->mask - 1) < 1e-6f && p->magnitude[i] == 0 &&
            p->centre[i] == 0);
  }
  for (int x = 0; x < PHASES; x++) {
    lanes[x].direct = direct;
    lanes[x].keeps = keeps;
    lanes[x].gain = LANE_VECTOR (float, p->gain, x) * p->peak;
    lanes[x].magnitude = LANE_VECTOR (float, p->magnitude, x) * p->peak;
    lanes[x].centre = LANE_VECTOR (float, p->centre, x) * p->peak;
    lanes[x].bias = LANE_VECTOR (float, p->bias, x) * p->peak;
    lanes[x].stored_bias = lanes[x].bias * (1 << p->shift);
    lanes[x].black = TO_SAMPLES (LANE_VECTOR (uint, p->black, x));
    lanes[x].keep = TO_SAMPLES (LANE_VECTOR (uint, p->keep, x));
  }
}

/* Only layouts of two or four lanes can hold an alpha. */
#define HAS_WEIGHTS(p) (!TWO_STEPS && STEP_EVEN % 2 == 0 && (p)->weights)

/* Where the alpha is, unless it is first. */
#define WEIGHTS_LATER (STEP_EVEN == 2 ? WEIGHTS_ODD : WEIGHTS_LAST)

INLINE float16
to_floats (Samples samples, const Params *p)
{
  int16 values = CONVERT (samples, int16);

  return CONVERT (SAMPLE_SIZE == 1 ? values : values & (int) p->mask, float16);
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

/* Pieces of rows are too short for the hardware to see them coming. This asks
 * for STRIP_STEP samples, which need not exist. */
INLINE void
prefetch_run (__global const uchar *plane, uint row, int x)
{
  UNROLL
  for (int i = 0; i < STRIP_STEP * SAMPLE_SIZE; i += CACHE_LINE)
    PREFETCH (plane + row + (x * SAMPLE_SIZE + i));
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
