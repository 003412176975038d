/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A pass's taps as banded matrices of halves, in the order that kernels/mma
 * reads them, and the error that halves add. Pure functions. */

#pragma once

#include "kernels/mma/params.h"
#include "ops/convolve/gstclconvpass.h"

G_BEGIN_DECLS

/* The macros of kernels/mma/tile.h. */
typedef struct {
  gboolean split;
  gint steps_x, steps_y;
  gint limbs;
} GstClconvMmaShape;

/* The least shape for @pass, but for the limbs that its taps may need. */
GstClconvMmaShape gst_clconv_mma_shape (
    const GstClconvPass *pass, gboolean split);

/* Whether two limbs of taps keep the error bound. Quick enough for each frame.
 */
gboolean gst_clconv_mma_is_accurate (
    const GstClconvPass *pass, const GstClconvMmaShape *shape);

/* 1 or 2: the limbs that the taps need for that. */
gint gst_clconv_mma_count_limbs (
    const GstClconvPass *pass, const GstClconvMmaShape *shape);

/* The header and the matrices for a program of @shape, which holds the pass's
 * own. The caller owns them. */
GBytes *gst_clconv_mma_table_new (
    const GstClconvPass *pass, const GstClconvMmaShape *shape);

G_END_DECLS
