/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Scenes of boxes and masks through the element, from system memory to system
 * memory; OpenCV on one of them; and their rows. With profile=true, a scene
 * gives the times of overlap.h too. With settle=SECONDS, it first plays untimed
 * for so long. */

#include "child.h"
#include "overlap.h"
#include "rate.h"
#include "scene.h"
#include "source.h"
#include "table.h"

#define POLL_MICROSECONDS 10000

typedef struct {
  gboolean profile;
  gint settle;
  GMutex lock;
  guint frames;
  gdouble last_time;
  GstBuffer *marked; /* the first such output */
} Watch;

static GstPadProbeReturn
mark (GstPad *pad, GstPadProbeInfo *info, gpointer scene)
{
  GstBuffer *buffer = gst_buffer_make_writable (info->data);

  bench_scene_mark (scene, GST_BUFFER_OFFSET_END (buffer), buffer);
  info->data = buffer;
  return GST_PAD_PROBE_OK;
}

static void
count (GstElement *sink, GstBuffer *buffer, GstPad *pad, Watch *watch)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&watch->lock);

  watch->frames++;
  watch->last_time = bench_seconds ();
  if (!watch->marked && GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_MARKER))
    watch->marked = gst_buffer_copy_deep (buffer);
}

/* Sleeps a little, and then copies the counts of @watch. */
static gboolean
look (GstElement *pipeline, Watch *watch, Watch *seen, GError **error)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, POLL_MICROSECONDS * GST_USECOND, GST_MESSAGE_ERROR);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&watch->lock);

  seen->frames = watch->frames;
  seen->last_time = watch->last_time;
  seen->marked = watch->marked;
  if (message)
    gst_message_parse_error (message, error, NULL);
  return !message;
}

static gboolean
play (GstElement *pipeline, GstElement *source, Watch *watch, BenchRate *rate,
    GstStructure *result, GError **error)
{
  Watch seen = { 0 };

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (gdouble end = bench_seconds () + watch->settle;
       bench_seconds () < end;) {
    if (!look (pipeline, watch, &seen, error))
      return FALSE;
  }
  do {
    if (watch->profile && !bench_rate_is_warm (rate))
      bench_overlap_restart ();
    if (!look (pipeline, watch, &seen, error))
      return FALSE;
  } while (bench_rate_update (rate, seen.frames, seen.last_time));
  bench_rate_report (rate, result);
  if (watch->profile)
    bench_overlap_stop ();

  bench_source_start_marking (source);
  while (!seen.marked) {
    if (!look (pipeline, watch, &seen, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
bench_job_scene (const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_autoptr (BenchScene) scene =
      workload ? bench_scene_new (job, workload, error) : NULL;

  if (!scene)
    return FALSE;

  Watch watch = { .profile = bench_job_flag (job, "profile"),
    .settle = bench_job_int (job, "settle", 0) };
  g_autoptr (BenchRate) rate = bench_rate_new (workload->quick);
  g_autoptr (GstElement) pipeline = gst_pipeline_new (NULL);
  GstElement *source = bench_source_new (workload, FALSE);
  GstElement *filter = gst_element_factory_make ("clconvolve", NULL);
  GstElement *sink = gst_element_factory_make ("fakesink", NULL);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (source, "src");

  bench_scene_configure (scene, filter);
  if (bench_job_flag (job, "no-stats"))
    gst_util_set_object_arg (G_OBJECT (filter), "stats", "none");
  g_object_set (sink, "async", FALSE, "enable-last-sample", FALSE,
      "signal-handoffs", TRUE, NULL);
  g_signal_connect (sink, "handoff", G_CALLBACK (count), &watch);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, mark, scene, NULL);
  gst_bin_add_many (GST_BIN (pipeline), source, filter, sink, NULL);
  gst_element_link_many (source, filter, sink, NULL);
  g_mutex_init (&watch.lock);
  if (watch.profile)
    bench_overlap_start ();

  gboolean done = play (pipeline, source, &watch, rate, result, error);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  done = done && bench_scene_check (scene, watch.marked, error) &&
      (!watch.profile || bench_overlap_report (result, error));
  gst_clear_buffer (&watch.marked);
  g_mutex_clear (&watch.lock);
  return done;
}

gboolean
bench_job_opencv_backdrop (
    const GstStructure *job, GstStructure *result, GError **error)
{
  g_autofree gchar *python = g_find_program_in_path ("python3");

  if (!python)
    return bench_skip (error, "no python3");

  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_auto (BenchChild) child = BENCH_CHILD_INIT;

  if (!workload || !bench_child_open (&child, workload, error))
    return FALSE;

  g_autofree gchar *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree gchar *script = g_strconcat (program, "-backdrop.py", NULL);
  g_autofree gchar *sizes = g_strdup_printf ("%d,%d,%d,%d", BENCH_PICTURES,
      workload->info.width, workload->info.height, workload->size);

  return bench_child_time (&child,
      (const gchar *const[]){ python, script, sizes, NULL },
      "python3 has no OpenCV", result, error);
}

static BenchFigure
nv12 (const BenchTable *table, const gchar *field, const gchar *job,
    gint height, const gchar *fields)
{
  return table_figure (table, field, job, "NV12",
      table_side (table, height * 16 / 9), table_side (table, height), fields);
}

/* Against the whole frame: by the host's clock, and for a GPU, where the link
 * hides much, by the device's too. */
static void
add_boxes (BenchTable *table, const gchar *name, gint height,
    const gchar *scene, const gchar *whole)
{
  for (gint on_device = 0; on_device < (table->cpu ? 1 : 2); on_device++) {
    const gchar *field = on_device ? "compute-us" : "ms";
    const gchar *more =
        on_device ? ", no-stats=true, profile=true" : ", no-stats=true";
    g_autofree gchar *ours = g_strconcat (scene, more, NULL);
    g_autofree gchar *theirs = g_strconcat (whole, more, NULL);
    BenchRow *row = table_add (table, on_device ? "us" : "ms",
        BENCH_GOAL_AT_MOST, 6, "%s%s", name, on_device ? "-device" : "");

    row->ours = nv12 (table, field, "scene", height, ours);
    row_set_peer (
        row, "whole frame", nv12 (table, field, "scene", height, theirs));
  }
}

#define SIGMA_30 "separable=181"

void
bench_rows_add_regions (BenchTable *table)
{
  gint height = table->cpu ? 1080 : UHD_HEIGHT;

  table_begin (table, "regions", TRUE);
  /* A GPU builds the programs for a crowd's sizes in the background, one after
   * another, and slow kernels serve meanwhile. */
  add_boxes (table, "crowd", 1080,
      table->cpu || table->quick ? "kind=crowd" : "kind=crowd, settle=10",
      SIGMA_30);
  add_boxes (table, "grid", 4320, "kind=grid", "kind=whole");
  add_boxes (
      table, "grid-shuffled", 4320, "kind=grid, shuffled=true", "kind=whole");

  BenchRow *row = table_add (table, "frames/s", BENCH_GOAL_AT_LEAST,
      table->cpu ? 2 : 0.9, "%s", "backdrop");

  row->ours = nv12 (table, "fps", "scene", height, "kind=backdrop, " SIGMA_30);
  if (table->cpu)
    row_set_peer (row, "OpenCV",
        nv12 (table, "fps", "opencv-backdrop", height, SIGMA_30));
  else
    row_set_peer (
        row, "bare link", nv12 (table, "fps", "link", height, "download=true"));
}
