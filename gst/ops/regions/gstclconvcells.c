/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/regions/gstclconvcells.h"

#define SIDE GST_CLCONV_CELL_SIDE

typedef struct {
  /* No sample of the cell is farther than this, squared, from the ROIs so far
   * or the end of the feather. A later ROI has to come nearer to matter. */
  gint64 bound;
  gint first_entry, n_entries;
  guint last_group; /* the latest that it was listed for, from 1 */
} CellState;

typedef struct {
  gint cell, roi;
} Hit;

typedef struct {
  gint64 least, most;
} Distances;

typedef struct {
  gint x, y;
} Place;

static CellState *
cell_state (const GstClconvCellGrid *grid, gint index)
{
  return &g_array_index (grid->states, CellState, index);
}

static gint
by_falling_sigma (gconstpointer a, gconstpointer b)
{
  const GstClconvRoi *first = a, *second = b;

  return (first->size < second->size) - (first->size > second->size);
}

/* From the pixels @from..@to to those of an ROI, along one axis. */
static Distances
distances (gint from, gint to, gint roi_from, gint roi_to)
{
  return (Distances){
    MAX (MAX (roi_from - to, from - roi_to) + 1, 0),
    MAX (MAX (roi_from - from, to - roi_to), 0),
  };
}

/* A buffer's row stands for @row_step rows of the frame. */
static void
find_hits (GstClconvCellGrid *grid, gint roi, gint feather, gint row_step,
    GArray *hits)
{
  GstClconvRect rect = g_array_index (grid->rects, GstClconvRect, roi);
  gint tall = SIDE * row_step;
  gint last_x = MIN ((rect.x1 - 1 + feather) / SIDE, grid->columns - 1);
  gint last_y = MIN ((rect.y1 - 1 + feather) / tall, grid->rows - 1);

  for (gint y = MAX (rect.y0 - feather, 0) / tall; y <= last_y; y++) {
    Distances dy = distances (y * tall,
        MIN ((y + 1) * tall, grid->height * row_step), rect.y0, rect.y1);

    for (gint x = MAX (rect.x0 - feather, 0) / SIDE; x <= last_x; x++) {
      Distances dx = distances (
          x * SIDE, MIN ((x + 1) * SIDE, grid->width), rect.x0, rect.x1);
      Hit hit = { y * grid->columns + x, roi };
      CellState *cell = cell_state (grid, hit.cell);

      if (dx.least * dx.least + dy.least * dy.least >= cell->bound)
        continue;
      cell->bound = MIN (cell->bound, dx.most * dx.most + dy.most * dy.most);
      cell->n_entries++;
      g_array_append_val (hits, hit);
    }
  }
}

/* A counting sort, which keeps each cell's ROIs in their order. */
static void
list_entries (GstClconvCellGrid *grid, GArray *hits)
{
  gint end = 0;

  for (guint i = 0; i < grid->states->len; i++) {
    end += cell_state (grid, i)->n_entries;
    cell_state (grid, i)->first_entry = end;
  }
  g_array_set_size (grid->entries, hits->len);
  for (guint i = hits->len; i-- > 0;) {
    Hit hit = g_array_index (hits, Hit, i);

    g_array_index (grid->entries, gint,
        --cell_state (grid, hit.cell)->first_entry) = hit.roi;
  }
}

/* Adds @group with the cells of its @hits, if it has any. */
static void
list_cells (GstClconvCellGrid *grid, GstClconvRoiGroup group, const Hit *hits,
    guint n_hits)
{
  group.first_cell = grid->cells->len;
  for (guint i = 0; i < n_hits; i++) {
    CellState *from = cell_state (grid, hits[i].cell);

    if (from->last_group == grid->groups->len + 1)
      continue;
    from->last_group = grid->groups->len + 1;

    const gint *rois = &g_array_index (grid->entries, gint, from->first_entry);
    GstClconvCell cell = {
      .x = hits[i].cell % grid->columns,
      .y = hits[i].cell / grid->columns,
      .first_entry = from->first_entry,
      .n_entries = from->n_entries,
      .covered = from->bound == 0,
      .one_group = (guint) rois[0] >= group.first_roi &&
          (guint) rois[from->n_entries - 1] < group.first_roi + group.n_rois,
    };

    g_array_append_val (grid->cells, cell);
  }
  group.n_cells = grid->cells->len - group.first_cell;
  if (group.n_cells > 0)
    g_array_append_val (grid->groups, group);
}

static void
list_groups (GstClconvCellGrid *grid, GArray *rois, GArray *hits)
{
  guint roi = 0, hit = 0;

  while (hit < hits->len) {
    GstClconvRoiGroup group = {
      .sigma = g_array_index (rois, GstClconvRoi, roi).size,
      .first_roi = roi,
    };
    guint first_hit = hit;

    while (roi < rois->len &&
        g_array_index (rois, GstClconvRoi, roi).size == group.sigma)
      roi++;
    while (hit < hits->len && (guint) g_array_index (hits, Hit, hit).roi < roi)
      hit++;
    group.n_rois = roi - group.first_roi;
    list_cells (
        grid, group, &g_array_index (hits, Hit, first_hit), hit - first_hit);
  }
}

