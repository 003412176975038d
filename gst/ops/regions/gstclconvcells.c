/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Patches that reach few cells are dealt out to them one by one. Otherwise the
 * frame is halved again and again, down to cells, and each half keeps only
 * those of its parent's patches that can still matter in it. */

#include "ops/regions/gstclconvcells.h"

/* With hard edges, a device goes through this many patches in a cell faster
 * than the host can thin them out. */
#define FEW_PATCHES 32

/* Dealing is the faster way up to so many patches for the mean cell. */
#define MOST_DEALT 64

/* What is known of a patch's shape. */
typedef struct {
  GstClconvRect reach; /* nothing beyond it is covered at all */
  GstClconvRect
      solid; /* nothing beyond it is covered wholly; empty if a mask */
} Extent;

typedef struct {
  GstClconvCellGrid *grid;
  const GstClconvRoiSet *set;
  const GstClconvPatch *patches;
  const Extent *extents;
  gint row_step;
} Search;

static GstClconvRect
rect_of (const GstClconvPatch *patch)
{
  return (GstClconvRect){ patch->x0, patch->y0, patch->x1, patch->y1 };
}

static GstClconvRect
grow (GstClconvRect rect, gint across, gint down)
{
  return (GstClconvRect){ rect.x0 - across, rect.y0 - down, rect.x1 + across,
    rect.y1 + down };
}

/* No pixel is nearer to an ROI than to its outer rectangle, or farther from it
 * than from its inner one. */
static inline GstClconvRect
outer_rect (const Search *search, gint index)
{
  gint rim = search->set->shape == GST_CLCONV_ROI_SHAPE_ELLIPSE &&
      search->set->feather > 0;

  return grow (rect_of (&search->patches[index]), rim, rim);
}

static inline GstClconvRect
inner_rect (const Search *search, gint index)
{
  const gdouble rim = (1 - G_SQRT2 / 2) / 2;
  GstClconvRect rect = rect_of (&search->patches[index]);

  if (search->set->shape != GST_CLCONV_ROI_SHAPE_ELLIPSE)
    return rect;
  return grow (rect, -(gint) (rim * (rect.x1 - rect.x0) + 0.5),
      -(gint) (rim * (rect.y1 - rect.y0) + 0.5));
}

static inline gboolean
rect_holds (GstClconvRect rect, GstClconvRect area)
{
  return ((area.x0 - rect.x0) | (rect.x1 - area.x1) | (area.y0 - rect.y0) |
             (rect.y1 - area.y1)) >= 0;
}

/* Whether the ellipse in @rect holds every pixel of @area. */
static inline gboolean
ellipse_holds (GstClconvRect rect, GstClconvRect area)
{
  gint across = rect.x0 + rect.x1, down = rect.y0 + rect.y1;
  gdouble u = MAX (across - 2 * area.x0, 2 * area.x1 - across) - 1;
  gdouble v = MAX (down - 2 * area.y0, 2 * area.y1 - down) - 1;
  gdouble w = rect.x1 - rect.x0, h = rect.y1 - rect.y0;

  return u * u * h * h + v * v * w * w < (1 - 1e-9) * w * w * h * h;
}

/* Copies those of @from that reach @area to @to, and counts them. An ROI that
 * holds all of it hides the rest, and sets @is_held. */
static gint
keep_near (const Search *search, GstClconvRect area, const gint *from,
    gint count, gint *to, gboolean *is_held)
{
  gint kept = 0;

  for (gint i = 0; i < count; i++) {
    const Extent *extent = &search->extents[from[i]];
    GstClconvRect reach = extent->reach, solid = extent->solid;

    /* Without branches, which could not be predicted. */
    to[kept] = from[i];
    kept += ((reach.x0 - area.x1) & (area.x0 - reach.x1) &
                (reach.y0 - area.y1) & (area.y0 - reach.y1)) < 0;
    if (rect_holds (solid, area) &&
        (search->set->shape == GST_CLCONV_ROI_SHAPE_RECTANGLE ||
            ellipse_holds (solid, area))) {
      *is_held = TRUE;
      break;
    }
  }
  return kept;
}

/* Pixels along one axis, both ends included. */
typedef struct {
  gint first, last;
} Span;

