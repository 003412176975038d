/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A cut is a large change of luma that the frame before did not have: fast
 * motion changes every frame alike. */

#include "ops/stats/gstclconvmeasure.h"

#include <math.h>

/* Where luma is a component, the survey has its difference already. */
static gsize
get_size (const GstClconvSubject *subject)
{
  return subject->shape->luma == 0 ? 0 : sizeof (Tally);
}

static gboolean
finish (const GstClconvSubject *subject, gconstpointer results,
    const GstClconvReadings *before, GstClconvFindings *findings)
{
  GstClconvReadings *now = &findings->readings;
  gdouble difference = results ? (gdouble) gst_clconv_tally_get (results, 0) /
          gst_clconv_subject_pixels (subject)
                               : findings->distributions[0].difference;

  now->change = 100 * difference / (1 << subject->shape->depth);
  if (before)
    now->scene_score = MIN (now->change, fabs (now->change - before->change));
  return TRUE;
}

const GstClconvMeasure gst_clconv_measure_scene = {
  .flag = GST_CLCONV_MEASURE_SCENE,
  .kernel = "measure_scene",
  .get_size = get_size,
  .finish = finish,
};
