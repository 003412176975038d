/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sixteen outputs along one axis, for sixteen rows or columns side by side.
 *
 *             | rim | loose | block | ... | block | loose | rim |  inputs
 *   output 0  ##############################################
 *   output 8     ##############################################
 *   output 15      ##############################################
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

/* An unrolled loop of up to 8 turns. Given @end as its limit, Clang would
 * unroll it before it learns @end, and leave its arrays in memory. */
#define BELOW(index, end) \
  UNROLL \
  for (int index = 0; index < 8; index++) \
    if (index < (end))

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

/* With a constant count of terms, their sums stay in registers. */
#define FOR_TERMS(count, call) \
  switch (count) { \
    WITH_TERMS (1, call); \
    WITH_TERMS (2, call); \
    WITH_TERMS (3, call); \
    WITH_TERMS (4, call); \
    WITH_TERMS (5, call); \
    WITH_TERMS (6, call); \
    WITH_TERMS (BLOCKS_MAX_TERMS, call); \
  }
#define WITH_TERMS(count, call) \
  case count: { \
    const int terms = count; \
    call; \
  } break

/* Adds moment @m of two blocks that mirror each other. As the taps are
 * symmetric, each term takes either their sum or their difference. */
INLINE void
add_pair (float16 *sums, int terms, int m, float16 early, float16 late,
    __global const float *factors)
{
  BELOW (t, terms)
    sums[t] += factors[t] * ((m + t) % 2 ? early - late : early + late);
}

/* Two polynomials at once, which share the loads of their factors. */
INLINE void
sum_moments (Vectors to, int pitch, Vectors moments, int terms, int blocks,
    __global const float *factors)
{
  float16 sums[2][BLOCKS_MAX_TERMS];
  Vectors late = moments + (blocks - 1) * terms;

  BELOW (t, terms)
    sums[0][t] = sums[1][t] = 0.0f;
  NO_UNROLL
  for (Vectors early = moments; early <= late; early += terms, late -= terms) {
    BELOW (m, terms) {
      add_pair (sums[0], terms, m, early[m], late[m], factors);
      add_pair (sums[1], terms, m, early[terms + m], late[terms + m], factors);
      factors += terms;
    }
  }
  BELOW (t, terms) {
    to[t] = sums[0][t];
    to[pitch + t] = sums[1][t];
  }
}

/* The blocks' part in the polynomials of @count blocks of outputs, rounded up
 * to an even number. These go @pitch apart. */
SHARED void
find_polynomials (Vectors to, int pitch, int count, Vectors moments,
    __global const Axis *axis, __global const Table *table)
{
  for (int i = 0; i < count; i += 2)
    FOR_TERMS (axis->terms,
        sum_moments (to + i * pitch, pitch, moments + i * terms, terms,
            axis->blocks, values_of (table) + axis->factors));
}

/* Below, a block's inputs go from each end inwards, @step apart: a rim, then
 * the loose ones. In a struct, these three would be passed through memory. */
#define INPUTS Vectors first, Vectors last, long step

INLINE void
sum_loose (Vectors polynomial, int terms, INPUTS, int loose,
    __global const float *factors)
{
  float16 sums[BLOCKS_MAX_TERMS];

  BELOW (t, terms)
    sums[t] = 0.0f;
  NO_UNROLL
  for (int j = 16; j < 16 + loose; j++, factors += terms)
    add_pair (sums, terms, 0, first[j * step], last[-j * step], factors);
  BELOW (t, terms)
    polynomial[t] += sums[t];
}

SHARED void
add_loose (Vectors polynomial, INPUTS, __global const Axis *axis,
    __global const Table *table)
{
  FOR_TERMS (axis->terms,
      sum_loose (polynomial, terms, first, last, step, axis->loose,
          values_of (table) + axis->loose_factors));
}

/* Sets eight sums to the polynomial at @place, @place + @way and so on. */
INLINE void
evaluate (float16 *sums, int place, int way, Vectors polynomial, int terms,
    __global const Table *table)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    sums[i] = polynomial[0];
  NO_UNROLL
  for (int t = 1; t < terms; t++) {
    UNROLL
    for (int i = 0; i < 8; i++)
      sums[i] += table->basis[t][place + i * way] * polynomial[t];
  }
}

/* Where the taps are too few to be smooth, loose inputs take them directly. */
INLINE void
multiply_loose (float16 *sums, INPUTS, int loose, __global const float *taps)
{
  BELOW (i, 8)
    sums[i] = 0.0f;
  NO_UNROLL
  for (int j = 16; j < 16 + loose; j++) {
    UNROLL
    for (int i = 0; i < 8; i++)
      sums[i] += taps[j - i] * first[j * step];
    UNROLL
    for (int i = 0; i < 8; i++)
      sums[i] += taps[j - 15 + i] * last[-j * step];
  }
}

INLINE void
multiply_rims (float16 *sums, INPUTS, __global const float *taps)
{
  UNROLL
  for (int j = 0; j < 16; j++) {
    UNROLL
    for (int i = 0; i < 8; i++) {
      if (j >= i)
        sums[i] += taps[j - i] * first[j * step];
      if (j >= 15 - i)
        sums[i] += taps[j - 15 + i] * last[-j * step];
    }
  }
}

/* Eight sums and a rim's taps fill the registers, so the other eight are done
 * after them, as their mirror image. */
SHARED void
filter_by_taps (Vectors out, Vectors polynomial, INPUTS,
    __global const Axis *axis, __global const Table *table)
{
  __global const float *taps = values_of (table) + axis->taps;

  NO_UNROLL
  for (int way = 1; way >= -1; way -= 2) {
    float16 sums[8];

    if (axis->terms)
      evaluate (sums, way > 0 ? 0 : 15, way, polynomial, axis->terms, table);
    else
      multiply_loose (sums, first, last, step, axis->loose, taps);
    multiply_rims (sums, first, last, step, taps);
    UNROLL
    for (int i = 0; i < 8; i++)
      out[i * step] = sums[i];

    out += 15 * step;

    Vectors other = first;

    first = last;
    last = other;
    step = -step;
  }
}

/* In these rims, each tap but the outermost is a ratio of the one before. */
SHARED void
filter_by_ratio (Vectors out, Vectors polynomial, INPUTS,
    __global const Axis *axis, __global const Table *table)
{
  float edge = axis->edge, level = axis->level, ratio = axis->ratio;
  float16 sums[16], inner = 0.0f;

  evaluate (sums, 0, 1, polynomial, axis->terms, table);
  evaluate (sums + 8, 8, 1, polynomial, axis->terms, table);
  UNROLL
  for (int i = 15; i >= 0; i--) {
    float16 input = first[i * step];

    sums[i] = sums[i] + edge * input + level * inner;
    inner = inner * ratio + input;
  }
  inner = 0.0f;
  UNROLL
  for (int i = 0; i < 16; i++) {
    float16 input = last[(i - 15) * step];

    out[i * step] = sums[i] + edge * input + level * inner;
    inner = inner * ratio + input;
  }
}

/* Uses up @polynomial. The outputs lie as far apart as the inputs. */
INLINE void
filter_block (Vectors out, Vectors polynomial, INPUTS,
    __global const Axis *axis, __global const Table *table)
{
  if (axis->terms && axis->loose)
    add_loose (polynomial, first, last, step, axis, table);
  if (axis->level != 0)
    filter_by_ratio (out, polynomial, first, last, step, axis, table);
  else
    filter_by_taps (out, polynomial, first, last, step, axis, table);
}
