/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvbase.h"

#include "base/gstclconvcaps.h"
#include "base/gstclconvengine.h"
#include "base/gstclconvfifo.h"
#include "base/gstclconvqos.h"
#include "base/gstclconvstatsmeta.h"
#include "memory/gstclconvcontext.h"
#include "memory/gstclconvdevicememory.h"
#include "memory/gstclconvpool.h"

GST_DEBUG_CATEGORY_STATIC (base_debug);
#define GST_CAT_DEFAULT base_debug

#define DEFAULT_DEVICE "auto"
#define DEFAULT_FRAMES_IN_FLIGHT 4
#define MAX_FRAMES_IN_FLIGHT 16

enum {
  PROP_DEVICE = 1,
  PROP_DEVICE_NAME,
  PROP_FRAMES_IN_FLIGHT,
};

/**
 * GstClconvBase:
 *
 * The base class of the elements that work on video frames with OpenCL.
 *
 * Since: 0.1
 */
typedef struct {
  /* Under the object lock. */
  gchar *selector;
  gboolean selector_changed;
  GstClconvDevice *device;
  GstClockTime frame_duration;
  GstClconvQos qos;

  /* Atomic. */
  gint frames_in_flight;

  GstClconvFifo fifo;
  GstClconvEngine engine;
  gboolean downstream_takes_strides;
  guint downstream_holds; /* buffers */
} GstClconvBasePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstClconvBase, gst_clconv_base, GST_TYPE_BASE_TRANSFORM)

#define PRIVATE(object) \
  ((GstClconvBasePrivate *) gst_clconv_base_get_instance_private ( \
      GST_CLCONV_BASE (object)))
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_clconv_base_parent_class)
#define PARENT_ELEMENT_CLASS GST_ELEMENT_CLASS (gst_clconv_base_parent_class)

static void
post_error (GstClconvBase *self, const GError *error)
{
  gint code = error->domain == GST_CLCONV_ERROR ? error->code : -1;

  if (code == GST_CLCONV_ERROR_NO_DEVICE)
    GST_ELEMENT_ERROR (
        self, RESOURCE, NOT_FOUND, ("%s", error->message), (NULL));
  else if (code == GST_CLCONV_ERROR_DEVICE)
    GST_ELEMENT_ERROR (self, RESOURCE, FAILED, ("%s", error->message), (NULL));
  else if (code == GST_CLCONV_ERROR_FRAME)
    GST_ELEMENT_ERROR (self, STREAM, FORMAT, ("%s", error->message), (NULL));
  else
    GST_ELEMENT_ERROR (
        self, RESOURCE, SETTINGS, ("%s", error->message), (NULL));
}

static GstClconvDevice *
ref_device (GstClconvBase *self)
{
  GstClconvDevice *device = NULL;

  GST_OBJECT_LOCK (self);
  g_set_object (&device, PRIVATE (self)->device);
  GST_OBJECT_UNLOCK (self);
  return device;
}

/* Takes @device. */
static void
replace_device (GstClconvBase *self, GstClconvDevice *device)
{
  GST_OBJECT_LOCK (self);
  GstClconvDevice *old = PRIVATE (self)->device;
  PRIVATE (self)->device = device;
  GST_OBJECT_UNLOCK (self);
  g_clear_object (&old);
}

void
gst_clconv_base_fail (GstClconvBase *self, const GError *error)
{
  g_autoptr (GstClconvDevice) device = ref_device (self);

  if (device &&
      g_error_matches (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_DEVICE))
    gst_clconv_device_set_lost (device);
  if (gst_clconv_fifo_fail (&PRIVATE (self)->fifo))
    post_error (self, error);
}

static gboolean
open_device (GstClconvBase *self)
{
  GstClconvBasePrivate *priv = PRIVATE (self);
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (self);
  g_autofree gchar *selector = g_strdup (priv->selector);
  g_autoptr (GstClconvDevice) current = priv->device &&
          !priv->selector_changed && !gst_clconv_device_is_lost (priv->device)
      ? g_object_ref (priv->device)
      : NULL;
  priv->selector_changed = FALSE;
  GST_OBJECT_UNLOCK (self);

  GstClconvDevice *device = gst_clconv_context_open_device (
      GST_ELEMENT (self), selector, current, &error);

  replace_device (self, device);
  if (!device) {
    post_error (self, error);
    return FALSE;
  }
  if (device == current)
    return TRUE;

  /* gst-launch prints only the second text. */
  GST_ELEMENT_INFO (self, RESOURCE, OPEN_READ_WRITE,
      ("Using OpenCL device %s", device->info.name),
      ("Using OpenCL device %s", device->info.name));
  g_object_notify (G_OBJECT (self), "device-name");
  return TRUE;
}

