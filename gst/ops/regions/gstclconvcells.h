/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares out the work on a frame's ROIs and masks, its patches. The frame is
 * cut into square cells, and each cell lists the patches that can decide one of
 * its samples, so that work follows the area covered and not the number of
 * ROIs. Makes no OpenCL call; one thread at a time may use a grid. */

#pragma once

#include "kernels/regions/params.h"
#include "ops/regions/gstclconvroiset.h"

G_BEGIN_DECLS

#define GST_CLCONV_MAX_LAYERS 255

/* The patches of one size, which show the same filtered picture. */
typedef struct {
  gdouble size;
  GArray *cells; /* GstClconvPlace of each where they show; at least one */
} GstClconvLayer;

typedef struct {
  guint16 x, y; /* in cells */
} GstClconvPlace;

typedef struct {
  gint width, height; /* of a buffer */
  GArray *patches;    /* GstClconvPatch: ROIs by layer, then masks in order */
  GArray *entries;    /* gint: rising indices of @patches for each cell */
  GArray *cells;      /* GstClconvCell, for those that have entries */
  GArray *layers;     /* GstClconvLayer, largest size first */

  /*< private >*/
  gint columns, rows;
  GstClconvCell *all_cells;
} GstClconvCellGrid;

/* A grid for buffers of @layout. @set has at most GST_CLCONV_MAX_LAYERS sizes,
 * counting 0, which is that of masks. Their patches' offsets are left at 0. */
GstClconvCellGrid *gst_clconv_cell_grid_new (
    const GstClconvLayout *layout, const GstClconvRoiSet *set);
void gst_clconv_cell_grid_free (GstClconvCellGrid *grid);

/* New arrays: the GstClconvCell of every cell without entries, and the
 * GstClconvPlace of every cell that is not solid. */
GArray *gst_clconv_cell_grid_list_empty (const GstClconvCellGrid *grid);
GArray *gst_clconv_cell_grid_list_open (const GstClconvCellGrid *grid);

static inline const GstClconvPatch *
gst_clconv_cell_grid_get_patch (
    const GstClconvCellGrid *grid, const GstClconvCell *cell, gint index)
{
  return &g_array_index (grid->patches, GstClconvPatch,
      g_array_index (grid->entries, gint, cell->first_entry + index));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClconvCellGrid, gst_clconv_cell_grid_free)

G_END_DECLS
