/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every kind of kernel on frames small enough for Oclgrind, which finds races
 * and stray accesses that give the right pixels on a real device. */

#include "elements/cases.h"

typedef struct {
  GstVideoFormat format;
  gint width;
  gint height;
  const gchar *settings;
} Case;

#define MATRIX "kernel='1 2 3 4; 5 0 7 1; 2 9 1 3'"

/* One for each kernel that has work-groups or local memory. */
static const Case basic_cases[] = {
  { FORMAT (GRAY8), 67, 19, "sigma=1" },
  { FORMAT (GRAY8), 37, 7, MATRIX " border=replicate" },
  { FORMAT (GRAY8), 9, 3, "filter=box radius=20.5" },
};

static const Case further_cases[] = {
  { FORMAT (GRAY8), 261, 19, "sigma=1 border=wrap" },
  { FORMAT (GRAY8), 1, 1, "sigma=1 border=reflect" },
  { FORMAT (GRAY8), 131, 33, MATRIX " border=black" },
  { FORMAT (RGB), 19, 5, "filter=sobel border=wrap" },
  { FORMAT (YUY2), 19, 5, "filter=sharpen sigma=0.6 border=black" },
  { FORMAT (A420), 9, 5, "sigma=0.3" },
  { FORMAT (YUY2), 21, 11, "filter=pixelate cell-size=10 components=y" },
  { FORMAT (GRAY8), 140, 3, "filter=pixelate cell-size=130" },
  { FORMAT (P010_10LE), 19, 7, "kernel-x='1 2' kernel-y='3 1' stats=input" },
};

static void
check_cases (const Case *cases, gsize n_cases, gboolean may_be_naive)
{
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < n_cases; i++) {
    const Case *one = &cases[i];
    GstVideoInfo info = test_video_info (one->format, one->width, one->height);

    fail_if (check_case (harness, &info, one->settings, i) && !may_be_naive,
        "%s: naive kernels ran", test_describe (&info, one->settings));
  }
  test_harness_free (harness);
}

/* And many taps, which would be left to other methods. */
static void
check_basic_cases (gint family, gboolean may_be_naive)
{
  static const gchar *const direct[] = { "tiled/tiled", "strip/strip",
    "naive" };
  static const Case many_taps[] = {
    { FORMAT (GRAY8), 9, 3, "sigma=8.1 border=black" },
    { FORMAT (GRAY8), 5, 2, "filter=disc radius=8 border=wrap" },
  };

  use_family (family);
  check_cases (basic_cases, G_N_ELEMENTS (basic_cases), may_be_naive);
  use_method (direct[family]);
  check_cases (many_taps, G_N_ELEMENTS (many_taps), may_be_naive);
}

GST_START_TEST (test_basic_cases)
{
  check_basic_cases (__i__, __i__ == FAMILY_NAIVE);
}
GST_END_TEST;

GST_START_TEST (test_further_cases)
{
  use_family (__i__);
  check_cases (
      further_cases, G_N_ELEMENTS (further_cases), __i__ == FAMILY_NAIVE);
}
GST_END_TEST;

/* Wide enough that whole words are loaded too, beside the borders' samples. */
GST_START_TEST (test_large_kernels)
{
  static const Case tiled[] = {
    { FORMAT (GRAY8), 49, 2, "filter=motion radius=17 border=black" },
    { FORMAT (UYVY), 9, 2, "filter=motion radius=17 border=wrap" },
    { FORMAT (RGB), 49, 3, "filter=motion radius=4 angle=20" },
    { FORMAT (YUY2), 9, 3, "filter=box radius=20.5 border=wrap" },
  };
  static const Case strip = { FORMAT (RGB), 7, 2, "sigma=14 border=black" };

  use_family (FAMILY_TILED);
  check_cases (tiled, G_N_ELEMENTS (tiled), FALSE);
  use_family (FAMILY_STRIP);
  check_cases (&strip, 1, FALSE);
}
GST_END_TEST;

