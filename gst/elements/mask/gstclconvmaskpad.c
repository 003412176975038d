/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/mask/gstclconvmaskpad.h"

#include "elements/mask/gstclconvmatte.h"

GST_DEBUG_CATEGORY_EXTERN (gst_clmask_debug);
#define GST_CAT_DEFAULT gst_clmask_debug

/**
 * GstClconvMaskPad:
 *
 * The `mask` pad of #clmask.
 *
 * Since: 0.2
 */
struct _GstClconvMaskPad {
  GstAggregatorPad parent;
  GstClconvMaskQueue *queue;
  gint is_past; /* atomic: the video has sought beyond the masks' end */

  /* For the streaming thread. */
  GstClconvMatte *matte;
  GstSegment segment;
  gboolean warned;
};

G_DEFINE_TYPE (GstClconvMaskPad, gst_clconv_mask_pad, GST_TYPE_AGGREGATOR_PAD)

GstFlowReturn
gst_clconv_mask_pad_fail (GstClconvMaskPad *self, const gchar *why)
{
  gst_clconv_mask_queue_fail (self->queue);
  GST_ELEMENT_ERROR (GST_PAD_PARENT (self), STREAM, FORMAT,
      ("The mask cannot be read: %s", why), (NULL));
  return GST_FLOW_ERROR;
}

/* A still picture needs none. More would all be read at once, and leave the
 * frames with the last. */
static void
warn_of_no_time (GstClconvMaskPad *self)
{
  gboolean ended;

  if (self->warned || gst_clconv_mask_queue_count (self->queue, &ended) == 0)
    return;
  self->warned = TRUE;
  GST_ELEMENT_WARNING (GST_PAD_PARENT (self), STREAM, FAILED,
      ("The masks have no timestamps, so each frame gets whichever came last. "
       "Give their source a frame rate"),
      (NULL));
}

static GstFlowReturn
take_mask (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstClconvMaskPad *self = GST_CLCONV_MASK_PAD (pad);
  g_autoptr (GError) error = NULL;
  GstClconvSpan span = gst_clconv_span_find (
      &self->segment, GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer));
  GstSample *mask = self->matte
      ? gst_clconv_matte_convert (self->matte, buffer, &error)
      : NULL;

  gst_buffer_unref (buffer);
  if (!mask)
    return gst_clconv_mask_pad_fail (
        self, error ? error->message : "It has no caps");
  if (span.start == GST_CLOCK_STIME_NONE)
    warn_of_no_time (self);
  if (g_atomic_int_get (&self->is_past))
    span = (GstClconvSpan){ G_MININT64 / 2, G_MININT64 / 2 };
  GST_LOG_OBJECT (
      self, "a mask from %" GST_STIME_FORMAT, GST_STIME_ARGS (span.start));
  return gst_clconv_mask_queue_add (self->queue, mask, span);
}

static GstFlowReturn
take_caps (GstClconvMaskPad *self, GstEvent *event)
{
  g_autoptr (GError) error = NULL;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  GST_INFO_OBJECT (self, "mask caps %" GST_PTR_FORMAT, caps);
  g_clear_pointer (&self->matte, gst_clconv_matte_free);
  self->matte = gst_clconv_matte_new (caps, &error);
  return self->matte ? GST_FLOW_OK
                     : gst_clconv_mask_pad_fail (self, error->message);
}

static GstFlowReturn
take_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstClconvMaskPad *self = GST_CLCONV_MASK_PAD (pad);
  g_autoptr (GstEvent) owned = event;
  GstEventType type = GST_EVENT_TYPE (owned);
  GstClockTime pts, duration;

  switch (type) {
    case GST_EVENT_CAPS:
      return take_caps (self, event);
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &self->segment);
      gst_clconv_mask_queue_end_masks (self->queue, FALSE);
      break;
    case GST_EVENT_GAP:
      gst_event_parse_gap (event, &pts, &duration);
      gst_clconv_mask_queue_add (self->queue, NULL,
          gst_clconv_span_find (&self->segment, pts, duration));
      break;
    case GST_EVENT_SEGMENT_DONE:
      gst_clconv_mask_queue_end_segment (self->queue);
      break;
    case GST_EVENT_EOS:
      GST_INFO_OBJECT (self, "the masks have ended; the last one stays");
      gst_clconv_mask_queue_end_masks (self->queue, TRUE);
      break;
    case GST_EVENT_FLUSH_START:
    case GST_EVENT_FLUSH_STOP:
      gst_clconv_mask_queue_flush_masks (
          self->queue, type == GST_EVENT_FLUSH_START);
      break;
    default:
      break;
  }
  return GST_FLOW_OK;
}

