/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/gstclconvfilter.h"

#include "runtime/gstclconverror.h"

GstClconvFilter
gst_clconv_filter_copy (const GstClconvFilter *filter)
{
  gst_clconv_matrix_ref (filter->matrix);
  gst_clconv_matrix_ref (filter->taps_x);
  gst_clconv_matrix_ref (filter->taps_y);
  return *filter;
}

void
gst_clconv_filter_clear (GstClconvFilter *filter)
{
  g_clear_pointer (&filter->matrix, gst_clconv_matrix_unref);
  g_clear_pointer (&filter->taps_x, gst_clconv_matrix_unref);
  g_clear_pointer (&filter->taps_y, gst_clconv_matrix_unref);
}

gboolean
gst_clconv_filter_equal (const GstClconvFilter *a, const GstClconvFilter *b)
{
  return a->kind == b->kind && a->sigma == b->sigma &&
      a->sigma_y == b->sigma_y && a->radius == b->radius &&
      a->angle == b->angle && a->amount == b->amount &&
      a->divisor == b->divisor && a->bias == b->bias &&
      a->absolute == b->absolute && a->flip == b->flip &&
      a->border == b->border && a->components == b->components &&
      a->cell_size == b->cell_size && a->fill_color == b->fill_color &&
      a->matrix == b->matrix && a->taps_x == b->taps_x &&
      a->taps_y == b->taps_y;
}

gboolean
gst_clconv_filter_is_blur (const GstClconvFilter *filter)
{
  if (filter->kind == GST_CLCONV_FILTER_GAUSSIAN)
    return filter->sigma >= 0;
  return filter->kind <= GST_CLCONV_FILTER_MOTION ||
      filter->kind == GST_CLCONV_FILTER_PIXELATE;
}

gboolean
gst_clconv_filter_check (const GstClconvFilter *filter, GError **error)
{
  if ((filter->kind != GST_CLCONV_FILTER_DISC &&
          filter->kind != GST_CLCONV_FILTER_MOTION) ||
      filter->radius <= GST_CLCONV_MAX_SHAPE_RADIUS)
    return TRUE;

  g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
      "radius is %g, but disc and motion take at most %d", filter->radius,
      GST_CLCONV_MAX_SHAPE_RADIUS);
  return FALSE;
}