static GstStateChangeReturn
go_to_paused (GstClconvBase *self)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);

  /* The sink pad opens before start() has run, and in a playing pipeline data
   * may be waiting there. */
  GST_PAD_STREAM_LOCK (trans->sinkpad);
  GstStateChangeReturn result = PARENT_ELEMENT_CLASS->change_state (
      GST_ELEMENT (self), GST_STATE_CHANGE_READY_TO_PAUSED);
  GST_PAD_STREAM_UNLOCK (trans->sinkpad);

  /* After a failed start, nothing else would stop what did start. */
  if (result == GST_STATE_CHANGE_FAILURE) {
    gst_pad_set_active (trans->srcpad, FALSE);
    gst_clconv_engine_clear (&PRIVATE (self)->engine);
  }
  return result;
}

static GstStateChangeReturn
gst_clconv_base_change_state (GstElement *element, GstStateChange transition)
{
  GstClconvBase *self = GST_CLCONV_BASE (element);

  /* Twice, in case the device was lost, or changed here or next door. */
  if ((transition == GST_STATE_CHANGE_NULL_TO_READY ||
          transition == GST_STATE_CHANGE_READY_TO_PAUSED) &&
      !open_device (self))
    return GST_STATE_CHANGE_FAILURE;
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED)
    return go_to_paused (self);
  if (transition == GST_STATE_CHANGE_READY_TO_NULL)
    replace_device (self, NULL);
  return PARENT_ELEMENT_CLASS->change_state (element, transition);
}

static gboolean
gst_clconv_base_start (GstBaseTransform *trans)
{
  GstClconvBasePrivate *priv = PRIVATE (trans);
  g_autoptr (GstClconvDevice) device = ref_device (GST_CLCONV_BASE (trans));
  g_autoptr (GError) error = NULL;
  const GstClconvBaseClass *klass = GST_CLCONV_BASE_GET_CLASS (trans);
  GstClconvClient client = { GST_OBJECT (trans), klass->writes_frames,
    klass->payload_size, (GstClconvConfigureFunc) klass->configure,
    (GstClconvEnqueueFunc) klass->enqueue,
    (GstClconvFailFunc) gst_clconv_base_fail };

  priv->downstream_takes_strides = FALSE;
  gst_clconv_qos_reset (&priv->qos, trans);
  if (device && gst_clconv_engine_init (&priv->engine, &client, device, &error))
    return TRUE;
  if (error)
    gst_clconv_base_fail (GST_CLCONV_BASE (trans), error);
  return FALSE;
}

static gboolean
gst_clconv_base_stop (GstBaseTransform *trans)
{
  gst_clconv_fifo_begin_flush (&PRIVATE (trans)->fifo);
  gst_clconv_fifo_end_flush (&PRIVATE (trans)->fifo);
  gst_clconv_engine_clear (&PRIVATE (trans)->engine);
  return TRUE;
}

/* The source pad is deactivated first, so this is early enough to wake a
 * streaming thread that holds the stream lock. */
static gboolean
gst_clconv_base_activate_src (
    GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  GstClconvFifo *fifo = &PRIVATE (parent)->fifo;

  return mode == GST_PAD_MODE_PUSH &&
      (active ? gst_clconv_fifo_start (fifo) : gst_clconv_fifo_stop (fifo));
}

