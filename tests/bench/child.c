/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "child.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rate.h"
#include "worker.h"

gboolean
bench_child_open (
    BenchChild *child, const BenchWorkload *workload, GError **error)
{
  g_autofree gchar *path = NULL;

  child->workload = workload;
  child->file = g_file_open_tmp ("clconv-bench-XXXXXX", &path, error);
  if (child->file < 0)
    return FALSE;
  g_unlink (path);
  for (gint i = 0; i < BENCH_PICTURES; i++) {
    if (!bench_child_append (
            child, workload->pictures[i], workload->info.size, error))
      return FALSE;
  }
  return TRUE;
}

void
bench_child_clear (BenchChild *child)
{
  if (child->file >= 0)
    close (child->file);
}

gboolean
bench_child_append (
    BenchChild *child, gconstpointer data, gsize size, GError **error)
{
  if (pwrite (child->file, data, size, child->file_size) != (gssize) size)
    return bench_fail (error, "cannot write in %s", g_get_tmp_dir ());
  child->file_size += size;
  return TRUE;
}

static gboolean
follow_progress (gint fd, BenchRate *rate, GstStructure *result)
{
  FILE *progress = fdopen (fd, "r");
  gboolean more = TRUE;
  gchar line[256];

  while (more && fgets (line, sizeof (line), progress)) {
    if (g_str_has_prefix (line, "frame=")) {
      more = bench_rate_update (rate,
          g_ascii_strtoull (line + strlen ("frame="), NULL, 10),
          bench_seconds ());
    } else if (g_str_has_prefix (line, "version=")) {
      gst_structure_set (result, "version", G_TYPE_STRING,
          g_strchomp (line + strlen ("version=")), NULL);
    }
  }
  fclose (progress);
  return !more;
}

gboolean
bench_child_time (const BenchChild *child, const gchar *const *argv,
    const gchar *excuse, GstStructure *result, GError **error)
{
  g_autoptr (BenchRate) rate = bench_rate_new (child->workload->quick);
  gint progress;
  GPid pid;

  if (!g_spawn_async_with_pipes_and_fds (NULL, argv, NULL,
          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, bench_child_setup,
          NULL, child->file, -1, -1, NULL, NULL, 0, &pid, NULL, &progress, NULL,
          error))
    return FALSE;

  gboolean measured = follow_progress (progress, rate, result);

  kill (pid, SIGKILL);
  waitpid (pid, NULL, 0);
  if (!measured)
    return bench_skip (error, "%s", excuse);
  bench_rate_report (rate, result);
  gst_structure_remove_fields (result, "cpu-percent", "cpu-ms", NULL);
  return TRUE;
}
