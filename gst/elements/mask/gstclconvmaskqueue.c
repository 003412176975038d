/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/mask/gstclconvmaskqueue.h"

/* How many masks may wait for frames that have not come. */
#define MAX_AHEAD 4

/* Containers round timestamps, so a mask may start before the last one ends. */
#define ROUNDING (2 * (GstClockTimeDiff) GST_MSECOND)

#define EARLIEST GST_CLOCK_STIME_NONE
#define LATEST G_MAXINT64

#define LOCKED(queue) \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = \
      g_mutex_locker_new (&(queue)->lock)

typedef struct {
  GstSample *mask;
  GstClockTimeDiff start;
} Entry;

struct _GstClconvMaskQueue {
  GMutex lock;
  GCond changed;
  GstClockID deadline; /* that a frame is waiting for */
  gboolean running, failed, seeking, woken;

  GQueue entries;           /* the first is for the latest frame */
  GstSample *flushed;       /* for a seek past the last mask */
  GstClockTimeDiff certain; /* no mask to come starts this early */
  guint64 count;
  gboolean masks_flushing, masks_ended;
  gboolean segment_ended, segment_expected;

  GstClconvSpan frame; /* the latest */
  gboolean video_flushing, video_ended;
};

static GstClockTimeDiff
to_running_time (const GstSegment *segment, GstClockTime time)
{
  guint64 size = 0;
  gint sign =
      gst_segment_to_running_time_full (segment, GST_FORMAT_TIME, time, &size);

  return sign * (GstClockTimeDiff) size;
}

GstClconvSpan
gst_clconv_span_find (
    const GstSegment *segment, GstClockTime pts, GstClockTime duration)
{
  if (segment->format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID (pts))
    return (GstClconvSpan){ GST_CLOCK_STIME_NONE, GST_CLOCK_STIME_NONE };

  GstClockTimeDiff one = to_running_time (segment, pts);
  GstClockTimeDiff other = GST_CLOCK_TIME_IS_VALID (duration)
      ? to_running_time (segment, pts + duration)
      : one;

  /* Backwards, a buffer starts at its end. */
  return (GstClconvSpan){ MIN (one, other), MAX (one, other) };
}

static void
free_entry (gpointer entry)
{
  gst_sample_unref (((Entry *) entry)->mask);
  g_free (entry);
}

/* These need the lock. */

static void
announce (GstClconvMaskQueue *self)
{
  g_cond_broadcast (&self->changed);
  if (self->deadline)
    gst_clock_id_unschedule (self->deadline);
}

static const Entry *
entry_at (GstClconvMaskQueue *self, guint index)
{
  return g_queue_peek_nth (&self->entries, index);
}

static void
drop_superseded (GstClconvMaskQueue *self)
{
  while (self->entries.length > 1 &&
      entry_at (self, 1)->start <= self->frame.start)
    free_entry (g_queue_pop_head (&self->entries));
}

static void
drop_all (GstClconvMaskQueue *self)
{
  g_queue_clear_full (&self->entries, free_entry);
  self->certain = EARLIEST;
}

static GstFlowReturn
find_flow (const GstClconvMaskQueue *self, gboolean flushing)
{
  if (flushing || !self->running)
    return GST_FLOW_FLUSHING;
  return self->failed ? GST_FLOW_ERROR : GST_FLOW_OK;
}

static void
set_ended (GstClconvMaskQueue *self, gboolean ended)
{
  self->masks_ended = ended;
  self->segment_ended = self->segment_expected = FALSE;
}

static gboolean
has_ended (const GstClconvMaskQueue *self)
{
  return self->masks_ended || (self->segment_ended && !self->segment_expected);
}

static gboolean
is_certain (const GstClconvMaskQueue *self)
{
  return has_ended (self) ||
      (self->entries.length > 0 && self->frame.start <= self->certain);
}

/* Returns whether @deadline has passed. */
static gboolean
wait_for_change (GstClconvMaskQueue *self, GstClockID deadline)
{
  if (!deadline) {
    g_cond_wait (&self->changed, &self->lock);
    return FALSE;
  }
  self->deadline = deadline;
  g_mutex_unlock (&self->lock);

  GstClockReturn result = gst_clock_id_wait (deadline, NULL);

  g_mutex_lock (&self->lock);
  self->deadline = NULL;
  return result != GST_CLOCK_UNSCHEDULED;
}

