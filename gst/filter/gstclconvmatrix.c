/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/gstclconvmatrix.h"

#include <math.h>
#include <string.h>

/* Share of the taps' magnitude that factoring may lose: under 0.03 of a 16-bit
 * code at a gain of 4. */
#define FACTOR_TOLERANCE 1e-7

GstClconvMatrix *
gst_clconv_matrix_new (gint width, gint height)
{
  GstClconvMatrix *matrix = g_atomic_rc_box_alloc0 (
      sizeof (GstClconvMatrix) + sizeof (gdouble) * width * height);

  matrix->width = width;
  matrix->height = height;
  return matrix;
}

GstClconvMatrix *
gst_clconv_matrix_new_from (gint width, gint height, const gdouble *values)
{
  GstClconvMatrix *matrix = gst_clconv_matrix_new (width, height);

  memcpy (matrix->values, values, sizeof (gdouble) * width * height);
  return matrix;
}

GstClconvMatrix *
gst_clconv_matrix_ref (GstClconvMatrix *matrix)
{
  return matrix ? g_atomic_rc_box_acquire (matrix) : NULL;
}

void
gst_clconv_matrix_unref (GstClconvMatrix *matrix)
{
  if (matrix)
    g_atomic_rc_box_release (matrix);
}

gboolean
gst_clconv_matrix_equal (const GstClconvMatrix *a, const GstClconvMatrix *b)
{
  return a->width == b->width && a->height == b->height &&
      memcmp (a->values, b->values, sizeof (gdouble) * a->width * a->height) ==
      0;
}

gdouble
gst_clconv_matrix_sum (const GstClconvMatrix *matrix)
{
  gdouble sum = 0;

  for (gint i = 0; i < matrix->width * matrix->height; i++)
    sum += matrix->values[i];
  return sum;
}

gdouble
gst_clconv_matrix_sum_magnitudes (const GstClconvMatrix *matrix)
{
  gdouble sum = 0;

  for (gint i = 0; i < matrix->width * matrix->height; i++)
    sum += fabs (matrix->values[i]);
  return sum;
}

gboolean
gst_clconv_matrix_factor (const GstClconvMatrix *matrix, GstClconvMatrix **row,
    GstClconvMatrix **column)
{
  const gdouble *values = matrix->values;
  gint width = matrix->width, height = matrix->height, pivot = 0;

  for (gint i = 1; i < width * height; i++) {
    if (fabs (values[i]) > fabs (values[pivot]))
      pivot = i;
  }

  g_autoptr (GstClconvMatrix) across =
      gst_clconv_matrix_new_from (width, 1, values + pivot - pivot % width);
  g_autoptr (GstClconvMatrix) down = gst_clconv_matrix_new (height, 1);
  gdouble lost = 0;

  for (gint y = 0; y < height && values[pivot] != 0; y++) {
    down->values[y] = values[y * width + pivot % width] / values[pivot];
    for (gint x = 0; x < width; x++)
      lost +=
          fabs (values[y * width + x] - down->values[y] * across->values[x]);
  }
  if (lost > FACTOR_TOLERANCE * gst_clconv_matrix_sum_magnitudes (matrix))
    return FALSE;

  *row = g_steal_pointer (&across);
  *column = g_steal_pointer (&down);
  return TRUE;
}
