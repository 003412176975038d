/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "check.h"

#include <math.h>
#include <string.h>

#include "support/frames.h"
#include "support/settings.h"
#include "wide.h"

/* The reference filters one band of rows at a time, with a margin for the
 * kernel's reach, and bands run in parallel. */
#define SAMPLED_BANDS 9
#define SAMPLED_BAND_ROWS 8
#define SAMPLED_WIDE_ROWS 4
#define BAND_ROWS 128

#define TIMED_ROWS 48

typedef struct {
  const BenchWorkload *workload;
  BenchCheck check;
  const guint8 *output;
  RefFilter *filter;
  gint rows;      /* in a band */
  gchar *problem; /* the first one; atomic */
} Checker;

/* @top may be negative and the band may overhang: rows wrap round. */
static RefPicture *
read_rows (
    const BenchWorkload *workload, const guint8 *frame, gint top, gint rows)
{
  const GstVideoInfo *whole = &workload->info;
  GstVideoInfo info =
      test_video_info (GST_VIDEO_INFO_FORMAT (whole), whole->width, rows);
  guint8 *band = g_malloc0 (info.size);
  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (band, info.size);

  info.colorimetry = whole->colorimetry;
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (whole); c++) {
    guint plane = GST_VIDEO_INFO_COMP_PLANE (whole, c);
    gint height = GST_VIDEO_INFO_COMP_HEIGHT (whole, c);
    gint first = top / (1 << whole->finfo->h_sub[c]) % height + height;
    gsize stride = whole->stride[plane];

    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (&info, c); y++) {
      memcpy (band + info.offset[plane] + y * stride,
          frame + whole->offset[plane] + (first + y) % height * stride, stride);
    }
  }
  return test_buffer_read (&info, buffer);
}

RefPicture *
bench_read_frame (const BenchWorkload *workload, const guint8 *frame)
{
  return read_rows (workload, frame, 0, workload->info.height);
}

void
bench_round_picture (RefPicture *picture)
{
  for (gint c = 0; c < picture->n_components; c++) {
    RefPlane *plane = picture->components[c].plane;

    for (gsize i = 0; i < ref_plane_size (plane); i++)
      plane->values[i] = rint (plane->values[i]);
  }
}

/* The margins above and below are whole chroma rows. */
static void
expect_band (const Checker *checker, gint top, RefPicture *expected)
{
  const BenchWorkload *workload = checker->workload;
  gint margin = GST_ROUND_UP_2 (workload->size) * checker->check.passes;
  gint first, end;

  /* A custom kernel reaches twice as far on subsampled chroma. */
  if (workload->info.finfo->h_sub[1] == 0)
    margin /= 2;
  first = top - margin;
  end = top + checker->rows + margin;
  if (checker->filter->border != REF_BORDER_WRAP) {
    first = MAX (first, 0);
    end = MIN (end, workload->info.height);
  }

  g_autoptr (RefPicture) band = read_rows (
      workload, workload->pictures[checker->check.picture], first, end - first);

  for (gint pass = 0; pass < checker->check.passes; pass++) {
    bench_round_picture (band);

    RefPicture *filtered = ref_filter_apply (checker->filter, band);

    ref_picture_free (band);
    band = filtered;
  }
  for (gint c = 0; c < band->n_components; c++) {
    const RefComponent *from = &band->components[c];
    RefPlane *to = expected->components[c].plane;

    memcpy (to->values, &REF_AT (from->plane, 0, (top - first) / from->step_y),
        ref_plane_size (to) * sizeof (gdouble));
  }
}

static void
keep_outside_region (const Checker *checker, gint top, RefPicture *expected)
{
  const BenchWorkload *workload = checker->workload;
  const GstVideoRectangle *box = &workload->region;
  g_autoptr (RefPicture) in = read_rows (
      workload, workload->pictures[checker->check.picture], top, checker->rows);

  for (gint c = 0; c < in->n_components; c++) {
    const RefComponent *from = &in->components[c];

    for (gint y = 0; y < from->plane->height; y++) {
      for (gint x = 0; x < from->plane->width; x++) {
        gint left = x * from->step_x, upper = top + y * from->step_y;

        if (left + from->step_x <= box->x || left >= box->x + box->w ||
            upper + from->step_y <= box->y || upper >= box->y + box->h) {
          REF_AT (expected->components[c].plane, x, y) =
              REF_AT (from->plane, x, y);
        }
      }
    }
  }
}

