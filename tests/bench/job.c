/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "job.h"

#include <time.h>

G_DEFINE_QUARK (clconv_bench_error, bench_error)

static const struct {
  const gchar *name;
  BenchJobFunc *run;
} jobs[] = {
  { "device", bench_job_device },
  { "kernel", bench_job_kernel },
  { "copy", bench_job_copy },
  { "fma", bench_job_fma },
  { "npp", bench_job_npp },
  { "cufft", bench_job_cufft },
  { "reference", bench_job_reference },
  { "pipeline", bench_job_pipeline },
  { "link", bench_job_link },
  { "ffmpeg", bench_job_ffmpeg },
  { "opencv", bench_job_opencv },
  { "scene", bench_job_scene },
  { "opencv-backdrop", bench_job_opencv_backdrop },
  { "interrupt", bench_job_interrupt },
};

static gboolean
dispatch (const gchar *text, GstStructure *result, GError **error)
{
  g_autoptr (GstStructure) job = gst_structure_from_string (text, NULL);

  for (gsize i = 0; job && i < G_N_ELEMENTS (jobs); i++) {
    if (gst_structure_has_name (job, jobs[i].name))
      return jobs[i].run (job, result, error);
  }
  return bench_fail (error, "not a job: %s", text);
}

GstStructure *
bench_job_run (const gchar *text)
{
  GstStructure *result = gst_structure_new_empty ("done");
  g_autoptr (GError) error = NULL;
  gdouble start = bench_seconds ();

  if (!dispatch (text, result, &error)) {
    gboolean skipped =
        g_error_matches (error, BENCH_ERROR, BENCH_ERROR_SKIPPED);

    gst_structure_set_name (result, skipped ? "skipped" : "failed");
    gst_structure_set (result, "reason", G_TYPE_STRING, error->message, NULL);
  }
  bench_result_set (result, "job-seconds", bench_seconds () - start);
  return result;
}

gint
bench_job_int (const GstStructure *job, const gchar *field, gint fallback)
{
  gst_structure_get_int (job, field, &fallback);
  return fallback;
}

gdouble
bench_job_double (const GstStructure *job, const gchar *field, gdouble fallback)
{
  gint whole;

  if (gst_structure_get_int (job, field, &whole))
    return whole;
  gst_structure_get_double (job, field, &fallback);
  return fallback;
}

const gchar *
bench_job_string (
    const GstStructure *job, const gchar *field, const gchar *fallback)
{
  const gchar *value = gst_structure_get_string (job, field);

  return value ? value : fallback;
}

gboolean
bench_job_flag (const GstStructure *job, const gchar *field)
{
  gboolean value = FALSE;

  gst_structure_get_boolean (job, field, &value);
  return value;
}

gboolean
bench_fail (GError **error, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error,
      g_error_new_valist (BENCH_ERROR, BENCH_ERROR_FAILED, format, args));
  va_end (args);
  return FALSE;
}

gboolean
bench_skip (GError **error, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error,
      g_error_new_valist (BENCH_ERROR, BENCH_ERROR_SKIPPED, format, args));
  va_end (args);
  return FALSE;
}

void
bench_result_set (GstStructure *result, const gchar *field, gdouble value)
{
  gst_structure_set (result, field, G_TYPE_DOUBLE, value, NULL);
}

void
bench_result_set_times (GstStructure *result, GArray *times)
{
  bench_result_set (result, "us", bench_percentile (times, 0.5));
  bench_result_set (result, "min-us", bench_percentile (times, 0));
  bench_result_set (result, "runs", times->len);
}

static gint
compare_doubles (gconstpointer a, gconstpointer b)
{
  gdouble left = *(const gdouble *) a, right = *(const gdouble *) b;

  return (left > right) - (left < right);
}

gdouble
bench_percentile (GArray *values, gdouble share)
{
  g_array_sort (values, compare_doubles);
  return g_array_index (
      values, gdouble, MIN ((guint) (share * values->len), values->len - 1));
}

static gdouble
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

gdouble
bench_seconds (void)
{
  return read_clock (CLOCK_MONOTONIC);
}

gdouble
bench_cpu_seconds (void)
{
  return read_clock (CLOCK_PROCESS_CPUTIME_ID);
}