/* A tile is large however small the frame, so each round adds one layout. */
GST_START_TEST (test_transforms)
{
  static const Case cases[] = {
    { FORMAT (GRAY8), 19, 2, MATRIX },
    { FORMAT (BGRA), 35, 3, "filter=disc radius=1 border=wrap" },
    { FORMAT (YUY2), 35, 2, MATRIX " components=u" },
  };

  use_method (__i__ == FAMILY_TILED ? "tiled/fft" : "strip/fft");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < MIN (test_rounds (), G_N_ELEMENTS (cases)); i++) {
    GstVideoInfo info =
        test_video_info (cases[i].format, cases[i].width, cases[i].height);
    g_autoptr (RefPicture) in = test_picture_new_random (&info, i);
    RefPlane *alpha = ref_picture_plane (in, 'a');
    guint before = count_forced_launches ();

    /* Faint, so that colours are summed again. */
    if (alpha) {
      test_plane_fill (alpha, 0);
      alpha->values[ref_plane_size (alpha) - 2] = 1;
    }

    /* A live change, as the trials of a start would take as long again. */
    check_case (harness, &info, "filter=identity", i);
    change_settings (harness, cases[i].settings);
    while (count_forced_launches () == before)
      check_frame (harness, &info, in, cases[i].settings);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The twin of the matrix units, where it reads beside the picture. */
GST_START_TEST (test_matrix_products)
{
  static const Case cases[] = {
    { FORMAT (NV12), 19, 3, "sigma=1 border=black" },
    { FORMAT (YUY2), 9, 2, "kernel='1 2 3; 4 5 6' border=wrap" },
  };

  use_method ("tiled/mma");
  check_cases (cases, G_N_ELEMENTS (cases), FALSE);
}
GST_END_TEST;

/* Taps with a middle on one axis at a time, borders that are copied, and rims
 * too long to stack in 32 KiB. */
GST_START_TEST (test_rims)
{
  static const Case cases[] = {
    { FORMAT (GRAY8), 131, 1, "sigma=12 sigma-y=0" },
    { FORMAT (GRAY8), 1, 2, "filter=box radius=130" },
  };
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 41, 43);
  GstVideoRectangle box = { 36, 40, 8, 4 };

  use_method ("tiled/rims");
  check_cases (cases, G_N_ELEMENTS (cases), FALSE);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  fail_if (check_rectangle (harness, &info, "sigma=0 sigma-y=12", box, 1));
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_windows)
{
  static const gchar *const filters[] = { "sigma=1", MATRIX, "sigma=8.1" };

  use_method ("tiled/tiled");

  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 101, 37);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++) {
    GstVideoRectangle box = { 68, 32, 40, 8 };

    fail_if (check_rectangle (harness, &info, filters[i], box, i));
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The planner takes tiles where they fit the device's limits. */
GST_START_TEST (test_small_device)
{
  check_basic_cases (FAMILY_TILED, TRUE);
}
GST_END_TEST;

static Suite *
simulated_suite (void)
{
  Suite *suite = suite_create ("simulated");
  TCase *families = tcase_create ("families"), *small = tcase_create ("small");

  suite_add_tcase (suite, families);
  tcase_set_timeout (families, 600);
  tcase_add_loop_test (families, test_basic_cases, 0, N_FAMILIES);
  tcase_add_loop_test (families, test_further_cases, 0, N_FAMILIES);
  tcase_add_test (families, test_large_kernels);
  tcase_add_loop_test (families, test_transforms, 0, FAMILY_NAIVE);
  tcase_add_test (families, test_matrix_products);
  tcase_add_test (families, test_rims);
  tcase_add_test (families, test_windows);

  suite_add_tcase (suite, small);
  tcase_set_timeout (small, 600);
  tcase_add_test (small, test_small_device);
  return suite;
}

GST_CHECK_MAIN (simulated);
