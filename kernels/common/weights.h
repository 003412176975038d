/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Colour is summed times its alpha, and divided by the summed alpha. @weights
 * is one of the WEIGHTS_ values, and the first sample starts a pixel. */

#pragma once

#include "common/samples.h"

/* What an alpha of 0 weighs. Beside any other alpha it is lost in the rounding,
 * and where there is no other, the quotient is the plain blur. */
#define CLEAR_WEIGHT 0x1p-90f

/* What each of four summed samples is divided by. */
INLINE float4
weights_of (float4 samples, int weights)
{
  if (weights == WEIGHTS_FIRST)
    return (float4) (1.0f, samples.xxx);
  if (weights == WEIGHTS_LAST)
    return (float4) (samples.www, 1.0f);
  return (float4) (samples.y, 1.0f, samples.w, 1.0f);
}

/* What is summed for @samples. */
INLINE float4
weigh (float4 samples, int weights)
{
  if (weights == WEIGHTS_FIRST)
    samples.x += CLEAR_WEIGHT;
  else if (weights == WEIGHTS_LAST)
    samples.w += CLEAR_WEIGHT;
  else
    samples.odd += CLEAR_WEIGHT;
  return samples * weights_of (samples, weights);
}

/* The same two for 16 samples, in forms that become shuffles and blends. */

INLINE int16
alpha_lanes (int weights)
{
  const int16 lane = (int16) (0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);

  if (weights == WEIGHTS_ODD)
    return (lane & 1) == 1;
  return lane == (weights == WEIGHTS_FIRST ? 0 : 3);
}

INLINE float16
spread_alphas (float16 samples, int weights)
{
  if (weights == WEIGHTS_ODD)
    return samples.s1133557799bbddff;
  return weights == WEIGHTS_FIRST ? samples.s000044448888cccc
                                  : samples.s33337777bbbbffff;
}

INLINE float16
weights_of_vector (float16 samples, int weights)
{
  return alpha_lanes (weights) ? 1.0f : spread_alphas (samples, weights);
}

INLINE float16
weigh_vector (float16 samples, int weights)
{
  return (alpha_lanes (weights) ? 1.0f : samples) *
      (spread_alphas (samples, weights) + CLEAR_WEIGHT);
}
