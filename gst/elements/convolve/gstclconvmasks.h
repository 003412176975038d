/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the masks in a frame's metadata: GstClconvMaskMeta and GstAnalytics
 * segmentation. One thread at a time may use the result. */

#pragma once

#include "ops/regions/gstclconvroiset.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

typedef struct {
  GArray *list; /* GstClconvMask */

  /*< private >*/
  GPtrArray *pictures; /* what they point into */
} GstClconvMasks;

/* Fails if any cannot be read. Clear @masks either way. */
gboolean gst_clconv_masks_read (GstClconvMasks *masks, GstBuffer *frame,
    const GstVideoInfo *info, GError **error);
void gst_clconv_masks_clear (GstClconvMasks *masks);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClconvMasks, gst_clconv_masks_clear)

G_END_DECLS
