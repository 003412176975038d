/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* OpenCV as a peer, with its own choice of threads, when its module was built
 * and lies beside this program. */

#include <gmodule.h>

#include "check.h"
#include "opencv-module.h"
#include "rate.h"

/* GaussianBlur keeps 8 bits of each tap. */
#define OPENCV_BOUND 3.0

static BenchOpencvFunc *
load (void)
{
  g_autofree gchar *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree gchar *path = g_strconcat (program, "-opencv.so", NULL);
  GModule *module = g_module_open (path, G_MODULE_BIND_LOCAL);
  BenchOpencvFunc *filter = NULL;

  if (module)
    g_module_symbol (module, "bench_opencv_filter", (gpointer *) &filter);
  return filter;
}

gboolean
bench_job_opencv (const GstStructure *job, GstStructure *result, GError **error)
{
  BenchOpencvFunc *filter = load ();

  if (!filter)
    return bench_skip (error, "built without OpenCV");

  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);

  if (!workload)
    return FALSE;

  const GstVideoInfo *info = &workload->info;
  g_autofree gfloat *taps = workload->filter == BENCH_FILTER_FULL
      ? bench_workload_float_taps (workload, FALSE)
      : NULL;
  g_autofree guint8 *outputs =
      bench_workload_new_frames (workload, BENCH_PICTURES);
  g_autoptr (BenchRate) rate = bench_rate_new (workload->quick);
  guint frames = 0;

  do {
    gint i = frames++ % BENCH_PICTURES;

    filter (workload->pictures[i], outputs + i * info->size, info->width,
        info->height, info->stride[0], workload->size, workload->sigma, taps);
  } while (bench_rate_update (rate, frames, bench_seconds ()));
  bench_rate_report (rate, result);

  bench_check_peer (workload, OPENCV_BOUND, outputs, result);
  return TRUE;
}
