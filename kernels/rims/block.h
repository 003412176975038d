/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A smooth row of taps applied to a block of outputs, in time that hardly
 * depends on how many taps there are.
 *
 *             rim                  middle                   rim
 *   inputs   <-------+--|--------|--------|--------|--+------->
 *                before                            after
 *   outputs                      |--------|
 *                                  BLOCK
 *
 * Every output reaches all of the middle. There the taps are a polynomial in
 * the places of input and output, so an input block counts only through its
 * moments, which are summed once for all who need them.
 *
 * Each output reaches a different part of the rims. A recursion whose response
 * is the outermost taps runs outwards along each, and passes the end of every
 * output's reach in turn.
 *
 * Nothing is added that must be taken away again. A sum is therefore accurate
 * however small it is beside its neighbours, as dividing by alpha needs, and
 * is zero where all within reach is.
 *
 * Includers first define Line, sample_at() and MOMENT_SPACE. */

#pragma once

#include "rims/common.h"

#define HALF (BLOCK / 2)
#define PAIRS (TERMS / 2)

/* Adds the two samples at @distance on either side of a block's centre. Once
 * unrolled, the powers of their place are constants. */
INLINE void
add_to_moments (
    float *moments, const Axis *axis, int distance, float left, float right)
{
  float power = 1.0f;

  UNROLL
  for (int k = 0; k < TERMS; k++, power *= (float) distance / HALF)
    moments[k] += power * (k % 2 ? right - left : right + left);
}

/* Two of the @moments of powers, as moments of the basis. */
INLINE float2
pair_moments (const float *moments, const Axis *axis, int pair)
{
  float2 sum = 0.0f;

  UNROLL
  for (int k = 0; k < PAIRS; k++) {
    if (k > pair)
      continue;
    sum.x += rims_basis (TERMS, 2 * pair, 2 * k) * moments[2 * k];
    sum.y += rims_basis (TERMS, 2 * pair + 1, 2 * k + 1) * moments[2 * k + 1];
  }
  return sum;
}

INLINE void
sum_moments (__local float2 *to, int pair_pitch, const Axis *axis, Line block)
{
  float moments[RIMS_MAX_TERMS] = { sample_at (block, HALF) };

  UNROLL
  for (int i = 1; i <= HALF; i++)
    add_to_moments (moments, axis, i, sample_at (block, HALF - i),
        sample_at (block, HALF + i));
  UNROLL
  for (int k = 0; k < PAIRS; k++)
    to[k * pair_pitch] = pair_moments (moments, axis, k);
}

/* What the middle adds to a block, in the basis. Moments come in pairs,
 * @pair_pitch apart. The basis is such that the factor between two of its
 * polynomials depends only on the sum of their degrees. */
INLINE void
sum_middle (float *middle, const Axis *axis, MOMENT_SPACE const float2 *moments,
    int block_pitch, int pair_pitch)
{
  __global const float4 *quads = (__global const float4 *) axis->taps->factors;

  UNROLL_SOME
  for (int block = 0; block < MIDDLE; block++) {
    float factors[2 * RIMS_MAX_TERMS];

    UNROLL
    for (int i = 0; i < PAIRS; i++) {
      float4 quad = *quads++;

      factors[4 * i] = quad.x;
      factors[4 * i + 1] = quad.y;
      factors[4 * i + 2] = quad.z;
      factors[4 * i + 3] = quad.w;
    }
    UNROLL
    for (int i = 0; i < PAIRS; i++) {
      float2 pair = moments[i * pair_pitch];

      UNROLL
      for (int k = 0; k < TERMS; k++) {
        middle[k] += factors[2 * i + k] * pair.x;
        middle[k] += factors[2 * i + 1 + k] * pair.y;
      }
    }
    moments += block_pitch;
  }
}

/* Starts @sums with the @middle, in which outputs count backwards. */
INLINE void
spread_middle (float *sums, const Axis *axis, const float *middle)
{
  float polynomial[RIMS_MAX_TERMS] = { 0 };

  UNROLL
  for (int power = 0; power < TERMS; power++) {
    UNROLL
    for (int k = power; k < TERMS; k += 2)
      polynomial[power] += rims_basis (TERMS, k, power) * middle[k];
  }

  sums[HALF] = polynomial[0];
  UNROLL
  for (int distance = 1; distance <= HALF; distance++) {
    float place = (float) distance / HALF;
    float even = polynomial[TERMS - 2], odd = polynomial[TERMS - 1];

    UNROLL
    for (int k = TERMS - 4; k >= 0; k -= 2) {
      even = even * (place * place) + polynomial[k];
      odd = odd * (place * place) + polynomial[k + 1];
    }
    sums[HALF - distance] = even + odd * place;
    sums[HALF + distance] = even - odd * place;
  }
}

/* The states are a value and its differences. Earlier values, the usual choice,
 * would be too nearly equal for floats. */
INLINE void
advance (float *state, const Axis *axis, float sample)
{
  UNROLL
  for (int k = ORDER - 1; k >= 0; k--)
    sample += axis->feedback[k] * state[k];
  state[ORDER - 1] = sample;
  UNROLL
  for (int k = ORDER - 2; k >= 0; k--)
    state[k] += state[k + 1];
}

/* Adds the rim at which sample i of @line is the last that output i reaches.
 * It has @extra samples more, and runs in @direction, 1 or -1. */
INLINE void
add_rim (float *sums, const Axis *axis, Line line, int extra, int direction)
{
  int start = HALF - direction * HALF;
  float state[RIMS_MAX_ORDER] = { 0 };

  UNROLL_SOME
  for (int i = -extra; i < 0; i++)
    advance (state, axis, sample_at (line, start + direction * i));
  UNROLL
  for (int i = 0; i < BLOCK; i++) {
    int at = start + direction * i;
    float sample = sample_at (line, at);

    /* A box's last tap may be any sliver of the others. */
    if (ORDER == 1) {
      sums[at] += axis->weights[0] * state[0];
      sums[at] += axis->weights[1] * sample;
    }
    advance (state, axis, sample);
    UNROLL
    for (int k = 0; k < ORDER && ORDER > 1; k++)
      sums[at] += axis->weights[k] * state[k];
  }
}

/* For an axis too short to have rims. */
INLINE void
apply_taps (float *sums, const Axis *axis, Line line)
{
  UNROLL
  for (int i = 0; i < BLOCK; i++)
    sums[i] = 0.0f;

#pragma unroll 1
  for (int first = 0; first <= 2 * axis->reach; first += RIMS_BUNCH) {
    float samples[RIMS_MAX_BLOCK + RIMS_BUNCH];

    UNROLL
    for (int i = 0; i < BLOCK + RIMS_BUNCH - 1; i++)
      samples[i] = sample_at (line, first + i);
    UNROLL
    for (int k = 0; k < RIMS_BUNCH; k++) {
      UNROLL
      for (int i = 0; i < BLOCK; i++)
        sums[i] += axis->taps->factors[first + k] * samples[i + k];
    }
  }
}

/* The first output's first tap is at the start of @near, and its last at the
 * start of @far. */
INLINE void
filter_block (
    float *sums, const Axis *axis, const float *middle, Line near, Line far)
{
  if (ORDER == 0) {
    apply_taps (sums, axis, near);
    return;
  }
  spread_middle (sums, axis, middle);
  add_rim (sums, axis, near, BEFORE, -1);
  add_rim (sums, axis, far, AFTER, 1);
}
