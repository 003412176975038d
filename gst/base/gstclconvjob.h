/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame on its way through the device. The streaming thread owns a job
 * until it is submitted, and the source pad's task from then on. Jobs are
 * reused, with their device memory. */

#pragma once

#include "memory/gstclconvtransfer.h"

G_BEGIN_DECLS

/* What an element works with. Changes only while no frame is in flight, so
 * every virtual function may read it without a lock. */
typedef struct {
  GstClconvDevice *device;
  GstClconvKernels *kernels; /* for the streaming thread */
  GstVideoInfo info;
  GstClconvLayout layout;
} GstClconvStream;

typedef struct {
  GstClconvBatch batch;
  GstBuffer *input;  /* the output itself, if that is passed on as it came */
  GstBuffer *output; /* writable, with the input's times, flags and metas */
  GstClconvImage src;
  GstClconvImage dst; /* only for elements that write frames */
  GstClockTime stream_time;
  GstClockTime running_time;
  gpointer payload; /* plain data that enqueue leaves for finish */

  /*< private >*/
  GstClconvTransfer upload, download;
  GstClconvScratch results;
  GstClconvSlab *host_results;
  gsize results_size;
  guint stage_ends[3]; /* events after upload, compute and download */
} GstClconvJob;

/* A device buffer of the job's own, whose first @size bytes are read back with
 * the frame. Its content is undefined. Call at most once for a frame. */
cl_mem gst_clconv_job_reserve_results (GstClconvJob *job, gsize size);

/* The results once the job is done, or NULL if none were reserved. */
gconstpointer gst_clconv_job_get_results (const GstClconvJob *job);

/* The rest is for the base class. */

GstClconvJob *gst_clconv_job_new (gsize payload_size);

/* Logs when each stage ran, if the queues have profiling on. */
void gst_clconv_job_log_profile (const GstClconvJob *job, GstObject *owner);

/* Lets go of the frame, once its batch has finished. */
void gst_clconv_job_reset (GstClconvJob *job);
void gst_clconv_job_free (GstClconvJob *job);

G_END_DECLS
