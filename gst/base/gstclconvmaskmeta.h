/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The custom meta whose field "mask" is a GstSample of GRAY8, to be stretched
 * over the frame. Any thread may call. */

#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

#define GST_CLCONV_MASK_META_NAME "GstClconvMaskMeta"
#define GST_CLCONV_MASK_META_FIELD "mask"

/* Once, when the plugin loads. */
void gst_clconv_mask_meta_register (void);

/* Adds to the masks of a writable @frame. Borrows @mask. */
void gst_clconv_mask_meta_add (GstBuffer *frame, GstSample *mask);

/* The fields of @meta, borrowed, or NULL if it is another kind. */
const GstStructure *gst_clconv_mask_meta_get_fields (GstMeta *meta);

/* A mask that can never change, which the caller owns. Takes @data, which is
 * laid out as @info says. */
GstSample *gst_clconv_mask_new (const GstVideoInfo *info, guint8 *data);

/* For the buffer of such a mask, a number that no other has; else 0. */
guint64 gst_clconv_mask_get_id (GstBuffer *buffer);

G_END_DECLS