#define ACROSS(rect) ((Span){ (rect).x0, (rect).x1 - 1 })
#define DOWN(rect) ((Span){ (rect).y0, (rect).y1 - 1 })

static inline gint64
square_gap (Span a, Span b)
{
  gint64 gap = MAX (MAX (a.first - b.last, b.first - a.last), 0);

  return gap * gap;
}

/* To the pixel of @area that is farthest from @span. */
static inline gint64
square_far_gap (Span span, Span area)
{
  return square_gap (span, (Span){ area.last, area.first });
}

/* The most, over @area, by which the squared distance from @a exceeds that from
 * @b. That is at an end, or where both are 0. */
static inline gint64
most_excess (Span a, Span b, Span area)
{
  Span first = { area.first, area.first }, last = { area.last, area.last };
  gint64 at_first = square_gap (a, first) - square_gap (b, first);
  gint64 at_last = square_gap (a, last) - square_gap (b, last);
  gint64 most = MAX (at_first, at_last);
  gboolean all_meet = MAX (MAX (a.first, b.first), area.first) <=
      MIN (MIN (a.last, b.last), area.last);

  return all_meet ? MAX (most, 0) : most;
}

/* Finds the ROI that suits all of @area best, and drops from @list those that
 * beat it nowhere or are out of the feather's reach. Counts what is left. */
static gint
keep_rivals (const Search *search, GstClconvRect area, gint *list, gint count)
{
  const GstClconvPatch *patches = search->patches;
  gint64 least = G_MAXINT64, reach = search->set->feather + 1;
  gint best = list[0], kept = 0;

  for (gint i = 0; i < count && !patches[list[i]].mask_width; i++) {
    GstClconvRect inner = inner_rect (search, list[i]);
    gint64 farthest = square_far_gap (ACROSS (inner), ACROSS (area)) +
        square_far_gap (DOWN (inner), DOWN (area));

    best = farthest < least ? list[i] : best;
    least = MIN (least, farthest);
  }

  GstClconvRect inner = inner_rect (search, best);

  for (gint i = 0; i < count; i++) {
    gint index = list[i];
    GstClconvRect outer = outer_rect (search, index);
    gint64 nearest = square_gap (ACROSS (outer), ACROSS (area)) +
        square_gap (DOWN (outer), DOWN (area));
    gint64 excess =
        most_excess (ACROSS (inner), ACROSS (outer), ACROSS (area)) +
        most_excess (DOWN (inner), DOWN (outer), DOWN (area));
    gboolean wins_ties =
        index == best || patches[index].layer < patches[best].layer;

    list[kept] = index;
    kept += (patches[index].mask_width > 0) |
        ((nearest < reach * reach) & (excess + wins_ties > 0));
  }
  return kept;
}

static void
fill_cells (GstClconvCellGrid *grid, GstClconvRect cells, const gint *list,
    gint count, gboolean solid)
{
  for (gint y = cells.y0; y < cells.y1; y++) {
    for (gint x = cells.x0; x < cells.x1; x++) {
      grid->all_cells[y * grid->columns + x] =
          (GstClconvCell){ x, y, solid, grid->entries->len, count };
    }
  }
  g_array_append_vals (grid->entries, list, count);
}

/* The frame's pixels in @cells. */
static GstClconvRect
area_of (const Search *search, GstClconvRect cells)
{
  return (GstClconvRect){ cells.x0 * CELL_SIDE,
    cells.y0 * CELL_SIDE * search->row_step,
    MIN (cells.x1 * CELL_SIDE, search->grid->width),
    MIN (cells.y1 * CELL_SIDE, search->grid->height) * search->row_step };
}

/* Whether the last of @list, which holds an area, is as good as all of it. */
static gboolean
is_one_layer (const Search *search, const gint *list, gint count)
{
  return search->patches[list[0]].layer ==
      search->patches[list[count - 1]].layer;
}

static void
settle_cell (const Search *search, gint x, gint y, gint *list, gint count,
    gboolean is_held)
{
  GstClconvRect cell = { x, y, x + 1, y + 1 };

  if (is_held && is_one_layer (search, list, count)) {
    list += count - 1;
    count = 1;
  } else if (search->set->feather >= CELL_SIDE || count > FEW_PATCHES) {
    count = keep_rivals (search, area_of (search, cell), list, count);
  }
  fill_cells (search->grid, cell, list, count, is_held && count == 1);
}