static gboolean
gst_clconv_base_set_caps (
    GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstClconvBase *self = GST_CLCONV_BASE (trans);
  GstClconvBasePrivate *priv = PRIVATE (self);
  const GstVideoInfo *info = &priv->engine.stream.info;
  g_autoptr (GError) error = NULL;

  GST_INFO_OBJECT (self, "input caps %" GST_PTR_FORMAT, incaps);
  GST_INFO_OBJECT (self, "output caps %" GST_PTR_FORMAT, outcaps);
  gst_clconv_fifo_drain (&priv->fifo);
  if (gst_clconv_fifo_has_failed (&priv->fifo))
    return FALSE;
  if (!gst_clconv_engine_configure (&priv->engine, incaps, &error)) {
    gst_clconv_base_fail (self, error);
    return FALSE;
  }

  GST_OBJECT_LOCK (self);
  priv->frame_duration = info->fps_n > 0
      ? gst_util_uint64_scale_int (
            GST_SECOND, info->fps_d, GST_VIDEO_INFO_FIELD_RATE_N (info))
      : 0;
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static GstClconvRoute
choose_route (GstBaseTransform *trans, GstQuery *allocation)
{
  GstCaps *caps;

  gst_query_parse_allocation (allocation, &caps, NULL);
  if (gst_clconv_caps_name_device_memory (caps))
    return GST_CLCONV_ROUTE_DEVICE_BY_CAPS;
  if (gst_query_find_allocation_meta (
          allocation, GST_CLCONV_DEVICE_META_API_TYPE, NULL))
    return GST_CLCONV_ROUTE_DEVICE_BY_QUERY;
  if (gst_query_get_n_allocation_pools (allocation) > 0 ||
      !GST_CLCONV_BASE_GET_CLASS (trans)->writes_frames ||
      PRIVATE (trans)->engine.stream.device->zero_copy)
    return GST_CLCONV_ROUTE_HOST;

  /* No answer, yet caps that list our memory: a tee to one of ours and to a
   * sink that takes anything. Save the upload. */
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (trans->srcpad, NULL);

  return gst_clconv_caps_name_device_memory (wanted) ? GST_CLCONV_ROUTE_BOTH
                                                     : GST_CLCONV_ROUTE_HOST;
}

/* The engine has a pool of its own, which outlasts a renegotiation. */
static gboolean
gst_clconv_base_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  GstClconvBasePrivate *priv = PRIVATE (trans);

  gst_clconv_engine_set_route (&priv->engine, choose_route (trans, query));
  priv->downstream_takes_strides =
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  priv->downstream_holds = 0;
  while (gst_query_get_n_allocation_pools (query) > 0) {
    guint min;

    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min, NULL);
    priv->downstream_holds = MAX (priv->downstream_holds, min);
    gst_query_remove_nth_allocation_pool (query, 0);
  }
  return TRUE;
}

