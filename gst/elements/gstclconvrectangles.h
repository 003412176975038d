/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Boxes as users write them, and as detectors print them. Any thread may call.
 */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* In pixels. Doubles hold any sum of 32-bit values exactly. */
typedef struct {
  gdouble x, y, width, height;
} GstClconvArea;

typedef struct {
  gdouble values[4]; /* x, y, width and height */
  gboolean is_percentage[4];
} GstClconvRectangle;

/* An array of GstClconvRectangle, which the caller owns. Malformed @text gives
 * NULL, and an error that says where. */
GArray *gst_clconv_rectangles_parse (const gchar *text, GError **error);

/* In a frame of that size, with its edges rounded outwards to whole pixels. */
GstClconvArea gst_clconv_rectangle_place (
    const GstClconvRectangle *rectangle, gint width, gint height);

/* Whether its pixels were probably meant as shares of the frame, from 0 to 1.
 */
gboolean gst_clconv_rectangle_looks_normalized (
    const GstClconvRectangle *rectangle);

G_END_DECLS
