/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvbatch.h"

/* Polling sleeps for an eighth of the time waited so far, within these
 * microseconds. Drivers' own waits spin a core, and cannot time out. */
#define MIN_SLEEP 20
#define MAX_SLEEP 2000

/* Commands behind a failed one may never end, so they get no longer. */
#define TIMEOUT_AFTER_FAILURE G_TIME_SPAN_SECOND

/* The last three arguments of every clEnqueue call. */
#define EVENTS(batch, event) WAIT_LIST (batch), &(event)
#define WAIT_LIST(batch) \
  must_wait (batch), must_wait (batch) ? last_event (batch) : NULL

/* Does nothing once the batch has failed. */
#define ENQUEUE(batch, what, function, ...) \
  G_STMT_START \
  { \
    cl_event event = NULL; \
    if (!(batch)->error) \
      record (batch, \
          function ((batch)->queue, __VA_ARGS__, EVENTS (batch, event)), what, \
          &event); \
  } \
  G_STMT_END

/* So many launches and one more share a deadline. */
#define MAX_UNMARKED 3

typedef struct {
  gpointer data;
  GDestroyNotify release;
} Held;

static GMutex stuck_lock;
static GSList *stuck_batches;

static void
release_held (gpointer element)
{
  const Held *held = element;

  held->release (held->data);
}

static void
release_event (gpointer event)
{
  clReleaseEvent (event);
}

void
gst_clconv_batch_init (
    GstClconvBatch *batch, GstClconvDevice *device, cl_command_queue queue)
{
  *batch = (GstClconvBatch){
    .device = device,
    .queue = queue,
    .events = g_ptr_array_new_with_free_func (release_event),
    .held = g_array_new (FALSE, FALSE, sizeof (Held)),
  };
  g_array_set_clear_func (batch->held, release_held);
}

void
gst_clconv_batch_hold (
    GstClconvBatch *batch, gpointer data, GDestroyNotify release)
{
  g_array_append_vals (batch->held, &(Held){ data, release }, 1);
}

void
gst_clconv_batch_clear (GstClconvBatch *batch)
{
  g_clear_error (&batch->error);
  if (gst_clconv_batch_is_stuck (batch)) {
    /* Destroying a context may wait for what runs in it. */
    if (batch->device)
      gst_clconv_batch_hold (batch,
          g_object_ref (g_steal_pointer (&batch->device)), g_object_unref);
    g_mutex_lock (&stuck_lock);
    stuck_batches =
        g_slist_prepend (stuck_batches, g_memdup2 (batch, sizeof (*batch)));
    g_mutex_unlock (&stuck_lock);
    batch->events = NULL;
    batch->held = NULL;
  }
  g_clear_pointer (&batch->events, g_ptr_array_unref);
  g_clear_pointer (&batch->held, g_array_unref);
}

static cl_uint
must_wait (const GstClconvBatch *batch)
{
  return batch->flushed && batch->events->len > 0;
}

static const cl_event *
last_event (const GstClconvBatch *batch)
{
  return (const cl_event *) &batch->events->pdata[batch->events->len - 1];
}

static void
record (GstClconvBatch *batch, cl_int status, const gchar *what,
    const cl_event *event)
{
  if (!gst_clconv_check (status, what, &batch->error))
    return;
  if (*event)
    g_ptr_array_add (batch->events, *event);
  batch->n_unmarked = *event ? 0 : batch->n_unmarked + 1;
  batch->flushed = FALSE;
}

void
gst_clconv_batch_flush (GstClconvBatch *batch)
{
  if (batch->n_unmarked > 0 && !batch->error) {
    cl_event event = NULL;
    cl_int status = clEnqueueMarkerWithWaitList (batch->queue, 0, NULL, &event);

    record (batch, status, "clEnqueueMarkerWithWaitList", &event);
  }
  if (batch->events->len > 0 && !batch->flushed)
    batch->flushed =
        gst_clconv_check (clFlush (batch->queue), "clFlush", &batch->error);
}

void
gst_clconv_batch_use_queue (GstClconvBatch *batch, cl_command_queue queue)
{
  gst_clconv_batch_flush (batch);
  if (!batch->error)
    batch->queue = queue;
}

