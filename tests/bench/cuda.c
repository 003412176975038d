/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda.h"

#include <gmodule.h>

BenchCuda bench_cuda;

static struct {
  gint (*init) (guint flags);
  gint (*retain_context) (gpointer *context, gint device);
  gint (*set_context) (gpointer context);
  gint (*alloc) (BenchCudaPointer *pointer, gsize size);
  gint (*free) (BenchCudaPointer pointer);
  gint (*event_create) (gpointer *event, guint flags);
  gint (*event_record) (gpointer event, gpointer stream);
  gint (*event_wait) (gpointer event);
  gint (*event_elapsed) (gfloat *ms, gpointer start, gpointer end);
} api;

static gpointer events[BENCH_BUFFERS + 1];

gboolean
bench_cuda_load (
    const gchar *const *files, const BenchSymbol *symbols, GError **error)
{
  const GModuleFlags flags = G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL;
  GModule *module = NULL;

  for (const gchar *const *file = files; !module && *file; file++) {
    g_autofree gchar *path =
        g_build_filename ("/usr/local/cuda/lib64", *file, NULL);

    module = g_module_open (*file, flags);
    if (!module)
      module = g_module_open (path, flags);
  }
  if (!module)
    return bench_skip (error, "no %s", files[0]);
  for (; symbols->name; symbols++) {
    if (!g_module_symbol (module, symbols->name, symbols->slot))
      return bench_fail (error, "%s", g_module_error ());
  }
  return TRUE;
}

gboolean
bench_cuda_open (GError **error)
{
  static const gchar *const files[] = { "libcuda.so.1", NULL };
  static const BenchSymbol symbols[] = {
    { "cuInit", &api.init },
    { "cuDevicePrimaryCtxRetain", &api.retain_context },
    { "cuCtxSetCurrent", &api.set_context },
    { "cuMemAlloc_v2", &api.alloc },
    { "cuMemFree_v2", &api.free },
    { "cuEventCreate", &api.event_create },
    { "cuEventRecord", &api.event_record },
    { "cuEventSynchronize", &api.event_wait },
    { "cuEventElapsedTime", &api.event_elapsed },
    { "cuDeviceGetAttribute", &bench_cuda.get_attribute },
    { "cuMemcpyHtoD_v2", &bench_cuda.upload },
    { "cuMemcpyDtoH_v2", &bench_cuda.download },
    { "cuModuleLoadData", &bench_cuda.load_module },
    { "cuModuleGetFunction", &bench_cuda.get_function },
    { "cuLaunchKernel", &bench_cuda.launch },
    { NULL },
  };
  gpointer context;

  if (!bench_cuda_load (files, symbols, error))
    return FALSE;
  if (api.init (0) != 0)
    return bench_skip (error, "no CUDA device");
  BENCH_TRY (api.retain_context (&context, 0));
  BENCH_TRY (api.set_context (context));
  for (gsize i = 0; i < G_N_ELEMENTS (events); i++) {
    if (!events[i])
      BENCH_TRY (api.event_create (&events[i], 0));
  }
  return TRUE;
}

gint
bench_cuda_alloc (BenchCudaArena *arena, BenchCudaPointer *pointer,
    gconstpointer contents, gsize size)
{
  gint status = api.alloc (pointer, size);

  if (status != 0)
    return status;
  g_assert (arena->count < G_N_ELEMENTS (arena->pointers));
  arena->pointers[arena->count++] = *pointer;
  return contents ? bench_cuda.upload (*pointer, contents, size) : 0;
}

void
bench_cuda_arena_clear (BenchCudaArena *arena)
{
  while (arena->count > 0)
    api.free (arena->pointers[--arena->count]);
}

/* One run on each buffer. With @each, appends every run's time; otherwise
 * their mean, with no events between them. */
static gboolean
time_round (BenchCudaFunc *launch, gconstpointer data, gboolean each,
    GArray *times, GError **error)
{
  gint step = each ? 1 : BENCH_BUFFERS;

  /* The device is busy with this run while the timed ones are queued. */
  BENCH_TRY (launch (data, BENCH_BUFFERS - 1));
  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    if (i % step == 0)
      BENCH_TRY (api.event_record (events[i], NULL));
    BENCH_TRY (launch (data, i));
  }
  BENCH_TRY (api.event_record (events[BENCH_BUFFERS], NULL));
  BENCH_TRY (api.event_wait (events[BENCH_BUFFERS]));

  for (gint i = 0; i < BENCH_BUFFERS; i += step) {
    gfloat ms;

    BENCH_TRY (api.event_elapsed (&ms, events[i], events[i + step]));
    g_array_append_vals (times, &(gdouble){ ms * 1e3 / step }, 1);
  }
  return TRUE;
}

gboolean
bench_cuda_try (
    BenchCudaFunc *launch, gconstpointer data, gdouble *us, GError **error)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gdouble));

  if (!time_round (launch, data, TRUE, times, error))
    return FALSE;
  *us = bench_percentile (times, 0.5);
  return TRUE;
}

gboolean
bench_cuda_time (const BenchWorkload *workload, BenchCudaFunc *launch,
    gconstpointer data, GstStructure *result, GError **error)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GArray) rounds = g_array_new (FALSE, FALSE, sizeof (gdouble));

  /* The first run loads the code. */
  BENCH_TRY (launch (data, 0));

  gdouble start = bench_seconds ();

  while (bench_seconds () - start < BENCH_WARM_UP_SECONDS) {
    if (!time_round (launch, data, TRUE, times, error))
      return FALSE;
  }
  g_array_set_size (times, 0);

  start = bench_seconds ();
  while (bench_workload_wants_more (workload, start, times->len)) {
    if (!time_round (launch, data, TRUE, times, error) ||
        !time_round (launch, data, FALSE, rounds, error))
      return FALSE;
  }
  bench_result_set_times (result, times);
  bench_result_set (result, "back-to-back-us", bench_percentile (rounds, 0.5));
  return TRUE;
}
