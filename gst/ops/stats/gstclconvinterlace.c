/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells the scan from how well fields fit each other: the further apart in
 * time, the worse. In field periods, they are this far apart:
 *
 *                                  progressive   tff   bff
 *   the two of one frame                0         1     1
 *   top, and the previous bottom        2         1     3
 *   bottom, and the previous top        2         3     1
 *
 * Noise and fine detail add the same to every sum of squares, so differences
 * between the sums are free of both. */

#include "ops/stats/gstclconvmeasure.h"

#include <math.h>

/* A difference means nothing within so many of noise's standard errors, and
 * this share of the sums. */
#define STANDARD_ERRORS 8
#define LEAST_SHARE 0.005

/* Two fields that are one 8-bit code apart have this mean misfit. */
#define ONE_CODE 64.0

/* What overturns a verdict. Neither a cut, which looks progressive for a frame,
 * nor an encoder that touches up a still picture should. */
#define RIVAL_FRAMES 3
#define RIVAL_EVIDENCE (2 * ONE_CODE)

static gsize
get_size (const GstClconvSubject *subject)
{
  return subject->video->alternate ? 0 : sizeof (Misfits);
}

/* What one frame points to, by more than @least. */
static GstClconvScan
judge (const Misfits *misfits, gdouble n_pairs, gdouble least)
{
  gdouble own = gst_clconv_tally_get (&misfits->within, 0) / n_pairs;
  gdouble earlier = gst_clconv_tally_get (&misfits->within, 1) / n_pairs;
  gdouble top_first = gst_clconv_tally_get (&misfits->across, 0) / n_pairs;
  gdouble bottom_first = gst_clconv_tally_get (&misfits->across, 1) / n_pairs;
  gdouble doubt = least +
      (own + earlier + top_first + bottom_first) / 4 *
          (STANDARD_ERRORS / sqrt (n_pairs) + LEAST_SHARE);
  /* With steady motion, the order is all of the motion if there is one. */
  gdouble motion = top_first + bottom_first - own - earlier;
  gdouble order = fabs (bottom_first - top_first);

  if (order > doubt && order > motion / 3)
    return top_first < bottom_first ? GST_CLCONV_SCAN_TFF : GST_CLCONV_SCAN_BFF;
  if (MIN (top_first, bottom_first) - MAX (own, earlier) > doubt &&
      order < motion / 4)
    return GST_CLCONV_SCAN_PROGRESSIVE;
  return GST_CLCONV_SCAN_UNKNOWN;
}

/* A picture that stands still shows nothing, so the last verdict holds. */
static gboolean
finish (const GstClconvSubject *subject, gconstpointer results,
    const GstClconvReadings *before, GstClconvFindings *findings)
{
  GstClconvReadings *now = &findings->readings;
  gdouble n_pairs = (gdouble) gst_clconv_subject_pixels (subject) / 2;

  if (!results)
    return TRUE;
  if (!before || before->scan == GST_CLCONV_SCAN_UNKNOWN) {
    now->scan = judge (results, n_pairs, ONE_CODE / 16);
    return TRUE;
  }

  GstClconvScan vote = judge (results, n_pairs, RIVAL_EVIDENCE);

  now->rival = vote == GST_CLCONV_SCAN_UNKNOWN ? before->rival : vote;
  now->rival_frames = (now->rival == before->rival ? before->rival_frames : 0) +
      (vote != GST_CLCONV_SCAN_UNKNOWN && vote != before->scan);
  now->scan = now->rival_frames >= RIVAL_FRAMES ? now->rival : before->scan;
  return TRUE;
}

const GstClconvMeasure gst_clconv_measure_interlace = {
  .flag = GST_CLCONV_MEASURE_INTERLACE,
  .kernel = "measure_interlace",
  .get_size = get_size,
  .finish = finish,
};
