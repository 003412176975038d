/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whole pipelines, from system memory to system memory. After the timed run
 * the same pipeline goes on for some frames that are checked in full.
 *
 *   element=NAME     clconvolve, clstats or gaussianblur
 *   detect=FLAGS     of clstats
 *   chain=N          N elements in a row
 *   tee=true         and a second sink in their middle
 *   pipelines=N      N pipelines at once; the rate is their total
 *   in-flight=N, no-stats=true, pageable=true, live=true, profile=true
 */

#include <stdio.h>
#include <unistd.h>

#include "overlap.h"
#include "rate.h"
#include "sink.h"
#include "source.h"

#define MAX_PIPELINES 16
#define CHECKED_FRAMES 12
#define POLL_MICROSECONDS 10000

#define SINK "fakesink sync=false async=false enable-last-sample=false"

typedef struct {
  GstElement *bin;
  GstElement *source; /* borrowed from the bin */
  BenchSink *sink, *side_sink;
} Pipeline;

typedef struct {
  const GstStructure *job;
  const BenchWorkload *workload;
  const gchar *element;
  Pipeline pipelines[MAX_PIPELINES];
  gint count;
} Run;

static gdouble
resident_mib (void)
{
  g_autofree gchar *text = NULL;
  gchar *rest;

  if (!g_file_get_contents ("/proc/self/statm", &text, NULL, NULL))
    return 0;
  g_ascii_strtoull (text, &rest, 10);
  return g_ascii_strtod (rest, NULL) * sysconf (_SC_PAGESIZE) / (1 << 20);
}

static gchar *
describe (const Run *run, gint chain, gint tee_after)
{
  g_autofree gchar *filter = bench_workload_properties (run->workload);
  GString *text = g_string_new (NULL);
  gint in_flight = bench_job_int (run->job, "in-flight", 0);
  const gchar *detect = bench_job_string (run->job, "detect", NULL);

  for (gint i = 1; i <= chain; i++) {
    g_string_append_printf (text, "%s name=element%d ", run->element, i);
    if (g_str_equal (run->element, "clconvolve"))
      g_string_append_printf (text, "%s ", filter);
    if (bench_job_flag (run->job, "no-stats"))
      g_string_append (text, "stats=none ");
    if (detect)
      g_string_append_printf (text, "detect=%s ", detect);
    if (in_flight)
      g_string_append_printf (text, "frames-in-flight=%d ", in_flight);
    if (i == tee_after)
      g_string_append (
          text, "! tee name=t ! queue ! " SINK " name=side t. ! queue ");
    g_string_append (text, "! ");
  }
  g_string_append (text, SINK " name=sink");
  return g_string_free (text, FALSE);
}

static BenchSink *
watch (const Run *run, GstElement *bin, const gchar *name, gint passes)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (bin), name);
  BenchExpectation expected = {
    .workload = run->workload,
    .passes = g_str_equal (run->element, "clstats") ? 0 : passes,
    .stats = !bench_job_flag (run->job, "no-stats"),
  };

  if (g_str_equal (run->element, "gaussianblur"))
    expected.passes = -1;
  return element ? bench_sink_new (element, expected) : NULL;
}

