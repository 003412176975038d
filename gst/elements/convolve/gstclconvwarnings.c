/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvwarnings.h"

#include "filter/gstclconvtaps.h"

#define HIGH_GAIN 50

static gboolean
is_in_use (const GstClconvFilter *filter, const GstClconvMatrix *taps)
{
  return taps &&
      (taps == filter->matrix || taps == filter->taps_x ||
          taps == filter->taps_y);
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
