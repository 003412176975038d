/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* NVIDIA's NPP as a peer. It and the CUDA driver are loaded at run time, so
 * the few declarations needed stand here; they follow CUDA 13. */

#include <gmodule.h>

#include "check.h"

/* NPP truncates where we round, once for each pass. */
#define NPP_BOUND 2.1
#define NPP_BORDER_REPLICATE 2

enum {
  ATTRIBUTE_THREADS_PER_BLOCK = 1,
  ATTRIBUTE_SHARED_MEMORY_PER_BLOCK = 8,
  ATTRIBUTE_MULTIPROCESSORS = 16,
  ATTRIBUTE_THREADS_PER_MULTIPROCESSOR = 39,
  ATTRIBUTE_CAPABILITY_MAJOR = 75,
  ATTRIBUTE_CAPABILITY_MINOR = 76,
};

typedef guint64 DevicePointer;

typedef struct {
  gint x, y;
} Pair; /* NppiSize and NppiPoint */

typedef struct {
  gpointer stream;
  gint device;
  gint multiprocessors;
  gint threads_per_multiprocessor;
  gint threads_per_block;
  gsize shared_memory_per_block;
  gint capability_major;
  gint capability_minor;
  guint stream_flags;
  gint reserved;
} StreamContext;

static struct {
  gint (*init) (guint flags);
  gint (*device_get) (gint *device, gint ordinal);
  gint (*get_attribute) (gint *value, gint attribute, gint device);
  gint (*retain_context) (gpointer *context, gint device);
  gint (*set_context) (gpointer context);
  gint (*alloc) (DevicePointer *pointer, gsize size);
  gint (*free) (DevicePointer pointer);
  gint (*upload) (DevicePointer to, gconstpointer from, gsize size);
  gint (*download) (gpointer to, DevicePointer from, gsize size);
  gint (*event_create) (gpointer *event, guint flags);
  gint (*event_destroy) (gpointer event);
  gint (*event_record) (gpointer event, gpointer stream);
  gint (*event_wait) (gpointer event);
  gint (*event_elapsed) (gfloat *ms, gpointer start, gpointer end);
  gint (*gauss) (DevicePointer in, gint in_stride, Pair in_size, Pair offset,
      DevicePointer out, gint out_stride, Pair out_size, gint n_taps,
      DevicePointer taps, gint border, StreamContext context);
  gint (*filter) (DevicePointer in, gint in_stride, Pair in_size, Pair offset,
      DevicePointer out, gint out_stride, Pair out_size, DevicePointer taps,
      Pair taps_size, Pair anchor, gint border, StreamContext context);
} api;

typedef struct {
  const BenchWorkload *workload;
  StreamContext context;
  DevicePointer in[BENCH_BUFFERS], out[BENCH_BUFFERS], taps;
  gpointer events[BENCH_BUFFERS + 1];
} Npp;

/* Both libraries return 0 for success. */
#define TRY(call) \
  G_STMT_START \
  { \
    gint status = (call); \
    if (status != 0) \
      return bench_fail (error, "%s gave status %d", #call, status); \
  } \
  G_STMT_END

static GModule *
open_npp (void)
{
  static const gchar *const paths[] = { "libnppif.so.13",
    "/usr/local/cuda/lib64/libnppif.so.13", "libnppif.so.12",
    "/usr/local/cuda/lib64/libnppif.so.12" };
  GModule *module = NULL;

  for (gsize i = 0; !module && i < G_N_ELEMENTS (paths); i++)
    module = g_module_open (paths[i], G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  return module;
}

static gboolean
load (GError **error)
{
  GModule *cuda = g_module_open ("libcuda.so.1", G_MODULE_BIND_LOCAL);
  GModule *npp = cuda ? open_npp () : NULL;
  const struct {
    GModule *module;
    const gchar *name;
    gpointer slot;
  } symbols[] = {
    { cuda, "cuInit", &api.init },
    { cuda, "cuDeviceGet", &api.device_get },
    { cuda, "cuDeviceGetAttribute", &api.get_attribute },
    { cuda, "cuDevicePrimaryCtxRetain", &api.retain_context },
    { cuda, "cuCtxSetCurrent", &api.set_context },
    { cuda, "cuMemAlloc_v2", &api.alloc },
    { cuda, "cuMemFree_v2", &api.free },
    { cuda, "cuMemcpyHtoD_v2", &api.upload },
    { cuda, "cuMemcpyDtoH_v2", &api.download },
    { cuda, "cuEventCreate", &api.event_create },
    { cuda, "cuEventDestroy_v2", &api.event_destroy },
    { cuda, "cuEventRecord", &api.event_record },
    { cuda, "cuEventSynchronize", &api.event_wait },
    { cuda, "cuEventElapsedTime", &api.event_elapsed },
    { npp, "nppiFilterGaussAdvancedBorder_8u_C1R_Ctx", &api.gauss },
    { npp, "nppiFilterBorder32f_8u_C1R_Ctx", &api.filter },
  };

  if (!npp)
    return bench_skip (error, "no %s", cuda ? "libnppif" : "CUDA driver");
  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++) {
    if (!g_module_symbol (symbols[i].module, symbols[i].name, symbols[i].slot))
      return bench_fail (error, "%s", g_module_error ());
  }
  return TRUE;
}

/* NPP works in the device's primary context, here on its default stream. */
static gboolean
open_device (StreamContext *context, GError **error)
{
  gpointer primary;
  gint device, shared_memory = 0;

  if (api.init (0) != 0 || api.device_get (&device, 0) != 0)
    return bench_skip (error, "no CUDA device");
  TRY (api.retain_context (&primary, device));
  TRY (api.set_context (primary));

  const struct {
    gint *value;
    gint attribute;
  } attributes[] = {
    { &context->multiprocessors, ATTRIBUTE_MULTIPROCESSORS },
    { &context->threads_per_multiprocessor,
        ATTRIBUTE_THREADS_PER_MULTIPROCESSOR },
    { &context->threads_per_block, ATTRIBUTE_THREADS_PER_BLOCK },
    { &shared_memory, ATTRIBUTE_SHARED_MEMORY_PER_BLOCK },
    { &context->capability_major, ATTRIBUTE_CAPABILITY_MAJOR },
    { &context->capability_minor, ATTRIBUTE_CAPABILITY_MINOR },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++) {
    TRY (api.get_attribute (
        attributes[i].value, attributes[i].attribute, device));
  }
  context->shared_memory_per_block = shared_memory;
  return TRUE;
}

static gboolean
prepare (Npp *npp, GError **error)
{
  const BenchWorkload *workload = npp->workload;
  gint count = bench_workload_count_taps (workload);
  gsize size = workload->info.size;
  /* NPP convolves where we correlate. */
  g_autofree gfloat *taps = bench_workload_float_taps (workload, TRUE);

  TRY (api.alloc (&npp->taps, count * sizeof (gfloat)));
  TRY (api.upload (npp->taps, taps, count * sizeof (gfloat)));
  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    TRY (api.alloc (&npp->in[i], size));
    TRY (api.alloc (&npp->out[i], size));
    TRY (api.upload (npp->in[i], workload->pictures[i % BENCH_PICTURES], size));
  }
  TRY (api.upload (npp->out[0], workload->pictures[1], size));
  for (gint i = 0; i <= BENCH_BUFFERS; i++)
    TRY (api.event_create (&npp->events[i], 0));
  return TRUE;
}

