/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one pass over a frame in its own format: copies each component to the
 * history, counts its values, and compares it with two earlier frames. */

#pragma once

#include "stats/survey_common.h"

typedef struct {
  __global const uchar *top;
  uint pitch;
  uint first, step, width;
  uint shift, peak;
  bool aligned; /* for load_vector */
} Source;

INLINE Source
find_source (__constant Survey *survey, uint c, __global const uchar *frame0,
    __global const uchar *frame1, __global const uchar *frame2,
    __global const uchar *frame3, uint4 offsets, uint4 pitches)
{
  __constant Plane *plane = &survey->planes[c];
  uint p = plane->source;
  Source source = { p == 3
        ? frame3 + offsets.w
        : PICK (p, frame0 + offsets.x, frame1 + offsets.y, frame2 + offsets.z),
    p == 3 ? pitches.w : PICK (p, pitches.x, pitches.y, pitches.z),
    plane->first, plane->step, plane->width, survey->shift,
    (1 << survey->depth) - 1 };
  uint skipped = plane->left * plane->step * SAMPLE_SIZE;

  source.top += (size_t) plane->top * source.pitch + skipped;
  source.aligned = STRIP || skipped % 16 == 0;
  return source;
}

INLINE Samples
load_frame (__global const Sample *from, uint index)
{
  return load_vector ((__global const Samples *) from + index);
}

INLINE Samples
every_second (Samples a, Samples b, uint first)
{
  return first ? (Samples) (a.odd, b.odd) : (Samples) (a.even, b.even);
}

INLINE Samples
every_third (Samples a, Samples b, Samples c, uint first)
{
  return PICK (first, (Samples) (a.s0369, a.scf, b.s258b, b.se, c.s147a, c.sd),
      (Samples) (a.s147a, a.sd, b.s0369, b.scf, c.s258b, c.se),
      (Samples) (a.s258b, a.se, b.s147a, b.sd, c.s0369, c.scf));
}

/* The code values of vector @x in row @y; zeros past the row's end. */
INLINE Samples
gather (Source source, uint x, uint y)
{
  __global const Sample *from =
      (__global const Sample *) (source.top + (size_t) y * source.pitch) +
      16 * x * source.step;
  uint first = source.first;
  Samples v;

  if (16 * x + 16 > source.width || !source.aligned) {
    Sample tail[16];

    UNROLL
    for (uint i = 0; i < 16; i++)
      tail[i] = 16 * x + i < source.width ? from[first + i * source.step] : 0;
    v = vload16 (0, tail);
  } else if (source.step == 1) {
    v = load_frame (from, 0);
  } else if (source.step == 2) {
    v = every_second (load_frame (from, 0), load_frame (from, 1), first);
  } else if (source.step == 3) {
    v = every_third (load_frame (from, 0), load_frame (from, 1),
        load_frame (from, 2), first);
  } else {
    v = every_second (
        every_second (load_frame (from, 0), load_frame (from, 1), first & 1),
        every_second (load_frame (from, 2), load_frame (from, 3), first & 1),
        first & 2);
  }
#if SAMPLE_SIZE == 2
  v = (v >> (Sample) source.shift) & (Sample) source.peak;
#endif
  return v;
}

/* BT.709, rounded to a code value. */
INLINE Samples
luma_of (Samples r, Samples g, Samples b)
{
  uint16 weighted = 2126u * CONVERT (r, uint16) + 7152u * CONVERT (g, uint16) +
      722u * CONVERT (b, uint16);

  return TO_SAMPLES ((weighted + 5000u) / 10000u);
}

/* A group's histogram of the values from @first on. Neighbouring samples are
 * often equal, and increments of one bin wait for each other, so there are
 * several copies of it; an item spreads its samples over four, or sixteen. */
typedef struct {
  __local uint *a, *b, *c, *d;
  uint first, size;
  uint next; /* words to four more copies, or 0 */
} Bins;

INLINE void
count_one (Bins bins, __local uint *copy, uint value, uint n, bool sliced)
{
  if (!sliced)
    ADD_LOCAL (&copy[value], n);
  else if (value - bins.first < bins.size)
    ADD_LOCAL (&copy[value - bins.first], n);
}

INLINE void
count_four (
    Bins bins, uint quarter, uint a, uint b, uint c, uint d, bool sliced)
{
  count_one (bins, bins.a + quarter * bins.next, a, 1, sliced);
  count_one (bins, bins.b + quarter * bins.next, b, 1, sliced);
  count_one (bins, bins.c + quarter * bins.next, c, 1, sliced);
  count_one (bins, bins.d + quarter * bins.next, d, 1, sliced);
}

INLINE bool
is_flat (Samples v)
{
  Samples changes = v ^ v.s0;

#if SAMPLE_SIZE == 1
  return as_ulong (changes.lo | changes.hi) == 0;
#else
  ushort8 folded = changes.lo | changes.hi;

  return as_ulong (folded.lo | folded.hi) == 0;
#endif
}

INLINE void
count (Bins bins, Samples v, bool sliced)
{
  if (is_flat (v)) {
    count_one (bins, bins.a, v.s0, 16, sliced);
  } else {
    count_four (bins, 0, v.s0, v.s1, v.s2, v.s3, sliced);
    count_four (bins, 1, v.s4, v.s5, v.s6, v.s7, sliced);
    count_four (bins, 2, v.s8, v.s9, v.sa, v.sb, sliced);
    count_four (bins, 3, v.sc, v.sd, v.se, v.sf, sliced);
  }
}

