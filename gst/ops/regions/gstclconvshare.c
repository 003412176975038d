/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The largest mask's own mean is exact, and so are cells that are empty or
 * solid, or have only plain rectangles. What the patches add to that in the
 * other cells is sampled: one pixel, at random, from each of equal stretches,
 * so that no pattern can fool it. */

#include "ops/regions/gstclconvshare.h"

#include <math.h>

/* For a whole frame of doubt. The error's deviation is then at most 0.0025,
 * even if pixels are covered as by the toss of a coin. */
#define MOST_SAMPLES 40000
#define LEAST_SAMPLES 256

#define BLOCK 16

typedef struct {
  const GstClconvCellGrid *grid;
  const GstClconvRoiSet *set;
  const GstClconvMask *largest; /* or NULL */
  gint row_step, first_row;
} Frame;

/* Where pixel @at of @from..@to falls among @size samples: between the one
 * returned and *@next, with *@rest of the latter. */
static inline gint
locate (gint at, gint from, gint to, gint size, gint *next, gfloat *rest)
{
  gdouble place = (at - from + 0.5) * size / (to - from) - 0.5;
  gint index = (gint) MAX (place, 0);

  *next = MIN (index + 1, size - 1);
  *rest = MAX (place, 0) - index;
  return index;
}

static gdouble
mask_at (const GstClconvMask *mask, gint x, gint y)
{
  GstClconvRect rect = mask->rect;
  gint right, below;
  gfloat across, down;

  if (x < rect.x0 || x >= rect.x1 || y < rect.y0 || y >= rect.y1)
    return 0;

  gint left = locate (x, rect.x0, rect.x1, mask->width, &right, &across);
  gint above = locate (y, rect.y0, rect.y1, mask->height, &below, &down);
  const guint8 *a = mask->data + above * mask->stride;
  const guint8 *b = mask->data + below * mask->stride;

  return ((1 - down) * (a[left] + across * (a[right] - a[left])) +
             down * (b[left] + across * (b[right] - b[left]))) /
      255;
}

/* How many pixels each of @size samples stands for, among the @count pixels
 * from @first in steps of @step. The caller frees the result. */
static gfloat *
weigh_axis (gint from, gint to, gint size, gint first, gint step, gint count)
{
  gfloat *weights = g_new0 (gfloat, size);

  for (gint at = first; at < MIN (first + step * count, to); at += step) {
    gint next;
    gfloat rest;

    if (at >= from) {
      gint index = locate (at, from, to, size, &next, &rest);

      weights[index] += 1 - rest;
      weights[next] += rest;
    }
  }
  return weights;
}

static gdouble
weigh_row (const guint8 *row, const gfloat *weights, gint width)
{
  gfloat sums[BLOCK] = { 0 };
  gdouble sum = 0;
  gint x = 0;

  /* In blocks, which compilers turn into vectors. */
  for (; x + BLOCK <= width; x += BLOCK) {
    for (gint i = 0; i < BLOCK; i++)
      sums[i] += row[x + i] * weights[x + i];
  }
  for (; x < width; x++)
    sum += row[x] * weights[x];
  for (gint i = 0; i < BLOCK; i++)
    sum += sums[i];
  return sum;
}

/* In pixels. */
static gdouble
mask_area (const Frame *frame, const GstClconvMask *mask)
{
  GstClconvRect rect = mask->rect;
  gfloat *columns =
      weigh_axis (rect.x0, rect.x1, mask->width, 0, 1, frame->grid->width);
  gfloat *rows = weigh_axis (rect.y0, rect.y1, mask->height, frame->first_row,
      frame->row_step, frame->grid->height);
  gdouble sum = 0;

  for (gint y = 0; y < mask->height; y++)
    sum += rows[y] *
        weigh_row (mask->data + y * mask->stride, columns, mask->width);
  g_free (rows);
  g_free (columns);
  return sum / 255;
}

/* Squared, as from_curve() in kernels/regions/cover.h; or @least, where it is
 * plainly no less than that. */
