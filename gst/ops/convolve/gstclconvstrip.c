/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/strip/strip.cl. */

#include "kernels/strip/params.h"
#include "ops/convolve/gstclconvmethods.h"

#define MAX_STRIP_WIDTH 2048

/* Samples of a band's lines, which should stay in the first-level cache. */
#define BAND_PIECE 768

/* Bytes of ring that stay in a core's cache. */
#define RING_TARGET (256 * 1024)

/* Work-items for each core, so that none idles for long at the end. */
#define ITEMS_PER_UNIT 4

static gboolean
suits_bands (const GstClconvParams *params)
{
  return params->separable && !params->weights &&
      params->border != BORDER_BLACK &&
      MAX (params->taps_x, params->taps_y) <= BAND_TAPS;
}

/* An odd number of cache lines, so that rows fall in different sets. */
static gint
spread_pitch (gint floats)
{
  return floats | 16;
}

static void
size_bands (GstClconvParams *params, GstClconvStripParams *piece, gint margin)
{
  piece->width = BAND_PIECE;
  /* Columns are summed up to two vectors at a time. */
  params->scratch_pitch = spread_pitch (BAND_PIECE + 2 * margin + 32);
  piece->scratch = (STRIP_ROWS + 1) * params->scratch_pitch;
}

static void
size_strips (GstClconvParams *params, GstClconvStripParams *piece, gint margin)
{
  gint ring_rows = params->taps_y + STRIP_ROWS - 1;
  gint samples = params->x1 - params->x0;
  gint widest = CLAMP (RING_TARGET / (gint) sizeof (gfloat) / ring_rows,
      2 * STRIP_STEP, MAX_STRIP_WIDTH);
  gint across = GST_CLCONV_DIV_UP (samples, widest);
  gint width =
      GST_CLCONV_ROUND_UP (GST_CLCONV_DIV_UP (samples, across), STRIP_STEP);

  piece->width = width;
  params->scratch_pitch =
      spread_pitch (width + (params->separable ? 0 : 2 * margin));
  piece->scratch = 2 * (width + 2 * margin) +
      (2 * STRIP_ROWS + ring_rows) * params->scratch_pitch;
}

static void
launch_slice (GstClconvWork *work, const GstClconvKernel *kernel,
    GstClconvStripParams *piece)
{
  GstClconvParams *params = &work->params;
  gint most = (gint) gst_clconv_work_fit_items (work,
      (gsize) ITEMS_PER_UNIT * work->batch->device->info.compute_units, 0,
      sizeof (gfloat) * piece->scratch);
  gint across = piece->bands
      ? 1
      : GST_CLCONV_DIV_UP (params->x1 - params->x0, piece->width);
  gint rows = params->y1 - params->y0;

  /* Every strip reads the rows above and below it again. */
  gint down =
      CLAMP (rows / (4 * params->taps_y), 1, GST_CLCONV_DIV_UP (most, across));
  gint items = MIN (across * down, most);

  piece->rows =
      GST_CLCONV_ROUND_UP (GST_CLCONV_DIV_UP (rows, down), STRIP_ROWS);
  gst_clconv_work_reserve (work, sizeof (gfloat) * piece->scratch * items);
  gst_clconv_work_launch (
      work, kernel, (GstClconvSize){ .x = items }, 1, &GST_CLCONV_ARG (*piece));
}

static void
launch_by_rows (GstClconvWork *work, const GstClconvKernel *kernel,
    GstClconvStripParams *piece)
{
  GstClconvParams *params = &work->params;
  gint slice = gst_clconv_work_get_slice (work, 0), bottom = params->y1;

  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    launch_slice (work, kernel, piece);
  }
}

/* Slices of rows would each filter the rows around them horizontally again. */
static void
launch_by_columns (GstClconvWork *work, const GstClconvKernel *kernel,
    GstClconvStripParams *piece)
{
  GstClconvParams *params = &work->params;
  gint right = params->x1;
  gint step = piece->width * work->batch->device->info.compute_units;
  gint64 samples = (gint64) gst_clconv_work_get_slice (work, 0) *
      (right - params->x0) / (params->y1 - params->y0);
  gint64 slice = GST_CLCONV_ROUND_UP (samples + 1, step);

  for (; params->x0 < right; params->x0 = params->x1) {
    params->x1 = MIN (params->x0 + slice, right);
    launch_slice (work, kernel, piece);
  }
}

static gboolean
enqueue (GstClconvWork *work)
{
  GstClconvStripParams *piece = &(GstClconvStripParams){ 0 };
  GstClconvParams *params = &work->params;
  const GstClconvKernel *kernel =
      gst_clconv_work_get_kernel (work, "strip/strip.cl", "", "strips", 1);
  gint reach_x = work->pass->reach_x;
  /* The kernel takes no column of fewer than STRIP_ROWS - 1 taps. */
  gint reach_y = MAX (work->pass->reach_y, (STRIP_ROWS - 1) / 2);
  gint margin =
      GST_CLCONV_ROUND_UP (reach_x * gst_clconv_pass_max_step (work->pass), 16);

  if (!kernel)
    return FALSE;
  gst_clconv_work_pad_taps (
      work, 2 * reach_x + 1, 2 * reach_y + 1, reach_x, reach_y);
  gst_clconv_work_send_taps (work);

  params->scratch_x = -margin;
  piece->bands = suits_bands (params);
  if (piece->bands)
    size_bands (params, piece, margin);
  else
    size_strips (params, piece, margin);

  if (params->separable && !piece->bands)
    launch_by_columns (work, kernel, piece);
  else
    launch_by_rows (work, kernel, piece);
  return TRUE;
}

const GstClconvMethod gst_clconv_strip_method = { .name = "strip",
  .families = GST_CLCONV_STRIP,
  .enqueue = enqueue,
  .stands_in = TRUE };
