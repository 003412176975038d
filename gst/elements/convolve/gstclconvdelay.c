/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvdelay.h"

#include <gst/video/video.h>

/* For streams with no frame rate, as other video elements assume. */
#define USUAL_FRAME_DURATION (GST_SECOND / 25)

/* A frame and its note, or an event. */
typedef struct {
  GstBuffer *frame;
  gpointer note;
  GstEvent *event;
} Item;

struct _GstClconvDelay {
  GstPad *pad;
  const GstClconvDelayFuncs *funcs;
  GstPadChainFunction chain;
  GstPadEventFunction event;
  GstPadQueryFunction query;

  /* Under the pad's stream lock. */
  GQueue items; /* the first is a frame */
  guint length, n_frames;
  GstSegment segment; /* of the frames that arrive */

  GstClockTime latency; /* under the pad's object lock */
};

static void
free_item (GstClconvDelay *self, Item *item)
{
  if (item->note)
    self->funcs->free_note (item->note);
  gst_clear_buffer (&item->frame);
  gst_clear_event (&item->event);
  g_free (item);
}

static void
hold (GstClconvDelay *self, Item item)
{
  self->n_frames += item.frame != NULL;
  g_queue_push_tail (&self->items, g_memdup2 (&item, sizeof (item)));
}

/* Passes on all but the last @keep frames, and the events before those. */
static GstFlowReturn
release (GstClconvDelay *self, GstObject *element, guint keep)
{
  GstFlowReturn flow = GST_FLOW_OK;
  Item *item;

  while ((item = g_queue_peek_head (&self->items)) &&
      (item->event || self->n_frames > keep)) {
    g_queue_pop_head (&self->items);
    if (item->event) {
      self->event (self->pad, element, g_steal_pointer (&item->event));
    } else {
      self->n_frames--;
      self->funcs->leave (element, item->note);
      flow = self->chain (self->pad, element, g_steal_pointer (&item->frame));
    }
    free_item (self, item);
  }
  return flow;
}

/* Whether upstream may run out of buffers while @buffer is held. A decoder
 * needs some of its pool for itself, so no limit is known to be enough. */
static gboolean
is_scarce (GstBuffer *buffer)
{
  gpointer state = NULL;
  GstMeta *meta;
  guint limit = 0;

  if (buffer->pool) {
    g_autoptr (GstStructure) config = gst_buffer_pool_get_config (buffer->pool);

    gst_buffer_pool_config_get_params (config, NULL, NULL, NULL, &limit);
  }
  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_PARENT_BUFFER_META_API_TYPE))) {
    if (is_scarce (((GstParentBufferMeta *) meta)->buffer))
      return TRUE;
  }
  return limit > 0;
}

static gboolean
remove_parent (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info->api == GST_PARENT_BUFFER_META_API_TYPE)
    *meta = NULL;
  return TRUE;
}

/* Gives upstream its buffer back, if the frame can be copied. */
static void
make_own (GstBuffer **frame)
{
  GstBuffer *copy = gst_buffer_copy_deep (*frame);

  if (!copy)
    return;
  gst_buffer_foreach_meta (copy, remove_parent, NULL);
  gst_buffer_unref (*frame);
  *frame = copy;
}

static GstFlowReturn
take_frame (GstPad *pad, GstObject *element, GstBuffer *frame)
{
  GstClconvDelay *self = gst_pad_get_element_private (pad);
  gpointer note = self->funcs->arrive (element, frame,
      self->segment.format == GST_FORMAT_TIME
          ? gst_segment_to_stream_time (
                &self->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (frame))
          : GST_CLOCK_TIME_NONE);

  if (self->length > 0 && is_scarce (frame))
    make_own (&frame);
  hold (self, (Item){ .frame = frame, .note = note });
  return release (self, element, self->length);
}

/* Upstream will not send its sticky events again. */
static gboolean
end_flush (GstClconvDelay *self, GstObject *element, GstEvent *event)
{
  gboolean handled = self->event (self->pad, element, event);
  Item *item;

  while ((item = g_queue_pop_head (&self->items))) {
    if (item->event && GST_EVENT_IS_STICKY (item->event) &&
        GST_EVENT_TYPE (item->event) != GST_EVENT_SEGMENT)
      self->event (self->pad, element, g_steal_pointer (&item->event));
    free_item (self, item);
  }
  self->n_frames = 0;
  return handled;
}

