/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The method "fixed", whose sums have few bits to spare. */

#include "elements/spy.h"
#include "elements/suite.h"

static const GstVideoFormat formats[] = { FORMAT (GRAY8), FORMAT (NV12),
  FORMAT (RGB), FORMAT (xRGB), FORMAT (YUY2) };

/* Every reach up to 31 taps, on rows shorter and longer than a run. */
GST_START_TEST (test_fixed_sizes)
{
  static const gint widths[] = { 1, 21, 43, 127, 128, 129, 259 };

  use_method ("strip/fixed");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();

  for (guint i = 0; i < 30 * test_rounds (); i++) {
    gdouble reach = 1 + i % 15 - g_rand_double_range (rand, 0.1, 0.7);
    const gchar *border = borders[g_rand_int_range (rand, 0, 4)];
    g_autofree gchar *settings = i % 15 == 0
        ? g_strdup_printf ("filter=box radius=%g border=%s", reach, border)
        : g_strdup_printf ("sigma=%g sigma-y=%d border=%s components=%s",
              reach / 3, i % 4 ? -1 : (gint) (i % 3), border,
              i % 5 == 2 ? "y+g" : "auto");
    GstVideoInfo info = test_video_info (formats[__i__],
        widths[i % G_N_ELEMENTS (widths)], g_rand_int_range (rand, 1, 40));
    GstVideoRectangle box = { 4 * g_rand_int_range (rand, 0, 75),
      4 * g_rand_int_range (rand, 0, 5), 4 * g_rand_int_range (rand, 1, 45),
      8 };

    fail_unless (
        method_takes (harness, formats[__i__], settings), "%s", settings);
    check_case (harness, &info, settings, i);
    info = test_video_info (formats[__i__], 301, 22);
    if (i % 2)
      check_rectangle (harness, &info, settings, box, i);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* On a flat frame the products' errors do not even out, and white is where a
 * sum would overflow. Noise of one code puts many results near a half. */
GST_START_TEST (test_fixed_levels)
{
  use_method ("strip/fixed");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 256 * 48, 2);
  g_autoptr (RefPicture) in = test_picture_new_extreme (&info, 1);
  RefPlane *plane = in->components[0].plane;

  for (gint x = 0; x < info.width; x++) {
    gint level = x / 48;

    REF_AT (plane, x, 0) = MIN (level + (REF_AT (plane, x, 0) > 0), 255);
    REF_AT (plane, x, 1) = level;
  }

  /* This passes the size at which the method must give way. */
  for (gint i = 1; i <= 36; i++) {
    g_autofree gchar *settings = g_strdup_printf ("sigma=%g", 0.2 * i);

    start_stream (harness, &info, settings);
    check_frame (harness, &info, in, settings);
  }
  fail_if (method_takes (harness, FORMAT (GRAY8), "sigma=6.6"));
  fail_unless (method_takes (harness, FORMAT (GRAY8), "sigma=5"));
  test_harness_free (harness);
}
GST_END_TEST;

/* A blur that starts large finds it ready. */
GST_START_TEST (test_fixed_is_ready)
{
  use_family (FAMILY_STRIP);

  GstHarness *harness = test_harness_new ("clconvolve", "sigma=20", NULL);
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 70, 9);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);

  check_case (harness, &info, "sigma=20", 1);

  guint compiled = spy_count_builds () + spy_count_first_launches ();
  guint launches = spy_count_launches ("fixed");

  change_settings (harness, "sigma=2");
  check_frame (harness, &info, in, "sigma=2");
  fail_unless_equals_int (spy_count_launches ("fixed"), launches + 1);
  fail_unless_equals_int (
      spy_count_builds () + spy_count_first_launches (), compiled);
  test_harness_free (harness);
}
GST_END_TEST;

void
add_fixed_tests (TCase *tcase)
{
  tcase_add_loop_test (tcase, test_fixed_sizes, 0, G_N_ELEMENTS (formats));
  tcase_add_test (tcase, test_fixed_levels);
  tcase_add_test (tcase, test_fixed_is_ready);
}
