/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rows.h"

/* The samples of a 4K 4:2:0 frame as one plane. */
#define PLANE_WIDTH 3840
#define PLANE_HEIGHT 3240
#define UHD_HEIGHT 2160
#define QUICK_DIVISOR 12

static const gint kernel_sizes[] = { 3, 5, 9, 15, 31 };
static const gchar *const kernel_kinds[] = { "separable", "full" };

typedef struct {
  GPtrArray *rows;
  gboolean cpu;
  gboolean quick;
  const gchar *section;
  gboolean section_applies; /* its targets are set for this kind of device */
} Table;

static void
free_row (gpointer data)
{
  BenchRow *row = data;

  g_free (row->name);
  g_free (row->ours.job);
  g_free (row->peer.job);
  g_free (row);
}

static void
begin_section (Table *table, const gchar *name, gboolean applies)
{
  table->section = name;
  table->section_applies = applies;
}

G_GNUC_PRINTF (5, 6)
static BenchRow *
add_row (Table *table, const gchar *unit, BenchGoal goal, gdouble target,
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

static void
set_peer (BenchRow *row, const gchar *name, BenchFigure peer)
{
  row->peer_name = name;
  row->peer = peer;
}

static BenchFigure
scaled (BenchFigure figure, gdouble scale)
{
  figure.scale = scale;
  return figure;
}

static BenchFigure
field_of (BenchFigure figure, const gchar *field)
{
  figure.field = field;
  return figure;
}

static gint
side (const Table *table, gint pixels)
{
  return table->quick ? pixels / QUICK_DIVISOR : pixels;
}

static BenchFigure
figure (const Table *table, const gchar *field, const gchar *job,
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

/* Microseconds on the plane. */
G_GNUC_PRINTF (3, 4)
static BenchFigure
plane_time (const Table *table, const gchar *job, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree gchar *fields = g_strdup_vprintf (format, args);
  va_end (args);

  return figure (table, "us", job, "GRAY8", side (table, PLANE_WIDTH),
      side (table, PLANE_HEIGHT), fields);
}

/* NPP has no border but replicate. */
static BenchFigure
kernel_time (const Table *table, const gchar *job, const gchar *kind, gint size)
{
  return plane_time (table, job, "%s=%d, border=replicate", kind, size);
}

/* Frames a second at 4K. */
static BenchFigure
uhd_rate (const Table *table, const gchar *job, const gchar *format,
    const gchar *fields)
{
  return figure (table, "fps", job, format, side (table, PLANE_WIDTH),
      side (table, UHD_HEIGHT), fields);
}

static BenchFigure
pipeline (const Table *table, const gchar *fields)
{
  return uhd_rate (table, "pipeline", "NV12", fields);
}

static gdouble
plane_samples (const Table *table)
{
  return (gdouble) side (table, PLANE_WIDTH) * side (table, PLANE_HEIGHT);
}

static void
add_kernels (Table *table)
{
  begin_section (table, "kernels", !table->cpu);
  for (gint full = 0; full < 2; full++) {
    for (gsize i = 0; i < G_N_ELEMENTS (kernel_sizes); i++) {
      const gchar *kind = kernel_kinds[full];
      gint size = kernel_sizes[i];
      gdouble large_target = full ? 6 : 10;
      BenchRow *row = add_row (table, "us", BENCH_GOAL_SPEEDUP,
          size <= 5 ? 1.2 : large_target, "%s-%d", kind, size);

      row->ours = kernel_time (table, "kernel", kind, size);
      set_peer (row, "NPP", kernel_time (table, "npp", kind, size));
    }
  }
}

static void
add_limit (Table *table, const gchar *kind, gint size, const gchar *name,
    BenchFigure peer)
{
  BenchRow *row = add_row (
      table, "us", BENCH_GOAL_SPEEDUP, 0, "%s-%d-%s", kind, size, name);

  row->ours = kernel_time (table, "kernel", kind, size);
  set_peer (row, name, peer);
}

static void
add_limits (Table *table)
{
  begin_section (table, "limits", !table->cpu);
  for (gint full = 0; full < 2; full++) {
    for (gsize i = 0; i < G_N_ELEMENTS (kernel_sizes); i++) {
      const gchar *kind = kernel_kinds[full];
      gint size = kernel_sizes[i];
      gdouble products = plane_samples (table) * size * (full ? size : 2);

      add_limit (
          table, kind, size, "copy", plane_time (table, "copy", "%s", ""));
      add_limit (table, kind, size, "fma",
          scaled (
              field_of (plane_time (table, "fma", "%s", ""), "us-per-billion"),
              products * 1e-9));
      add_limit (table, kind, size, "naive",
          plane_time (table, "kernel", "%s=%d, border=replicate, family=naive",
              kind, size));
      add_limit (table, kind, size, "reference",
          kernel_time (table, "reference", kind, size));
    }
  }
}

static void
add_cliffs_for (Table *table, const gchar *kind, gint size)
{
  static const struct {
    const gchar *name, *format, *border;
    gdouble bytes_per_pixel;
    gint height, extra_width;
  } cases[] = {
    { "NV12", "NV12", "replicate", 1.5, UHD_HEIGHT, 0 },
    { "P010", "P010_10LE", "replicate", 3, UHD_HEIGHT, 0 },
    { "RGBx", "RGBx", "replicate", 4, UHD_HEIGHT, 0 },
    { "YUY2", "YUY2", "replicate", 2, UHD_HEIGHT, 0 },
    { "narrower", "GRAY8", "replicate", 1, PLANE_HEIGHT, -1 },
    { "wider", "GRAY8", "replicate", 1, PLANE_HEIGHT, 1 },
    { "mirror", "GRAY8", "mirror", 1, PLANE_HEIGHT, 0 },
    { "reflect", "GRAY8", "reflect", 1, PLANE_HEIGHT, 0 },
    { "wrap", "GRAY8", "wrap", 1, PLANE_HEIGHT, 0 },
    { "black", "GRAY8", "black", 1, PLANE_HEIGHT, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    gint width = side (table, PLANE_WIDTH) + cases[i].extra_width;
    gint height = side (table, cases[i].height);
    g_autofree gchar *fields =
        g_strdup_printf ("%s=%d, border=%s", kind, size, cases[i].border);
    BenchRow *row = add_row (table, "ps/byte", BENCH_GOAL_AT_MOST, 1.5,
        "%s-%d-%s", kind, size, cases[i].name);

    row->ours = scaled (
        figure (table, "us", "kernel", cases[i].format, width, height, fields),
        1e6 / (cases[i].bytes_per_pixel * width * height));
    set_peer (row, "the plane",
        scaled (kernel_time (table, "kernel", kind, size),
            1e6 / plane_samples (table)));
  }
}

static void
add_cliffs (Table *table)
{
  begin_section (table, "cliffs", !table->cpu);
  add_cliffs_for (table, "separable", 9);
  add_cliffs_for (table, "separable", 31);
  add_cliffs_for (table, "full", 5);
}

/* Through the element, as regions take more than one operation. */
static BenchFigure
region_time (const Table *table, gint parts)
{
  return field_of (
      plane_time (table, "pipeline",
          "separable=97, region=%d, no-stats=true, profile=true", parts),
      "compute-us");
}

static void
add_scaling (Table *table)
{
  begin_section (table, "scaling", !table->cpu);
  for (gint sigma = 8; sigma <= 256; sigma *= 2) {
    gint taps = 6 * sigma + 1;
    BenchRow *row =
        add_row (table, "us/tap", BENCH_GOAL_AT_MOST, 1.5, "sigma-%d", sigma);

    row->ours =
        scaled (kernel_time (table, "kernel", "separable", taps), 1.0 / taps);
    set_peer (row, "31 taps",
        scaled (kernel_time (table, "kernel", "separable", 31), 1.0 / 31));
  }
  for (gint radius = 4; radius <= 1024; radius *= 4) {
    if (radius == 16)
      continue;

    BenchRow *row =
        add_row (table, "us", BENCH_GOAL_AT_MOST, 2, "box-%d", radius);

    row->ours = kernel_time (table, "kernel", "box", radius);
    set_peer (row, "radius 16", kernel_time (table, "kernel", "box", 16));
  }
  /* The rest of the frame is still copied, which the 0.2 allows for. */
  for (gint parts = 2; parts <= 8; parts *= 4) {
    BenchRow *row = add_row (table, "us", BENCH_GOAL_AT_MOST,
        1.0 / (parts * parts) + 0.2, "region-1-in-%d", parts * parts);

    row->ours = region_time (table, parts);
    set_peer (row, "whole frame", region_time (table, 0));
  }
}

static void
add_rate (Table *table, const gchar *name, BenchFigure ours,
    const gchar *peer_name, BenchFigure peer, gdouble target)
{
  BenchRow *row =
      add_row (table, "frames/s", BENCH_GOAL_AT_LEAST, target, "%s", name);

  row->ours = ours;
  set_peer (row, peer_name, peer);
}

static BenchFigure
ffmpeg_convolution (const Table *table)
{
  return uhd_rate (table, "ffmpeg", "I420", "filter=convolution_opencl");
}

static void
add_pipelines (Table *table)
{
  begin_section (table, "pipeline", !table->cpu);
  add_rate (table, "pool-link", pipeline (table, ""), "bare link",
      uhd_rate (table, "link", "NV12", "download=true"), 0.9);
  add_rate (table, "pool-ffmpeg", pipeline (table, ""), "FFmpeg",
      ffmpeg_convolution (table), 7);
  add_rate (table, "pageable-ffmpeg", pipeline (table, "pageable=true"),
      "FFmpeg", ffmpeg_convolution (table), 2.5);
  add_rate (table, "in-flight", pipeline (table, ""), "1 in flight",
      pipeline (table, "in-flight=1"), 1.3);
  add_rate (table, "statistics", pipeline (table, ""), "stats=none",
      pipeline (table, "no-stats=true"), 0.95);
  add_rate (table, "chain-of-4", pipeline (table, "chain=4"), "1 element",
      pipeline (table, ""), 0.8);
  add_rate (table, "chain-without-stats",
      pipeline (table, "chain=4, no-stats=true"), "1 element",
      pipeline (table, "no-stats=true"), 0);
  add_rate (table, "chain-with-tee", pipeline (table, "chain=4, tee=true"),
      "1 element", pipeline (table, ""), 0);
  add_rate (table, "8-pipelines", pipeline (table, "pipelines=8"), "1 pipeline",
      pipeline (table, ""), 0.9);

  add_row (table, "ms", BENCH_GOAL_AT_MOST, 1.5, "live-latency")->ours =
      field_of (pipeline (table, "live=true"), "latency-ms");
  add_row (table, "ms", BENCH_GOAL_AT_MOST, 0, "live-latency-90")->ours =
      field_of (pipeline (table, "live=true"), "latency-90-ms");
  add_row (table, "% core", BENCH_GOAL_AT_MOST, 10, "live-cpu")->ours =
      field_of (pipeline (table, "live=true"), "cpu-percent");
  add_row (table, "% hidden", BENCH_GOAL_AT_LEAST, 0, "overlap")->ours =
      field_of (pipeline (table, "full=31, profile=true"), "overlap-percent");
}

static void
add_stats (Table *table)
{
  begin_section (table, "clstats", TRUE);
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

static void
add_cpu (Table *table)
{
  gint width = side (table, 1920), height = side (table, 1080);

  begin_section (table, "cpu", table->cpu);
  for (gint full = 0; full < 2; full++) {
    for (gsize i = 0; i < G_N_ELEMENTS (kernel_sizes) - full; i++) {
      const gchar *kind = kernel_kinds[full];
      gint size = kernel_sizes[i];
      gdouble gaussian_target = size > 3 ? 1 : 0;
      g_autofree gchar *name = g_strdup_printf ("%s-%d", kind, size);

      add_rate (table, name,
          field_of (plane_time (
                        table, "pipeline", "%s=%d, no-stats=true", kind, size),
              "fps"),
          full ? "filter2D" : "GaussianBlur",
          field_of (plane_time (table, "opencv", "%s=%d", kind, size), "fps"),
          full ? 2 : gaussian_target);
    }
  }
  add_rate (table, "gaussianblur",
      figure (table, "fps", "pipeline", "AYUV", width, height, ""),
      "gaussianblur",
      figure (table, "fps", "pipeline", "AYUV", width, height,
          "element=gaussianblur"),
      10);
}

static void
add_footprint (Table *table)
{
  BenchRow *row;

  begin_section (table, "footprint", TRUE);
  add_row (table, "ms", BENCH_GOAL_AT_MOST, 500, "first-frame")->ours =
      field_of (pipeline (table, "processes=2"), "first-frame-ms");

  row = add_row (table, "MiB", BENCH_GOAL_AT_MOST, 4, "memory-16-in-flight");
  row->ours = field_of (pipeline (table, "processes=1, in-flight=16"), "mib");
  set_peer (
      row, "4 in flight", field_of (pipeline (table, "processes=2"), "mib"));

  row = add_row (table, "MiB", BENCH_GOAL_AT_MOST, 4.4, "memory-4k");
  row->ours = field_of (pipeline (table, "processes=2"), "mib");
  set_peer (row, "1080p",
      figure (table, "mib", "pipeline", "NV12", side (table, 1920),
          side (table, 1080), "processes=1"));

  row = add_row (table, "MiB", BENCH_GOAL_AT_MOST, 1.1, "memory-over-time");
  row->ours = field_of (pipeline (table, "processes=2"), "mib");
  set_peer (row, "at the start",
      field_of (pipeline (table, "processes=2"), "early-mib"));
}

GPtrArray *
bench_rows_new (gboolean cpu, gboolean quick)
{
  Table table = {
    .rows = g_ptr_array_new_with_free_func (free_row),
    .cpu = cpu,
    .quick = quick,
  };

  add_kernels (&table);
  add_pipelines (&table);
  add_stats (&table);
  add_cpu (&table);
  add_cliffs (&table);
  add_scaling (&table);
  add_limits (&table);
  add_footprint (&table);
  return table.rows;
}
