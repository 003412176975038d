/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FFmpeg as a peer. Its source loops over frames that are already in memory,
 * without copying them, and its rate comes from its progress reports once it
 * is running, so neither the source nor start-up counts against it. */

#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"
#include "rate.h"
#include "worker.h"
#include "workload.h"

/* 3x3 on every plane, where our default Gaussian has 9 taps on luma. */
#define BLUR "'1 2 1 2 4 2 1 2 1'"
#define CONVOLUTION \
  "hwupload,convolution_opencl=0m=" BLUR ":1m=" BLUR ":2m=" BLUR \
  ":0rdiv=0.0625:1rdiv=0.0625:2rdiv=0.0625,hwdownload,format=yuv420p"

/* FFmpeg names a device "platform.device", in the order OpenCL lists them. */
static gchar *
device_options (GError **error)
{
  const GstClconvDevice *device = bench_device_get (NULL, error);
  cl_platform_id platforms[16];
  cl_device_id ids[64];
  cl_uint n_platforms = 0;

  if (!device)
    return NULL;
  clGetPlatformIDs (G_N_ELEMENTS (platforms), platforms, &n_platforms);
  for (guint p = 0; p < MIN (n_platforms, G_N_ELEMENTS (platforms)); p++) {
    cl_uint n_ids = 0;

    clGetDeviceIDs (
        platforms[p], CL_DEVICE_TYPE_ALL, G_N_ELEMENTS (ids), ids, &n_ids);
    for (guint d = 0; d < MIN (n_ids, G_N_ELEMENTS (ids)); d++) {
      if (ids[d] == device->info.id) {
        return g_strdup_printf (
            "-init_hw_device opencl=cl:%u.%u -filter_hw_device cl", p, d);
      }
    }
  }
  bench_fail (error, "OpenCL does not list the device");
  return NULL;
}

/* A file with no name, at its start; -1 on failure. */
static gint
write_pictures (const BenchWorkload *workload, GError **error)
{
  g_autofree gchar *path = NULL;
  gint fd = g_file_open_tmp ("clconv-bench-XXXXXX", &path, error);
  gssize size = workload->info.size;

  if (fd < 0)
    return -1;
  g_unlink (path);
  for (gint i = 0; i < BENCH_PICTURES; i++) {
    if (pwrite (fd, workload->pictures[i], size, i * size) != size) {
      bench_fail (error, "cannot write %s", path);
      close (fd);
      return -1;
    }
  }
  return fd;
}

static gboolean
follow_progress (gint fd, BenchRate *rate)
{
  FILE *progress = fdopen (fd, "r");
  gboolean more = TRUE;
  gchar line[256];

  while (more && fgets (line, sizeof (line), progress)) {
    if (g_str_has_prefix (line, "frame=")) {
      more = bench_rate_update (rate,
          g_ascii_strtoull (line + strlen ("frame="), NULL, 10),
          bench_seconds ());
    }
  }
  fclose (progress);
  return !more;
}

static gboolean
run (const BenchWorkload *workload, const gchar *options, const gchar *filter,
    GstStructure *result, GError **error)
{
  g_autofree gchar *command = g_strdup_printf (
      "ffmpeg -nostdin -nostats -v error -progress pipe:1 -stats_period 0.02 "
      "%s -f rawvideo -pixel_format yuv420p -video_size %dx%d -i pipe:0 "
      "-vf \"loop=loop=-1:size=%d,%s\" -fps_mode passthrough -f null -",
      options, workload->info.width, workload->info.height, BENCH_PICTURES,
      filter);
  g_autoptr (BenchRate) rate = bench_rate_new (workload->quick);
  g_auto (GStrv) argv = NULL;
  gint input = write_pictures (workload, error), progress;
  GPid pid;

  if (input < 0)
    return FALSE;

  gboolean started = g_shell_parse_argv (command, NULL, &argv, error) &&
      g_spawn_async_with_pipes_and_fds (NULL, (const gchar *const *) argv, NULL,
          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, bench_child_setup,
          NULL, input, -1, -1, NULL, NULL, 0, &pid, NULL, &progress, NULL,
          error);

  close (input);
  if (!started)
    return FALSE;

  gboolean measured = follow_progress (progress, rate);

  kill (pid, SIGKILL);
  waitpid (pid, NULL, 0);
  if (!measured)
    return bench_skip (error, "this FFmpeg cannot run the filter");
  bench_rate_report (rate, result);
  gst_structure_remove_fields (result, "cpu-percent", "cpu-ms", NULL);
  return TRUE;
}

gboolean
bench_job_ffmpeg (const GstStructure *job, GstStructure *result, GError **error)
{
  g_autofree gchar *program = g_find_program_in_path ("ffmpeg");
  const gchar *filter = bench_job_string (job, "filter", "null");

  if (!program)
    return bench_skip (error, "no ffmpeg");

  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);

  if (!workload)
    return FALSE;
  if (GST_VIDEO_INFO_FORMAT (&workload->info) != GST_VIDEO_FORMAT_I420)
    return bench_fail (error, "FFmpeg jobs take I420");
  if (!g_str_equal (filter, "convolution_opencl"))
    return run (workload, "", filter, result, error);

  g_autofree gchar *options = device_options (error);

  return options && run (workload, options, CONVOLUTION, result, error);
}
