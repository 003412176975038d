/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/blocks/blocks.cl. */

#include "filter/gstclconvblockfit.h"
#include "kernels/blocks/params.h"
#include "ops/convolve/gstclconvmethods.h"

G_STATIC_ASSERT (BLOCKS_MAX_TERMS == GST_CLCONV_BLOCK_FIT_MAX_TERMS);

/* Up to these reaches, a product for each tap is faster. */
#define MAX_DIRECT_REACH 17
#define MAX_DIRECT_BOX_REACH 5

/* Of the error that the bound leaves, the share that each axis' fit may take.
 * The rest is for the rounding of floats. */
#define FIT_SHARE 0.35

#define ITEMS_PER_UNIT 2

/* In one launch, which bounds its time and its scratch. */
#define SLICE_SAMPLES (1 << 25)
#define SLICE_ROWS 4608

typedef struct {
  guint serial;
  GBytes *table;
} State;

static void
free_state (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->table, g_bytes_unref);
  g_free (state);
}

static GstClconvFit
suits (const GstClconvDevice *device, const GstClconvPass *pass)
{
  if (pass->kind != GST_CLCONV_FILTER_GAUSSIAN &&
      pass->kind != GST_CLCONV_FILTER_SHARPEN &&
      pass->kind != GST_CLCONV_FILTER_BOX)
    return GST_CLCONV_UNABLE;

  gint limit = pass->kind == GST_CLCONV_FILTER_BOX ? MAX_DIRECT_BOX_REACH
                                                   : MAX_DIRECT_REACH;

  return MAX (pass->reach_x, pass->reach_y) > limit ? GST_CLCONV_BEST
                                                    : GST_CLCONV_ABLE;
}

static GstClconvBlocksAxis
add_axis (
    GArray *values, const GstClconvMatrix *taps, const GstClconvPass *pass)
{
  g_auto (GstClconvBlockFit) fit = { 0 };

  gst_clconv_block_fit_init (&fit, taps,
      FIT_SHARE * gst_clconv_pass_get_tolerance (pass, 1) /
          ((1 << pass->depth) - 1),
      pass->params.weights);

  gint factors = (gint) (values->len + fit.taps->len);
  GstClconvBlocksAxis axis = { fit.reach, fit.terms, fit.blocks, fit.loose,
    fit.edge, fit.level, fit.ratio, (gint) values->len, factors,
    factors + (gint) fit.factors->len - fit.loose * fit.terms };

  g_array_append_vals (values, fit.taps->data, fit.taps->len);
  g_array_append_vals (values, fit.factors->data, fit.factors->len);
  return axis;
}

static GBytes *
make_table (const GstClconvPass *pass)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (gfloat));
  GstClconvBlocksTable head;
  GByteArray *table = g_byte_array_new ();

  /* Components that share a row have the same rows, and so these taps. */
  head.down = add_axis (values, pass->second[0], pass);
  for (gint parity = 0; parity < 2; parity++) {
    const GstClconvMatrix *taps = pass->first[parity];

    if (gst_clconv_matrix_equal (taps, pass->second[0]))
      head.across[parity] = head.down;
    else if (parity == 1 && taps == pass->first[0])
      head.across[1] = head.across[0];
    else
      head.across[parity] = add_axis (values, taps, pass);
  }
  gst_clconv_block_fit_get_basis (head.basis);

  g_byte_array_append (table, (guint8 *) &head, sizeof (head));
  g_byte_array_append (
      table, (guint8 *) values->data, sizeof (gfloat) * values->len);
  return g_byte_array_free_to_bytes (table);
}

static GBytes *
get_table (GstClconvWork *work)
{
  State *state =
      gst_clconv_work_get_state (work, "blocks", sizeof (State), free_state);

  if (state->serial != work->pass->serial) {
    g_clear_pointer (&state->table, g_bytes_unref);
    *state = (State){ work->pass->serial, make_table (work->pass) };
  }
  return state->table;
}

