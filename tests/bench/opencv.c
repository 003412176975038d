/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* OpenCV as a peer: the one that python3 imports, driven by opencv.py, which
 * lies beside this program. */

#include <unistd.h>

#include "check.h"
#include "child.h"

/* GaussianBlur keeps 8 bits of each tap. */
#define OPENCV_BOUND 3.0

static gchar *
describe_call (const BenchWorkload *workload)
{
  gchar sigma[G_ASCII_DTOSTR_BUF_SIZE];

  if (workload->filter == BENCH_FILTER_BOX)
    return g_strdup ("blur");
  if (!bench_workload_is_separable (workload))
    return g_strdup ("filter2D");
  return g_strconcat ("GaussianBlur --sigma=",
      g_ascii_dtostr (sigma, sizeof (sigma), workload->sigma), NULL);
}

static gboolean
run (BenchChild *child, GstStructure *result, GError **error)
{
  const BenchWorkload *workload = child->workload;
  const GstVideoInfo *info = &workload->info;
  g_autofree gchar *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree gchar *quoted = g_shell_quote (program);
  g_autofree gchar *call = describe_call (workload);
  g_autofree gchar *command =
      g_strdup_printf ("python3 %s-opencv.py %s --pictures=%d --width=%d "
                       "--height=%d --stride=%d --taps %d %d",
          quoted, call, BENCH_PICTURES, info->width, info->height,
          info->stride[0], workload->taps->height, workload->taps->width);
  g_autofree gfloat *taps = bench_workload_float_taps (workload, FALSE);
  g_auto (GStrv) argv = NULL;

  return g_shell_parse_argv (command, NULL, &argv, error) &&
      bench_child_append (child, taps,
          ref_plane_size (workload->taps) * sizeof (gfloat), error) &&
      bench_child_time (child, (const gchar *const *) argv,
          "python3 has no OpenCV", result, error);
}

gboolean
bench_job_opencv (const GstStructure *job, GstStructure *result, GError **error)
{
  g_autofree gchar *python = g_find_program_in_path ("python3");

  if (!python)
    return bench_skip (error, "no python3");

  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_auto (BenchChild) child = BENCH_CHILD_INIT;

  if (!workload || !bench_child_open (&child, workload, error) ||
      !run (&child, result, error))
    return FALSE;

  g_autofree guint8 *output = bench_workload_new_frames (workload, 1);
  gssize size = workload->info.size;

  if (pread (child.file, output, size, child.file_size) != size)
    return bench_fail (error, "OpenCV left no output");
  bench_check_peer (workload, OPENCV_BOUND, output, result);
  return TRUE;
}
