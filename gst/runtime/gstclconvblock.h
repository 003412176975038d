/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Host memory that a device reaches quickly: pinned for transfers, or, on a
 * zero-copy device, used by kernels where it lies. Any thread may call. */

#pragma once

#include "runtime/gstclconvdevice.h"

G_BEGIN_DECLS

typedef struct {
  GstClconvDevice *device; /* a reference, as blocks outlive elements */
  guint8 *data;
  gsize size;
  cl_mem mem; /* for kernels only if the device is zero-copy */
} GstClconvBlock;

/* Zeroed memory, which the caller owns. Slow: keep blocks, and reuse them. */
GstClconvBlock *gst_clconv_block_new (
    GstClconvDevice *device, gsize size, GError **error);

/* No command may still use it. */
void gst_clconv_block_free (GstClconvBlock *block);

/* Replaces *@block, which may be NULL, unless it has @size bytes. Does nothing
 * and fails if *@error is set. */
gboolean gst_clconv_block_reserve (GstClconvBlock **block,
    GstClconvDevice *device, gsize size, GError **error);

G_END_DECLS
