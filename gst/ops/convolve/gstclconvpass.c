/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/convolve/gstclconvpass.h"

#include "filter/gstclconvtaps.h"

#include <math.h>
#include <string.h>

/* Of a code. Makes exact halves round up, whatever the order of summing. */
#define TIE_BREAK (1.0 / 1024)

/* In code values: out = gain sum + magnitude |sum| + centre source + bias. */
typedef struct {
  gdouble gain, magnitude, centre, bias;
  gboolean keep;
} Lane;

static gboolean
is_edge (const GstClconvFilter *filter)
{
  return filter->kind >= GST_CLCONV_FILTER_SOBEL &&
      filter->kind <= GST_CLCONV_FILTER_LAPLACIAN;
}

static gboolean
is_chroma (const GstClconvComponent *component)
{
  return component->name == 'u' || component->name == 'v';
}

static gint
find_bit (const GstClconvComponent *component)
{
  static const gchar names[] = GST_CLCONV_COMPONENT_NAMES;

  return strchr (names, component->name) - names;
}

static gboolean
is_selected (const GstClconvFilter *filter, const GstClconvComponent *component)
{
  if (!component)
    return FALSE;
  if (filter->components)
    return (filter->components >> find_bit (component)) & 1;
  if (component->name == 'a')
    return gst_clconv_filter_is_blur (filter) ||
        filter->kind == GST_CLCONV_FILTER_FILL;
  return !is_chroma (component) || filter->kind != GST_CLCONV_FILTER_SHARPEN;
}

/* The code value of @component in the colour @argb. */
static gdouble
convert_colour (guint argb, const GstClconvLayout *layout,
    const GstClconvComponent *component)
{
  gdouble peak = (1 << layout->depth) - 1;
  gdouble r = (argb >> 16 & 255) / 255.0, g = (argb >> 8 & 255) / 255.0;
  gdouble b = (argb & 255) / 255.0;
  gdouble y = g + layout->kr * (r - g) + layout->kb * (b - g);
  gdouble u = (b - y) / (2 - 2 * layout->kb);
  gdouble v = (r - y) / (2 - 2 * layout->kr);
  const gdouble shares[] = { y, u, v, r, g, b };
  gdouble range = layout->full_range
      ? peak
      : (is_chroma (component) ? 224 : 219) << (layout->depth - 8);

  if (component->name == 'a')
    return round ((argb >> 24) * peak / 255);
  return round (component->black + range * shares[find_bit (component)]);
}

static Lane
make_lane (const GstClconvFilter *filter, const GstClconvLayout *layout,
    const GstClconvComponent *component, gdouble tap_sum)
{
  if (!is_selected (filter, component))
    return (Lane){ .keep = TRUE };

  gdouble bias = ldexp (filter->bias, layout->depth - 8);
  gdouble scale = filter->divisor != 0 ? 1 / filter->divisor : 1;

  if (filter->kind == GST_CLCONV_FILTER_SHARPEN)
    return (Lane){ .gain = -filter->amount, .centre = 1 + filter->amount };

  if (filter->kind == GST_CLCONV_FILTER_FILL)
    return (
        Lane){ .bias = convert_colour (filter->fill_color, layout, component) };

  /* Black chroma is neutral chroma. */
  if (is_edge (filter) && is_chroma (component))
    return (Lane){ .magnitude = filter->components ? scale : 0,
      .bias = component->black };
  if (is_edge (filter))
    return (Lane){ .magnitude = scale,
      .bias = bias + (component->name == 'a' ? 0 : component->black) };

  if (filter->kind != GST_CLCONV_FILTER_CUSTOM)
    return (Lane){ .gain = 1 };
  if (is_chroma (component))
    return (Lane){ .gain = 1, .bias = component->black * (1 - tap_sum) };
  return (Lane){
    .gain = !filter->absolute, .magnitude = filter->absolute != 0, .bias = bias
  };
}

static void
set_lane (GstClconvParams *params, gint index, const Lane *lane, guint black)
{
  gdouble stored_peak = params->mask;

  params->gain[index] = gst_clconv_limit_factor (lane->gain) / stored_peak;
  params->magnitude[index] =
      gst_clconv_limit_factor (lane->magnitude) / stored_peak;
  params->centre[index] = gst_clconv_limit_factor (lane->centre) / stored_peak;
  params->bias[index] = (lane->bias + TIE_BREAK) / params->peak;
  params->black[index] = black << params->shift;
  params->keep[index] = lane->keep ? G_MAXUINT16 : 0;
  if (lane->magnitude != 0 || lane->centre != 0 || lane->keep)
    params->plain = FALSE;
}

static gboolean
is_single_tap (const GstClconvMatrix *taps)
{
  return !taps || (taps->width * taps->height == 1 && taps->values[0] == 1);
}

