/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The horizontal pass. A group takes a span of one row, and an item one block
 * of one component. A chunk is the samples in which each lane has a block. The
 * group has a multiple of four of them, so that its span starts on a quad.
 *
 *   local memory   | margin | chunk | chunk | ... | margin | moments |
 *
 * The margins are as wide as the taps reach. The sums replace the chunks in
 * local memory, from where they are finished and written as quads. There may be
 * more items than blocks, but always a multiple of the lanes. */

#include "rims/common.h"

#define CHUNK (BLOCK * MAX_STEP)

#define QUAD_LOADS LOADS (8)
#define LOCAL_LOADS LOADS (4)

/* One component in local memory. */
typedef struct {
  __local float *samples;
  int step;
} Line;

INLINE float
sample_at (Line line, int index)
{
  return line.samples[index * line.step];
}

#define MOMENT_SPACE __local
#include "rims/block.h"

/* Here and below, @line has the row's first sample at index 0. Columns that the
 * vertical pass left out count for nothing, so any finite value will do. */
INLINE void
load_inside (__local float *line, __global const Between *row, int from, int to,
    const Params *p)
{
  __global const BetweenQuad *quads = (__global const BetweenQuad *) row;
  int items = get_local_size (0);

#pragma unroll 1
  for (int x = from + 4 * get_local_id (0); x < to;
       x += 4 * QUAD_LOADS * items) {
    BetweenQuad loaded[QUAD_LOADS];

    UNROLL
    for (int i = 0; i < QUAD_LOADS; i++)
      loaded[i] = quads[min ((uint) (((x - p->scratch_x) >> 2) + i * items),
          p->scratch_pitch / 4 - 1u)];
    UNROLL
    for (int i = 0; i < QUAD_LOADS; i++) {
      if (x + 4 * i * items < to)
        ((__local float4 *) (line + x))[i * items] =
            from_between (loaded[i], p);
    }
  }
}

/* Fills what lies beyond the edges, from @from to 0 and from @end to @to. */
INLINE void
load_borders (__local float *line, __global const Between *row, int from,
    int end, int to, const Params *p)
{
  int before = max (-from, 0);

#pragma unroll 1
  for (int i = 4 * get_local_id (0); i < before + max (to - end, 0);
       i += 4 * get_local_size (0)) {
    int x = i < before ? from + i : end + i - before;
    int4 at = map_quad (x, x, p);
    int4 safe =
        clamp (at - p->scratch_x, (int4) 0, (int4) (p->scratch_pitch - 1));
    BetweenQuad quad =
        (BetweenQuad) (row[safe.x], row[safe.y], row[safe.z], row[safe.w]);

    *(__local float4 *) (line + x) = at < 0
        ? unpack_weighted (PACK (LANES (uint4, p->black, x)), p)
        : from_between (quad, p);
  }
}

/* The same for one edge, where local memory has what stands for it. An item
 * keeps to one lane, so what it copies is evenly spaced. */
INLINE void
copy_border (__local float *line, int from, int to, const Params *p)
{
  int x = from + get_local_id (0), items = get_local_size (0);
  int step = STEP_OF (x), lane = step == 3 ? (x % 3 + 3) % 3 : x & (step - 1);
  Fold fold = make_fold (p->width * MIN_STEP / step, p->border);
  int at =
      fold.slope * (x - lane) + (x < 0 ? fold.low : fold.high) * step + lane;

#pragma unroll 1
  for (; x < to; x += LOCAL_LOADS * items) {
    float copies[LOCAL_LOADS];

    UNROLL
    for (int i = 0; i < LOCAL_LOADS; i++, at += fold.slope * items)
      copies[i] = x + i * items < to ? line[at] : 0.0f;
    UNROLL
    for (int i = 0; i < LOCAL_LOADS; i++) {
      if (x + i * items < to)
        line[x + i * items] = copies[i];
    }
  }
}

/* Ends with a barrier. */
INLINE void
load_span (__local float *line, __global const Between *row, int from, int to,
    const Params *p)
{
  /* Whether both borders lie within one fold of samples that are loaded. */
  int end = p->width * MIN_STEP, spare = 2 * MAX_STEP;
  bool copies = p->border <= BORDER_REPLICATE && end % MAX_STEP == 0 &&
      spare - from <= min (to, end) && 2 * end - to - spare >= max (from, 0);

  if (!copies) {
    end -= end % 4;
    load_borders (line, row, from, end, to, p);
  }
  load_inside (line, row, max (from, 0), min (to, end), p);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (copies) {
    copy_border (line, from, 0, p);
    copy_border (line, end, to, p);
  }
  barrier (CLK_LOCAL_MEM_FENCE);
}