static gboolean
gst_clconv_base_propose_allocation (
    GstBaseTransform *trans, GstQuery *decided, GstQuery *query)
{
  GstClconvBasePrivate *priv = PRIVATE (trans);
  GstAllocator *allocator = priv->engine.pinned_allocator;
  /* Buffers that are passed on as they came must suit downstream too. Only
   * caps rule that out: another route may turn to the host with no query. */
  gboolean passes_on = !GST_CLCONV_BASE_GET_CLASS (trans)->writes_frames &&
      priv->engine.route != GST_CLCONV_ROUTE_DEVICE_BY_CAPS;
  guint held = g_atomic_int_get (&priv->frames_in_flight) + 1 +
      (passes_on ? priv->downstream_holds : 0);
  GstVideoInfo info;
  GstCaps *caps;
  gboolean need_pool;

  gst_query_parse_allocation (query, &caps, &need_pool);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;

  g_autoptr (GstBufferPool) pool =
      need_pool && !gst_clconv_caps_name_device_memory (caps)
      ? gst_clconv_pool_new (allocator, caps, held)
      : NULL;

  gst_query_add_allocation_pool (query, pool, info.size, held, 0);

  /* For decoders that make their own pool. */
  gst_query_add_allocation_param (query, allocator, NULL);

  gst_query_add_allocation_meta (query, GST_CLCONV_DEVICE_META_API_TYPE, NULL);
  if (!passes_on || priv->downstream_takes_strides)
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

void
gst_clconv_base_publish (
    GstClconvBase *self, GstClconvJob *job, GstStructure *stats, gboolean post)
{
  gst_clconv_stats_meta_set (job->output, stats);
  if (post)
    gst_element_post_message (
        GST_ELEMENT (self), gst_message_new_element (GST_OBJECT (self), stats));
  else
    gst_structure_free (stats);
}

static GstBuffer *
retire_job (GstClconvJob *job, gpointer data)
{
  GstClconvBase *self = data;
  GstClconvBasePrivate *priv = PRIVATE (self);
  GstBuffer *output = NULL;

  if (!gst_clconv_engine_wait (&priv->engine, job)) {
    gst_clconv_base_fail (self, job->batch.error);
  } else if (gst_clconv_fifo_is_flowing (&priv->fifo)) {
    if (GST_CLCONV_BASE_GET_CLASS (self)->finish (
            self, &priv->engine.stream, job))
      output = gst_buffer_ref (job->output);
    else
      gst_clconv_fifo_fail (&priv->fifo);
  }

  if (output && GST_CLOCK_TIME_IS_VALID (job->stream_time))
    gst_clconv_qos_set_position (&priv->qos, GST_BASE_TRANSFORM (self),
        job->stream_time +
            (GST_BUFFER_DURATION_IS_VALID (output)
                    ? GST_BUFFER_DURATION (output)
                    : 0));
  gst_clconv_engine_recycle (&priv->engine, job);
  return output;
}

static GstFlowReturn
gst_clconv_base_submit_input_buffer (
    GstBaseTransform *trans, gboolean is_discont, GstBuffer *input)
{
  GstClconvBasePrivate *priv = PRIVATE (trans);
  GstFlowReturn flow = gst_clconv_fifo_wait_for_room (
      &priv->fifo, g_atomic_int_get (&priv->frames_in_flight));

  /* The parent is about to renegotiate, which must not overtake any frame. */
  if (flow == GST_FLOW_OK && gst_pad_needs_reconfigure (trans->srcpad)) {
    gst_clconv_fifo_drain (&priv->fifo);
    flow = gst_clconv_fifo_wait_for_room (&priv->fifo, 1);
  }
  if (flow == GST_FLOW_OK)
    return PARENT_CLASS->submit_input_buffer (trans, is_discont, input);
  gst_buffer_unref (input);
  return flow;
}

/* Gives no output: the FIFO's task pushes it. */
static GstFlowReturn
gst_clconv_base_generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstClconvBasePrivate *priv = PRIVATE (trans);
  g_autoptr (GstBuffer) input = g_steal_pointer (&trans->queued_buf);
  gboolean discont;

  *output = NULL;
  if (!input || !gst_clconv_qos_admit (&priv->qos, trans, input, &discont))
    return GST_FLOW_OK;

  GstClconvJob *job = gst_clconv_engine_submit (
      &priv->engine, g_steal_pointer (&input), &trans->segment);
  gboolean failed = job->batch.error != NULL;

  if (discont && !failed)
    GST_BUFFER_FLAG_SET (job->output, GST_BUFFER_FLAG_DISCONT);
  gst_clconv_fifo_add_job (&priv->fifo, job);
  if (!failed)
    return GST_FLOW_OK;

  /* The frames before it leave first, and then its error is posted. */
  gst_clconv_fifo_drain (&priv->fifo);
  return GST_FLOW_ERROR;
}

/* Never called. Without it the parent would take the element for a passthrough.
 */
static GstFlowReturn
gst_clconv_base_transform (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  g_return_val_if_reached (GST_FLOW_NOT_SUPPORTED);
}

static void
end_stream (GstClconvBase *self)
{
  GstClconvBaseClass *klass = GST_CLCONV_BASE_GET_CLASS (self);
  GstFlowReturn flow = gst_clconv_fifo_take_unreported (&PRIVATE (self)->fifo);

  /* No buffer is left to carry it upstream. */
  if (flow != GST_FLOW_OK)
    GST_ELEMENT_FLOW_ERROR (self, flow);
  if (klass->eos)
    klass->eos (self);
}

static gboolean
handle_event (GstBaseTransform *trans, GstEvent *event)
{
  GstClconvBase *self = GST_CLCONV_BASE (trans);
  GstClconvBaseClass *klass = GST_CLCONV_BASE_GET_CLASS (self);
  GstClconvBasePrivate *priv = PRIVATE (self);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      gst_clconv_fifo_begin_flush (&priv->fifo);
      break;
    case GST_EVENT_FLUSH_STOP:
      gst_clconv_fifo_end_flush (&priv->fifo);
      gst_clconv_qos_reset (&priv->qos, trans);
      if (klass->flush)
        klass->flush (self);
      break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_CAPS:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_EOS:
      gst_clconv_fifo_drain (&priv->fifo);
      if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
        end_stream (self);
      else if (GST_EVENT_TYPE (event) != GST_EVENT_CAPS)
        gst_clconv_fifo_forgive (&priv->fifo, GST_FLOW_EOS);
      break;
    default:
      if (GST_EVENT_IS_SERIALIZED (event))
        return gst_clconv_fifo_add_event (&priv->fifo, event);
      break;
  }
  return PARENT_CLASS->sink_event (trans, event);
}

