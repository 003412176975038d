/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A box blur of one component by running sums, whose cost hardly depends on the
 * radius. The sums are integers, so they do not drift. */

#include "common/columns.h"
#include "sums/params.h"

/* The vertical pass gives fixed-point values, 2049 of which fit 32 bits. */
#if SAMPLE_SIZE == 1
typedef ushort Fixed;
typedef ushort4 FixedQuad;
#define TO_FIXED convert_ushort4
#else
typedef uint Fixed;
typedef uint4 FixedQuad;
#define TO_FIXED convert_uint4
#endif

/* The scratch holds the sums of blocks, and then the vertical pass's rows. */
#define BLOCK_COUNT \
  ((p->y1 - p->y0 + BOX_BLOCK - 1) / BOX_BLOCK + \
      (2 * p->anchor_y + 1) / BOX_BLOCK)
#define QUADS (p->scratch_pitch / 4)
#define BLOCKS ((__global uint4 *) scratch)
#define ROWS ((__global FixedQuad *) (BLOCKS + BLOCK_COUNT * QUADS))

INLINE uint4
to_integers (Quad quad, const Params *p)
{
#if SAMPLE_SIZE == 1
  return (uint4) (quad) >> (uint4) (0, 8, 16, 24) & 0xffu;
#else
  return convert_uint4 (as_ushort4 (quad)) & p->mask;
#endif
}

/* The sum of @count rows from @top. */
INLINE uint4
sum_rows (__global const uchar *src, int x, int top, int count, const Params *p)
{
  uint4 sum = 0;

#pragma unroll 1
  for (int done = 0; done < count; done += COLUMN_ROWS) {
    Quad quads[COLUMN_ROWS];

    load_rows (quads, src, x, top + done, p);
#pragma unroll
    for (int i = 0; i < COLUMN_ROWS; i++)
      sum += to_integers (done + i < count ? quads[i] : 0, p);
  }
  return sum;
}

/* Sums blocks of rows, so that the next pass starts anywhere in few steps. */
__kernel void
sums_blocks (CONVOLUTION_ARGS, const GstClconvSumsParams box)
{
  const Params *p = &params;
  int column = get_global_id (0), block = get_global_id (1);

  if (column < QUADS)
    BLOCKS[block * QUADS + column] = sum_rows (src, p->scratch_x + 4 * column,
        p->y0 - p->anchor_y - 1 + block * BOX_BLOCK, BOX_BLOCK, p);
}

/* An item slides the box down BOX_BLOCK rows of one column of quads. */
__kernel void
sums_down (CONVOLUTION_ARGS, const GstClconvSumsParams box)
{
  const Params *p = &params;
  int column = get_global_id (0), block = get_global_id (1);
  int x = p->scratch_x + 4 * column, top = p->y0 + block * BOX_BLOCK;
  int reach = p->anchor_y, whole = (2 * reach + 1) / BOX_BLOCK;

  if (column >= QUADS)
    return;

  /* The whole taps of the row above the first. */
  uint4 sum = sum_rows (src, x, top - reach - 1 + whole * BOX_BLOCK,
      (2 * reach + 1) % BOX_BLOCK, p);
  uint4 below = to_integers (gather (src, x, x, top + reach, p), p);

#pragma unroll 8
  for (int i = 0; i < whole; i++)
    sum += BLOCKS[(block + i) * QUADS + column];

#pragma unroll 1
  for (int y = top; y < min (top + BOX_BLOCK, p->y1); y += COLUMN_ROWS) {
    Quad leaving[COLUMN_ROWS], coming[COLUMN_ROWS];

    load_rows (leaving, src, x, y - reach - 1, p);
    load_rows (coming, src, x, y + reach + 1, p);
#pragma unroll
    for (int i = 0; i < COLUMN_ROWS; i++) {
      uint4 above = to_integers (leaving[i], p);

      sum += below - above;
      below = to_integers (coming[i], p);

      float4 total =
          convert_float4 (sum) + box.edge * convert_float4 (above + below);

      if (y + i < p->y1)
        ROWS[(y + i - p->y0) * QUADS + column] = TO_FIXED (
            as_uint4 (total * box.scale + ROUNDER) - as_uint (ROUNDER));
    }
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

/* A group takes a span of one component of one row. */
__kernel void
sums_across (CONVOLUTION_ARGS, const GstClconvSumsParams box)
{
  __local uint running[BOX_SPAN], totals[BOX_GROUP];
  const Params *p = &params;
  int item = get_local_id (0), items = get_local_size (0);
  int lane = box.lane, step = STEP_OF (lane), row = get_group_id (1);
  int size = step == MIN_STEP ? p->width : (p->width + 1) / 2;
  int left = p->x0 / step + get_group_id (0) * box.span;
  int width = min (box.span, (p->x1 + step - 1) / step - left);
  int ones = 2 * p->anchor_x + 1, count = width + ones + 2;
  __global const Fixed *from =
      (__global const Fixed *) (ROWS + row * QUADS) + (lane - p->scratch_x);

  /* Entry 2 is the first whole tap of the first output. */
  int origin = left - p->anchor_x - 2;
  int before = clamp (-origin, 0, count),
      after = clamp (size - origin, 0, count);

#pragma unroll 8
  for (int i = before + item; i < after; i += items)
    running[i] = from[(origin + i) * step];
  for (int k = item; k < before + count - after; k += items) {
    int i = k < before ? k : k - before + after;
    int x = map_index (origin + i, size, p->border);

    running[i] = x < 0 ? box.black : from[x * step];
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  scan (running, count, totals);
  barrier (CLK_LOCAL_MEM_FENCE);

  __global Sample *to = (__global Sample *) (dst +
      (p->dst_offset + (p->y0 + row) * p->dst_pitch));

#pragma unroll 4
  for (int i = item; i < width; i += items) {
    uint whole = running[i + ones + 1] - running[i + 1];
    uint edges = running[i + ones + 2] - running[i] - whole;
    float code = (whole + box.edge * edges) * box.scale + ROUNDER;

    to[(left + i) * step + lane] = as_uint (code) << p->shift;
  }
}
