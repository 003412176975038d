/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FFmpeg as a peer. Its source loops over frames that are already in memory,
 * without copying them, and its rate comes from its progress reports once it
 * is running, so neither the source nor start-up counts against it. */

#include "child.h"
#include "device.h"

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
  g_auto (GStrv) argv = NULL;
  g_auto (BenchChild) child = BENCH_CHILD_INIT;

  return g_shell_parse_argv (command, NULL, &argv, error) &&
      bench_child_open (&child, workload, error) &&
      bench_child_time (&child, (const gchar *const *) argv,
          "this FFmpeg cannot run the filter", result, error);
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
