/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A job is one measurement, written as a GstStructure whose name picks the
 * function below: "kernel, format=NV12, separable=9". workload.h lists the
 * fields that describe the frame and the filter. A job adds its figures to
 * @result, and fails if the output that it timed is wrong. */

#pragma once

#include <gst/gst.h>

#define BENCH_ERROR (bench_error_quark ())
GQuark bench_error_quark (void);

typedef enum {
  BENCH_ERROR_FAILED,
  BENCH_ERROR_SKIPPED, /* an optional peer is absent */
} BenchError;

typedef gboolean BenchJobFunc (
    const GstStructure *job, GstStructure *result, GError **error);

/* These give "us" (the median), "min-us" and "runs". */
BenchJobFunc bench_job_kernel;
BenchJobFunc bench_job_copy;
BenchJobFunc bench_job_fma; /* and "us-per-billion" multiply-adds */
BenchJobFunc bench_job_npp;
BenchJobFunc bench_job_cufft;
BenchJobFunc bench_job_reference;

/* These give "fps". */
BenchJobFunc bench_job_pipeline;
BenchJobFunc bench_job_link;
BenchJobFunc bench_job_ffmpeg;
BenchJobFunc bench_job_opencv;
BenchJobFunc bench_job_scene;
BenchJobFunc bench_job_opencv_backdrop;

/* Gives "seek-ms" and "stop-ms". */
BenchJobFunc bench_job_interrupt;

/* Gives "name", "cpu" and "family". */
BenchJobFunc bench_job_device;

/* Runs @text in this process. The result is named "done", or else "skipped" or
 * "failed" with a "reason". The caller frees it. */
GstStructure *bench_job_run (const gchar *text);

gint bench_job_int (const GstStructure *job, const gchar *field, gint fallback);
gdouble bench_job_double (
    const GstStructure *job, const gchar *field, gdouble fallback);
const gchar *bench_job_string (
    const GstStructure *job, const gchar *field, const gchar *fallback);
gboolean bench_job_flag (const GstStructure *job, const gchar *field);

/* Both set @error and return FALSE. */
gboolean bench_fail (GError **error, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);
gboolean bench_skip (GError **error, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);

void bench_result_set (GstStructure *result, const gchar *field, gdouble value);

/* Adds "us", "min-us" and "runs" from an array of gdouble microseconds. */
void bench_result_set_times (GstStructure *result, GArray *times);

/* Sorts @values, a non-empty array of gdouble. */
gdouble bench_percentile (GArray *values, gdouble share);

gdouble bench_seconds (void);
gdouble bench_cpu_seconds (void); /* of all this process's threads */
