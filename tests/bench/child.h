/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A peer that is another program. Its standard input is a file that starts with
 * the workload's pictures. It filters them in turn without end, and prints
 * "frame=COUNT" now and then, and perhaps "version=TEXT" first. One thread. */

#pragma once

#include "workload.h"

typedef struct {
  const BenchWorkload *workload;
  gint file;
  gsize file_size;
} BenchChild;

#define BENCH_CHILD_INIT \
  { \
    .file = -1 \
  }

/* Writes the file. Clear @child even after a failure. */
gboolean bench_child_open (
    BenchChild *child, const BenchWorkload *workload, GError **error);
void bench_child_clear (BenchChild *child);

gboolean bench_child_append (
    BenchChild *child, gconstpointer data, gsize size, GError **error);

/* Adds the rate of the program @argv to @result. If that ends early, the job is
 * skipped for @excuse. */
gboolean bench_child_time (const BenchChild *child, const gchar *const *argv,
    const gchar *excuse, GstStructure *result, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BenchChild, bench_child_clear)
