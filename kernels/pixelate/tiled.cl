/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixelation for GPUs, in two launches at any size, as a launch costs about as
 * much as reading the frame. An item sums a piece of 8 by 8 units, and a group
 * adds up to 16 by 16 pieces to a part:
 *
 *         a cell          pixelate_sum             pixelate_paint
 *    +----+----+--+
 *    |    |    |  |          . . .
 *    +----+----+--+   ->     . . .  parts   ->   mean   ->   the window
 *    +----+----+--+
 *
 * Parts lie at the start of the scratch as they do in the picture. Where a cell
 * is one part, its mean is stored instead; otherwise each group that paints it
 * adds up its parts. Groups may have any size, and trade sums through their own
 * places in the scratch, so the device needs no local memory. */

#include "pixelate/cells.h"

#if SAMPLE_SIZE == 1
#define SAMPLES(count) uchar##count
#else
#define SAMPLES(count) ushort##count
#endif

/* Samples that an item paints in a row. */
#define WIDE (16 / SAMPLE_SIZE)

#define FOR_EACH_SHARE(i, count) \
  NO_UNROLL for (uint i = get_local_id (0); i < (count); \
                 i += get_local_size (0))

INLINE __global float4 *
own_place (__global float4 *scratch, const Grid *g)
{
  uint group = get_group_id (1) * get_num_groups (0) + get_group_id (0);

  return scratch + (g->own + group * g->own_size);
}

INLINE float4
add_up (__global const float4 *from, int count, int stride)
{
  float4 sums = 0.0f;

  _Pragma ("unroll 8") for (int i = 0; i < count; i++) sums += from[i * stride];
  return sums;
}

INLINE void
store_means (__global Sample *to, uint4 means, const Grid *g)
{
  to[0] = means.x;
  if (g->lanes > 1)
    to[1] = means.y;
  if (g->lanes > 2)
    to[2] = means.z;
  if (g->lanes > 3)
    to[3] = means.w;
}

INLINE float4
load_unit (__global const Sample *from, int lanes, const Params *p)
{
  uint4 samples;

  if (lanes == 4)
    samples = convert_uint4 (*(__global const SAMPLES (4) *) from);
  else if (lanes == 2)
    samples =
        (uint4) (convert_uint2 (*(__global const SAMPLES (2) *) from), 0, 0);
  else
    samples = lanes == 1 ? (uint4) (from[0], 0, 0, 0)
                         : (uint4) (from[0], from[1], from[2], 0);
  return convert_float4 (SAMPLE_SIZE == 1 ? samples : samples & p->mask);
}

/* Sums units @x0 to @x1 of @count rows from @y. */
INLINE float4
sum_units (__global const uchar *src, int x0, int x1, int y, int count,
    int lanes, int weights, const Params *p, const Grid *g)
{
  float4 total = 0.0f;

  NO_UNROLL
  for (int x = x0; x < x1; x++) {
    float4 sums = 0.0f;

    _Pragma ("unroll 4") for (int j = 0; j < count; j++)
    {
      float4 unit = load_unit (SOURCE_ROW (y + j) + x * lanes, lanes, p);

      sums += weights ? weigh (unit, weights) : unit;
    }

    /* An odd width leaves the last unit one pixel short. */
    if (lanes == 4 && HAS_TWO_LUMAS (g) && 2 * x + 1 == p->width)
      sums = (int4) (0, 1, 2, 3) == g->luma_lane + 2 ? 0.0f : sums;
    total += sums;
  }
  return total;
}

/* Piece @i, @j of part @x, @y of the window's cells. */
INLINE float4
sum_piece (__global const uchar *src, uint x, uint y, int i, int j,
    const Params *p, const Grid *g)
{
  if (g->parts_x * g->parts_y > 1) {
    i += x % g->parts_x * PIXELATE_PART;
    j += y % g->parts_y * PIXELATE_PART;
    x /= g->parts_x;
    y /= g->parts_y;
  }

  int left = (g->left + x) * g->cell_x, top = (g->top + y) * g->cell_y;
  int x0 = left + i * PIXELATE_PIECE, y0 = top + j * PIXELATE_PIECE;
  int x1 =
      min (min (x0 + PIXELATE_PIECE, left + g->cell_x), count_units (p, g));
  int count = min (PIXELATE_PIECE, min (top + g->cell_y, p->rows) - y0);

#define SUM(lanes, weights) \
  sum_units (src, x0, x1, y0, count, lanes, weights, p, g)
  return g->lanes == 1 ? SUM (1, WEIGHTS_NONE)
      : g->lanes == 2  ? SUM (2, p->weights ? WEIGHTS_ODD : WEIGHTS_NONE)
      : g->lanes == 3  ? SUM (3, WEIGHTS_NONE)
                       : SUM (4, p->weights);
}

INLINE void
store_part (__global float4 *scratch, float4 sums, uint x, uint y,
    const Params *p, const Grid *g)
{
  uint at = y * g->columns * g->parts_x + x;

  if (g->parts_x * g->parts_y > 1)
    scratch[at] = sums;
  else
    store_means ((__global Sample *) scratch + at * g->lanes,
        find_means (sums, g->left + x, g->top + y, p, g), g);
}

