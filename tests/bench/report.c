/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "report.h"

#include <math.h>
#include <stdio.h>

#include "job.h"

#define LINE_FORMAT "%-32s %-10s %9s %-8s %-12s %9s %7s %7s  %s"

typedef enum {
  VERDICT_MET,
  VERDICT_MISSED,
  VERDICT_MEASURED, /* there is no target */
  VERDICT_SKIPPED,
  VERDICT_FAILED,
  N_VERDICTS,
} Verdict;

static const gchar *const verdict_names[N_VERDICTS] = { "met", "missed",
  "measured", "skipped", "failed" };

struct BenchReport {
  gchar *json_path;
  gboolean terse;
  gboolean unwritten;
  GString *json; /* without its closing brackets */
  guint rows;
  guint counts[N_VERDICTS];
  gint64 start;
};

/* Figures that are absent are NaN. */
typedef struct {
  gdouble ours, peer, ratio;
  Verdict verdict;
  const gchar *method;
  const gchar *reason;
  const gchar *peer_note;
} Outcome;

gdouble
bench_figure_read (const BenchFigure *figure, const GstStructure *result)
{
  gdouble value = NAN;

  if (result && gst_structure_has_name (result, "done"))
    gst_structure_get_double (result, figure->field, &value);
  return value * figure->scale;
}

static Outcome
judge (const BenchRow *row, const GstStructure *ours, const GstStructure *peer)
{
  Outcome outcome = {
    .ours = bench_figure_read (&row->ours, ours),
    .peer = bench_figure_read (&row->peer, peer),
    .verdict = VERDICT_MEASURED,
    .method = gst_structure_has_name (ours, "done")
        ? gst_structure_get_string (ours, "method")
        : NULL,
    .peer_note = peer ? gst_structure_get_string (peer, "note") : NULL,
  };
  const GstStructure *culprit = isnan (outcome.ours) ? ours : peer;

  outcome.ratio = row->goal == BENCH_GOAL_SPEEDUP ? outcome.peer / outcome.ours
                                                  : outcome.ours / outcome.peer;

  gdouble value = row->peer.job ? outcome.ratio : outcome.ours;

  if (isnan (value) && culprit) {
    outcome.reason =
        bench_job_string (culprit, "reason", "does not apply to this device");
    outcome.verdict = gst_structure_has_name (culprit, "failed")
        ? VERDICT_FAILED
        : VERDICT_SKIPPED;
  } else if (!isnan (value) && row->target != 0) {
    gboolean met = row->goal == BENCH_GOAL_AT_MOST ? value <= row->target
                                                   : value >= row->target;

    outcome.verdict = met ? VERDICT_MET : VERDICT_MISSED;
  }
  return outcome;
}

static gchar *
format_figure (gdouble value)
{
  if (isnan (value))
    return g_strdup ("-");
  return g_strdup_printf (fabs (value) >= 100 ? "%.0f" : "%#.3g", value);
}

static void
print_row (const BenchReport *report, const BenchRow *row, Outcome outcome)
{
  g_autofree gchar *ours = format_figure (outcome.ours);
  g_autofree gchar *peer = format_figure (outcome.peer);
  g_autofree gchar *ratio = format_figure (outcome.ratio);
  g_autofree gchar *target = row->target == 0
      ? g_strdup ("-")
      : g_strdup_printf ("%s%.3g",
            row->goal == BENCH_GOAL_AT_MOST ? "<=" : ">=", row->target);
  const gchar *method = outcome.method ? outcome.method : "-";

  if (report->terse) {
    printf ("%s %s %s", row->name, ours, method);
  } else {
    printf (LINE_FORMAT, row->name, method, ours, row->unit,
        row->peer_name ? row->peer_name : "-", peer, ratio, target,
        outcome.verdict == VERDICT_MEASURED ? ""
                                            : verdict_names[outcome.verdict]);
  }
  if (outcome.reason)
    printf (": %s", outcome.reason);
  if (outcome.peer_note)
    printf (" (peer: %s)", outcome.peer_note);
  printf ("\n");
  fflush (stdout);
}

