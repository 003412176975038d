/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the survey kernels share. The build options are SAMPLE_SIZE, 1 or 2
 * bytes, and STRIP: 1 for work-groups of one item on a CPU, else 0. */

#pragma once

#include "stats/reduce.h"
#include "stats/survey_params.h"
#include "common/vectors.h"

#if SAMPLE_SIZE == 1
#define AS_SAMPLES as_uchar16
#else
#define AS_SAMPLES as_ushort16
#endif

#define PICK(index, a, b, c) ((index) == 0 ? (a) : (index) == 1 ? (b) : (c))

/* A run is up to RUN_LENGTH vectors of one row, few enough for narrow sums. The
 * groups along y share a plane's runs. On a CPU each takes a strip of adjacent
 * ones; on a GPU adjacent items take adjacent vectors, so their loads coalesce.
 */
#if STRIP
#define RUN_LENGTH 32
#define FOR_MY_RUNS(run, n) \
  for (uint run = (n) *get_group_id (1) / get_num_groups (1), \
            last = (n) * (get_group_id (1) + 1) / get_num_groups (1); \
       run < last; run++)
#else
#define RUN_LENGTH 1
#define FOR_MY_RUNS(run, n) \
  for (uint run = get_group_id (1) * get_local_size (0) + get_local_id (0); \
       run < (n); run += get_num_groups (1) * get_local_size (0))
#endif

#if STRIP
#define ADD_LOCAL(word, n) (*(word) += (n))
#define SYNC()
#else
#define ADD_LOCAL(word, n) atomic_add (word, n)
#define SYNC() barrier (CLK_LOCAL_MEM_FENCE)
#endif

/* The first arguments of a measure's kernel, and what they give: one of the
 * Roles, and the measure's own part of the results. */
#define MEASURE_ARGUMENTS \
  __constant Survey *survey, __global const Samples *history0, \
      __global const Samples *history1, __global const Samples *history2, \
      __global const Ledger *ledger, uint turn, __global uint *results, \
      uint first_word
#define HISTORY(role) \
  PICK (ledger->roles[turn].role, history0, history1, history2)
#define RESULT(type) ((__global type *) (results + first_word))

INLINE __global const Samples *
find_row (__global const Samples *history, Plane plane, uint y)
{
  return history + plane.offset + (y >> plane.sub_y) * plane.pitch;
}

INLINE uint
runs_per_row (Plane plane)
{
  return (plane.pitch + RUN_LENGTH - 1) / RUN_LENGTH;
}

/* A GPU moves vectors as words, and unpacks them by shifts: given a cast, its
 * compiler splits one wide access into several narrow ones. Vectors need to be
 * aligned to 16 bytes there, and to a sample on a CPU. */
#if STRIP
#define load_vector(from) LOAD_SAMPLES ((__global const Sample *) (from))
#define store_vector(v, to) STORE_SAMPLES (v, (__global Sample *) (to))
#elif SAMPLE_SIZE == 1
INLINE Samples
load_vector (__global const Samples *from)
{
  uint4 words = *(__global const uint4 *) from;
  uint4 shifts = (uint4) (0, 8, 16, 24);

  return TO_SAMPLES ((uint16) (words.xxxx >> shifts, words.yyyy >> shifts,
      words.zzzz >> shifts, words.wwww >> shifts));
}

INLINE void
store_vector (Samples samples, __global Samples *to)
{
  uint16 v = CONVERT (samples, uint16);

  *(__global uint4 *) to =
      v.s048c | v.s159d << 8 | v.s26ae << 16 | v.s37bf << 24;
}
#else
INLINE Samples
load_vector (__global const Samples *from)
{
  __global const uint4 *halves = (__global const uint4 *) from;
  uint8 words = (uint8) (halves[0], halves[1]);
  uint16 v;

  v.even = words;
  v.odd = words >> 16;
  return TO_SAMPLES (v);
}

INLINE void
store_vector (Samples samples, __global Samples *to)
{
  uint16 v = CONVERT (samples, uint16);

  *(__global uint8 *) to = v.even | v.odd << 16;
}
#endif

/* The chroma of each pixel in luma's vector @x, from vector x >> sub_x. */
INLINE Samples
spread_chroma (Samples v, uint x, uint sub_x)
{
  if (sub_x == 2)
    v = x & 2 ? v.s8899aabbccddeeff : v.s0011223344556677;
  if (sub_x >= 1)
    v = x & 1 ? v.s8899aabbccddeeff : v.s0011223344556677;
  return v;
}

INLINE uint16
distances (Samples a, Samples b)
{
  return CONVERT ((a > b ? a : b) - (a > b ? b : a), uint16);
}

INLINE uint
sum_lanes (uint16 v)
{
  uint8 eight = v.lo + v.hi;
  uint4 four = eight.lo + eight.hi;

  return four.x + four.y + four.z + four.w;
}

/* 64-bit atomics are optional, so carry by hand. */
INLINE void
add_wide (__global uint *words, ulong value)
{
  uint low = (uint) value;
  uint carry = atomic_add (&words[0], low) > UINT_MAX - low;

  atomic_add (&words[1], (uint) (value >> 32) + carry);
}

/* Adds up two sums from each item of the group; all of them must call. */
INLINE void
add_to_tally (__global Tally *tally, ulong2 sums, __local Moments *tree)
{
  Moments group = { sums.x, sums.y, 0, 0 };

#if !STRIP
  group = reduce_moments (group, tree);
#endif
  if (get_local_id (0) == 0 && (group.sum | group.squares) != 0) {
    add_wide (&tally->words[0], group.sum);
    add_wide (&tally->words[2], group.squares);
  }
}
