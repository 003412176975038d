/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sections that time kernels by the device's clock. */

#include "ops/convolve/gstclconvmethods.h"
#include "table.h"

typedef struct {
  const gchar *kind; /* a field of workload.h */
  gint size;
  gdouble target; /* against NPP; 0 for none */
} Kernel;

#define LIMITS_MAX_SIZE 31

static const Kernel kernels[] = {
  { "separable", 3, 1.4 },
  { "separable", 5, 1.4 },
  { "separable", 9, 10 },
  { "separable", 15, 18 },
  { "separable", 31, 28 },
  { "separable", 63, 0 },
  { "full", 3, 1.4 },
  { "full", 5, 1.4 },
  { "full", 9, 11 },
  { "full", 15, 18 },
  { "full", 31, 33 },
  { "full", 63, 0 },
  { "full", 127, 0 },
};

/* NPP has no border but replicate. */
static BenchFigure
kernel_time (
    const BenchTable *table, const gchar *job, const gchar *kind, gint size)
{
  return table_plane_time (table, job, "%s=%d, border=replicate", kind, size);
}

static gdouble
plane_samples (const BenchTable *table)
{
  return (gdouble) table_side (table, PLANE_WIDTH) *
      table_side (table, PLANE_HEIGHT);
}

static void
add_kernels (BenchTable *table)
{
  table_begin (table, "kernels", !table->cpu);
  for (gsize i = 0; i < G_N_ELEMENTS (kernels); i++) {
    const Kernel *kernel = &kernels[i];
    BenchRow *row = table_add (table, "us", BENCH_GOAL_SPEEDUP, kernel->target,
        "%s-%d", kernel->kind, kernel->size);

    row->ours = kernel_time (table, "kernel", kernel->kind, kernel->size);
    row_set_peer (
        row, "NPP", kernel_time (table, "npp", kernel->kind, kernel->size));
  }
}

/* cuFFT's time depends on the taps' size alone, so the kinds share a job. */
static void
add_large (BenchTable *table)
{
  static const gchar *const kinds[] = { "full", "disc", "motion" };
  static const gint sizes[] = { 15, 31, 47, 63, 79, 95, 127 };

  table_begin (table, "large", !table->cpu);
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++) {
    for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
      BenchRow *row = table_add (
          table, "us", BENCH_GOAL_SPEEDUP, 1.2, "%s-%d", kinds[k], sizes[i]);

      row->ours = kernel_time (table, "kernel", kinds[k], sizes[i]);
      row_set_peer (
          row, "cuFFT", kernel_time (table, "cufft", "full", sizes[i]));
    }
  }
}

/* Through the element, as regions take more than one operation. */
static BenchFigure
region_time (const BenchTable *table, gint parts)
{
  return field_of (
      table_plane_time (table, "pipeline",
          "separable=97, region=%d, no-stats=true, profile=true", parts),
      "compute-us");
}

static void
add_against_copy (BenchTable *table, const gchar *name, gint value,
    gdouble target, BenchFigure ours)
{
  BenchRow *row =
      table_add (table, "us", BENCH_GOAL_AT_MOST, target, "%s-%d", name, value);

  row->ours = ours;
  row_set_peer (row, "copy", table_plane_time (table, "copy", "%s", ""));
}

static void
add_scaling (BenchTable *table)
{
  static const gint sigmas[] = { 4, 8, 12, 16, 24, 32, 64, 128, 256 };

  table_begin (table, "scaling", !table->cpu);
  for (gsize i = 0; i < G_N_ELEMENTS (sigmas); i++) {
    add_against_copy (table, "sigma", sigmas[i], 6,
        kernel_time (table, "kernel", "separable", 6 * sigmas[i] + 1));
  }
  for (gint sigma = 4; sigma <= 256; sigma *= 4) {
    add_against_copy (table, "sharpen", sigma, 0,
        kernel_time (table, "kernel", "sharpen", 6 * sigma + 1));
  }
  for (gint radius = 4; radius <= 1024; radius *= 4) {
    add_against_copy (
        table, "box", radius, 0, kernel_time (table, "kernel", "box", radius));
  }
  /* The rest of the frame is still copied, which the 0.2 allows for. */
  for (gint parts = 2; parts <= 8; parts *= 4) {
    BenchRow *row = table_add (table, "us", BENCH_GOAL_AT_MOST,
        1.0 / (parts * parts) + 0.2, "region-1-in-%d", parts * parts);

    row->ours = region_time (table, parts);
    row_set_peer (row, "whole frame", region_time (table, 0));
  }
}

