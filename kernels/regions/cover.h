/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How much of each pixel of a cell is covered, and by which layer, as a key:
 *
 *   | 24 bits: the share, 0 to WHOLE | 8 bits: 255 - layer |
 *
 * The greatest key wins, among patches and among a chroma sample's pixels. A
 * cell's keys lie in local memory, two vectors to a row. */

#pragma once

#include "common/vectors.h"
#include "regions/params.h"

#define WHOLE (255 << 15)
#define SHARE_OF(key) ((key) >> 8)
#define TAG_OF(layer) (255 - (layer))

#define CELL_VECTORS (CELL_SIDE * CELL_SIDE / 16)
#define RAMP ((int16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))

/* Rows that share the work on a rectangle's columns. */
#define BAND (LONE ? 8 : 1)

#define MY_PLACE(axis) (LONE ? 0 : (int) get_local_id (axis))
#define GROUP_SIZE(axis) (LONE ? 1 : (int) get_local_size (axis))

/* Each item takes the vectors of a cell that its place in the group gives it.
 */
#define FOR_MY_SHARE(row, n_rows, column, n_columns) \
  for (int row = MY_PLACE (1); row < (n_rows); row += GROUP_SIZE (1)) \
    for (int column = MY_PLACE (0); column < (n_columns); \
         column += GROUP_SIZE (0))

typedef __global const GstClconvTableHead *Head;
typedef __global const GstClconvPlaneShape *Shape;

INLINE GstClconvCell
my_cell (Head head)
{
  return ((__global const GstClconvCell *) ((__global const uchar *) head +
      head->cells))[get_group_id (0)];
}

INLINE __global const GstClconvPatch *
patch_of (Head head, GstClconvCell cell, int index)
{
  __global const int *entries =
      (__global const int *) ((__global const uchar *) head + head->entries);

  return (__global const GstClconvPatch *) (head + 1) +
      entries[cell.first_entry + index];
}

/* Whether the point @u, @v half pixels from the centre is in the ellipse of @w
 * by @h pixels. The products may wrap, but their difference is small. */
INLINE bool
is_in_ellipse (long u, long v, long w, long h)
{
  return (long) ((ulong) (w * w) * (ulong) (h * h - v * v) -
             (ulong) (u * h) * (ulong) (u * h)) >= 0;
}

/* The greatest such @u, exactly, or -1. */
INLINE int
half_chord (int v, int w, int h)
{
  if (v > h)
    return -1;

  int u = (int) (w * sqrt ((float) (h - v) * (h + v)) / h);

  return u + is_in_ellipse (u + 1, v, w, h) - !is_in_ellipse (u, v, w, h);
}

/* A GPU has no registers for 16 of these at once. */
#if LONE
typedef float16 Floats;
#else
typedef float4 Floats;
#endif

/* Squared distances of points outside an ellipse with half axes @a and @b. The
 * nearest point is (a u, b v), where u = a x / (t + a a) and v = b y / (t + b
 * b) make a unit vector. Its inverse length is nearly linear in t, which suits
 * Newton's method. */
INLINE Floats
from_curve (Floats x, float y, float a, float b)
{
  int steps = NEWTON_STEPS (a, b);
  Floats t = a * (x - a), least = GREATER (b * (y - b), 0.0f);

  t = GREATER (t, least);
  for (;;) {
    Floats per_a = 1 / (t + a * a), per_b = 1 / (t + b * b);
    Floats u = a * x * per_a, v = b * y * per_b;
    Floats square = u * u + v * v, length = sqrt (square);

    if (steps-- == 0) {
      Floats per_length = 1 / length;

      u = x - a * u * per_length;
      v = y - b * v * per_length;
      return u * u + v * v;
    }
    t += (length - 1) * square / (u * u * per_a + v * v * per_b);
  }
}

INLINE float16
from_ellipse (GstClconvPatch roi, int x, int y, int feather)
{
  int w = roi.x1 - roi.x0, h = roi.y1 - roi.y0;
  int left = 2 * x + 1 - roi.x0 - roi.x1;
  int v = abs (2 * y + 1 - roi.y0 - roi.y1), chord = half_chord (v, w, h);
  int16 u = GREATER (left + 2 * RAMP, -left - 2 * RAMP);
  float16 outside = MAXFLOAT;

  if (feather > 0 && (left < -chord || left + 30 > chord)) {
    outside = 0.5f * CONVERT (u, float16);
#if LONE
    outside = from_curve (outside, 0.5f * v, 0.5f * w, 0.5f * h);
#else
    NO_UNROLL for (int i = 0; i < 4; i++)
    {
      outside = (float16) (outside.s4567, outside.hi,
          from_curve (outside.s0123, 0.5f * v, 0.5f * w, 0.5f * h));
    }
#endif
  }
  return u <= chord ? (float16) 0 : outside;
}

/* Where the centre of pixel @at of @pixels falls among @size samples: the
 * sample before it, and in @rest how far past that. Before the first sample,
 * @rest is negative. A float alone would be too coarse for deep formats. */
