/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clmask's pad for masks. It converts them on their own streaming thread, and
 * puts them in a queue instead of handing them to the aggregator. */

#pragma once

#include "elements/mask/gstclconvmaskqueue.h"

#include <gst/base/gstaggregator.h>

G_BEGIN_DECLS

#define GST_TYPE_CLCONV_MASK_PAD (gst_clconv_mask_pad_get_type ())
G_DECLARE_FINAL_TYPE (GstClconvMaskPad, gst_clconv_mask_pad, GST,
    CLCONV_MASK_PAD, GstAggregatorPad)

/* Borrowed. */
GstClconvMaskQueue *gst_clconv_mask_pad_get_queue (GstClconvMaskPad *pad);

/* Forgets the stream. Only while nothing streams. */
void gst_clconv_mask_pad_reset (GstClconvMaskPad *pad);

/* Posts the element's error, and stops both streams. Any thread may call this
 * and the next. */
GstFlowReturn gst_clconv_mask_pad_fail (
    GstClconvMaskPad *pad, const gchar *why);

/* Follows the video's @seek, which it borrows. @video_end may be -1. */
gboolean gst_clconv_mask_pad_seek (
    GstClconvMaskPad *pad, GstEvent *seek, gint64 video_end);

G_END_DECLS
