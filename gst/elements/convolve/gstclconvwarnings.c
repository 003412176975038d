/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvwarnings.h"

#include "elements/gstclconvrectangles.h"
#include "filter/gstclconvtaps.h"

#define HIGH_GAIN 50
#define CHROMA (1 << 1 | 1 << 2) /* as components */
#define KERNELS "kernel kernel-x kernel-y kernel-file"

static gboolean
is_in_use (const GstClconvFilter *filter, const GstClconvMatrix *taps)
{
  return taps &&
      (taps == filter->matrix || taps == filter->taps_x ||
          taps == filter->taps_y);
}

/* A control source may take sigma below zero later. */
static gboolean
never_sharpens (GstElement *element, gconstpointer data, const gchar *property)
{
  const GstClconvFilter *filter = &((const GstClconvSettings *) data)->filter;
  g_autoptr (GstControlBinding) binding =
      gst_object_get_control_binding (GST_OBJECT (element), "sigma");

  if (filter->kind == GST_CLCONV_FILTER_GAUSSIAN)
    return filter->sigma >= 0 && !binding;
  return filter->kind != GST_CLCONV_FILTER_SHARPEN;
}

static gboolean
sigma_sharpens (GstElement *element, gconstpointer data, const gchar *property)
{
  const GstClconvFilter *filter = &((const GstClconvSettings *) data)->filter;

  return filter->kind == GST_CLCONV_FILTER_GAUSSIAN && filter->sigma < 0;
}

static gboolean
only_copies (GstElement *element, gconstpointer data, const gchar *property)
{
  const GstClconvSettings *settings = data;

  return settings->filter.kind == GST_CLCONV_FILTER_IDENTITY;
}

static gboolean
only_chroma (GstElement *element, gconstpointer data, const gchar *property)
{
  guint components = ((const GstClconvSettings *) data)->filter.components;

  return components && !(components & ~CHROMA);
}

static gboolean
is_replaced (GstElement *element, gconstpointer data, const gchar *property)
{
  const GstClconvSettings *settings = data;
  GstClconvFilter filter;
  gint which = 0;

  while (!g_str_equal (gst_clconv_string_get_name (which), property))
    which++;
  gst_clconv_settings_get_filter (settings, &filter, NULL);
  return !is_in_use (&filter, settings->strings[which]->matrix);
}

static gboolean
has_no_stats (GstElement *element, gconstpointer data, const gchar *property)
{
  const GstClconvSettings *settings = data;

  return settings->stats == GST_CLCONV_STATS_NONE &&
      settings->region == GST_CLCONV_REGION_FRAME;
}

static gboolean
looks_normalized (
    GstElement *element, gconstpointer data, const gchar *property)
{
  const GstClconvSettings *settings = data;
  const GArray *list = settings->strings[GST_CLCONV_STRING_RECTANGLES]->list;

  for (guint i = 0; list && i < list->len; i++) {
    if (gst_clconv_rectangle_looks_normalized (
            &g_array_index (list, GstClconvRectangle, i)))
      return TRUE;
  }
  return FALSE;
}

/* Whoever sets roi-scale has had no need to set a size. */
static gboolean
falls_back_weakly (
    GstElement *element, gconstpointer data, const gchar *property)
{
  const GstClconvSettings *settings = data;
  const GstClconvFilter *filter = &settings->filter;

  return settings->rois.roi_scale > 0 && gst_clconv_filter_is_blur (filter) &&
      filter->kind != GST_CLCONV_FILTER_PIXELATE &&
      filter->sigma == GST_CLCONV_FILTER_INIT.sigma &&
      filter->radius == GST_CLCONV_FILTER_INIT.radius;
}

/* A new filter adds its name to the rows of the properties that it reads. Only
 * the first rule that a property breaks is reported. */
static const GstClconvRule rules[] = {
  { "sigma sigma-y", .needs = "filter=gaussian|sharpen" },
  { "radius", .needs = "filter=box|disc|motion" },
  { "angle", .needs = "filter=motion" },
  { "cell-size", .needs = "filter=pixelate" },
  { "fill-color", .needs = "filter=fill" },
  { "divisor bias", .needs = "filter=custom|sobel|scharr|prewitt|laplacian" },
  { "absolute flip " KERNELS, .needs = "filter=custom" },
  { "rectangles roi-types roi-margin roi-hold roi-lead roi-shape roi-isolate "
    "feather",
      .needs = "region=inside|outside" },
  { "roi-scale roi-fallback", .needs = "region=inside" },
  { "roi-scale roi-isolate",
      .needs = "filter=gaussian|box|disc|motion|pixelate" },

  { "post-messages", .is_idle = has_no_stats,
      "has no effect without stats=input|output, or region=inside|outside" },
  { "rectangles", .is_idle = looks_normalized,
      "has a box smaller than a pixel; write shares of the frame as "
      "percentages" },
  { "roi-fallback", .is_idle = falls_back_weakly,
      "hides little with the default sigma or radius, as roi-scale is only for "
      "boxes" },
  { "amount", .is_idle = never_sharpens,
      "has no effect without filter=sharpen, or a negative sigma" },
  { "roi-scale roi-isolate", .is_idle = sigma_sharpens,
      "has no effect without a sigma of 0 or more" },
  { "border components per-field region", .is_idle = only_copies,
      "has no effect without a filter other than identity" },
  { "bias absolute", .is_idle = only_chroma,
      "has no effect without components other than u and v" },
  { KERNELS, .is_idle = is_replaced,
      "has no effect, as only the kernel that was set last is used" },
  { NULL },
};

void
gst_clconv_warn_of_idle_settings (
    GstElement *element, const GstClconvSettings *settings)
{
  gst_clconv_properties_warn (element, rules, settings);
}

void
gst_clconv_warn_of_kernel (
    GstElement *element, const GstClconvSettings *settings)
{
  GstClconvFilter filter;

  if (settings->filter.kind != GST_CLCONV_FILTER_CUSTOM ||
      !gst_clconv_settings_get_filter (settings, &filter, NULL))
    return;

  for (gint i = 0; i < GST_CLCONV_N_KERNEL_STRINGS; i++) {
    const GstClconvParsed *kernel = settings->strings[i];

    if (kernel->doubt && is_in_use (&filter, kernel->matrix))
      GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS,
          ("%s is ambiguous: %s", gst_clconv_string_get_name (i),
              kernel->doubt),
          (NULL));
  }

  gdouble gain = filter.divisor == 0 ? gst_clconv_taps_get_gain (&filter) : 0;

  if (gain > HIGH_GAIN)
    GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS,
        ("The automatic divisor leaves the kernel a gain of %.0f, so the "
         "picture may saturate; set divisor to the value that you mean",
            gain),
        ("Taps that should sum to zero usually want divisor=1"));
}
