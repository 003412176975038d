/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the benchmark compares, and the target of each comparison. */

#pragma once

#include "runtime/gstclconvdevice.h"

typedef enum {
  BENCH_GOAL_SPEEDUP,  /* times: peer / ours is at least the target */
  BENCH_GOAL_AT_LEAST, /* ours / peer is at least the target */
  BENCH_GOAL_AT_MOST,  /* ours / peer is at most the target */
} BenchGoal;

typedef struct {
  gchar *job; /* see job.h; NULL for no peer */
  const gchar *field;
  gdouble scale; /* the figure is the result's field times this */
} BenchFigure;

typedef struct {
  gchar *name; /* section/row */
  const gchar *unit;
  BenchFigure ours;
  const gchar *peer_name;
  BenchFigure peer;
  BenchGoal goal;
  gdouble target; /* 0: none. With no peer it applies to our figure. */
  gint turns;     /* if set, both jobs run so often, in turns; the middle ratio
                     counts */
  gboolean by_default; /* runs on this device when no rows are named */
} BenchRow;

/* Every row, in order, for a CPU device or any other, driven as @family. @quick
 * gives small frames, short runs and no targets. The caller frees the array. */
GPtrArray *bench_rows_new (
    gboolean cpu, GstClconvFamily family, gboolean quick);