/* Groups: runs of parts across, parts down. */
__kernel void
pixelate_sum (PIXELATE_ARGS)
{
  const Params *p = &params;
  const Grid *g = &grid;
  __global float4 *own = own_place (scratch, g);
  uint first = get_group_id (0) * g->group_parts, y = get_group_id (1);
  uint parts = min ((uint) g->group_parts, g->columns * g->parts_x - first);
  uint width = parts * g->pieces_x;
  bool alone = g->pieces_x * g->pieces_y == 1;

  FOR_EACH_SHARE (n, width * g->pieces_y)
  {
    uint part = n, i = 0, j = 0;

    if (!alone) {
      j = n / width;
      part = n % width / g->pieces_x;
      i = n % width % g->pieces_x;
    }

    float4 sums = sum_piece (src, first + part, y, i, j, p, g);

    if (alone)
      store_part (scratch, sums, first + part, y, p, g);
    else
      own[n] = sums;
  }
  barrier (CLK_GLOBAL_MEM_FENCE);
  FOR_EACH_SHARE (n, alone ? 0 : width)
  own[n] = add_up (own + n, g->pieces_y, width);
  barrier (CLK_GLOBAL_MEM_FENCE);
  FOR_EACH_SHARE (n, alone ? 0 : parts)
  store_part (scratch, add_up (own + n * g->pieces_x, g->pieces_x, 1),
      first + n, y, p, g);
}

/* The means of the cells that the group paints in @row of the window's, as if
 * the whole row's were there. */
INLINE __global const Sample *
gather_means (
    __global float4 *scratch, uint row, const Params *p, const Grid *g)
{
  __global float4 *own = own_place (scratch, g);
  uint cell = g->cell_x * g->lanes, span = WIDE * get_local_size (0);
  uint x = p->x0 + span * get_group_id (0), pitch = g->columns * g->parts_x;
  uint first = x / cell - g->left;
  uint end = min ((x + span - 1) / cell + 1 - g->left, (uint) g->columns);
  uint cells = g->parts_x * g->parts_y > 1 ? end - first : 0;
  __global Sample *means = (__global Sample *) (own + cells * g->parts_x);

  FOR_EACH_SHARE (n, cells * g->parts_x)
  own[n] =
      add_up (scratch + (row * g->parts_y * pitch + first * g->parts_x + n),
          g->parts_y, pitch);
  barrier (CLK_GLOBAL_MEM_FENCE);
  FOR_EACH_SHARE (n, cells)
  store_means (means + n * g->lanes,
      find_means (add_up (own + n * g->parts_x, g->parts_x, 1),
          g->left + first + n, g->top + row, p, g),
      g);
  barrier (CLK_GLOBAL_MEM_FENCE);
  return cells ? means - first * g->lanes
               : (__global Sample *) scratch + row * g->columns * g->lanes;
}

/* Items: 16 bytes across, bands of cells down. */
__kernel void
pixelate_paint (PIXELATE_ARGS)
{
  const Params *p = &params;
  const Grid *g = &grid;
  uint x = p->x0 + WIDE * get_global_id (0), band = get_group_id (1);
  uint bands = (uint) (g->cell_y + g->paint_rows - 1) / g->paint_rows;
  int top = (g->top + band / bands) * g->cell_y;
  int y0 = top + band % bands * g->paint_rows;
  int y1 = min (min (y0 + g->paint_rows, top + g->cell_y), p->y1);
  __global const Sample *means = gather_means (scratch, band / bands, p, g);

  if (x >= p->x1 || y1 <= max (y0, p->y0))
    return;

  uint cell = g->cell_x * g->lanes, last = (g->columns - 1) * g->lanes;
  uint first = (x / cell - g->left) * g->lanes;
  uint place = x % cell, lane = x % g->lanes;
  uint words[4] = { 0 }, kept[4] = { 0 };
  uint kept_lanes = 0;

  UNROLL
  for (int i = 0; i < 4; i++)
    kept_lanes |= p->keep[i] & 1 << i;

  UNROLL
  for (int i = 0; i < WIDE; i++) {
    int word = i * SAMPLE_SIZE / 4, shift = i * SAMPLE_SIZE % 4 * 8;

    words[word] |= (uint) means[min (first, last) + lane] << shift;
    kept[word] |= (uint) (Sample) - (kept_lanes >> lane & 1) << shift;
    lane = lane + 1 == g->lanes ? 0 : lane + 1;
    place = place + 1 == cell ? 0 : place + 1;
    first += place == 0 ? g->lanes : 0;
  }

  uint4 painted = (uint4) (words[0], words[1], words[2], words[3]);

  for (int y = max (y0, p->y0); y < y1; y++) {
    *(__global uint4 *) (TARGET_ROW (y) + x) = !g->keeps
        ? painted
        : bitselect (painted, *(__global const uint4 *) (SOURCE_ROW (y) + x),
              (uint4) (kept[0], kept[1], kept[2], kept[3]));
  }
}