static gboolean
answer_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return GST_QUERY_IS_SERIALIZED (query) ||
      gst_pad_query_default (pad, parent, query);
}

/* The queue holds the masks for as long as the video takes, so their source
 * sets no upper limit. */
static GstPadProbeReturn
lift_max_latency (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);
  GstClockTime min;
  gboolean live;

  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY) {
    gst_query_parse_latency (query, &live, &min, NULL);
    gst_query_set_latency (query, live, min, GST_CLOCK_TIME_NONE);
  }
  return GST_PAD_PROBE_OK;
}

/* Beyond their end they would give nothing, so then they go to just before it,
 * and all that come count as past. Not if they end with the video, as the two
 * may have one source. */
gboolean
gst_clconv_mask_pad_seek (
    GstClconvMaskPad *self, GstEvent *seek, gint64 video_end)
{
  gdouble rate;
  GstFormat format;
  GstSeekFlags flags;
  GstSeekType type;
  gint64 start, end;

  gst_event_parse_seek (
      seek, &rate, &format, &flags, &type, &start, NULL, NULL);

  gboolean is_past = rate > 0 && format == GST_FORMAT_TIME &&
      type == GST_SEEK_TYPE_SET && flags & GST_SEEK_FLAG_FLUSH &&
      gst_pad_peer_query_duration (GST_PAD (self), format, &end) && end > 0 &&
      start >= end && end != video_end;

  g_atomic_int_set (&self->is_past, is_past);
  if (gst_pad_push_event (GST_PAD (self),
          is_past ? gst_event_new_seek (1, format, flags, type,
                        MAX (end - GST_SECOND, 0), type, -1)
                  : gst_event_ref (seek)))
    return TRUE;
  g_atomic_int_set (&self->is_past, FALSE);
  return FALSE;
}

GstClconvMaskQueue *
gst_clconv_mask_pad_get_queue (GstClconvMaskPad *self)
{
  return self->queue;
}

void
gst_clconv_mask_pad_reset (GstClconvMaskPad *self)
{
  g_clear_pointer (&self->matte, gst_clconv_matte_free);
  gst_segment_init (&self->segment, GST_FORMAT_UNDEFINED);
  self->warned = FALSE;
  g_atomic_int_set (&self->is_past, FALSE);
}

/* The parent sets its own functions here. */
static void
gst_clconv_mask_pad_constructed (GObject *object)
{
  GstPad *pad = GST_PAD (object);

  G_OBJECT_CLASS (gst_clconv_mask_pad_parent_class)->constructed (object);
  gst_pad_set_chain_function (pad, take_mask);
  gst_pad_set_event_full_function (pad, take_event);
  gst_pad_set_query_function (pad, answer_query);
  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PULL,
      lift_max_latency, NULL, NULL);
}

static void
gst_clconv_mask_pad_finalize (GObject *object)
{
  gst_clconv_mask_queue_free (GST_CLCONV_MASK_PAD (object)->queue);

  G_OBJECT_CLASS (gst_clconv_mask_pad_parent_class)->finalize (object);
}

static void
gst_clconv_mask_pad_init (GstClconvMaskPad *self)
{
  self->queue = gst_clconv_mask_queue_new ();
  gst_clconv_mask_pad_reset (self);
}

static void
gst_clconv_mask_pad_class_init (GstClconvMaskPadClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = gst_clconv_mask_pad_constructed;
  G_OBJECT_CLASS (klass)->finalize = gst_clconv_mask_pad_finalize;
}
