/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Drives the kernels that work from a grid of cells. One thread at a time may
 * call, always for the same in-order queue. */

#pragma once

#include "ops/gstclconvconvolver.h"
#include "ops/regions/gstclconvcells.h"

G_BEGIN_DECLS

typedef struct _GstClconvBlender GstClconvBlender;

/* Borrows @kernels and @layout. */
GstClconvBlender *gst_clconv_blender_new (
    GstClconvKernels *kernels, const GstClconvLayout *layout);
void gst_clconv_blender_free (GstClconvBlender *blender);

/* Uploads @grid, which was made from @set, for the calls below. With
 * @weighs_alpha, mixing weights colour by alpha. */
void gst_clconv_blender_set_grid (GstClconvBlender *blender,
    GstClconvBatch *batch, const GstClconvCellGrid *grid,
    const GstClconvRoiSet *set, gboolean weighs_alpha);

/* The filtered pictures of layers @first to @end, each @size bytes after the
 * one before. */
typedef struct {
  GstClconvImage image;
  guint size;
  gint first, end;
} GstClconvLayerStack;

/* Mixes @over into @dst where its layers show. @masks holds the grid's masks,
 * or is NULL if it has none. */
void gst_clconv_blender_lay_over (GstClconvBlender *blender,
    GstClconvBatch *batch, cl_mem masks, const GstClconvLayerStack *over,
    const GstClconvImage *dst);

/* Writes the whole frame's coverage, which the blender owns. Only for a set
 * that isolates. */
GstClconvCoverage gst_clconv_blender_weigh (
    GstClconvBlender *blender, GstClconvBatch *batch, cl_mem masks);

G_END_DECLS
