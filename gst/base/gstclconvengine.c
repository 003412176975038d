/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvengine.h"

#include "memory/gstclconvdevicememory.h"
#include "memory/gstclconvpool.h"

#define GST_CAT_DEFAULT gst_clconv_memory_debug

enum {
  UPLOAD,
  COMPUTE,
  DOWNLOAD,
  N_STAGES
};

static void
release_queue (gpointer queue)
{
  clReleaseCommandQueue (queue);
}

gboolean
gst_clconv_engine_init (GstClconvEngine *engine, const GstClconvClient *client,
    GstClconvDevice *device, GError **error)
{
  gst_clconv_batch_sweep ();
  *engine = (GstClconvEngine){
    .stream = { .device = g_object_ref (device),
        .kernels = gst_clconv_kernels_new (device) },
    .client = *client,
    .pinned_allocator =
        gst_clconv_pinned_allocator_new (device, client->element, client->fail),
    .queues = g_ptr_array_new_with_free_func (release_queue),
    .profiling = g_strcmp0 (g_getenv ("GST_CLCONV_PROFILE"), "1") == 0,
    .spare_jobs = g_async_queue_new_full ((GDestroyNotify) gst_clconv_job_free),
  };

  /* Each element has its own. Sharing them, or a lock around a frame's
   * commands, makes many elements no faster, and one that is stuck would stop
   * the rest. */
  while (engine->queues->len < N_STAGES) {
    cl_command_queue queue =
        gst_clconv_device_new_queue (device, engine->profiling, error);

    if (!queue)
      return FALSE;
    g_ptr_array_add (engine->queues, queue);
  }
  return TRUE;
}

static void
drop_pool (GstClconvEngine *engine)
{
  if (engine->pool)
    gst_buffer_pool_set_active (engine->pool, FALSE);
  gst_clear_object (&engine->pool);
  gst_clear_object (&engine->allocator);
}

static void
drop_frame_memory (GstClconvEngine *engine)
{
  GstClconvJob *job;

  while ((job = g_async_queue_try_pop (engine->spare_jobs)))
    gst_clconv_job_free (job);
  drop_pool (engine);
}

void
gst_clconv_engine_clear (GstClconvEngine *engine)
{
  if (!engine->stream.device)
    return;

  drop_frame_memory (engine);
  g_ptr_array_unref (engine->queues);
  g_async_queue_unref (engine->spare_jobs);
  gst_object_unref (engine->pinned_allocator);
  gst_clconv_kernels_free (engine->stream.kernels);
  g_object_unref (engine->stream.device);
  *engine = (GstClconvEngine){ 0 };
}

/* Destroying a queue may wait for what is in it, so a stuck batch keeps them.
 */
static void
clear_batch (GstClconvEngine *engine, GstClconvBatch *batch)
{
  if (gst_clconv_batch_is_stuck (batch)) {
    engine->stuck = TRUE;
    gst_clconv_batch_hold (batch, g_ptr_array_ref (engine->queues),
        (GDestroyNotify) g_ptr_array_unref);
  }
  gst_clconv_batch_clear (batch);
}

static gboolean
check_size (const GstClconvStream *stream, GError **error)
{
  const GstClconvDeviceInfo *device = &stream->device->info;
  guint64 size = gst_clconv_layout_place (&stream->layout, NULL, NULL);
  guint64 limit = MIN (device->max_allocation, device->global_memory / 2);

  if (size <= limit)
    return TRUE;
  g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_FRAME,
      "A %dx%d %s frame is too large for %s: it takes %" G_GUINT64_FORMAT
      " bytes, and the limit is %" G_GUINT64_FORMAT,
      stream->info.width, stream->info.height,
      GST_VIDEO_INFO_NAME (&stream->info), device->name, size, limit);
  return FALSE;
}

void
gst_clconv_engine_set_route (GstClconvEngine *engine, GstClconvRoute route)
{
  static const gchar *const reasons[] = {
    "goes to host memory: not all of downstream asks for device memory",
    "goes to host memory: something downstream maps most frames",
    "stays on the device and is downloaded too: downstream is mixed",
    "stays on the device: all of downstream asks for that",
    "stays on the device: the caps name device memory",
  };
  const GstClconvStream *stream = &engine->stream;
  gboolean on_device = route >= GST_CLCONV_ROUTE_BOTH;

  GST_INFO_OBJECT (engine->client.element, "the output %s", reasons[route]);
  engine->route = route;
  if (engine->pool && on_device == engine->output_on_device)
    return;

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&stream->info);

  /* Always our own: tee drops downstream's pools, and theirs are not pinned. */
  drop_pool (engine);
  engine->output_on_device = on_device;
  engine->allocator = on_device
      ? gst_clconv_device_allocator_new (
            stream->device, &stream->info, &stream->layout)
      : gst_object_ref (engine->pinned_allocator);
  engine->pool = gst_clconv_pool_new (engine->allocator, caps, 0);
}