/* @candidates has room behind it for the lists of all later halves. */
static void
halve (const Search *search, GstClconvRect cells, gint *candidates, gint count)
{
  GstClconvRect area = area_of (search, cells), first = cells, second = cells;
  gint across = cells.x1 - cells.x0, down = cells.y1 - cells.y0;
  gint *list = candidates + count;
  gboolean is_held = FALSE;

  count = keep_near (search, area, candidates, count, list, &is_held);
  if (count == 0)
    return;
  if (across == 1 && down == 1) {
    settle_cell (search, cells.x0, cells.y0, list, count, is_held);
    return;
  }
  if (is_held && is_one_layer (search, list, count)) {
    fill_cells (search->grid, cells, list + count - 1, 1, TRUE);
    return;
  }

  /* Over an area larger than the feather, few ROIs are beaten. */
  if (MAX (across, down) * CELL_SIDE <= search->set->feather)
    count = keep_rivals (search, area, list, count);
  if (across > down)
    first.x1 = second.x0 = cells.x0 + across / 2;
  else
    first.y1 = second.y0 = cells.y0 + down / 2;
  halve (search, first, list, count);
  halve (search, second, list, count);
}

static void
halve_frame (const Search *search, gint n_patches)
{
  GstClconvRect cells = { 0, 0, search->grid->columns, search->grid->rows };
  gsize depth = g_bit_storage (cells.x1) + g_bit_storage (cells.y1) + 2;
  gint *lists = g_new0 (gint, depth * n_patches);

  for (gint i = 0; i < n_patches; i++)
    lists[i] = i;
  halve (search, cells, lists, n_patches);
  g_free (lists);
}

/* The cells that have a pixel in @rect. */
static GstClconvRect
cells_touched (const Search *search, GstClconvRect rect)
{
  const GstClconvCellGrid *grid = search->grid;
  gint shift = search->row_step - 1;

  if (rect.x0 >= grid->width || rect.y0 >= grid->height << shift)
    return (GstClconvRect){ 0 };
  return (GstClconvRect){ MAX (rect.x0, 0) / CELL_SIDE,
    MAX (rect.y0, 0) / CELL_SIDE >> shift,
    GST_CLCONV_DIV_UP (CLAMP (rect.x1, 0, grid->width), CELL_SIDE),
    (GST_CLCONV_DIV_UP (CLAMP (rect.y1, 0, grid->height << shift), CELL_SIDE) +
        shift) >>
        shift };
}

typedef struct {
  gint cell, patch;
} Hit;

typedef struct {
  gint end; /* of its list, once the hits are sorted */
  gboolean is_held;
} Hand;

/* Notes patch @index for each cell that it reaches and no earlier one holds.
 * Returns the end of the @hits. */
static Hit *
deal_patch (const Search *search, gint index, Hand *hands, Hit *hits)
{
  GstClconvRect solid = search->extents[index].solid;
  GstClconvRect cells = cells_touched (search, search->extents[index].reach);
  gboolean is_ellipse = search->set->shape == GST_CLCONV_ROI_SHAPE_ELLIPSE;
  gint columns = search->grid->columns, width = search->grid->width;

  for (gint y = cells.y0; y < cells.y1; y++) {
    GstClconvRect area = area_of (search, (GstClconvRect){ 0, y, 0, y + 1 });

    for (gint x = cells.x0; x < cells.x1; x++) {
      Hand *hand = &hands[y * columns + x];
      gint is_open = !hand->is_held;

      area.x0 = x * CELL_SIDE;
      area.x1 = MIN (area.x0 + CELL_SIDE, width);
      *hits = (Hit){ y * columns + x, index };
      hits += is_open;
      hand->end += is_open;
      hand->is_held |= rect_holds (solid, area) &
          (!is_ellipse || ellipse_holds (solid, area));
    }
  }
  return hits;
}

