/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the latest masks on the device, all in one buffer, with no gaps between
 * their rows. One thread at a time may call, always for the same queue. */

#pragma once

#include "ops/regions/gstclconvroiset.h"

G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  GstClconvScratch buffer;

  /*< private >*/
  GArray *residents;
} GstClconvMaskStore;

void gst_clconv_mask_store_clear (GstClconvMaskStore *store);

/* Uploads those of @masks, a GstClconvMask array, that the last call did not
 * have. Returns whether any of them is not what it had at that index. */
gboolean gst_clconv_mask_store_update (
    GstClconvMaskStore *store, GstClconvBatch *batch, const GArray *masks);

/* Where the mask at @index of the last call starts in the buffer. */
guint gst_clconv_mask_store_get_offset (
    const GstClconvMaskStore *store, guint index);

G_END_DECLS