gboolean
gst_clconv_engine_configure (
    GstClconvEngine *engine, GstCaps *caps, GError **error)
{
  GstClconvStream *stream = &engine->stream;
  GstVideoInfo before = stream->info;
  GstClconvBatch batch;

  drop_frame_memory (engine);
  engine->route = GST_CLCONV_ROUTE_HOST;
  if (!gst_video_info_from_caps (&stream->info, caps)) {
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_FRAME,
        "The caps are incomplete, or their frame is too large");
    return FALSE;
  }
  if (!gst_clconv_format_get_layout (&stream->info, &stream->layout, error) ||
      !check_size (stream, error))
    return FALSE;

  /* Only the memory has changed, which subclasses do not see. */
  if (before.finfo && gst_video_info_is_equal (&before, &stream->info))
    return TRUE;

  gst_clconv_batch_init (
      &batch, stream->device, engine->queues->pdata[COMPUTE]);
  engine->client.configure (engine->client.element, stream, &batch);

  gboolean configured = gst_clconv_batch_wait (&batch, stream->device->timeout);

  if (!configured)
    g_propagate_error (error, g_steal_pointer (&batch.error));
  clear_batch (engine, &batch);
  return configured;
}

static gboolean
has_tag (const GstMetaInfo *info, const gchar *tag)
{
  return gst_meta_api_type_has_tag (
      info->api, g_quark_from_static_string (tag));
}

/* The geometry is unchanged, so whatever is not about memory still holds. */
static gboolean
copy_meta (GstBuffer *input, GstMeta **meta, gpointer output)
{
  const GstMetaInfo *info = (*meta)->info;
  GstMetaTransformCopy whole = { FALSE, 0, -1 };

  if (info->transform_func && !has_tag (info, GST_META_TAG_MEMORY_STR) &&
      !has_tag (info, GST_META_TAG_MEMORY_REFERENCE_STR))
    info->transform_func (
        output, *meta, input, _gst_meta_transform_copy, &whole);
  return TRUE;
}

