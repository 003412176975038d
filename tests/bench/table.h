/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the files of rows build their sections with. */

#pragma once

#include "rows.h"

/* The samples of a 4K 4:2:0 frame as one plane. */
#define PLANE_WIDTH 3840
#define PLANE_HEIGHT 3240
#define UHD_HEIGHT 2160

typedef struct {
  GPtrArray *rows;
  gboolean cpu;
  gboolean quick;
  GstClconvFamily family;
  const gchar *section;
  gboolean section_applies; /* its targets are set for this kind of device */
} BenchTable;

void table_begin (BenchTable *table, const gchar *name, gboolean applies);

/* @format gives the row's name within the section. */
BenchRow *table_add (BenchTable *table, const gchar *unit, BenchGoal goal,
    gdouble target, const gchar *format, ...) G_GNUC_PRINTF (5, 6);

/* @pixels, or fewer in a quick run. */
gint table_side (const BenchTable *table, gint pixels);

/* The @field of a job with these further @fields. A row must take it. */
BenchFigure table_figure (const BenchTable *table, const gchar *field,
    const gchar *job, const gchar *format, gint width, gint height,
    const gchar *fields);

/* Microseconds on the plane; @format gives the job's further fields. */
BenchFigure table_plane_time (const BenchTable *table, const gchar *job,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);

static inline void
row_set_peer (BenchRow *row, const gchar *name, BenchFigure peer)
{
  row->peer_name = name;
  row->peer = peer;
}

static inline BenchFigure
scaled (BenchFigure figure, gdouble scale)
{
  figure.scale = scale;
  return figure;
}

static inline BenchFigure
field_of (BenchFigure figure, const gchar *field)
{
  figure.field = field;
  return figure;
}

void bench_rows_add_kernels (BenchTable *table);
void bench_rows_add_pipelines (BenchTable *table);
void bench_rows_add_regions (BenchTable *table);
void bench_rows_add_detect (BenchTable *table);
