/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame that stays on the device. It is complete when it is pushed, so it
 * carries no events. Mapping it gives a host copy in the default layout. Any
 * thread may call. */

#pragma once

#include "memory/gstclconvformat.h"

G_BEGIN_DECLS

#define GST_CLCONV_MEMORY_TYPE "ClconvMemory"
#define GST_CAPS_FEATURE_MEMORY_CLCONV "memory:" GST_CLCONV_MEMORY_TYPE

/* An allocator of whole frames of @info, which the caller owns. */
GstAllocator *gst_clconv_device_allocator_new (GstClconvDevice *device,
    const GstVideoInfo *info, const GstClconvLayout *layout);

gboolean gst_clconv_buffer_has_device_memory (GstBuffer *buffer);

/* Sets @image to the frame in @buffer. FALSE if kernels on @device cannot use
 * it as @layout, or if the CPU has changed it: it must then be mapped. With
 * GST_MAP_WRITE, the caller is about to replace all of it. */
gboolean gst_clconv_buffer_get_device_image (GstBuffer *buffer,
    GstClconvDevice *device, const GstClconvLayout *layout, GstMapFlags access,
    GstClconvImage *image);

G_END_DECLS