void
gst_clconv_batch_launch (GstClconvBatch *batch, const GstClconvKernel *kernel,
    GstClconvSize groups, GstClconvSize group, const GstClconvArg *args,
    guint n_args)
{
  const gsize local[] = { MAX (group.x, 1), MAX (group.y, 1),
    MAX (group.z, 1) };
  const gsize global[] = { MAX (groups.x, 1) * local[0],
    MAX (groups.y, 1) * local[1], MAX (groups.z, 1) * local[2] };
  cl_event event = NULL;

  for (guint i = 0; i < n_args && !batch->error; i++)
    gst_clconv_check (
        clSetKernelArg (kernel->handle, i, args[i].size, args[i].value),
        "clSetKernelArg", &batch->error);
  if (batch->error)
    return;

  gboolean marked = !batch->saves_events || batch->n_unmarked == MAX_UNMARKED;
  cl_int status = clEnqueueNDRangeKernel (batch->queue, kernel->handle, 3, NULL,
      global, local, WAIT_LIST (batch), marked ? &event : NULL);

  record (batch, status, "clEnqueueNDRangeKernel", &event);
}

/* Some drivers check that an origin's x lies within the pitch. */
#define ORIGIN(rows) \
  ((const gsize[]){ \
      (rows).offset % (rows).pitch, (rows).offset / (rows).pitch, 0 })
#define REGION(width, rows) ((const gsize[]){ width, rows, 1 })

static const gsize no_offset[3];

void
gst_clconv_batch_write (GstClconvBatch *batch, cl_mem buffer, GstClconvRows to,
    gconstpointer host, gsize host_pitch, gsize width, gsize rows)
{
  if (rows == 1 || host_pitch == to.pitch)
    ENQUEUE (batch, "Writing to the device", clEnqueueWriteBuffer, buffer,
        CL_FALSE, to.offset, (rows - 1) * to.pitch + width, host);
  else
    ENQUEUE (batch, "Writing to the device", clEnqueueWriteBufferRect, buffer,
        CL_FALSE, ORIGIN (to), no_offset, REGION (width, rows), to.pitch, 0,
        host_pitch, 0, host);
}

void
gst_clconv_batch_read (GstClconvBatch *batch, cl_mem buffer, GstClconvRows from,
    gpointer host, gsize host_pitch, gsize width, gsize rows)
{
  if (rows == 1 || host_pitch == from.pitch)
    ENQUEUE (batch, "Reading from the device", clEnqueueReadBuffer, buffer,
        CL_FALSE, from.offset, (rows - 1) * from.pitch + width, host);
  else
    ENQUEUE (batch, "Reading from the device", clEnqueueReadBufferRect, buffer,
        CL_FALSE, ORIGIN (from), no_offset, REGION (width, rows), from.pitch, 0,
        host_pitch, 0, host);
}

void
gst_clconv_batch_copy (GstClconvBatch *batch, cl_mem source, GstClconvRows from,
    cl_mem target, GstClconvRows to, gsize width, gsize rows)
{
  /* NVIDIA's driver wants a rectangle's last row to have a whole pitch of
   * buffer, which a field's or a window's may not, so it goes by itself. */
  gsize above = from.pitch == width && to.pitch == width ? 0 : rows - 1;

  if (above > 0)
    ENQUEUE (batch, "Copying on the device", clEnqueueCopyBufferRect, source,
        target, ORIGIN (from), ORIGIN (to), REGION (width, above), from.pitch,
        0, to.pitch, 0);
  ENQUEUE (batch, "Copying on the device", clEnqueueCopyBuffer, source, target,
      from.offset + above * from.pitch, to.offset + above * to.pitch,
      width * (rows - above));
}

void
gst_clconv_batch_write_bytes (
    GstClconvBatch *batch, cl_mem buffer, GBytes *bytes)
{
  gst_clconv_batch_hold (
      batch, g_bytes_ref (bytes), (GDestroyNotify) g_bytes_unref);
  gst_clconv_batch_write (batch, buffer, (GstClconvRows){ 0 },
      g_bytes_get_data (bytes, NULL), 0, g_bytes_get_size (bytes), 1);
}

void
gst_clconv_batch_zero (
    GstClconvBatch *batch, cl_mem buffer, gsize offset, gsize size)
{
  static const cl_uint zero = 0;

  ENQUEUE (batch, "clEnqueueFillBuffer", clEnqueueFillBuffer, buffer, &zero,
      sizeof (zero), offset, size);
}

gpointer
gst_clconv_batch_map (GstClconvBatch *batch, cl_mem buffer, gsize size)
{
  cl_event event = NULL;
  cl_int status;

  if (batch->error)
    return NULL;

  gpointer host = clEnqueueMapBuffer (batch->queue, buffer, CL_FALSE,
      CL_MAP_WRITE_INVALIDATE_REGION, 0, size, EVENTS (batch, event), &status);
  record (batch, status, "clEnqueueMapBuffer", &event);
  return host;
}

