/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clstats with detect=all, at 4K. */

#include "table.h"

#define ALL "element=clstats, detect=all"
#define FILTERS \
  "filter=\"signalstats,blackdetect,freezedetect,scdet,cropdetect,idet\""

typedef struct {
  const gchar *name;
  const gchar *format;
  const gchar *fields;
} Video;

static BenchFigure
rate (const BenchTable *table, const Video *video, const gchar *job,
    const gchar *fields)
{
  g_autofree gchar *all =
      g_strconcat (video->fields, *fields ? ", " : "", fields, NULL);

  return table_figure (table, "fps", job, video->format,
      table_side (table, PLANE_WIDTH), table_side (table, UHD_HEIGHT), all);
}

static void
add_row (BenchTable *table, const Video *video, const gchar *suffix,
    const gchar *peer_name, BenchFigure peer, gdouble target)
{
  BenchRow *row = table_add (table, "frames/s", BENCH_GOAL_AT_LEAST, target,
      "%s-%s", video->name, suffix);

  row->ours = rate (table, video, "pipeline", ALL);
  row_set_peer (row, peer_name, peer);
}

void
bench_rows_add_detect (BenchTable *table)
{
  /* Light is measured in the last two only. */
  static const Video videos[] = {
    { "random", "I420", "content=random" },
    { "flat", "I420", "content=flat" },
    { "pq", "P010_10LE", "colorimetry=bt2100-pq" },
    { "hlg", "P010_10LE", "colorimetry=bt2100-hlg" },
  };

  table_begin (table, "detect", TRUE);
  for (const Video *v = videos; v < videos + G_N_ELEMENTS (videos); v++) {
    if (table->cpu)
      add_row (table, v, "default", "the default detect",
          rate (table, v, "pipeline", "element=clstats"), 0);
    else
      add_row (
          table, v, "link", "bare upload", rate (table, v, "link", ""), 0.9);
    if (g_str_equal (v->format, "I420"))
      add_row (table, v, "ffmpeg", "six filters",
          rate (table, v, "ffmpeg", FILTERS), table->cpu ? 4 : 0);
  }
}
