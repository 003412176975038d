/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sections that time whole pipelines by the host's clock. */

#include "table.h"

/* Frames a second at 4K. */
static BenchFigure
uhd_rate (const BenchTable *table, const gchar *job, const gchar *format,
    const gchar *fields)
{
  return table_figure (table, "fps", job, format,
      table_side (table, PLANE_WIDTH), table_side (table, UHD_HEIGHT), fields);
}

static BenchFigure
pipeline (const BenchTable *table, const gchar *fields)
{
  return uhd_rate (table, "pipeline", "NV12", fields);
}

static BenchRow *
add_rate (BenchTable *table, const gchar *name, BenchFigure ours,
    const gchar *peer_name, BenchFigure peer, gdouble target)
{
  BenchRow *row =
      table_add (table, "frames/s", BENCH_GOAL_AT_LEAST, target, "%s", name);

  row->ours = ours;
  row_set_peer (row, peer_name, peer);
  return row;
}

static BenchFigure
ffmpeg_convolution (const BenchTable *table)
{
  return uhd_rate (table, "ffmpeg", "I420", "filter=convolution_opencl");
}

static void
add_pipelines (BenchTable *table)
{
  table_begin (table, "pipeline", !table->cpu);
  add_rate (table, "pool-link", pipeline (table, ""), "bare link",
      uhd_rate (table, "link", "NV12", "download=true"), 0.9)
      ->turns = 3;
  add_rate (table, "pool-ffmpeg", pipeline (table, ""), "FFmpeg",
      ffmpeg_convolution (table), 7);
  add_rate (table, "pageable-ffmpeg", pipeline (table, "pageable=true"),
      "FFmpeg", ffmpeg_convolution (table), 2.5);
  add_rate (table, "in-flight", pipeline (table, ""), "1 in flight",
      pipeline (table, "in-flight=1"), 1.3);
  add_rate (table, "statistics", pipeline (table, ""), "stats=none",
      pipeline (table, "no-stats=true"), 0.97)
      ->turns = 5;
  add_rate (table, "chain-of-4", pipeline (table, "chain=4"), "1 element",
      pipeline (table, ""), 0.8);
  add_rate (table, "chain-without-stats",
      pipeline (table, "chain=4, no-stats=true"), "1 element",
      pipeline (table, "no-stats=true"), 0);
  add_rate (table, "chain-with-tee", pipeline (table, "chain=4, tee=true"),
      "1 element", pipeline (table, ""), 0);
  add_rate (table, "8-pipelines", pipeline (table, "pipelines=8"), "1 pipeline",
      pipeline (table, ""), 0.95)
      ->turns = 5;
  add_rate (table, "8-pipelines-link", pipeline (table, "pipelines=8"),
      "8 bare links",
      uhd_rate (table, "link", "NV12", "download=true, pipelines=8"), 0)
      ->turns = 3;

  table_add (table, "ms", BENCH_GOAL_AT_MOST, 1.5, "live-latency")->ours =
      field_of (pipeline (table, "live=true"), "latency-ms");
  table_add (table, "ms", BENCH_GOAL_AT_MOST, 0, "live-latency-90")->ours =
      field_of (pipeline (table, "live=true"), "latency-90-ms");
  table_add (table, "% core", BENCH_GOAL_AT_MOST, 10, "live-cpu")->ours =
      field_of (pipeline (table, "live=true"), "cpu-percent");
  table_add (table, "% hidden", BENCH_GOAL_AT_LEAST, 0, "overlap")->ours =
      field_of (pipeline (table, "full=31, profile=true"), "overlap-percent");
}

static void
add_stats (BenchTable *table)
{
  table_begin (table, "clstats", TRUE);
  for (gint flat = 0; flat < 2; flat++) {
    const gchar *content = flat ? "flat" : "random";
    g_autofree gchar *ours =
        g_strdup_printf ("element=clstats, content=%s", content);
    g_autofree gchar *theirs =
        g_strdup_printf ("filter=signalstats, content=%s", content);
    g_autofree gchar *link_name = g_strconcat (content, "-link", NULL);
    g_autofree gchar *ffmpeg_name = g_strconcat (content, "-ffmpeg", NULL);

    if (!table->cpu) {
      add_rate (table, link_name, uhd_rate (table, "pipeline", "I420", ours),
          "bare upload", uhd_rate (table, "link", "I420", ""), 0.8);
    }
    add_rate (table, ffmpeg_name, uhd_rate (table, "pipeline", "I420", ours),
        "signalstats", uhd_rate (table, "ffmpeg", "I420", theirs),
        table->cpu ? 3 : 100);
  }
}