GstClconvMaskQueue *
gst_clconv_mask_queue_new (void)
{
  GstClconvMaskQueue *self = g_new0 (GstClconvMaskQueue, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

void
gst_clconv_mask_queue_free (GstClconvMaskQueue *self)
{
  gst_clconv_mask_queue_set_running (self, FALSE);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self);
}

void
gst_clconv_mask_queue_set_running (GstClconvMaskQueue *self, gboolean running)
{
  LOCKED (self);

  drop_all (self);
  g_clear_pointer (&self->flushed, gst_sample_unref);
  self->running = running;
  self->failed = self->masks_flushing = FALSE;
  set_ended (self, FALSE);
  self->video_flushing = self->video_ended = FALSE;
  self->count = 0;
  self->frame = (GstClconvSpan){ EARLIEST, EARLIEST };
  announce (self);
}

GstFlowReturn
gst_clconv_mask_queue_add (
    GstClconvMaskQueue *self, GstSample *mask, GstClconvSpan span)
{
  g_autoptr (GstSample) owned = mask;
  GstFlowReturn flow;
  LOCKED (self);

  while ((flow = find_flow (self, self->masks_flushing)) == GST_FLOW_OK &&
      !self->video_ended && self->entries.length > MAX_AHEAD &&
      span.start > self->frame.end)
    g_cond_wait (&self->changed, &self->lock);
  if (flow != GST_FLOW_OK)
    return flow;

  /* One with no timestamp serves until the next happens to come. */
  self->certain =
      span.start == EARLIEST ? LATEST : MAX (span.start, span.end - ROUNDING);
  if (mask) {
    Entry entry = { g_steal_pointer (&owned), span.start };

    g_queue_push_tail (&self->entries, g_memdup2 (&entry, sizeof (entry)));
    self->count++;
    drop_superseded (self);
  }
  announce (self);
  return self->video_ended ? GST_FLOW_EOS : GST_FLOW_OK;
}

void
gst_clconv_mask_queue_flush_masks (GstClconvMaskQueue *self, gboolean flushing)
{
  LOCKED (self);

  if (self->entries.length > 0) {
    g_clear_pointer (&self->flushed, gst_sample_unref);
    self->flushed =
        gst_sample_ref (entry_at (self, self->entries.length - 1)->mask);
  }
  drop_all (self);
  self->masks_flushing = flushing;
  set_ended (self, FALSE);
  announce (self);
}

void
gst_clconv_mask_queue_end_masks (GstClconvMaskQueue *self, gboolean ended)
{
  LOCKED (self);

  set_ended (self, ended);
  announce (self);
}

void
gst_clconv_mask_queue_end_segment (GstClconvMaskQueue *self)
{
  LOCKED (self);

  self->segment_ended = TRUE;
  announce (self);
}

void
gst_clconv_mask_queue_expect_segment (
    GstClconvMaskQueue *self, gboolean expected)
{
  LOCKED (self);

  self->segment_expected = expected;
  announce (self);
}

void
gst_clconv_mask_queue_fail (GstClconvMaskQueue *self)
{
  LOCKED (self);

  self->failed = TRUE;
  announce (self);
}

GstFlowReturn
gst_clconv_mask_queue_take (GstClconvMaskQueue *self, GstClconvSpan frame,
    GstClockID deadline, GstSample **mask)
{
  LOCKED (self);

  /* A frame with no timestamp takes the next mask that has come, if any. */
  if (frame.start == EARLIEST && self->entries.length > 0) {
    gboolean moves_on = self->frame.start >= entry_at (self, 0)->start &&
        self->entries.length > 1;

    frame.start = frame.end = entry_at (self, moves_on)->start;
  }
  self->frame = frame;
  drop_superseded (self);
  g_cond_broadcast (&self->changed);

  if (find_flow (self, self->video_flushing) == GST_FLOW_OK &&
      (self->seeking || !is_certain (self))) {
    gboolean is_due =
        !self->woken && wait_for_change (self, self->seeking ? NULL : deadline);

    self->woken = FALSE;
    if (!is_due || self->seeking)
      return GST_CLCONV_FLOW_AGAIN;
  }

  GstFlowReturn flow = find_flow (self, self->video_flushing);

  if (flow != GST_FLOW_OK)
    return flow;
  if (self->entries.length > 0)
    *mask = gst_sample_ref (entry_at (self, 0)->mask);
  else if (has_ended (self) && self->flushed)
    *mask = gst_sample_ref (self->flushed);
  else if (has_ended (self))
    return GST_FLOW_EOS;
  return GST_FLOW_OK;
}

void
gst_clconv_mask_queue_wake (GstClconvMaskQueue *self)
{
  LOCKED (self);

  self->woken = TRUE;
  announce (self);
}

void
gst_clconv_mask_queue_flush_video (GstClconvMaskQueue *self, gboolean flushing)
{
  LOCKED (self);

  self->video_flushing = flushing;
  self->video_ended = FALSE;
  self->frame = (GstClconvSpan){ EARLIEST, EARLIEST };
  announce (self);
}

void
gst_clconv_mask_queue_end_video (GstClconvMaskQueue *self)
{
  LOCKED (self);

  self->video_ended = TRUE;
  announce (self);
}

void
gst_clconv_mask_queue_set_seeking (GstClconvMaskQueue *self, gboolean seeking)
{
  LOCKED (self);

  self->seeking = seeking;
  announce (self);
}

guint64
gst_clconv_mask_queue_count (GstClconvMaskQueue *self, gboolean *ended)
{
  LOCKED (self);

  *ended = has_ended (self);
  return self->count;
}
