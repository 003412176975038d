/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame that stays on the device. It is complete when it is pushed, so it
 * carries no events. Mapping it gives a host copy in the default layout. Any
 * thread may call. */

#pragma once

#include "memory/gstclconvformat.h"

G_BEGIN_DECLS

#define GST_CLCONV_MEMORY_TYPE "ClconvMemory"
#define GST_CAPS_FEATURE_MEMORY_CLCONV "memory:" GST_CLCONV_MEMORY_TYPE

/* In an allocation query: whoever answers prefers device memory, whatever the
 * caps. It is a meta, though no buffer has it, since tee keeps a meta only if
 * every branch offers it, and converters drop those that are about memory. */
#define GST_CLCONV_DEVICE_META_API_TYPE (gst_clconv_device_meta_api_get_type ())
GType gst_clconv_device_meta_api_get_type (void);

/* An allocator of whole frames of @info, which the caller owns. */
GstAllocator *gst_clconv_device_allocator_new (GstClconvDevice *device,
    const GstVideoInfo *info, const GstClconvLayout *layout);

/* Notes that @allocator's owner pushes the device memory in @buffer, wherever
 * that came from. Returns whether most such frames have been mapped of late. */
gboolean gst_clconv_device_allocator_watch (
    GstAllocator *allocator, GstBuffer *buffer);

/* Has @batch download the device memory in @buffer, so that a map need not.
 * Nobody else may have the buffer until the batch has succeeded. */
void gst_clconv_buffer_prefetch (GstBuffer *buffer, GstClconvBatch *batch);

gboolean gst_clconv_buffer_has_device_memory (GstBuffer *buffer);

/* Sets @image to the frame in @buffer. FALSE if kernels on @device cannot use
 * it as @layout, or if the CPU has changed it: it must then be mapped. With
 * GST_MAP_WRITE, the caller is about to replace all of it. */
gboolean gst_clconv_buffer_get_device_image (GstBuffer *buffer,
    GstClconvDevice *device, const GstClconvLayout *layout, GstMapFlags access,
    GstClconvImage *image);

G_END_DECLS
