/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact minimum, maximum, mean and variance of each component: work-groups
 * reduce a frame to partials, and the host adds those up. */

#pragma once

#include "ops/gstclconvlayout.h"

G_BEGIN_DECLS

/* Moments in kernels/stats/reduce.h. */
typedef struct {
  guint64 sum;
  guint64 squares;
  guint32 min;
  guint32 max;
} GstClconvPartial;

#define GST_CLCONV_PARTIAL_INIT ((GstClconvPartial){ .min = G_MAXUINT32 })

typedef struct {
  guint min, max;
  gdouble mean, variance;
} GstClconvMoments;

void gst_clconv_partial_merge (
    GstClconvPartial *total, const GstClconvPartial *more);

/* The moments of the @count values behind @total; zeros if there is none. */
GstClconvMoments gst_clconv_partial_finish (
    const GstClconvPartial *total, guint64 count);

/* Bytes of partials that a frame gives. */
gsize gst_clconv_moments_get_size (
    GstClconvDevice *device, const GstClconvLayout *layout);

/* Blocks to build the program, so that the first frame does not. */
void gst_clconv_moments_prepare (GstClconvKernels *kernels,
    GstClconvBatch *batch, const GstClconvLayout *layout);

/* Enqueues the reduction of @image into @partials. */
void gst_clconv_moments_enqueue (GstClconvKernels *kernels,
    GstClconvBatch *batch, const GstClconvLayout *layout,
    const GstClconvImage *image, cl_mem partials);

/* Fills @moments, one for each component, from a host copy of the partials.
 * Any thread may call. */
void gst_clconv_moments_finish (GstClconvDevice *device,
    const GstClconvLayout *layout, const GstClconvPartial *partials,
    GstClconvMoments moments[4]);

G_END_DECLS
