/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/convolve/gstclconvpairs.h"

#include "ops/convolve/gstclconvwork.h"

#define GROUP 64
#define PAIR_SIZE 4

static GstClconvChannel
make_channel (const GstClconvPairs *pairs, GstClconvView view,
    const GstClconvComponent *component, gint rows)
{
  guint size = pairs->layout->sample_size;

  return (GstClconvChannel){ view.offset + component->first * size, view.pitch,
    component->step * size, component->width, rows };
}

/* Returns the weight of an opaque sample. */
static guint
set_alpha (GstClconvPairs *pairs)
{
  const GstClconvComponent *alpha = gst_clconv_layout_find (pairs->layout, 'a');
  GstClconvPairParams *params = &pairs->params;
  guint opaque = alpha->black * params->sub_x * params->sub_y;

  params->alpha = make_channel (pairs, pairs->alpha, alpha, pairs->alpha_rows);
  params->alpha_factor = MAX (G_MAXUINT16 / opaque, 1);
  while (opaque >> params->alpha_shift > G_MAXUINT16)
    params->alpha_shift++;
  return opaque * params->alpha_factor >> params->alpha_shift;
}

void
gst_clconv_pairs_start (
    GstClconvPairs *pairs, const GstClconvPass *pass, GstClconvScratch *scratch)
{
  const GstClconvComponent *component = pairs->component;
  guint pitch = PAIR_SIZE * GST_CLCONV_ROUND_UP (component->width, PAIRS_RUN);
  guint size = pitch * component->height;
  cl_mem mem =
      gst_clconv_batch_reserve (pairs->batch, scratch, 2 * (gsize) size);

  pairs->in = (GstClconvView){ mem, 0, pitch };
  pairs->out = (GstClconvView){ mem, size, pitch };
  pairs->params = (GstClconvPairParams){
    .coverage = { pairs->coverage.offset, pairs->coverage.pitch,
        sizeof (guint16), pairs->coverage.mem ? component->width : 0 },
    .pairs = { .pitch = pitch, .step = PAIR_SIZE },
    .mask = pass->params.mask,
    .shift = pass->params.shift,
    .spare_bits = 16 - pass->depth,
    .sub_x = component->sub_x,
    .sub_y = component->sub_y,
  };
  pairs->pass = gst_clconv_pass_for_pairs (pass, component->first,
      pairs->alpha.mem ? set_alpha (pairs) : G_MAXUINT16);
}

static void
launch (const GstClconvPairs *pairs, const gchar *name, GstClconvView colour,
    GstClconvView paired, GstClconvRect area)
{
  gboolean aligned = pairs->batch->device->family != GST_CLCONV_FAMILY_STRIP;
  g_autofree gchar *options = g_strdup_printf (
      "-DSAMPLE_SIZE=%d -DALIGNED=%d", pairs->layout->sample_size, aligned);
  const GstClconvKernel *kernel = gst_clconv_kernels_get (
      pairs->kernels, "pairs/pairs.cl", options, name, &pairs->batch->error);
  GstClconvPairParams params = pairs->params;

  if (!kernel || area.x0 >= area.x1 || area.y0 >= area.y1)
    return;

  params.colour = make_channel (pairs, colour, pairs->component, pairs->rows);
  params.pairs.offset = paired.offset;
  params.x0 = area.x0 / PAIRS_RUN * PAIRS_RUN;
  params.y0 = area.y0;
  params.x1 = area.x1;

  gsize group = aligned ? MIN (kernel->max_group_size, GROUP) : 1;
  gsize items =
      aligned ? GST_CLCONV_DIV_UP (area.x1 - params.x0, PAIRS_RUN) : 1;

  gst_clconv_batch_launch (pairs->batch, kernel,
      (GstClconvSize){
          .x = GST_CLCONV_DIV_UP (items, group), .y = area.y1 - area.y0 },
      (GstClconvSize){ .x = group },
      GST_CLCONV_ARGS (GST_CLCONV_ARG (colour.mem),
          GST_CLCONV_ARG (pairs->alpha.mem),
          GST_CLCONV_ARG (pairs->coverage.mem), GST_CLCONV_ARG (paired.mem),
          GST_CLCONV_ARG (params)));
}

void
gst_clconv_pairs_join (const GstClconvPairs *pairs, GstClconvRect window)
{
  const GstClconvPass *pass = &pairs->pass;

  /* The pass rounds the window out, and a transform mixes all it reads. */
  gst_clconv_widen_span (&window.x0, &window.x1, pass->reach_x + RUN,
      pairs->component->width, pass->params.border);
  gst_clconv_widen_span (
      &window.y0, &window.y1, pass->reach_y, pairs->rows, pass->params.border);
  launch (pairs, "pair", pairs->src, pairs->in, window);
}

/* The pass has rounded the window out to whole runs too. */
G_STATIC_ASSERT (RUN == 2 * PAIRS_RUN);

void
gst_clconv_pairs_part (const GstClconvPairs *pairs, GstClconvRect window)
{
  launch (pairs, "unpair", pairs->dst, pairs->out, window);
}