static gboolean
check_filter (const GstClconvFilter *filter, const GstClconvLayout *layout,
    GError **error)
{
  gchar names[5] = "";
  gboolean selects = FALSE;

  for (gint c = 0; c < layout->n_components; c++) {
    names[c] = layout->components[c].name;
    selects |= is_selected (filter, &layout->components[c]);
  }
  if (!selects)
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
        "components selects none of this format's components, which are \"%s\"",
        names);
  return selects;
}

/* A padding byte is filtered like its neighbours, and then kept. */
static const GstClconvComponent *
find_component (const GstClconvLayout *layout, gint plane, gint parity)
{
  const GstClconvComponent *component =
      gst_clconv_layout_lane (layout, plane, parity);

  return component ? component
                   : gst_clconv_layout_lane (layout, plane, parity + 1);
}

/* Returns the sum of the taps if the filter is custom. */
static gdouble
set_taps (GstClconvPass *pass, const GstClconvFilter *filter,
    GstClconvScan scan, const GstClconvLayout *layout, gint plane)
{
  gdouble sum = 0;

  pass->params.gradient =
      is_edge (filter) && filter->kind != GST_CLCONV_FILTER_LAPLACIAN;
  for (gint parity = 0; parity < 2; parity++) {
    const GstClconvComponent *component =
        find_component (layout, plane, parity);

    pass->steps[parity] = component->step;

    if (parity == 1 && pass->steps[1] == pass->steps[0]) {
      pass->first[1] = gst_clconv_matrix_ref (pass->first[0]);
      pass->second[1] = gst_clconv_matrix_ref (pass->second[0]);
      break;
    }
    sum = gst_clconv_taps_make (filter, component->sub_x,
        component->sub_y * (scan == GST_CLCONV_SCAN_PROGRESSIVE ? 1 : 2),
        &pass->first[parity], &pass->second[parity]);

    const GstClconvMatrix *first = pass->first[parity];
    const GstClconvMatrix *second = pass->second[parity];

    pass->params.separable = second && !pass->params.gradient;
    pass->reach_x = MAX (pass->reach_x, first->width / 2);
    pass->reach_y = MAX (pass->reach_y,
        (pass->params.separable ? second->width : first->height) / 2);
  }
  return sum;
}

/* Returns whether each cell is one sample. */
static gboolean
set_cells (GstClconvPass *pass, const GstClconvFilter *filter,
    GstClconvScan scan, const GstClconvLayout *layout, gint plane)
{
  const GstClconvComponent *chroma =
      &layout->components[layout->n_components > 1];
  gint size = CLAMP (filter->cell_size, 1, GST_CLCONV_MAX_CELL_SIZE);
  gint width = GST_CLCONV_ROUND_UP (size, MAX (chroma->sub_x, chroma->sub_y));
  gint height = scan == GST_CLCONV_SCAN_PROGRESSIVE
      ? width
      : GST_CLCONV_ROUND_UP (GST_CLCONV_DIV_UP (width, 2), chroma->sub_y);

  for (gint parity = 0; parity < 2; parity++) {
    const GstClconvComponent *component =
        find_component (layout, plane, parity);

    pass->cell_x[parity] = width / component->sub_x;
    pass->cell_y = height / component->sub_y;
  }
  pass->operation = GST_CLCONV_CELL_MEANS;
  pass->reach_x = MAX (pass->cell_x[0], pass->cell_x[1]) - 1;
  pass->reach_y = pass->cell_y - 1;
  pass->params.border = BORDER_REPLICATE; /* no cell crosses an edge */
  return pass->reach_x == 0 && pass->reach_y == 0;
}

static void
set_weights (GstClconvPass *pass, const GstClconvFilter *filter,
    const GstClconvLayout *layout, gint plane)
{
  const GstClconvComponent *alpha = gst_clconv_layout_find (layout, 'a');

  /* Left to itself, sharpen copies the alpha that it weights by. */
  gboolean weighs = filter->kind == GST_CLCONV_FILTER_SHARPEN
      ? !filter->components || is_selected (filter, alpha)
      : gst_clconv_filter_is_blur (filter) && is_selected (filter, alpha);

  if (!alpha || !weighs)
    return;
  if (alpha->plane != plane) {
    pass->weighs_alpha = TRUE;
  } else if (alpha->step == 4) {
    pass->weighs_alpha = TRUE;
    pass->params.weights = alpha->first == 0 ? WEIGHTS_FIRST : WEIGHTS_LAST;
    pass->params.plain = FALSE;
  }
}