static void
set_latency (GstClconvDelay *self, GstObject *element, const GstCaps *caps)
{
  GstClockTime latency = self->length * USUAL_FRAME_DURATION;
  GstVideoInfo info;

  if (gst_video_info_from_caps (&info, caps) && info.fps_n > 0)
    latency = gst_util_uint64_scale_int_ceil (self->length * GST_SECOND,
        info.fps_d, GST_VIDEO_INFO_FIELD_RATE_N (&info));

  GST_OBJECT_LOCK (self->pad);
  gboolean changed = latency != self->latency;

  self->latency = latency;
  GST_OBJECT_UNLOCK (self->pad);
  if (changed)
    gst_element_post_message (
        GST_ELEMENT (element), gst_message_new_latency (element));
}

static void
take_caps (GstClconvDelay *self, GstObject *element, GstEvent *event)
{
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (self->pad);
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (current && gst_caps_is_equal (current, caps))
    return;
  release (self, element, 0);
  set_latency (self, element, caps);
}

static void
end_stream (GstClconvDelay *self, GstObject *element)
{
  GstFlowReturn flow = release (self, element, 0);

  /* No buffer is left to carry it upstream. An error has been posted. */
  if (flow == GST_FLOW_NOT_LINKED ||
      (flow < GST_FLOW_EOS && flow != GST_FLOW_ERROR))
    GST_ELEMENT_FLOW_ERROR (element, flow);
}

static gboolean
take_event (GstPad *pad, GstObject *element, GstEvent *event)
{
  GstClconvDelay *self = gst_pad_get_element_private (pad);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_STOP:
      return end_flush (self, element, event);
    case GST_EVENT_CAPS:
      take_caps (self, element, event);
      break;
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &self->segment);
      break;
    case GST_EVENT_EOS:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_GROUP_DONE:
      end_stream (self, element);
      break;
    default:
      break;
  }
  if (!GST_EVENT_IS_SERIALIZED (event) || self->n_frames == 0)
    return self->event (pad, element, event);
  hold (self, (Item){ .event = event });
  return TRUE;
}

/* No query lets a frame go early, as its ROIs may be yet to come. */
static gboolean
take_query (GstPad *pad, GstObject *element, GstQuery *query)
{
  GstClconvDelay *self = gst_pad_get_element_private (pad);

  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN) {
    for (GList *link = self->items.head; link; link = link->next) {
      Item *item = link->data;

      if (item->frame)
        make_own (&item->frame);
    }
  }
  return self->query (pad, element, query);
}

GstClconvDelay *
gst_clconv_delay_new (GstPad *pad, const GstClconvDelayFuncs *funcs)
{
  GstClconvDelay *self = g_new (GstClconvDelay, 1);

  *self = (GstClconvDelay){ .pad = pad,
    .funcs = funcs,
    .chain = GST_PAD_CHAINFUNC (pad),
    .event = GST_PAD_EVENTFUNC (pad),
    .query = GST_PAD_QUERYFUNC (pad) };
  gst_pad_set_element_private (pad, self);
  gst_pad_set_chain_function (pad, take_frame);
  gst_pad_set_event_function (pad, take_event);
  gst_pad_set_query_function (pad, take_query);
  return self;
}

void
gst_clconv_delay_free (GstClconvDelay *self)
{
  g_free (self);
}

void
gst_clconv_delay_reset (GstClconvDelay *self, guint length)
{
  Item *item;

  while ((item = g_queue_pop_head (&self->items)))
    free_item (self, item);
  self->n_frames = 0;
  self->length = length;
  gst_segment_init (&self->segment, GST_FORMAT_UNDEFINED);

  GST_OBJECT_LOCK (self->pad);
  self->latency = 0;
  GST_OBJECT_UNLOCK (self->pad);
}

void
gst_clconv_delay_add_latency (GstClconvDelay *self, GstQuery *query)
{
  GstClockTime min, max;
  gboolean live;

  GST_OBJECT_LOCK (self->pad);
  GstClockTime latency = self->latency;
  GST_OBJECT_UNLOCK (self->pad);

  gst_query_parse_latency (query, &live, &min, &max);
  gst_query_set_latency (query, live, min + latency,
      GST_CLOCK_TIME_IS_VALID (max) ? max + latency : max);
}
