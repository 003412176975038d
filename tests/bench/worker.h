/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Jobs run in a second copy of this program, so that one which hangs or
 * crashes costs one row. The main process never calls OpenCL. One thread. */

#pragma once

#include <gst/gst.h>

typedef struct BenchWorker BenchWorker;

/* The process starts with the first job, and again after a failed one. */
BenchWorker *bench_worker_new (void);
void bench_worker_free (BenchWorker *worker);

/* Gives the next job a new process. */
void bench_worker_stop (BenchWorker *worker);

void bench_worker_send (BenchWorker *worker, const gchar *job);

/* The result of the oldest job sent, as bench_job_run() gives it. */
GstStructure *bench_worker_receive (BenchWorker *worker, gdouble timeout);

/* The worker's side: answers jobs on standard input until it closes. */
gint bench_worker_serve (void);

/* A GSpawnChildSetupFunc that ends the child when this process ends. */
void bench_child_setup (gpointer unused);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchWorker, bench_worker_free)
