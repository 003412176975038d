/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* blend lays pictures over another as far as ROIs and masks cover it; weigh
 * writes that coverage out. A work-group, of any size, takes one of the cells
 * that the host lists (gstclconvcells.h).
 *
 * SAMPLE_SIZE  bytes to a sample
 * LONE         whether a group is one item, and rows have any alignment, as in
 *              the strip family */

#include "regions/cover.h"

/* A CPU goes through cells from left to right, in more rows at once than it can
 * foresee. */
#define AHEAD (2 * CACHE_LINE / SAMPLE_SIZE)

INLINE Samples
load (__global const Sample *from)
{
#if LONE
  return LOAD_SAMPLES (from);
#elif SAMPLE_SIZE == 1
  return as_uchar16 (*(__global const uint4 *) from);
#else
  return as_ushort16 ((uint8) (((__global const uint4 *) from)[0],
      ((__global const uint4 *) from)[1]));
#endif
}

INLINE void
store (Samples values, __global Sample *to)
{
#if LONE
  STORE_SAMPLES (values, to);
#elif SAMPLE_SIZE == 1
  *(__global uint4 *) to = as_uint4 (values);
#else
  ((__global uint4 *) to)[0] = as_uint4 (values.lo);
  ((__global uint4 *) to)[1] = as_uint4 (values.hi);
#endif
}

/* One plane of a cell, from its first sample. */
typedef struct {
  __global uchar *start;
  uint pitch;
} Rows;

#define ROW_OF(rows, row) \
  ((__global Sample *) ((rows).start + (size_t) (row) * (rows).pitch))

/* Some compilers fail on a private array with a variable index. */
#define PICK(index, a, b, c, d) \
  ((index) == 0 ? (a) : (index) == 1 ? (b) : (index) == 2 ? (c) : (d))
#define PICK_FROM(index, array) \
  PICK (index, (array)[0], (array)[1], (array)[2], (array)[3])

INLINE Rows
rows_in_cell (
    __global uchar *plane, uint pitch, Shape shape, GstClconvCell cell)
{
  Rows rows = { plane + (size_t) cell.y * shape->cell_rows * pitch +
        cell.x * shape->cell_samples * SAMPLE_SIZE,
    pitch };

  return rows;
}

/* The samples and rows of a cell that are within the plane. */
INLINE int2
size_in_plane (Shape shape, GstClconvCell cell)
{
  int2 full = (int2) (shape->cell_samples, shape->cell_rows);
  int2 left =
      (int2) (shape->samples, shape->rows) - (int2) (cell.x, cell.y) * full;

  return left < full ? left : full;
}

INLINE void
copy_plane (Rows over, Rows dst, int2 size)
{
  FOR_MY_SHARE (row, size.y, column, (size.x + 15) / 16)
  {
    __global Sample *from = ROW_OF (over, row), *to = ROW_OF (dst, row);

    if (column * 16 + 16 <= size.x) {
      PREFETCH (from + column * 16 + AHEAD);
      PREFETCH (to + column * 16 + AHEAD);
      store (load (from + column * 16), to + column * 16);
    } else {
      for (int i = column * 16; i < size.x; i++)
        to[i] = from[i];
    }
  }
}

/* For scalars and vectors alike. */
#define CODE_OF(sample) ((sample) >> head->shift & head->peak)
#define WEIGHED(weight, over_alpha, total) \
  ((total) > 0 ? (weight) * (over_alpha) / (total) : (weight))

INLINE Samples
mix_vector (Head head, Samples under, Samples over, int16 shares)
{
  int16 kept = CONVERT (under, int16), laid = CONVERT (over, int16);
  float16 from = CONVERT (CODE_OF (kept), float16);
  float16 to = CONVERT (CODE_OF (laid), float16);
  float16 weights = CONVERT (shares, float16) * (1.0f / WHOLE);

  if (head->alpha_lane >= 0) {
    bool first = head->alpha_lane == 0;
    float16 from_alpha =
        first ? from.s000044448888cccc : from.s33337777bbbbffff;
    float16 to_alpha = first ? to.s000044448888cccc : to.s33337777bbbbffff;
    float16 total = weights * to_alpha +
        CONVERT (WHOLE - shares, float16) * (1.0f / WHOLE) * from_alpha;

    weights = (RAMP & 3) == head->alpha_lane
        ? weights
        : WEIGHED (weights, to_alpha, total);
  }

  int16 mixed = CONVERT (from + (to - from) * weights + 0.5f, int16)
      << head->shift;

  return TO_SAMPLES (shares == 0 ? kept : shares == WHOLE ? laid : mixed);
}