static void
add_hiding (BenchTable *table)
{
  static const gint cells[] = { 2, 3, 8, 16, 64, 256, 1024, 4096 };
  gdouble target = table->cpu ? 0 : 3;

  table_begin (table, "hiding", TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (cells); i++) {
    add_against_copy (table, "pixelate", cells[i], target,
        kernel_time (table, "kernel", "pixelate", cells[i]));
  }
  add_against_copy (
      table, "fill", 1, target, kernel_time (table, "kernel", "fill", 1));
}

typedef struct {
  const gchar *name, *format, *border;
  gdouble bytes_per_pixel;
  gint height, extra_width;
  gdouble target;
} Cliff;

static void
add_cliff (BenchTable *table, const Kernel *kernel, const Cliff *cliff)
{
  gint width = table_side (table, PLANE_WIDTH) + cliff->extra_width;
  gint height = table_side (table, cliff->height);
  g_autofree gchar *fields = g_strdup_printf (
      "%s=%d, border=%s", kernel->kind, kernel->size, cliff->border);
  BenchRow *row = table_add (table, "ps/byte", BENCH_GOAL_AT_MOST,
      cliff->target, "%s-%d-%s", kernel->kind, kernel->size, cliff->name);

  row->ours = scaled (table_figure (table, "us", "kernel", cliff->format, width,
                          height, fields),
      1e6 / (cliff->bytes_per_pixel * width * height));
  row_set_peer (row, "the plane",
      scaled (kernel_time (table, "kernel", kernel->kind, kernel->size),
          1e6 / plane_samples (table)));
}

static void
add_cliffs (BenchTable *table)
{
  /* BGRA's alpha is noise too, so a blur weights every colour. */
  static const Cliff formats[] = {
    { "NV12", "NV12", "replicate", 1.5, UHD_HEIGHT, 0, 1.2 },
    { "P010", "P010_10LE", "replicate", 3, UHD_HEIGHT, 0, 1.5 },
    { "RGBx", "RGBx", "replicate", 4, UHD_HEIGHT, 0, 1.5 },
    { "BGRA", "BGRA", "replicate", 4, UHD_HEIGHT, 0, 1.5 },
    { "YUY2", "YUY2", "replicate", 2, UHD_HEIGHT, 0, 1.5 },
  };
  static const Cliff edges[] = {
    { "narrower", "GRAY8", "replicate", 1, PLANE_HEIGHT, -1, 1.5 },
    { "wider", "GRAY8", "replicate", 1, PLANE_HEIGHT, 1, 1.5 },
    { "mirror", "GRAY8", "mirror", 1, PLANE_HEIGHT, 0, 1.5 },
    { "reflect", "GRAY8", "reflect", 1, PLANE_HEIGHT, 0, 1.5 },
    { "wrap", "GRAY8", "wrap", 1, PLANE_HEIGHT, 0, 1.5 },
    { "black", "GRAY8", "black", 1, PLANE_HEIGHT, 0, 1.5 },
  };
  static const Kernel for_formats[] = { { "separable", 9, 0 },
    { "separable", 31, 0 }, { "separable", 385, 0 }, { "full", 5, 0 },
    { "full", 31, 0 }, { "full", 127, 0 }, { "disc", 127, 0 },
    { "box", 64, 0 } };
  static const Kernel for_edges[] = { { "separable", 9, 0 },
    { "separable", 31, 0 }, { "full", 5, 0 } };

  table_begin (table, "cliffs", !table->cpu);
  for (gsize k = 0; k < G_N_ELEMENTS (for_formats); k++) {
    for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
      add_cliff (table, &for_formats[k], &formats[i]);
  }
  for (gsize k = 0; k < G_N_ELEMENTS (for_edges); k++) {
    for (gsize i = 0; i < G_N_ELEMENTS (edges); i++)
      add_cliff (table, &for_edges[k], &edges[i]);
  }
}