static void
take_new_output (GstClconvEngine *engine, GstClconvJob *job)
{
  if (!engine->pool || !gst_buffer_pool_set_active (engine->pool, TRUE) ||
      gst_buffer_pool_acquire_buffer (engine->pool, &job->output, NULL) !=
          GST_FLOW_OK) {
    g_set_error (&job->batch.error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_DEVICE,
        "Out of memory for an output frame");
    return;
  }
  gst_buffer_copy_into (job->output, job->input,
      GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_foreach_meta (job->input, copy_meta, job->output);
  if (engine->client.writes_frames)
    GST_BUFFER_FLAG_UNSET (job->output, GST_BUFFER_FLAG_GAP);
}

static void
pass_input_on (GstClconvJob *job)
{
  if (gst_buffer_is_writable (job->input)) {
    job->output = job->input;
    return;
  }

  /* A pool discards a buffer that comes back while its memory is shared. */
  job->output = gst_buffer_copy (job->input);
  if (job->input->pool)
    gst_buffer_add_parent_buffer_meta (job->output, job->input);
}

static void
log_ways (GstClconvEngine *engine, const GstClconvJob *job, gboolean passes_on)
{
  const gchar *output_way = passes_on ? "is the input" : job->download.way;

  if (job->upload.way != engine->input_way || output_way != engine->output_way)
    GST_INFO_OBJECT (engine->client.element, "the input %s; the output %s",
        job->upload.way, output_way);
  engine->input_way = job->upload.way;
  engine->output_way = output_way;
}

GstClconvJob *
gst_clconv_engine_submit (
    GstClconvEngine *engine, GstBuffer *input, const GstSegment *segment)
{
  const GstClconvClient *client = &engine->client;
  const GstVideoInfo *info = &engine->stream.info;
  const GstClconvLayout *layout = &engine->stream.layout;
  GstClconvJob *job = g_async_queue_try_pop (engine->spare_jobs);

  if (!job)
    job = gst_clconv_job_new (client->payload_size);

  GstClconvBatch *batch = &job->batch;
  GstClockTime pts = segment->format == GST_FORMAT_TIME ? GST_BUFFER_PTS (input)
                                                        : GST_CLOCK_TIME_NONE;
  gboolean changes_memory =
      engine->output_on_device != gst_clconv_buffer_has_device_memory (input);
  gboolean passes_on = !client->writes_frames && !changes_memory;
  gboolean uploads_to_output =
      !client->writes_frames && changes_memory && engine->output_on_device;

  gst_clconv_batch_init (
      batch, engine->stream.device, engine->queues->pdata[UPLOAD]);
  /* A fault in a kernel ends the whole context on NVIDIA's driver. */
  batch->saves_events = batch->device->info.is_recent_nvidia &&
      !batch->device->zero_copy && !engine->profiling;
  job->input = input;
  job->stream_time = gst_segment_to_stream_time (segment, segment->format, pts);
  job->running_time =
      gst_segment_to_running_time (segment, segment->format, pts);

  if (!passes_on) {
    take_new_output (engine, job);
    gst_clconv_transfer_open (&job->download, batch, info, layout, job->output,
        client->writes_frames || uploads_to_output ? &job->dst : NULL);
  } else {
    pass_input_on (job);
  }
  gst_clconv_transfer_upload (&job->upload, batch, info, layout, input,
      uploads_to_output ? &job->dst : NULL, &job->src);
  job->stage_ends[UPLOAD] = batch->events->len;

  gst_clconv_batch_use_queue (batch, engine->queues->pdata[COMPUTE]);
  if (!batch->error)
    client->enqueue (client->element, &engine->stream, job);
  job->stage_ends[COMPUTE] = batch->events->len;

  /* Statistics alone are not worth the change of queue. */
  if (engine->route <= GST_CLCONV_ROUTE_BOTH)
    gst_clconv_batch_use_queue (batch, engine->queues->pdata[DOWNLOAD]);
  if (job->results_size > 0 && !batch->error)
    gst_clconv_batch_read (batch, job->results.mem, (GstClconvRows){ 0 },
        job->host_results->data, 0, job->results_size, 1);
  gst_clconv_transfer_download (&job->download, batch, layout,
      client->writes_frames ? &job->dst : &job->src);
  if (engine->route == GST_CLCONV_ROUTE_BOTH && !batch->error)
    gst_clconv_buffer_prefetch (job->output, batch);
  job->stage_ends[DOWNLOAD] = batch->events->len;
  gst_clconv_batch_flush (batch);
  if (batch->error)
    return job;
  log_ways (engine, job, passes_on);

  /* Filters that work in place pass the allocation query on, and probes never
   * see it. A map waits for its download; ours overlaps other frames' work. */
  if (engine->route == GST_CLCONV_ROUTE_DEVICE_BY_QUERY &&
      gst_clconv_device_allocator_watch (engine->allocator, job->output))
    gst_clconv_engine_set_route (engine, GST_CLCONV_ROUTE_HOST_AFTER_MAPS);
  return job;
}

gboolean
gst_clconv_engine_wait (GstClconvEngine *engine, GstClconvJob *job)
{
  const GstClconvStream *stream = &engine->stream;

  /* Behind a stuck frame, the in-order queues are stuck too. */
  if (!gst_clconv_batch_wait (&job->batch,
          engine->stuck ? GST_CLCONV_TIMEOUT_WHEN_STUCK
                        : stream->device->timeout))
    return FALSE;

  gst_clconv_transfer_complete (&job->download, &stream->info, &stream->layout);
  if (engine->profiling)
    gst_clconv_job_log_profile (job, engine->client.element);
  return TRUE;
}

void
gst_clconv_engine_recycle (GstClconvEngine *engine, GstClconvJob *job)
{
  if (gst_clconv_batch_is_stuck (&job->batch)) {
    GstClconvBatch batch = job->batch;

    job->batch = (GstClconvBatch){ 0 };
    gst_clconv_batch_hold (&batch, job, (GDestroyNotify) gst_clconv_job_free);
    clear_batch (engine, &batch);
    return;
  }
  gst_clconv_job_reset (job);
  g_async_queue_push (engine->spare_jobs, job);
}