static void
check_band (gpointer task, gpointer data)
{
  Checker *checker = data;
  const BenchWorkload *workload = checker->workload;
  gint top = GPOINTER_TO_INT (task) - 1;
  g_autoptr (RefPicture) actual =
      read_rows (workload, checker->output, top, checker->rows);
  g_autoptr (RefPicture) expected = ref_picture_copy (actual);

  if (bench_wide_suits (workload) && checker->check.passes == 1)
    bench_wide_filter (workload, checker->check.picture, top, expected);
  else
    expect_band (checker, top, expected);
  if (workload->region.w > 0)
    keep_outside_region (checker, top, expected);

  g_autofree gchar *difference =
      test_picture_compare (actual, expected, checker->check.bound);

  if (difference) {
    gchar *problem =
        g_strdup_printf ("wrong output from row %d: %s", top, difference);

    if (!g_atomic_pointer_compare_and_exchange (
            &checker->problem, NULL, problem))
      g_free (problem);
  }
}

gboolean
bench_check_pixels (const BenchWorkload *workload, BenchCheck check,
    const guint8 *output, GError **error)
{
  g_autofree gchar *settings = bench_workload_properties (workload);
  g_autoptr (RefFilter) filter = test_filter_new (settings);
  gint height = workload->info.height;
  gint sampled_rows =
      bench_wide_suits (workload) ? SAMPLED_WIDE_ROWS : SAMPLED_BAND_ROWS;
  gint rows = MIN (check.all_rows ? BAND_ROWS : sampled_rows, height);
  gint bands = check.all_rows ? (height + rows - 1) / rows : SAMPLED_BANDS;

  /* A band would cut cells short. */
  if (workload->filter == BENCH_FILTER_PIXELATE) {
    rows = height;
    bands = 1;
  }

  Checker checker = { workload, check, output, filter, rows, NULL };
  GThreadPool *pool = g_thread_pool_new (
      check_band, &checker, g_get_num_processors (), FALSE, NULL);

  for (gint i = 0; i < bands; i++) {
    gint top = i < bands - 1
        ? GST_ROUND_DOWN_2 (
              check.all_rows ? i * rows : (height - rows) * i / (bands - 1))
        : height - rows;

    g_thread_pool_push (pool, GINT_TO_POINTER (top + 1), NULL);
  }
  g_thread_pool_free (pool, FALSE, TRUE);

  g_autofree gchar *problem = checker.problem;

  return !problem || bench_fail (error, "%s", problem);
}

gboolean
bench_check_some_rows (const BenchWorkload *workload, gdouble bound,
    const guint8 *output, GError **error)
{
  return bench_check_pixels (
      workload, (BenchCheck){ .passes = 1, .bound = bound }, output, error);
}

void
bench_check_peer (const BenchWorkload *workload, gdouble bound,
    const guint8 *output, GstStructure *result)
{
  g_autoptr (GError) error = NULL;

  if (!bench_check_some_rows (workload, bound, output, &error))
    gst_structure_set (result, "note", G_TYPE_STRING, error->message, NULL);
}

/* The reference's own speed on one core: a band, scaled up to the frame. */
gboolean
bench_job_reference (
    const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);

  if (!workload)
    return FALSE;

  g_autofree gchar *settings = bench_workload_properties (workload);
  g_autoptr (RefFilter) filter = test_filter_new (settings);
  g_autoptr (RefPicture) band =
      read_rows (workload, workload->pictures[0], 0, TIMED_ROWS);
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gdouble));

  for (gint run = 0; run < 3; run++) {
    gdouble start = bench_seconds ();

    ref_picture_free (ref_filter_apply (filter, band));

    gdouble us =
        (bench_seconds () - start) * 1e6 * workload->info.height / TIMED_ROWS;

    g_array_append_val (times, us);
  }
  bench_result_set_times (result, times);
  return TRUE;
}
