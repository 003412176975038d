/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "table.h"

#define QUICK_DIVISOR 12

static void
free_row (gpointer data)
{
  BenchRow *row = data;

  g_free (row->name);
  g_free (row->ours.job);
  g_free (row->peer.job);
  g_free (row);
}

void
table_begin (BenchTable *table, const gchar *name, gboolean applies)
{
  table->section = name;
  table->section_applies = applies;
}

BenchRow *
table_add (BenchTable *table, const gchar *unit, BenchGoal goal, gdouble target,
    const gchar *format, ...)
{
  BenchRow *row = g_new0 (BenchRow, 1);
  va_list args;

  va_start (args, format);
  g_autofree gchar *name = g_strdup_vprintf (format, args);
  va_end (args);

  row->name = g_strconcat (table->section, "/", name, NULL);
  row->unit = unit;
  row->goal = goal;
  row->target = table->section_applies && !table->quick ? target : 0;
  row->by_default = table->section_applies;
  g_ptr_array_add (table->rows, row);
  return row;
}

gint
table_side (const BenchTable *table, gint pixels)
{
  return table->quick ? pixels / QUICK_DIVISOR : pixels;
}

BenchFigure
table_figure (const BenchTable *table, const gchar *field, const gchar *job,
    const gchar *format, gint width, gint height, const gchar *fields)
{
  return (BenchFigure){
    .job = g_strdup_printf ("%s, format=%s, width=%d, height=%d%s%s%s", job,
        format, width, height, *fields ? ", " : "", fields,
        table->quick ? ", quick=true" : ""),
    .field = field,
    .scale = 1,
  };
}

BenchFigure
table_plane_time (
    const BenchTable *table, const gchar *job, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree gchar *fields = g_strdup_vprintf (format, args);
  va_end (args);

  return table_figure (table, "us", job, "GRAY8",
      table_side (table, PLANE_WIDTH), table_side (table, PLANE_HEIGHT),
      fields);
}

GPtrArray *
bench_rows_new (gboolean cpu, GstClconvFamily family, gboolean quick)
{
  BenchTable table = {
    .rows = g_ptr_array_new_with_free_func (free_row),
    .cpu = cpu,
    .quick = quick,
    .family = family,
  };

  bench_rows_add_kernels (&table);
  bench_rows_add_pipelines (&table);
  bench_rows_add_regions (&table);
  bench_rows_add_detect (&table);
  return table.rows;
}
