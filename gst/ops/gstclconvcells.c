/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/gstclconvcells.h"

#define SIDE GST_CLCONV_CELL_SIDE

typedef struct {
  /* No sample of the cell is farther than this, squared, from the boxes so far
   * or the end of the feather. A later box has to come nearer to matter. */
  gint64 bound;
  gint first_entry, n_entries;
  guint last_group; /* the latest that it was listed for, from 1 */
} GridCell;

typedef struct {
  gint cell, box;
} Hit;

typedef struct {
  gint64 least, most;
} Distances;

typedef struct {
  gint x, y;
} Place;

static GridCell *
grid_cell (const GstClconvCellPlan *plan, gint index)
{
  return &g_array_index (plan->grid, GridCell, index);
}

static gint
by_falling_sigma (gconstpointer a, gconstpointer b)
{
  const GstClconvBox *first = a, *second = b;

  return (first->sigma < second->sigma) - (first->sigma > second->sigma);
}

/* From the pixels @from..@to to those of a box, along one axis. */
static Distances
distances (gint from, gint to, gint box_from, gint box_to)
{
  return (Distances){
    MAX (MAX (box_from - to, from - box_to) + 1, 0),
    MAX (MAX (box_from - from, to - box_to), 0),
  };
}

/* A buffer's row stands for @row_step rows of the frame. */
static void
find_hits (GstClconvCellPlan *plan, gint box, gint feather, gint row_step,
    GArray *hits)
{
  GstClconvRect rect = g_array_index (plan->rects, GstClconvRect, box);
  gint tall = SIDE * row_step;
  gint last_x = MIN ((rect.x1 - 1 + feather) / SIDE, plan->columns - 1);
  gint last_y = MIN ((rect.y1 - 1 + feather) / tall, plan->rows - 1);

  for (gint y = MAX (rect.y0 - feather, 0) / tall; y <= last_y; y++) {
    Distances dy = distances (y * tall,
        MIN ((y + 1) * tall, plan->height * row_step), rect.y0, rect.y1);

    for (gint x = MAX (rect.x0 - feather, 0) / SIDE; x <= last_x; x++) {
      Distances dx = distances (
          x * SIDE, MIN ((x + 1) * SIDE, plan->width), rect.x0, rect.x1);
      Hit hit = { y * plan->columns + x, box };
      GridCell *cell = grid_cell (plan, hit.cell);

      if (dx.least * dx.least + dy.least * dy.least >= cell->bound)
        continue;
      cell->bound = MIN (cell->bound, dx.most * dx.most + dy.most * dy.most);
      cell->n_entries++;
      g_array_append_val (hits, hit);
    }
  }
}

/* A counting sort, which keeps each cell's boxes in their order. */
static void
list_entries (GstClconvCellPlan *plan, GArray *hits)
{
  gint end = 0;

  for (guint i = 0; i < plan->grid->len; i++) {
    end += grid_cell (plan, i)->n_entries;
    grid_cell (plan, i)->first_entry = end;
  }
  g_array_set_size (plan->entries, hits->len);
  for (guint i = hits->len; i-- > 0;) {
    Hit hit = g_array_index (hits, Hit, i);

    g_array_index (plan->entries, gint,
        --grid_cell (plan, hit.cell)->first_entry) = hit.box;
  }
}

/* Adds @group with the cells of its @hits, if it has any. */
static void
list_cells (GstClconvCellPlan *plan, GstClconvBoxGroup group, const Hit *hits,
    guint n_hits)
{
  group.first_cell = plan->cells->len;
  for (guint i = 0; i < n_hits; i++) {
    GridCell *from = grid_cell (plan, hits[i].cell);

    if (from->last_group == plan->groups->len + 1)
      continue;
    from->last_group = plan->groups->len + 1;

    const gint *boxes = &g_array_index (plan->entries, gint, from->first_entry);
    GstClconvCell cell = {
      .x = hits[i].cell % plan->columns,
      .y = hits[i].cell / plan->columns,
      .first_entry = from->first_entry,
      .n_entries = from->n_entries,
      .covered = from->bound == 0,
      .one_group = (guint) boxes[0] >= group.first_box &&
          (guint) boxes[from->n_entries - 1] < group.first_box + group.n_boxes,
    };

    g_array_append_val (plan->cells, cell);
  }
  group.n_cells = plan->cells->len - group.first_cell;
  if (group.n_cells > 0)
    g_array_append_val (plan->groups, group);
}

