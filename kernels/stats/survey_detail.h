/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pass over luma in the history: gradient, motion, Laplacian, black and
 * out-of-range pixels. It also decides which frames the history keeps. */

#pragma once

#include "stats/survey_common.h"

/* Values hold a 3x3 filter's result. Narrow ones double a CPU's lanes, but
 * cost a GPU conversions. */
#if SAMPLE_SIZE == 1 && STRIP
typedef short Value;
typedef ushort Level;
typedef short16 Values;
typedef ushort16 Levels;
#define TO_VALUES(v) CONVERT (v, short16)
#define TO_LEVELS(v) CONVERT (v, ushort16)
#else
typedef int Value;
typedef uint Level;
typedef int16 Values;
typedef uint16 Levels;
#define TO_VALUES(v) CONVERT (v, int16)
#define TO_LEVELS(v) CONVERT (v, uint16)
#endif

/* Luma's nominal range, the codes outside it, and the bits beyond 8. */
typedef struct {
  Level floor, span, headroom;
  uint extra;
} Range;

/* floor((v - floor) * peak / span), clamped to 0..peak: v, and its share of the
 * headroom. A full range has none, and a limited span is 219 << extra. */
INLINE Values
expand (Samples samples, Range range)
{
  Values above_floor = TO_VALUES (samples) - (Value) range.floor;
  Levels v =
      TO_LEVELS (min (max (above_floor, (Values) 0), (Values) range.span));

#if SAMPLE_SIZE == 1
  /* 36 / 219 in lowest terms, which divides faster in 16-bit lanes. */
  return TO_VALUES (v + v * (Level) (range.headroom / 3) / (Level) 73);
#else
  return TO_VALUES (v + (v * range.headroom / 219u >> range.extra));
#endif
}

/* The vertical halves of the filters, for 16 pixels of a row. */
typedef struct {
  Values luma;
  Values bend; /* the pixels above and below, less four times this one */
  Values full; /* these three on expanded luma */
  Values smooth;
  Values slope;
} Columns;

typedef struct {
  __global const Samples *above, *middle, *below;
} Rows;

INLINE Columns
load_columns (Rows rows, uint x, Range range)
{
  Samples above = load_vector (rows.above + x);
  Samples middle = load_vector (rows.middle + x);
  Samples below = load_vector (rows.below + x);
  Values top = expand (above, range), bottom = expand (below, range);
  Columns columns;

  columns.luma = TO_VALUES (middle);
  columns.bend =
      TO_VALUES (above) + TO_VALUES (below) - (Value) 4 * columns.luma;
  columns.full = expand (middle, range);
  columns.smooth = top + columns.full + columns.full + bottom;
  columns.slope = bottom - top;
  return columns;
}

/* A member of the columns one pixel to the left, or right, of those in here. */
#if STRIP && defined(__clang__)
#define LEFT(member) \
  __builtin_shufflevector (before.member, here.member, 15, 16, 17, 18, 19, 20, \
      21, 22, 23, 24, 25, 26, 27, 28, 29, 30)
#else
#define LEFT(member) \
  ((Values) (before.member.sf, here.member.s01234567, here.member.s89ab, \
      here.member.scd, here.member.se))
#endif
#define RIGHT(member) \
  ((Values) (here.member.s12345678, here.member.s9abc, here.member.sde, \
      here.member.sf, after.member.s0))

/* The Sobel magnitude in whole 16-bit codes. The variance of integers is exact,
 * and their squares over the largest frame still fit 64 bits. */
INLINE uint16
magnitude (Values across, Values down, Range range)
{
  float16 gx = CONVERT (across, float16), gy = CONVERT (down, float16);
  float16 scaled = sqrt (gx * gx + gy * gy) * (float) (256 >> range.extra);

  return as_uint16 (CONVERT (scaled + 0.5f, int16));
}

/* The squares of pairs of lanes, added. */
INLINE ulong8
wide_squares (uint16 v)
{
  ulong8 even = as_ulong8 (v) & (ulong) UINT_MAX, odd = as_ulong8 (v) >> 32;

  return even * even + odd * odd;
}

INLINE ulong
sum_wide_lanes (ulong8 v)
{
  ulong4 four = v.lo + v.hi;

  return four.x + four.y + four.z + four.w;
}

/* A run's sums of signed values and of their squares. */
typedef struct {
  Values sum;
#if SAMPLE_SIZE == 1
  int16 squares;
#else
  ulong8 squares;
#endif
} Spread;

INLINE void
add_to_spread (Spread *spread, Values v)
{
#if SAMPLE_SIZE == 1
  spread->squares += CONVERT (v, int16) * CONVERT (v, int16);
#else
  spread->squares += wide_squares (as_uint16 (v < 0 ? -v : v));
#endif
  spread->sum += v;
}

/* A negative sum wraps round, and the host reads the total as signed. */
INLINE ulong2
sum_spread (Spread spread)
{
  long sum = as_int (sum_lanes (CONVERT (spread.sum, uint16)));

#if SAMPLE_SIZE == 1
  return (ulong2) ((ulong) sum, sum_lanes (as_uint16 (spread.squares)));
#else
  return (ulong2) ((ulong) sum, sum_wide_lanes (spread.squares));
#endif
}

/* All ones in the lanes below 16 or above @high, in 8-bit units. */
INLINE Samples
is_outside (Samples v, uint high, Range range)
{
  return AS_SAMPLES (
      v - (Sample) (16 << range.extra) > (Sample) ((high - 16) << range.extra));
}

/* The same for the chroma of each pixel in luma's vector @x. */
INLINE Samples
is_chroma_outside (__global const Samples *u, __global const Samples *v, uint x,
    uint sub_x, Range range)
{
  Samples mask = is_outside (load_vector (u + (x >> sub_x)), 240, range) |
      is_outside (load_vector (v + (x >> sub_x)), 240, range);

  return spread_chroma (mask, x, sub_x);
}

