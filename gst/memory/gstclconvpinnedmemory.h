/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* System memory that lives in a GstClconvSlab, so that it reaches the device
 * without staging. Any thread may call. */

#pragma once

#include "runtime/gstclconvslab.h"

#include <gst/gst.h>

G_BEGIN_DECLS

typedef void (*GstClconvFailFunc) (gpointer element, const GError *error);

/* The caller owns the allocator. When the driver has no more pinned memory, it
 * gives ordinary memory. When that runs out too, it calls @fail if @element
 * still exists, since upstream would only say not-negotiated. */
GstAllocator *gst_clconv_pinned_allocator_new (
    GstClconvDevice *device, GstObject *element, GstClconvFailFunc fail);

/* Whether @memory lies in one of @device's slabs. */
gboolean gst_clconv_memory_is_pinned (
    GstMemory *memory, GstClconvDevice *device);

G_END_DECLS
