/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Host memory that a device reaches quickly: pinned for transfers, or, on a
 * zero-copy device, used by kernels where it lies. Any thread may call. */

#pragma once

#include "runtime/gstclconvdevice.h"

G_BEGIN_DECLS

typedef struct {
  GstClconvDevice *device; /* a reference, as slabs outlive elements */
  guint8 *data;
  gsize size;
  cl_mem mem; /* for kernels only if the device is zero-copy */
} GstClconvSlab;

/* Zeroed memory, which the caller owns. Slow: keep slabs, and reuse them. */
GstClconvSlab *gst_clconv_slab_new (
    GstClconvDevice *device, gsize size, GError **error);

/* No command may still use it. */
void gst_clconv_slab_free (GstClconvSlab *slab);

/* Replaces *@slab, which may be NULL, unless it has @size bytes. Does nothing
 * and fails if *@error is set. */
gboolean gst_clconv_slab_reserve (
    GstClconvSlab **slab, GstClconvDevice *device, gsize size, GError **error);

G_END_DECLS