typedef struct {
  ulong2 gradient, motion, laplacian, counts;
} Sums;

INLINE void
measure_run (Sums *sums, __constant Survey *survey,
    __global const Samples *current, __global const Samples *previous, uint x,
    uint y, Range range, Sample black_limit)
{
  Plane luma = survey->planes[survey->luma];
  Rows rows = { find_row (current, luma, max (y, 1u) - 1),
    find_row (current, luma, y),
    find_row (current, luma, min (y + 1, luma.height - 1)) };
  __global const Samples *earlier = find_row (previous, luma, y);
  __global const Samples *u = find_row (current, survey->planes[1], y);
  __global const Samples *v = find_row (current, survey->planes[2], y);
  bool has_chroma = survey->has_chroma;
  uint sub_x = survey->planes[1].sub_x;
  /* The top and bottom rows have no interior. */
  Value interior_end = y > 0 && y + 1 < luma.height ? luma.width - 1 : 0;

  Columns before = load_columns (rows, max (x, 1u) - 1, range);
  Columns here = load_columns (rows, x, range);
  Spread motion = { 0 }, laplacian = { 0 };
  uint16 gradient = 0;
  ulong8 gradient_squares = 0;
  Samples n_outside = 0, n_black = 0;

  for (uint i = 0; i < RUN_LENGTH && x < luma.pitch; i++, x++) {
    Columns after = load_columns (rows, min (x + 1, luma.pitch - 1), range);
    Values column = (Value) (16 * x) +
        (Values) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    Values interior = (column > (Value) 0) & (column < interior_end);
    Values across = RIGHT (smooth) - LEFT (smooth);
    Values down = LEFT (slope) + here.slope + here.slope + RIGHT (slope);
    uint16 steepness = magnitude (across & interior, down & interior, range);

    gradient += steepness;
    gradient_squares += wide_squares (steepness);
    add_to_spread (
        &laplacian, (LEFT (luma) + here.bend + RIGHT (luma)) & interior);
    add_to_spread (
        &motion, here.full - expand (load_vector (earlier + x), range));

    /* A mask's all ones count as -1. */
    Samples middle = load_vector (rows.middle + x);

    n_black -= AS_SAMPLES (middle <= black_limit);
    if (has_chroma) {
      n_outside -= is_outside (middle, 235, range) |
          is_chroma_outside (u, v, x, sub_x, range);
    }
    before = here;
    here = after;
  }

  sums->gradient +=
      (ulong2) (sum_lanes (gradient), sum_wide_lanes (gradient_squares));
  sums->motion += sum_spread (motion);
  sums->laplacian += sum_spread (laplacian);
  sums->counts += (ulong2) (sum_lanes (CONVERT (n_outside, uint16)),
      sum_lanes (CONVERT (n_black, uint16)));
}

/* Deciding this here, not on the host, lets the next frame follow at once. */
INLINE Roles
next_roles (Roles roles, __global Totals *totals, ulong still_limit)
{
  ulong difference = 0;

  for (uint c = 0; c < 4; c++) {
    __global const uint *words = totals->differences[c].words;

    difference += upsample (words[3], words[2]);
  }
  totals->still = difference <= still_limit;

  if (!totals->still)
    roles.reference = roles.current;
  roles.previous = roles.current;
  do
    roles.current = (roles.current + 1) % 3;
  while (roles.current == roles.reference);
  return roles;
}

/* Each group moves a share of the @count bins, and leaves zeros. */
INLINE void
take_histograms (__global uint *from, __global uint *to, uint count)
{
  uint share = count / get_num_groups (1) + 1, first = get_group_id (1) * share;

  for (uint i = first + get_local_id (0); i < min (first + share, count);
       i += get_local_size (0)) {
    to[i] = from[i];
    from[i] = 0;
  }
}

/* Runs after survey_absorb. The histograms follow @totals. */
__kernel void
survey_detail (__constant Survey *survey, __global const Samples *history0,
    __global const Samples *history1, __global const Samples *history2,
    __global Ledger *ledger, uint turn, __global Totals *totals,
    uint black_limit, ulong still_limit, __local Moments *tree)
{
  Roles roles = ledger->roles[turn];
  __global const Samples *current =
      PICK (roles.current, history0, history1, history2);
  __global const Samples *previous =
      PICK (roles.previous, history0, history1, history2);
  Plane luma = survey->planes[survey->luma];
  Range range = { survey->floor, survey->span,
    (1 << survey->depth) - 1 - survey->span,
    SAMPLE_SIZE == 1 ? 0 : survey->depth - 8 };
  uint per_row = runs_per_row (luma);
  Sums sums = { 0 };

  FOR_MY_RUNS (run, per_row * luma.height)
  {
    uint y = run / per_row, x = (run - y * per_row) * RUN_LENGTH;

    measure_run (&sums, survey, current, previous, x, y, range, black_limit);
  }

  add_to_tally (&totals->gradient, sums.gradient, tree);
  add_to_tally (&totals->motion, sums.motion, tree);
  add_to_tally (&totals->laplacian, sums.laplacian, tree);
  add_to_tally (&totals->counts, sums.counts, tree);

  take_histograms ((__global uint *) (ledger + 1),
      (__global uint *) (totals + 1), survey->n_components << survey->depth);
  if (get_group_id (1) == 0 && get_local_id (0) == 0) {
    for (uint c = 0; c < 4; c++) {
      totals->differences[c] = ledger->differences[c];
      ledger->differences[c] = (Tally){ { 0 } };
    }
    ledger->roles[1 - turn] = next_roles (roles, totals, still_limit);
  }
}