INLINE int
locate (int at, int pixels, int size, float *rest)
{
  long twice = (long) (2 * at + 1) * size - pixels;
  float per_sample = 0.5f / pixels;
  int index = (int) (twice * per_sample - 0.01f);
  int left = (int) (twice - (long) index * 2 * pixels);
  int carry = left >= 2 * pixels;

  *rest = (left - carry * 2 * pixels) * per_sample;
  return index + carry;
}

/* The mask's grey at 16 pixels. It walks the few columns that they lie between,
 * which is cheaper than a gather for each. */
INLINE float16
stretch (GstClconvPatch mask, __global const uchar *bytes, int x, int y)
{
  int from = GREATER (x, mask.x0), to = x + 16 < mask.x1 ? x + 16 : mask.x1;

  if (y < mask.y0 || y >= mask.y1 || from >= to)
    return 0;

  int width = mask.x1 - mask.x0;
  float down, across, step = (float) mask.mask_width / width;
  int row = locate (y - mask.y0, mask.y1 - mask.y0, mask.mask_height, &down);
  int column = locate (from - mask.x0, width, mask.mask_width, &across);
  __global const uchar *above =
      bytes + mask.mask_offset + row * mask.mask_width + column;
  __global const uchar *below =
      row + 1 < mask.mask_height ? above + mask.mask_width : above;
  float16 at = across + step * CONVERT (RAMP - (from - x), float16);
  int last = (int) (across + step * (to - 1 - from));

  down = GREATER (down, 0.0f);

  float left = above[0] + down * (below[0] - above[0]);
  float16 grey = left;

  for (int i = 0; i <= last; i++) {
    int next = column + i + 1 < mask.mask_width ? i + 1 : i;
    float right = above[next] + down * (below[next] - above[next]);

    grey = at >= 0 ? left + at * (right - left) : grey;
    left = right;
    at -= 1;
  }
  return ((RAMP >= from - x) & (RAMP < to - x)) ? grey : (float16) 0;
}

INLINE int
frame_row (Head head, GstClconvCell cell, int row)
{
  return (cell.y * CELL_SIDE + row) * head->row_step + head->first_row;
}

/* The keys of pixels that are @square, squared, from the nearest ROI. */
INLINE int16
to_keys (float16 square, int feather, int layer)
{
  float reach = feather + 1;
  int16 shares = WHOLE;

  square = LESSER (square, (float16) (reach * reach));
  if (feather > 0)
    shares -= CONVERT (sqrt (square) * (WHOLE / reach), int16);
  return square < reach * reach ? shares << 8 | TAG_OF (layer) : 0;
}

/* Whether entry @index is the last of its layer among the first @count. */
INLINE bool
ends_layer (Head head, GstClconvCell cell, int index, int count)
{
  return index + 1 == count ||
      patch_of (head, cell, index + 1)->layer !=
      patch_of (head, cell, index)->layer;
}

INLINE void
raise_keys (__local int16 *keys, int row, int column, int16 to)
{
  int16 from = keys[2 * row + column];

  keys[2 * row + column] = GREATER (from, to);
}

/* In the functions below, an item always takes the same keys. The least
 * distance is carried on to later layers, which lose the tie. */

INLINE void
cover_rectangles (Head head, GstClconvCell cell, int count, __local int16 *keys)
{
  int feather = head->feather, step = head->row_step;

  FOR_MY_SHARE (band, CELL_SIDE / BAND, column, 2)
  {
    float16 x = CONVERT (cell.x * CELL_SIDE + column * 16 + RAMP, float16);
    int top = frame_row (head, cell, band * BAND);
    float16 least[BAND];

    UNROLL
    for (int r = 0; r < BAND; r++)
      least[r] = MAXFLOAT;
    for (int i = 0; i < count; i++) {
      GstClconvPatch roi = *patch_of (head, cell, i);
      float16 dx = GREATER ((float) roi.x0 - x, x - (float) (roi.x1 - 1));

      dx = GREATER (dx, (float16) 0);
      UNROLL
      for (int r = 0; r < BAND; r++) {
        int y = top + r * step;
        float dy = GREATER (GREATER (roi.y0 - y, y - roi.y1 + 1), 0);
        float16 square = dx * dx + dy * dy;

        least[r] = LESSER (least[r], square);
      }
      if (!ends_layer (head, cell, i, count))
        continue;
      UNROLL
      for (int r = 0; r < BAND; r++) {
        raise_keys (keys, band * BAND + r, column,
            to_keys (least[r], feather, roi.layer));
      }
    }
  }
}

