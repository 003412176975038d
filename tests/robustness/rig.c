/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

static GstFlowReturn
receive_frame (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Rig *rig = gst_pad_get_element_private (pad);
  GstFlowReturn flow = GST_FLOW_OK;

  g_atomic_int_set (&rig->entered, TRUE);
  while (g_atomic_int_get (&rig->blocked) && !g_atomic_int_get (&rig->flushing))
    g_usleep (100);
  g_atomic_int_set (&rig->entered, FALSE);

  if (g_atomic_int_get (&rig->flushing))
    flow = GST_FLOW_FLUSHING;
  else if (numbered_from_time (GST_BUFFER_PTS (buffer)) >= rig->refused)
    flow = rig->refusal;

  if (flow == GST_FLOW_OK)
    g_async_queue_push (rig->received, buffer);
  else
    gst_buffer_unref (buffer);
  return flow;
}

static gboolean
receive_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  Rig *rig = gst_pad_get_element_private (pad);
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP)
    g_atomic_int_set (&rig->flushing, type == GST_EVENT_FLUSH_START);
  else if (type != GST_EVENT_STREAM_START)
    g_async_queue_push (rig->received, gst_event_ref (event));
  gst_event_unref (event);
  return TRUE;
}

static gboolean
answer_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  return GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION ||
      GST_QUERY_TYPE (query) == GST_QUERY_DRAIN ||
      gst_pad_query_default (pad, parent, query);
}

static GstBusSyncReply
divert_errors (GstBus *bus, GstMessage *message, gpointer errors)
{
  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_ERROR)
    return GST_BUS_PASS;
  g_async_queue_push (errors, message);
  return GST_BUS_DROP;
}

Rig *
rig_new (const Variant *variant, guint frames_in_flight)
{
  static GstStaticPadTemplate src = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw"));
  static GstStaticPadTemplate sink = GST_STATIC_PAD_TEMPLATE (
      "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw"));
  g_autoptr (GError) error = NULL;
  Rig *rig = g_new0 (Rig, 1);

  rig->element = gst_parse_launch (variant->element, &error);
  fail_if (error != NULL, "%s", error ? error->message : "");
  gst_object_ref_sink (rig->element);
  g_object_set (rig->element, "frames-in-flight", frames_in_flight, NULL);
  rig->shift = variant->shift;
  rig->received =
      g_async_queue_new_full ((GDestroyNotify) gst_mini_object_unref);
  rig->errors = g_async_queue_new_full ((GDestroyNotify) gst_message_unref);
  rig->bus = gst_bus_new ();
  gst_bus_set_sync_handler (rig->bus, divert_errors, rig->errors, NULL);
  gst_element_set_bus (rig->element, rig->bus);
  gst_video_info_set_format (&rig->info, GST_VIDEO_FORMAT_I420, 64, 48);

  rig->src = gst_check_setup_src_pad (rig->element, &src);
  rig->sink = gst_check_setup_sink_pad (rig->element, &sink);
  gst_pad_set_element_private (rig->sink, rig);
  gst_pad_set_chain_function (rig->sink, receive_frame);
  gst_pad_set_event_function (rig->sink, receive_event);
  gst_pad_set_query_function (rig->sink, answer_query);
  return rig;
}

void
rig_free (Rig *rig)
{
  rig_stop (rig, GST_STATE_NULL);
  gst_bus_set_flushing (rig->bus, TRUE);
  g_async_queue_unref (rig->errors);
  gst_check_teardown_src_pad (rig->element);
  gst_check_teardown_sink_pad (rig->element);
  gst_object_unref (rig->element);
  gst_object_unref (rig->bus);
  g_async_queue_unref (rig->received);
  g_free (rig);
}

static gboolean
push_segment (Rig *rig)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  return gst_pad_push_event (rig->src, gst_event_new_segment (&segment));
}