static void
list_groups (GstClconvCellPlan *plan, GArray *boxes, GArray *hits)
{
  guint box = 0, hit = 0;

  while (hit < hits->len) {
    GstClconvBoxGroup group = {
      .sigma = g_array_index (boxes, GstClconvBox, box).sigma,
      .first_box = box,
    };
    guint first_hit = hit;

    while (box < boxes->len &&
        g_array_index (boxes, GstClconvBox, box).sigma == group.sigma)
      box++;
    while (hit < hits->len && (guint) g_array_index (hits, Hit, hit).box < box)
      hit++;
    group.n_boxes = box - group.first_box;
    list_cells (
        plan, group, &g_array_index (hits, Hit, first_hit), hit - first_hit);
  }
}

GstClconvCellPlan *
gst_clconv_cell_plan_new (const GstClconvLayout *layout,
    GstClconvRowOrder order, GArray *boxes, gint feather)
{
  GstClconvCellPlan *plan = g_new (GstClconvCellPlan, 1);
  g_autoptr (GArray) hits = g_array_new (FALSE, FALSE, sizeof (Hit));
  gint row_step = order >= GST_CLCONV_ROWS_TOP_FIELD ? 2 : 1;

  *plan = (GstClconvCellPlan){
    .rects = g_array_new (FALSE, FALSE, sizeof (GstClconvRect)),
    .entries = g_array_new (FALSE, FALSE, sizeof (gint)),
    .cells = g_array_new (FALSE, FALSE, sizeof (GstClconvCell)),
    .groups = g_array_new (FALSE, FALSE, sizeof (GstClconvBoxGroup)),
    .width = layout->width,
    .height = layout->height,
    .columns = GST_CLCONV_DIV_UP (layout->width, SIDE),
    .rows = GST_CLCONV_DIV_UP (layout->height, SIDE),
    .grid = g_array_new (FALSE, TRUE, sizeof (GridCell)),
  };
  g_array_set_size (plan->grid, plan->columns * plan->rows);
  for (guint i = 0; i < plan->grid->len; i++)
    grid_cell (plan, i)->bound = (feather + 1) * (feather + 1);

  g_array_sort (boxes, by_falling_sigma);
  for (guint i = 0; i < boxes->len; i++) {
    g_array_append_val (
        plan->rects, g_array_index (boxes, GstClconvBox, i).rect);
    find_hits (plan, i, feather, row_step, hits);
  }
  list_entries (plan, hits);
  list_groups (plan, boxes, hits);
  return plan;
}

void
gst_clconv_cell_plan_free (GstClconvCellPlan *plan)
{
  g_array_unref (plan->rects);
  g_array_unref (plan->entries);
  g_array_unref (plan->cells);
  g_array_unref (plan->groups);
  g_array_unref (plan->grid);
  g_free (plan);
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
gst_clconv_cell_plan_cover (const GstClconvCellPlan *plan,
    const GstClconvBoxGroup *group, GstClconvWindowCost cost)
{
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (Place));
  GArray *windows = g_array_new (FALSE, FALSE, sizeof (GstClconvRect));

  for (guint i = 0; group && i < group->n_cells; i++) {
    const GstClconvCell *cell =
        &g_array_index (plan->cells, GstClconvCell, group->first_cell + i);

    add_place (places, cell->x, cell->y);
  }
  for (gint i = 0; !group && i < (gint) plan->grid->len; i++) {
    if (grid_cell (plan, i)->bound > 0)
      add_place (places, i % plan->columns, i / plan->columns);
  }

  if (places->len > 0)
    cover (&g_array_index (places, Place, 0), places->len, cost, windows);
  for (guint i = 0; i < windows->len; i++) {
    GstClconvRect *window = &g_array_index (windows, GstClconvRect, i);

    window->x1 = MIN (window->x1, plan->width);
    window->y1 = MIN (window->y1, plan->height);
  }
  return windows;
}
