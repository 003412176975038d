/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vertical pass. rims_moments sums the moments of every block of every
 * column. In rims_down an item filters one block of one column, and a group
 * takes STACK blocks of COLUMNS columns. It keeps the rows of its rims in local
 * memory, without those that lie between them:
 *
 *          picture           local memory
 *        +---------+
 *        | near    |  --->   +---------+
 *        +---------+         | near    |
 *        : skipped :         | far     |
 *        +---------+         +---------+
 *        | far     |  --->
 *        +---------+
 *
 * COLUMNS      a whole number of wide words
 * STACK        blocks above one another, which share most of their middles
 * OWN_MOMENTS  the middle is short enough to load too, so the group sums the
 *              moments itself, into local memory after the rows
 * CAPPED       the host limits the registers, which a fixed size of group would
 *              override */

#include "rims/common.h"

#define GROUP (COLUMNS * STACK)

/* Loads are 16 bytes wide. */
#define WIDE_SAMPLES (16 / SAMPLE_SIZE)
#define WIDES (COLUMNS / WIDE_SAMPLES)
#define WIDE_LOADS LOADS (5)

/* One column in local memory, and the alpha beside it if it is a colour. */
typedef struct {
  __local const Sample *samples, *alphas;
  bool weighted;
} Line;

INLINE float
sample_at (Line line, int index)
{
  uint sample = line.samples[index * COLUMNS];

  if (WEIGHTS)
    return (line.weighted ? sample : 1) *
        (line.alphas[index * COLUMNS] + CLEAR_WEIGHT);
  return sample;
}

#if OWN_MOMENTS
#define MOMENT_SPACE __local
#else
#define MOMENT_SPACE __global
#endif
#include "rims/block.h"

/* By block, then pair of moments, then column. */
#define MOMENTS ((__global float2 *) (scratch + rims.moments_at))

#define BLACK_QUAD(i) PACK (LANES (uint4, p->black, x + 4 * i))

/* The row that stands for @row. It lies outside the picture only for black. */
INLINE uint
map_row (int row, Fold fold, const Params *p)
{
  while ((uint) row >= (uint) p->rows && p->border != BORDER_BLACK)
    row = fold.slope * row + (row < 0 ? fold.low : fold.high);
  return row;
}

/* An item takes a block of one column of quads. */
__kernel __attribute__ ((reqd_work_group_size (RIMS_MOMENTS_GROUP, 1, 1))) void
rims_moments (RIMS_ARGS)
{
  __local uint offsets[RIMS_MAX_BLOCK] __attribute__ ((aligned (16)));
  const Params *p = &params;
  const Axis down = make_axis (&table->down, rims.reach_down), *axis = &down;
  int column = 4 * get_global_id (0), block = get_group_id (1);
  int x = p->scratch_x + column;
  int top = rims.top - axis->reach + BEFORE + (block + 1) * BLOCK;
  Fold fold = make_fold (p->rows, p->border);

#pragma unroll 1
  for (int i = get_local_id (0); i < BLOCK; i += RIMS_MOMENTS_GROUP)
    offsets[i] = min (map_row (top + i, fold, p), p->rows - 1u) * p->src_pitch;
  barrier (CLK_LOCAL_MEM_FENCE);
  if (column >= p->scratch_pitch)
    return;

  __global const uchar *from = source_row (src + x * SAMPLE_SIZE, 0, p);
  Quad quads[RIMS_MAX_BLOCK];

  UNROLL
  for (int i = 0; i < BLOCK; i++)
    quads[i] = *(__global const Quad *) (from + offsets[i]);
  if (p->border == BORDER_BLACK) {
    UNROLL
    for (int i = 0; i < BLOCK; i++)
      quads[i] = (uint) (top + i) < (uint) p->rows ? quads[i] : BLACK_QUAD (0);
  }

  float4 centre = unpack_weighted (quads[HALF], p);
  float moments[4][RIMS_MAX_TERMS] = { { centre.x }, { centre.y }, { centre.z },
    { centre.w } };

  UNROLL
  for (int i = 1; i <= HALF; i++) {
    float4 above = unpack_weighted (quads[HALF - i], p);
    float4 below = unpack_weighted (quads[HALF + i], p);

    add_to_moments (moments[0], axis, i, above.x, below.x);
    add_to_moments (moments[1], axis, i, above.y, below.y);
    add_to_moments (moments[2], axis, i, above.z, below.z);
    add_to_moments (moments[3], axis, i, above.w, below.w);
  }

  UNROLL
  for (int k = 0; k < PAIRS; k++) {
    __global float4 *to = (__global float4 *) (MOMENTS +
        ((block * PAIRS + k) * p->scratch_pitch + column));

    UNROLL
    for (int i = 0; i < 2; i++)
      to[i] = (float4) (pair_moments (moments[2 * i], axis, k),
          pair_moments (moments[2 * i + 1], axis, k));
  }
}

/* Loads @count rows of one column of wide words, from row @top. @skipped rows
 * are left out after the first @near. */
