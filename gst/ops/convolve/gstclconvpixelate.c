/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/pixelate: the mean of each cell of a grid. */

#include "kernels/pixelate/params.h"
#include "ops/convolve/gstclconvmethods.h"

/* Enough that few groups add up the parts of a large cell. */
#define LARGE_PAINT_ROWS 16
#define ITEMS_PER_CORE 4

/* The cells that the window meets. */
static GstClconvPixelateParams
make_grid (const GstClconvWork *work)
{
  const GstClconvPass *pass = work->pass;
  const GstClconvParams *params = &work->params;
  gint lanes = gst_clconv_pass_max_step (pass);
  gint samples = pass->cell_x[0] * pass->steps[0];
  GstClconvPixelateParams grid = {
    .lanes = lanes,
    .luma_lane = pass->steps[0] == pass->steps[1] ? 4 : pass->steps[0] == lanes,
    .keeps = gst_clconv_pass_keeps_lanes (pass),
    .cell_x = samples / lanes,
    .cell_y = pass->cell_y,
    .left = params->x0 / samples,
    .top = params->y0 / pass->cell_y,
  };

  grid.columns = GST_CLCONV_DIV_UP (params->x1, samples) - grid.left;
  grid.rows = GST_CLCONV_DIV_UP (params->y1, pass->cell_y) - grid.top;
  return grid;
}

static const GstClconvKernel *
find_kernel (GstClconvWork *work, const gchar *file, const gchar *name)
{
  return gst_clconv_kernels_get (work->kernels, file,
      work->pass->sample_size == 1 ? "-DSAMPLE_SIZE=1" : "-DSAMPLE_SIZE=2",
      name, &work->failure);
}

static gboolean
enqueue_strip (GstClconvWork *work)
{
  const GstClconvKernel *kernel =
      find_kernel (work, "pixelate/strip.cl", "pixelate_rows");
  GstClconvPixelateParams grid = make_grid (work);
  gsize items =
      MIN (grid.rows, ITEMS_PER_CORE * work->batch->device->info.compute_units);

  if (!kernel)
    return FALSE;

  /* Lines are read and written a little past their ends. */
  work->params.scratch_pitch =
      GST_CLCONV_ROUND_UP (grid.columns * grid.cell_x * grid.lanes + 4, 16);
  gst_clconv_work_reserve (
      work, 3 * sizeof (gfloat) * items * work->params.scratch_pitch);
  gst_clconv_work_launch (
      work, kernel, (GstClconvSize){ .x = items }, 1, &GST_CLCONV_ARG (grid));
  return TRUE;
}

static void
divide_cells (GstClconvPixelateParams *grid)
{
  gint across = GST_CLCONV_DIV_UP (grid->cell_x, PIXELATE_PIECE);
  gint down = GST_CLCONV_DIV_UP (grid->cell_y, PIXELATE_PIECE);

  grid->pieces_x = MIN (across, PIXELATE_PART);
  grid->pieces_y = MIN (down, PIXELATE_PART);
  grid->parts_x = GST_CLCONV_DIV_UP (across, PIXELATE_PART);
  grid->parts_y = GST_CLCONV_DIV_UP (down, PIXELATE_PART);
  grid->group_parts = PIXELATE_GROUP / (grid->pieces_x * grid->pieces_y);
  grid->paint_rows = grid->parts_y > 1 ? LARGE_PAINT_ROWS : PIXELATE_PIECE;
}

static gboolean
enqueue_tiled (GstClconvWork *work)
{
  const gchar *file = "pixelate/tiled.cl";
  const GstClconvKernel *sum = find_kernel (work, file, "pixelate_sum");
  const GstClconvKernel *paint = find_kernel (work, file, "pixelate_paint");
  GstClconvPixelateParams grid = make_grid (work);

  if (!paint)
    return FALSE;
  divide_cells (&grid);

  gsize group =
      MIN (MIN (sum->max_group_size, paint->max_group_size), PIXELATE_GROUP);
  gint size = work->pass->sample_size, parts = grid.parts_x * grid.parts_y;
  gint span = (gint) group * GST_CLCONV_ALIGNMENT / size;
  GstClconvSize sums = { .x = GST_CLCONV_DIV_UP (
                             grid.columns * grid.parts_x, grid.group_parts),
    .y = (gsize) grid.rows * grid.parts_y };
  GstClconvSize paints = { .x = GST_CLCONV_DIV_UP (
                               work->params.x1 - work->params.x0, span),
    .y = (gsize) grid.rows * GST_CLCONV_DIV_UP (grid.cell_y, grid.paint_rows) };

  /* In float4s: the parts or means, and what a group of each kind trades. */
  gsize cells = (gsize) grid.columns * grid.rows;
  gsize pieces = grid.pieces_x * grid.pieces_y > 1 ? PIXELATE_GROUP : 0;
  gsize gathered = parts > 1
      ? (span / (grid.cell_x * grid.lanes) + 2) * (grid.parts_x + 1)
      : 0;

  grid.own = parts > 1
      ? cells * parts
      : GST_CLCONV_DIV_UP (cells * grid.lanes * size, sizeof (cl_float4));
  gst_clconv_work_reserve (work,
      sizeof (cl_float4) *
          (grid.own +
              MAX (sums.x * sums.y * pieces, paints.x * paints.y * gathered)));

  grid.own_size = pieces;
  gst_clconv_work_launch (work, sum, sums, group, &GST_CLCONV_ARG (grid));
  grid.own_size = gathered;
  gst_clconv_work_launch (work, paint, paints, group, &GST_CLCONV_ARG (grid));
  return TRUE;
}

static gboolean
enqueue (GstClconvWork *work)
{
  return work->batch->device->family == GST_CLCONV_FAMILY_STRIP
      ? enqueue_strip (work)
      : enqueue_tiled (work);
}

const GstClconvMethod gst_clconv_pixelate_method = { .name = "pixelate",
  .operation = GST_CLCONV_CELL_MEANS,
  .families = GST_CLCONV_ANY_FAMILY,
  .enqueue = enqueue,
  .stands_in = TRUE };