INLINE void
store_span (__global const uchar *src, __global uchar *dst,
    __local const float *sums, int from, int to, int y, const Params *p)
{
  __global const Quad *sources = (__global const Quad *) source_row (src, y, p);
  __global Quad *targets =
      (__global Quad *) (dst + (p->dst_offset + y * p->dst_pitch));
  __local const float4 *quads = (__local const float4 *) sums;
  int items = get_local_size (0), end = (to + 3) / 4;
  int first = from / 4 + get_local_id (0), x = 4 * first; /* any of its lanes */

  if (p->plain) {
#pragma unroll 1
    for (; first < end; first += LOCAL_LOADS * items) {
      UNROLL
      for (int i = 0, at = first; i < LOCAL_LOADS; i++, at += items) {
        Quad quad = finish_plain (quads[min (at, end - 1)], x, p);

        if (at < end)
          targets[at] = quad;
      }
    }
    return;
  }

#pragma unroll 1
  for (; first < end; first += QUAD_LOADS * items) {
    Quad loaded[QUAD_LOADS];

    UNROLL
    for (int i = 0; i < QUAD_LOADS; i++)
      loaded[i] = sources[min (first + i * items, end - 1)];
    UNROLL
    for (int i = 0, at = first; i < QUAD_LOADS; i++, at += items) {
      if (at < end)
        targets[at] = finish (quads[at], loaded[i], x, p);
    }
  }
}

/* Where the block of item @i starts. */
#define START_OF(i) \
  ((i) / lanes * BLOCK * step + ((i) % lanes << TWO_STEPS) + parity)

__kernel void
rims_across (RIMS_ARGS)
{
  const Params *p = &params;

  /* Even and odd samples that have taps of their own take half of the items
   * each, and are laid out as if the others were not there. */
  uint items = get_local_size (0) >> TWO_STEPS;
  int parity = TWO_STEPS && get_local_id (0) >= items;
  uint item = get_local_id (0) - parity * items;
  int step = STEP_OF (parity), lanes = step >> TWO_STEPS;
  const Axis across = make_axis (&table->across[parity],
      parity ? rims.reach_across[1] : rims.reach_across[0]);
  const Axis *axis = &across;

  int y = p->y0 + get_group_id (1);
  int left = rims.left + get_group_id (0) * rims.chunks * CHUNK;
  int right = min (left + rims.chunks * CHUNK, p->x1);
  int chunks = (right - left + CHUNK - 1) / CHUNK;
  int blocks = chunks * MAX_STEP >> TWO_STEPS;

  __local float *line = (__local float *) shared + rims.margin;
  __local float2 *moments =
      (__local float2 *) (line + rims.chunks * CHUNK + rims.margin) +
      parity * PAIRS * rims.moments;

  load_span (line - left,
      (__global const Between *) scratch + (y - rims.top) * p->scratch_pitch,
      left - rims.margin, left + (chunks * CHUNK + 3) / 4 * 4 + rims.margin, p);

  __local float *first = line + (BLOCK + BEFORE - axis->reach) * step;
  int count = MIDDLE ? blocks + (MIDDLE - 1) * lanes : 0;

#pragma unroll 1
  for (uint i = item; i < count; i += items)
    sum_moments (
        moments + i, rims.moments, axis, (Line){ first + START_OF (i), step });
  barrier (CLK_LOCAL_MEM_FENCE);

  __local float *start = line + START_OF (item);
  float middle[RIMS_MAX_TERMS] = { 0 }, sums[RIMS_MAX_BLOCK];

  if (item < blocks) {
    sum_middle (middle, axis, moments + item, lanes, rims.moments);
    filter_block (sums, axis, middle,
        (Line){ start - axis->reach * step, step },
        (Line){ start + axis->reach * step, step });
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  if (item < blocks) {
    UNROLL
    for (int i = 0; i < BLOCK; i++)
      start[i * step] = sums[i];
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  store_span (src, dst, line - left, max (left, p->x0), right, y, p);
}