/* A stop deactivates the source pad first, and then waits for the device. A
 * sticky event refused meanwhile would be an error upstream; the next buffer
 * gets GST_FLOW_FLUSHING instead. */
static gboolean
gst_clconv_base_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  gboolean sticky = GST_EVENT_IS_STICKY (event) != 0;

  return handle_event (trans, event) ||
      (sticky && !gst_pad_is_active (trans->srcpad));
}

static gboolean
gst_clconv_base_src_event (GstBaseTransform *trans, GstEvent *event)
{
  GstClconvBasePrivate *priv = PRIVATE (trans);

  /* Past the parent, which would drop frames too, but miscount them. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS) {
    gst_clconv_qos_take_event (&priv->qos, trans, event);
    return gst_pad_push_event (trans->sinkpad, event);
  }
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE) {
    gst_clconv_fifo_forgive (&priv->fifo, GST_FLOW_NOT_LINKED);
    gst_clconv_fifo_forgive (&priv->fifo, GST_FLOW_NOT_NEGOTIATED);
    gst_clconv_fifo_forgive (&priv->fifo, GST_FLOW_FLUSHING);
  }
  return PARENT_CLASS->src_event (trans, event);
}

/* No frame waits for a later one, so the minimum stands; those in flight add
 * to what the pipeline can buffer. */
static void
add_latency (GstClconvBase *self, GstQuery *query)
{
  GstClconvBasePrivate *priv = PRIVATE (self);
  GstClockTime min, max;
  gboolean live;

  gst_query_parse_latency (query, &live, &min, &max);
  GST_OBJECT_LOCK (self);
  if (GST_CLOCK_TIME_IS_VALID (max))
    max += priv->frame_duration * g_atomic_int_get (&priv->frames_in_flight);
  GST_OBJECT_UNLOCK (self);
  gst_query_set_latency (query, live, min, max);
}

static gboolean
gst_clconv_base_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstClconvBase *self = GST_CLCONV_BASE (trans);
  GstClconvBasePrivate *priv = PRIVATE (self);

  if (direction == GST_PAD_SINK && GST_QUERY_IS_SERIALIZED (query)) {
    /* Queries, unlike buffers and events, still come after a stop. */
    if (!gst_pad_is_active (trans->sinkpad))
      return FALSE;
    gst_clconv_fifo_drain (&priv->fifo);
  }

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CONTEXT: {
      g_autoptr (GstClconvDevice) device = ref_device (self);
      g_autofree gchar *selector = NULL;

      g_object_get (self, "device", &selector, NULL);
      if (gst_clconv_context_answer (query, selector, device))
        return TRUE;
      break;
    }
    case GST_QUERY_ALLOCATION:
      /* tee asks a new branch before it sends the caps, and only then. */
      if (direction == GST_PAD_SINK &&
          !gst_pad_has_current_caps (trans->sinkpad))
        return gst_clconv_base_propose_allocation (trans, NULL, query);
      break;
    case GST_QUERY_SCHEDULING:
      gst_query_add_scheduling_mode (query, GST_PAD_MODE_PUSH);
      return TRUE;
    case GST_QUERY_POSITION:
      return gst_clconv_qos_answer_position (&priv->qos, trans, query) ||
          gst_pad_peer_query (
              direction == GST_PAD_SRC ? trans->sinkpad : trans->srcpad, query);
    case GST_QUERY_LATENCY:
      if (!PARENT_CLASS->query (trans, direction, query))
        return FALSE;
      add_latency (self, query);
      return TRUE;
    default:
      break;
  }
  return PARENT_CLASS->query (trans, direction, query);
}

