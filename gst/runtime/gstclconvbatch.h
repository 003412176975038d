/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A chain of commands, each after the one before, on one or more in-order
 * queues. The first failure is kept in @error and turns every later call into
 * a no-op, so callers enqueue without checking and look once, at the end.
 * One thread at a time may call. */

#pragma once

#include "runtime/gstclconvkernels.h"

G_BEGIN_DECLS

/* The timeout for commands queued behind one that is stuck. */
#define GST_CLCONV_TIMEOUT_WHEN_STUCK (200 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  GstClconvDevice *device; /* borrowed, like the queues */
  GError *error;
  GPtrArray *events; /* the cl_event of every command, in order */

  /* Lets a few launches in a row go without events, which take much of a
   * driver's time. Only for kernels that touch no host memory, on a device
   * where the failure of one fails every later command. */
  gboolean saves_events;

  /*< private >*/
  cl_command_queue queue;
  gboolean flushed; /* so the next command, on any queue, waits by event */
  guint n_unmarked; /* launches since the last event */
  guint n_finished;
  GArray *held; /* what commands use */
} GstClconvBatch;

/* Rows of bytes in a buffer or in host memory. */
typedef struct {
  gsize offset;
  gsize pitch;
} GstClconvRows;

typedef struct {
  gsize size;
  gconstpointer value; /* NULL for local memory */
} GstClconvArg;

#define GST_CLCONV_ARG(variable) \
  ((GstClconvArg){ sizeof (variable), &(variable) })

/* Expands to the last two parameters of gst_clconv_batch_launch(). */
#define GST_CLCONV_ARGS(...) \
  (const GstClconvArg[]){ __VA_ARGS__ }, \
      sizeof ((const GstClconvArg[]){ __VA_ARGS__ }) / sizeof (GstClconvArg)

/* Work-items along each axis; 0 counts as 1. */
typedef struct {
  gsize x, y, z;
} GstClconvSize;

/* A device buffer that grows on demand. Start it zeroed. */
typedef struct {
  cl_mem mem;
  gsize size;
} GstClconvScratch;

void gst_clconv_batch_init (
    GstClconvBatch *batch, GstClconvDevice *device, cl_command_queue queue);

/* Call only after gst_clconv_batch_wait(), unless nothing was enqueued. A batch
 * that is stuck is set aside, with its device and all that it holds. */
void gst_clconv_batch_clear (GstClconvBatch *batch);

/* Takes @data, and calls @release on it once the batch is cleared and no
 * command can touch it any more. That may be on any thread, or never. */
void gst_clconv_batch_hold (
    GstClconvBatch *batch, gpointer data, GDestroyNotify release);

/* Frees the process's stuck batches whose commands have ended since. Any thread
 * may call. */
void gst_clconv_batch_sweep (void);

/* Flushes the current queue; later commands go to @queue. */
void gst_clconv_batch_use_queue (GstClconvBatch *batch, cl_command_queue queue);
void gst_clconv_batch_flush (GstClconvBatch *batch);

/* Launches @groups work-groups of @group items each. @kernel may be NULL if
 * the batch has failed. */
void gst_clconv_batch_launch (GstClconvBatch *batch,
    const GstClconvKernel *kernel, GstClconvSize groups, GstClconvSize group,
    const GstClconvArg *args, guint n_args);

/* Move @rows rows of @width bytes. Host memory stays the caller's, and must
 * stay valid until the batch has finished. Where both sides have one pitch,
 * the padding between rows moves too. */
void gst_clconv_batch_write (GstClconvBatch *batch, cl_mem buffer,
    GstClconvRows to, gconstpointer host, gsize host_pitch, gsize width,
    gsize rows);
void gst_clconv_batch_read (GstClconvBatch *batch, cl_mem buffer,
    GstClconvRows from, gpointer host, gsize host_pitch, gsize width,
    gsize rows);

/* Touches nothing between the rows. */
void gst_clconv_batch_copy (GstClconvBatch *batch, cl_mem source,
    GstClconvRows from, cl_mem target, GstClconvRows to, gsize width,
    gsize rows);

/* Writes @bytes at the start of @buffer, and keeps a reference meanwhile. */
void gst_clconv_batch_write_bytes (
    GstClconvBatch *batch, cl_mem buffer, GBytes *bytes);

/* Sets @size bytes from @offset, both multiples of 4, to zero. */
void gst_clconv_batch_zero (
    GstClconvBatch *batch, cl_mem buffer, gsize offset, gsize size);

/* Maps all of @buffer; the pointer is good once the batch has finished. */
gpointer gst_clconv_batch_map (
    GstClconvBatch *batch, cl_mem buffer, gsize size);

/* The buffer of @scratch, with at least @size bytes. Growing loses what it
 * held, but commands already enqueued keep the old buffer. */
cl_mem gst_clconv_batch_reserve (
    GstClconvBatch *batch, GstClconvScratch *scratch, gsize size);
void gst_clconv_scratch_clear (GstClconvScratch *scratch);

/* Flushes, and polls until every command has ended; each may take @timeout
 * microseconds. Returns whether all went well. */
gboolean gst_clconv_batch_wait (GstClconvBatch *batch, gint64 timeout);

/* The same for a batch on the device's service queue. */
gboolean gst_clconv_batch_wait_for_service (GstClconvBatch *batch);

/* After a failed wait: the device may yet touch the host memory that the batch
 * uses, which must then be given to gst_clconv_batch_hold(), not freed. */
gboolean gst_clconv_batch_is_stuck (const GstClconvBatch *batch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClconvScratch, gst_clconv_scratch_clear)

G_END_DECLS
