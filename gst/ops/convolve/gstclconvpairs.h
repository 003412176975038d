/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One component of one picture, paired with a weight from elsewhere, so that
 * methods can treat it as a colour and its alpha. For the convolver's thread.
 */

#pragma once

#include "kernels/pairs/params.h"
#include "ops/convolve/gstclconvpass.h"

G_BEGIN_DECLS

/* Borrows everything. The caller sets the fields down to @coverage. */
typedef struct {
  GstClconvBatch *batch;
  GstClconvKernels *kernels;
  const GstClconvLayout *layout;
  const GstClconvComponent *component;
  gint rows, alpha_rows;  /* of this field */
  GstClconvView src, dst; /* the component's plane */

  /* Alpha's plane, and the component's coverage. One of them may have no mem.
   */
  GstClconvView alpha, coverage;

  GstClconvPass pass; /* to enqueue from @in to @out */
  GstClconvView in, out;

  /*< private >*/
  GstClconvPairParams params;
} GstClconvPairs;

/* Sets the other fields, for the plane's @pass. */
void gst_clconv_pairs_start (GstClconvPairs *pairs, const GstClconvPass *pass,
    GstClconvScratch *scratch);

/* Enqueue what comes before and after the pass over @window, which is in the
 * component's samples. */
void gst_clconv_pairs_join (const GstClconvPairs *pairs, GstClconvRect window);
void gst_clconv_pairs_part (const GstClconvPairs *pairs, GstClconvRect window);

G_END_DECLS
