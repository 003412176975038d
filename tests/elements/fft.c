/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fft method, on what is hardest for it: the seams between tiles, hard
 * edges at 16 bits, and faint alpha. */

#include "elements/spy.h"
#include "elements/suite.h"

static GstHarness *
start (gint family)
{
  use_method (family == FAMILY_TILED ? "tiled/fft" : "strip/fft");
  return test_harness_new ("clconvolve", "", NULL);
}

static void
check_picture (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const gchar *settings)
{
  start_stream (harness, info, settings);

  guint before = count_forced_launches ();

  check_frame (harness, info, in, settings);
  fail_unless (count_forced_launches () > before, "%.100s", settings);
}

/* Several pairs of tiles, and several bands, whose last ones are partial. */
GST_START_TEST (test_tiles_meet)
{
  static const struct {
    GstVideoFormat format;
    gint width, height, taps_x, taps_y;
  } cases[] = {
    { FORMAT (GRAY8), 1161, 3, 127, 2 },
    { FORMAT (GRAY8), 3, 775, 2, 127 },
    { FORMAT (GRAY8), 1531, 513, 3, 4 },
    { FORMAT (RGB), 1101, 5, 34, 3 },
    { FORMAT (YUY2), 2051, 3, 15, 5 },
    { FORMAT (YUY2), 5, 521, 4, 9 },
    { FORMAT (BGRx), 1027, 2, 17, 2 },
  };
  GstHarness *harness = start (__i__);
  g_autoptr (GRand) rand = test_rand_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstVideoInfo info =
        test_video_info (cases[i].format, cases[i].width, cases[i].height);
    g_autoptr (RefPicture) in = test_picture_new_extreme (&info, i);
    g_autofree gchar *kernel =
        random_kernel (rand, cases[i].taps_x, cases[i].taps_y, i % 2);
    g_autofree gchar *settings =
        g_strconcat ("border=", borders[i % 5], " ", kernel, NULL);

    check_picture (harness, &info, in, settings);
  }
  test_harness_free (harness);
}
GST_END_TEST;

static void
draw_steps (RefPlane *plane, gdouble peak)
{
  for (gint y = 0; y < plane->height; y++) {
    for (gint x = 0; x < plane->width; x++)
      REF_AT (plane, x, y) = (x / 37 + y / 11) % 2 * peak;
  }
}

GST_START_TEST (test_hard_edges_at_16_bits)
{
  GstHarness *harness = start (__i__);
  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 150, 24);
  g_autoptr (GRand) rand = test_rand_new ();
  g_autofree gchar *gain_of_4 = random_kernel (rand, 45, 31, TRUE);
  g_autoptr (RefPicture) in = test_picture_new (&info);

  draw_steps (in->components[0].plane, G_MAXUINT16);
  check_picture (harness, &info, in, "filter=disc radius=63");
  check_picture (harness, &info, in, "filter=motion radius=40 angle=3");
  check_picture (harness, &info, in, gain_of_4);
  test_harness_free (harness);
}
GST_END_TEST;

static void
expect_unchanged (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const gchar *settings)
{
  start_stream (harness, info, settings);

  guint before = count_forced_launches ();
  g_autoptr (RefPicture) out = test_harness_filter (harness, info, in);

  test_assert_picture (out, in, 0, settings);
  fail_unless (count_forced_launches () > before, "%s", settings);
}

GST_START_TEST (test_exact_results)
{
  static const guint levels[] = { 0, 1, 32767, 65534, 65535 };
  GstHarness *harness = start (__i__);
  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 400, 140);
  g_autoptr (RefPicture) noise = test_picture_new_random (&info, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (levels); i++) {
    g_autoptr (RefPicture) flat = test_picture_new_flat (&info, levels[i]);

    expect_unchanged (harness, &info, flat,
        i % 2 ? "filter=motion radius=63 angle=40" : "filter=disc radius=63");
  }

  /* As near to an identity as a matrix can be that does not separate. */
  expect_unchanged (harness, &info, noise, "kernel='1 0 0; 0 2e5 0; 0 0 0'");
  test_harness_free (harness);
}
GST_END_TEST;

/* From the left: opaque, clear but for one faint pixel, faint noise, and a ramp
 * through every alpha at which the sums stop being done again. */
static void
draw_alpha (RefPlane *alpha, gdouble peak, GRand *rand)
{
  for (gint y = 0; y < alpha->height; y++) {
    for (gint x = 0; x < alpha->width; x++) {
      gdouble ramp = (x - 200.0) / (alpha->width - 200);

      REF_AT (alpha, x, y) = x < 20 ? peak
          : x < 160                 ? x == 90 && y == 3
          : x < 200                 ? g_rand_int_range (rand, 0, 2)
                                    : (gint) (peak * ramp * ramp * ramp);
    }
  }
}

