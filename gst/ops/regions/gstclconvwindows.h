/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses the windows in which cells are filtered. Any thread may call. */

#pragma once

#include "ops/regions/gstclconvcells.h"

G_BEGIN_DECLS

/* What a window costs to filter, in the time that one pixel takes. */
typedef struct {
  gint launch; /* whatever its size */
  gint rim;    /* pixels added to each side's length */
} GstClconvWindowCost;

/* Cheap GstClconvRect windows, in pixels of the buffer, that cover @places, an
 * array of GstClconvPlace in @grid, which it reorders. The caller owns them. */
GArray *gst_clconv_windows_new (
    const GstClconvCellGrid *grid, GArray *places, GstClconvWindowCost cost);

G_END_DECLS
