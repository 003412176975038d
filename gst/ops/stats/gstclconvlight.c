/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The light levels of CTA-861.3. */

#include "ops/stats/gstclconvmeasure.h"

#include <string.h>

static gsize
get_size (const GstClconvSubject *subject)
{
  return subject->video->curve == GST_CLCONV_TRANSFER_OTHER ? 0
                                                            : sizeof (Light);
}

static void
adjust_launch (const GstClconvSubject *subject, const GstClconvDevice *device,
    GstClconvMeasureLaunch *launch)
{
  const GstClconvLayout *layout = &subject->video->layout;
  gdouble kr = layout->kr, kb = layout->kb, kg = 1 - kr - kb;
  guint span = subject->shape->span;
  gdouble chroma_span = layout->full_range ? span : 224U << (layout->depth - 8);
  gdouble r_v = 2 * (1 - kr) / chroma_span, b_u = 2 * (1 - kb) / chroma_span;

  launch->params_size = sizeof (Colours);
  launch->params.colours = (Colours){
    .scale = 1.0 / span,
    .r_v = r_v,
    .g_u = -b_u * kb / kg,
    .g_v = -r_v * kr / kg,
    .b_u = b_u,
    .hlg = subject->video->curve == GST_CLCONV_TRANSFER_HLG,
  };
}

static gboolean
finish (const GstClconvSubject *subject, gconstpointer results,
    const GstClconvReadings *before, GstClconvFindings *findings)
{
  const Light *light = results;
  gfloat peak;

  if (!light)
    return FALSE;
  memcpy (&peak, &light->peak, sizeof (peak));

  gdouble mean = (gdouble) gst_clconv_tally_get (&light->sum, 0) / LIGHT_STEPS /
      gst_clconv_subject_pixels (subject);

  findings->readings.light_max = peak;
  /* Rounding could put a flat picture's mean above its peak. */
  findings->readings.light_mean = MIN (mean, peak);
  return TRUE;
}

const GstClconvMeasure gst_clconv_measure_light = {
  .flag = GST_CLCONV_MEASURE_LIGHT,
  .kernel = "measure_light",
  .get_size = get_size,
  .adjust_launch = adjust_launch,
  .finish = finish,
};
