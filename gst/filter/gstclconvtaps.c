/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/gstclconvtaps.h"

#include "filter/gstclconvshapes.h"

#include <math.h>

/* Taps that sum to no more than this share of their magnitudes sum to zero. */
#define ZERO_SUM 0.001

/* So do those up to this share, if their printed digits explain the rest. It
 * is below 1/17, which the usual sharpen of -1 around 9 has. */
#define ROUNDED_ZERO_SUM 0.05

/* Anything larger saturates the output anyway, and would overflow a float. */
#define MAX_FACTOR 1e12

gdouble
gst_clconv_limit_factor (gdouble factor)
{
  return isnan (factor) ? 0 : CLAMP (factor, -MAX_FACTOR, MAX_FACTOR);
}

static GstClconvMatrix *
new_single_tap (void)
{
  return gst_clconv_matrix_new_from (1, 1, (const gdouble[]){ 1 });
}

/* A copy of @taps, where NULL is "1", whose largest magnitude is 1 or 0; that
 * keeps every later sum finite. Multiplies @scale by what was taken out. */
static GstClconvMatrix *
new_unit_taps (const GstClconvMatrix *taps, gboolean flip, gdouble *scale)
{
  if (!taps)
    return new_single_tap ();

  GstClconvMatrix *copy = gst_clconv_matrix_new (taps->width, taps->height);
  gint count = taps->width * taps->height;
  gdouble largest = 0;

  for (gint i = 0; i < count; i++)
    largest = MAX (largest, fabs (taps->values[i]));
  for (gint i = 0; i < count && largest > 0; i++)
    copy->values[flip ? count - 1 - i : i] = taps->values[i] / largest;
  *scale *= largest;
  return copy;
}

static gboolean
was_zero_sum (const GstClconvMatrix *taps)
{
  if (!taps)
    return FALSE;

  gdouble sum = fabs (gst_clconv_matrix_sum (taps));

  /* A sum that is nearer to 1 was meant to be 1. */
  return sum <= taps->rounding * (1 + 1e-9) && sum < 0.5 &&
      sum < ROUNDED_ZERO_SUM * gst_clconv_matrix_sum_magnitudes (taps);
}

/* Returns the sum of the taps over the divisor. */
static gdouble
make_custom_taps (const GstClconvFilter *filter, GstClconvMatrix **first,
    GstClconvMatrix **second)
{
  gdouble scale = 1;

  if (filter->matrix) {
    g_autoptr (GstClconvMatrix) matrix =
        new_unit_taps (filter->matrix, filter->flip, &scale);

    if (!gst_clconv_matrix_factor (matrix, first, second))
      *first = g_steal_pointer (&matrix);
  } else {
    *first = new_unit_taps (filter->taps_x, filter->flip, &scale);
    *second = new_unit_taps (filter->taps_y, filter->flip, &scale);
  }

  gdouble sum = gst_clconv_matrix_sum (*first);
  gdouble magnitudes = gst_clconv_matrix_sum_magnitudes (*first);

  if (*second) {
    sum *= gst_clconv_matrix_sum (*second);
    magnitudes *= gst_clconv_matrix_sum_magnitudes (*second);
  }

  if (filter->divisor != 0)
    scale /= filter->divisor;
  else if (fabs (sum) > ZERO_SUM * magnitudes &&
      !was_zero_sum (filter->matrix) && !was_zero_sum (filter->taps_x) &&
      !was_zero_sum (filter->taps_y))
    scale = 1 / fabs (sum);
  scale = gst_clconv_limit_factor (scale);
  for (gint i = 0; i < (*first)->width * (*first)->height; i++)
    (*first)->values[i] *= scale;
  return sum * scale;
}

gdouble
gst_clconv_taps_get_gain (const GstClconvFilter *filter)
{
  g_autoptr (GstClconvMatrix) first = NULL;
  g_autoptr (GstClconvMatrix) second = NULL;

  make_custom_taps (filter, &first, &second);
  return gst_clconv_matrix_sum_magnitudes (first) *
      (second ? gst_clconv_matrix_sum_magnitudes (second) : 1);
}

static void
make_gradient_taps (
    gdouble side, gdouble middle, GstClconvMatrix **x, GstClconvMatrix **y)
{
  *x = gst_clconv_matrix_new_from (3, 3,
      (const gdouble[]){ -side, 0, side, -middle, 0, middle, -side, 0, side });
  *y = gst_clconv_matrix_new_from (3, 3,
      (const gdouble[]){ -side, -middle, -side, 0, 0, 0, side, middle, side });
}

gdouble
gst_clconv_taps_make (const GstClconvFilter *filter, gint sub_x, gint sub_y,
    GstClconvMatrix **first, GstClconvMatrix **second)
{
  gdouble sigma = fabs (filter->sigma);
  gdouble radius = MIN (filter->radius, GST_CLCONV_MAX_SHAPE_RADIUS);

  switch (filter->kind) {
    case GST_CLCONV_FILTER_GAUSSIAN:
    case GST_CLCONV_FILTER_SHARPEN:
      *first = gst_clconv_shape_gaussian (sigma / sub_x);
      *second = gst_clconv_shape_gaussian (
          (filter->sigma_y < 0 ? sigma : filter->sigma_y) / sub_y);
      break;
    case GST_CLCONV_FILTER_BOX:
      *first = gst_clconv_shape_box (filter->radius, sub_x);
      *second = gst_clconv_shape_box (filter->radius, sub_y);
      break;
    case GST_CLCONV_FILTER_DISC:
      *first = gst_clconv_shape_disc (radius, sub_x, sub_y);
      break;
    case GST_CLCONV_FILTER_MOTION:
      *first = gst_clconv_shape_motion (radius, filter->angle, sub_x, sub_y);
      break;
    case GST_CLCONV_FILTER_SOBEL:
      make_gradient_taps (1, 2, first, second);
      break;
    case GST_CLCONV_FILTER_SCHARR:
      make_gradient_taps (3, 10, first, second);
      break;
    case GST_CLCONV_FILTER_PREWITT:
      make_gradient_taps (1, 1, first, second);
      break;
    case GST_CLCONV_FILTER_LAPLACIAN:
      *first = gst_clconv_matrix_new_from (
          3, 3, (const gdouble[]){ 0, 1, 0, 1, -4, 1, 0, 1, 0 });
      break;
    case GST_CLCONV_FILTER_IDENTITY:
    case GST_CLCONV_FILTER_PIXELATE:
    case GST_CLCONV_FILTER_FILL:
      *first = new_single_tap ();
      break;
    case GST_CLCONV_FILTER_CUSTOM:
      return make_custom_taps (filter, first, second);
  }
  return 0;
}
