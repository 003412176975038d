/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A rectangle of filter taps. Reference counted; whoever makes one fills it
 * before sharing it, and from then on any thread may read it. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
  gint width;
  gint height;
  gdouble rounding; /* how far printing may have moved their sum; usually 0 */
  gdouble values[]; /* row by row; the centre is at (width / 2, height / 2) */
} GstClconvMatrix;

/* All zeros. The caller owns the reference. */
GstClconvMatrix *gst_clconv_matrix_new (gint width, gint height);
GstClconvMatrix *gst_clconv_matrix_new_from (
    gint width, gint height, const gdouble *values);

/* Both accept NULL. */
GstClconvMatrix *gst_clconv_matrix_ref (GstClconvMatrix *matrix);
void gst_clconv_matrix_unref (GstClconvMatrix *matrix);

gboolean gst_clconv_matrix_equal (
    const GstClconvMatrix *a, const GstClconvMatrix *b);
gdouble gst_clconv_matrix_sum (const GstClconvMatrix *matrix);
gdouble gst_clconv_matrix_sum_magnitudes (const GstClconvMatrix *matrix);

/* If @matrix is the product of a row and a column, returns TRUE and gives the
 * caller both, each as a matrix of height 1. */
gboolean gst_clconv_matrix_factor (const GstClconvMatrix *matrix,
    GstClconvMatrix **row, GstClconvMatrix **column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClconvMatrix, gst_clconv_matrix_unref)

G_END_DECLS
