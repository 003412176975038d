/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clconv-bench: picks rows, runs the jobs that they need once each, and
 * reports. docs/performance.md describes the method. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "job.h"
#include "report.h"
#include "rows.h"
#include "worker.h"

#define MAX_BUILDERS 8

GST_PLUGIN_STATIC_DECLARE (clconv);

static struct {
  gchar *device, *json, *job;
  gchar **patterns;
  gboolean quick, terse, list, worker;
  gdouble timeout, budget;
} options = { .timeout = 60, .budget = 3600 };

static const GOptionEntry entries[] = {
  { "device", 'd', 0, G_OPTION_ARG_STRING, &options.device,
      "The device, as the elements' property names it", "NAME" },
  { "json", 'o', 0, G_OPTION_ARG_FILENAME, &options.json,
      "Write the results to FILE as well", "FILE" },
  { "list", 'l', 0, G_OPTION_ARG_NONE, &options.list,
      "Print the rows and their jobs; run nothing", NULL },
  { "quick", 'q', 0, G_OPTION_ARG_NONE, &options.quick,
      "Small frames and short runs, to try the benchmark itself", NULL },
  { "terse", 't', 0, G_OPTION_ARG_NONE, &options.terse,
      "Run no peers and print only our figures, for tuning", NULL },
  { "timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options.timeout,
      "Fail a job that takes longer (60)", "SECONDS" },
  { "budget", 0, 0, G_OPTION_ARG_DOUBLE, &options.budget,
      "Start no job after this long (3600)", "SECONDS" },
  { "job", 0, 0, G_OPTION_ARG_STRING, &options.job,
      "Run one job in this process, for a profiler", "JOB" },
  { "worker", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &options.worker, NULL,
      NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.patterns,
      NULL, NULL },
  G_OPTION_ENTRY_NULL,
};

typedef struct {
  BenchWorker *worker;
  GHashTable *results; /* by job */
  gdouble deadline;
} Runner;

static gboolean
matches (const gchar *pattern, const BenchRow *row)
{
  g_autofree gchar *section = g_strconcat (pattern, "/*", NULL);

  return g_pattern_match_simple (pattern, row->name) ||
      g_pattern_match_simple (section, row->name);
}

/* Returns NULL if a pattern matches nothing. The rows stay those of @all. */
static GPtrArray *
select_rows (GPtrArray *all)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  for (gchar **pattern = options.patterns; pattern && *pattern; pattern++) {
    gboolean found = FALSE;

    for (guint i = 0; i < all->len; i++) {
      if (!matches (*pattern, all->pdata[i]))
        continue;
      found = TRUE;
      if (!g_ptr_array_find (rows, all->pdata[i], NULL))
        g_ptr_array_add (rows, all->pdata[i]);
    }
    if (!found) {
      g_printerr ("No row matches '%s'; --list '*' shows them.\n", *pattern);
      return NULL;
    }
  }
  for (guint i = 0; !options.patterns && i < all->len; i++) {
    if (((BenchRow *) all->pdata[i])->by_default)
      g_ptr_array_add (rows, all->pdata[i]);
  }
  return g_steal_pointer (&rows);
}

static void
add_build (GPtrArray *builds, const gchar *job)
{
  if (!job || !g_str_has_prefix (job, "kernel,"))
    return;

  g_autofree gchar *build = g_strconcat (job, ", build-only=true", NULL);

  if (!g_ptr_array_find_with_equal_func (builds, build, g_str_equal, NULL))
    g_ptr_array_add (builds, g_steal_pointer (&build));
}

/* Compiling takes far longer than measuring, so a host with cores to spare
 * fills the driver's disk cache from several processes first. A build that
 * fails here fails again in its row, which reports it. */
static void
build_ahead (GPtrArray *rows)
{
  g_autoptr (GPtrArray) builds = g_ptr_array_new_with_free_func (g_free);
  BenchWorker *builders[MAX_BUILDERS];
  gdouble deadline = bench_seconds () + options.timeout;

  for (guint i = 0; i < rows->len; i++) {
    const BenchRow *row = rows->pdata[i];

    add_build (builds, row->ours.job);
    add_build (builds, options.terse ? NULL : row->peer.job);
  }

  guint count = MIN (g_get_num_processors () / 2, (builds->len + 1) / 2);

  count = MIN (count, MAX_BUILDERS);
  if (count < 2)
    return;
  for (guint i = 0; i < count; i++)
    builders[i] = bench_worker_new ();
  for (guint i = 0; i < builds->len; i++)
    bench_worker_send (builders[i % count], builds->pdata[i]);
  for (guint i = 0; i < builds->len; i++) {
    gst_structure_free (bench_worker_receive (
        builders[i % count], MAX (deadline - bench_seconds (), 0)));
  }
  for (guint i = 0; i < count; i++)
    bench_worker_free (builders[i]);
}

