/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Applies filters to frames of one layout. One thread at a time may call, and
 * all batches must be on the same in-order queue, as they share scratch. */

#pragma once

#include "filter/gstclconvfilter.h"
#include "ops/gstclconvlayout.h"

G_BEGIN_DECLS

typedef struct _GstClconvConvolver GstClconvConvolver;

/* The share of each sample that is filtered, from 0 to 65535, in 16-bit planes
 * that are aligned for every family and whose rows interleave as the frame's.
 */
typedef struct {
  GstClconvView pixels;
  GstClconvView chroma; /* only where chroma is subsampled */
} GstClconvCoverage;

/* Borrows @kernels, and copies @layout. */
GstClconvConvolver *gst_clconv_convolver_new (
    GstClconvKernels *kernels, const GstClconvLayout *layout);
void gst_clconv_convolver_free (GstClconvConvolver *convolver);

/* Blocks to build the fastest programs for @filter, and general ones that serve
 * any other, and enqueues a trial of each. Call before the first frame. */
void gst_clconv_convolver_prepare (GstClconvConvolver *convolver,
    GstClconvBatch *batch, const GstClconvFilter *filter, GstClconvScan scan);

/* Enqueues the filtering of @src into @dst, which must not overlap; the result
 * has every component, filtered or copied. Never waits for a compiler.
 *
 * With @windows, which lie within the frame, only they are sure to be written,
 * rounded outwards for chroma; other samples of @dst get their filtered value
 * or stay as they are. NULL means the whole frame. */
void gst_clconv_convolver_enqueue (GstClconvConvolver *convolver,
    GstClconvBatch *batch, const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvImage *src, const GstClconvImage *dst,
    const GstClconvRect *windows, guint n_windows);

/* The two calls above, for a blur that weights each sample by @coverage too;
 * other filters ignore it. It is read within the filter's reach of the windows.
 * Where all of that is 0, the result means nothing. */
void gst_clconv_convolver_prepare_isolated (GstClconvConvolver *convolver,
    GstClconvBatch *batch, const GstClconvFilter *filter, GstClconvScan scan);
void gst_clconv_convolver_enqueue_isolated (GstClconvConvolver *convolver,
    GstClconvBatch *batch, const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvImage *src, const GstClconvCoverage *coverage,
    const GstClconvImage *dst, const GstClconvRect *windows, guint n_windows);

/* Exchanges the large scratch buffers, so that convolvers that take turns on
 * one queue need only one set. */
void gst_clconv_convolver_swap_scratch (
    GstClconvConvolver *one, GstClconvConvolver *other);

/* Whether the last filter left every sample as it was. */
gboolean gst_clconv_convolver_only_copied (const GstClconvConvolver *convolver);

/* The name of the method that last filtered @plane; not to be freed. */
const gchar *gst_clconv_convolver_get_method (
    const GstClconvConvolver *convolver, gint plane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClconvConvolver, gst_clconv_convolver_free)

G_END_DECLS