/* The alpha of the pixels that a sample serves; @size is the cell's in pixels.
 */
INLINE float
sum_alpha (Head head, Shape shape, Rows alpha, int2 size, int row, int index)
{
  int2 columns = served_columns (shape, index);
  int sum = 0;

  if (head->alpha_lane >= 0)
    return CODE_OF (ROW_OF (alpha, row)[(index & ~3) + head->alpha_lane]);
  for (int n = 0; n < shape->sub_y; n++) {
    int y = served_row (head, shape, row, n);

    while (y >= size.y)
      y -= 1 + head->interleaved;
    for (int i = 0; i < columns.s1; i++)
      sum += CODE_OF (ROW_OF (alpha, y)[min (columns.s0 + i, size.x - 1)]);
  }
  return sum;
}

typedef struct {
  Rows over, dst, over_alpha, dst_alpha;
} Pictures;

/* What the vectors leave: the ends of rows, rare patterns, and colour whose
 * alpha is in another plane. */
INLINE void
mix_sample (Head head, int plane, GstClconvCell cell, Pictures in, int row,
    int index, int share)
{
  __global Sample *target = ROW_OF (in.dst, row) + index;
  Sample over = ROW_OF (in.over, row)[index];
  float weight = share * (1.0f / WHOLE);
  bool is_alpha = head->alpha_lane >= 0 ? (index & 3) == head->alpha_lane
                                        : plane == head->alpha_plane;

  if (share == WHOLE) {
    *target = over;
    return;
  }
  if (head->alpha_plane >= 0 && !is_alpha) {
    Shape shape = &head->shapes[plane];
    int2 size = size_in_plane (&head->shapes[SHAPE_OF_PIXELS], cell);
    float to_alpha = sum_alpha (head, shape, in.over_alpha, size, row, index);
    float total = weight * to_alpha +
        (WHOLE - share) * (1.0f / WHOLE) *
            sum_alpha (head, shape, in.dst_alpha, size, row, index);

    weight = WEIGHED (weight, to_alpha, total);
  }

  float from = CODE_OF (*target), to = CODE_OF (over);

  *target = (int) (from + (to - from) * weight + 0.5f) << head->shift;
}

/* Some CPU drivers test one element after another for any (). */
INLINE bool
is_zero (int16 values)
{
  int8 eight = values.lo | values.hi;
  int4 four = eight.lo | eight.hi;
  int2 two = four.lo | four.hi;

  return (two.x | two.y) == 0;
}

INLINE void
mix_plane (Head head, int plane, GstClconvCell cell, Pictures in,
    __local const int16 *keys, int tag)
{
  Shape shape = &head->shapes[plane];
  int2 size = size_in_plane (shape, cell);
  bool by_vectors = shape->pattern != PATTERN_OTHER &&
      (head->alpha_plane < 0 || head->alpha_plane == plane);
  /* Colour needs the alpha from before, so that is mixed last. */
  int flip = head->alpha_lane == 0 ? 3 : 0;

  FOR_MY_SHARE (row, size.y, column, (size.x + 15) / 16)
  {
    int first = column * 16;

    if (by_vectors && first + 16 <= size.x) {
      __global Sample *target = ROW_OF (in.dst, row) + first;
      __global Sample *over = ROW_OF (in.over, row) + first;
      int16 own = keys_of_vector (head, shape, keys, row, column);
      int16 shares = (own & 255) == tag ? SHARE_OF (own) : 0;

      if (is_zero (shares))
        continue;
      PREFETCH (target + AHEAD);
      PREFETCH (over + AHEAD);
      store (mix_vector (head, load (target), load (over), shares), target);
      continue;
    }
    for (int i = first; i < first + 16 && i < size.x; i++) {
      int own = key_of_sample (head, shape, keys, row, i ^ flip);

      if ((own & 255) == tag && SHARE_OF (own) > 0)
        mix_sample (head, plane, cell, in, row, i ^ flip, SHARE_OF (own));
    }
  }
}