GstClconvCellGrid *
gst_clconv_cell_grid_new (const GstClconvLayout *layout,
    GstClconvRowOrder order, GArray *rois, gint feather)
{
  GstClconvCellGrid *grid = g_new (GstClconvCellGrid, 1);
  g_autoptr (GArray) hits = g_array_new (FALSE, FALSE, sizeof (Hit));
  gint row_step = order >= GST_CLCONV_ROWS_TOP_FIELD ? 2 : 1;

  *grid = (GstClconvCellGrid){
    .rects = g_array_new (FALSE, FALSE, sizeof (GstClconvRect)),
    .entries = g_array_new (FALSE, FALSE, sizeof (gint)),
    .cells = g_array_new (FALSE, FALSE, sizeof (GstClconvCell)),
    .groups = g_array_new (FALSE, FALSE, sizeof (GstClconvRoiGroup)),
    .width = layout->width,
    .height = layout->height,
    .columns = GST_CLCONV_DIV_UP (layout->width, SIDE),
    .rows = GST_CLCONV_DIV_UP (layout->height, SIDE),
    .states = g_array_new (FALSE, TRUE, sizeof (CellState)),
  };
  g_array_set_size (grid->states, grid->columns * grid->rows);
  for (guint i = 0; i < grid->states->len; i++)
    cell_state (grid, i)->bound = (feather + 1) * (feather + 1);

  g_array_sort (rois, by_falling_sigma);
  for (guint i = 0; i < rois->len; i++) {
    g_array_append_val (
        grid->rects, g_array_index (rois, GstClconvRoi, i).rect);
    find_hits (grid, i, feather, row_step, hits);
  }
  list_entries (grid, hits);
  list_groups (grid, rois, hits);
  return grid;
}

void
gst_clconv_cell_grid_free (GstClconvCellGrid *grid)
{
  g_array_unref (grid->rects);
  g_array_unref (grid->entries);
  g_array_unref (grid->cells);
  g_array_unref (grid->groups);
  g_array_unref (grid->states);
  g_free (grid);
}

static GstClconvRect
bounds_of (const Place *places, guint count)
{
  GstClconvRect rect = { G_MAXINT, G_MAXINT, 0, 0 };

  for (guint i = 0; i < count; i++) {
    rect.x0 = MIN (rect.x0, places[i].x);
    rect.y0 = MIN (rect.y0, places[i].y);
    rect.x1 = MAX (rect.x1, places[i].x + SIDE);
    rect.y1 = MAX (rect.y1, places[i].y + SIDE);
  }
  return rect;
}

/* Moves the places in the first half of @bounds to the front; counts them. */
static guint
halve (Place *places, guint count, GstClconvRect bounds)
{
  gboolean wide = bounds.x1 - bounds.x0 > bounds.y1 - bounds.y0;
  gint middle = (wide ? bounds.x0 + bounds.x1 : bounds.y0 + bounds.y1) / 2;
  guint n_front = 0;

  for (guint i = 0; i < count; i++) {
    Place place = places[i];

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
cover (Place *places, guint count, GstClconvWindowCost cost, GArray *windows)
{
  GstClconvRect bounds = bounds_of (places, count);
  gint64 width = bounds.x1 - bounds.x0, height = bounds.y1 - bounds.y0;
  gint64 as_one = cost.launch + (width + cost.rim) * (height + cost.rim);
  guint n_before = windows->len;

  if (width * height - (gint64) count * SIDE * SIDE > cost.launch) {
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

static void
add_place (GArray *places, gint column, gint row)
{
  Place place = { column * SIDE, row * SIDE };

  g_array_append_val (places, place);
}

GArray *
gst_clconv_cell_grid_cover (const GstClconvCellGrid *grid,
    const GstClconvRoiGroup *group, GstClconvWindowCost cost)
{
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (Place));
  GArray *windows = g_array_new (FALSE, FALSE, sizeof (GstClconvRect));

  for (guint i = 0; group && i < group->n_cells; i++) {
    const GstClconvCell *cell =
        &g_array_index (grid->cells, GstClconvCell, group->first_cell + i);

    add_place (places, cell->x, cell->y);
  }
  for (gint i = 0; !group && i < (gint) grid->states->len; i++) {
    if (cell_state (grid, i)->bound > 0)
      add_place (places, i % grid->columns, i / grid->columns);
  }

  if (places->len > 0)
    cover (&g_array_index (places, Place, 0), places->len, cost, windows);
  for (guint i = 0; i < windows->len; i++) {
    GstClconvRect *window = &g_array_index (windows, GstClconvRect, i);

    window->x1 = MIN (window->x1, grid->width);
    window->y1 = MIN (window->y1, grid->height);
  }
  return windows;
}
