/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a filter does to one plane: its taps, and what becomes of their sums in
 * each lane. Needs no device; any thread may call. */

#pragma once

#include "kernels/common/params.h"
#include "filter/gstclconvfilter.h"
#include "ops/gstclconvlayout.h"

G_BEGIN_DECLS

/* Owned. Index 0 is for even samples and 1 for odd ones, which differ only in
 * packed 4:2:2. */
typedef GstClconvMatrix *GstClconvTaps[2];

/* How a sample comes from those around it. A method takes one of these. */
typedef enum {
  GST_CLCONV_SUMS_OF_TAPS,
  GST_CLCONV_CELL_MEANS,
} GstClconvOperation;

typedef struct {
  gboolean copies; /* the plane is unchanged; nothing else is set */
  guint serial;    /* differs between passes whose taps may differ */
  GstClconvFilterKind kind;
  GstClconvOperation operation;
  gboolean weighs_alpha; /* within the plane, params.weights says so too */

  /* Separable: two rows, horizontal and vertical. Gradient: two matrices.
   * Otherwise one matrix. */
  GstClconvTaps first, second;
  gint reach_x, reach_y;  /* taps on the longer side of the centre */
  gint cell_x[2], cell_y; /* of cell means, in a component's samples */

  gint n_planes;   /* of the frame */
  gint depth;      /* of the components that are filtered */
  gint spare_bits; /* the lowest of those, which are rounded off later */
  gint sample_size;
  gint steps[2];          /* STEP_EVEN and STEP_ODD in kernels/common/lanes.h */
  GstClconvParams params; /* those that hold for any picture and window */
} GstClconvPass;

/* Fails if the filter selects no component of @layout. */
gboolean gst_clconv_pass_init (GstClconvPass *pass,
    const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvLayout *layout, gint plane, GError **error);
void gst_clconv_pass_clear (GstClconvPass *pass);

/* @pass as it applies to pairs of @lane and a weight that is @opaque at
 * most (kernels/pairs/pairs.cl). The result borrows the taps. */
GstClconvPass gst_clconv_pass_for_pairs (
    const GstClconvPass *pass, gint lane, guint opaque);

/* How far, in codes, a sum of taps may be off and still keep the bound in
 * docs/accuracy.md. @gain is the sum of the taps' magnitudes. */
gdouble gst_clconv_pass_get_tolerance (const GstClconvPass *pass, gdouble gain);

static inline gboolean
gst_clconv_pass_keeps_lanes (const GstClconvPass *pass)
{
  const unsigned short *keep = pass->params.keep;

  return keep[0] || keep[1] || keep[2] || keep[3];
}

/* Even and odd samples have taps of their own only in packed 4:2:2. */
static inline gint
gst_clconv_pass_count_parities (const GstClconvPass *pass)
{
  return pass->steps[0] == pass->steps[1] ? 1 : 2;
}

static inline gint
gst_clconv_pass_max_step (const GstClconvPass *pass)
{
  return MAX (pass->steps[0], pass->steps[1]);
}

G_END_DECLS