static void
deal (const Search *search, gint n_patches, gsize most_hits)
{
  const GstClconvCellGrid *grid = search->grid;
  gint n_cells = grid->columns * grid->rows, start = 0;
  Hand *hands = g_new0 (Hand, n_cells);
  Hit *hits = g_new (Hit, most_hits);
  gint *lists = g_new0 (gint, most_hits);
  Hit *end = hits;

  for (gint i = 0; i < n_patches; i++)
    end = deal_patch (search, i, hands, end);

  /* A counting sort, which keeps each cell's patches in their order. */
  for (gint i = 0; i < n_cells; i++) {
    gint count = hands[i].end;

    hands[i].end = start;
    start += count;
  }
  for (const Hit *hit = hits; hit < end; hit++)
    lists[hands[hit->cell].end++] = hit->patch;

  start = 0;
  for (gint i = 0; i < n_cells; start = hands[i++].end) {
    if (hands[i].end > start)
      settle_cell (search, i % grid->columns, i / grid->columns, lists + start,
          hands[i].end - start, hands[i].is_held);
  }
  g_free (lists);
  g_free (hits);
  g_free (hands);
}

static void
find_entries (GstClconvCellGrid *grid, const GstClconvRoiSet *set)
{
  gint count = grid->patches->len;
  Extent *extents = g_new (Extent, count);
  Search search = { grid, set, (const GstClconvPatch *) grid->patches->data,
    extents, gst_clconv_row_order_get_step (set->order) };
  gsize n_hits = 0;

  for (gint i = 0; i < count; i++) {
    GstClconvRect rect = rect_of (&search.patches[i]);

    extents[i] = search.patches[i].mask_width
        ? (Extent){ .reach = rect }
        : (Extent){ grow (outer_rect (&search, i), set->feather, set->feather),
            rect };
    rect = cells_touched (&search, extents[i].reach);
    n_hits += (gsize) (rect.x1 - rect.x0) * (rect.y1 - rect.y0);
  }
  if (n_hits > (gsize) MOST_DEALT * grid->columns * grid->rows)
    halve_frame (&search, count);
  else if (n_hits > 0)
    deal (&search, count, n_hits);
  g_free (extents);
}

/* Where @size is, or belongs, among @count falling @sizes. */
static gint
rank_of (gdouble size, const gdouble *sizes, gint count)
{
  gint rank = 0;

  for (gint i = 0; i < count; i++)
    rank += sizes[i] > size;
  return rank;
}

/* Sorts the ROIs by counting, into layers that end with one for size 0. Fills
 * @sizes, and returns their number. */
static gint
list_patches (GArray *patches, const GstClconvRoiSet *set, gdouble *sizes)
{
  const GstClconvRoi *rois = (const GstClconvRoi *) set->rois->data;
  gint starts[GST_CLCONV_MAX_LAYERS + 1] = { 0 }, n_sizes = 1;

  sizes[0] = 0;
  for (guint i = 0; i < set->rois->len; i++) {
    gint rank = rank_of (rois[i].size, sizes, n_sizes);

    if (sizes[rank] != rois[i].size) {
      g_assert (n_sizes < GST_CLCONV_MAX_LAYERS);
      for (gint j = n_sizes++; j > rank; j--) {
        sizes[j] = sizes[j - 1];
        starts[j + 1] = starts[j];
      }
      sizes[rank] = rois[i].size;
      starts[rank + 1] = 0;
    }
    starts[rank + 1]++;
  }
  for (gint i = 1; i < n_sizes; i++)
    starts[i] += starts[i - 1];

  g_array_set_size (patches, set->rois->len);
  for (guint i = 0; i < set->rois->len; i++) {
    GstClconvRect rect = rois[i].rect;
    gint layer = rank_of (rois[i].size, sizes, n_sizes);

    g_array_index (patches, GstClconvPatch, starts[layer]++) =
        (GstClconvPatch){ rect.x0, rect.y0, rect.x1, rect.y1, layer, 0, 0, 0 };
  }
  for (guint i = 0; set->masks && i < set->masks->len; i++) {
    const GstClconvMask *mask = &g_array_index (set->masks, GstClconvMask, i);
    GstClconvPatch patch = { mask->rect.x0, mask->rect.y0, mask->rect.x1,
      mask->rect.y1, n_sizes - 1, mask->width, mask->height, 0 };

    g_array_append_val (patches, patch);
  }
  return n_sizes;
}

