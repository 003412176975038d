/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A blur's row of taps, in a form that gives 16 outputs with few products. Any
 * thread may call.
 *
 * Their inputs are a rim of 16, a few loose ones, whole blocks of 16, as many
 * loose ones again, and another rim. Only the rims hold inputs that some of the
 * outputs do not reach. The others add up to a polynomial of the output's
 * place, whose terms are linear in the loose inputs and in the first moments of
 * each block. */

#pragma once

#include "filter/gstclconvmatrix.h"

G_BEGIN_DECLS

#define GST_CLCONV_BLOCK_FIT_MAX_TERMS 8

typedef struct {
  gint reach; /* at least 8 */
  gint terms; /* and moments; 0 if every input is left to the taps */
  gint blocks;
  gint loose; /* on each side */

  /* Unless @level is 0, as it is with no terms, the outer 16 taps count as
   * edge, level, level ratio, level ratio^2, and so on. */
  gfloat edge, level, ratio;

  /* Floats. @taps are padded to the reach. @factors has one for each term, for
   * each moment of each block and then for each loose input, up to the middle.
   * Their mirror images have the same, negated where term and moment differ in
   * parity. A block in the very middle is its own image, so its are halved. */
  GArray *taps, *factors;
} GstClconvBlockFit;

/* The polynomials of the moments and the terms. They are orthogonal, the first
 * is 1, and they are even and odd in turn. */
void gst_clconv_block_fit_get_basis (
    gfloat basis[GST_CLCONV_BLOCK_FIT_MAX_TERMS][16]);

/* The cheapest form of @taps, which are positive, symmetric and sum to 1, that
 * moves no output by more than @tolerance of the inputs' range. If @weighted,
 * that also holds for a mean under any weights. Clear @fit after use. */
void gst_clconv_block_fit_init (GstClconvBlockFit *fit,
    const GstClconvMatrix *taps, gdouble tolerance, gboolean weighted);
void gst_clconv_block_fit_clear (GstClconvBlockFit *fit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClconvBlockFit, gst_clconv_block_fit_clear)

G_END_DECLS
