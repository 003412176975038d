/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clmask
 * @title: clmask
 * @see_also: clconvolve
 *
 * Attaches the pictures on its `mask` pad to the frames on its `sink` pad, as
 * the `GstClconvMaskMeta` that #clconvolve reads. Black covers nothing and
 * white covers all. No frame is copied, and no device is opened.
 *
 * A frame gets the newest mask that is not later than it in running time, or
 * else the first. The last one stays, so a still picture works. In a live
 * pipeline, a frame waits for its mask no longer than the latency.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 clmask name=m ! clconvolve sigma=20 region=outside \
 *     roi-isolate=true ! videoconvert ! autovideosink \
 *     filesrc location=in.mp4 ! decodebin ! m.sink \
 *     filesrc location=matte.png ! pngdec ! m.mask
 * ]|
 * This blurs all but the white part of the picture.
 *
 * Since: 0.2
 */

/* GstAggregator flushes only when all its pads do, but a still or a live mask
 * does not seek with the video. So masks go through a queue of their own, and
 * the parent sees their pad as one that has ended and flushes with the video.
 */

#include "elements/mask/gstclmask.h"

#include "base/gstclconvmaskmeta.h"
#include "elements/mask/gstclconvmaskpad.h"

GST_DEBUG_CATEGORY (gst_clmask_debug);
#define GST_CAT_DEFAULT gst_clmask_debug

/* One waits for its mask, and one on the pad. */
#define FRAMES_HELD 2

/* Time enough for a decodebin to link the mask pad. */
#define LINK_PATIENCE (2 * GST_SECOND)

struct _GstClmask {
  GstAggregator parent;
  GstPad *video_pad;
  GstClconvMaskPad *masks;
  GstClconvMaskQueue *queue; /* that pad's */

  /* For the source pad's task. */
  GstEvent *segment; /* the video's, until the parent has sent one */
  gboolean warned;
};

G_DEFINE_TYPE (GstClmask, gst_clmask, GST_TYPE_AGGREGATOR)
GST_ELEMENT_REGISTER_DEFINE (clmask, "clmask", GST_RANK_NONE, GST_TYPE_CLMASK)

#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_clmask_parent_class)

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE (
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw(ANY)"));
static GstStaticPadTemplate mask_template =
    GST_STATIC_PAD_TEMPLATE ("mask", GST_PAD_SINK, GST_PAD_ALWAYS,
        GST_STATIC_CAPS ("video/x-raw, format=" GST_VIDEO_FORMATS_ALL));
static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw(ANY)"));

/* Takes @event. */
static void
tell_parent_of_masks (GstClmask *self, GstEvent *event)
{
  PARENT_CLASS->sink_event (
      GST_AGGREGATOR (self), GST_AGGREGATOR_PAD (self->masks), event);
}

/* The parent sends its segment only with a frame. */
static gboolean
push_event (GstClmask *self, GstEvent *event)
{
  GstPad *srcpad = GST_AGGREGATOR_SRC_PAD (self);

  if (self->segment)
    gst_pad_push_event (srcpad, g_steal_pointer (&self->segment));
  gst_pad_push_event (srcpad, event);

  /* A refusal would stop the parent without a word; a frame gets the flow. */
  return TRUE;
}

/* NULL unless the pipeline is live, and has a clock. */
static GstClockID
new_deadline (GstClmask *self, GstClconvSpan frame)
{
  GstClockTime latency = gst_aggregator_get_latency (GST_AGGREGATOR (self));
  g_autoptr (GstClock) clock = gst_element_get_clock (GST_ELEMENT (self));

  if (!clock || !GST_CLOCK_TIME_IS_VALID (latency))
    return NULL;
  return gst_clock_new_single_shot_id (clock,
      gst_element_get_base_time (GST_ELEMENT (self)) + MAX (frame.start, 0) +
          latency);
}

/* A frame would wait for ever, without a word. */
static void
warn_if_never_linked (GstClmask *self, GstClconvSpan frame)
{
  g_autoptr (GstClock) clock = gst_system_clock_obtain ();
  GstClockTime limit = gst_clock_get_time (clock) + LINK_PATIENCE;
  g_autoptr (GstSample) mask = NULL;
  GstFlowReturn flow;

  do {
    GstClockID deadline = gst_clock_new_single_shot_id (clock, limit);

    flow = gst_clconv_mask_queue_take (self->queue, frame, deadline, &mask);
    gst_clock_id_unref (deadline);
  } while (flow == GST_CLCONV_FLOW_AGAIN);

  if (flow == GST_FLOW_OK && !mask &&
      !gst_pad_is_linked (GST_PAD (self->masks)))
    GST_ELEMENT_WARNING (self, CORE, PAD,
        ("Nothing is linked to the mask pad, and the video waits for a mask"),
        (NULL));
}

static GstFlowReturn
wait_for_mask (GstClmask *self, GstBuffer *frame, GstSample **mask)
{
  GstClconvSpan span =
      gst_clconv_span_find (&GST_AGGREGATOR_PAD (self->video_pad)->segment,
          GST_BUFFER_PTS (frame), GST_BUFFER_DURATION (frame));
  GstFlowReturn flow;

  if (!gst_pad_is_linked (GST_PAD (self->masks)) &&
      !GST_CLOCK_TIME_IS_VALID (gst_aggregator_get_latency (&self->parent)))
    warn_if_never_linked (self, span);
  do {
    GstClockID deadline = new_deadline (self, span);

    flow = gst_clconv_mask_queue_take (self->queue, span, deadline, mask);
    g_clear_pointer (&deadline, gst_clock_id_unref);
  } while (flow == GST_CLCONV_FLOW_AGAIN);

  if (flow == GST_FLOW_EOS)
    return gst_clconv_mask_pad_fail (
        self->masks, "Its stream ended with no picture");
  if (flow == GST_FLOW_OK && !*mask && !self->warned) {
    self->warned = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("No mask has come in time, so live frames go on without one"),
        ("Raise latency, or have clconvolve hide them with roi-fallback=frame "
         "or region=outside"));
  }
  return flow;
}

