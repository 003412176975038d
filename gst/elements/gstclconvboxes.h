/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gathers the boxes of each frame: the fixed ones, those in its metadata, and
 * those held from earlier frames. One thread at a time may use a tracker. */

#pragma once

#include "ops/gstclconvcells.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* The properties of the same names. Whoever holds one owns its strings. */
typedef struct {
  gchar *rectangles; /* may be NULL, like @roi_types */
  gchar *roi_types;
  gdouble roi_margin;
  guint roi_hold;
  gdouble roi_scale;
} GstClconvBoxSettings;

typedef struct _GstClconvBoxTracker GstClconvBoxTracker;

/* Whether @rectangles is well formed. If not, the error says where. */
gboolean gst_clconv_rectangles_check (const gchar *rectangles, GError **error);

GstClconvBoxTracker *gst_clconv_box_tracker_new (void);
void gst_clconv_box_tracker_free (GstClconvBoxTracker *tracker);

/* Forgets the held boxes. */
void gst_clconv_box_tracker_reset (GstClconvBoxTracker *tracker);

/* Forgets them too, if frames had another size until now. */
void gst_clconv_box_tracker_set_size (
    GstClconvBoxTracker *tracker, gint width, gint height);

/* Call once for each frame, in order, whether or not it will be filtered. */
void gst_clconv_box_tracker_add_frame (GstClconvBoxTracker *tracker,
    const GstClconvBoxSettings *settings, GstBuffer *buffer);

/* The latest frame's GstClconvBox array, which the caller owns. NULL if the
 * rectangles are malformed. */
GArray *gst_clconv_box_tracker_get_boxes (GstClconvBoxTracker *tracker,
    const GstClconvBoxSettings *settings, GError **error);

G_END_DECLS