gboolean
rig_try_start (Rig *rig)
{
  g_atomic_int_set (&rig->flushing, FALSE);
  gst_pad_set_active (rig->sink, TRUE);
  if (gst_element_set_state (rig->element, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_SUCCESS)
    return FALSE;

  gst_pad_set_active (rig->src, TRUE);
  gst_pad_push_event (rig->src, gst_event_new_stream_start ("rig"));
  return rig_set_format (rig, GST_VIDEO_INFO_FORMAT (&rig->info),
             rig->info.width, rig->info.height) &&
      push_segment (rig);
}

void
rig_start (Rig *rig)
{
  if (!rig_try_start (rig)) {
    rig_expect_nothing (rig);
    fail ("the element did not start, and posted no error");
  }
}

/* NULL if nothing has come. Segments are passed over unless @wanted. */
static GstMiniObject *
try_pull (Rig *rig, GstEventType wanted)
{
  GstMiniObject *item;

  while ((item = g_async_queue_try_pop (rig->received))) {
    GstEventType type =
        GST_IS_EVENT (item) ? GST_EVENT_TYPE (item) : GST_EVENT_UNKNOWN;
    GstCaps *caps;

    if (type == GST_EVENT_CAPS) {
      gst_event_parse_caps (GST_EVENT (item), &caps);
      fail_unless (gst_video_info_from_caps (&rig->out_info, caps));
    } else if (type != GST_EVENT_SEGMENT || type == wanted) {
      return item;
    }
    gst_mini_object_unref (item);
  }
  return NULL;
}

static void
drop_received (Rig *rig)
{
  GstMiniObject *item;

  while ((item = try_pull (rig, GST_EVENT_UNKNOWN))) {
    /* Not every frame need come out, but those that do must be right. */
    if (GST_IS_BUFFER (item))
      assert_numbered (&rig->out_info, GST_BUFFER (item),
          numbered_from_time (GST_BUFFER_PTS (item)), rig->shift, TRUE);
    gst_mini_object_unref (item);
  }
}

static void
drop_pool (Rig *rig)
{
  if (rig->pool)
    gst_buffer_pool_set_active (rig->pool, FALSE);
  gst_clear_object (&rig->pool);
}

/* From the sink upwards, as a bin does it. */
void
rig_stop (Rig *rig, GstState state)
{
  g_atomic_int_set (&rig->flushing, TRUE);
  gst_pad_set_active (rig->sink, FALSE);
  fail_unless_equals_int (
      gst_element_set_state (rig->element, state), GST_STATE_CHANGE_SUCCESS);
  if (rig->feeder)
    rig_join (rig);
  gst_pad_set_active (rig->src, FALSE);
  drop_pool (rig);
  drop_received (rig);

  /* As a pipeline does. The message that announces the device holds it. */
  gst_bus_set_flushing (rig->bus, state == GST_STATE_NULL);
  gst_bus_set_flushing (rig->bus, FALSE);
}

gboolean
rig_set_format (Rig *rig, GstVideoFormat format, gint width, gint height)
{
  drop_pool (rig);
  gst_video_info_set_format (&rig->info, format, width, height);
  rig->info.fps_n = GST_SECOND / NUMBERED_DURATION;

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->info);

  return gst_pad_push_event (rig->src, gst_event_new_caps (caps));
}

static gboolean
activate_pool (Rig *rig, guint size, guint min, guint max)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->info);
  GstStructure *config = gst_buffer_pool_get_config (rig->pool);

  gst_buffer_pool_config_set_params (config, caps, size, min, max);
  if (!gst_buffer_pool_set_config (rig->pool, config) ||
      !gst_buffer_pool_set_active (rig->pool, TRUE))
    gst_clear_object (&rig->pool);
  return rig->pool != NULL;
}

gboolean
rig_use_offered_pool (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  guint size, min, max;

  drop_pool (rig);
  if (!gst_pad_peer_query (rig->src, query) ||
      gst_query_get_n_allocation_pools (query) == 0)
    return FALSE;
  gst_query_parse_nth_allocation_pool (query, 0, &rig->pool, &size, &min, &max);
  return rig->pool && activate_pool (rig, size, min, max);
}

void
rig_use_own_pool (Rig *rig, guint count)
{
  drop_pool (rig);
  rig->pool = gst_video_buffer_pool_new ();
  fail_unless (activate_pool (rig, rig->info.size, count, count));
}

GstBuffer *
rig_new_frame (Rig *rig, guint number)
{
  GstBuffer *buffer = NULL;

  if (!rig->pool)
    buffer = gst_buffer_new_allocate (NULL, rig->info.size, NULL);
  else if (gst_buffer_pool_acquire_buffer (rig->pool, &buffer, NULL))
    return NULL;
  numbered_fill (&rig->info, buffer, number);
  return buffer;
}

