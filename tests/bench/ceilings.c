/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the device and its link can do with no filter in the way. */

#include <string.h>

#include "device.h"
#include "rate.h"
#include "runtime/gstclconvslab.h"

#define FMA_CHAINS 6
#define FMA_STEPS 2048
#define FMA_GROUPS_PER_UNIT 64
#define GROUP_SIZE 256
#define LINK_SLOTS 4
#define MAX_LINKS 16

static const gchar source[] =
    "kernel void copy (global const uint4 *in, global uint4 *out)\n"
    "{\n"
    "  out[get_global_id (0)] = in[get_global_id (0)];\n"
    "}\n"
    "kernel void multiply_add (global float *out, float a, float b)\n"
    "{\n"
    "  VECTOR sums[CHAINS], total = 0;\n"
    "  _Pragma (\"unroll\") for (int c = 0; c < CHAINS; c++)\n"
    "    sums[c] = out[get_global_id (0)] + c + LANES;\n"
    "  _Pragma (\"unroll 32\") for (int step = 0; step < STEPS; step++)\n"
    "    _Pragma (\"unroll\") for (int c = 0; c < CHAINS; c++)\n"
    "      sums[c] = fma (sums[c], (VECTOR) a, (VECTOR) b);\n"
    "  _Pragma (\"unroll\") for (int c = 0; c < CHAINS; c++)\n"
    "    total += sums[c];\n"
    "  out[get_global_id (0)] = TOTAL (total);\n"
    "}\n";

/* A CPU fills its vector units from within a work-item, a GPU across them. */
#define CPU_LANES 16
#define CPU_OPTIONS \
  "-DVECTOR=float16 -DLANES=(float16)(0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15) " \
  "-DTOTAL(v)=dot(v.lo.lo+v.lo.hi+v.hi.lo+v.hi.hi,(float4)1)"
#define GPU_OPTIONS "-DVECTOR=float -DLANES=0 -DTOTAL(v)=v"

typedef struct {
  BenchRig rig;
  GstClconvKernel kernel;
  GstClconvSize groups, group;
} Probe;

static void
probe_clear (Probe *probe)
{
  g_clear_pointer (&probe->kernel.handle, clReleaseKernel);
  bench_rig_clear (&probe->rig);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Probe, probe_clear)

static gboolean
build_kernel (Probe *probe, const gchar *name, GError **error)
{
  const GstClconvDevice *device = probe->rig.device;
  g_autofree gchar *options = g_strdup_printf ("-w -DCHAINS=%d -DSTEPS=%d %s",
      FMA_CHAINS, FMA_STEPS, device->info.is_cpu ? CPU_OPTIONS : GPU_OPTIONS);
  const gchar *text = source;
  cl_int status;
  cl_program program =
      clCreateProgramWithSource (device->context, 1, &text, NULL, &status);

  if (status == CL_SUCCESS)
    status = clBuildProgram (program, 1, &device->info.id, options, NULL, NULL);
  if (status == CL_SUCCESS)
    probe->kernel.handle = clCreateKernel (program, name, &status);
  g_clear_pointer (&program, clReleaseProgram);
  probe->group.x = MIN (GROUP_SIZE, device->info.max_group_size);
  return gst_clconv_check (status, "Building the probe", error);
}

static gboolean
probe_init (Probe *probe, const gchar *name, const BenchWorkload *workload,
    gsize size, GError **error)
{
  GstClconvBatch batch;

  if (!bench_rig_init (&probe->rig, NULL, size, error) ||
      !build_kernel (probe, name, error))
    return FALSE;
  gst_clconv_batch_init (&batch, probe->rig.device, probe->rig.queue);
  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    gst_clconv_batch_zero (&batch, probe->rig.out[i], 0, size);
    gst_clconv_batch_write (&batch, probe->rig.in[i], (GstClconvRows){ 0 },
        workload->pictures[i % BENCH_PICTURES], 0,
        MIN (size, workload->info.size), 1);
  }
  return bench_batch_finish (&batch, error);
}

static void
enqueue_copy (gpointer data, GstClconvBatch *batch, gint buffer)
{
  const Probe *probe = data;

  gst_clconv_batch_launch (batch, &probe->kernel, probe->groups, probe->group,
      GST_CLCONV_ARGS (GST_CLCONV_ARG (probe->rig.in[buffer]),
          GST_CLCONV_ARG (probe->rig.out[buffer])));
}

gboolean
bench_job_copy (const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_auto (Probe) probe = { 0 };

  if (!workload)
    return FALSE;

  gsize size =
      GST_ROUND_UP_N (workload->info.size, GROUP_SIZE * sizeof (cl_uint4));

  if (!probe_init (&probe, "copy", workload, size, error))
    return FALSE;
  probe.groups.x = size / sizeof (cl_uint4) / probe.group.x;
  return bench_rig_time (
      &probe.rig, workload, enqueue_copy, &probe, result, error);
}

static void
enqueue_fma (gpointer data, GstClconvBatch *batch, gint buffer)
{
  const Probe *probe = data;
  cl_float factor = 0.5F, addend = 1;

  gst_clconv_batch_launch (batch, &probe->kernel, probe->groups, probe->group,
      GST_CLCONV_ARGS (GST_CLCONV_ARG (probe->rig.out[buffer]),
          GST_CLCONV_ARG (factor), GST_CLCONV_ARG (addend)));
}