static BenchFigure
full_hd (const BenchTable *table, const gchar *field, const gchar *job,
    const gchar *format, const gchar *fields)
{
  return table_figure (table, field, job, format, table_side (table, 1920),
      table_side (table, 1080), fields);
}

/* Milliseconds for a grey 1080p frame. */
static BenchFigure
grey_time (
    const BenchTable *table, const gchar *job, const gchar *kind, gint size)
{
  g_autofree gchar *fields = g_strdup_printf ("%s=%d%s", kind, size,
      g_str_equal (job, "pipeline") ? ", no-stats=true" : "");

  return full_hd (table, "ms", job, "GRAY8", fields);
}

/* @sizes ends with 0. */
static void
add_opencv (BenchTable *table, const gchar *kind, const gchar *function,
    gdouble target, const gint *sizes)
{
  for (; *sizes; sizes++) {
    BenchRow *row = table_add (
        table, "ms", BENCH_GOAL_SPEEDUP, target, "%s-%d", kind, *sizes);

    row->ours = grey_time (table, "pipeline", kind, *sizes);
    row_set_peer (row, function, grey_time (table, "opencv", kind, *sizes));
  }
}

#define SIZES(...) ((const gint[]){ __VA_ARGS__, 0 })

static void
add_sigma (BenchTable *table, gint sigma, gdouble target)
{
  BenchRow *row =
      table_add (table, "ms", BENCH_GOAL_AT_MOST, target, "sigma-%d", sigma);

  row->ours = grey_time (table, "pipeline", "separable", 6 * sigma + 1);
  row_set_peer (row, "sigma 5", grey_time (table, "pipeline", "separable", 31));
}

static void
add_cpu (BenchTable *table)
{
  table_begin (table, "cpu", table->cpu);
  add_opencv (table, "separable", "GaussianBlur", 2, SIZES (3, 5, 9, 15, 31));
  add_sigma (table, 64, 2);
  add_sigma (table, 256, 3);
  add_opencv (table, "separable", "GaussianBlur", 0, SIZES (97, 385));
  add_opencv (table, "full", "filter2D", 2, SIZES (3, 5, 9));
  add_opencv (table, "full", "filter2D", 1.2, SIZES (15, 31, 63, 127));
  add_opencv (table, "disc", "filter2D", 0, SIZES (31, 127));
  add_opencv (table, "motion", "filter2D", 0, SIZES (31, 127));
  add_opencv (table, "box", "blur", 1.2, SIZES (1, 2, 4, 16, 64, 256, 1024));
  add_rate (table, "gaussianblur",
      full_hd (table, "fps", "pipeline", "AYUV", ""), "gaussianblur",
      full_hd (table, "fps", "pipeline", "AYUV", "element=gaussianblur"), 10);
  table_add (table, "ms", BENCH_GOAL_AT_MOST, 500, "seek")->ours =
      full_hd (table, "seek-ms", "interrupt", "I420", "disc=127");
  table_add (table, "ms", BENCH_GOAL_AT_MOST, 500, "stop")->ours =
      full_hd (table, "stop-ms", "interrupt", "I420", "disc=127");
}

static void
add_footprint (BenchTable *table)
{
  BenchRow *row;

  table_begin (table, "footprint", TRUE);
  table_add (table, "ms", BENCH_GOAL_AT_MOST, 500, "first-frame")->ours =
      field_of (pipeline (table, "processes=2"), "first-frame-ms");

  row = table_add (table, "MiB", BENCH_GOAL_AT_MOST, 4, "memory-16-in-flight");
  row->ours = field_of (pipeline (table, "processes=1, in-flight=16"), "mib");
  row_set_peer (
      row, "4 in flight", field_of (pipeline (table, "processes=2"), "mib"));

  row = table_add (table, "MiB", BENCH_GOAL_AT_MOST, 4.4, "memory-4k");
  row->ours = field_of (pipeline (table, "processes=2"), "mib");
  row_set_peer (row, "1080p",
      table_figure (table, "mib", "pipeline", "NV12", table_side (table, 1920),
          table_side (table, 1080), "processes=1"));

  row = table_add (table, "MiB", BENCH_GOAL_AT_MOST, 1.1, "memory-over-time");
  row->ours = field_of (pipeline (table, "processes=2"), "mib");
  row_set_peer (row, "at the start",
      field_of (pipeline (table, "processes=2"), "early-mib"));
}

void
bench_rows_add_pipelines (BenchTable *table)
{
  add_pipelines (table);
  add_stats (table);
  add_cpu (table);
  add_footprint (table);
}
