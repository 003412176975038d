/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Moves one frame between a GstBuffer and the device by the cheapest way: not
 * at all where kernels can reach it, directly if it is pinned, or else through
 * pinned staging memory. One thread at a time may call. Failures go to the
 * batch. */

#pragma once

#include "memory/gstclconvframe.h"
#include "runtime/gstclconvslab.h"

G_BEGIN_DECLS

/* Start it zeroed. Keeps its memory from one frame to the next. */
typedef struct {
  const gchar *way; /* how the latest frame moves and why, for the log */

  /*< private >*/
  GstClconvFrame frame;
  GstClconvScratch scratch;
  GstClconvSlab *staging;
  GstClconvSlab *loans[GST_CLCONV_MAX_PLANES];
  gboolean in_place;
} GstClconvTransfer;

/* Gives kernels the frame in @buffer as @image. With a @target it is copied
 * there; otherwise, if at all, to memory of the transfer's own. Like the calls
 * below, borrows @buffer until gst_clconv_transfer_end(). */
void gst_clconv_transfer_upload (GstClconvTransfer *transfer,
    GstClconvBatch *batch, const GstVideoInfo *info,
    const GstClconvLayout *layout, GstBuffer *buffer,
    const GstClconvImage *target, GstClconvImage *image);

/* Maps @buffer, from one of our pools, to receive a frame. Unless @image is
 * NULL, sets it to where kernels should write that frame. */
void gst_clconv_transfer_open (GstClconvTransfer *transfer,
    GstClconvBatch *batch, const GstVideoInfo *info,
    const GstClconvLayout *layout, GstBuffer *buffer, GstClconvImage *image);

/* Enqueues whatever brings @image into the opened buffer. */
void gst_clconv_transfer_download (GstClconvTransfer *transfer,
    GstClconvBatch *batch, const GstClconvLayout *layout,
    const GstClconvImage *image);

/* Does the host's part of a download, once the batch has succeeded. */
void gst_clconv_transfer_complete (GstClconvTransfer *transfer,
    const GstVideoInfo *info, const GstClconvLayout *layout);

/* Lets go of the buffer, once the batch has finished. */
void gst_clconv_transfer_end (GstClconvTransfer *transfer);
void gst_clconv_transfer_clear (GstClconvTransfer *transfer);

G_END_DECLS