gboolean
bench_job_fma (const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  const GstClconvDevice *device =
      workload ? bench_device_get (NULL, error) : NULL;
  g_auto (Probe) probe = { 0 };

  if (!device)
    return FALSE;

  gint lanes = device->info.is_cpu ? CPU_LANES : 1;

  probe.groups.x = device->info.compute_units * FMA_GROUPS_PER_UNIT / lanes;
  if (!probe_init (&probe, "multiply_add", workload,
          probe.groups.x * GROUP_SIZE * sizeof (cl_float), error) ||
      !bench_rig_time (
          &probe.rig, workload, enqueue_fma, &probe, result, error))
    return FALSE;

  gdouble products =
      (gdouble) probe.groups.x * probe.group.x * lanes * FMA_CHAINS * FMA_STEPS;

  bench_result_set (result, "us-per-billion",
      bench_job_double (result, "us", 0) * 1e9 / products);
  return TRUE;
}

/* Pinned memory to the device and perhaps back, on a queue each way. */
typedef struct {
  BenchRig rig;
  cl_command_queue upload_queue, download_queue;
  GstClconvSlab *in[LINK_SLOTS], *out[LINK_SLOTS];
  GstClconvBatch batches[LINK_SLOTS];
} Link;

static void
link_clear (gpointer data)
{
  Link *link = data;

  for (gint i = 0; i < LINK_SLOTS; i++) {
    if (link->batches[i].events)
      bench_batch_finish (&link->batches[i], NULL);
    g_clear_pointer (&link->in[i], gst_clconv_slab_free);
    g_clear_pointer (&link->out[i], gst_clconv_slab_free);
  }
  g_clear_pointer (&link->upload_queue, clReleaseCommandQueue);
  g_clear_pointer (&link->download_queue, clReleaseCommandQueue);
  bench_rig_clear (&link->rig);
}

static gboolean
link_init (Link *link, const BenchWorkload *workload, GError **error)
{
  gsize size = workload->info.size;

  if (!bench_rig_init (&link->rig, NULL, size, error))
    return FALSE;

  GstClconvDevice *device = link->rig.device;

  link->upload_queue = gst_clconv_device_new_queue (device, FALSE, error);
  link->download_queue = gst_clconv_device_new_queue (device, FALSE, error);
  for (gint i = 0; i < LINK_SLOTS; i++) {
    if (!gst_clconv_slab_reserve (&link->in[i], device, size, error) ||
        !gst_clconv_slab_reserve (&link->out[i], device, size, error))
      return FALSE;
    memcpy (link->in[i]->data, workload->pictures[i % BENCH_PICTURES], size);
  }
  return TRUE;
}

static void
link_send (Link *link, gint slot, gsize size, gboolean download)
{
  GstClconvBatch *batch = &link->batches[slot];
  GstClconvRows all = { 0 };

  gst_clconv_batch_init (batch, link->rig.device, link->upload_queue);
  gst_clconv_batch_write (
      batch, link->rig.in[slot], all, link->in[slot]->data, 0, size, 1);
  if (download) {
    gst_clconv_batch_use_queue (batch, link->download_queue);
    gst_clconv_batch_read (
        batch, link->rig.in[slot], all, link->out[slot]->data, 0, size, 1);
  }
  gst_clconv_batch_flush (batch);
}

static gboolean
time_links (Link *links, guint count, const BenchWorkload *workload,
    gboolean download, GstStructure *result, GError **error)
{
  g_autoptr (BenchRate) rate = bench_rate_new (workload->quick);
  gsize size = workload->info.size;
  guint frames = 0;

  for (guint i = 0; i < count * LINK_SLOTS; i++)
    link_send (&links[i % count], i / count, size, download);
  do {
    Link *link = &links[frames % count];
    gint slot = frames++ / count % LINK_SLOTS;
    GstClconvBatch *batch = &link->batches[slot];

    /* The driver's own wait is the quickest, whatever it costs the host. */
    if (!batch->error)
      clWaitForEvents (batch->events->len, (cl_event *) batch->events->pdata);
    if (!bench_batch_finish (batch, error))
      return FALSE;
    link_send (link, slot, size, download);
  } while (bench_rate_update (rate, frames, bench_seconds ()));
  bench_rate_report (rate, result);

  if (!bench_batch_finish (&links->batches[0], error))
    return FALSE;
  return !download ||
      memcmp (links->in[0]->data, links->out[0]->data, size) == 0 ||
      bench_fail (error, "a frame changed on its way over the link");
}

/* With "pipelines=N", as many sets of queues and buffers share the link. */
gboolean
bench_job_link (const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_autoptr (GArray) links = g_array_new (FALSE, TRUE, sizeof (Link));
  gint count = CLAMP (bench_job_int (job, "pipelines", 1), 1, MAX_LINKS);
  gboolean ready = workload != NULL;

  g_array_set_clear_func (links, link_clear);
  g_array_set_size (links, count);
  for (gint i = 0; ready && i < count; i++)
    ready = link_init (&g_array_index (links, Link, i), workload, error);
  return ready &&
      time_links (&g_array_index (links, Link, 0), count, workload,
          bench_job_flag (job, "download"), result, error);
}
