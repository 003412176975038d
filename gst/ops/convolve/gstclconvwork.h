/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass over one window of one picture, and what the methods share in
 * enqueueing it. For the convolver's thread. */

#pragma once

#include "ops/convolve/gstclconvpass.h"

G_BEGIN_DECLS

/* What lasts from one frame's work on a plane to the next. Start it zeroed. */
typedef struct {
  GstClconvScratch constant, global; /* for the taps */
  GBytes *bytes;                     /* what was last sent there */
  GData *states;                     /* by method */
} GstClconvStore;

typedef struct _GstClconvWork GstClconvWork;

struct _GstClconvWork {
  GstClconvBatch *batch;
  GstClconvKernels *kernels;
  gboolean may_wait; /* for a compiler */
  GstClconvStore *store;
  GstClconvScratch *scratch;
  gsize room; /* bytes that it should stay within */

  gint plane;
  const GstClconvPass *pass;
  cl_mem src, dst, taps;
  GstClconvParams params;

  /* Why the last kernel that was asked for is NULL: it failed, it takes no
   * more items than @group_limit, or else it is still building. */
  GError *failure;
  gsize group_limit;

  /* The rest of the frame's work. A method may take any of it into the same
   * launch, and then leaves its name there as the @taker. */
  GstClconvWork *next;
  const gchar *taker;
};

void gst_clconv_store_clear (GstClconvStore *store);

/* A method's own @size bytes for this plane, zeroed at first. They last as long
 * as the convolver, which then calls @destroy to free them. */
gpointer gst_clconv_work_get_state (
    GstClconvWork *work, const gchar *name, gsize size, GDestroyNotify destroy);

/* Widens a span of an axis of @size to all that taps of @reach read for it. */
void gst_clconv_widen_span (
    gint *from, gint *to, gint reach, gint size, gint border);

/* Sets the columns that a vertical pass must cover for the window. */
void gst_clconv_work_span_scratch (GstClconvWork *work);

/* Sets the size and anchor that the taps are padded to. */
void gst_clconv_work_pad_taps (
    GstClconvWork *work, gint width, gint height, gint anchor_x, gint anchor_y);

/* The TAP_SPACE that is fastest for the padded taps. */
const gchar *gst_clconv_work_get_tap_space (const GstClconvWork *work);

/* Make the padded taps, or any @table, the kernels' taps argument. Nothing is
 * sent that the device has already. */
void gst_clconv_work_send_taps (GstClconvWork *work);
void gst_clconv_work_send_table (GstClconvWork *work, GBytes *table);

/* Kernel @name of @file, built with the macros of kernels/common/lanes.h and
 * with @options, that can run groups of @group items. If it is NULL, the method
 * must give way. */
const GstClconvKernel *gst_clconv_work_get_kernel (GstClconvWork *work,
    const gchar *file, const gchar *options, const gchar *name, gsize group);

/* Makes the scratch hold @size bytes. What it held may be lost. */
void gst_clconv_work_reserve (GstClconvWork *work, gsize size);

/* How many of the @wanted items have room for @each bytes of scratch, after the
 * @shared ones; at least 1. */
gsize gst_clconv_work_fit_items (
    const GstClconvWork *work, gsize wanted, gsize shared, gsize each);

/* Rows of the window that one launch should cover, so that it ends long before
 * the deadline, and so that @scratch_per_row bytes for each stay modest. */
gint gst_clconv_work_get_slice (
    const GstClconvWork *work, gsize scratch_per_row);

/* Launches a kernel with CONVOLUTION_ARGS, and then @own unless it is NULL. */
void gst_clconv_work_launch (GstClconvWork *work, const GstClconvKernel *kernel,
    GstClconvSize groups, gsize group, const GstClconvArg *own);

G_END_DECLS
