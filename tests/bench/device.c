/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "device.h"

#include "ops/convolve/gstclconvmethods.h"

#define FAMILY_VARIABLE "GST_CLCONV_KERNELS"

/* Slower work is timed one run at a time. */
#define SLOW_MICROSECONDS 100000

GstClconvDevice *
bench_device_get (const gchar *family, GError **error)
{
  static GPtrArray *open_devices;
  g_autofree gchar *usual = g_strdup (g_getenv (FAMILY_VARIABLE));

  if (family)
    g_setenv (FAMILY_VARIABLE, family, TRUE);

  GstClconvDevice *device = gst_clconv_methods_open_device ("auto", error);

  if (family)
    g_setenv (FAMILY_VARIABLE, usual ? usual : "", TRUE);
  if (!open_devices)
    open_devices = g_ptr_array_new ();
  if (device && g_ptr_array_find (open_devices, device, NULL))
    g_object_unref (device);
  else if (device)
    g_ptr_array_add (open_devices, device);
  return device;
}

gboolean
bench_job_device (const GstStructure *job, GstStructure *result, GError **error)
{
  const GstClconvDevice *device = bench_device_get (NULL, error);

  if (!device)
    return FALSE;
  gst_structure_set (result, "name", G_TYPE_STRING, device->info.name, "cpu",
      G_TYPE_BOOLEAN, device->info.is_cpu, "family", G_TYPE_INT, device->family,
      NULL);
  return TRUE;
}

gboolean
bench_rig_init (BenchRig *rig, const gchar *family, gsize size, GError **error)
{
  rig->device = bench_device_get (family, error);
  if (rig->device)
    rig->queue = gst_clconv_device_new_queue (rig->device, TRUE, error);
  if (!rig->queue)
    return FALSE;

  for (gint i = 0; size > 0 && i < 2 * BENCH_BUFFERS; i++) {
    cl_mem *buffer = i % 2 ? &rig->out[i / 2] : &rig->in[i / 2];

    *buffer = gst_clconv_device_new_buffer (
        rig->device, CL_MEM_READ_WRITE, size, NULL, error);
    if (!*buffer)
      return FALSE;
  }
  return TRUE;
}

void
bench_rig_clear (BenchRig *rig)
{
  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    g_clear_pointer (&rig->in[i], clReleaseMemObject);
    g_clear_pointer (&rig->out[i], clReleaseMemObject);
  }
  g_clear_pointer (&rig->queue, clReleaseCommandQueue);
}

gboolean
bench_batch_finish (GstClconvBatch *batch, GError **error)
{
  gboolean done = gst_clconv_batch_wait (batch, batch->device->timeout);

  if (!done)
    g_propagate_error (error, g_steal_pointer (&batch->error));
  gst_clconv_batch_clear (batch);
  return done;
}

static gdouble
microseconds_between (GstClconvBatch *batch, guint first, guint last)
{
  cl_ulong start = 0, end = 0;

  gst_clconv_check (
      clGetEventProfilingInfo (batch->events->pdata[first],
          CL_PROFILING_COMMAND_START, sizeof (start), &start, NULL),
      "clGetEventProfilingInfo", &batch->error);
  gst_clconv_check (clGetEventProfilingInfo (batch->events->pdata[last],
                        CL_PROFILING_COMMAND_END, sizeof (end), &end, NULL),
      "clGetEventProfilingInfo", &batch->error);
  return (end - start) * 1e-3;
}

typedef struct {
  const BenchRig *rig;
  BenchEnqueueFunc *enqueue;
  gpointer data;
  guint runs;
  GArray *times;
  GArray *round_times; /* a round's whole span, shared among its runs */
} Timer;

static gboolean
time_round (Timer *timer, gint runs, GError **error)
{
  guint starts[BENCH_BUFFERS + 1] = { 0 };
  GstClconvBatch batch;

  gst_clconv_batch_init (&batch, timer->rig->device, timer->rig->queue);
  for (gint i = 0; i < runs; i++) {
    timer->enqueue (timer->data, &batch, timer->runs++ % BENCH_BUFFERS);
    starts[i + 1] = batch.events->len;
    if (starts[i + 1] == starts[i] && !batch.error)
      bench_fail (&batch.error, "nothing was enqueued");
  }
  if (gst_clconv_batch_wait (&batch, batch.device->timeout)) {
    gdouble us = microseconds_between (&batch, 0, starts[runs] - 1) / runs;

    g_array_append_val (timer->round_times, us);
    for (gint i = 0; i < runs; i++) {
      us = microseconds_between (&batch, starts[i], starts[i + 1] - 1);
      g_array_append_val (timer->times, us);
    }
  }
  return bench_batch_finish (&batch, error);
}

gboolean
bench_rig_time (const BenchRig *rig, const BenchWorkload *workload,
    BenchEnqueueFunc *enqueue, gpointer data, GstStructure *result,
    GError **error)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GArray) round_times = g_array_new (FALSE, FALSE, sizeof (gdouble));
  Timer timer = { rig, enqueue, data, 0, times, round_times };

  if (!time_round (&timer, 1, error))
    return FALSE;

  gboolean slow = g_array_index (times, gdouble, 0) > SLOW_MICROSECONDS;
  gdouble start = bench_seconds ();

  while (!slow && bench_seconds () - start < BENCH_WARM_UP_SECONDS) {
    if (!time_round (&timer, BENCH_BUFFERS, error))
      return FALSE;
  }
  g_array_set_size (times, 0);
  g_array_set_size (round_times, 0);

  gdouble cpu_start = bench_cpu_seconds ();

  start = bench_seconds ();
  while (bench_workload_wants_more (workload, start, times->len)) {
    if (!time_round (&timer, slow ? 1 : BENCH_BUFFERS, error))
      return FALSE;
  }
  bench_result_set_times (result, times);
  bench_result_set (
      result, "back-to-back-us", bench_percentile (round_times, 0.5));
  bench_result_set (
      result, "cpu-us", 1e6 * (bench_cpu_seconds () - cpu_start) / times->len);
  return TRUE;
}
