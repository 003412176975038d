/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The plan for a frame's ROIs: it misses no pixel, and its work follows the
 * area covered. */

#include "ops/regions/gstclconvshare.h"
#include "ops/regions/gstclconvsizes.h"
#include "ops/regions/gstclconvwindows.h"
#include "reference/coverage.h"

#include <gst/check/gstcheck.h>
#include <math.h>

#define SIDE CELL_SIDE

static const GstClconvWindowCost cheap_launches = { 1 << 12, 4 };

static GArray *
rois_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (GstClconvRoi));
}

static void
add_roi (GArray *rois, gint x, gint y, gint width, gint height, gdouble size)
{
  GstClconvRoi roi = { { x, y, x + width, y + height }, size };

  g_array_append_val (rois, roi);
}

static GstClconvCellGrid *
plan_new (gint width, gint height, GArray *rois, gint feather)
{
  GstClconvLayout layout;

  gst_clconv_layout_init_grey (&layout, width, height, 8);
  return gst_clconv_cell_grid_new (
      &layout, &(GstClconvRoiSet){ .rois = rois, .feather = feather });
}

static const GstClconvLayer *
first_layer (const GstClconvCellGrid *grid)
{
  return &g_array_index (grid->layers, GstClconvLayer, 0);
}

static GArray *
windows_inside (const GstClconvCellGrid *grid, GstClconvWindowCost cost)
{
  return gst_clconv_windows_new (grid, first_layer (grid)->cells, cost);
}

static GArray *
windows_outside (const GstClconvCellGrid *grid)
{
  g_autoptr (GArray) open = gst_clconv_cell_grid_list_open (grid);

  return gst_clconv_windows_new (grid, open, cheap_launches);
}

static gint64
area_of (GArray *windows)
{
  gint64 area = 0;

  for (guint i = 0; i < windows->len; i++) {
    GstClconvRect rect = g_array_index (windows, GstClconvRect, i);

    area += (gint64) (rect.x1 - rect.x0) * (rect.y1 - rect.y0);
  }
  return area;
}

/* @rects may be ROIs too. */
static gboolean
any_holds (GArray *rects, gint x, gint y)
{
  for (guint i = 0; i < rects->len; i++) {
    gsize step = g_array_get_element_size (rects);
    GstClconvRect rect = *(const GstClconvRect *) (rects->data + i * step);

    if (x >= rect.x0 && x < rect.x1 && y >= rect.y0 && y < rect.y1)
      return TRUE;
  }
  return FALSE;
}

GST_START_TEST (test_windows_miss_no_pixel)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (gint round = 0; round < 40; round++) {
    gint width = g_rand_int_range (rand, 100, 400);
    gint height = g_rand_int_range (rand, 100, 300);
    g_autoptr (GArray) rois = rois_new ();

    add_roi (rois, width - 1, height - 1, 1, 1, 0);
    for (gint i = 0; i < round % 8; i++) {
      gint x = g_rand_int_range (rand, -50, width);
      gint y = g_rand_int_range (rand, -50, height);
      gint side = g_rand_int_range (rand, 1, 150);

      add_roi (rois, x, y, side, 151 - side, 0);
    }

    g_autoptr (GstClconvCellGrid) grid = plan_new (width, height, rois, 0);
    g_autoptr (GArray) inside = windows_inside (grid, cheap_launches);
    g_autoptr (GArray) outside = windows_outside (grid);
    gint missed = 0;

    for (gint y = 0; y < height; y++) {
      for (gint x = 0; x < width; x++)
        missed += !any_holds (any_holds (rois, x, y) ? inside : outside, x, y);
      missed += any_holds (inside, width, y) || any_holds (outside, width, y);
    }
    fail_unless (missed == 0, "round %d: %d pixels", round, missed);
  }
}
GST_END_TEST;

