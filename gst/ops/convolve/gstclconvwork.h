/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass over one window of one picture, and what the kernel families share
 * in enqueueing it. For the convolver's thread. */

#pragma once

#include "ops/convolve/gstclconvpass.h"

G_BEGIN_DECLS

/* Taps on the device; they are sent again only when they change. Start it
 * zeroed. */
typedef struct {
  GstClconvScratch constant, global;
  GBytes *bytes;
} GstClconvTapStore;

typedef struct {
  GstClconvBatch *batch;
  GstClconvKernels *kernels;
  gboolean may_wait; /* for a compiler */
  GstClconvTapStore *tap_store;
  GstClconvScratch *scratch;

  const GstClconvPass *pass;
  cl_mem src, dst, taps;
  GstClconvParams params;
} GstClconvWork;

void gst_clconv_tap_store_clear (GstClconvTapStore *store);

/* Widens a span of an axis of @size to all that taps of @reach read for it. */
void gst_clconv_widen_span (
    gint *from, gint *to, gint reach, gint size, gint border);

/* Sets the columns that a vertical pass must cover for the window. */
void gst_clconv_work_span_scratch (GstClconvWork *work);

/* Sets the size and anchor that the taps are padded to; the first sets the
 * least that holds them. */
void gst_clconv_work_fit_taps (GstClconvWork *work);
void gst_clconv_work_pad_taps (
    GstClconvWork *work, gint width, gint height, gint anchor_x, gint anchor_y);

/* Sends the padded taps. */
void gst_clconv_work_send_taps (GstClconvWork *work);

/* A kernel built for the pass's lanes and with @options. A specialised one
 * reads the padded taps from constant memory where they fit, and is NULL while
 * it builds; a general one is always there, unless the batch has failed. */
const GstClconvKernel *gst_clconv_work_get_specialised (GstClconvWork *work,
    const gchar *file, const gchar *options, const gchar *name);
const GstClconvKernel *gst_clconv_work_get_general (
    GstClconvWork *work, const gchar *file, const gchar *name);

/* Rows of the window that one launch should cover, so that it ends long before
 * the deadline, and so that @scratch_per_row bytes for each stay modest. */
gint gst_clconv_work_get_slice (
    const GstClconvWork *work, gsize scratch_per_row);

/* Launches a kernel with CONVOLUTION_ARGS. */
void gst_clconv_work_launch (GstClconvWork *work, const GstClconvKernel *kernel,
    GstClconvSize groups, gsize group);

/* The families. Those that can return FALSE have then enqueued nothing: the
 * pass does not suit them or the device, or their program is still building. */
gboolean gst_clconv_sums_enqueue (GstClconvWork *work);
gboolean gst_clconv_tiled_enqueue (GstClconvWork *work);
void gst_clconv_strip_enqueue (GstClconvWork *work);
void gst_clconv_naive_enqueue (GstClconvWork *work);

G_END_DECLS
