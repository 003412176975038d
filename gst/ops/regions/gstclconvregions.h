/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Applies a filter inside or outside ROIs and masks. As with the convolver that
 * it drives, one thread at a time may call, always for the same in-order queue.
 */

#pragma once

#include "ops/regions/gstclconvroiset.h"
#include "ops/gstclconvconvolver.h"

G_BEGIN_DECLS

typedef struct _GstClconvRegions GstClconvRegions;

/* Borrows @kernels and @convolver, and copies @layout. Takes nothing from the
 * device until it is used. */
GstClconvRegions *gst_clconv_regions_new (GstClconvKernels *kernels,
    GstClconvConvolver *convolver, const GstClconvLayout *layout);
void gst_clconv_regions_free (GstClconvRegions *regions);

/* Blocks to build the program, reserves memory and enqueues a trial, so that
 * the first frame with an ROI is not late. Optional. */
void gst_clconv_regions_prepare (
    GstClconvRegions *regions, GstClconvBatch *batch);

/* Like gst_clconv_convolver_enqueue() for a whole frame, but what @set leaves
 * out is copied. Changes the set's ROIs. If the batch fails, @dst may hold
 * pixels that were to be hidden, and must not be shown.
 *
 * Returns whether any pixel may change. */
gboolean gst_clconv_regions_enqueue (GstClconvRegions *regions,
    GstClconvBatch *batch, const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvRoiSet *set, const GstClconvImage *src,
    const GstClconvImage *dst);

/* The share of the last frame enqueued that is filtered, within 0.01. @set must
 * still be as it was then. */
gdouble gst_clconv_regions_get_coverage (
    GstClconvRegions *regions, const GstClconvRoiSet *set);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClconvRegions, gst_clconv_regions_free)

G_END_DECLS