static gdouble
from_ellipse (const GstClconvPatch *roi, gint column, gint row,
    gboolean is_hard, gdouble least)
{
  gdouble a = 0.5 * (roi->x1 - roi->x0), b = 0.5 * (roi->y1 - roi->y0);
  gdouble x = fabs (column + 0.5 - roi->x0 - a);
  gdouble y = fabs (row + 0.5 - roi->y0 - b);
  gdouble t = MAX (MAX (a * (x - a), b * (y - b)), 0);
  gdouble square = x * x * b * b + y * y * a * a;

  if (square <= a * a * b * b)
    return 0;
  if (is_hard)
    return least;

  /* The ellipse lies behind the tangent that faces the pixel. */
  gdouble beyond = square - a * b * sqrt (square);

  if (beyond * beyond >=
      least * (x * x * b * b * b * b + y * y * a * a * a * a))
    return least;
  for (gint steps = NEWTON_STEPS (a, b);; steps--) {
    gdouble per_a = 1 / (t + a * a), per_b = 1 / (t + b * b);
    gdouble u = a * x * per_a, v = b * y * per_b, length = sqrt (u * u + v * v);

    if (steps == 0)
      return pow (x - a * u / length, 2) + pow (y - b * v / length, 2);
    t += (length - 1) * (u * u + v * v) / (u * u * per_a + v * v * per_b);
  }
}

static gdouble
from_rectangle (const GstClconvPatch *roi, gint x, gint y)
{
  gint64 dx = MAX (MAX (roi->x0 - x, x - roi->x1 + 1), 0);
  gint64 dy = MAX (MAX (roi->y0 - y, y - roi->y1 + 1), 0);

  return dx * dx + dy * dy;
}

/* NULL for an ROI. */
static const GstClconvMask *
mask_of (const Frame *frame, const GstClconvPatch *patch)
{
  gsize index = patch - (const GstClconvPatch *) frame->grid->patches->data;

  return patch->mask_width ? &g_array_index (frame->set->masks, GstClconvMask,
                                 index - frame->set->rois->len)
                           : NULL;
}

/* What the patches add to the largest mask at a pixel of the buffer. */
static gdouble
excess_at (const Frame *frame, const GstClconvCell *cell, gint x, gint row)
{
  const GstClconvRoiSet *set = frame->set;
  gint y = row * frame->row_step + frame->first_row;
  gdouble base = frame->largest ? mask_at (frame->largest, x, y) : 0;
  gdouble reach = set->feather + 1, least = reach * reach, most = base;

  for (gint i = 0; i < cell->n_entries && least > 0; i++) {
    const GstClconvPatch *patch =
        gst_clconv_cell_grid_get_patch (frame->grid, cell, i);
    const GstClconvMask *mask = mask_of (frame, patch);

    if (!mask) {
      gdouble square = set->shape == GST_CLCONV_ROI_SHAPE_ELLIPSE
          ? from_ellipse (patch, x, y, set->feather == 0, least)
          : from_rectangle (patch, x, y);

      least = MIN (least, square);
    } else if (mask != frame->largest) {
      gdouble grey = mask_at (mask, x, y);

      most = MAX (most, grey);
    }
  }

  gdouble feathered = 1 - sqrt (least) / reach;

  return MAX (most, feathered) - base;
}

static gint
cell_width (const GstClconvCellGrid *grid, const GstClconvCell *cell)
{
  return MIN (grid->width - cell->x * CELL_SIDE, CELL_SIDE);
}

static gint
cell_area (const GstClconvCellGrid *grid, const GstClconvCell *cell)
{
  return cell_width (grid, cell) *
      MIN (grid->height - cell->y * CELL_SIDE, CELL_SIDE);
}

static gboolean
is_in_doubt (const Frame *frame, const GstClconvCell *cell)
{
  if (!frame->largest)
    return !cell->solid;
  return cell->n_entries > 1 ||
      mask_of (frame, gst_clconv_cell_grid_get_patch (frame->grid, cell, 0)) !=
      frame->largest;
}