gboolean
gst_clconv_pass_init (GstClconvPass *pass, const GstClconvFilter *filter,
    GstClconvScan scan, const GstClconvLayout *layout, gint plane,
    GError **error)
{
  static gint passes_made;
  GstClconvFilter actual = *filter;
  guint peak = (1u << layout->depth) - 1;

  if (actual.kind == GST_CLCONV_FILTER_GAUSSIAN && actual.sigma < 0)
    actual.kind = GST_CLCONV_FILTER_SHARPEN;

  *pass = (GstClconvPass){
    .serial = g_atomic_int_add (&passes_made, 1) + 1,
    .kind = actual.kind,
    .n_planes = layout->n_planes,
    .depth = layout->depth,
    .sample_size = layout->sample_size,
    .params = { .plain = TRUE,
        .mask = peak << layout->shift,
        .shift = layout->shift,
        .peak = peak,
        .border = actual.border },
  };
  if (!check_filter (&actual, layout, error))
    return FALSE;

  gdouble tap_sum = set_taps (pass, &actual, scan, layout, plane);
  gboolean single = TRUE;

  for (gint parity = 0; parity < 2; parity++)
    single &= is_single_tap (pass->first[parity]) &&
        is_single_tap (pass->second[parity]);

  if (actual.kind == GST_CLCONV_FILTER_PIXELATE)
    single = set_cells (pass, &actual, scan, layout, plane);

  pass->copies = TRUE;
  for (gint i = 0; i < 4; i++) {
    const GstClconvComponent *component =
        gst_clconv_layout_lane (layout, plane, i % layout->planes[plane].lanes);
    Lane lane = make_lane (&actual, layout, component, tap_sum);

    set_lane (&pass->params, i, &lane, component ? component->black : 0);
    pass->copies &= lane.keep ||
        (single && lane.gain + lane.magnitude + lane.centre == 1 &&
            lane.bias == 0);
  }
  for (gint parity = 0; parity < 2 && pass->params.separable; parity++)
    pass->params.down_sums[parity] =
        gst_clconv_matrix_sum (pass->second[parity]);
  set_weights (pass, &actual, layout, plane);
  return TRUE;
}

void
gst_clconv_pass_clear (GstClconvPass *pass)
{
  for (gint parity = 0; parity < 2; parity++) {
    g_clear_pointer (&pass->first[parity], gst_clconv_matrix_unref);
    g_clear_pointer (&pass->second[parity], gst_clconv_matrix_unref);
  }
}

GstClconvPass
gst_clconv_pass_for_pairs (const GstClconvPass *pass, gint lane, guint opaque)
{
  const GstClconvParams *own = &pass->params;
  gint parity = lane % 2, spare_bits = 16 - pass->depth;
  guint black = own->black[lane] >> own->shift << spare_bits;
  Lane colour = { .gain = (gdouble) own->gain[lane] * own->mask,
    .centre = (gdouble) own->centre[lane] * own->mask };
  GstClconvPass pairs = *pass;

  pairs.depth = 16;
  pairs.spare_bits = spare_bits;
  pairs.sample_size = 2;
  pairs.params.mask = G_MAXUINT16;
  pairs.params.peak = G_MAXUINT16;
  pairs.params.shift = 0;
  pairs.params.weights = WEIGHTS_ODD;
  pairs.params.plain = FALSE;
  for (gint i = 0; i < 2; i++) {
    pairs.steps[i] = 2;
    pairs.first[i] = pass->first[parity];
    pairs.second[i] = pass->second[parity];
    pairs.cell_x[i] = pass->cell_x[parity];
    pairs.params.down_sums[i] = own->down_sums[parity];
    set_lane (&pairs.params, 2 * i, &colour, black);
    set_lane (&pairs.params, 2 * i + 1, &(Lane){ .gain = 1 }, opaque);
  }
  if (pass->operation == GST_CLCONV_SUMS_OF_TAPS)
    pairs.reach_x = pairs.first[0]->width / 2;
  return pairs;
}

gdouble
gst_clconv_pass_get_tolerance (const GstClconvPass *pass, gdouble gain)
{
  const GstClconvParams *params = &pass->params;
  gdouble factor = 1, centre = 0;

  for (gint i = 0; i < 4; i++) {
    factor = MAX (factor,
        fabs ((gdouble) params->gain[i] * params->mask) +
            fabs ((gdouble) params->magnitude[i] * params->mask));
    centre = MAX (centre, fabs ((gdouble) params->centre[i] * params->mask));
  }
  gain = gain * factor + centre;

  /* A gain of just 4 may have been rounded either way. */
  gint depth = pass->depth - pass->spare_bits;
  gdouble codes = gain > 3.999 ? ldexp (gain, depth - 17)
      : depth == 16            ? 0.5
                               : 0.1;

  if (pass->spare_bits)
    codes = ldexp (codes, pass->spare_bits) - 0.5;
  return (codes - TIE_BREAK) / factor;
}
