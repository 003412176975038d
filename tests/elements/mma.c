/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Banded matrix products. Only a recent NVIDIA GPU runs the real ones; any
 * other device runs their twin, with the same layouts, halves and limbs. */

#include "elements/spy.h"
#include "elements/suite.h"

static GstHarness *
start (void)
{
  use_method ("tiled/mma");
  return test_harness_new ("clconvolve", "", NULL);
}

/* Black and white in blocks of every size, where the taps' errors add up most.
 */
static void
check_edges (
    GstHarness *harness, const GstVideoInfo *info, const gchar *settings)
{
  g_autoptr (RefPicture) in = test_picture_new (info);
  gint peak = (1 << in->depth) - 1;

  for (gint c = 0; c < in->n_components; c++) {
    RefPlane *plane = in->components[c].plane;

    for (gint at = 0; at < (gint) ref_plane_size (plane); at++) {
      gint x = at % plane->width, y = at / plane->width;

      plane->values[at] = (x / (1 + x / 16 + c) + y / (1 + y / 5)) % 2 * peak;
    }
  }
  start_stream (harness, info, settings);

  guint before = spy_count_launches ("naive");

  check_frame (harness, info, in, settings);
  fail_unless (spy_count_launches ("naive") == before, "%s: not taken",
      test_describe (info, settings));
}

/* Each case is a program of its own, on a frame of more than one tile. */
GST_START_TEST (test_shapes)
{
  static const struct {
    GstVideoFormat format;
    const gchar *settings;
  } cases[] = {
    { FORMAT (GRAY8), "sigma=21.3" },
    { FORMAT (NV12), "filter=sharpen sigma=3 amount=6" },
    { FORMAT (GRAY8), "kernel-x='-1 7 -2' kernel-y='3 11 -1'" },
    { FORMAT (ARGB), "sigma=5 sigma-y=1" },
    { FORMAT (UYVY), "filter=motion radius=19 angle=70" },
    { FORMAT (I420_10LE), "filter=disc radius=9" },
  };
  GstHarness *harness = start ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstVideoInfo info = test_video_info (cases[i].format, 171, 133);

    for (guint b = i; b < i + MIN (2 * test_rounds (), G_N_ELEMENTS (borders));
         b++) {
      g_autofree gchar *settings = g_strdup_printf ("%s border=%s",
          cases[i].settings, borders[b % G_N_ELEMENTS (borders)]);

      check_edges (harness, &info, settings);
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Every sigma rounds its taps differently. */
GST_START_TEST (test_every_rounding)
{
  GstHarness *harness = start ();
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 96, 32);
  g_autoptr (RefPicture) flat = test_picture_new_flat (&info, 255);

  for (gint hundredths = 20;
       hundredths<266; hundredths += test_rounds ()> 1 ? 1 : 23) {
    g_autofree gchar *settings = g_strdup_printf ("sigma=%de-2", hundredths);

    check_edges (harness, &info, settings);

    g_autoptr (RefPicture) out = test_harness_filter (harness, &info, flat);

    test_assert_picture (out, flat, 0, settings);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* A colour may come from one faint pixel under the least of the taps. */
GST_START_TEST (test_faint_alpha)
{
  static const gchar *const filters[] = { "sigma=2.6", "filter=disc radius=7" };
  GstHarness *harness = start ();
  GstVideoInfo info = test_video_info (FORMAT (BGRA), 90, 60);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 3);
  RefPlane *alpha = in->components[3].plane;

  for (gint at = 0; at < (gint) ref_plane_size (alpha); at++)
    alpha->values[at] = at % 487 == 0 ? 1 : at % 1201 == 0 ? 255 : 0;
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++) {
    fail_unless (method_takes (harness, FORMAT (BGRA), filters[i]));
    start_stream (harness, &info, filters[i]);
    check_frame (harness, &info, in, filters[i]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_one_launch_for_a_frame)
{
  static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (I420),
    FORMAT (P010_10LE) };
  GstHarness *harness = start ();

  for (gsize i = 0; i < 4 * G_N_ELEMENTS (formats); i++) {
    const gchar *settings = i & 1 ? "sigma=2.2" : "filter=disc radius=7";
    GstVideoInfo info = test_video_info_interlaced (formats[i / 4], 70, 44,
        i & 2 ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED
              : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE);
    g_autoptr (RefPicture) in = test_picture_new_random (&info, i);

    start_stream (harness, &info, settings);

    guint before = spy_count_launches ("mma") + spy_count_launches ("naive");

    check_frame (harness, &info, in, settings);
    fail_unless_equals_int (
        spy_count_launches ("mma") + spy_count_launches ("naive"), before + 1);
  }
  test_harness_free (harness);
}
GST_END_TEST;

void
add_mma_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_shapes);
  tcase_add_test (tcase, test_every_rounding);
  tcase_add_test (tcase, test_faint_alpha);
  tcase_add_test (tcase, test_one_launch_for_a_frame);
}
