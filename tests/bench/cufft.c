/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* NVIDIA's cuFFT as a peer: a real transform, the product with the taps'
 * spectrum, and the transform back. It is given floats that are already padded
 * with a replicated border, and leaves floats, so it does less than we do. */

#include <math.h>

#include "check.h"
#include "cuda.h"

#define CUFFT_R2C 0x2a
#define CUFFT_C2R 0x2c
#define PRODUCT_ITEMS 256

/* Each item multiplies two complex values of @a by those of @b. */
static const gchar product_ptx[] =
    ".version 6.0\n"
    ".target sm_52\n"
    ".address_size 64\n"
    ".visible .entry product (.param .u64 a, .param .u64 b, .param .u32 n) {\n"
    "  .reg .u32 i, group, items, count;\n"
    "  .reg .u64 to, from, offset;\n"
    "  .reg .f32 x<4>, y<4>, z<4>;\n"
    "  .reg .pred beyond;\n"
    "  mov.u32 i, %tid.x;  mov.u32 group, %ctaid.x;  mov.u32 items, %ntid.x;\n"
    "  mad.lo.u32 i, group, items, i;\n"
    "  ld.param.u32 count, [n];  setp.ge.u32 beyond, i, count;  @beyond ret;\n"
    "  mul.wide.u32 offset, i, 16;\n"
    "  ld.param.u64 to, [a];  add.u64 to, to, offset;\n"
    "  ld.param.u64 from, [b];  add.u64 from, from, offset;\n"
    "  ld.global.v4.f32 {x0, x1, x2, x3}, [to];\n"
    "  ld.global.v4.f32 {y0, y1, y2, y3}, [from];\n"
    "  mul.f32 z0, x1, y1;  neg.f32 z0, z0;  fma.rn.f32 z0, x0, y0, z0;\n"
    "  mul.f32 z1, x1, y0;  fma.rn.f32 z1, x0, y1, z1;\n"
    "  mul.f32 z2, x3, y3;  neg.f32 z2, z2;  fma.rn.f32 z2, x2, y2, z2;\n"
    "  mul.f32 z3, x3, y2;  fma.rn.f32 z3, x2, y3, z3;\n"
    "  st.global.v4.f32 [to], {z0, z1, z2, z3};\n"
    "  ret;\n"
    "}\n";

static struct {
  gint (*get_version) (gint *version);
  gint (*plan) (gint *plan, gint height, gint width, gint type);
  gint (*destroy) (gint plan);
  gint (*forward) (gint plan, BenchCudaPointer in, BenchCudaPointer out);
  gint (*inverse) (gint plan, BenchCudaPointer in, BenchCudaPointer out);
  gpointer product;
} api;

typedef struct {
  gint x, y;
} Size;

/* The buffers are too large for the device's cache, so one set serves. */
typedef struct {
  Size size;
  gint forward, inverse; /* plans; 0 for none */
  BenchCudaPointer in, out, spectrum, taps_spectrum;
} Cufft;

static gboolean
load (GError **error)
{
  static const gchar *const files[] = { "libcufft.so.12", "libcufft.so.11",
    NULL };
  static const BenchSymbol symbols[] = {
    { "cufftGetVersion", &api.get_version },
    { "cufftPlan2d", &api.plan },
    { "cufftDestroy", &api.destroy },
    { "cufftExecR2C", &api.forward },
    { "cufftExecC2R", &api.inverse },
    { NULL },
  };
  gpointer module;

  if (!bench_cuda_open (error) || !bench_cuda_load (files, symbols, error))
    return FALSE;
  if (!api.product) {
    BENCH_TRY (bench_cuda.load_module (&module, product_ptx));
    BENCH_TRY (bench_cuda.get_function (&api.product, module, "product"));
  }
  return TRUE;
}

static void
drop_plans (Cufft *cufft)
{
  if (cufft->forward)
    api.destroy (cufft->forward);
  if (cufft->inverse)
    api.destroy (cufft->inverse);
  cufft->forward = cufft->inverse = 0;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cufft, drop_plans)

static gboolean
plan (Cufft *cufft, Size size, GError **error)
{
  drop_plans (cufft);
  cufft->size = size;
  BENCH_TRY (api.plan (&cufft->forward, size.y, size.x, CUFFT_R2C));
  BENCH_TRY (api.plan (&cufft->inverse, size.y, size.x, CUFFT_C2R));
  return TRUE;
}

static guint
count_complex_pairs (Size size)
{
  return (size.x / 2 + 1) * size.y / 2;
}

static gint
launch (gconstpointer data, gint buffer)
{
  Cufft cufft = *(const Cufft *) data;
  guint pairs = count_complex_pairs (cufft.size);
  gpointer arguments[] = { &cufft.spectrum, &cufft.taps_spectrum, &pairs };
  gint status = api.forward (cufft.forward, cufft.in, cufft.spectrum);

  if (status == 0) {
    status = bench_cuda.launch (api.product, pairs / PRODUCT_ITEMS + 1, 1, 1,
        PRODUCT_ITEMS, 1, 1, 0, NULL, arguments, NULL);
  }
  return status ? status
                : api.inverse (cufft.inverse, cufft.spectrum, cufft.out);
}

/* The first length from @least on for which cuFFT has quick kernels. */
static gint
next_length (gint least)
{
  for (gint length = GST_ROUND_UP_8 (least);; length += 8) {
    gint rest = length;

    for (gint factor = 2; factor <= 7; factor++) {
      while (rest % factor == 0)
        rest /= factor;
    }
    if (rest == 1)
      return length;
  }
}

