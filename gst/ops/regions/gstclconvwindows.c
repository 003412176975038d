/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/regions/gstclconvwindows.h"

/* In cells. */
static GstClconvRect
bounds_of (const GstClconvPlace *places, guint count)
{
  GstClconvRect rect = { G_MAXINT, G_MAXINT, 0, 0 };

  for (guint i = 0; i < count; i++) {
    rect.x0 = MIN (rect.x0, places[i].x);
    rect.y0 = MIN (rect.y0, places[i].y);
    rect.x1 = MAX (rect.x1, places[i].x + 1);
    rect.y1 = MAX (rect.y1, places[i].y + 1);
  }
  return rect;
}

/* Moves the places in the first half of @bounds to the front; counts them. */
static guint
halve (GstClconvPlace *places, guint count, GstClconvRect bounds)
{
  gboolean wide = bounds.x1 - bounds.x0 > bounds.y1 - bounds.y0;
  gint middle = (wide ? bounds.x0 + bounds.x1 : bounds.y0 + bounds.y1) / 2;
  guint n_front = 0;

  for (guint i = 0; i < count; i++) {
    GstClconvPlace place = places[i];

    if ((wide ? place.x : place.y) < middle) {
      places[i] = places[n_front];
      places[n_front++] = place;
    }
  }
  return n_front;
}

/* Appends one window around @places, or those for their two halves if that is
 * cheaper. Returns the cost. */
static gint64
cover (GstClconvPlace *places, guint count, GstClconvWindowCost cost,
    GArray *windows)
{
  GstClconvRect bounds = bounds_of (places, count);
  gint64 width = (gint64) (bounds.x1 - bounds.x0) * CELL_SIDE;
  gint64 height = (gint64) (bounds.y1 - bounds.y0) * CELL_SIDE;
  gint64 as_one = cost.launch + (width + cost.rim) * (height + cost.rim);
  guint n_before = windows->len;

  if (width * height - (gint64) count * CELL_SIDE * CELL_SIDE > cost.launch) {
    guint n_front = halve (places, count, bounds);
    gint64 as_two = cover (places, n_front, cost, windows);

    as_two += cover (places + n_front, count - n_front, cost, windows);
    if (as_two < as_one)
      return as_two;
    g_array_set_size (windows, n_before);
  }
  g_array_append_val (windows, bounds);
  return as_one;
}

GArray *
gst_clconv_windows_new (
    const GstClconvCellGrid *grid, GArray *places, GstClconvWindowCost cost)
{
  GArray *windows = g_array_new (FALSE, FALSE, sizeof (GstClconvRect));

  if (places->len > 0)
    cover ((GstClconvPlace *) places->data, places->len, cost, windows);
  for (guint i = 0; i < windows->len; i++) {
    GstClconvRect *window = &g_array_index (windows, GstClconvRect, i);

    *window = (GstClconvRect){ window->x0 * CELL_SIDE, window->y0 * CELL_SIDE,
      MIN (window->x1 * CELL_SIDE, grid->width),
      MIN (window->y1 * CELL_SIDE, grid->height) };
  }
  return windows;
}
