/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvfifo.h"

/* Bounds a stream of nothing but events. */
#define MAX_ITEMS 256

#define LOCKED(fifo) \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = \
      g_mutex_locker_new (&(fifo)->lock)

/* One or the other. */
typedef struct {
  GstClconvJob *job;
  GstEvent *event;
} Item;

void
gst_clconv_fifo_init (GstClconvFifo *fifo, GstPad *srcpad,
    GstClconvRetireFunc retire, gpointer data)
{
  *fifo = (GstClconvFifo){ .srcpad = srcpad, .retire = retire, .data = data };
  g_mutex_init (&fifo->lock);
  g_cond_init (&fifo->changed);
}

void
gst_clconv_fifo_clear (GstClconvFifo *fifo)
{
  g_mutex_clear (&fifo->lock);
  g_cond_clear (&fifo->changed);
}

/* These three need the lock. */

static gboolean
is_interrupted (const GstClconvFifo *fifo)
{
  return fifo->flushing || !fifo->running;
}

static gboolean
is_idle (const GstClconvFifo *fifo)
{
  return fifo->items.length == 0 && !fifo->busy;
}

static GstFlowReturn
current_flow (const GstClconvFifo *fifo)
{
  if (is_interrupted (fifo))
    return GST_FLOW_FLUSHING;
  return fifo->failed ? GST_FLOW_ERROR : fifo->flow;
}

static void
pass_job (GstClconvFifo *fifo, GstClconvJob *job)
{
  GstBuffer *buffer = fifo->retire (job, fifo->data);

  /* The next frame may start while this one is pushed. */
  g_mutex_lock (&fifo->lock);
  fifo->n_jobs--;
  g_cond_broadcast (&fifo->changed);
  g_mutex_unlock (&fifo->lock);
  if (!buffer)
    return;

  GstFlowReturn flow = gst_pad_push (fifo->srcpad, buffer);
  LOCKED (fifo);

  /* Downstream has changed since the frame set out, and the next will suit it.
   */
  if ((flow == GST_FLOW_NOT_LINKED || flow == GST_FLOW_NOT_NEGOTIATED) &&
      gst_pad_needs_reconfigure (fifo->srcpad) &&
      gst_pad_is_linked (fifo->srcpad))
    flow = GST_FLOW_OK;
  fifo->flow = MIN (flow, GST_FLOW_OK);
  fifo->flow_reported = FALSE;
}

static void
pass_event (GstClconvFifo *fifo, GstEvent *event, gboolean interrupted)
{
  if (!interrupted) {
    gst_pad_push_event (fifo->srcpad, event);
    return;
  }

  /* Upstream will not send it again after the flush. */
  if (GST_EVENT_IS_STICKY (event))
    gst_pad_store_sticky_event (fifo->srcpad, event);
  gst_event_unref (event);
}

/* Needs the lock, and lets go of it meanwhile. */
static void
pass_item (GstClconvFifo *fifo)
{
  Item *item = g_queue_pop_head (&fifo->items);
  gboolean interrupted = is_interrupted (fifo);

  fifo->busy = TRUE;
  g_mutex_unlock (&fifo->lock);
  if (item->job)
    pass_job (fifo, item->job);
  else
    pass_event (fifo, item->event, interrupted);
  g_free (item);
  g_mutex_lock (&fifo->lock);
  fifo->busy = FALSE;
  g_cond_broadcast (&fifo->changed);
}

/* The task goes on through a flush: device work cannot be cancelled, and
 * somebody has to wait for it. */
static void
run_task (gpointer data)
{
  GstClconvFifo *fifo = data;
  LOCKED (fifo);

  while (fifo->running) {
    if (fifo->items.length > 0)
      pass_item (fifo);
    else
      g_cond_wait (&fifo->changed, &fifo->lock);
  }
}

gboolean
gst_clconv_fifo_start (GstClconvFifo *fifo)
{
  g_mutex_lock (&fifo->lock);
  fifo->running = TRUE;
  fifo->flushing = fifo->failed = FALSE;
  fifo->flow = GST_FLOW_OK;
  g_mutex_unlock (&fifo->lock);
  return gst_pad_start_task (fifo->srcpad, run_task, fifo, NULL);
}

