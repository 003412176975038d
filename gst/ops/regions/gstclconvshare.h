/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How much of a frame is covered. Any thread may call. */

#pragma once

#include "ops/regions/gstclconvcells.h"

G_BEGIN_DECLS

/* The mean coverage of a buffer's pixels, within 0.01. @grid is that of @set.
 */
gdouble gst_clconv_share_estimate (
    const GstClconvCellGrid *grid, const GstClconvRoiSet *set);

G_END_DECLS
