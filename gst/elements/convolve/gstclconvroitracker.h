/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gathers the ROIs of each frame: the fixed ones, those in its metadata, and
 * those held from earlier frames. One thread at a time may use a tracker. */

#pragma once

#include "ops/regions/gstclconvcells.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* The properties of the same names. Whoever holds one owns its strings. */
typedef struct {
  gchar *rectangles; /* may be NULL, like @roi_types */
  gchar *roi_types;
  gdouble roi_margin;
  guint roi_hold;
  gdouble roi_scale;
} GstClconvRoiSettings;

typedef struct _GstClconvRoiTracker GstClconvRoiTracker;

/* Whether @rectangles is well formed. If not, the error says where. */
gboolean gst_clconv_rectangles_check (const gchar *rectangles, GError **error);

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

/* The latest frame's GstClconvRoi array, which the caller owns. NULL if the
 * rectangles are malformed. */
GArray *gst_clconv_roi_tracker_get_rois (GstClconvRoiTracker *tracker,
    const GstClconvRoiSettings *settings, GError **error);

G_END_DECLS
