/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the plugin should compute, in plain sequential float64. It shares no
 * code with gst/ and keeps no state, so any thread may call it. The caller
 * owns every returned pointer. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Samples or taps, row by row. One allocation: free it with g_free(). */
typedef struct {
  int width;
  int height;
  double values[];
} RefPlane;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefPlane, g_free)

#define REF_AT(plane, x, y) \
  ((plane)->values[(gsize) (y) * (plane)->width + (x)])

/* All zeros. */
RefPlane *ref_plane_new (int width, int height);
RefPlane *ref_plane_copy (const RefPlane *plane);
gsize ref_plane_size (const RefPlane *plane);

typedef struct {
  guint min;
  guint max;
  double mean;
  double variance; /* of the population */
} RefMoments;

/* @plane holds whole numbers. */
RefMoments ref_moments (const RefPlane *plane);

typedef enum {
  REF_BORDER_MIRROR,
  REF_BORDER_REFLECT,
  REF_BORDER_REPLICATE,
  REF_BORDER_WRAP,
  REF_BORDER_BLACK,
} RefBorder;

/* Correlation about tap (width / 2, height / 2), neither rounded nor clamped.
 * @outside is the value beyond the edge under REF_BORDER_BLACK. */
RefPlane *ref_convolve (
    const RefPlane *in, const RefPlane *taps, RefBorder border, double outside);
/* The same in two passes. @across has height 1 and @down has width 1. */
RefPlane *ref_convolve_separable (const RefPlane *in, const RefPlane *across,
    const RefPlane *down, RefBorder border, double outside);

/* Normalised taps. The 1D shapes are a row, or a column if @vertical. A sample
 * is @step_x by @step_y pixels. */
RefPlane *ref_taps_gaussian (double sigma, gboolean vertical);
RefPlane *ref_taps_box (double length, gboolean vertical);
RefPlane *ref_taps_disc (double diameter, int step_x, int step_y);
RefPlane *ref_taps_motion (
    double length, double degrees, int step_x, int step_y);

typedef enum {
  REF_PROGRESSIVE,
  REF_INTERLEAVED, /* each plane's even and odd rows are two fields */
  REF_ONE_FIELD,
} RefScan;

typedef struct {
  char name;  /* one of yuvrgba */
  int step_x; /* subsampling: 1, 2 or 4 */
  int step_y;
  RefPlane *plane; /* code values; owned by the picture */
} RefComponent;

typedef struct {
  int depth;
  gboolean full_range;
  double kr, kb; /* the shares of red and blue in luma */
  RefScan scan;
  int n_components;
  RefComponent components[4];
} RefPicture;

RefPicture *ref_picture_copy (const RefPicture *picture);
void ref_picture_free (RefPicture *picture);
/* Borrowed; NULL if the picture has no such component. */
RefPlane *ref_picture_plane (const RefPicture *picture, char name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefPicture, ref_picture_free)

typedef enum {
  REF_GAUSSIAN,
  REF_BOX,
  REF_DISC,
  REF_MOTION,
  REF_SHARPEN,
  REF_SOBEL,
  REF_SCHARR,
  REF_PREWITT,
  REF_LAPLACIAN,
  REF_IDENTITY,
  REF_CUSTOM,
  REF_PIXELATE,
  REF_FILL,
} RefFilterKind;

/* clconvolve's filter properties. It owns its planes. */
typedef struct {
  RefFilterKind kind;
  double sigma;
  double sigma_y;
  double radius;
  double angle;
  double amount;
  double cell_size;
  double fill_color;
  RefPlane *kernel;   /* if NULL, the next two are used */
  RefPlane *kernel_x; /* a row, or NULL for 1 */
  RefPlane *kernel_y; /* a column, or NULL for 1 */
  double divisor;
  double bias;
  gboolean absolute;
  gboolean flip;
  gboolean per_field;
  RefBorder border;
  char components[8]; /* their letters; empty for auto */
} RefFilter;

/* The element's defaults. */
RefFilter *ref_filter_new (void);
void ref_filter_free (RefFilter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefFilter, ref_filter_free)

/* The exact result: clamped, but not rounded. */
RefPicture *ref_filter_apply (const RefFilter *filter, const RefPicture *in);
/* The same where a blur also weights each sample by the one in its place in
 * @coverage, from 0 to 1. NULL is all 1. */
RefPicture *ref_filter_apply_isolated (
    const RefFilter *filter, const RefPicture *in, const RefPicture *coverage);

/* sum(|k|) / |divisor|, which the error bound depends on. An upper limit for
 * sharpen. */
double ref_filter_gain (const RefFilter *filter);

G_END_DECLS