gboolean
gst_clconv_fifo_stop (GstClconvFifo *fifo)
{
  g_mutex_lock (&fifo->lock);
  fifo->running = FALSE;
  g_cond_broadcast (&fifo->changed);
  g_mutex_unlock (&fifo->lock);
  return gst_pad_stop_task (fifo->srcpad);
}

GstFlowReturn
gst_clconv_fifo_wait_for_room (GstClconvFifo *fifo, guint limit)
{
  LOCKED (fifo);

  while (current_flow (fifo) == GST_FLOW_OK && fifo->n_jobs >= limit)
    g_cond_wait (&fifo->changed, &fifo->lock);
  fifo->flow_reported = TRUE;
  return current_flow (fifo);
}

/* Needs the lock. */
static void
add_item (GstClconvFifo *fifo, Item item)
{
  g_queue_push_tail (&fifo->items, g_memdup2 (&item, sizeof (item)));
  g_cond_broadcast (&fifo->changed);
}

void
gst_clconv_fifo_add_job (GstClconvFifo *fifo, GstClconvJob *job)
{
  LOCKED (fifo);

  fifo->n_jobs++;
  add_item (fifo, (Item){ .job = job });
}

gboolean
gst_clconv_fifo_add_event (GstClconvFifo *fifo, GstEvent *event)
{
  g_mutex_lock (&fifo->lock);
  while (!is_interrupted (fifo) && fifo->items.length >= MAX_ITEMS)
    g_cond_wait (&fifo->changed, &fifo->lock);

  gboolean idle = is_idle (fifo);

  if (!idle)
    add_item (fifo, (Item){ .event = event });
  g_mutex_unlock (&fifo->lock);
  return !idle || gst_pad_push_event (fifo->srcpad, event);
}

void
gst_clconv_fifo_drain (GstClconvFifo *fifo)
{
  LOCKED (fifo);

  while (!is_idle (fifo)) {
    if (fifo->running || fifo->busy)
      g_cond_wait (&fifo->changed, &fifo->lock);
    else
      pass_item (fifo);
  }
}

void
gst_clconv_fifo_begin_flush (GstClconvFifo *fifo)
{
  LOCKED (fifo);

  fifo->flushing = TRUE;
  g_cond_broadcast (&fifo->changed);
}

void
gst_clconv_fifo_end_flush (GstClconvFifo *fifo)
{
  gst_clconv_fifo_drain (fifo);

  LOCKED (fifo);

  fifo->flushing = FALSE;
  fifo->flow = GST_FLOW_OK;
}

GstFlowReturn
gst_clconv_fifo_take_unreported (GstClconvFifo *fifo)
{
  LOCKED (fifo);
  gboolean fatal =
      fifo->flow == GST_FLOW_NOT_LINKED || fifo->flow < GST_FLOW_EOS;

  if (!fatal || fifo->flow_reported || fifo->failed)
    return GST_FLOW_OK;
  fifo->flow_reported = TRUE;
  return fifo->flow;
}

void
gst_clconv_fifo_forgive (GstClconvFifo *fifo, GstFlowReturn flow)
{
  LOCKED (fifo);

  if (fifo->flow == flow)
    fifo->flow = GST_FLOW_OK;
}

gboolean
gst_clconv_fifo_fail (GstClconvFifo *fifo)
{
  LOCKED (fifo);
  gboolean first = !fifo->failed;

  fifo->failed = TRUE;
  g_cond_broadcast (&fifo->changed);
  return first;
}

gboolean
gst_clconv_fifo_has_failed (GstClconvFifo *fifo)
{
  LOCKED (fifo);

  return fifo->failed;
}

gboolean
gst_clconv_fifo_is_flowing (GstClconvFifo *fifo)
{
  LOCKED (fifo);

  return current_flow (fifo) == GST_FLOW_OK;
}
