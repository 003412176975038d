/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/fixed/fixed.cl. */

#include "kernels/fixed/params.h"
#include "ops/convolve/gstclconvmethods.h"

#include <math.h>

/* Errors are in the sums' unit, a 256th of a code. */
#define UNIT 256

/* What the parting of a word can add to a sum. The mean of two samples can add
 * half a unit more on each axis. */
#define PARTING_EXCESS 1.2

#define ITEMS_PER_UNIT 4

/* How far a sum can be too high and too low. */
typedef struct {
  gdouble over, under;
} Error;

static void
round_taps (GstClconvFixedAxis *axis, const GstClconvMatrix *taps, Error *error)
{
  gint reach = taps->width / 2;

  for (gint k = 0; k <= reach; k++) {
    gdouble exact = taps->values[reach + k] * (k ? 2 : 1) * 65536;
    gdouble rounded = MIN (round (exact), G_MAXUINT16);

    error->over += MAX (rounded - exact, 0);
    error->under += MAX (exact - rounded, 0);
    for (gint i = 0; i < FIXED_WORDS; i++)
      axis->taps[k][i] = (guint16) rounded;
  }
  error->over += (1 - taps->values[reach]) / 2;
}

/* Returns whether the table keeps the error bound. */
static gboolean
fill_table (GstClconvFixedTable *table, const GstClconvPass *pass)
{
  /* Components that share a row have the same rows, and so these taps. */
  const GstClconvMatrix *down = pass->second[0];
  gdouble worst = 0;

  *table = (GstClconvFixedTable){ 0 };
  for (gsize i = 0; i < sizeof (table->keep); i++)
    table->keep[i] =
        pass->params.keep[i % gst_clconv_pass_max_step (pass)] & 0xff;

  for (gint parity = 0; parity < 2; parity++) {
    const GstClconvMatrix *across = pass->first[parity];
    Error error = { .over = PARTING_EXCESS };

    round_taps (&table->down, down, &error);
    round_taps (&table->across[parity], across, &error);

    /* Each product is cut by up to a unit, so the sum starts higher. */
    gint products = down->width / 2 + across->width / 2 + 2;
    gint lift = (gint) round ((products + error.under - error.over) / 2);

    for (gint i = 0; i < FIXED_WORDS; i++)
      table->across[parity].start[i] = UNIT / 2 + lift;
    worst = MAX (worst, MAX (products + error.under - lift, error.over + lift));
  }

  gdouble tolerance = gst_clconv_pass_get_tolerance (pass, 1);

  /* A mean of whole samples lies at least this far from a half. Boxes round it
   * exactly, as other libraries do. */
  if (pass->kind == GST_CLCONV_FILTER_BOX)
    tolerance = MIN (tolerance, 0.5 / (down->width * pass->first[0]->width));
  return worst <= UNIT * tolerance;
}

static GstClconvFit
suits (const GstClconvDevice *device, const GstClconvPass *pass)
{
  gboolean is_box = pass->kind == GST_CLCONV_FILTER_BOX;
  gint reach = MAX (pass->reach_x, pass->reach_y);
  GstClconvFixedTable table;

  if ((!is_box && pass->kind != GST_CLCONV_FILTER_GAUSSIAN) ||
      pass->sample_size != 1 || pass->params.weights ||
      pass->params.border == BORDER_BLACK || reach > FIXED_MAX_REACH ||
      !fill_table (&table, pass))
    return GST_CLCONV_UNABLE;
  return GST_CLCONV_BEST;
}

static GstClconvFixedParams
plan_line (const GstClconvWork *work)
{
  const GstClconvParams *params = &work->params;
  gint step = gst_clconv_pass_max_step (work->pass);
  gint reach = work->pass->reach_x * step;
  GstClconvFixedParams own = {
    .keeps = !params->plain, .from = params->x0, .to = params->x1
  };

  gst_clconv_widen_span (
      &own.from, &own.to, reach + 2 * step, params->samples, params->border);
  own.from = own.from / FIXED_RUN * FIXED_RUN;
  own.to = MIN (MAX (own.to, FIXED_RUN), params->samples);

  /* Runs overlap the start when they are summed down, and the end across. */
  own.line_x = own.from - GST_CLCONV_ROUND_UP (reach + FIXED_RUN, FIXED_RUN);
  own.line_length =
      GST_CLCONV_ROUND_UP (own.to + FIXED_RUN + reach - own.line_x, FIXED_RUN);
  return own;
}

static gboolean
enqueue (GstClconvWork *work)
{
  const GstClconvKernel *kernel =
      gst_clconv_work_get_kernel (work, "fixed/fixed.cl", "", "fixed", 1);

  if (!kernel)
    return FALSE;

  GstClconvFixedTable table;

  fill_table (&table, work->pass);

  g_autoptr (GBytes) bytes = g_bytes_new (&table, sizeof (table));
  GstClconvFixedParams own = plan_line (work);
  GstClconvParams *params = &work->params;
  gint x = work->pass->reach_x, y = work->pass->reach_y, bottom = params->y1;
  GstClconvSize items = { .x = MIN ((guint) (bottom - params->y0),
                              ITEMS_PER_UNIT *
                                  work->batch->device->info.compute_units) };

  gst_clconv_work_pad_taps (work, 2 * x + 1, 2 * y + 1, x, y);
  gst_clconv_work_send_table (work, bytes);
  items.x = gst_clconv_work_fit_items (
      work, items.x, 0, FIXED_OWN_SIZE ((gsize) own.line_length));
  gst_clconv_work_reserve (
      work, FIXED_OWN_SIZE ((gsize) own.line_length) * items.x);

  for (gint slice = gst_clconv_work_get_slice (work, 0); params->y0 < bottom;
       params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    gst_clconv_work_launch (work, kernel, items, 1, &GST_CLCONV_ARG (own));
  }
  return TRUE;
}

const GstClconvMethod gst_clconv_fixed_method = {
  .name = "fixed",
  .families = GST_CLCONV_STRIP,
  .suits = suits,
  .enqueue = enqueue,
};
