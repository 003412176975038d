/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each of a block's outputs makes of each input, against the true taps. */

#include "filter/gstclconvblockfit.h"
#include "filter/gstclconvshapes.h"

#include <gst/check/gstcheck.h>
#include <math.h>

static gfloat basis[GST_CLCONV_BLOCK_FIT_MAX_TERMS][16];

static gdouble
used_tap (const GstClconvBlockFit *fit, gint output, gint tap)
{
  /* The second half of the inputs mirrors the first. */
  if (output + tap > fit->reach + 7) {
    output = 15 - output;
    tap = 2 * fit->reach - tap;
  }

  const gfloat *factors = (gfloat *) fit->factors->data;
  gint terms = fit->terms, pairs = (fit->blocks + 1) / 2;
  gint at = output + tap - 16, in_blocks = at - fit->loose;
  gdouble sum = 0;

  if (at < 0 && fit->level != 0)
    return tap ? fit->level * pow (fit->ratio, tap - 1) : fit->edge;
  if (at < 0 || !terms)
    return g_array_index (fit->taps, gfloat, tap);

  for (gint t = 0; t < terms; t++) {
    for (gint m = 0; in_blocks >= 0 && m < terms; m++)
      sum += (gdouble) basis[t][output] * basis[m][in_blocks % 16] *
          factors[(in_blocks / 16 * terms + m) * terms + t];
    if (in_blocks < 0)
      sum += (gdouble) basis[t][output] *
          factors[(pairs * terms + at) * terms + t];
  }
  return in_blocks >= 0 && in_blocks / 16 * 2 + 1 == fit->blocks ? 2 * sum
                                                                 : sum;
}

/* Returns the number of terms. */
static gint
check_fit (const GstClconvMatrix *taps, gdouble tolerance, gboolean weighted)
{
  g_auto (GstClconvBlockFit) fit = { 0 };

  gst_clconv_block_fit_get_basis (basis);
  gst_clconv_block_fit_init (&fit, taps, tolerance, weighted);
  fail_unless_equals_int (16 * fit.blocks + 2 * fit.loose + 17, taps->width);
  fail_unless (fit.loose <= 64, "%d taps found no fit", taps->width);

  for (gint output = 0; output < 16; output++) {
    gdouble sums[2] = { 0 }, most = 0, least = 0;

    for (gint tap = 0; tap < taps->width; tap++) {
      gdouble error = used_tap (&fit, output, tap) - taps->values[tap];

      sums[error > 0] += fabs (error);
      most = MAX (most, error / taps->values[tap]);
      least = MIN (least, error / taps->values[tap]);
    }

    gdouble worst =
        MAX (MAX (sums[0], sums[1]), weighted ? (most - least) / 4 : 0);

    /* Exact taps are still rounded to floats. */
    fail_unless (worst <= tolerance + 1e-7, "%d taps are off by %g, not %g",
        taps->width, worst, tolerance);
  }
  return fit.terms;
}

GST_START_TEST (test_gaussians)
{
  for (gint i = 0; i <= 60; i++) {
    g_autoptr (GstClconvMatrix) taps =
        gst_clconv_shape_gaussian (256 * pow (0.926, i));

    for (gint weighted = 0; weighted < 2; weighted++) {
      gint coarse = check_fit (taps, 1.4e-4, weighted);
      gint fine = check_fit (taps, 2.6e-6, weighted);

      fail_unless (i > 10 || (coarse > 0 && coarse <= 4 && fine <= 5));
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_boxes_need_one_term)
{
  for (gint i = 0; i <= 40; i++) {
    g_autoptr (GstClconvMatrix) taps =
        gst_clconv_shape_box (1024 * pow (0.9, i), 1);

    fail_unless_equals_int (check_fit (taps, 2.6e-6, TRUE), 1);
  }
}
GST_END_TEST;

static Suite *
blockfit_suite (void)
{
  Suite *suite = suite_create ("blockfit");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_gaussians);
  tcase_add_test (tcase, test_boxes_need_one_term);
  return suite;
}

GST_CHECK_MAIN (blockfit)
