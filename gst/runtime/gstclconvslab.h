/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Host memory that a device reaches quickly: pinned for transfers, or, on a
 * zero-copy device, used by kernels where it lies. Any thread may call. */

#pragma once

#include "runtime/gstclconvbatch.h"

G_BEGIN_DECLS

typedef struct {
  GstClconvDevice *device; /* a reference, as slabs outlive elements */
  guint8 *data;
  gsize size;
  cl_mem mem; /* for kernels only while it is lent */

  /*< private >*/
  gboolean foreign; /* the data is not ours, and the slab ends with its loans */
  guint n_loans;
} GstClconvSlab;

typedef enum {
  GST_CLCONV_LOAN_READ,       /* others may be reading it too */
  GST_CLCONV_LOAN_READ_ALONE, /* nobody else can touch it meanwhile */
  GST_CLCONV_LOAN_WRITE,      /* likewise; read the slab onto itself after */
} GstClconvLoan;

/* Zeroed memory, which the caller owns. Slow: keep slabs, and reuse them. */
GstClconvSlab *gst_clconv_slab_new (
    GstClconvDevice *device, gsize size, GError **error);

/* No command may still use it. */
void gst_clconv_slab_free (GstClconvSlab *slab);

/* Replaces *@slab, which may be NULL, unless it has @size bytes. Does nothing
 * and fails if *@error is set. */
gboolean gst_clconv_slab_reserve (
    GstClconvSlab **slab, GstClconvDevice *device, gsize size, GError **error);

/* Lends any host memory to the kernels of @batch, on a zero-copy device, and
 * returns the slab that it lies in. The host must not write it until the loan
 * ends, after the batch. NULL if the batch fails, or if the memory overlaps a
 * slab that cannot serve: it must then be copied. */
GstClconvSlab *gst_clconv_slab_lend (
    GstClconvBatch *batch, guint8 *data, gsize size, GstClconvLoan loan);
void gst_clconv_slab_end_loan (GstClconvSlab *slab);

G_END_DECLS
