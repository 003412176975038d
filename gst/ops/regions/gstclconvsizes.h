/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What an ROI's size does to a blur. Any thread may call. */

#pragma once

#include "filter/gstclconvfilter.h"
#include "ops/regions/gstclconvroiset.h"

G_BEGIN_DECLS

/* Gives each ROI of @set the size that it is filtered with: 0 where @filter
 * stays as it is, and no more than the filter takes. Each size costs a
 * filtering of its own, so more than four are rounded up, by at most a quarter,
 * to steps that are the same in every frame. */
void gst_clconv_sizes_settle (const GstClconvRoiSet *set,
    const GstClconvFilter *filter, const GstClconvLayout *layout);

/* @filter for a settled @size. It borrows the same matrices. */
GstClconvFilter gst_clconv_sizes_apply (
    const GstClconvFilter *filter, gdouble size);

G_END_DECLS
