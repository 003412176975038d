/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From a filter to its taps. Any thread may call. */

#pragma once

#include "filter/gstclconvfilter.h"

G_BEGIN_DECLS

/* Gives the caller the taps for samples that are @sub_x by @sub_y pixels large:
 * a row and a column, a gradient's two matrices, or one matrix in @first.
 * Returns their sum if the filter is custom. */
gdouble gst_clconv_taps_make (const GstClconvFilter *filter, gint sub_x,
    gint sub_y, GstClconvMatrix **first, GstClconvMatrix **second);

/* The sum of a custom filter's magnitudes over its divisor: what it multiplies
 * noise by. */
gdouble gst_clconv_taps_get_gain (const GstClconvFilter *filter);

/* @factor, within what a float can sum. */
gdouble gst_clconv_limit_factor (gdouble factor);

G_END_DECLS
