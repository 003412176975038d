/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "workload.h"

#include <math.h>
#include <string.h>

#define DEFAULT_SIGMA 1.2
#define MAX_SIDE 16384
#define MAX_TAPS 2049
#define MAX_FULL_SIZE 127

#define MIN_RUNS 8
#define TIMING_SECONDS 0.05
#define SLOW_SECONDS 1.0

/* SplitMix64: GRand would take longer than the measurement. */
static guint64
next_random (guint64 *state)
{
  guint64 bits = *state += G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  bits = (bits ^ (bits >> 30)) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * G_GUINT64_CONSTANT (0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}

static guint8 *
make_picture (const BenchWorkload *workload, gint index)
{
  const GstVideoFormatInfo *format = workload->info.finfo;
  gsize count = (workload->info.size + 7) / 8;
  guint64 *words = g_new (guint64, count);
  guint64 state = (guint64) index << 40, mask = G_MAXUINT64;
  guint64 flat = G_GUINT64_CONSTANT (0x0101010101010101) * (100 + index);

  if (format->depth[0] > 8) {
    mask = G_GUINT64_CONSTANT (0x0001000100010001) *
        (((1U << format->depth[0]) - 1) << format->shift[0]);
  }
  for (gsize i = 0; i < count; i++)
    words[i] = (workload->flat ? flat : next_random (&state)) & mask;
  return (guint8 *) words;
}

gint
bench_workload_count_taps (const BenchWorkload *workload)
{
  return workload->size *
      (workload->filter == BENCH_FILTER_FULL ? workload->size : 1);
}

static void
make_taps (BenchWorkload *workload)
{
  gint count = bench_workload_count_taps (workload),
       radius = workload->size / 2;
  guint64 state = workload->size;
  gdouble *taps = workload->taps = g_new (gdouble, count);
  gdouble sum = 0;

  for (gint i = 0; i < count; i++) {
    if (workload->filter == BENCH_FILTER_GAUSSIAN)
      taps[i] = exp (-0.5 * pow ((i - radius) / workload->sigma, 2));
    else if (workload->filter == BENCH_FILTER_FULL)
      taps[i] = 0.1 + ldexp (next_random (&state), -64);
    else
      taps[i] = 1;
    sum += taps[i];
  }
  for (gint i = 0; i < count; i++)
    taps[i] /= sum;
}

static gboolean
read_filter (BenchWorkload *workload, const GstStructure *job)
{
  gint size, limit = MAX_TAPS;

  if (gst_structure_get_int (job, "full", &size)) {
    workload->filter = BENCH_FILTER_FULL;
    limit = MAX_FULL_SIZE;
  } else if (gst_structure_get_int (job, "box", &size)) {
    workload->filter = BENCH_FILTER_BOX;
    size = 2 * CLAMP (size, 0, MAX_TAPS) + 1;
  } else if (gst_structure_get_int (job, "separable", &size)) {
    /* Just under the widest sigma that ceil (3 sigma) gives these taps. */
    workload->sigma = (size - 1.02) / 6;
  } else {
    workload->sigma = DEFAULT_SIGMA;
    size = 2 * ceil (3 * DEFAULT_SIGMA) + 1;
  }
  workload->size = size;
  return size >= 3 && size <= limit && size % 2 == 1;
}

BenchWorkload *
bench_workload_new (const GstStructure *job, GError **error)
{
  BenchWorkload *workload = g_new0 (BenchWorkload, 1);
  GstVideoFormat format =
      gst_video_format_from_string (bench_job_string (job, "format", "GRAY8"));
  gint width = bench_job_int (job, "width", 3840);
  gint height = bench_job_int (job, "height", 3240);
  gint parts = bench_job_int (job, "region", 0);

  if (format == GST_VIDEO_FORMAT_UNKNOWN || MIN (width, height) < 1 ||
      MAX (width, height) > MAX_SIDE || height % 2 != 0 ||
      !read_filter (workload, job)) {
    bench_fail (error, "the job's format, size or filter is not valid");
    bench_workload_free (workload);
    return NULL;
  }
  gst_video_info_set_format (&workload->info, format, width, height);
  workload->info.fps_n = 60;
  workload->info.fps_d = 1;
  workload->border = bench_job_string (job, "border", "mirror");
  workload->flat = g_str_equal (bench_job_string (job, "content", ""), "flat");
  workload->quick = bench_job_flag (job, "quick");
  workload->seconds =
      bench_job_double (job, "seconds", workload->quick ? 0 : TIMING_SECONDS);
  if (parts > 0) {
    workload->region = (GstVideoRectangle){ (width - width / parts) / 2,
      (height - height / parts) / 2, width / parts, height / parts };
  }

  make_taps (workload);
  for (gint i = 0; i < BENCH_PICTURES; i++)
    workload->pictures[i] = make_picture (workload, i);
  return workload;
}

void
bench_workload_free (BenchWorkload *workload)
{
  for (gint i = 0; i < BENCH_PICTURES; i++)
    g_free (workload->pictures[i]);
  g_free (workload->taps);
  g_free (workload);
}

gfloat *
bench_workload_float_taps (const BenchWorkload *workload, gboolean reversed)
{
  gint count = bench_workload_count_taps (workload);
  gfloat *taps = g_new (gfloat, count);

  for (gint i = 0; i < count; i++)
    taps[i] = workload->taps[reversed ? count - 1 - i : i];
  return taps;
}

guint8 *
bench_workload_new_frames (const BenchWorkload *workload, gint count)
{
  return g_malloc0_n (count, workload->info.size);
}

static void
append_double (GString *text, gdouble value)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (text, g_ascii_dtostr (digits, sizeof (digits), value));
}

gchar *
bench_workload_properties (const BenchWorkload *workload)
{
  const GstVideoRectangle *region = &workload->region;
  GString *text = g_string_new (NULL);

  g_string_printf (text, "border=%s ", workload->border);
  if (region->w > 0) {
    g_string_append_printf (text, "region=inside rectangles=\"%d,%d,%d,%d\" ",
        region->x, region->y, region->w, region->h);
  }
  if (workload->filter == BENCH_FILTER_GAUSSIAN) {
    g_string_append (text, "sigma=");
    append_double (text, workload->sigma);
  } else if (workload->filter == BENCH_FILTER_BOX) {
    g_string_append_printf (text, "filter=box radius=%d", workload->size / 2);
  } else {
    g_string_append (text, "kernel=\"");
    for (gint i = 0; i < bench_workload_count_taps (workload); i++) {
      if (i > 0)
        g_string_append_c (text, i % workload->size ? ' ' : ';');
      append_double (text, workload->taps[i]);
    }
    g_string_append_c (text, '"');
  }
  return g_string_free (text, FALSE);
}

gboolean
bench_workload_wants_more (
    const BenchWorkload *workload, gdouble start, guint runs)
{
  gdouble spent = bench_seconds () - start;

  if (runs < MIN_RUNS)
    return runs == 0 || spent < SLOW_SECONDS;
  return spent < workload->seconds;
}