/* A pool discards a buffer that comes back while its memory is shared. */
static GstBuffer *
make_writable (GstBuffer *frame)
{
  if (gst_buffer_is_writable (frame) || !frame->pool)
    return gst_buffer_make_writable (frame);

  GstBuffer *copy = gst_buffer_copy (frame);

  gst_buffer_add_parent_buffer_meta (copy, frame);
  gst_buffer_unref (frame);
  return copy;
}

static GstFlowReturn
gst_clmask_aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstClmask *self = GST_CLMASK (aggregator);
  GstAggregatorPad *pad = GST_AGGREGATOR_PAD (self->video_pad);
  g_autoptr (GstBuffer) frame = gst_aggregator_pad_pop_buffer (pad);
  g_autoptr (GstSample) mask = NULL;
  GstFlowReturn flow = GST_FLOW_OK;

  if (!frame) {
    flow = gst_aggregator_pad_is_eos (pad) ? GST_FLOW_EOS : GST_FLOW_OK;
  } else if ((flow = wait_for_mask (self, frame, &mask)) == GST_FLOW_OK) {
    if (mask) {
      frame = make_writable (frame);
      gst_clconv_mask_meta_add (frame, mask);
    }
    gst_clear_event (&self->segment);
    flow = gst_aggregator_finish_buffer (aggregator, g_steal_pointer (&frame));
  }
  if (flow == GST_FLOW_EOS)
    gst_clconv_mask_queue_end_video (self->queue);
  return flow;
}

static gboolean
gst_clmask_sink_event (
    GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GstClmask *self = GST_CLMASK (aggregator);
  const GstSegment *segment;
  GstCaps *caps;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      gst_clconv_mask_queue_flush_video (self->queue, TRUE);
      tell_parent_of_masks (self, gst_event_ref (event));
      break;
    case GST_EVENT_FLUSH_STOP:
      gst_clconv_mask_queue_flush_video (self->queue, FALSE);
      tell_parent_of_masks (self, gst_event_ref (event));
      tell_parent_of_masks (self, gst_event_new_eos ());
      break;
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      gst_aggregator_set_src_caps (aggregator, caps);
      gst_event_unref (event);
      return TRUE;
    case GST_EVENT_SEGMENT:
      gst_event_parse_segment (event, &segment);
      gst_aggregator_update_segment (aggregator, segment);
      gst_event_replace (&self->segment, event);
      break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_EOS:
      break;
    default:
      if (GST_EVENT_IS_SERIALIZED (event))
        return push_event (self, event);
      break;
  }
  return PARENT_CLASS->sink_event (aggregator, pad, event);
}