cl_mem
gst_clconv_batch_reserve (
    GstClconvBatch *batch, GstClconvScratch *scratch, gsize size)
{
  if (batch->error || size <= scratch->size)
    return scratch->mem;

  /* A need that creeps up must not allocate on every frame. */
  size = MAX (size,
      MIN (scratch->size + scratch->size / 2,
          batch->device->info.max_allocation));
  gst_clconv_scratch_clear (scratch);
  scratch->mem = gst_clconv_device_new_buffer (
      batch->device, CL_MEM_READ_WRITE, size, NULL, &batch->error);
  scratch->size = scratch->mem ? size : 0;
  return scratch->mem;
}

void
gst_clconv_scratch_clear (GstClconvScratch *scratch)
{
  g_clear_pointer (&scratch->mem, clReleaseMemObject);
  scratch->size = 0;
}

/* Whether the oldest unfinished command has ended, well or not. */
static gboolean
next_has_ended (GstClconvBatch *batch)
{
  cl_int state = CL_QUEUED;
  cl_int status = clGetEventInfo (batch->events->pdata[batch->n_finished],
      CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof (state), &state, NULL);

  if (!gst_clconv_check (status, "clGetEventInfo", &batch->error) ||
      state > CL_COMPLETE)
    return FALSE;
  gst_clconv_check (state, "A command on the device", &batch->error);
  return TRUE;
}

/* Whether it does so in time. */
static gboolean
poll_next (GstClconvBatch *batch, gint64 timeout)
{
  gint64 start = g_get_monotonic_time (), waited = 0;

  while (waited < timeout) {
    if (next_has_ended (batch))
      return TRUE;

    gint64 before = g_get_monotonic_time ();

    g_usleep (CLAMP ((before - start) / 8, MIN_SLEEP, MAX_SLEEP));
    /* Time for which the process was stopped is not the device's. */
    waited += MIN (g_get_monotonic_time () - before, 100 * MAX_SLEEP);
  }

  if (!batch->error)
    g_set_error (&batch->error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_DEVICE,
        "The OpenCL device did not finish a command within %" G_GINT64_FORMAT
        " ms (GST_CLCONV_TIMEOUT)",
        timeout / G_TIME_SPAN_MILLISECOND);
  return FALSE;
}

gboolean
gst_clconv_batch_wait (GstClconvBatch *batch, gint64 timeout)
{
  gboolean failed_before = batch->error != NULL;

  gst_clconv_batch_flush (batch);
  while (gst_clconv_batch_is_stuck (batch) && poll_next (batch, timeout)) {
    batch->n_finished++;
    if (batch->error && !failed_before)
      timeout = MIN (timeout, TIMEOUT_AFTER_FAILURE);
  }

  /* It returns at once. Polling alone does not promise other queues the data.
   */
  if (!batch->error && batch->events->len > 0)
    gst_clconv_check (clWaitForEvents (1, last_event (batch)),
        "clWaitForEvents", &batch->error);
  return batch->error == NULL;
}

gboolean
gst_clconv_batch_wait_for_service (GstClconvBatch *batch)
{
  GstClconvDevice *device = batch->device;
  gboolean done = gst_clconv_batch_wait (batch,
      g_atomic_int_get (&device->service_stuck) ? GST_CLCONV_TIMEOUT_WHEN_STUCK
                                                : device->timeout);

  if (gst_clconv_batch_is_stuck (batch)) {
    g_atomic_int_set (&device->service_stuck, TRUE);
    gst_clconv_device_set_lost (device);
  }
  return done;
}

void
gst_clconv_batch_sweep (void)
{
  g_mutex_lock (&stuck_lock);
  g_autoptr (GSList) batches = g_steal_pointer (&stuck_batches);
  g_mutex_unlock (&stuck_lock);

  for (const GSList *link = batches; link; link = link->next) {
    g_autofree GstClconvBatch *batch = link->data;

    while (gst_clconv_batch_is_stuck (batch) && next_has_ended (batch))
      batch->n_finished++;
    gst_clconv_batch_clear (batch);
  }
}

gboolean
gst_clconv_batch_is_stuck (const GstClconvBatch *batch)
{
  return batch->events && batch->n_finished < batch->events->len;
}