GstFlowReturn
rig_push (Rig *rig, guint number)
{
  GstBuffer *buffer = rig_new_frame (rig, number);

  return buffer ? gst_pad_push (rig->src, buffer) : GST_FLOW_ERROR;
}

void
rig_push_eos (Rig *rig)
{
  gst_pad_push_event (rig->src, gst_event_new_eos ());
}

static gpointer
feed (gpointer data)
{
  Rig *rig = data;
  GstFlowReturn flow = GST_FLOW_OK;

  while (flow == GST_FLOW_OK && rig->feed_next < rig->feed_end)
    flow = rig_push (rig, rig->feed_next++);
  return GINT_TO_POINTER (flow);
}

void
rig_feed (Rig *rig, guint first, guint count)
{
  rig->feed_next = first;
  rig->feed_end = first + count;
  rig->feeder = g_thread_new ("feeder", feed, rig);
}

GstFlowReturn
rig_join (Rig *rig)
{
  return GPOINTER_TO_INT (g_thread_join (g_steal_pointer (&rig->feeder)));
}

void
rig_flush (Rig *rig)
{
  fail_unless (gst_pad_push_event (rig->src, gst_event_new_flush_start ()));
  if (rig->feeder)
    rig_join (rig);
  fail_unless (gst_pad_push_event (rig->src, gst_event_new_flush_stop (TRUE)));
  drop_received (rig);
  fail_unless (push_segment (rig));
}

void
rig_block (Rig *rig, gboolean blocked)
{
  g_atomic_int_set (&rig->blocked, blocked);
}

void
rig_wait_until_blocking (Rig *rig)
{
  WAIT_UNTIL (g_atomic_int_get (&rig->entered));
}

static GstMiniObject *
pull (Rig *rig, GstEventType wanted)
{
  GstMiniObject *item = NULL;

  WAIT_UNTIL ((item = try_pull (rig, wanted)) ||
      (item = g_async_queue_try_pop (rig->errors)));
  return item;
}

GstMiniObject *
rig_pull (Rig *rig)
{
  return pull (rig, GST_EVENT_UNKNOWN);
}

static void
fail_on (GstMiniObject *item, const gchar *expected)
{
  if (GST_IS_MESSAGE (item))
    fail ("expected %s, got the error %s", expected,
        describe_error (GST_MESSAGE (item)));
  else if (GST_IS_EVENT (item))
    fail (
        "expected %s, got the event %s", expected, GST_EVENT_TYPE_NAME (item));
  else
    fail ("expected %s, got frame %u", expected,
        numbered_from_time (GST_BUFFER_PTS (item)));
}

GstBuffer *
rig_pull_frame (Rig *rig, guint number)
{
  GstMiniObject *item = rig_pull (rig);

  if (!GST_IS_BUFFER (item))
    fail_on (item, g_strdup_printf ("frame %u", number));
  assert_numbered (&rig->out_info, GST_BUFFER (item), number, rig->shift, TRUE);
  return GST_BUFFER (item);
}

void
rig_expect_frames (Rig *rig, guint first, guint count)
{
  for (guint i = 0; i < count; i++)
    gst_buffer_unref (rig_pull_frame (rig, first + i));
}

guint32
rig_expect_event (Rig *rig, GstEventType type)
{
  GstMiniObject *item = pull (rig, type);

  if (!GST_IS_EVENT (item) || GST_EVENT_TYPE (item) != type)
    fail_on (item, gst_event_type_get_name (type));

  guint32 seqnum = GST_EVENT_SEQNUM (item);

  gst_mini_object_unref (item);
  return seqnum;
}

gchar *
rig_wait_for_error (Rig *rig)
{
  g_autoptr (GstMessage) message =
      g_async_queue_timeout_pop (rig->errors, PATIENCE);

  fail_unless (message != NULL, "no error was posted");
  return describe_error (message);
}

gboolean
rig_has_error (Rig *rig)
{
  return g_async_queue_length (rig->errors) > 0;
}

void
rig_expect_nothing (Rig *rig)
{
  GstMiniObject *item = try_pull (rig, GST_EVENT_UNKNOWN);

  if (item || (item = g_async_queue_try_pop (rig->errors)))
    fail_on (item, "nothing");
}