static void
gst_clconv_base_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClconvBasePrivate *priv = PRIVATE (object);

  switch (id) {
    case PROP_DEVICE:
      GST_OBJECT_LOCK (object);
      g_free (priv->selector);
      priv->selector = g_value_dup_string (value);
      priv->selector_changed = TRUE;
      GST_OBJECT_UNLOCK (object);
      break;
    case PROP_FRAMES_IN_FLIGHT:
      g_atomic_int_set (&priv->frames_in_flight, g_value_get_uint (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
      break;
  }
}

static void
gst_clconv_base_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClconvBasePrivate *priv = PRIVATE (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICE:
      g_value_set_string (value, priv->selector);
      break;
    case PROP_DEVICE_NAME:
      g_value_set_string (value, priv->device ? priv->device->info.name : NULL);
      break;
    case PROP_FRAMES_IN_FLIGHT:
      g_value_set_uint (value, g_atomic_int_get (&priv->frames_in_flight));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
      break;
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_clconv_base_finalize (GObject *object)
{
  GstClconvBasePrivate *priv = PRIVATE (object);

  gst_clconv_fifo_clear (&priv->fifo);
  g_clear_object (&priv->device);
  g_free (priv->selector);

  G_OBJECT_CLASS (gst_clconv_base_parent_class)->finalize (object);
}

static void
gst_clconv_base_init (GstClconvBase *self)
{
  GstClconvBasePrivate *priv = PRIVATE (self);
  GstPad *srcpad = GST_BASE_TRANSFORM_SRC_PAD (self);

  priv->selector = g_strdup (DEFAULT_DEVICE);
  priv->frames_in_flight = DEFAULT_FRAMES_IN_FLIGHT;
  gst_clconv_qos_reset (&priv->qos, GST_BASE_TRANSFORM (self));
  gst_clconv_fifo_init (&priv->fifo, srcpad, retire_job, self);
  gst_pad_set_activatemode_function (srcpad, gst_clconv_base_activate_src);
  /* Or a memory feature named downstream would spread to our input. */
  gst_base_transform_set_prefer_passthrough (GST_BASE_TRANSFORM (self), FALSE);
}

static void
gst_clconv_base_class_init (GstClconvBaseClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  GST_DEBUG_CATEGORY_INIT (base_debug, "clconvbase", 0, "each stream's caps");
  object_class->set_property = gst_clconv_base_set_property;
  object_class->get_property = gst_clconv_base_get_property;
  object_class->finalize = gst_clconv_base_finalize;
  element_class->change_state = gst_clconv_base_change_state;
  trans_class->start = gst_clconv_base_start;
  trans_class->stop = gst_clconv_base_stop;
  trans_class->set_caps = gst_clconv_base_set_caps;
  trans_class->decide_allocation = gst_clconv_base_decide_allocation;
  trans_class->propose_allocation = gst_clconv_base_propose_allocation;
  trans_class->submit_input_buffer = gst_clconv_base_submit_input_buffer;
  trans_class->generate_output = gst_clconv_base_generate_output;
  trans_class->transform = gst_clconv_base_transform;
  trans_class->sink_event = gst_clconv_base_sink_event;
  trans_class->src_event = gst_clconv_base_src_event;
  trans_class->query = gst_clconv_base_query;
  gst_clconv_caps_install (trans_class);

  /**
   * GstClconvBase:device:
   *
   * The OpenCL device: `auto`, `gpu`, `cpu`, an index that `clconv-info`
   * lists, or part of a name. `auto` follows a neighbour that names a device,
   * or else the rest of the pipeline, or else takes the best. The variable
   * `GST_CLCONV_DEVICE` replaces `auto`.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, PROP_DEVICE,
      g_param_spec_string ("device", "Device",
          "auto (the best GPU, else the CPU), gpu, cpu, an index or part of a "
          "name; GST_CLCONV_DEVICE replaces auto",
          DEFAULT_DEVICE,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));

  /**
   * GstClconvBase:device-name:
   *
   * The name of the device in use, or %NULL in the NULL state.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "Device name",
          "The name of the device, once it is open", NULL,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  /**
   * GstClconvBase:frames-in-flight:
   *
   * How many frames may be on their way through the device. More let transfers
   * overlap kernels, and take more memory. No frame waits for a later one, so
   * the minimum latency stays the same.
   *
   * Since: 0.1
   */
  g_object_class_install_property (object_class, PROP_FRAMES_IN_FLIGHT,
      g_param_spec_uint ("frames-in-flight", "Frames in flight",
          "How many frames may be on their way through the device", 1,
          MAX_FRAMES_IN_FLIGHT, DEFAULT_FRAMES_IN_FLIGHT,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_PLAYING));

  gst_type_mark_as_plugin_api (GST_TYPE_CLCONV_BASE, 0);
}
