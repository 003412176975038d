/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where one frame is filtered. Plain data that borrows its arrays. */

#pragma once

#include "ops/gstclconvlayout.h"

G_BEGIN_DECLS

/* Squared distances must fit 32 bits, and products of two sides 64. */
#define GST_CLCONV_MAX_FEATHER 4096
#define GST_CLCONV_MAX_COORDINATE (1 << 20)

/* Which rows of the frame a buffer holds. */
typedef enum {
  GST_CLCONV_ROWS_PROGRESSIVE,
  GST_CLCONV_ROWS_INTERLEAVED, /* all; chroma rows alternate between fields */
  GST_CLCONV_ROWS_TOP_FIELD,
  GST_CLCONV_ROWS_BOTTOM_FIELD,
} GstClconvRowOrder;

/**
 * GstClconvRoiShape:
 * @GST_CLCONV_ROI_SHAPE_RECTANGLE: the whole box
 * @GST_CLCONV_ROI_SHAPE_ELLIPSE: the ellipse inscribed in the box
 *
 * The values of #GstClconvolve:roi-shape.
 *
 * Since: 0.2
 */
typedef enum {
  GST_CLCONV_ROI_SHAPE_RECTANGLE,
  GST_CLCONV_ROI_SHAPE_ELLIPSE,
} GstClconvRoiShape;

typedef struct {
  /* In the whole frame, which it may overhang. Not empty, and no coordinate's
   * magnitude is above GST_CLCONV_MAX_COORDINATE. */
  GstClconvRect rect;
  gdouble size; /* the least sigma, radius or cell size of its blur, or 0 */
} GstClconvRoi;

/* A grey picture in which 255 covers all. */
typedef struct {
  const guint8 *data; /* borrowed, and only during the call that takes it */
  gint width, height; /* 1 to GST_CLCONV_MAX_SIDE */
  gsize stride;
  GstClconvRect rect; /* what it is stretched over; limited like an ROI's */

  /* The same number promises the same picture. With 0, or another number, the
   * bytes are compared with those on the device. */
  guint64 id;
} GstClconvMask;

typedef struct {
  GArray *rois;  /* GstClconvRoi; their sizes count for a blur inside */
  GArray *masks; /* GstClconvMask, or NULL */
  GstClconvRoiShape shape;
  gboolean outside;
  gboolean isolate;
  gint feather; /* around ROIs, not masks */
  GstClconvRowOrder order;
} GstClconvRoiSet;

/* How many rows of the frame there are to each of a buffer's. */
static inline gint
gst_clconv_row_order_get_step (GstClconvRowOrder order)
{
  return order >= GST_CLCONV_ROWS_TOP_FIELD ? 2 : 1;
}

G_END_DECLS
