/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "workload.h"

#include <math.h>
#include <string.h>

#define DEFAULT_SIGMA 1.2
#define MAX_SIDE 16384
#define MAX_TAPS 2049
#define MAX_FULL_SIZE 127
#define MAX_CELL_SIZE 4096
#define DEFAULT_ANGLE 30

/* A wider blur turns noise into one grey, which a wrong filter gives too. */
#define MAX_TAPS_ON_NOISE 31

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

/* Darkens or brightens blocks of about half the kernel's size. */
static guint64
shade (const BenchWorkload *workload, gsize offset, guint64 noise)
{
  const guint64 high_bits = G_GUINT64_CONSTANT (0xc0c0c0c0c0c0c0c0);
  guint stride = workload->info.stride[0], side = workload->size / 2;
  guint64 block =
      (guint) offset / stride / side << 16 | (guint) offset % stride / side;

  return next_random (&block) & 1 ? noise | high_bits : noise & ~high_bits;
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
  for (gsize i = 0; i < count; i++) {
    guint64 noise = next_random (&state);

    if (workload->size > MAX_TAPS_ON_NOISE)
      noise = shade (workload, i * sizeof (guint64), noise);
    words[i] = (workload->flat ? flat : noise) & mask;
  }
  return (guint8 *) words;
}

gboolean
bench_workload_is_separable (const BenchWorkload *workload)
{
  return workload->filter < BENCH_FILTER_FULL;
}

static RefPlane *
make_random_matrix (gint size)
{
  RefPlane *taps = ref_plane_new (size, size);
  guint64 state = size;
  gdouble sum = 0;

  for (gint i = 0; i < size * size; i++) {
    taps->values[i] = 0.1 + ldexp (next_random (&state), -64);
    sum += taps->values[i];
  }
  for (gint i = 0; i < size * size; i++)
    taps->values[i] /= sum;
  return taps;
}

RefPlane *
bench_workload_new_taps (
    const BenchWorkload *workload, gint step_x, gint step_y)
{
  switch (workload->filter) {
    case BENCH_FILTER_BOX:
      return ref_taps_box ((gdouble) workload->size / step_x, FALSE);
    case BENCH_FILTER_FULL:
      return make_random_matrix (workload->size);
    case BENCH_FILTER_DISC:
      return ref_taps_disc (workload->size, step_x, step_y);
    case BENCH_FILTER_MOTION:
      return ref_taps_motion (workload->size, workload->angle, step_x, step_y);
    default:
      return ref_taps_gaussian (workload->sigma / step_x, FALSE);
  }
}

static gboolean
read_filter (BenchWorkload *workload, const GstStructure *job)
{
  static const gchar *const fields[] = {
    [BENCH_FILTER_GAUSSIAN] = "separable",
    [BENCH_FILTER_SHARPEN] = "sharpen",
    [BENCH_FILTER_BOX] = "box",
    [BENCH_FILTER_FULL] = "full",
    [BENCH_FILTER_DISC] = "disc",
    [BENCH_FILTER_MOTION] = "motion",
    [BENCH_FILTER_PIXELATE] = "pixelate",
    [BENCH_FILTER_FILL] = "fill",
  };
  gint size = 2 * ceil (3 * DEFAULT_SIGMA) + 1;

  workload->sigma = DEFAULT_SIGMA;
  workload->angle = bench_job_double (job, "angle", DEFAULT_ANGLE);
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++) {
    if (gst_structure_get_int (job, fields[i], &size)) {
      workload->filter = i;
      /* Just under the widest sigma that ceil (3 sigma) gives these taps. */
      workload->sigma = (size - 1.02) / 6;
    }
  }
  if (workload->filter == BENCH_FILTER_BOX)
    size = 2 * CLAMP (size, 0, MAX_TAPS) + 1;
  workload->size = size;
  if (workload->filter >= BENCH_FILTER_PIXELATE)
    return size >= 1 && size <= MAX_CELL_SIZE;
  return size >= 3 && size % 2 == 1 &&
      size <=
      (bench_workload_is_separable (workload) ? MAX_TAPS : MAX_FULL_SIZE);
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
  if (gst_structure_has_field (job, "colorimetry"))
    gst_video_colorimetry_from_string (&workload->info.colorimetry,
        bench_job_string (job, "colorimetry", NULL));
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

  workload->taps = bench_workload_new_taps (workload, 1, 1);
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
  gint count = ref_plane_size (workload->taps);
  gfloat *taps = g_new (gfloat, count);

  for (gint i = 0; i < count; i++)
    taps[i] = workload->taps->values[reversed ? count - 1 - i : i];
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

static void
append_matrix (GString *text, const RefPlane *taps)
{
  g_string_append (text, "kernel=\"");
  for (gsize i = 0; i < ref_plane_size (taps); i++) {
    if (i > 0)
      g_string_append_c (text, i % taps->width ? ' ' : ';');
    append_double (text, taps->values[i]);
  }
  g_string_append_c (text, '"');
}

gchar *
bench_workload_properties (const BenchWorkload *workload)
{
  const GstVideoRectangle *region = &workload->region;
  GString *text = g_string_new (NULL);
  gint radius = workload->size / 2;

  g_string_printf (text, "border=%s ", workload->border);
  if (region->w > 0) {
    g_string_append_printf (text, "region=inside rectangles=\"%d,%d,%d,%d\" ",
        region->x, region->y, region->w, region->h);
  }
  switch (workload->filter) {
    case BENCH_FILTER_GAUSSIAN:
      g_string_append (text, "sigma=");
      append_double (text, workload->sigma);
      break;
    case BENCH_FILTER_SHARPEN:
      g_string_append (text, "filter=sharpen sigma=");
      append_double (text, workload->sigma);
      break;
    case BENCH_FILTER_BOX:
      g_string_append_printf (text, "filter=box radius=%d", radius);
      break;
    case BENCH_FILTER_FULL:
      append_matrix (text, workload->taps);
      break;
    case BENCH_FILTER_DISC:
      g_string_append_printf (text, "filter=disc radius=%d", radius);
      break;
    case BENCH_FILTER_MOTION:
      g_string_append_printf (text, "filter=motion radius=%d angle=", radius);
      append_double (text, workload->angle);
      break;
    case BENCH_FILTER_PIXELATE:
      g_string_append_printf (
          text, "filter=pixelate cell-size=%d", workload->size);
      break;
    case BENCH_FILTER_FILL:
      g_string_append (text, "filter=fill");
      break;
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