GST_START_TEST (test_faint_alpha)
{
  static const GstVideoFormat formats[] = { FORMAT (BGRA), FORMAT (ARGB),
    FORMAT (A420), FORMAT (GBRA), FORMAT (RGBA64_LE) };
  static const gchar *const filters[] = { "filter=disc radius=12.3",
    "filter=motion radius=63 angle=10 border=wrap",
    "filter=disc radius=7 border=black components=u+g+a" };
  GstHarness *harness = start (__i__);
  g_autoptr (GRand) rand = test_rand_new ();

  /* The last is a layout that no other test builds. */
  for (gsize i = 0; i < G_N_ELEMENTS (formats) - (test_rounds () == 1); i++) {
    GstVideoInfo info = test_video_info (formats[i], 331, 37);
    g_autoptr (RefPicture) in = test_picture_new_random (&info, i);
    RefPlane *alpha = ref_picture_plane (in, 'a');

    draw_alpha (alpha, (1 << in->depth) - 1, rand);
    for (gsize f = 0; f < G_N_ELEMENTS (filters); f++)
      check_picture (harness, &info, in, filters[f]);

    test_plane_fill (alpha, 0);
    check_picture (harness, &info, in, filters[0]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Only the middle one of three pairs of tiles has a clear area, with blocks
 * that lie well inside both it and the frame. */
GST_START_TEST (test_clear_island)
{
  GstHarness *harness = start (__i__);
  GstVideoInfo info = test_video_info (FORMAT (BGRA), 2100, 100);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  RefPlane *alpha = ref_picture_plane (in, 'a');

  test_plane_fill (alpha, 255);
  for (gint y = 0; y < alpha->height; y++) {
    for (gint x = 1016; x < 1300; x++)
      REF_AT (alpha, x, y) = x == 1154 && y == 65;
  }
  check_picture (harness, &info, in, "filter=disc radius=3");
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_transformed_windows)
{
  static const GstVideoFormat formats[] = { FORMAT (RGB), FORMAT (YUY2),
    FORMAT (A420) };
  GstHarness *harness = start (__i__);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    GstVideoInfo info = test_video_info (formats[i], 400, 60);
    GstVideoRectangle box = { 92, 24, 260, 12 };

    fail_if (check_rectangle (harness, &info, "filter=disc radius=9", box, i));
  }
  fail_unless (count_forced_launches () > 0);
  test_harness_free (harness);
}
GST_END_TEST;

/* The spectrum must follow the taps, also when another method came between. */
GST_START_TEST (test_animated_radius)
{
  static const gint radii[] = { 14, 13, 3, 4, 5, 7, 8, 9, 2, 13, 14 };
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 400, 300);
  g_autoptr (RefPicture) in = test_picture_new_extreme (&info, 1);

  use_family (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  guint transformed = 0;

  /* Matrix units take bars this short. */
  start_stream (harness, &info, "filter=motion angle=45 radius=14");

  gint times = spy_count_launches ("mma") > 0 ? 3 : 1;

  if (times > 1)
    start_stream (harness, &info, "filter=motion angle=45 radius=42");
  for (gsize i = 0; i < G_N_ELEMENTS (radii); i++) {
    g_autofree gchar *settings =
        g_strdup_printf ("filter=motion angle=45 radius=%d", times * radii[i]);
    guint before = spy_count_launches ("fft");

    if (i > 0)
      change_settings (harness, settings);
    check_frame (harness, &info, in, settings);
    transformed += spy_count_launches ("fft") > before;
  }
  fail_unless (transformed >= 4 && transformed < G_N_ELEMENTS (radii));
  test_harness_free (harness);
}
GST_END_TEST;

void
add_fft_tests (TCase *tcase)
{
  tcase_add_loop_test (tcase, test_tiles_meet, 0, FAMILY_NAIVE);
  tcase_add_loop_test (tcase, test_hard_edges_at_16_bits, 0, FAMILY_NAIVE);
  tcase_add_loop_test (tcase, test_exact_results, 0, FAMILY_NAIVE);
  tcase_add_loop_test (tcase, test_faint_alpha, 0, FAMILY_NAIVE);
  tcase_add_loop_test (tcase, test_clear_island, 0, FAMILY_NAIVE);
  tcase_add_loop_test (tcase, test_transformed_windows, 0, FAMILY_NAIVE);
  tcase_add_loop_test (tcase, test_animated_radius, 0, FAMILY_NAIVE);
}
