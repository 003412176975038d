/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One user's kernel objects. A cl_kernel holds its arguments, so users cannot
 * share them; the programs behind them are shared through the device. One
 * thread at a time may call. */

#pragma once

#include "runtime/gstclconvdevice.h"

G_BEGIN_DECLS

typedef struct {
  cl_kernel handle;
  gsize max_group_size; /* may be less than the device's */
} GstClconvKernel;

typedef struct _GstClconvKernels GstClconvKernels;

GstClconvKernels *gst_clconv_kernels_new (GstClconvDevice *device);

/* Waits for a background build that has begun. */
void gst_clconv_kernels_free (GstClconvKernels *kernels);

/* Kernel @name of kernels/@file built with @options; @kernels owns it. Blocks
 * to build the program. NULL on failure, and at once if *@error is set. */
const GstClconvKernel *gst_clconv_kernels_get (GstClconvKernels *kernels,
    const gchar *file, const gchar *options, const gchar *name, GError **error);

/* The same, but never waits for a compiler: NULL with no error means that the
 * program is being built in the background. */
const GstClconvKernel *gst_clconv_kernels_try (GstClconvKernels *kernels,
    const gchar *file, const gchar *options, const gchar *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClconvKernels, gst_clconv_kernels_free)

G_END_DECLS
