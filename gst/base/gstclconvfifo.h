/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frames in flight, and the serialized events between them. The streaming
 * thread adds to it; a task on the source pad takes each item in turn, as soon
 * as it is done, and pushes it. Flow returns are handled as by queue. */

#pragma once

#include "base/gstclconvjob.h"

G_BEGIN_DECLS

/* Waits for @job and disposes of it. Returns the buffer to push, or NULL. Runs
 * with no lock held. */
typedef GstBuffer *(*GstClconvRetireFunc) (GstClconvJob *job, gpointer data);

typedef struct {
  /*< private >*/
  GstPad *srcpad;
  GstClconvRetireFunc retire;
  gpointer data;

  GMutex lock;
  GCond changed;
  GQueue items;
  guint n_jobs;
  gboolean busy; /* the task has an item */
  gboolean running, flushing, failed;
  GstFlowReturn flow;
  gboolean flow_reported;
} GstClconvFifo;

void gst_clconv_fifo_init (GstClconvFifo *fifo, GstPad *srcpad,
    GstClconvRetireFunc retire, gpointer data);
void gst_clconv_fifo_clear (GstClconvFifo *fifo);

/* For the source pad's activation. Stopping wakes the streaming thread, joins
 * the task, and leaves what is in flight to the next drain. */
gboolean gst_clconv_fifo_start (GstClconvFifo *fifo);
gboolean gst_clconv_fifo_stop (GstClconvFifo *fifo);

/* For the streaming thread. */

/* Waits until fewer than @limit jobs are in flight. Anything but GST_FLOW_OK
 * must be returned upstream. */
GstFlowReturn gst_clconv_fifo_wait_for_room (GstClconvFifo *fifo, guint limit);
void gst_clconv_fifo_add_job (GstClconvFifo *fifo, GstClconvJob *job);

/* Takes @event, and forwards it after the frames before it. */
gboolean gst_clconv_fifo_add_event (GstClconvFifo *fifo, GstEvent *event);

/* Waits until the last push has returned. During a flush or after a stop,
 * frames are dropped instead, but still waited for. */
void gst_clconv_fifo_drain (GstClconvFifo *fifo);

/* Waits for the frames that the flush has dropped, and takes frames again. */
void gst_clconv_fifo_end_flush (GstClconvFifo *fifo);

/* A fatal flow return that upstream has not been given, or GST_FLOW_OK. */
GstFlowReturn gst_clconv_fifo_take_unreported (GstClconvFifo *fifo);

/* For any thread. */

void gst_clconv_fifo_begin_flush (GstClconvFifo *fifo);

/* Takes frames again if downstream's last answer was @flow. */
void gst_clconv_fifo_forgive (GstClconvFifo *fifo, GstFlowReturn flow);

/* No frame leaves from now until the next start. TRUE the first time. */
gboolean gst_clconv_fifo_fail (GstClconvFifo *fifo);
gboolean gst_clconv_fifo_has_failed (GstClconvFifo *fifo);

/* Whether a frame that is done now would be pushed. */
gboolean gst_clconv_fifo_is_flowing (GstClconvFifo *fifo);

G_END_DECLS