INLINE void
cover_ellipses (Head head, GstClconvCell cell, int count, __local int16 *keys)
{
  int feather = head->feather;

  FOR_MY_SHARE (row, CELL_SIDE, column, 2)
  {
    float16 least = MAXFLOAT;

    for (int i = 0; i < count; i++) {
      GstClconvPatch roi = *patch_of (head, cell, i);
      float16 square = from_ellipse (roi, cell.x * CELL_SIDE + column * 16,
          frame_row (head, cell, row), feather);

      least = LESSER (least, square);
      if (ends_layer (head, cell, i, count))
        raise_keys (keys, row, column, to_keys (least, feather, roi.layer));
    }
  }
}

INLINE void
cover_mask (Head head, GstClconvCell cell, GstClconvPatch mask,
    __global const uchar *bytes, __local int16 *keys)
{
  FOR_MY_SHARE (row, CELL_SIDE, column, 2)
  {
    float16 grey = stretch (mask, bytes, cell.x * CELL_SIDE + column * 16,
        frame_row (head, cell, row));
    int16 shares = CONVERT (grey * (WHOLE / 255) + 0.5f, int16);

    raise_keys (keys, row, column,
        LESSER (shares, (int16) WHOLE) << 8 | TAG_OF (mask.layer));
  }
}

/* Pixels past the frame's edge are not covered. */
INLINE void
cover_cell (Head head, __global const uchar *masks, GstClconvCell cell,
    __local int16 *keys)
{
  int width = head->width - cell.x * CELL_SIDE;
  int height = head->height - cell.y * CELL_SIDE;
  int n_rois = cell.n_entries;

  FOR_MY_SHARE (row, CELL_SIDE, column, 2)
  {
    keys[2 * row + column] = 0;
  }
  while (n_rois > 0 && patch_of (head, cell, n_rois - 1)->mask_width > 0)
    cover_mask (head, cell, *patch_of (head, cell, --n_rois), masks, keys);
  if (head->ellipses)
    cover_ellipses (head, cell, n_rois, keys);
  else
    cover_rectangles (head, cell, n_rois, keys);

  if (width >= CELL_SIDE && height >= CELL_SIDE)
    return;
  FOR_MY_SHARE (row, CELL_SIDE, column, 2)
  {
    keys[2 * row + column] &= RAMP < (row < height ? width - column * 16 : 0);
  }
}

/* The @n-th row of pixels that @row of a plane's cell serves. */
INLINE int
served_row (Head head, Shape shape, int row, int n)
{
  return head->interleaved ? 2 * ((row >> 1) * shape->sub_y + n) + (row & 1)
                           : row * shape->sub_y + n;
}

INLINE int16
merge_rows (
    Head head, Shape shape, __local const int16 *keys, int row, int column)
{
  int16 most = 0;

  for (int n = 0; n < shape->sub_y; n++) {
    int16 own = keys[2 * served_row (head, shape, row, n) + column];

    most = GREATER (most, own);
  }
  return most;
}

/* The keys of the 16 samples of vector @column; not for PATTERN_OTHER. */
INLINE int16
keys_of_vector (
    Head head, Shape shape, __local const int16 *keys, int row, int column)
{
  int pattern = shape->pattern;
  int16 k =
      merge_rows (head, shape, keys, row, column * 32 >= shape->cell_samples);

  if (pattern == PATTERN_PAIRS)
    return GREATER (k, k.s1032547698badcfe);
  if (pattern == PATTERN_HALVES) {
    int16 more = merge_rows (head, shape, keys, row, 1);

    return GREATER ((int16) (k.even, more.even), (int16) (k.odd, more.odd));
  }
  if (pattern == PATTERN_DOUBLES) {
    int16 widths = (int16) ((int) shape->lane_width) >> 8 * (RAMP & 3) & 255;

    k = column & 1 ? k.s8899aabbccddeeff : k.s0011223344556677;
    return widths > 1 ? GREATER (k, k.s23016745ab89efcd) : k;
  }
  if (pattern == PATTERN_TRIPLES) {
    return column % 3 == 0 ? k.s0001112223334445
        : column % 3 == 1  ? k.s55666777888999aa
                           : k.sabbbcccdddeeefff;
  }
  if (pattern == PATTERN_QUADS) {
    int8 part = column & 2 ? k.hi : k.lo;

    return column & 1 ? part.s4444555566667777 : part.s0000111122223333;
  }
  return k;
}

/* The first of the cell's pixels that sample @index of a row serves, and how
 * many. */
INLINE int2
served_columns (Shape shape, int index)
{
  int unit = index / shape->lanes, bit = 8 * (index - unit * shape->lanes);

  return (int2) (unit * shape->unit_pixels + (shape->lane_x >> bit & 255),
      shape->lane_width >> bit & 255);
}

INLINE int
key_of_sample (
    Head head, Shape shape, __local const int16 *keys, int row, int index)
{
  int2 columns = served_columns (shape, index);
  int most = 0;

  for (int n = 0; n < shape->sub_y; n++) {
    __local const int *own = (__local const int *) keys +
        served_row (head, shape, row, n) * CELL_SIDE + columns.s0;

    for (int i = 0; i < columns.s1; i++)
      most = GREATER (most, own[i]);
  }
  return most;
}