static gboolean
propose_allocation (GstClmask *self, GstQuery *query)
{
  if (!gst_pad_peer_query (GST_AGGREGATOR_SRC_PAD (self), query))
    return FALSE;

  for (guint i = 0; i < gst_query_get_n_allocation_pools (query); i++) {
    g_autoptr (GstBufferPool) pool = NULL;
    guint size, min, max;

    gst_query_parse_nth_allocation_pool (query, i, &pool, &size, &min, &max);
    min += FRAMES_HELD;
    gst_query_set_nth_allocation_pool (
        query, i, pool, size, max > 0 ? MIN (min, max) : min, max);
  }
  return TRUE;
}

/* The video's caps pass through, and are nothing to do with the masks'. */
static gboolean
answer_caps_query (GstPad *other, GstQuery *query)
{
  g_autoptr (GstCaps) ours = gst_pad_get_pad_template_caps (other);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);

  g_autoptr (GstCaps) theirs = gst_pad_peer_query_caps (other, filter);
  g_autoptr (GstCaps) caps =
      gst_caps_intersect_full (theirs, ours, GST_CAPS_INTERSECT_FIRST);

  gst_query_set_caps_result (query, caps);
  return TRUE;
}

static gboolean
gst_clmask_sink_query (
    GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      return answer_caps_query (aggregator->srcpad, query);
    case GST_QUERY_ALLOCATION:
      return propose_allocation (GST_CLMASK (aggregator), query);
    default:
      return PARENT_CLASS->sink_query (aggregator, pad, query);
  }
}

static gboolean
gst_clmask_src_query (GstAggregator *aggregator, GstQuery *query)
{
  GstClmask *self = GST_CLMASK (aggregator);

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      return answer_caps_query (self->video_pad, query);
    case GST_QUERY_LATENCY: {
      gboolean answered = PARENT_CLASS->src_query (aggregator, query);

      gst_clconv_mask_queue_wake (self->queue);
      return answered;
    }
    case GST_QUERY_ACCEPT_CAPS:
    case GST_QUERY_CONTEXT:
      return PARENT_CLASS->src_query (aggregator, query);
    case GST_QUERY_SCHEDULING:
      gst_query_add_scheduling_mode (query, GST_PAD_MODE_PUSH);
      return TRUE;
    default:
      return gst_pad_peer_query (self->video_pad, query);
  }
}

