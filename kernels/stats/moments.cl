/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The moments of each lane of a plane. A group takes every nth row, an item
 * every nth vector along it, and the group reduces what its items found. Where
 * three lanes do not fit a vector, three groups take every third vector each,
 * so that an item's vectors all start at the same lane.
 *
 * The host launches so many groups that an item sees at most 65536 vectors.
 *
 * ALIGNED  rows are aligned to 16 bytes */

#include "stats/moments_params.h"
#include "stats/reduce.h"
#include "common/vectors.h"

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

#define ROW(y) ((__global const Sample *) (src + (p.offset + (y) *p.pitch)))
#define ELEMENT(i) ((Moments){ sum.s##i, squares.s##i, least.s##i, most.s##i })

/* Rows whose loads overlap. */
#define BATCH (ALIGNED ? 4 : 1)

INLINE void
reduce_plane (__global const uchar *src, __global Moments *partials,
    __local Moments *tree, const GstClconvMomentsPlane p, int max_lanes,
    uint mask, int shift)
{
  int group = get_group_id (0) - p.first_group, item = get_local_id (0);
  int phases = p.lanes == 3 ? 3 : 1, phase = group % phases;
  int first_row = group / phases, items = get_local_size (0);
  int whole = min (p.samples, p.padding) / 16;
  uint16 least = UINT_MAX, most = 0, sum = 0;
  Squares squares = 0;

  for (int y = first_row; y < p.rows; y += BATCH * p.row_groups) {
    for (int i = item * phases + phase; i < whole; i += items * phases) {
      Samples loaded[BATCH];

      UNROLL
      for (int k = 0; k < BATCH; k++)
        loaded[k] =
            load_vector (ROW (min (y + k * p.row_groups, p.rows - 1)) + 16 * i);
      UNROLL
      for (int k = 0; k < BATCH && y + k * p.row_groups < p.rows; k++) {
        uint16 values = CONVERT (loaded[k], uint16);

        if (SAMPLE_SIZE == 2)
          values = (values & mask) >> shift;
        least = values < least ? values : least;
        most = values > most ? values : most;
        sum += values;
        squares += TO_SQUARES (values * values);
      }
    }
  }

  const Moments elements[16] = { ELEMENT (0), ELEMENT (1), ELEMENT (2),
    ELEMENT (3), ELEMENT (4), ELEMENT (5), ELEMENT (6), ELEMENT (7),
    ELEMENT (8), ELEMENT (9), ELEMENT (a), ELEMENT (b), ELEMENT (c),
    ELEMENT (d), ELEMENT (e), ELEMENT (f) };

  /* Every group makes the same rounds: PoCL wants barriers to be that plain. */
  for (int lane = 0; lane < max_lanes; lane++) {
    Moments mine = no_moments ();

    for (int i = 0, at = phase; i < 16; i++) {
      if (at == lane)
        mine = merge_moments (mine, elements[i]);
      at = at + 1 == p.lanes ? 0 : at + 1;
    }

    /* What is left of each row after its whole vectors. */
    int first = 16 * whole + (lane + p.lanes - 16 * whole % p.lanes) % p.lanes;

    for (int y = first_row + item * p.row_groups; y < p.rows && phase == 0;
         y += items * p.row_groups) {
      for (int x = first; x < p.samples; x += p.lanes) {
        uint value = (ROW (y)[x] & mask) >> shift;

        if (x != p.padding)
          mine = merge_moments (
              mine, (Moments){ value, value * value, value, value });
      }
    }

    mine = reduce_moments (mine, tree);
    if (item == 0 && lane < p.lanes)
      partials[p.first_partial + group * p.lanes + lane] = mine;
  }
}

/* One launch for all planes, as a launch costs about as much as a plane. A
 * null buffer stands for the first. */
__kernel void
moments (__global const uchar *plane0, __global const uchar *plane1,
    __global const uchar *plane2, __global const uchar *plane3,
    __global Moments *partials, __local Moments *tree,
    const GstClconvMomentsParams p)
{
  __global const uchar *src = plane0;
  GstClconvMomentsPlane plane = p.planes[0];

  UNROLL
  for (int i = 1; i < 4; i++) {
    if (get_group_id (0) >= p.planes[i].first_group) {
      src = i == 1 ? plane1 : i == 2 ? plane2 : plane3;
      plane = p.planes[i];
    }
  }
  reduce_plane (
      src ? src : plane0, partials, tree, plane, p.max_lanes, p.mask, p.shift);
}