GST_START_TEST (test_work_follows_area)
{
  g_autoptr (GArray) rois = rois_new ();

  add_roi (rois, SIDE, SIDE, 4 * SIDE, 4 * SIDE, 0);
  add_roi (rois, 100 * SIDE, 60 * SIDE, 4 * SIDE, 4 * SIDE, 0);

  g_autoptr (GstClconvCellGrid) grid = plan_new (3840, 2160, rois, 0);
  g_autoptr (GArray) apart = windows_inside (grid, cheap_launches);
  g_autoptr (GArray) merged =
      windows_inside (grid, (GstClconvWindowCost){ 1 << 24, 4 });

  fail_unless_equals_int (grid->cells->len, 32);
  fail_unless_equals_int (apart->len, 2);
  fail_unless_equals_int64 (area_of (apart), 32 * SIDE * SIDE);
  fail_unless_equals_int (merged->len, 1);
}
GST_END_TEST;

GST_START_TEST (test_outside_skips_covered_cells)
{
  g_autoptr (GArray) rois = rois_new ();

  add_roi (rois, 0, 0, 3840, 2160 - 16, 0);

  g_autoptr (GstClconvCellGrid) grid = plan_new (3840, 2160, rois, 0);
  g_autoptr (GArray) windows = windows_outside (grid);

  fail_unless_equals_int64 (area_of (windows), 3840 * 16);
}
GST_END_TEST;

static gint
count_entries (const GstClconvCellGrid *grid)
{
  gint count = 0;

  for (guint i = 0; i < grid->cells->len; i++)
    count += g_array_index (grid->cells, GstClconvCell, i).n_entries;
  return count;
}

GST_START_TEST (test_hidden_rois_cost_nothing)
{
  g_autoptr (GArray) rois = rois_new ();

  for (gint i = 0; i < 500; i++)
    add_roi (rois, 40 + i % 20, 40 + i / 20, 50, 50, 1 + i % 10);
  add_roi (rois, 5000, 0, 10, 10, 30);
  add_roi (rois, SIDE, SIDE, 3 * SIDE, 3 * SIDE, 20);

  g_autoptr (GstClconvCellGrid) grid = plan_new (640, 480, rois, 0);

  fail_unless_equals_int (grid->layers->len, 1);
  fail_unless_equals_float (first_layer (grid)->size, 20);
  fail_unless_equals_int (count_entries (grid), 9);
}
GST_END_TEST;

/* A grid of boxes over the frame or in its corner, forwards or backwards. */
GST_START_TEST (test_wide_feather_keeps_few_rois)
{
  gint pitch = __i__ / 2 ? 8 : 43;
  g_autoptr (GArray) rois = rois_new ();

  for (gint n = 0; n < 10000; n++) {
    gint i = __i__ % 2 ? 9999 - n : n;

    add_roi (rois, i % 100 * pitch, i / 100 * pitch, 4, 4, 0);
  }

  g_autoptr (GstClconvCellGrid) grid = plan_new (7680, 4320, rois, 4096);

  fail_unless (grid->cells->len > 15000);
  fail_unless (count_entries (grid) < 8 * (gint) grid->cells->len, "%d in %u",
      count_entries (grid), grid->cells->len);
}
GST_END_TEST;

static RefBox
box_of (GstClconvRect rect, gdouble size)
{
  return (
      RefBox){ rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0, size };
}

/* The same ROIs for the reference. The caller frees the boxes. */
static RefRegions
describe (const GstClconvRoiSet *set)
{
  RefBox *boxes = g_new (RefBox, set->rois->len);

  for (guint i = 0; i < set->rois->len; i++) {
    const GstClconvRoi *roi = &g_array_index (set->rois, GstClconvRoi, i);

    boxes[i] = box_of (roi->rect, roi->size);
  }
  return (RefRegions){ .boxes = boxes,
    .n_boxes = set->rois->len,
    .ellipses = set->shape == GST_CLCONV_ROI_SHAPE_ELLIPSE,
    .feather = set->feather };
}

static GstClconvRoiSet
random_set (GRand *rand, GArray *rois, gint round)
{
  static const gint feathers[] = { 0, 3, 40, 500 }, counts[] = { 6, 30, 400 };

  /* The most are too many to be dealt out one by one. */
  for (gint i = counts[round % 3]; i > 0; i--) {
    gint x = g_rand_int_range (rand, -60, 200);
    gint y = g_rand_int_range (rand, -60, 150);
    gint most = i % 6 && i < 30 ? 30 : 200,
         width = g_rand_int_range (rand, 1, most);

    add_roi (rois, x, y, width, g_rand_int_range (rand, 1, most), i % 4);
  }
  return (GstClconvRoiSet){
    .rois = rois, .shape = round % 2, .feather = feathers[round / 2 % 4]
  };
}