INLINE void
load_rims (__local uint4 *tile, __global const uchar *src, int x, int top,
    int count, int near, int skipped, const Params *p)
{
#if SAMPLE_SIZE == 1
  uint4 black =
      (uint4) (BLACK_QUAD (0), BLACK_QUAD (1), BLACK_QUAD (2), BLACK_QUAD (3));
#else
  uint4 black = as_uint4 ((ulong2) (BLACK_QUAD (0), BLACK_QUAD (1)));
#endif
  __global const uchar *from = source_row (src + x * SAMPLE_SIZE, 0, p);
  Fold fold = make_fold (p->rows, p->border);
  const int stride = GROUP / WIDES;

#pragma unroll 1
  for (int first = get_local_id (0) / WIDES; first < count;
       first += WIDE_LOADS * stride) {
    uint rows[WIDE_LOADS];
    uint4 wides[WIDE_LOADS];

    /* No branch stands between the loads, so they overlap. */
    UNROLL
    for (int i = 0, at = first; i < WIDE_LOADS; i++, at += stride)
      rows[i] = map_row (top + at + (at < near ? 0 : skipped), fold, p);
    UNROLL
    for (int i = 0, at = first; i < WIDE_LOADS; i++, at += stride)
      wides[i] = rows[i] < p->rows && at < count
          ? *(__global const uint4 *) (from + rows[i] * p->src_pitch)
          : black;
    UNROLL
    for (int i = 0, at = first; i < WIDE_LOADS; i++, at += stride) {
      if (at < count)
        tile[at * WIDES] =
            SAMPLE_SIZE == 1 ? wides[i] : wides[i] & (p->mask | p->mask << 16);
    }
  }
}

INLINE Line
make_line (__local const Sample *row, int column, const Params *p)
{
  int alpha = WEIGHTS == WEIGHTS_FIRST ? column & ~3
      : WEIGHTS == WEIGHTS_LAST        ? column | 3
                                       : column | 1;

  return (Line){ row + column, row + alpha, column != alpha };
}

/* Sums the moments of the blocks in @tile, which has @rows rows, and returns
 * those of the item's first. Ends with a barrier. */
INLINE __local const float2 *
share_moments (__local const Sample *tile, int rows, const Axis *axis,
    bool inside, const Params *p)
{
  uint column = get_local_id (0) % COLUMNS, own = get_local_id (0) / COLUMNS;
  __local float2 *moments = (__local float2 *) (tile + rows * COLUMNS) + column;

#pragma unroll 1
  for (int i = own; inside && i < STACK + MIDDLE - 1; i += STACK)
    sum_moments (moments + i * PAIRS * COLUMNS, COLUMNS, axis,
        make_line (tile + (BEFORE + (i + 1) * BLOCK) * COLUMNS, column, p));
  barrier (CLK_LOCAL_MEM_FENCE);
  return moments + own * PAIRS * COLUMNS;
}

#if CAPPED
#define FIXED_GROUP
#else
#define FIXED_GROUP __attribute__ ((reqd_work_group_size (GROUP, 1, 1)))
#endif

__kernel FIXED_GROUP void
rims_down (RIMS_ARGS)
{
  const Params *p = &params;
  const Axis down = make_axis (&table->down, rims.reach_down), *axis = &down;
  uint item = get_local_id (0);
  int left = get_group_id (0) * COLUMNS, first_block = get_group_id (1) * STACK;
  int wide = left + item % WIDES * WIDE_SAMPLES;
  int near = STACK * BLOCK + BEFORE;
  int skipped =
      ORDER && !OWN_MOMENTS ? max (2 * axis->reach - AFTER - near, 0) : 0;
  int far = 2 * axis->reach - skipped;
  int rows = far + STACK * BLOCK + (ORDER ? 0 : RIMS_BUNCH);
  int column = left + item % COLUMNS, block = first_block + item / COLUMNS;
  bool active = column < p->scratch_pitch && block < rims.blocks;
  __local const Sample *tile = (__local const Sample *) shared;
  float middle[RIMS_MAX_TERMS] = { 0 }, sums[RIMS_MAX_BLOCK];

  if (wide < p->scratch_pitch)
    load_rims ((__local uint4 *) shared + item % WIDES, src,
        p->scratch_x + wide, rims.top + first_block * BLOCK - axis->reach, rows,
        near, skipped, p);
#if OWN_MOMENTS
  barrier (CLK_LOCAL_MEM_FENCE);

  __local const float2 *moments =
      share_moments (tile, rows, axis, column < p->scratch_pitch, p);

  if (active)
    sum_middle (middle, axis, moments, PAIRS * COLUMNS, COLUMNS);
#else
  if (active)
    sum_middle (middle, axis,
        MOMENTS + (block * PAIRS * p->scratch_pitch + column),
        PAIRS * p->scratch_pitch, p->scratch_pitch);
  barrier (CLK_LOCAL_MEM_FENCE);
#endif
  if (!active)
    return;

  __local const Sample *row = tile + item / COLUMNS * BLOCK * COLUMNS;
  __global Between *to = (__global Between *) scratch +
      (block * BLOCK * p->scratch_pitch + column);

  filter_block (sums, axis, middle, make_line (row, item % COLUMNS, p),
      make_line (row + far * COLUMNS, item % COLUMNS, p));
  UNROLL
  for (int i = 0; i < BLOCK; i++, to += p->scratch_pitch)
    *to = to_between (sums[i], p);
}
