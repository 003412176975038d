/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bus warnings about boxes that hide nothing, each once in a run. For the
 * streaming thread, with no lock held. */

#pragma once

#include "elements/convolve/gstclconvsettings.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  /*< private >*/
  gboolean warned_of_stray;

  /* Since roi-types was last changed. */
  gchar *roi_types;
  GArray *ignored; /* GQuark */
  guint frames_with_ignored;
  gboolean matched, warned_of_labels;
} GstClconvRoiWatch;

void gst_clconv_roi_watch_add_frame (GstClconvRoiWatch *watch,
    GstElement *element, const GstVideoInfo *info,
    const GstClconvParsed *roi_types, const GstClconvRoiList *list);

/* At the end of the stream, when no label can come to match. */
void gst_clconv_roi_watch_finish (
    GstClconvRoiWatch *watch, GstElement *element);

/* Leaves it zeroed. */
void gst_clconv_roi_watch_clear (GstClconvRoiWatch *watch);

G_END_DECLS
