/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The plan for a frame's ROIs: it misses no pixel, and its work follows the
 * area covered. */

#include "ops/regions/gstclconvcells.h"

#include <gst/check/gstcheck.h>

#define SIDE GST_CLCONV_CELL_SIDE

static const GstClconvWindowCost cheap_launches = { 1 << 12, 4 };

static GArray *
rois_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (GstClconvRoi));
}

static void
add_roi (GArray *rois, gint x, gint y, gint width, gint height, gdouble sigma)
{
  GstClconvRoi roi = { { x, y, x + width, y + height }, sigma };

  g_array_append_val (rois, roi);
}

static GstClconvCellGrid *
plan_new (gint width, gint height, GArray *rois, gint feather)
{
  GstClconvLayout layout;

  gst_clconv_layout_init_grey (&layout, width, height, 8);
  return gst_clconv_cell_grid_new (
      &layout, GST_CLCONV_ROWS_PROGRESSIVE, rois, feather);
}

static const GstClconvRoiGroup *
group_at (const GstClconvCellGrid *grid, guint index)
{
  return &g_array_index (grid->groups, GstClconvRoiGroup, index);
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

static gboolean
any_holds (GArray *rects, gint x, gint y)
{
  for (guint i = 0; i < rects->len; i++) {
    GstClconvRect rect = g_array_index (rects, GstClconvRect, i);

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
    g_autoptr (GArray) inside =
        gst_clconv_cell_grid_cover (grid, group_at (grid, 0), cheap_launches);
    g_autoptr (GArray) outside =
        gst_clconv_cell_grid_cover (grid, NULL, cheap_launches);
    gint missed = 0;

    for (gint y = 0; y < height; y++) {
      for (gint x = 0; x < width; x++)
        missed +=
            !any_holds (any_holds (grid->rects, x, y) ? inside : outside, x, y);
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
  g_autoptr (GArray) apart =
      gst_clconv_cell_grid_cover (grid, group_at (grid, 0), cheap_launches);
  g_autoptr (GArray) merged = gst_clconv_cell_grid_cover (
      grid, group_at (grid, 0), (GstClconvWindowCost){ 1 << 24, 4 });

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
  g_autoptr (GArray) windows =
      gst_clconv_cell_grid_cover (grid, NULL, cheap_launches);

  fail_unless_equals_int64 (area_of (windows), 3840 * 16);
}
GST_END_TEST;

GST_START_TEST (test_hidden_rois_cost_nothing)
{
  g_autoptr (GArray) rois = rois_new ();

  for (gint i = 0; i < 500; i++)
    add_roi (rois, 40 + i % 20, 40 + i / 20, 50, 50, 1 + i / 100.0);
  add_roi (rois, 5000, 0, 10, 10, 30);
  add_roi (rois, SIDE, SIDE, 3 * SIDE, 3 * SIDE, 20);

  g_autoptr (GstClconvCellGrid) grid = plan_new (640, 480, rois, 0);

  fail_unless_equals_int (grid->groups->len, 1);
  fail_unless_equals_float (group_at (grid, 0)->sigma, 20);
  fail_unless_equals_int (grid->entries->len, 9);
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
  return suite;
}

GST_CHECK_MAIN (cells)
