/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a row of smooth, symmetric, positive taps into the few numbers that
 * kernels/rims/block.h works with, and checks them against the taps. Any thread
 * may call. */

#pragma once

#include "filter/gstclconvmatrix.h"
#include "kernels/rims/params.h"

G_BEGIN_DECLS

/* BLOCK, TERMS and ORDER in block.h. */
typedef struct {
  gint block, terms, order;
} GstClconvRimShape;

/* Fills @result. Returns FALSE unless, on any picture, its sums differ from
 * those of @taps by at most @tolerance times the peak. If @weighted, that must
 * also hold for the quotient of two sums. */
gboolean gst_clconv_rim_fit (GstClconvRimsTaps *result,
    const GstClconvMatrix *taps, GstClconvRimShape shape, gdouble tolerance,
    gboolean weighted);

G_END_DECLS
