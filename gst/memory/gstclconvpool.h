/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GstVideoBufferPool that keeps to one allocator, whichever its user sets. */

#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Configured for @caps with GstVideoMeta and no upper limit, but not active.
 * The caller owns it; NULL if the caps are not video. */
GstBufferPool *gst_clconv_pool_new (
    GstAllocator *allocator, GstCaps *caps, guint min_buffers);

G_END_DECLS