/* Lists the cells row by row, and keeps the layers that show in any. */
static void
list_cells (GstClconvCellGrid *grid, const gdouble *sizes, gint n_sizes)
{
  GArray *places[GST_CLCONV_MAX_LAYERS] = { NULL };
  gint numbers[GST_CLCONV_MAX_LAYERS];

  for (gint i = 0; i < grid->columns * grid->rows; i++) {
    const GstClconvCell *cell = &grid->all_cells[i];
    GstClconvPlace place = { cell->x, cell->y };

    if (cell->n_entries > 0)
      g_array_append_vals (grid->cells, cell, 1);
    for (gint n = 0, last = -1; n < cell->n_entries; n++) {
      gint layer = gst_clconv_cell_grid_get_patch (grid, cell, n)->layer;

      if (!places[layer])
        places[layer] = g_array_new (FALSE, FALSE, sizeof (GstClconvPlace));
      if (layer != last)
        g_array_append_val (places[layer], place);
      last = layer;
    }
  }
  for (gint i = 0; i < n_sizes; i++) {
    GstClconvLayer layer = { sizes[i], places[i] };

    numbers[i] = grid->layers->len;
    if (places[i])
      g_array_append_val (grid->layers, layer);
  }
  for (guint i = 0; i < grid->patches->len; i++) {
    GstClconvPatch *patch = &g_array_index (grid->patches, GstClconvPatch, i);

    patch->layer = numbers[patch->layer];
  }
}

GstClconvCellGrid *
gst_clconv_cell_grid_new (
    const GstClconvLayout *layout, const GstClconvRoiSet *set)
{
  GstClconvCellGrid *grid = g_new (GstClconvCellGrid, 1);
  gdouble sizes[GST_CLCONV_MAX_LAYERS] = { 0 };

  *grid = (GstClconvCellGrid){
    .width = layout->width,
    .height = layout->height,
    .patches = g_array_new (FALSE, FALSE, sizeof (GstClconvPatch)),
    .entries = g_array_new (FALSE, FALSE, sizeof (gint)),
    .cells = g_array_new (FALSE, FALSE, sizeof (GstClconvCell)),
    .layers = g_array_new (FALSE, FALSE, sizeof (GstClconvLayer)),
    .columns = GST_CLCONV_DIV_UP (layout->width, CELL_SIDE),
    .rows = GST_CLCONV_DIV_UP (layout->height, CELL_SIDE),
  };
  grid->all_cells = g_new0 (GstClconvCell, (gsize) grid->columns * grid->rows);

  gint n_sizes = list_patches (grid->patches, set, sizes);

  find_entries (grid, set);
  list_cells (grid, sizes, n_sizes);
  return grid;
}

void
gst_clconv_cell_grid_free (GstClconvCellGrid *grid)
{
  for (guint i = 0; i < grid->layers->len; i++)
    g_array_unref (g_array_index (grid->layers, GstClconvLayer, i).cells);
  g_array_unref (grid->patches);
  g_array_unref (grid->entries);
  g_array_unref (grid->cells);
  g_array_unref (grid->layers);
  g_free (grid->all_cells);
  g_free (grid);
}

GArray *
gst_clconv_cell_grid_list_empty (const GstClconvCellGrid *grid)
{
  GArray *cells = g_array_new (FALSE, FALSE, sizeof (GstClconvCell));

  for (gint y = 0; y < grid->rows; y++) {
    for (gint x = 0; x < grid->columns; x++) {
      GstClconvCell cell = { .x = x, .y = y };

      if (grid->all_cells[y * grid->columns + x].n_entries == 0)
        g_array_append_val (cells, cell);
    }
  }
  return cells;
}

GArray *
gst_clconv_cell_grid_list_open (const GstClconvCellGrid *grid)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (GstClconvPlace));
  guint count = 0;

  g_array_set_size (places, grid->columns * grid->rows);
  for (gint y = 0; y < grid->rows; y++) {
    for (gint x = 0; x < grid->columns; x++) {
      if (!grid->all_cells[y * grid->columns + x].solid)
        g_array_index (places, GstClconvPlace, count++) =
            (GstClconvPlace){ x, y };
    }
  }
  return g_array_set_size (places, count);
}