static gboolean
build (const Run *run, Pipeline *pipeline, GError **error)
{
  gboolean live = bench_job_flag (run->job, "live");
  gint chain = MAX (bench_job_int (run->job, "chain", 1), 1);
  gint tee_after = bench_job_flag (run->job, "tee") ? chain / 2 : 0;
  g_autofree gchar *text = describe (run, chain, tee_after);
  GstElement *bin =
      gst_parse_launch_full (text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (!bin)
    return FALSE;
  pipeline->bin = gst_object_ref_sink (bin);
  pipeline->source = bench_job_flag (run->job, "pageable")
      ? bench_source_new_pageable (run->workload)
      : bench_source_new (run->workload, live);
  if (!pipeline->source)
    return bench_skip (error, "no appsrc");

  g_autoptr (GstElement) first =
      gst_bin_get_by_name (GST_BIN (bin), "element1");

  gst_bin_add (GST_BIN (bin), pipeline->source);
  pipeline->sink = watch (run, bin, "sink", chain);
  pipeline->side_sink = watch (run, bin, "side", tee_after);
  if (live)
    bench_sink_time_from (pipeline->sink, pipeline->source);
  return gst_element_link (pipeline->source, first) ||
      bench_fail (error, "%s does not take the format", run->element);
}

/* Reads every message, as an application would. */
static gboolean
drain_buses (const Run *run, GError **error)
{
  for (gint i = 0; i < run->count; i++) {
    g_autoptr (GstBus) bus = gst_element_get_bus (run->pipelines[i].bin);
    g_autoptr (GstMessage) message =
        gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);

    if (message) {
      gst_message_parse_error (message, error, NULL);
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean
set_state (const Run *run, GstState state, GError **error)
{
  for (gint i = 0; i < run->count; i++) {
    if (gst_element_set_state (run->pipelines[i].bin, state) ==
        GST_STATE_CHANGE_FAILURE)
      return drain_buses (run, error) && bench_fail (error, "cannot start");
  }
  return TRUE;
}

/* All the pipelines' frames, once each has delivered one, and the fewest that
 * any sink has checked. */
static BenchProgress
total_progress (const Run *run)
{
  BenchProgress total = { .checked = G_MAXUINT };
  gboolean all_running = TRUE;

  for (gint i = 0; i < run->count; i++) {
    const Pipeline *pipeline = &run->pipelines[i];
    BenchProgress progress = bench_sink_get_progress (pipeline->sink);

    all_running &= progress.frames > 0;
    total.frames += progress.frames;
    total.checked = MIN (total.checked, progress.checked);
    total.first_time = MAX (total.first_time, progress.first_time);
    total.last_time = MAX (total.last_time, progress.last_time);
    if (pipeline->side_sink) {
      progress = bench_sink_get_progress (pipeline->side_sink);
      total.checked = MIN (total.checked, progress.checked);
    }
  }
  total.frames *= all_running;
  return total;
}

static gboolean
time_run (const Run *run, GstStructure *result, GError **error)
{
  g_autoptr (BenchRate) rate = bench_rate_new (run->workload->quick);
  gboolean profile = bench_job_flag (run->job, "profile");
  BenchProgress progress;

  bench_rate_set_streams (rate, run->count);
  if (!set_state (run, GST_STATE_READY, error))
    return FALSE;

  gdouble opened = bench_seconds (), idle_mib = resident_mib ();

  if (!set_state (run, GST_STATE_PLAYING, error))
    return FALSE;
  do {
    g_usleep (POLL_MICROSECONDS);
    if (!drain_buses (run, error))
      return FALSE;
    /* Before the frames are counted, so that every timed one is logged. */
    if (!bench_rate_is_warm (rate)) {
      bench_result_set (result, "early-mib", resident_mib () - idle_mib);
      if (profile)
        bench_overlap_restart ();
    }
    progress = total_progress (run);
  } while (bench_rate_update (rate, progress.frames, progress.last_time));

  bench_rate_report (rate, result);
  bench_result_set (result, "mib", resident_mib () - idle_mib);
  bench_result_set (
      result, "first-frame-ms", 1e3 * (progress.first_time - opened));
  return TRUE;
}

static gboolean
check_run (const Run *run, GError **error)
{
  for (gint i = 0; i < run->count; i++)
    bench_source_start_marking (run->pipelines[i].source);
  while (total_progress (run).checked < CHECKED_FRAMES) {
    g_usleep (POLL_MICROSECONDS);
    if (!drain_buses (run, error))
      return FALSE;
  }
  return TRUE;
}

static void
finish (Pipeline *pipeline, GstStructure *result)
{
  if (pipeline->bin)
    gst_element_set_state (pipeline->bin, GST_STATE_NULL);

  GArray *latencies =
      pipeline->sink ? bench_sink_get_latencies (pipeline->sink) : NULL;

  if (latencies && latencies->len > 0) {
    bench_result_set (result, "latency-ms", bench_percentile (latencies, 0.5));
    bench_result_set (
        result, "latency-90-ms", bench_percentile (latencies, 0.9));
  }
  gst_clear_object (&pipeline->bin);
  g_clear_pointer (&pipeline->sink, bench_sink_free);
  g_clear_pointer (&pipeline->side_sink, bench_sink_free);
}

/* The element does not tell, but the operation by itself chooses alike. */
static void
name_method (const GstStructure *job, GstStructure *result)
{
  g_autoptr (GstStructure) build = gst_structure_copy (job);

  gst_structure_set (build, "build-only", G_TYPE_BOOLEAN, TRUE, NULL);
  bench_job_kernel (build, result, NULL);
  gst_structure_remove_field (result, "build-seconds");
}

gboolean
bench_job_pipeline (
    const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  gboolean profile = bench_job_flag (job, "profile"), done = TRUE;
  Run run = {
    .job = job,
    .workload = workload,
    .element = bench_job_string (job, "element", "clconvolve"),
    .count = CLAMP (bench_job_int (job, "pipelines", 1), 1, MAX_PIPELINES),
  };
  g_autoptr (GstElementFactory) factory =
      gst_element_factory_find (run.element);

  if (!workload)
    return FALSE;
  if (!factory && g_str_equal (run.element, "gaussianblur"))
    return bench_skip (error, "no gaussianblur");

  if (profile)
    bench_overlap_start ();
  for (gint i = 0; done && i < run.count; i++)
    done = build (&run, &run.pipelines[i], error);
  done = done && time_run (&run, result, error);
  if (profile)
    bench_overlap_stop ();
  done = done && check_run (&run, error);
  for (gint i = 0; i < run.count; i++)
    finish (&run.pipelines[i], result);
  if (done && g_str_equal (run.element, "clconvolve"))
    name_method (job, result);
  return done && (!profile || bench_overlap_report (result, error));
}
