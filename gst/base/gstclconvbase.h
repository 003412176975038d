/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Base class of the elements: opens the device, negotiates memory, moves frames
 * and keeps several in flight. A subclass only enqueues kernels and reads their
 * results. The properties device, device-name and frames-in-flight are here. */

#pragma once

#include "base/gstclconvjob.h"

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

#define GST_TYPE_CLCONV_BASE (gst_clconv_base_get_type ())
G_DECLARE_DERIVABLE_TYPE (
    GstClconvBase, gst_clconv_base, GST, CLCONV_BASE, GstBaseTransform)

/* No lock is held during any of these, so they may post messages. A subclass
 * that overrides GstBaseTransform's start or stop chains up first. */
struct _GstClconvBaseClass {
  GstBaseTransformClass parent_class;

  /* FALSE if the output has the input's pixels. */
  gboolean writes_frames;

  /* The size of the struct in each job's payload. */
  gsize payload_size;

  /* Streaming thread, nothing in flight: new caps. Builds programs and sets up
   * device state; fails by setting @batch's error. @batch is on the compute
   * queue, and is waited for. */
  void (*configure) (GstClconvBase *self, const GstClconvStream *stream,
      GstClconvBatch *batch);

  /* Streaming thread: enqueues a frame's kernels on the job's batch, which is
   * on the in-order compute queue; fails by setting the batch's error. */
  void (*enqueue) (
      GstClconvBase *self, const GstClconvStream *stream, GstClconvJob *job);

  /* Source pad's task, in order, just before the output is pushed; not called
   * for frames that are dropped. To fail, post an error and return FALSE. */
  gboolean (*finish) (
      GstClconvBase *self, const GstClconvStream *stream, GstClconvJob *job);

  /* Optional. Streaming thread, nothing in flight: before EOS is forwarded,
   * and at the end of a flush. */
  void (*eos) (GstClconvBase *self);
  void (*flush) (GstClconvBase *self);
};

/* From finish: makes @stats, which it takes, the output's meta, and posts them
 * if @post. */
void gst_clconv_base_publish (
    GstClconvBase *self, GstClconvJob *job, GstStructure *stats, gboolean post);

/* Posts @error, which may come from any layer, unless one has been posted since
 * the start. No frame leaves after it. */
void gst_clconv_base_fail (GstClconvBase *self, const GError *error);

G_END_DECLS
