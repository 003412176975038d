/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/pixelate: the mean of each cell of a grid. */

#include "kernels/pixelate/params.h"
#include "ops/convolve/gstclconvmethods.h"

#define GROUP 128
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
  gst_clconv_batch_reserve (work->batch, work->scratch,
      3 * sizeof (gfloat) * items * work->params.scratch_pitch);
  gst_clconv_work_launch (
      work, kernel, (GstClconvSize){ .x = items }, 1, &GST_CLCONV_ARG (grid));
  return TRUE;
}

static void
launch (GstClconvWork *work, const GstClconvKernel *kernel,
    GstClconvPixelateParams grid, gsize across, gsize down)
{
  gsize group = MIN (kernel->max_group_size, GROUP);

  gst_clconv_work_launch (work, kernel,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (across, group), .y = down },
      group, &GST_CLCONV_ARG (grid));
}

/* Moves @grid on by a round of sums. FALSE once the means are known. */
static gboolean
start_round (GstClconvPixelateParams *grid)
{
  gsize cells = (gsize) grid->columns * grid->rows;

  if (grid->to_x * grid->to_y == 1)
    return FALSE;

  /* The means come first, and are no larger than a part. */
  grid->from = grid->to;
  grid->to = grid->to ? grid->to + cells * grid->to_x * grid->to_y : cells;
  grid->from_x = grid->to_x;
  grid->from_y = grid->to_y;
  grid->to_x = GST_CLCONV_DIV_UP (grid->to_x, PIXELATE_PIECE);
  grid->to_y = GST_CLCONV_DIV_UP (grid->to_y, PIXELATE_PIECE);
  return TRUE;
}

static gboolean
enqueue_tiled (GstClconvWork *work)
{
  const gchar *file = "pixelate/tiled.cl";
  const GstClconvKernel *sum = find_kernel (work, file, "pixelate_sum");
  const GstClconvKernel *merge = find_kernel (work, file, "pixelate_merge");
  const GstClconvKernel *paint = find_kernel (work, file, "pixelate_paint");
  GstClconvPixelateParams grid = make_grid (work);
  gsize size = work->pass->sample_size;

  if (!paint)
    return FALSE;

  /* At least one round, which a cell of one unit needs too. */
  grid.to_x = MAX (grid.cell_x, 2);
  grid.to_y = grid.cell_y;

  GstClconvPixelateParams last = grid;

  while (start_round (&last))
    continue;
  gst_clconv_batch_reserve (work->batch, work->scratch,
      last.from ? last.to * sizeof (cl_float4) : size * grid.lanes * last.to);

  while (start_round (&grid))
    launch (work, grid.from ? merge : sum, grid,
        (gsize) grid.columns * grid.to_x, (gsize) grid.rows * grid.to_y);
  launch (work, paint, grid,
      GST_CLCONV_DIV_UP (
          (work->params.x1 - work->params.x0) * size, GST_CLCONV_ALIGNMENT),
      (gsize) grid.rows * GST_CLCONV_DIV_UP (grid.cell_y, PIXELATE_PIECE));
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