/* What a pixel gets from the patches of its cell alone. */
static RefCover
cover_by_cell (const GstClconvCellGrid *grid, const GstClconvCell *cell,
    RefRegions regions, gint x, gint y)
{
  g_autofree RefBox *boxes = g_new (RefBox, cell->n_entries);

  for (gint i = 0; i < cell->n_entries; i++) {
    const GstClconvPatch *p = gst_clconv_cell_grid_get_patch (grid, cell, i);

    boxes[i] = box_of ((GstClconvRect){ p->x0, p->y0, p->x1, p->y1 },
        g_array_index (grid->layers, GstClconvLayer, p->layer).size);
  }
  regions.boxes = boxes;
  regions.n_boxes = cell->n_entries;
  return ref_cover_pixel (&regions, x, y);
}

GST_START_TEST (test_cells_keep_every_roi_that_matters)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  GstClconvLayout layout;

  gst_clconv_layout_init_grey (&layout, 200, 150, 8);
  for (gint round = 0; round < 24; round++) {
    g_autoptr (GArray) rois = rois_new ();
    GstClconvRoiSet set = random_set (rand, rois, round);
    RefRegions all = describe (&set);
    g_autoptr (GstClconvCellGrid) grid =
        gst_clconv_cell_grid_new (&layout, &set);
    g_autoptr (GArray) cells = gst_clconv_cell_grid_list_empty (grid);

    g_array_append_vals (cells, grid->cells->data, grid->cells->len);
    fail_unless_equals_int (cells->len, 7 * 5);
    for (guint i = 0; i < cells->len * 64; i++) {
      const GstClconvCell *cell = &g_array_index (cells, GstClconvCell, i / 64);
      gint x = MIN (cell->x * SIDE + (gint) (i % 8) * 31 / 7, 199);
      gint y = MIN (cell->y * SIDE + (gint) (i / 8 % 8) * 31 / 7, 149);
      RefCover expected = ref_cover_pixel (&all, x, y);
      RefCover actual = cover_by_cell (grid, cell, all, x, y);

      if (actual.share != expected.share || actual.size != expected.size ||
          (cell->solid && actual.share != 1))
        fail ("round %d at %d,%d: %g, not %g", round, x, y, actual.share,
            expected.share);
    }
    g_free ((gpointer) all.boxes);
  }
}
GST_END_TEST;

static void
check_share (GstClconvRoiSet set, const RefMask *masks, gint n_masks,
    gint width, gint height)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (GstClconvMask));
  RefRegions regions = describe (&set);
  gint step = gst_clconv_row_order_get_step (set.order);
  GstClconvLayout layout;
  gdouble sum = 0;

  for (const RefMask *from = masks; from < masks + n_masks; from++) {
    RefBox at = from->over;
    GstClconvMask mask = { from->bytes, from->width, from->height, from->width,
      { at.x, at.y, at.x + at.w, at.y + at.h }, 0 };

    g_array_append_val (list, mask);
  }
  set.masks = list;
  regions.masks = masks;
  regions.n_masks = n_masks;
  for (gint i = 0; i < width * height; i++) {
    gint y = i / width * step + (set.order == GST_CLCONV_ROWS_BOTTOM_FIELD);

    sum += ref_cover_pixel (&regions, i % width, y).share / width / height;
  }
  gst_clconv_layout_init_grey (&layout, width, height, 8);

  g_autoptr (GstClconvCellGrid) grid = gst_clconv_cell_grid_new (&layout, &set);
  gdouble share = gst_clconv_share_estimate (grid, &set);

  fail_unless (fabs (share - sum) <= 0.01, "%g, not %g", share, sum);
  g_free ((gpointer) regions.boxes);
}

