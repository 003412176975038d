/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixelation for GPUs. However large a cell is, an item sums only 8 by 8 of its
 * parts, and rounds follow until one part is left:
 *
 *     a cell's units       pixelate_sum    pixelate_merge    pixelate_paint
 *    +----+----+--+
 *    |    |    |  |          . . .
 *    +----+----+--+   ->     . . .     ->      mean      ->     the window
 *    +----+----+--+
 *
 * Parts lie in the scratch as the cells do in the picture. The last round
 * leaves the means at its start, as a picture of one unit to a cell. */

#include "pixelate/cells.h"

#if SAMPLE_SIZE == 1
#define SAMPLES(count) uchar##count
#else
#define SAMPLES(count) ushort##count
#endif

/* Samples that an item paints in a row. */
#define WIDE (16 / SAMPLE_SIZE)

/* An item's cell, and which of the cell's new parts it makes. */
typedef struct {
  int column, row, x, y;
} Part;

INLINE Part
find_part (const Grid *g)
{
  uint x = get_global_id (0), y = get_global_id (1);
  Part part = { x, y, 0, 0 };

  if (g->to_x * g->to_y > 1)
    part = (Part){ x / g->to_x, y / g->to_y, x % g->to_x, y % g->to_y };
  return part;
}

INLINE void
store_part (__global float4 *scratch, float4 sums, const Part *part,
    const Params *p, const Grid *g)
{
  uint at = (uint) get_global_id (1) * g->columns * g->to_x +
      (uint) get_global_id (0);

  if (g->to_x * g->to_y > 1) {
    scratch[g->to + at] = sums;
    return;
  }

  __global Sample *to = (__global Sample *) scratch + at * g->lanes;
  uint4 means =
      find_means (sums, g->left + part->column, g->top + part->row, p, g);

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

/* Items: parts across, parts down. */
__kernel void
pixelate_sum (PIXELATE_ARGS)
{
  const Params *p = &params;
  const Grid *g = &grid;
  const Part part = find_part (g);

  if (part.column >= g->columns)
    return;

  int left = (g->left + part.column) * g->cell_x;
  int top = (g->top + part.row) * g->cell_y;
  int x0 = left + part.x * PIXELATE_PIECE, y = top + part.y * PIXELATE_PIECE;
  int x1 =
      min (min (x0 + PIXELATE_PIECE, left + g->cell_x), count_units (p, g));
  int count = min (PIXELATE_PIECE, min (top + g->cell_y, p->rows) - y);

#define SUM(lanes, weights) \
  sum_units (src, x0, x1, y, count, lanes, weights, p, g)
  float4 sums = g->lanes == 1 ? SUM (1, WEIGHTS_NONE)
      : g->lanes == 2         ? SUM (2, p->weights ? WEIGHTS_ODD : WEIGHTS_NONE)
      : g->lanes == 3         ? SUM (3, WEIGHTS_NONE)
                              : SUM (4, p->weights);

  store_part (scratch, sums, &part, p, g);
}

/* Items: new parts across, new parts down. */
__kernel void
pixelate_merge (PIXELATE_ARGS)
{
  const Grid *g = &grid;
  const Part part = find_part (g);

  if (part.column >= g->columns)
    return;

  int x = part.x * PIXELATE_PIECE, y = part.y * PIXELATE_PIECE;
  int pitch = g->columns * g->from_x;
  __global const float4 *from = scratch + g->from +
      ((part.row * g->from_y + y) * pitch + part.column * g->from_x + x);
  float4 total = 0.0f;

  NO_UNROLL
  for (int j = 0; j < min (PIXELATE_PIECE, g->from_y - y); j++) {
    float4 parts[PIXELATE_PIECE], sums = 0.0f;

    UNROLL
    for (int i = 0; i < PIXELATE_PIECE; i++)
      parts[i] = i < g->from_x - x ? from[j * pitch + i] : 0.0f;
    UNROLL
    for (int i = 0; i < PIXELATE_PIECE; i++)
      sums += parts[i];
    total += sums;
  }
  store_part (scratch, total, &part, &params, g);
}

/* Items: 16 bytes across, pieces of cells down. */
__kernel void
pixelate_paint (PIXELATE_ARGS)
{
  const Params *p = &params;
  const Grid *g = &grid;
  uint x = p->x0 + WIDE * get_global_id (0), row = get_global_id (1);
  uint pieces = (g->cell_y + PIXELATE_PIECE - 1) / PIXELATE_PIECE;
  int top = (g->top + row / pieces) * g->cell_y;
  int y0 = top + row % pieces * PIXELATE_PIECE;
  int y1 = min (min (y0 + PIXELATE_PIECE, top + g->cell_y), p->y1);

  if (x >= p->x1 || y1 <= max (y0, p->y0))
    return;

  __global const Sample *means =
      (__global const Sample *) scratch + row / pieces * g->columns * g->lanes;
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
