/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The taps of the named blurs. Each function gives the caller a new matrix
 * whose taps sum to 1, with odd sides and no outer row or column of zeros.
 * They keep no state, so any thread may call them.
 *
 * Sizes are in pixels and not negative. A subsampling is the number of pixels
 * per sample along that axis, 1 or more. */

#pragma once

#include "filter/gstclconvmatrix.h"

G_BEGIN_DECLS

/* One row, sampled out to ceil (3 @sigma). Sigma 0 gives the single tap 1. */
GstClconvMatrix *gst_clconv_shape_gaussian (gdouble sigma);

/* The other shapes are 2 @radius + 1 pixels across, and a tap is the share of
 * its sample's area that the shape covers. */

/* One row. */
GstClconvMatrix *gst_clconv_shape_box (gdouble radius, gint subsampling);

GstClconvMatrix *gst_clconv_shape_disc (gdouble radius, gint sub_x, gint sub_y);

/* A bar one pixel thick, @angle degrees anticlockwise from horizontal. */
GstClconvMatrix *gst_clconv_shape_motion (
    gdouble radius, gdouble angle, gint sub_x, gint sub_y);

G_END_DECLS
