/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* NVIDIA's NPP as a peer. */

#include "check.h"
#include "cuda.h"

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

typedef struct {
  gint major, minor, build;
} Version;

static struct {
  const Version *(*get_version) (void);
  gint (*gauss) (BenchCudaPointer in, gint in_stride, Pair in_size, Pair offset,
      BenchCudaPointer out, gint out_stride, Pair out_size, gint n_taps,
      BenchCudaPointer taps, gint border, StreamContext context);
  gint (*filter) (BenchCudaPointer in, gint in_stride, Pair in_size,
      Pair offset, BenchCudaPointer out, gint out_stride, Pair out_size,
      BenchCudaPointer taps, Pair taps_size, Pair anchor, gint border,
      StreamContext context);
} api;

typedef struct {
  const BenchWorkload *workload;
  StreamContext context;
  BenchCudaPointer in[BENCH_BUFFERS], out[BENCH_BUFFERS], taps;
} Npp;

static gboolean
load (GError **error)
{
  static const gchar *const files[] = { "libnppif.so.13", "libnppif.so.12",
    NULL };
  static const BenchSymbol symbols[] = {
    { "nppGetLibVersion", &api.get_version },
    { "nppiFilterGaussAdvancedBorder_8u_C1R_Ctx", &api.gauss },
    { "nppiFilterBorder32f_8u_C1R_Ctx", &api.filter },
    { NULL },
  };

  return bench_cuda_open (error) && bench_cuda_load (files, symbols, error);
}

static gboolean
describe_device (StreamContext *context, GError **error)
{
  gint shared_memory = 0;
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
    BENCH_TRY (bench_cuda.get_attribute (
        attributes[i].value, attributes[i].attribute, 0));
  }
  context->shared_memory_per_block = shared_memory;
  return TRUE;
}

static gboolean
prepare (Npp *npp, BenchCudaArena *arena, GError **error)
{
  const BenchWorkload *workload = npp->workload;
  gsize size = workload->info.size;
  /* NPP convolves where we correlate. */
  g_autofree gfloat *taps = bench_workload_float_taps (workload, TRUE);

  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    BENCH_TRY (bench_cuda_alloc (
        arena, &npp->in[i], workload->pictures[i % BENCH_PICTURES], size));
    /* The output that is checked starts as another picture. */
    BENCH_TRY (bench_cuda_alloc (
        arena, &npp->out[i], i == 0 ? workload->pictures[1] : NULL, size));
  }
  BENCH_TRY (bench_cuda_alloc (arena, &npp->taps, taps,
      ref_plane_size (workload->taps) * sizeof (gfloat)));
  return TRUE;
}

static gint
launch (gconstpointer data, gint buffer)
{
  const Npp *npp = data;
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

gboolean
bench_job_npp (const GstStructure *job, GstStructure *result, GError **error)
{
  if (!load (error))
    return FALSE;

  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_auto (BenchCudaArena) arena = { 0 };
  Npp npp = { .workload = workload };

  if (!workload || !describe_device (&npp.context, error) ||
      !prepare (&npp, &arena, error) ||
      !bench_cuda_time (workload, launch, &npp, result, error))
    return FALSE;

  g_autofree guint8 *output = bench_workload_new_frames (workload, 1);
  g_autofree gchar *version = g_strdup_printf (
      "%d.%d", api.get_version ()->major, api.get_version ()->minor);

  gst_structure_set (result, "version", G_TYPE_STRING, version, NULL);
  BENCH_TRY (bench_cuda.download (output, npp.out[0], workload->info.size));
  bench_check_peer (workload, NPP_BOUND, output, result);
  return TRUE;
}
