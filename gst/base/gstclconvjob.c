/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvjob.h"

GST_DEBUG_CATEGORY_STATIC (profile_debug);

GstClconvJob *
gst_clconv_job_new (gsize payload_size)
{
  GstClconvJob *job = g_new0 (GstClconvJob, 1);

  job->payload = g_malloc0 (payload_size);
  return job;
}

cl_mem
gst_clconv_job_reserve_results (GstClconvJob *job, gsize size)
{
  job->results_size = size;
  gst_clconv_slab_reserve (
      &job->host_results, job->batch.device, size, &job->batch.error);
  return gst_clconv_batch_reserve (&job->batch, &job->results, size);
}

gconstpointer
gst_clconv_job_get_results (const GstClconvJob *job)
{
  return job->results_size > 0 ? job->host_results->data : NULL;
}

static guint64
event_time (const GstClconvJob *job, guint index, cl_profiling_info which)
{
  cl_ulong time = 0;

  clGetEventProfilingInfo (
      job->batch.events->pdata[index], which, sizeof (time), &time, NULL);
  return time;
}

void
gst_clconv_job_log_profile (const GstClconvJob *job, GstObject *owner)
{
  static const gchar *const stages[] = { "upload", "compute", "download" };
  g_autoptr (GString) line = g_string_new (NULL);

  GST_DEBUG_CATEGORY_INIT (
      profile_debug, "clconvprofile", 0, "when each frame's stages ran");
  for (guint i = 0; i < G_N_ELEMENTS (stages); i++) {
    guint first = i > 0 ? job->stage_ends[i - 1] : 0, end = job->stage_ends[i];

    g_string_append_printf (line,
        "%s%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, i > 0 ? " " : "",
        stages[i],
        first < end ? event_time (job, first, CL_PROFILING_COMMAND_START) : 0,
        first < end ? event_time (job, end - 1, CL_PROFILING_COMMAND_END) : 0);
  }
  GST_CAT_LOG_OBJECT (profile_debug, owner, "%s", line->str);
}

void
gst_clconv_job_reset (GstClconvJob *job)
{
  gst_clconv_batch_clear (&job->batch);
  gst_clconv_transfer_end (&job->upload);
  gst_clconv_transfer_end (&job->download);
  if (job->input == job->output)
    job->input = NULL;
  gst_clear_buffer (&job->input);
  gst_clear_buffer (&job->output);
  job->results_size = 0;
}

void
gst_clconv_job_free (GstClconvJob *job)
{
  gst_clconv_job_reset (job);
  gst_clconv_transfer_clear (&job->upload);
  gst_clconv_transfer_clear (&job->download);
  gst_clconv_scratch_clear (&job->results);
  g_clear_pointer (&job->host_results, gst_clconv_slab_free);
  g_free (job->payload);
  g_free (job);
}
