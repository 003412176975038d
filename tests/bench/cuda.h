/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What NVIDIA's libraries need to serve as peers. They and the CUDA driver are
 * loaded at run time, so the few declarations needed stand here and beside
 * each peer; they follow CUDA 13. All work is in the first device's primary
 * context, on its default stream. One thread. */

#pragma once

#include "workload.h"

typedef guint64 BenchCudaPointer;

/* For the driver's and the libraries' calls, which return 0 for success. */
#define BENCH_TRY(call) \
  G_STMT_START \
  { \
    gint status = (call); \
    if (status != 0) \
      return bench_fail (error, "%s gave status %d", #call, status); \
  } \
  G_STMT_END

typedef struct {
  gint (*get_attribute) (gint *value, gint attribute, gint device);
  gint (*upload) (BenchCudaPointer to, gconstpointer from, gsize size);
  gint (*download) (gpointer to, BenchCudaPointer from, gsize size);
  gint (*load_module) (gpointer *module, const gchar *ptx);
  gint (*get_function) (gpointer *function, gpointer module, const gchar *name);
  gint (*launch) (gpointer function, guint groups_x, guint groups_y,
      guint groups_z, guint items_x, guint items_y, guint items_z,
      guint shared_bytes, gpointer stream, gpointer *arguments, gpointer extra);
} BenchCuda;

/* Filled by bench_cuda_open(), which skips the job where there is no CUDA. */
extern BenchCuda bench_cuda;
gboolean bench_cuda_open (GError **error);

typedef struct {
  const gchar *name;
  gpointer slot;
} BenchSymbol;

/* Fills @symbols from the first of @files that loads, or skips the job. Both
 * lists end with NULL. */
gboolean bench_cuda_load (
    const gchar *const *files, const BenchSymbol *symbols, GError **error);

/* A job's device memory. Start it zeroed. */
typedef struct {
  BenchCudaPointer pointers[2 * BENCH_BUFFERS + 1];
  guint count;
} BenchCudaArena;

/* @contents may be NULL. Returns the driver's status. */
gint bench_cuda_alloc (BenchCudaArena *arena, BenchCudaPointer *pointer,
    gconstpointer contents, gsize size);
void bench_cuda_arena_clear (BenchCudaArena *arena);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BenchCudaArena, bench_cuda_arena_clear)

/* Enqueues one run on the pair of buffers numbered, and returns a status. */
typedef gint BenchCudaFunc (gconstpointer data, gint buffer);

/* Times @launch as bench_rig_time() does ours. */
gboolean bench_cuda_time (const BenchWorkload *workload, BenchCudaFunc *launch,
    gconstpointer data, GstStructure *result, GError **error);

/* A first look: the median microseconds of one round of runs. */
gboolean bench_cuda_try (
    BenchCudaFunc *launch, gconstpointer data, gdouble *us, GError **error);
