/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A buffer's planes, mapped for the CPU. Unlike GstVideoFrame it checks that
 * every row lies within the buffer. One thread at a time may call. */

#pragma once

#include "memory/gstclconvformat.h"

G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  guint8 *data[GST_CLCONV_MAX_PLANES]; /* the top row */
  gint stride[GST_CLCONV_MAX_PLANES];  /* may be negative */
  GstMapInfo maps[GST_CLCONV_MAX_PLANES];

  /*< private >*/
  GstVideoMeta *mapping_meta;
  gint n_mapped;
} GstClconvFrame;

/* Borrows @buffer until it is unmapped. */
gboolean gst_clconv_frame_map (GstClconvFrame *frame, GstBuffer *buffer,
    const GstVideoInfo *info, const GstClconvLayout *layout, GstMapFlags flags,
    GError **error);

/* Does nothing if it is not mapped. */
void gst_clconv_frame_unmap (GstClconvFrame *frame);

/* Copies the planes to where @image places them in @data, on several threads
 * if the frame is large. */
void gst_clconv_frame_copy_to (const GstClconvFrame *frame,
    const GstClconvLayout *layout, const GstClconvImage *image, guint8 *data);

/* Enqueue the move of every plane to, or from, @image on the device. Only the
 * frame's data and strides need be set; no stride may be negative. */
void gst_clconv_frame_write (const GstClconvFrame *frame, GstClconvBatch *batch,
    const GstClconvLayout *layout, const GstClconvImage *image);
void gst_clconv_frame_read (const GstClconvFrame *frame, GstClconvBatch *batch,
    const GstClconvLayout *layout, const GstClconvImage *image);

G_END_DECLS