/* Planning takes far longer than a transform, so jobs share their trials. */
static gboolean
try_size (Cufft *cufft, Size size, Size *best, gdouble *best_us, GError **error)
{
  static GHashTable *trials;
  gpointer key = GINT_TO_POINTER (size.x * 32768 + size.y);
  gdouble us;

  if (!trials)
    trials = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (!g_hash_table_contains (trials, key)) {
    if (!plan (cufft, size, error) ||
        !bench_cuda_try (launch, cufft, &us, error))
      return FALSE;
    g_hash_table_insert (trials, key, g_memdup2 (&us, sizeof (us)));
  }
  us = *(const gdouble *) g_hash_table_lookup (trials, key);
  if (us < *best_us) {
    *best = size;
    *best_us = us;
  }
  return TRUE;
}

/* Tries each width, and then each height, from @least to @most. */
static gboolean
plan_best (Cufft *cufft, Size least, Size most, GError **error)
{
  Size best = most;
  gdouble us = INFINITY;

  for (gint x = next_length (least.x); x <= most.x; x = next_length (x + 1)) {
    if (!try_size (cufft, (Size){ x, most.y }, &best, &us, error))
      return FALSE;
  }
  for (gint y = next_length (least.y); y <= most.y; y = next_length (y + 1)) {
    if (!try_size (cufft, (Size){ best.x, y }, &best, &us, error))
      return FALSE;
  }
  return plan (cufft, best, error);
}

/* Mirrored about the origin, as cuFFT's product convolves where we correlate,
 * and scaled, as its transforms are not. */
static gboolean
load_taps (const Cufft *cufft, const RefPlane *taps, GError **error)
{
  Size size = cufft->size;
  gsize count = (gsize) size.x * size.y;
  g_autofree gfloat *plane = g_new0 (gfloat, count);

  for (gint j = 0; j < taps->height; j++) {
    for (gint i = 0; i < taps->width; i++) {
      plane[(gsize) ((size.y - j) % size.y) * size.x + (size.x - i) % size.x] =
          REF_AT (taps, i, j) / count;
    }
  }
  BENCH_TRY (bench_cuda.upload (cufft->in, plane, count * sizeof (gfloat)));
  BENCH_TRY (api.forward (cufft->forward, cufft->in, cufft->taps_spectrum));
  return TRUE;
}

static void
pad_picture (const BenchWorkload *workload, Size size, gfloat *plane)
{
  const GstVideoInfo *info = &workload->info;
  Size reach = { workload->taps->width / 2, workload->taps->height / 2 };

  for (gint y = 0; y < size.y; y++) {
    const guint8 *row = workload->pictures[0] +
        (gsize) CLAMP (y - reach.y, 0, info->height - 1) * info->stride[0];

    for (gint x = 0; x < size.x; x++)
      *plane++ = row[CLAMP (x - reach.x, 0, info->width - 1)];
  }
}

static gboolean
measure (const Cufft *cufft, const BenchWorkload *workload,
    GstStructure *result, GError **error)
{
  const GstVideoInfo *info = &workload->info;
  gsize bytes = sizeof (gfloat) * cufft->size.x * cufft->size.y;
  g_autofree gfloat *plane = g_malloc (bytes);
  g_autofree guint8 *output = bench_workload_new_frames (workload, 1);

  pad_picture (workload, cufft->size, plane);
  BENCH_TRY (bench_cuda.upload (cufft->in, plane, bytes));
  if (!bench_cuda_time (workload, launch, cufft, result, error))
    return FALSE;
  BENCH_TRY (bench_cuda.download (plane, cufft->out, bytes));

  for (gsize y = 0; y < (gsize) info->height; y++) {
    for (gint x = 0; x < info->width; x++)
      output[y * info->stride[0] + x] = lrintf (plane[y * cufft->size.x + x]);
  }
  bench_check_peer (workload, BENCH_BOUND, output, result);
  return TRUE;
}

static gboolean
run (const BenchWorkload *workload, GstStructure *result, GError **error)
{
  Size least = { workload->info.width + workload->taps->width - 1,
    workload->info.height + workload->taps->height - 1 };
  Size most = { 1 << g_bit_storage (MAX (least.x, 8) - 1),
    1 << g_bit_storage (MAX (least.y, 8) - 1) };
  gsize bytes = sizeof (gfloat) * 4 * count_complex_pairs (most);
  g_auto (BenchCudaArena) arena = { 0 };
  g_auto (Cufft) cufft = { 0 };

  BENCH_TRY (bench_cuda_alloc (&arena, &cufft.in, NULL, bytes));
  BENCH_TRY (bench_cuda_alloc (&arena, &cufft.out, NULL, bytes));
  BENCH_TRY (bench_cuda_alloc (&arena, &cufft.spectrum, NULL, bytes));
  BENCH_TRY (bench_cuda_alloc (&arena, &cufft.taps_spectrum, NULL, bytes));
  if (!plan_best (&cufft, least, most, error) ||
      !load_taps (&cufft, workload->taps, error))
    return FALSE;
  bench_result_set (result, "padded-width", cufft.size.x);
  bench_result_set (result, "padded-height", cufft.size.y);
  return measure (&cufft, workload, result, error);
}

gboolean
bench_job_cufft (const GstStructure *job, GstStructure *result, GError **error)
{
  gint version;

  if (!load (error))
    return FALSE;
  BENCH_TRY (api.get_version (&version));

  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_autofree gchar *text =
      g_strdup_printf ("%d.%d", version / 1000, version % 1000 / 100);

  gst_structure_set (result, "version", G_TYPE_STRING, text, NULL);
  return workload && run (workload, result, error);
}
