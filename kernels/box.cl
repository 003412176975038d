/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A box blur of one component by running sums, whose cost hardly depends on the
 * radius. The sums are integers, so they do not drift. */

#include "samples.h"

typedef GstClconvBoxParams Params;

#define BOX_ARGS \
  __global const uchar *restrict src, __global uchar *restrict dst, \
      __global uint *restrict sums, const Params p

/* The scratch holds the vertical pass's rows, and after them the blocks. */
#define BLOCKS (sums + (p.y1 - p.y0) * p.columns)

INLINE uint
load (__global const uchar *src, int column, int y, const Params *p)
{
  int row = map_index (y, p->src.height, p->border);
  uint sample = CHANNEL_AT (
      const Sample, src, p->src, p->first_column + column, max (row, 0));

  return row < 0 ? p->black : sample & p->mask;
}

/* Sums blocks of rows, so that the next pass starts anywhere in few steps. */
__kernel void
box_blocks (BOX_ARGS)
{
  int column = get_global_id (0), block = get_global_id (1);
  int top = p.y0 - p.reach_y + block * BOX_BLOCK;
  uint sum = 0;

  if (column >= p.columns)
    return;
#pragma unroll 8
  for (int i = 0; i < BOX_BLOCK; i++)
    sum += load (src, column, top + i, &p);
  BLOCKS[block * p.columns + column] = sum;
}

/* An item slides the box down BOX_BLOCK rows of one column. */
__kernel void
box_down (BOX_ARGS)
{
  int column = get_global_id (0), block = get_global_id (1);
  int top = p.y0 + block * BOX_BLOCK, taps = 2 * p.reach_y + 1;
  uint sum = 0;

  if (column >= p.columns)
    return;
#pragma unroll 8
  for (int i = 0; i < taps / BOX_BLOCK; i++)
    sum += BLOCKS[(block + i) * p.columns + column];
#pragma unroll 4
  for (int i = taps / BOX_BLOCK * BOX_BLOCK; i < taps; i++)
    sum += load (src, column, top - p.reach_y + i, &p);

  uint above = load (src, column, top - p.reach_y - 1, &p);

#pragma unroll 8
  for (int y = top; y < top + BOX_BLOCK; y++) {
    uint below = load (src, column, y + p.reach_y + 1, &p);

    if (y < p.y1)
      sums[(y - p.y0) * p.columns + column] =
          (sum + p.edge_y * (above + below)) * p.scale_y + 0.5f;
    above = load (src, column, y - p.reach_y, &p);
    sum += below - above;
  }
}

/* Turns @count values into their running sum. It may wrap: only differences
 * are used. */
INLINE void
scan (__local uint *values, int count, __local uint *totals)
{
  int item = get_local_id (0), items = get_local_size (0);
  int share = (count + items - 1) / items | 1; /* odd, to spread the banks */
  int from = item * share, to = min (from + share, count);
  uint own = 0;

  for (int i = from; i < to; i++)
    own += values[i];

  uint sum = own;

  for (int distance = 1; distance < items; distance *= 2) {
    totals[item] = sum;
    barrier (CLK_LOCAL_MEM_FENCE);
    sum += item >= distance ? totals[item - distance] : 0;
    barrier (CLK_LOCAL_MEM_FENCE);
  }

  sum -= own;
  for (int i = from; i < to; i++) {
    sum += values[i];
    values[i] = sum;
  }
}

/* A group takes a span of one row. */
__kernel void
box_across (BOX_ARGS, __local uint *totals)
{
  __local uint running[BOX_SPAN];
  int left = p.x0 + get_group_id (0) * p.span, row = get_group_id (1);
  int width = min (p.span, p.x1 - left), taps = 2 * p.reach_x + 1;
  uint black = p.black * (2 * (p.reach_y + p.edge_y) + 1) * p.scale_y + 0.5f;

  /* Entry 2 is the first whole tap of the first output. */
#pragma unroll 4
  for (int i = get_local_id (0); i < width + taps + 2;
       i += get_local_size (0)) {
    int x = map_index (left - p.reach_x - 2 + i, p.src.width, p.border);
    uint sum = sums[row * p.columns + max (x - p.first_column, 0)];

    running[i] = x < 0 ? black : sum;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  scan (running, width + taps + 2, totals);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = get_local_id (0); i < width; i += get_local_size (0)) {
    uint whole = running[i + taps + 1] - running[i + 1];
    uint edges = running[i + taps + 2] - running[i] - whole;
    uint code = (whole + p.edge_x * edges) * p.scale_x + 0.5f;

    CHANNEL_AT (Sample, dst, p.dst, left + i, p.y0 + row) =
        min (code << p.shift, p.mask);
  }
}
