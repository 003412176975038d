/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass over one window of one picture, and what the kernel families share
 * in enqueueing it. For the convolver's thread. */

#pragma once

#include "ops/gstclconvpass.h"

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
} GstClconvTask;

void gst_clconv_tap_store_clear (GstClconvTapStore *store);

/* Widens a span of an axis of @size to all that taps of @reach read for it. */
void gst_clconv_widen_span (
    gint *from, gint *to, gint reach, gint size, gint border);

/* Sets the columns that a vertical pass must cover for the window. */
void gst_clconv_task_span_scratch (GstClconvTask *task);

/* Sets the size and anchor that the taps are padded to; the first sets the
 * least that holds them. */
void gst_clconv_task_fit_taps (GstClconvTask *task);
void gst_clconv_task_pad_taps (
    GstClconvTask *task, gint width, gint height, gint anchor_x, gint anchor_y);

/* Sends the padded taps. */
void gst_clconv_task_send_taps (GstClconvTask *task);

/* A kernel built for the pass's lanes and with @options. A specialised one
 * reads the padded taps from constant memory where they fit, and is NULL while
 * it builds; a general one is always there, unless the batch has failed. */
const GstClconvKernel *gst_clconv_task_get_specialised (GstClconvTask *task,
    const gchar *file, const gchar *options, const gchar *name);
const GstClconvKernel *gst_clconv_task_get_general (
    GstClconvTask *task, const gchar *file, const gchar *name);

/* Rows of the window that one launch should cover, so that it ends long before
 * the deadline, and so that @scratch_per_row bytes for each stay modest. */
gint gst_clconv_task_get_slice (
    const GstClconvTask *task, gsize scratch_per_row);

/* Launches a kernel with CONVOLUTION_ARGS. */
void gst_clconv_task_launch (GstClconvTask *task, const GstClconvKernel *kernel,
    GstClconvSize groups, gsize group);

/* The families. Those that can return FALSE have then enqueued nothing: the
 * pass does not suit them or the device, or their program is still building. */
gboolean gst_clconv_box_enqueue (GstClconvTask *task);
gboolean gst_clconv_tiled_enqueue (GstClconvTask *task);
void gst_clconv_strip_enqueue (GstClconvTask *task);
void gst_clconv_naive_enqueue (GstClconvTask *task);

G_END_DECLS
