/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gathers the ROIs of each frame: the fixed ones, those in its metadata, and
 * those held from earlier frames. One thread at a time may use a tracker. */

#pragma once

#include "ops/regions/gstclconvcells.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* The properties of the same names. */
typedef struct {
  gdouble roi_margin;
  guint roi_hold;
  gdouble roi_scale;
} GstClconvRoiSettings;

typedef struct _GstClconvRoiTracker GstClconvRoiTracker;

/* The properties of these names, as lists for a tracker; the caller owns them.
 * Malformed rectangles give NULL, and an error that says where. */
GArray *gst_clconv_rectangles_parse (const gchar *text, GError **error);
GArray *gst_clconv_roi_types_parse (const gchar *text);

GstClconvRoiTracker *gst_clconv_roi_tracker_new (void);
void gst_clconv_roi_tracker_free (GstClconvRoiTracker *tracker);

/* Forgets the held ROIs. */
void gst_clconv_roi_tracker_reset (GstClconvRoiTracker *tracker);

/* Forgets them too, if frames had another size until now. */
void gst_clconv_roi_tracker_set_size (
    GstClconvRoiTracker *tracker, gint width, gint height);

/* Call once for each frame, in order, whether or not it will be filtered. */
void gst_clconv_roi_tracker_add_frame (GstClconvRoiTracker *tracker,
    const GstClconvRoiSettings *settings, GstBuffer *buffer);

/* The latest frame's GstClconvRoi array, which the caller owns. Either list may
 * be NULL. */
GArray *gst_clconv_roi_tracker_get_rois (GstClconvRoiTracker *tracker,
    const GstClconvRoiSettings *settings, const GArray *rectangles,
    const GArray *roi_types);

G_END_DECLS