/* Each stream would go to a key frame of its own, and lose the other. */
static GstEvent *
new_accurate_seek (GstEvent *seek)
{
  const guint snaps = GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SNAP_NEAREST;
  GstEvent *copy = gst_event_copy (seek);
  GstSeekFlags flags;

  gst_event_parse_seek (seek, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  gst_structure_set (gst_event_writable_structure (copy), "flags",
      GST_TYPE_SEEK_FLAGS, (flags & ~snaps) | GST_SEEK_FLAG_ACCURATE, NULL);
  return copy;
}

/* Frames wait until both streams have flushed. */
static gboolean
seek_with_flush (GstClmask *self, GstEvent *seek, gboolean *in_step)
{
  gint64 video_end;

  if (!gst_pad_peer_query_duration (
          self->video_pad, GST_FORMAT_TIME, &video_end))
    video_end = -1;
  gst_clconv_mask_queue_set_seeking (self->queue, TRUE);

  gboolean done = gst_pad_push_event (self->video_pad, gst_event_ref (seek));

  *in_step = !done || gst_clconv_mask_pad_seek (self->masks, seek, video_end);
  gst_clconv_mask_queue_set_seeking (self->queue, FALSE);
  return done;
}

/* Frames must flow, as each source first finishes its push. So the masks go
 * first, and are awaited before any new frame comes. Only a flush undoes an
 * EOS. */
static gboolean
seek_without_flush (GstClmask *self, GstEvent *seek, gboolean *in_step)
{
  gst_clconv_mask_queue_expect_segment (self->queue, TRUE);

  gboolean moved = !GST_PAD_IS_EOS (self->masks) &&
      gst_clconv_mask_pad_seek (self->masks, seek, -1);

  if (!moved)
    gst_clconv_mask_queue_expect_segment (self->queue, FALSE);

  gboolean done = gst_pad_push_event (self->video_pad, gst_event_ref (seek));

  *in_step = done == moved;
  return done;
}

static gboolean
seek (GstClmask *self, GstEvent *event)
{
  gboolean ended, in_step;
  guint64 count = gst_clconv_mask_queue_count (self->queue, &ended);
  GstSeekFlags flags;

  gst_event_parse_seek (event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);

  /* A still picture needs none, and a new rate moves no running time. */
  if ((ended && count == 1) || flags & GST_SEEK_FLAG_INSTANT_RATE_CHANGE)
    return gst_pad_push_event (self->video_pad, event);

  g_autoptr (GstEvent) accurate = new_accurate_seek (event);
  gboolean done = flags & GST_SEEK_FLAG_FLUSH
      ? seek_with_flush (self, accurate, &in_step)
      : seek_without_flush (self, accurate, &in_step);

  gst_event_unref (event);
  if (!in_step && count > 1)
    GST_ELEMENT_WARNING (self, CORE, SEEK,
        ("The masks could not seek with the video, and may no longer fit it"),
        (NULL));
  return done;
}

static gboolean
gst_clmask_src_event (GstAggregator *aggregator, GstEvent *event)
{
  GstClmask *self = GST_CLMASK (aggregator);

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    return seek (self, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_LATENCY)
    gst_pad_push_event (GST_PAD (self->masks), gst_event_ref (event));

  /* QoS too, as a dropped mask would leave a frame with an old one. */
  return gst_pad_push_event (self->video_pad, event);
}

/* Upstream negotiates with downstream, through the queries. */
static gboolean
gst_clmask_negotiate (GstAggregator *aggregator)
{
  return TRUE;
}

static gboolean
gst_clmask_src_activate (
    GstAggregator *aggregator, GstPadMode mode, gboolean active)
{
  gst_clconv_mask_queue_set_running (GST_CLMASK (aggregator)->queue, active);
  return TRUE;
}

static gboolean
gst_clmask_start (GstAggregator *aggregator)
{
  GstClmask *self = GST_CLMASK (aggregator);

  self->warned = FALSE;
  tell_parent_of_masks (self, gst_event_new_eos ());
  return TRUE;
}

static gboolean
gst_clmask_stop (GstAggregator *aggregator)
{
  GstClmask *self = GST_CLMASK (aggregator);

  gst_clconv_mask_pad_reset (self->masks);
  gst_clear_event (&self->segment);
  return TRUE;
}

static GstStateChangeReturn
gst_clmask_change_state (GstElement *element, GstStateChange transition)
{
  /* A frame that waits may have a deadline now. */
  if (transition == GST_STATE_CHANGE_PAUSED_TO_PLAYING)
    gst_clconv_mask_queue_wake (GST_CLMASK (element)->queue);
  return GST_ELEMENT_CLASS (gst_clmask_parent_class)
      ->change_state (element, transition);
}

static GstPad *
add_sink_pad (GstClmask *self, const gchar *name)
{
  GstPad *pad = gst_pad_new_from_template (
      gst_element_get_pad_template (GST_ELEMENT (self), name), name);

  gst_element_add_pad (GST_ELEMENT (self), pad);
  return pad;
}

static void
gst_clmask_init (GstClmask *self)
{
  self->video_pad = add_sink_pad (self, "sink");
  self->masks = GST_CLCONV_MASK_PAD (add_sink_pad (self, "mask"));
  self->queue = gst_clconv_mask_pad_get_queue (self->masks);
}

static void
gst_clmask_class_init (GstClmaskClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  GST_DEBUG_CATEGORY_INIT (
      gst_clmask_debug, "clmask", 0, "the masks' caps, and their times");

  element_class->change_state = gst_clmask_change_state;
  aggregator_class->start = gst_clmask_start;
  aggregator_class->stop = gst_clmask_stop;
  aggregator_class->src_activate = gst_clmask_src_activate;
  aggregator_class->negotiate = gst_clmask_negotiate;
  aggregator_class->sink_event = gst_clmask_sink_event;
  aggregator_class->sink_query = gst_clmask_sink_query;
  aggregator_class->src_event = gst_clmask_src_event;
  aggregator_class->src_query = gst_clmask_src_query;
  aggregator_class->aggregate = gst_clmask_aggregate;

  gst_element_class_add_static_pad_template_with_gtype (
      element_class, &sink_template, GST_TYPE_AGGREGATOR_PAD);
  gst_element_class_add_static_pad_template_with_gtype (
      element_class, &mask_template, GST_TYPE_CLCONV_MASK_PAD);
  gst_element_class_add_static_pad_template_with_gtype (
      element_class, &src_template, GST_TYPE_AGGREGATOR_PAD);
  gst_type_mark_as_plugin_api (GST_TYPE_CLCONV_MASK_PAD, 0);
  gst_element_class_set_static_metadata (element_class, "Mask attacher",
      "Filter/Video", "Attaches masks to video frames, for clconvolve",
      "The gst-clconv contributors");
}