GST_START_TEST (test_share_of_any_mix)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  guint8 bytes[37 * 23];
  const RefMask masks[] = { { bytes, 37, 23, { -20, 10, 190, 170, 0 } },
    { bytes, 23, 37, { 100, 0, 11, 90, 0 } } };

  for (gsize i = 0; i < sizeof (bytes); i++)
    bytes[i] = g_rand_int_range (rand, 0, 256);
  for (gint round = 0; round < 26; round += 1 + (round % 3 == 1)) {
    g_autoptr (GArray) rois = rois_new ();
    GstClconvRoiSet set = random_set (rand, rois, round);

    set.order = round / 3 % 4;
    check_share (set, masks, round % 8 ? round % 5 / 2 : 0, 170, 75);
  }
}
GST_END_TEST;

/* Stripes, which samples at even steps would see as all or nothing. */
GST_START_TEST (test_share_of_patterns)
{
  static guint8 stripes[640];
  const RefMask masks[] = { { (const guint8[]){ 0 }, 1, 1,
                                { 0, 0, 641, 480, 0 } },
    { stripes, 640, 1, { 0, 0, 640, 480, 0 } } };
  g_autoptr (GArray) none = rois_new ();

  for (gint x = 0; x < 640; x += 4)
    stripes[x] = 255;
  check_share ((GstClconvRoiSet){ .rois = none }, masks, 2, 640, 480);
  check_share ((GstClconvRoiSet){ .rois = none }, masks + 1, 1, 640, 480);
}
GST_END_TEST;

GST_START_TEST (test_sizes_round_up_by_a_quarter)
{
  static const struct {
    GstClconvFilterKind kind;
    gdouble limit;
  } blurs[] = { { GST_CLCONV_FILTER_GAUSSIAN, 256 },
    { GST_CLCONV_FILTER_BOX, 1024 }, { GST_CLCONV_FILTER_DISC, 63 },
    { GST_CLCONV_FILTER_MOTION, 63 }, { GST_CLCONV_FILTER_PIXELATE, 4096 } };
  GstClconvFilter filter = GST_CLCONV_FILTER_INIT;
  GstClconvLayout layout;

  gst_clconv_layout_init_grey (&layout, 64, 64, 8);
  filter.cell_size = 1;
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (blurs); i++) {
    g_autoptr (GArray) rois = rois_new ();
    gint count = i % 2 ? 5000 : 4, n_sizes = 0;
    gdouble limit = blurs[i / 2].limit, last = 0;

    filter.kind = blurs[i / 2].kind;
    for (gint n = 0; n < count; n++)
      add_roi (rois, 0, 0, 1, 1, 2.3 + n);
    gst_clconv_sizes_settle (
        &(GstClconvRoiSet){ .rois = rois }, &filter, &layout);
    for (gint n = 0; n < count; n++) {
      gdouble size = g_array_index (rois, GstClconvRoi, n).size;
      gdouble asked = (filter.kind == GST_CLCONV_FILTER_PIXELATE ? 2 : 2.3) + n;

      fail_unless (size >= MIN (asked, limit) &&
              size <= MIN (asked * (i % 2 ? 1.25 : 1), limit),
          "case %zu: %g for %g", i, size, asked);
      n_sizes += size != last;
      last = size;
    }
    fail_unless (n_sizes <= 35);
  }
}
GST_END_TEST;

static Suite *
cells_suite (void)
{
  Suite *suite = suite_create ("cells");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_windows_miss_no_pixel);
  tcase_add_test (tcase, test_work_follows_area);
  tcase_add_test (tcase, test_outside_skips_covered_cells);
  tcase_add_test (tcase, test_hidden_rois_cost_nothing);
  tcase_add_loop_test (tcase, test_wide_feather_keeps_few_rois, 0, 4);
  tcase_add_test (tcase, test_cells_keep_every_roi_that_matters);
  tcase_add_test (tcase, test_share_of_any_mix);
  tcase_add_test (tcase, test_share_of_patterns);
  tcase_add_test (tcase, test_sizes_round_up_by_a_quarter);
  return suite;
}

GST_CHECK_MAIN (cells)