/* Returns this item's sums of differences from @previous and @reference. */
INLINE ulong2
absorb_component (Source source, Plane plane, Bins bins, bool sliced,
    __global Samples *current, __global const Samples *previous,
    __global const Samples *reference)
{
  uint per_row = runs_per_row (plane);
  ulong2 sums = 0;

  FOR_MY_RUNS (run, per_row * plane.height)
  {
    uint y = run / per_row, x = (run - y * per_row) * RUN_LENGTH;
    uint16 to_previous = 0, to_reference = 0;

    for (uint i = 0; i < RUN_LENGTH && x < plane.pitch; i++, x++) {
      uint at = plane.offset + y * plane.pitch + x;
      Samples v;

      /* The groups of the other slices see the same samples, and only count. */
      if (sliced && bins.first > 0) {
        v = gather (source, x, y);
      } else {
        /* All loads come before the store, so that they wait together. */
        Samples before = load_vector (previous + at);
        Samples at_first = load_vector (reference + at);

        v = gather (source, x, y);
        store_vector (v, current + at);
        to_previous += distances (v, before);
        to_reference += distances (v, at_first);
      }
      count (bins, v, sliced);
    }
    sums += (ulong2) (sum_lanes (to_previous), sum_lanes (to_reference));
  }
  /* A first frame was compared with whatever its buffer held. */
  return previous == current ? (ulong2) 0 : sums;
}

INLINE void
absorb_luma (
    Source r, Source g, Source b, Plane plane, __global Samples *current)
{
  uint per_row = runs_per_row (plane);

  FOR_MY_RUNS (run, per_row * plane.height)
  {
    uint y = run / per_row, x = (run - y * per_row) * RUN_LENGTH;

    for (uint i = 0; i < RUN_LENGTH && x < plane.pitch; i++, x++) {
      store_vector (
          luma_of (gather (r, x, y), gather (g, x, y), gather (b, x, y)),
          current + plane.offset + y * plane.pitch + x);
    }
  }
}

#define SOURCE(c) \
  find_source (survey, c, frame0, frame1, frame2, frame3, offsets, pitches)

/* Along x, a group for each plane of the history; along z, one for each slice
 * of @n_bins code values. @table has @n_copies, a power of two, of n_bins + 1
 * words: the odd one puts the copies of a bin in different banks. It
 * clears @totals for survey_detail, and @n_words after the histograms for the
 * measures. */
__kernel void
survey_absorb (__constant Survey *survey, __global const uchar *frame0,
    __global const uchar *frame1, __global const uchar *frame2,
    __global const uchar *frame3, uint4 offsets, uint4 pitches,
    __global Samples *history0, __global Samples *history1,
    __global Samples *history2, __global Ledger *ledger, uint turn,
    __global Totals *totals, uint n_words, uint n_bins, uint n_copies,
    __local uint *table, __local Moments *tree)
{
  uint item = get_local_id (0), items = get_local_size (0);
  uint c = get_group_id (0), stride = n_bins + 1, wrap = n_copies - 1;
  Roles roles = ledger->roles[turn];
  __global Samples *current =
      PICK (roles.current, history0, history1, history2);
  __global Samples *previous =
      PICK (roles.previous, history0, history1, history2);
  __global Samples *reference =
      PICK (roles.reference, history0, history1, history2);
  Plane plane = survey->planes[c];
  Bins bins = { table + (item & wrap) * stride,
    table + ((item + 1) & wrap) * stride, table + ((item + 2) & wrap) * stride,
    table + ((item + 3) & wrap) * stride, get_group_id (2) * n_bins, n_bins,
    0 };
  ulong2 differences = 0;

  for (uint i = item; i < n_copies * stride; i += items)
    table[i] = 0;
  SYNC ();

  if (c == survey->n_components) {
    if (bins.first == 0)
      absorb_luma (SOURCE (0), SOURCE (1), SOURCE (2), plane, current);
#if STRIP && SAMPLE_SIZE == 1
  } else if (n_bins == 256 && n_copies == 16) {
    /* A CPU runs increments ahead, and starts over where two meet in a bin. So
     * each lane has a copy, at a distance that needs no register. */
    Bins lanes = { table, table + 257, table + 2 * 257, table + 3 * 257, 0, 256,
      4 * 257 };

    differences = absorb_component (
        SOURCE (c), plane, lanes, false, current, previous, reference);
#else
  } else if (get_num_groups (2) == 1) {
    differences = absorb_component (
        SOURCE (c), plane, bins, false, current, previous, reference);
#endif
  } else {
    differences = absorb_component (
        SOURCE (c), plane, bins, true, current, previous, reference);
  }
  SYNC ();

  /* RGB's luma counts nothing, so it writes neither of these. */
  __global uint *histogram =
      (__global uint *) (ledger + 1) + (c << survey->depth) + bins.first;

  for (uint i = item; i < n_bins; i += items) {
    uint n = 0;

    for (uint copy = 0; copy < n_copies; copy++)
      n += table[copy * stride + i];
    if (n > 0)
      atomic_add (&histogram[i], n);
  }
  add_to_tally (&ledger->differences[c % 4], differences, tree);

  if (get_global_id (0) + get_global_id (1) + get_global_id (2) == 0)
    *totals = (Totals){ .still = 0 };
  if (c + get_group_id (2) == 0) {
    __global uint *words = (__global uint *) (totals + 1) +
        (survey->n_components << survey->depth);

    for (uint i = get_group_id (1) * items + item; i < n_words;
         i += get_num_groups (1) * items)
      words[i] = 0;
  }
}