/* The appenders below write one member and the comma after it. */
static void
append_string (GString *json, const gchar *key, const gchar *text)
{
  if (!text)
    return;
  g_string_append_printf (json, "\"%s\": \"", key);
  for (; *text; text++) {
    if (*text == '"' || *text == '\\' || (guchar) *text < ' ')
      g_string_append_printf (json, "\\u%04x", *text);
    else
      g_string_append_c (json, *text);
  }
  g_string_append (json, "\", ");
}

static void
append_number (GString *json, const gchar *key, gdouble value)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  if (isfinite (value)) {
    g_string_append_printf (json, "\"%s\": %s, ", key,
        g_ascii_formatd (text, sizeof (text), "%.6g", value));
  }
}

static void
close_object (GString *json)
{
  g_string_truncate (json, json->len - 2);
  g_string_append_c (json, '}');
}

static void
append_result (GString *json, const gchar *key, const BenchFigure *figure,
    const GstStructure *result)
{
  if (!result)
    return;
  g_string_append_printf (json, "\"%s\": {", key);
  append_string (json, "job", figure->job);
  for (gint i = 0; i < gst_structure_n_fields (result); i++) {
    const gchar *field = gst_structure_nth_field_name (result, i);
    gdouble value;

    if (gst_structure_get_double (result, field, &value))
      append_number (json, field, value);
    else
      append_string (json, field, gst_structure_get_string (result, field));
  }
  close_object (json);
  g_string_append (json, ", ");
}

static void
write_json (BenchReport *report)
{
  g_autofree gchar *text = g_strconcat (report->json->str, "\n]}\n", NULL);
  g_autoptr (GError) error = NULL;

  if (report->json_path && !report->unwritten &&
      !g_file_set_contents (report->json_path, text, -1, &error)) {
    g_printerr ("%s\n", error->message);
    report->unwritten = TRUE;
  }
}

BenchReport *
bench_report_new (
    const GstStructure *device, const gchar *json_path, gboolean terse)
{
  const gchar *name = gst_structure_get_string (device, "name");
  BenchReport *report = g_new0 (BenchReport, 1);

  report->json_path = g_strdup (json_path);
  report->terse = terse;
  report->start = g_get_monotonic_time ();
  report->json = g_string_new ("{");
  append_string (report->json, "device", name);
  append_string (report->json, "device-type",
      bench_job_flag (device, "cpu") ? "cpu" : "gpu");
  append_number (report->json, "host-cores", g_get_num_processors ());
  g_string_append (report->json, "\"rows\": [");
  write_json (report);

  printf ("%s; %u host cores\n", name, g_get_num_processors ());
  if (!terse) {
    printf (LINE_FORMAT "\n", "row", "method", "ours", "unit", "peer", "theirs",
        "ratio", "target", "");
  }
  fflush (stdout);
  return report;
}

void
bench_report_add (BenchReport *report, const BenchRow *row,
    const GstStructure *ours, const GstStructure *peer)
{
  Outcome outcome = judge (row, ours, peer);
  GString *json = report->json;

  report->counts[outcome.verdict]++;
  print_row (report, row, outcome);

  g_string_append (json, report->rows++ ? ",\n{" : "\n{");
  append_string (json, "name", row->name);
  append_string (json, "method", outcome.method);
  append_string (json, "unit", row->unit);
  append_number (json, "ours", outcome.ours);
  append_string (json, "peer", row->peer_name);
  append_number (json, "theirs", outcome.peer);
  append_number (json, "ratio", outcome.ratio);
  append_number (json, row->goal == BENCH_GOAL_AT_MOST ? "at-most" : "at-least",
      row->target == 0 ? NAN : row->target);
  append_string (json, "verdict", verdict_names[outcome.verdict]);
  append_string (json, "reason", outcome.reason);
  append_string (json, "peer-note", outcome.peer_note);
  append_result (json, "our-job", &row->ours, ours);
  append_result (json, "their-job", &row->peer, peer);
  close_object (json);
  write_json (report);
}

gboolean
bench_report_finish (BenchReport *report)
{
  gboolean passed = !report->counts[VERDICT_FAILED] && !report->unwritten;

  for (gint i = 0; i < N_VERDICTS && !report->terse; i++)
    printf ("%u %s, ", report->counts[i], verdict_names[i]);
  printf ("%.1f s\n", (g_get_monotonic_time () - report->start) * 1e-6);
  g_string_free (report->json, TRUE);
  g_free (report->json_path);
  g_free (report);
  return passed;
}
