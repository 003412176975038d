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

/* Each item takes the vectors of a cell that its place in the group gives it.
 */
#define FOR_MY_SHARE(row, n_rows, column, n_columns) \
  for (int row = get_local_id (1); row < (n_rows); row += get_local_size (1)) \
    for (int column = get_local_id (0); column < (n_columns); \
         column += get_local_size (0))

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

/* Squared distances from the 16 pixels at @x, @y. */
INLINE float16
from_rectangle (GstClconvPatch roi, int x, int y)
{
  float16 ramp = CONVERT (RAMP, float16);
  float16 before = (float) (roi.x0 - x) - ramp;
  float16 after = (float) (x - roi.x1 + 1) + ramp;
  float16 beyond = GREATER (before, after);
  float16 dx = GREATER (beyond, (float16) 0);
  float dy = GREATER (GREATER (roi.y0 - y, y - roi.y1 + 1), 0);

  return dx * dx + dy * dy;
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

/* Squared distances of points outside an ellipse with half axes @a and @b. The
 * nearest point is (a u, b v), where u = a x / (t + a a) and v = b y / (t + b
 * b) make a unit vector. Its inverse length is nearly linear in t, which suits
 * Newton's method. */
INLINE float16
from_curve (float16 x, float y, float a, float b)
{
  int steps = NEWTON_STEPS (a, b);
  float16 t = a * (x - a), least = GREATER (b * (y - b), 0.0f);

  t = GREATER (t, least);
  for (;;) {
    float16 per_a = 1 / (t + a * a), per_b = 1 / (t + b * b);
    float16 u = a * x * per_a, v = b * y * per_b;
    float16 square = u * u + v * v, length = sqrt (square);

    if (steps-- == 0) {
      float16 per_length = 1 / length;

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

  if (feather > 0 && (left < -chord || left + 30 > chord))
    outside =
        from_curve (0.5f * CONVERT (u, float16), 0.5f * v, 0.5f * w, 0.5f * h);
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
  return (RAMP >= from - x) & (RAMP < to - x) ? grey : (float16) 0;
}

/* A pixel belongs to the nearest ROI, and of several to the first. */
INLINE int16
cover_pixels (
    Head head, __global const uchar *masks, GstClconvCell cell, int x, int y)
{
  int feather = head->feather, ellipses = head->ellipses;
  float reach = feather + 1;
  float16 least = reach * reach;
  int16 tags = 0, keys = 0;

  for (int i = 0; i < cell.n_entries; i++) {
    GstClconvPatch patch = *patch_of (head, cell, i);

    if (patch.mask_width > 0) {
      float16 share = stretch (patch, masks, x, y) * (WHOLE / 255) + 0.5f;
      int16 own = CONVERT (share, int16);

      own = (own < WHOLE ? own : WHOLE) << 8 | TAG_OF (patch.layer);
      keys = GREATER (keys, own);
    } else {
      float16 square = ellipses ? from_ellipse (patch, x, y, feather)
                                : from_rectangle (patch, x, y);

      tags = square < least ? TAG_OF (patch.layer) : tags;
      least = square < least ? square : least;
    }
  }

  int16 shares = WHOLE;

  if (feather > 0)
    shares -= CONVERT (sqrt (least) * (WHOLE / reach), int16);
  shares = (tags > 0) & (shares > 0) ? shares << 8 | tags : 0;
  return GREATER (keys, shares);
}

/* Pixels past the frame's edge are not covered. */
INLINE void
cover_cell (Head head, __global const uchar *masks, GstClconvCell cell,
    __local int16 *keys)
{
  FOR_MY_SHARE (row, CELL_SIDE, column, 2)
  {
    int x = cell.x * CELL_SIDE + column * 16, y = cell.y * CELL_SIDE + row;
    int16 found = cover_pixels (
        head, masks, cell, x, y * head->row_step + head->first_row);

    keys[2 * row + column] =
        RAMP < (y < head->height ? head->width - x : 0) ? found : 0;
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
