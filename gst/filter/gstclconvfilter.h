/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A filter as the user describes it; the fields mean what clconvolve's
 * properties of the same names mean. Plain data that borrows its matrices. */

#pragma once

#include "filter/gstclconvmatrix.h"

G_BEGIN_DECLS

/**
 * GstClconvFilterKind:
 * @GST_CLCONV_FILTER_GAUSSIAN: Gaussian blur
 * @GST_CLCONV_FILTER_BOX: the mean of a square
 * @GST_CLCONV_FILTER_DISC: the mean of a circle
 * @GST_CLCONV_FILTER_MOTION: the mean of a bar one pixel thick
 * @GST_CLCONV_FILTER_SHARPEN: unsharp mask
 * @GST_CLCONV_FILTER_SOBEL: the magnitude of the Sobel gradient
 * @GST_CLCONV_FILTER_SCHARR: the magnitude of the Scharr gradient
 * @GST_CLCONV_FILTER_PREWITT: the magnitude of the Prewitt gradient
 * @GST_CLCONV_FILTER_LAPLACIAN: the magnitude of the 4-neighbour Laplacian
 * @GST_CLCONV_FILTER_IDENTITY: a copy
 * @GST_CLCONV_FILTER_CUSTOM: the kernel given
 * @GST_CLCONV_FILTER_PIXELATE: the mean of each cell of a grid (Since: 0.2)
 * @GST_CLCONV_FILTER_FILL: one colour (Since: 0.2)
 *
 * The values of #GstClconvolve:filter.
 *
 * Since: 0.1
 */
typedef enum {
  GST_CLCONV_FILTER_GAUSSIAN,
  GST_CLCONV_FILTER_BOX,
  GST_CLCONV_FILTER_DISC,
  GST_CLCONV_FILTER_MOTION,
  GST_CLCONV_FILTER_SHARPEN,
  GST_CLCONV_FILTER_SOBEL,
  GST_CLCONV_FILTER_SCHARR,
  GST_CLCONV_FILTER_PREWITT,
  GST_CLCONV_FILTER_LAPLACIAN,
  GST_CLCONV_FILTER_IDENTITY,
  GST_CLCONV_FILTER_CUSTOM,
  GST_CLCONV_FILTER_PIXELATE,
  GST_CLCONV_FILTER_FILL,
} GstClconvFilterKind;

/**
 * GstClconvBorder:
 * @GST_CLCONV_BORDER_MIRROR: `dcb|abcd`
 * @GST_CLCONV_BORDER_REFLECT: `cba|abcd`
 * @GST_CLCONV_BORDER_REPLICATE: `aaa|abcd`
 * @GST_CLCONV_BORDER_WRAP: `bcd|abcd`
 * @GST_CLCONV_BORDER_BLACK: the format's opaque black
 *
 * What lies beyond the left edge of `abcd`, and likewise the others. In the
 * order of the kernels' BORDER_ values.
 *
 * Since: 0.1
 */
typedef enum {
  GST_CLCONV_BORDER_MIRROR,
  GST_CLCONV_BORDER_REFLECT,
  GST_CLCONV_BORDER_REPLICATE,
  GST_CLCONV_BORDER_WRAP,
  GST_CLCONV_BORDER_BLACK,
} GstClconvBorder;

/* Bit n of a set of components stands for letter n; no bit means auto. */
#define GST_CLCONV_COMPONENT_NAMES "yuvrgba"

#define GST_CLCONV_MAX_SIGMA 256
#define GST_CLCONV_MAX_BOX_RADIUS 1024
#define GST_CLCONV_MAX_SHAPE_RADIUS 63
#define GST_CLCONV_MAX_CELL_SIZE 4096

typedef enum {
  GST_CLCONV_SCAN_PROGRESSIVE,
  GST_CLCONV_SCAN_INTERLEAVED, /* even and odd rows are two pictures */
  GST_CLCONV_SCAN_FIELD,       /* the picture is one field */
} GstClconvScan;

typedef struct {
  GstClconvFilterKind kind;
  gdouble sigma, sigma_y, radius, angle, amount, divisor, bias;
  gboolean absolute, flip;
  GstClconvBorder border;
  guint components;
  guint cell_size, fill_color;

  /* Custom: @matrix, or else the two rows of taps, where NULL is "1". */
  GstClconvMatrix *matrix, *taps_x, *taps_y;
} GstClconvFilter;

#define GST_CLCONV_FILTER_INIT \
  ((GstClconvFilter){ .sigma = 1.2, \
      .sigma_y = -1, \
      .radius = 1, \
      .amount = 1, \
      .cell_size = 16, \
      .fill_color = 0xff000000 })

/* A copy that holds references to the matrices, until it is cleared. */
GstClconvFilter gst_clconv_filter_copy (const GstClconvFilter *filter);
void gst_clconv_filter_clear (GstClconvFilter *filter);

/* Matrices count as equal only if they are the same one. */
gboolean gst_clconv_filter_equal (
    const GstClconvFilter *a, const GstClconvFilter *b);

/* Whether it gives means, which alpha and coverage weigh. */
gboolean gst_clconv_filter_is_blur (const GstClconvFilter *filter);

/* Fails for a radius that the filter's shape does not take. The ops go on with
 * the largest that it does, as an animation may overshoot. */
gboolean gst_clconv_filter_check (
    const GstClconvFilter *filter, GError **error);

G_END_DECLS
