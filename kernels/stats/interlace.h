/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How well the fields of this frame and of the previous one fit each other.
 * Any four rows give each field's luma at the same height, between them:
 *
 *   top field      bottom field
 *      1 x -----
 *                  3 x -----
 *    . . . . . . . . . . . . . .
 *      3 x -----
 *                  1 x -----
 *
 * A misfit is the sum of the squared differences of two such pictures. */

#pragma once

#include "stats/survey_common.h"

/* Two neighbours added, in 8-bit units. That halves the work and the noise. */
#if STRIP
typedef short8 Pairs;
#define TO_PAIRS(v) CONVERT (v, short8)
#else
typedef int8 Pairs;
#define TO_PAIRS(v) CONVERT (v, int8)
#endif

INLINE Pairs
load_pairs (__global const Samples *from, uint extra)
{
#if SAMPLE_SIZE == 1 && STRIP
  ushort8 both = as_ushort8 (load_vector (from));

  return TO_PAIRS ((both & (ushort) 255) + (both >> (ushort) 8));
#else
  Samples v = load_vector (from);

  return TO_PAIRS ((CONVERT (v.even, int8) + CONVERT (v.odd, int8)) >> extra);
#endif
}

typedef struct {
  Pairs rows[4];
} Window;

INLINE void
slide (Window *window, Pairs next)
{
  UNROLL
  for (uint i = 0; i < 3; i++)
    window->rows[i] = window->rows[i + 1];
  window->rows[3] = next;
}

/* The field that has the window's first row, or else its second. */
INLINE Pairs
field_of (const Window *window, bool first)
{
  return first ? window->rows[0] + (Pairs) 3 * window->rows[2]
               : (Pairs) 3 * window->rows[1] + window->rows[3];
}

INLINE int8
misfit (Pairs a, Pairs b)
{
  int8 difference = CONVERT (a - b, int8);

  return difference * difference;
}

/* The four sums of Misfits, for the windows that start in INTERLACE_STACK rows
 * from @y, which is even. */
INLINE uint4
compare_fields (__global const Samples *current,
    __global const Samples *previous, Plane luma, uint y, uint extra)
{
  Window now = { { 0 } }, before = { { 0 } };
  int8 own = 0, earlier = 0, top_first = 0, bottom_first = 0;

  UNROLL
  for (uint i = 0; i < INTERLACE_STACK + 3; i++) {
    uint row = min (y + i, luma.height - 1);

    slide (&now, load_pairs (find_row (current, luma, row), extra));
    slide (&before, load_pairs (find_row (previous, luma, row), extra));
    if (i < 3 || y + i >= luma.height)
      continue;

    bool even = (i - 3) % 2 == 0;
    Pairs top = field_of (&now, even), bottom = field_of (&now, !even);
    Pairs old_top = field_of (&before, even);
    Pairs old_bottom = field_of (&before, !even);

    own += misfit (top, bottom);
    earlier += misfit (old_top, old_bottom);
    top_first += misfit (top, old_bottom);
    bottom_first += misfit (bottom, old_top);
  }

  /* Each gets four lanes, then two, then one. */
  int16 fours = (int16) (own.lo + own.hi, earlier.lo + earlier.hi,
      top_first.lo + top_first.hi, bottom_first.lo + bottom_first.hi);
  int8 twos = fours.even + fours.odd;

  return as_uint4 (twos.even + twos.odd);
}

__kernel void
measure_interlace (MEASURE_ARGUMENTS, __local Moments *tree)
{
  __global const Samples *current = HISTORY (current);
  __global const Samples *previous = HISTORY (previous);
  Plane luma = survey->planes[survey->luma];
  uint per_row = runs_per_row (luma);
  uint extra = SAMPLE_SIZE == 1 ? 0 : survey->depth - 8;
  ulong4 sums = 0;

  FOR_MY_RUNS (
      run, (luma.height + INTERLACE_STACK - 1) / INTERLACE_STACK * per_row)
  {
    uint band = run / per_row, x = (run - band * per_row) * RUN_LENGTH;

    for (uint i = 0; i < RUN_LENGTH && x < luma.pitch; i++, x++) {
      uint4 more = compare_fields (
          current + x, previous + x, luma, band * INTERLACE_STACK, extra);

      sums += CONVERT (more, ulong4);
    }
  }
  add_to_tally (&RESULT (Misfits)->within, sums.lo, tree);
  add_to_tally (&RESULT (Misfits)->across, sums.hi, tree);
}