/* The sum of the excess over the @doubt pixels of the cells in doubt. */
static gdouble
sample (const Frame *frame, gint64 doubt, gdouble n_samples)
{
  const GstClconvCellGrid *grid = frame->grid;
  const GstClconvCell *cell = (const GstClconvCell *) grid->cells->data;
  gint64 stretch = MAX ((gint64) (doubt / n_samples), 1), cell_start = 0;
  guint64 random = 0;
  gdouble sum = 0;

  for (gint64 start = 0; start < doubt; start += stretch) {
    gint64 length = MIN (stretch, doubt - start);

    /* Knuth's generator; GRand takes longer to seed than this takes in all. */
    random = random * 6364136223846793005u + 1442695040888963407u;

    gint64 at = start + (gint64) ((random >> 32) * length >> 32);

    for (;; cell++) {
      gint area = is_in_doubt (frame, cell) ? cell_area (grid, cell) : 0;

      if (at < cell_start + area)
        break;
      cell_start += area;
    }

    gint index = at - cell_start, width = cell_width (grid, cell);

    sum += length *
        excess_at (frame, cell, cell->x * CELL_SIDE + index % width,
            cell->y * CELL_SIDE + index / width);
  }
  return sum;
}

/* Bits @from to @to of a cell's row or column. */
static inline guint32
span_bits (gint from, gint to)
{
  const guint64 one = 1;

  return (one << CLAMP (to, 0, CELL_SIDE)) -
      (one << CLAMP (from, 0, CELL_SIDE));
}

/* The pixels of a cell in rectangles with hard edges, a bit for each. */
static gint
count_pixels (const Frame *frame, const GstClconvCell *cell)
{
  const GstClconvCellGrid *grid = frame->grid;
  gint left = cell->x * CELL_SIDE, top = cell->y * CELL_SIDE, count = 0;
  gint shift = frame->row_step - 1, up = shift - frame->first_row;
  guint32 rows[CELL_SIDE] = { 0 };

  for (gint i = 0; i < cell->n_entries; i++) {
    const GstClconvPatch *roi = gst_clconv_cell_grid_get_patch (grid, cell, i);
    guint32 bits =
        span_bits (roi->x0 - left, MIN (roi->x1, grid->width) - left);
    gint from = ((roi->y0 + up) >> shift) - top;
    gint to = MIN ((roi->y1 + up) >> shift, grid->height) - top;

    for (gint y = 0; y < CELL_SIDE; y++)
      rows[y] |= bits & -((y >= from) & (y < to));
  }
  for (gint y = 0; y < CELL_SIDE; y++) {
    guint32 twos = rows[y] - (rows[y] >> 1 & 0x55555555);
    guint32 fours = (twos & 0x33333333) + (twos >> 2 & 0x33333333);

    count += ((fours + (fours >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
  }
  return count;
}

static const GstClconvMask *
find_largest (const GArray *masks)
{
  const GstClconvMask *largest = NULL;
  gint64 most = 0;

  for (guint i = 0; masks && i < masks->len; i++) {
    const GstClconvMask *mask = &g_array_index (masks, GstClconvMask, i);
    gint64 area = (gint64) (mask->rect.x1 - mask->rect.x0) *
        (mask->rect.y1 - mask->rect.y0);

    largest = area > most ? mask : largest;
    most = MAX (most, area);
  }
  return largest;
}

gdouble
gst_clconv_share_estimate (
    const GstClconvCellGrid *grid, const GstClconvRoiSet *set)
{
  Frame frame = { grid, set, find_largest (set->masks),
    gst_clconv_row_order_get_step (set->order),
    set->order == GST_CLCONV_ROWS_BOTTOM_FIELD };
  gdouble pixels = (gdouble) grid->width * grid->height;
  gdouble covered = frame.largest ? mask_area (&frame, frame.largest) : 0;
  gboolean is_plain = !frame.largest && set->feather == 0 &&
      set->shape == GST_CLCONV_ROI_SHAPE_RECTANGLE;
  gint64 doubt = 0, solid = 0;

  for (guint i = 0; i < grid->cells->len; i++) {
    const GstClconvCell *cell = &g_array_index (grid->cells, GstClconvCell, i);

    if (is_plain && !cell->solid)
      covered += count_pixels (&frame, cell);
    else if (is_in_doubt (&frame, cell))
      doubt += cell_area (grid, cell);
    solid += cell->solid ? cell_area (grid, cell) : 0;
  }
  if (solid == pixels)
    return 1;

  /* The error in the whole is that of the part times its share. */
  covered += sample (
      &frame, doubt, MOST_SAMPLES * pow (doubt / pixels, 2) + LEAST_SAMPLES);
  covered += frame.largest ? 0 : solid;
  return CLAMP (covered / pixels, 0, 1);
}