static void
release (Npp *npp)
{
  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    if (npp->in[i])
      api.free (npp->in[i]);
    if (npp->out[i])
      api.free (npp->out[i]);
  }
  for (gint i = 0; i <= BENCH_BUFFERS && npp->events[i]; i++)
    api.event_destroy (npp->events[i]);
  if (npp->taps)
    api.free (npp->taps);
}

static gint
launch (const Npp *npp, gint buffer)
{
  const BenchWorkload *workload = npp->workload;
  Pair size = { workload->info.width, workload->info.height }, origin = { 0 };
  gint stride = workload->info.stride[0], taps = workload->size;

  if (workload->filter == BENCH_FILTER_FULL) {
    return api.filter (npp->in[buffer], stride, size, origin, npp->out[buffer],
        stride, size, npp->taps, (Pair){ taps, taps },
        (Pair){ taps / 2, taps / 2 }, NPP_BORDER_REPLICATE, npp->context);
  }
  return api.gauss (npp->in[buffer], stride, size, origin, npp->out[buffer],
      stride, size, taps, npp->taps, NPP_BORDER_REPLICATE, npp->context);
}

/* One call on each buffer. With @each, appends every call's time; otherwise
 * their mean, with no events between them. */
static gboolean
time_round (const Npp *npp, gboolean each, GArray *times, GError **error)
{
  gint step = each ? 1 : BENCH_BUFFERS;

  /* The device is busy with this call while the timed ones are queued. */
  TRY (launch (npp, BENCH_BUFFERS - 1));
  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    if (i % step == 0)
      TRY (api.event_record (npp->events[i], NULL));
    TRY (launch (npp, i));
  }
  TRY (api.event_record (npp->events[BENCH_BUFFERS], NULL));
  TRY (api.event_wait (npp->events[BENCH_BUFFERS]));

  for (gint i = 0; i < BENCH_BUFFERS; i += step) {
    gfloat ms;

    TRY (api.event_elapsed (&ms, npp->events[i], npp->events[i + step]));
    g_array_append_vals (times, &(gdouble){ ms * 1e3 / step }, 1);
  }
  return TRUE;
}

static gboolean
measure (Npp *npp, GstStructure *result, GError **error)
{
  const BenchWorkload *workload = npp->workload;
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GArray) batches = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autofree guint8 *output = bench_workload_new_frames (workload, 1);

  if (!prepare (npp, error) || !time_round (npp, TRUE, times, error))
    return FALSE;

  gdouble start = bench_seconds ();

  while (bench_seconds () - start < BENCH_WARM_UP_SECONDS) {
    if (!time_round (npp, TRUE, times, error))
      return FALSE;
  }
  g_array_set_size (times, 0);

  start = bench_seconds ();
  while (bench_workload_wants_more (workload, start, times->len)) {
    if (!time_round (npp, TRUE, times, error) ||
        !time_round (npp, FALSE, batches, error))
      return FALSE;
  }
  bench_result_set_times (result, times);
  bench_result_set (result, "back-to-back-us", bench_percentile (batches, 0.5));

  TRY (api.download (output, npp->out[0], workload->info.size));
  bench_check_peer (workload, NPP_BOUND, output, result);
  return TRUE;
}

gboolean
bench_job_npp (const GstStructure *job, GstStructure *result, GError **error)
{
  Npp npp = { 0 };

  if (!load (error) || !open_device (&npp.context, error))
    return FALSE;

  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);

  npp.workload = workload;

  gboolean done = workload && measure (&npp, result, error);

  release (&npp);
  return done;
}
