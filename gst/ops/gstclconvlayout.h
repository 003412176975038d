/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where the samples of a frame lie. Plain data; any thread may call. */

#pragma once

#include "runtime/gstclconvbatch.h"

G_BEGIN_DECLS

#define GST_CLCONV_MAX_PLANES 4
#define GST_CLCONV_MAX_SIDE 16384

/* Bytes that the tiled and naive kernels need offsets and pitches to be
 * multiples of. They may read and write the padding up to the next one. */
#define GST_CLCONV_ALIGNMENT 16

#define GST_CLCONV_DIV_UP(a, b) (((a) + (b) -1) / (b))
#define GST_CLCONV_ROUND_UP(a, b) (GST_CLCONV_DIV_UP (a, b) * (b))

typedef struct {
  gchar name; /* one of "yuvrgba" */
  gint plane;
  gint first, step;   /* in samples along a row of the plane */
  gint sub_x, sub_y;  /* pixels to a sample */
  gint width, height; /* in samples */
  gint black;         /* its code value in opaque black */
} GstClconvComponent;

typedef struct {
  gint lanes;   /* samples before the pattern of components repeats: 1 to 4 */
  gint samples; /* in a row */
  gint rows;
} GstClconvPlane;

typedef struct {
  gint width, height; /* pixels in one buffer: a field, if they alternate */
  gint sample_size;   /* 1 or 2 bytes */
  gint depth;         /* a code value is (sample >> shift) & (2^depth - 1) */
  gint shift;
  gboolean full_range;
  gdouble kr, kb; /* the shares of red and blue in luma */
  gint n_planes;
  GstClconvPlane planes[GST_CLCONV_MAX_PLANES];
  gint n_components; /* in the order y u v a, or r g b a */
  GstClconvComponent components[4];
} GstClconvLayout;

/* One plane in a device buffer, which it does not own. Bytes. */
typedef struct {
  cl_mem mem;
  guint offset;
  guint pitch;
} GstClconvView;

/* A frame on the device. For the strip family, its views are aligned to no
 * more than a sample, and nothing past a row's end may be touched. */
typedef struct {
  GstClconvView planes[GST_CLCONV_MAX_PLANES];
} GstClconvImage;

/* Pixels; x1 and y1 are past the end. */
typedef struct {
  gint x0, y0, x1, y1;
} GstClconvRect;

/* Works out every size from @width, @height and the components' places. */
void gst_clconv_layout_set_size (
    GstClconvLayout *layout, gint width, gint height);

/* A layout of one full-range component, y. */
void gst_clconv_layout_init_grey (
    GstClconvLayout *layout, gint width, gint height, gint depth);

/* The component called @name, or the one in @lane of @plane; NULL if there is
 * none, as in a padding byte. */
const GstClconvComponent *gst_clconv_layout_find (
    const GstClconvLayout *layout, gchar name);
const GstClconvComponent *gst_clconv_layout_lane (
    const GstClconvLayout *layout, gint plane, gint lane);

/* Lays the planes out one after another in @mem, aligned for every family, and
 * returns the bytes that they take. @image may be NULL. */
gsize gst_clconv_layout_place (
    const GstClconvLayout *layout, cl_mem mem, GstClconvImage *image);

/* The same in @scratch, which grows to fit. */
void gst_clconv_layout_reserve (const GstClconvLayout *layout,
    GstClconvBatch *batch, GstClconvScratch *scratch, GstClconvImage *image);

void gst_clconv_layout_copy_plane (const GstClconvLayout *layout,
    GstClconvBatch *batch, gint plane, const GstClconvImage *src,
    const GstClconvImage *dst);

/* Copies @area, which is not empty and whose columns are @unit bytes wide. */
void gst_clconv_view_copy (GstClconvBatch *batch, GstClconvView src,
    GstClconvView dst, GstClconvRect area, gsize unit);

static inline gsize
gst_clconv_layout_row_bytes (const GstClconvLayout *layout, gint plane)
{
  return (gsize) layout->planes[plane].samples * layout->sample_size;
}

static inline GstClconvRows
gst_clconv_view_rows (const GstClconvView *view)
{
  return (GstClconvRows){ view->offset, view->pitch };
}

G_END_DECLS
