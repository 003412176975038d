/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The moments of each lane of a plane. A group takes every nth row, an item
 * every nth vector along it, and the group reduces what its items found. Where
 * three lanes do not fit a vector, the second axis takes every third vector, so
 * that an item's vectors all start at the same lane.
 *
 * The host launches so many groups that an item sees at most 65536 vectors.
 *
 * ALIGNED  rows are aligned to 16 bytes */

#include "reduce.h"
#include "vectors.h"

#if SAMPLE_SIZE == 1
typedef uint16 Squares;
#define TO_SQUARES(values) (values)
#else
typedef ulong16 Squares;
#define TO_SQUARES(values) CONVERT (values, ulong16)
#endif

INLINE Samples
load_vector (__global const Sample *from)
{
#if !ALIGNED
  return LOAD_SAMPLES (from);
#elif SAMPLE_SIZE == 1
  return as_uchar16 (*(__global const uint4 *) from);
#else
  return as_ushort16 ((uint8) (((__global const uint4 *) from)[0],
      ((__global const uint4 *) from)[1]));
#endif
}

#define ELEMENT(i) ((Moments){ sum.s##i, squares.s##i, least.s##i, most.s##i })

__kernel void
moments (__global const uchar *restrict src,
    __global Moments *restrict partials, __local Moments *tree,
    const GstClconvMomentsParams p)
{
  int phases = get_num_groups (1), phase = get_group_id (1);
  int whole = min (p.samples, p.padding) / 16;
  uint16 least = UINT_MAX, most = 0, sum = 0;
  Squares squares = 0;

  for (int y = get_group_id (0); y < p.rows; y += get_num_groups (0)) {
    __global const Sample *row =
        (__global const Sample *) (src + (p.offset + y * p.pitch));

    for (int i = get_local_id (0) * phases + phase; i < whole;
         i += get_local_size (0) * phases) {
      uint16 values = CONVERT (load_vector (row + 16 * i), uint16);

      if (SAMPLE_SIZE == 2)
        values = (values & p.mask) >> p.shift;
      least = values < least ? values : least;
      most = values > most ? values : most;
      sum += values;
      squares += TO_SQUARES (values * values);
    }
  }

  const Moments elements[16] = { ELEMENT (0), ELEMENT (1), ELEMENT (2),
    ELEMENT (3), ELEMENT (4), ELEMENT (5), ELEMENT (6), ELEMENT (7),
    ELEMENT (8), ELEMENT (9), ELEMENT (a), ELEMENT (b), ELEMENT (c),
    ELEMENT (d), ELEMENT (e), ELEMENT (f) };
  int group = get_group_id (0) * phases + phase;

  for (int lane = 0; lane < p.lanes; lane++) {
    Moments mine = no_moments ();

    for (int i = 0, at = phase; i < 16; i++) {
      if (at == lane)
        mine = merge_moments (mine, elements[i]);
      at = at + 1 == p.lanes ? 0 : at + 1;
    }

    /* What is left of each row after its whole vectors. */
    int first = 16 * whole + (lane + p.lanes - 16 * whole % p.lanes) % p.lanes;

    for (int y = get_global_id (0); y < p.rows && phase == 0;
         y += get_global_size (0)) {
      __global const Sample *row =
          (__global const Sample *) (src + (p.offset + y * p.pitch));

      for (int x = first; x < p.samples; x += p.lanes) {
        uint value = (row[x] & p.mask) >> p.shift;

        if (x != p.padding)
          mine = merge_moments (
              mine, (Moments){ value, value * value, value, value });
      }
    }

    mine = reduce_moments (mine, tree);
    if (get_local_id (0) == 0)
      partials[p.first_partial + group * p.lanes + lane] = mine;
  }
}