static void
add_limit (BenchTable *table, const gchar *kind, gint size, const gchar *name,
    BenchFigure peer)
{
  BenchRow *row = table_add (
      table, "us", BENCH_GOAL_SPEEDUP, 0, "%s-%d-%s", kind, size, name);

  row->ours = kernel_time (table, "kernel", kind, size);
  row_set_peer (row, name, peer);
}

static void
add_limits (BenchTable *table)
{
  table_begin (table, "limits", !table->cpu);
  for (gsize i = 0; i < G_N_ELEMENTS (kernels); i++) {
    const gchar *kind = kernels[i].kind;
    gint size = kernels[i].size;
    gdouble products =
        plane_samples (table) * size * (g_str_equal (kind, "full") ? size : 2);

    if (size > LIMITS_MAX_SIZE)
      continue;
    add_limit (
        table, kind, size, "copy", table_plane_time (table, "copy", "%s", ""));
    add_limit (table, kind, size, "fma",
        scaled (field_of (table_plane_time (table, "fma", "%s", ""),
                    "us-per-billion"),
            products * 1e-9));
    add_limit (table, kind, size, "naive",
        table_plane_time (table, "kernel",
            "%s=%d, border=replicate, family=naive", kind, size));
    add_limit (table, kind, size, "reference",
        kernel_time (table, "reference", kind, size));
  }
}

/* A CPU would take minutes over the plane. */
static BenchFigure
method_time (const BenchTable *table, const gchar *kind, gint size,
    const GstClconvMethod *method)
{
  g_autoptr (GString) fields = g_string_new (NULL);

  g_string_printf (fields, "%s=%d, border=replicate", kind, size);
  if (method) {
    g_string_append_printf (fields, ", family=%s/%s",
        gst_clconv_family_names[table->family], method->name);
  }
  return table_figure (table, "us", "kernel", "GRAY8",
      table_side (table, table->cpu ? 1920 : PLANE_WIDTH),
      table_side (table, table->cpu ? 1080 : PLANE_HEIGHT), fields->str);
}

/* Each method, forced, against the one that is chosen: a ratio well above 1
 * shows a threshold in the wrong place. `limits` has the naive one. */
static void
add_methods (BenchTable *table)
{
  static const struct {
    const gchar *kind;
    gint sizes[12];
  } filters[] = {
    { "separable", { 3, 5, 9, 15, 31, 49, 73, 97, 193, 385, 1537 } },
    { "box", { 1, 4, 8, 16, 64, 1024 } },
    { "full", { 3, 5, 9, 15, 21, 31, 47, 63, 127 } },
    { "disc", { 15, 31, 63, 127 } },
    { "motion", { 15, 31, 63, 127 } },
  };

  table_begin (table, "methods", FALSE);
  for (gsize f = 0; f < G_N_ELEMENTS (filters); f++) {
    const gchar *kind = filters[f].kind;

    for (const gint *size = filters[f].sizes; *size; size++) {
      for (const GstClconvMethod *const *m = gst_clconv_methods; *m; m++) {
        if (!((*m)->families >> table->family & 1) ||
            (*m)->operation != GST_CLCONV_SUMS_OF_TAPS ||
            g_str_equal ((*m)->name, "naive"))
          continue;

        BenchRow *row = table_add (table, "us", BENCH_GOAL_SPEEDUP, 0,
            "%s-%d-%s", kind, *size, (*m)->name);

        row->ours = method_time (table, kind, *size, *m);
        row_set_peer (
            row, "the choice", method_time (table, kind, *size, NULL));
      }
    }
  }
}

void
bench_rows_add_kernels (BenchTable *table)
{
  add_kernels (table);
  add_large (table);
  add_scaling (table);
  add_hiding (table);
  add_cliffs (table);
  add_limits (table);
  add_methods (table);
}
