/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The benchmark's own check must notice one wrong sample, wherever it is. */

#include <string.h>

#include "check.h"
#include "support/frames.h"
#include "support/settings.h"

/* The first picture, filtered by the reference in one piece. */
static GBytes *
filter_whole (const BenchWorkload *workload, gint passes)
{
  g_autofree gchar *settings = bench_workload_properties (workload);
  g_autoptr (RefFilter) filter = test_filter_new (settings);
  g_autoptr (RefPicture) picture =
      bench_read_frame (workload, workload->pictures[0]);
  gpointer data;
  gsize size;

  for (gint pass = 0; pass < passes; pass++) {
    g_autoptr (RefPicture) in = g_steal_pointer (&picture);

    picture = ref_filter_apply (filter, in);
    bench_round_picture (picture);
  }

  g_autoptr (GstBuffer) buffer = test_buffer_new (&workload->info, picture);

  gst_buffer_extract_dup (buffer, 0, workload->info.size, &data, &size);
  return g_bytes_new_take (data, size);
}

static void
test_finds_one_wrong_sample (gconstpointer text)
{
  g_autoptr (GstStructure) job = gst_structure_from_string (text, NULL);
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, NULL);
  BenchCheck check = { .passes = bench_job_int (job, "chain", 1),
    .all_rows = TRUE,
    .bound = BENCH_BOUND };
  g_autoptr (GByteArray) frame =
      g_bytes_unref_to_array (filter_whole (workload, check.passes));

  g_assert_true (bench_check_pixels (workload, check, frame->data, NULL));
  for (guint place = 0; place <= 6; place++) {
    guint8 *byte = frame->data + (frame->len - 1) * place / 6;
    gboolean at_edge = place % 6 == 0 && check.passes == 1;

    *byte ^= 2;
    g_assert_false (bench_check_pixels (workload, check, frame->data, NULL));
    if (at_edge)
      g_assert_false (
          bench_check_some_rows (workload, BENCH_BOUND, frame->data, NULL));
    *byte ^= 2;
  }
}

/* On plain noise, both would be one grey. */
static void
test_tells_wide_blurs_apart (void)
{
  g_autoptr (GstStructure) job = gst_structure_from_string (
      "job, width=200, height=200, separable=193", NULL);
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, NULL);
  g_autoptr (GBytes) frame = filter_whole (workload, 1);
  const guint8 *data = g_bytes_get_data (frame, NULL);

  g_assert_true (bench_check_some_rows (workload, BENCH_BOUND, data, NULL));
  workload->sigma *= 0.99;
  g_assert_false (bench_check_some_rows (workload, BENCH_BOUND, data, NULL));
}

int
main (int argc, char **argv)
{
  static const gchar *const jobs[][2] = {
    { "/check/nv12", "job, format=NV12, width=32, height=300" },
    { "/check/chain", "job, format=NV12, width=32, height=300, chain=3" },
    { "/check/wrap",
        "job, format=P010_10LE, width=32, height=300, full=5, border=wrap" },
    { "/check/wide",
        "job, width=32, height=300, separable=193, border=replicate" },
    { "/check/wide-alpha", "job, format=BGRA, width=32, height=100, box=20" },
    { "/check/wide-chroma", "job, format=NV12, width=32, height=100, disc=35" },
    { "/check/wide-box", "job, format=NV12, width=32, height=100, box=20" },
    { "/check/wide-packed",
        "job, format=YUY2, width=32, height=100, motion=41" },
    { "/check/wide-full",
        "job, format=P010_10LE, width=32, height=100, full=33" },
    { "/check/wide-sharpen",
        "job, format=BGRA, width=32, height=100, sharpen=49" },
  };

  gst_init (NULL, NULL);
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++)
    g_test_add_data_func (jobs[i][0], jobs[i][1], test_finds_one_wrong_sample);
  g_test_add_func ("/check/wide-blurs", test_tells_wide_blurs_apart);
  return g_test_run ();
}