static GstStructure *
run_job (Runner *runner, const gchar *text)
{
  g_autoptr (GstStructure) job = gst_structure_from_string (text, NULL);
  /* "processes=N": run in a new process N times and keep the last result. */
  gint processes = bench_job_int (job, "processes", 0);
  GstStructure *result = NULL;

  if (bench_seconds () > runner->deadline) {
    return gst_structure_new (
        "skipped", "reason", G_TYPE_STRING, "out of time", NULL);
  }
  for (gint i = 0; i < MAX (processes, 1); i++) {
    if (processes)
      bench_worker_stop (runner->worker);
    gst_clear_structure (&result);
    bench_worker_send (runner->worker, text);
    result = bench_worker_receive (runner->worker, options.timeout);
  }
  return result;
}

static const GstStructure *
measure (Runner *runner, const gchar *job)
{
  if (!g_hash_table_contains (runner->results, job))
    g_hash_table_insert (
        runner->results, g_strdup (job), run_job (runner, job));
  return g_hash_table_lookup (runner->results, job);
}

typedef struct {
  GstStructure *ours, *peer;
  gdouble ratio;
} Turn;

static void
clear_turn (gpointer data)
{
  Turn *turn = data;

  gst_structure_free (turn->ours);
  gst_structure_free (turn->peer);
}

static gint
compare_turns (gconstpointer a, gconstpointer b)
{
  gdouble left = ((const Turn *) a)->ratio, right = ((const Turn *) b)->ratio;

  return (left > right) - (left < right);
}

/* A host's other tenants can take a third of the link from one second to the
 * next, which would drown the few percent that some rows are about. */
static void
report_in_turns (Runner *runner, BenchReport *report, const BenchRow *row)
{
  g_autoptr (GArray) turns = g_array_new (FALSE, FALSE, sizeof (Turn));

  g_array_set_clear_func (turns, clear_turn);
  for (gint i = 0; i < row->turns; i++) {
    Turn turn = { .ours = run_job (runner, row->ours.job) };

    turn.peer = run_job (runner, row->peer.job);
    turn.ratio = bench_figure_read (&row->ours, turn.ours) /
        bench_figure_read (&row->peer, turn.peer);
    /* A turn that has failed is the one to report. */
    if (isnan (turn.ratio))
      g_array_set_size (turns, 0);
    g_array_append_val (turns, turn);
    if (isnan (turn.ratio))
      break;
  }
  g_array_sort (turns, compare_turns);

  const Turn *middle = &g_array_index (turns, Turn, turns->len / 2);

  bench_report_add (report, row, middle->ours, middle->peer);
}

static void
report_row (Runner *runner, BenchReport *report, const BenchRow *row)
{
  gboolean with_peer = row->peer.job && !options.terse;

  if (with_peer && row->turns > 0) {
    report_in_turns (runner, report, row);
    return;
  }

  const GstStructure *ours = measure (runner, row->ours.job);

  bench_report_add (
      report, row, ours, with_peer ? measure (runner, row->peer.job) : NULL);
}

static gboolean
run_rows (Runner *runner)
{
  const GstStructure *device = measure (runner, "device");

  if (!gst_structure_has_name (device, "done")) {
    g_printerr ("%s\n", gst_structure_get_string (device, "reason"));
    return FALSE;
  }

  g_autoptr (GPtrArray) all = bench_rows_new (bench_job_flag (device, "cpu"),
      bench_job_int (device, "family", 0), options.quick);
  g_autoptr (GPtrArray) rows = select_rows (all);

  if (!rows)
    return FALSE;
  if (options.list) {
    for (guint i = 0; i < rows->len; i++) {
      const BenchRow *row = rows->pdata[i];

      printf ("%-32s %s\n", row->name, row->ours.job);
    }
    return TRUE;
  }

  BenchReport *report = bench_report_new (device, options.json, options.terse);

  build_ahead (rows);
  for (guint i = 0; i < rows->len; i++)
    report_row (runner, report, rows->pdata[i]);
  return bench_report_finish (report);
}

static gboolean
run_one_job (const gchar *job)
{
  g_autoptr (GstStructure) result = bench_job_run (job);
  g_autofree gchar *text = gst_structure_to_string (result);

  printf ("%s\n", text);
  return gst_structure_has_name (result, "done");
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context =
      g_option_context_new ("[SECTION | SECTION/ROW | PATTERN]...");
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context,
      "Measures clconvolve and clstats against their peers.\n"
      "Sections: kernels large scaling cliffs limits methods pipeline clstats\n"
      "cpu footprint hiding regions detect\n"
      "With none named, runs those that have targets for the device.");
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error)) {
    g_printerr ("%s\n", error->message);
    return 2;
  }
  if (options.device)
    g_setenv ("GST_CLCONV_DEVICE", options.device, TRUE);
  gst_init (NULL, NULL);
  GST_PLUGIN_STATIC_REGISTER (clconv);

  if (options.worker)
    return bench_worker_serve ();
  if (options.job)
    return !run_one_job (options.job);

  g_autoptr (BenchWorker) worker = bench_worker_new ();
  g_autoptr (GHashTable) results = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) gst_structure_free);
  Runner runner = { worker, results, bench_seconds () + options.budget };

  return !run_rows (&runner);
}
