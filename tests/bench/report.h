/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Prints rows as they come, and keeps a JSON file up to date with them. */

#pragma once

#include <gst/gst.h>

#include "rows.h"

/* NaN if @result is NULL or lacks it. */
gdouble bench_figure_read (
    const BenchFigure *figure, const GstStructure *result);

typedef struct BenchReport BenchReport;

/* @device is the result of the job of that name. @json_path may be NULL. @terse
 * prints only names, methods and our figures. */
BenchReport *bench_report_new (
    const GstStructure *device, const gchar *json_path, gboolean terse);

/* @ours and @peer are job results; @peer is NULL if none was run. */
void bench_report_add (BenchReport *report, const BenchRow *row,
    const GstStructure *ours, const GstStructure *peer);

/* Prints the totals and frees @report. Returns FALSE if a job failed or the
 * file could not be written. A missed target is not a failure. */
gboolean bench_report_finish (BenchReport *report);