/* Lays out an item's scratch for the window's columns. */
static GstClconvBlocksParams
plan_line (const GstClconvWork *work, const GstClconvBlocksTable *table)
{
  const GstClconvParams *params = &work->params;
  const gint *steps = work->pass->steps;
  gint step = gst_clconv_pass_max_step (work->pass);
  gint reach = step +
      MAX (
          table->across[0].reach * steps[0], table->across[1].reach * steps[1]);
  gint end = params->x1 + 2 * BLOCKS_SIZE * step + reach;
  GstClconvBlocksParams own = { .from = params->x0, .to = params->x1 };

  gst_clconv_widen_span (
      &own.from, &own.to, reach + step, params->samples, params->border);
  own.to = MIN (GST_CLCONV_ROUND_UP (own.to, BLOCKS_SIZE), params->samples);
  own.from =
      MIN (own.from, MAX (own.to - BLOCKS_SIZE, 0)) / BLOCKS_SIZE * BLOCKS_SIZE;

  /* It begins with the first lane, however many there are. */
  own.line_x = MIN (params->x0 - reach, own.from);
  own.line_x -= (own.line_x % BLOCKS_LANES + BLOCKS_LANES) % BLOCKS_LANES;
  own.line_length =
      GST_CLCONV_ROUND_UP (MAX (end, own.to) - own.line_x, BLOCKS_SIZE);
  own.polynomials = own.line_length / (BLOCKS_SIZE * MIN (steps[0], steps[1])) *
      MAX (table->across[0].terms, table->across[1].terms);
  return own;
}

static void
launch_slice (GstClconvWork *work, const GstClconvKernel *kernel,
    const GstClconvBlocksAxis *down, GstClconvBlocksParams own)
{
  gint bands =
      GST_CLCONV_DIV_UP (work->params.y1 - work->params.y0, BLOCKS_SIZE);
  gint columns = GST_CLCONV_DIV_UP (own.to - own.from, BLOCKS_SIZE);
  GstClconvSize items = { .x = MIN ((guint) bands,
                              ITEMS_PER_UNIT *
                                  work->batch->device->info.compute_units) };

  /* Polynomials are found in twos. */
  bands = GST_CLCONV_ROUND_UP (bands, 2);
  own.moments = MAX (
      own.polynomials, BLOCKS_COLUMNS * (bands + down->blocks) * down->terms);
  own.own_start = columns * bands * down->terms;
  own.own_size = BLOCKS_OWN_SIZE (own.line_length,
      own.moments + gst_clconv_pass_max_step (work->pass) * own.polynomials);
  items.x = gst_clconv_work_fit_items (work, items.x,
      sizeof (cl_float16) * own.own_start, sizeof (cl_float16) * own.own_size);
  gst_clconv_work_reserve (
      work, sizeof (cl_float16) * (own.own_start + items.x * own.own_size));

  for (own.prepares = down->terms > 0; own.prepares >= 0; own.prepares--)
    gst_clconv_work_launch (work, kernel, items, 1, &GST_CLCONV_ARG (own));
}

static gboolean
enqueue (GstClconvWork *work)
{
  GstClconvParams *params = &work->params;
  const GstClconvKernel *kernel =
      gst_clconv_work_get_kernel (work, "blocks/blocks.cl", "", "blocks", 1);

  if (!kernel)
    return FALSE;

  GBytes *bytes = get_table (work);
  const GstClconvBlocksTable *table = g_bytes_get_data (bytes, NULL);

  if (2 * (BLOCKS_SIZE + table->down.loose) > BLOCKS_MAX_INPUTS)
    return FALSE;

  GstClconvBlocksParams own = plan_line (work, table);
  gint bottom = params->y1;
  gint slice = GST_CLCONV_ROUND_UP (
      MIN (SLICE_SAMPLES / (own.to - own.from), SLICE_ROWS), BLOCKS_SIZE);

  gst_clconv_work_send_table (work, bytes);
  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    launch_slice (work, kernel, &table->down, own);
  }
  return TRUE;
}

const GstClconvMethod gst_clconv_blocks_method = {
  .name = "blocks",
  .families = GST_CLCONV_STRIP,
  .suits = suits,
  .enqueue = enqueue,
};
