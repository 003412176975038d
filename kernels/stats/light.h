/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The light of each pixel's brightest primary, in nits, by ITU-R BT.2100. */

#pragma once

#include "stats/survey_common.h"

#define LN_2 0.69314718f

/* These two are good to a few parts in a million, which is plenty, and much
 * cheaper than the built-in ones. The native ones promise no accuracy. */

/* For @x above zero, as 2^exponent times a number near 1. */
INLINE float16
quick_log (float16 x)
{
  int16 exponent = (as_int16 (x) - as_int (0.70710678f)) >> 23;
  float16 near_one = as_float16 (as_int16 (x) - exponent * (1 << 23));
  float16 t = (near_one - 1.0f) / (near_one + 1.0f), t2 = t * t;

  return CONVERT (exponent, float16) * LN_2 +
      t * (2.0f + t2 * (2.0f / 3 + t2 * (2.0f / 5)));
}

/* e^x - 1, for @x near zero. */
INLINE float16
small_expm1 (float16 x)
{
  return x *
      (1.0f +
          x * (1.0f / 2 + x * (1.0f / 6 + x * (1.0f / 24 + x * (1.0f / 120)))));
}

/* For @x from -80 to 80. */
INLINE float16
quick_exp (float16 x)
{
  int16 exponent = CONVERT (x * (1 / LN_2) + 127.5f, int16);
  float16 rest = x - CONVERT (exponent - 127, float16) * LN_2;

  return (1.0f + small_expm1 (rest)) * as_float16 (exponent << 23);
}

INLINE float16
greater (float16 a, float16 b)
{
  return a > b ? a : b;
}

INLINE float16
up_to_one (float16 x)
{
  return x < 1.0f ? x : (float16) 1.0f;
}

/* The standard's formula, in terms of p - 1, where p = signal^(1 / m2): p is so
 * near 1 that floats would lose the differences with it. */
INLINE float16
pq_nits (float16 signal)
{
  const float m1 = 2610.0f / 16384, m2 = 2523.0f / 32;
  const float c1 = 3424.0f / 4096, c3 = 2392.0f / 128;
  const float darkest = 1e-6f; /* a billionth of a nit */
  float16 q = small_expm1 (
      quick_log (up_to_one (greater (signal, darkest))) * (1 / m2));
  float16 ratio = (1 - c1 + q) / (1 - c1 - c3 * q);

  return signal > darkest ? 10000 * quick_exp (quick_log (ratio) * (1 / m1))
                          : (float16) 0;
}

/* The scene's light, from 0 to 1. */
INLINE float16
hlg_scene (float16 signal)
{
  const float a = 0.17883277f, b = 0.28466892f, c = 0.55991073f;
  float16 e = up_to_one (greater (signal, 0));

  return e <= 0.5f ? e * e * (1.0f / 3)
                   : (quick_exp ((e - c) * (1 / a)) + b) * (1.0f / 12);
}

/* On a display of 1000 nits, whose system gamma is 1.2. */
INLINE float16
hlg_nits (float16 red, float16 green, float16 blue)
{
  float16 r = hlg_scene (red), g = hlg_scene (green), b = hlg_scene (blue);
  float16 luminance = 0.2627f * r + 0.6780f * g + 0.0593f * b;

  return 1000 * quick_exp (0.2f * quick_log (luminance + 1e-30f)) *
      greater (r, greater (g, b));
}

INLINE float16
load_signal (__global const Samples *current, Plane plane, uint x, uint y,
    float zero, float scale)
{
  Samples v = load_vector (find_row (current, plane, y) + (x >> plane.sub_x));

  return (CONVERT (spread_chroma (v, x, plane.sub_x), float16) - zero) * scale;
}

INLINE float16
find_nits (__constant Survey *survey, __global const Samples *current, uint x,
    uint y, Colours colours)
{
  float black = survey->floor, scale = colours.scale;
  float16 r = load_signal (current, survey->planes[0], x, y, black, scale);
  float16 g = r, b = r;

  if (survey->has_chroma) {
    float neutral = 1 << (survey->depth - 1);
    float16 u = load_signal (current, survey->planes[1], x, y, neutral, 1);
    float16 v = load_signal (current, survey->planes[2], x, y, neutral, 1);

    r += colours.r_v * v;
    g += colours.g_u * u + colours.g_v * v;
    b += colours.b_u * u;
  } else if (survey->luma != 0) {
    g = load_signal (current, survey->planes[1], x, y, black, scale);
    b = load_signal (current, survey->planes[2], x, y, black, scale);
  }
  return colours.hlg ? hlg_nits (r, g, b)
                     : pq_nits (greater (r, greater (g, b)));
}

/* A run's sum as an integer, so that the total does not depend on the order,
 * and its greatest value's bits, which sort as the values do. */
INLINE Moments
sum_up_light (float16 sums, float16 peaks)
{
  float8 sum8 = sums.lo + sums.hi;
  float4 sum = sum8.lo + sum8.hi;
  uint8 peak8 = max (as_uint8 (peaks.lo), as_uint8 (peaks.hi));
  uint4 peak = max (peak8.lo, peak8.hi);
  Moments run = {
    .sum = (ulong) ((sum.x + sum.y + sum.z + sum.w) * LIGHT_STEPS + 0.5f),
    .max = max (max (peak.x, peak.y), max (peak.z, peak.w)),
  };

  return run;
}

__kernel void
measure_light (MEASURE_ARGUMENTS, __local Moments *tree, Colours colours)
{
  __global const Samples *current = HISTORY (current);
  Plane plane = survey->planes[0];
  uint per_row = runs_per_row (plane);
  Moments all = no_moments ();

  FOR_MY_RUNS (run, per_row * plane.height)
  {
    uint y = run / per_row, x = (run - y * per_row) * RUN_LENGTH;
    float16 sums = 0, peaks = 0;

    for (uint i = 0; i < RUN_LENGTH && x < plane.pitch; i++, x++) {
      int16 inside = (int16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
                         15) < (int) (plane.width - 16 * x);
      float16 nits = as_float16 (
          as_int16 (find_nits (survey, current, x, y, colours)) & inside);

      sums += nits;
      peaks = greater (peaks, nits);
    }
    all = merge_moments (all, sum_up_light (sums, peaks));
  }

#if !STRIP
  all = reduce_moments (all, tree);
#endif
  if (get_local_id (0) == 0) {
    add_wide (RESULT (Light)->sum.words, all.sum);
    atomic_max (&RESULT (Light)->peak, all.max);
  }
}