#define OVER_ROWS(plane) \
  rows_in_cell (PICK (plane, over0, over1, over2, over3) + \
          PICK_FROM (plane, params.over_offsets) + \
          (size_t) (layer - params.first_layer) * params.layer_size, \
      PICK_FROM (plane, params.over_pitches), &head->shapes[plane], cell)
#define DST_ROWS(plane) \
  rows_in_cell (PICK (plane, dst0, dst1, dst2, dst3) + \
          PICK_FROM (plane, params.dst_offsets), \
      PICK_FROM (plane, params.dst_pitches), &head->shapes[plane], cell)

__kernel __attribute__ ((vec_type_hint (float16))) void
blend (Head restrict head, __global const uchar *restrict masks,
    __global uchar *over0, __global uchar *over1, __global uchar *over2,
    __global uchar *over3, __global uchar *dst0, __global uchar *dst1,
    __global uchar *dst2, __global uchar *dst3, GstClconvBlendParams params)
{
  __local int16 keys[CELL_VECTORS];
  GstClconvCell cell = my_cell (head);
  int alpha = GREATER (head->alpha_plane, 0), done = params.first_layer - 1;
  bool has_work = patch_of (head, cell, 0)->layer < params.end_layer &&
      patch_of (head, cell, cell.n_entries - 1)->layer >= params.first_layer;

  if (has_work && !cell.solid)
    cover_cell (head, masks, cell, keys);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = 0; i < cell.n_entries; i++) {
    int layer = patch_of (head, cell, i)->layer;

    if (layer <= done || layer >= params.end_layer)
      continue;
    done = layer;
    for (int p = params.first_plane; p < params.end_plane; p++) {
      Pictures in = { OVER_ROWS (p), DST_ROWS (p), OVER_ROWS (alpha),
        DST_ROWS (alpha) };

      if (cell.solid)
        copy_plane (in.over, in.dst, size_in_plane (&head->shapes[p], cell));
      else
        mix_plane (head, p, cell, in, keys, TAG_OF (layer));
    }
  }
}

/* A share that is not 0 gets a weight that is not. */
INLINE ushort16
to_weights (Head head, int16 keys)
{
  int16 shares = head->outside ? WHOLE - SHARE_OF (keys) : SHARE_OF (keys);
  int16 weights =
      CONVERT (CONVERT (shares, float16) * (65535.0f / WHOLE) + 0.5f, int16);

  return CONVERT (((shares > 0) & (weights == 0)) ? 1 : weights, ushort16);
}

/* Rows have room for whole cells. */
INLINE void
weigh_plane (Head head, Shape shape, GstClconvCell cell,
    __local const int16 *keys, __global ushort *plane, uint pitch)
{
  int2 size = size_in_plane (shape, cell);
  bool is_flat = cell.solid || cell.n_entries == 0;

  FOR_MY_SHARE (row, size.y, column, (size.x + 15) / 16)
  {
    __global ushort *to = plane +
        (size_t) (cell.y * shape->cell_rows + row) * pitch +
        cell.x * shape->cell_samples;
    int flat = cell.solid ? WHOLE << 8 : 0;

    if (shape->pattern != PATTERN_OTHER) {
      ((__global ushort16 *) to)[column] = to_weights (head,
          is_flat ? flat : keys_of_vector (head, shape, keys, row, column));
      continue;
    }
    for (int i = 0; i < size.x; i++) {
      int key = is_flat ? flat : key_of_sample (head, shape, keys, row, i);

      to[i] = to_weights (head, key).s0;
    }
  }
}

/* Writes the share of each sample that is filtered, of 65535: first for pixels
 * and then, unless @chroma_start is 0, for chroma. It counts in samples. */
__kernel __attribute__ ((vec_type_hint (float16))) void
weigh (Head restrict head, __global const uchar *restrict masks,
    __global ushort *restrict weights, uint pitch, uint chroma_start,
    uint chroma_pitch)
{
  __local int16 keys[CELL_VECTORS];
  GstClconvCell cell = my_cell (head);

  if (!cell.solid && cell.n_entries > 0)
    cover_cell (head, masks, cell, keys);
  barrier (CLK_LOCAL_MEM_FENCE);

  weigh_plane (
      head, &head->shapes[SHAPE_OF_PIXELS], cell, keys, weights, pitch);
  if (chroma_start > 0)
    weigh_plane (head, &head->shapes[SHAPE_OF_CHROMA], cell, keys,
        weights + chroma_start, chroma_pitch);
}
