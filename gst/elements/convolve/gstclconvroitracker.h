/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gathers the ROIs of each frame: the fixed ones, those in its metadata, those
 * held from earlier frames and those led in from later ones. One thread at a
 * time may use a tracker. */

#pragma once

#include "ops/regions/gstclconvroiset.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* The properties of the same names. */
typedef struct {
  gdouble roi_margin;
  guint roi_hold;
  gdouble roi_scale;
} GstClconvRoiSettings;

/* What became of a frame's boxes. */
typedef struct {
  GArray *rois;        /* GstClconvRoi */
  guint n_on_frame;    /* of those; the others count only for their feather */
  GstClconvRect stray; /* one of the others */
  gboolean matched;    /* a box of the metadata is among them */
  GArray *ignored;     /* GQuark: the labels that were not selected */
} GstClconvRoiList;

typedef struct _GstClconvRoiTracker GstClconvRoiTracker;

/* That property as an array of GQuark, which the caller owns. */
GArray *gst_clconv_roi_types_parse (const gchar *text);

GstClconvRoiTracker *gst_clconv_roi_tracker_new (void);
void gst_clconv_roi_tracker_free (GstClconvRoiTracker *tracker);

/* Forgets every frame so far. */
void gst_clconv_roi_tracker_reset (GstClconvRoiTracker *tracker);

/* Scales the boxes that it holds, if frames had another size until now. */
void gst_clconv_roi_tracker_set_size (
    GstClconvRoiTracker *tracker, gint width, gint height);

/* Call each of these once for each frame, in order, whether or not it will be
 * filtered. The first takes its boxes, and the second makes it the current
 * frame, which has the boxes of all that were added after it too. */
void gst_clconv_roi_tracker_add_frame (
    GstClconvRoiTracker *tracker, GstBuffer *buffer);
void gst_clconv_roi_tracker_advance (
    GstClconvRoiTracker *tracker, const GstClconvRoiSettings *settings);

/* For the current frame; the caller clears it. @rectangles are
 * GstClconvRectangle. Either array may be NULL. */
GstClconvRoiList gst_clconv_roi_tracker_get_rois (GstClconvRoiTracker *tracker,
    const GstClconvRoiSettings *settings, const GArray *rectangles,
    const GArray *roi_types);
void gst_clconv_roi_list_clear (GstClconvRoiList *list);

/* Whether an array of GQuark has @label. */
gboolean gst_clconv_labels_contain (const GArray *labels, GQuark label);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClconvRoiList, gst_clconv_roi_list_clear)

G_END_DECLS
