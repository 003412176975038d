/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's hold on its device between start and stop: the queues, the
 * output pool and the spare jobs, and the steps that take a frame through them.
 * For the streaming thread, except where noted. */

#pragma once

#include "base/gstclconvjob.h"
#include "memory/gstclconvpinnedmemory.h"

G_BEGIN_DECLS

typedef void (*GstClconvConfigureFunc) (
    gpointer element, const GstClconvStream *stream, GstClconvBatch *batch);
typedef void (*GstClconvEnqueueFunc) (
    gpointer element, const GstClconvStream *stream, GstClconvJob *job);

/* Whom the engine works for. GstClconvBaseClass explains the fields. */
typedef struct {
  GstObject *element; /* borrowed */
  gboolean writes_frames;
  gsize payload_size;
  GstClconvConfigureFunc configure;
  GstClconvEnqueueFunc enqueue;
  GstClconvFailFunc fail;
} GstClconvClient;

/* Where the output goes, and why. */
typedef enum {
  GST_CLCONV_ROUTE_HOST,
  GST_CLCONV_ROUTE_HOST_AFTER_MAPS, /* the engine's own choice */
  GST_CLCONV_ROUTE_BOTH,            /* for clients that write frames */
  GST_CLCONV_ROUTE_DEVICE_BY_QUERY,
  GST_CLCONV_ROUTE_DEVICE_BY_CAPS,
} GstClconvRoute;

typedef struct {
  GstClconvStream stream;
  GstAllocator *pinned_allocator;
  GstClconvRoute route;

  /*< private >*/
  GstClconvClient client;
  GPtrArray *queues; /* one for each stage */
  gboolean profiling;
  gboolean output_on_device;
  const gchar *input_way, *output_way; /* as last logged */
  GstAllocator *allocator;             /* the pool's */
  GstBufferPool *pool;
  GAsyncQueue *spare_jobs;
  gboolean stuck;
} GstClconvEngine;

/* Clear the engine whether or not this succeeds. */
gboolean gst_clconv_engine_init (GstClconvEngine *engine,
    const GstClconvClient *client, GstClconvDevice *device, GError **error);

/* With nothing in flight, as for the next. */
void gst_clconv_engine_clear (GstClconvEngine *engine);

/* Sets up for new caps, and has the client configure itself. */
gboolean gst_clconv_engine_configure (
    GstClconvEngine *engine, GstCaps *caps, GError **error);

/* For the frames to come, until the caps change. Those in flight go on. */
void gst_clconv_engine_set_route (
    GstClconvEngine *engine, GstClconvRoute route);

/* Takes @input, and enqueues its upload, the client's kernels and its download.
 * A failure is in the batch of the job, which must be waited for regardless. */
GstClconvJob *gst_clconv_engine_submit (
    GstClconvEngine *engine, GstBuffer *input, const GstSegment *segment);

/* These two are for whoever retires jobs. The first waits for the device; the
 * second takes the job back, or sets it aside while the device may use it. */
gboolean gst_clconv_engine_wait (GstClconvEngine *engine, GstClconvJob *job);
void gst_clconv_engine_recycle (GstClconvEngine *engine, GstClconvJob *job);

G_END_DECLS
