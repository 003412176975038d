/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares out the work on a frame's ROIs. The frame is cut into square cells,
 * and each cell lists the ROIs that can decide one of its samples, so that work
 * follows the area covered and not the number of ROIs. Makes no OpenCL call;
 * one thread at a time may use a grid. */

#pragma once

#include "ops/regions/gstclconvroiset.h"

G_BEGIN_DECLS

/* Pixels; a multiple of every subsampling, on interleaved fields too. */
#define GST_CLCONV_CELL_SIDE 32

/* Cell in kernels/regions/blend.cl. */
typedef struct {
  gint x, y;                   /* in cells */
  gint first_entry, n_entries; /* its ROIs */
  gboolean covered;            /* one ROI holds all of it */
  gboolean one_group;          /* its ROIs have one sigma */
} GstClconvCell;

/* ROIs with one sigma, and the cells where they show. */
typedef struct {
  gdouble sigma;
  guint first_roi, n_rois;
  guint first_cell, n_cells; /* at least one */
} GstClconvRoiGroup;

typedef struct {
  GArray *rects;   /* GstClconvRect of each ROI, largest sigma first */
  GArray *entries; /* gint: rising indices of @rects, cell after cell */
  GArray *cells;   /* GstClconvCell, group after group */
  GArray *groups;  /* GstClconvRoiGroup */

  /*< private >*/
  gint width, height, columns, rows;
  GArray *states;
} GstClconvCellGrid;

/* What a window costs to filter, in the time that one pixel takes. */
typedef struct {
  gint64 launch; /* whatever its size */
  gint rim;      /* pixels added to each side's length */
} GstClconvWindowCost;

/* A grid for buffers of @layout. Sorts @rois, an array of GstClconvRoi. */
GstClconvCellGrid *gst_clconv_cell_grid_new (const GstClconvLayout *layout,
    GstClconvRowOrder order, GArray *rois, gint feather);
void gst_clconv_cell_grid_free (GstClconvCellGrid *grid);

/* Cheap GstClconvRect windows, in pixels of the buffer, that cover the cells of
 * @group or, if it is NULL, every cell that is not wholly inside an ROI. The
 * caller owns the array. */
GArray *gst_clconv_cell_grid_cover (const GstClconvCellGrid *grid,
    const GstClconvRoiGroup *group, GstClconvWindowCost cost);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClconvCellGrid, gst_clconv_cell_grid_free)

G_END_DECLS
