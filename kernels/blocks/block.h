/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sixteen outputs along one axis, for sixteen rows or columns side by side.
 *
 *             | rim  | block | block | ... | loose | rim  |   inputs
 *   output 0  ######################################.
 *   output 8     .####################################
 *   output 15       .######################################
 *
 * All of them reach the inputs between the rims, by taps so smooth that those
 * inputs add up to a polynomial of the output's place. A block's part in its
 * terms follows from the block's moments, which are taken only once. No input
 * is ever taken out of a sum again, so nothing drifts, and a sum of zeros is
 * zero. */

#pragma once

#include "blocks/params.h"
#include "strip/strip.h"

typedef GstClconvBlocksAxis Axis;
typedef GstClconvBlocksTable Table;
typedef __global float16 *Vectors;

INLINE __global const float *
values_of (__global const Table *table)
{
  return (__global const float *) (table + 1);
}

INLINE void
take_moments (Vectors moments, const float16 *inputs, int terms,
    __global const Table *table)
{
  float16 even[8], odd[8];

  UNROLL
  for (int j = 0; j < 8; j++) {
    even[j] = inputs[j] + inputs[15 - j];
    odd[j] = inputs[j] - inputs[15 - j];
  }
  moments[0] = ((even[0] + even[1]) + (even[2] + even[3])) +
      ((even[4] + even[5]) + (even[6] + even[7]));

  NO_UNROLL
  for (int t = 1; t < terms; t += 2) {
    float16 sums[2] = { 0.0f, 0.0f };

    UNROLL
    for (int j = 0; j < 8; j++) {
      sums[0] += table->basis[t][j] * odd[j];
      sums[1] += table->basis[min (t + 1, terms - 1)][j] * even[j];
    }
    moments[t] = sums[0];
    if (t + 1 < terms)
      moments[t + 1] = sums[1];
  }
}

/* Adds @count vectors to each of @terms sums, with a factor for each pair.
 * Adding four at a time hides the latency, and rounds less. */
INLINE void
add_to_terms (float16 *sums, int terms, Vectors from, int step, int count,
    __global const float *factors)
{
  NO_UNROLL
  for (; count >= 4; count -= 4, from += 4 * step, factors += 4 * terms) {
    UNROLL
    for (int t = 0; t < terms; t++) {
      float16 part = factors[t] * from[0];

      UNROLL
      for (int j = 1; j < 4; j++)
        part += factors[j * terms + t] * from[j * step];
      sums[t] += part;
    }
  }
  NO_UNROLL
  for (; count > 0; count--, from += step, factors += terms) {
    UNROLL
    for (int t = 0; t < terms; t++)
      sums[t] += factors[t] * *from;
  }
}

INLINE void
find_terms (float16 *result, int terms, Vectors moments, Vectors loose,
    int step, __global const Axis *axis, __global const float *factors)
{
  float16 sums[BLOCKS_MAX_TERMS];

  clear_sums (sums, terms);
  add_to_terms (sums, terms, moments, 1, axis->blocks * terms, factors);
  add_to_terms (sums, terms, loose, step, axis->loose,
      factors + axis->blocks * terms * terms);
  UNROLL
  for (int t = 0; t < terms; t++)
    result[t] = sums[t];
}

INLINE void
start_from_polynomial (float16 *sums, Vectors moments, Vectors loose, int step,
    __global const Axis *axis, __global const Table *table)
{
  __global const float *factors = values_of (table) + axis->factors;
  float16 terms[BLOCKS_MAX_TERMS];

#define CASE(count) \
  case count: \
    find_terms (terms, count, moments, loose, step, axis, factors); \
    break

  /* With a constant count, the sums stay in registers. */
  switch (axis->terms) {
    CASE (1);
    CASE (2);
    CASE (3);
    CASE (4);
    CASE (5);
    CASE (6);
    default:
      CASE (BLOCKS_MAX_TERMS);
  }

  UNROLL
  for (int i = 0; i < 16; i++)
    sums[i] = terms[0];
  NO_UNROLL
  for (int t = 1; t < axis->terms; t++) {
    UNROLL
    for (int i = 0; i < 16; i++)
      sums[i] += table->basis[t][i] * terms[t];
  }
}

/* Where the taps are too few to be smooth, every input is loose. */
INLINE void
start_from_taps (float16 *sums, Vectors loose, int step, int count,
    __global const float *taps)
{
  clear_sums (sums, 16);
  NO_UNROLL
  for (int j = 0; j < count; j++) {
    UNROLL
    for (int i = 0; i < 16; i++)
      sums[i] += taps[16 + j - i] * loose[j * step];
  }
}

INLINE void
add_rims (float16 *sums, Vectors first, Vectors last, int step,
    __global const float *taps)
{
  UNROLL
  for (int j = 0; j < 16; j++) {
    UNROLL
    for (int k = 0; k <= j; k++) {
      sums[j - k] += taps[k] * first[j * step];
      sums[15 - j + k] += taps[k] * last[(15 - j) * step];
    }
  }
}

/* The same where each tap but the outermost is a ratio of the one before. */
INLINE void
add_geometric_rims (float16 *sums, Vectors first, Vectors last, int step,
    __global const Axis *axis)
{
  float16 after = 0.0f, before = 0.0f;

  UNROLL
  for (int i = 0; i < 16; i++) {
    float16 early = first[(15 - i) * step], late = last[i * step];

    sums[15 - i] += axis->edge * early;
    sums[i] += axis->edge * late;
    if (i > 0) {
      sums[15 - i] += axis->level * after;
      sums[i] += axis->level * before;
    }
    after = i > 0 ? after * axis->ratio + early : early;
    before = i > 0 ? before * axis->ratio + late : late;
  }
}

/* @first is the first rim, and @loose the loose inputs and the last rim. Their
 * vectors lie @step apart, as do those of @out. */
SHARED void
filter_block (Vectors out, Vectors first, Vectors moments, Vectors loose,
    int step, __global const Axis *axis, __global const Table *table)
{
  __global const float *taps = values_of (table) + axis->taps;
  Vectors last = loose + axis->loose * step;
  float16 sums[16];

  if (axis->terms)
    start_from_polynomial (sums, moments, loose, step, axis, table);
  else
    start_from_taps (sums, loose, step, axis->loose, taps);

  if (axis->level != 0)
    add_geometric_rims (sums, first, last, step, axis);
  else
    add_rims (sums, first, last, step, taps);

  UNROLL
  for (int i = 0; i < 16; i++)
    out[i * step] = sums[i];
}
