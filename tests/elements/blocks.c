/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The method "blocks" on the pictures and sizes that are hardest for it. */

#include "elements/spy.h"
#include "elements/suite.h"

#include <math.h>

static const GstVideoFormat formats[] = { FORMAT (GRAY8), FORMAT (GRAY16_LE),
  FORMAT (P010_10LE), FORMAT (RGB), FORMAT (BGRA), FORMAT (AYUV64),
  FORMAT (UYVY), FORMAT (A420) };

static const GstVideoFormat alpha_formats[] = { FORMAT (BGRA), FORMAT (AYUV64),
  FORMAT (A420) };

/* Between them they take every number of terms, and both kinds of rim. */
static const gdouble sigmas[] = { 3, 7.9, 11, 14.2, 21, 37, 64, 150, 256 };

static void
check_picture (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const gchar *settings)
{
  start_stream (harness, info, settings);

  guint before = count_forced_launches ();

  check_frame (harness, info, in, settings);
  fail_unless (count_forced_launches () > before, "%s: another method ran",
      test_describe (info, settings));
}

/* A thin picture with a blur of @sigma along it, and little across. */
static gchar *
make_thin_case (
    GstVideoInfo *info, GstVideoFormat format, gdouble sigma, gboolean upright)
{
  gint length = (gint) (7 * sigma) + 50;

  *info = test_video_info (format, upright ? 2 : length, upright ? length : 2);
  return g_strdup_printf (
      "sigma=%g sigma-y=%g", upright ? 0 : sigma, upright ? sigma : 0.4);
}

/* A polynomial misses most of stripes that are a few to a block, and the cut
 * at the rim shows most at a lone edge. */
static RefPicture *
new_stripes (const GstVideoInfo *info, gdouble width)
{
  RefPicture *picture = test_picture_new (info);

  for (gint c = 0; c < picture->n_components; c++) {
    RefPlane *plane = picture->components[c].plane;

    for (gint y = 0; y < plane->height; y++) {
      for (gint x = 0; x < plane->width; x++)
        REF_AT (plane, x, y) =
            (gint) ((x + y + c) / width) % 2 ? 0 : (1 << picture->depth) - 1;
    }
  }
  return picture;
}

GST_START_TEST (test_blocks_hard_edges)
{
  use_method ("strip/blocks");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (sigmas); i++) {
    static const gchar *const filters[] = { "", "filter=sharpen amount=1.5" };
    gdouble widths[] = { 16 / 3.0, 4, 3.5 * sigmas[i / 2] };
    GstVideoInfo info;
    g_autofree gchar *size =
        make_thin_case (&info, formats[__i__], sigmas[i / 2], i % 2);
    g_autofree gchar *settings = g_strdup_printf (
        "%s border=%s %s", size, borders[i % 5], filters[i % 7 == 6]);
    g_autoptr (RefPicture) in = new_stripes (&info, widths[(i + __i__) % 3]);

    check_picture (harness, &info, in, settings);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Transparent, but for an opaque corner and a few of the faintest pixels. */
static RefPicture *
new_faint (const GstVideoInfo *info, GRand *rand)
{
  RefPicture *picture = test_picture_new_extreme (info, g_rand_int (rand));
  RefPlane *alpha = picture->components[3].plane;

  fail_unless (picture->components[3].name == 'a');
  test_plane_fill (alpha, 0);
  alpha->values[0] = (1 << picture->depth) - 1;
  for (gint i = 0; i < 3; i++)
    alpha->values[g_rand_int_range (rand, 1, (gint) ref_plane_size (alpha))] =
        1;
  return picture;
}

GST_START_TEST (test_blocks_faint_alpha)
{
  static const gchar *const filters[] = { "sigma=9", "sigma=15 border=black",
    "filter=box radius=9", "filter=box radius=30.01 border=replicate" };

  use_method ("strip/blocks");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (sigmas); i++) {
    GstVideoInfo info;
    g_autofree gchar *settings =
        make_thin_case (&info, alpha_formats[__i__], sigmas[i / 2], i % 2);
    g_autoptr (RefPicture) in = new_faint (&info, rand);

    check_picture (harness, &info, in, settings);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++) {
    GstVideoInfo info = test_video_info (alpha_formats[__i__], 211, 150);
    g_autoptr (RefPicture) in = new_faint (&info, rand);

    check_picture (harness, &info, in, filters[i]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Every count of loose inputs, on frames narrower and wider than a vector and
 * than a piece, and in windows. */
GST_START_TEST (test_blocks_sizes)
{
  static const gint widths[] = { 1, 15, 16, 17, 47, 193, 230 };

  use_method ("strip/blocks");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();

  for (guint i = 0; i < 18 * test_rounds (); i++) {
    gdouble reach = 7 + i % 18 + g_rand_int_range (rand, 0, 3) / 3.0;
    const gchar *border = borders[g_rand_int_range (rand, 0, 5)];
    g_autofree gchar *settings = g_rand_boolean (rand)
        ? g_strdup_printf ("filter=box radius=%g border=%s", reach, border)
        : g_strdup_printf ("sigma=%g border=%s", reach / 1.5, border);
    GstVideoInfo info = test_video_info (formats[__i__],
        widths[i % G_N_ELEMENTS (widths)], g_rand_int_range (rand, 1, 40));
    g_autoptr (RefPicture) in = test_picture_new_extreme (&info, i);
    GstVideoRectangle box = { 4 * g_rand_int_range (rand, 0, 55),
      4 * g_rand_int_range (rand, 0, 9), 4 * g_rand_int_range (rand, 1, 12),
      20 };

    check_picture (harness, &info, in, settings);
    info = test_video_info (formats[__i__], 221, 38);
    if (i % 3 == 0)
      check_rectangle (harness, &info, settings, box, i);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Equal taps on a bright frame make every rounding go the same way. */
GST_START_TEST (test_blocks_long_and_flat)
{
  static const gchar *const filters[] = { "filter=box radius=1024",
    "filter=box radius=1000.3", "sigma=256", "sigma=13" };

  use_method ("strip/blocks");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (guint i = 0; i < 4 * G_N_ELEMENTS (filters); i++) {
    GstVideoInfo info = test_video_info (
        FORMAT (GRAY16_LE), i % 2 ? 16384 : 3, i % 2 ? 3 : 16384);
    g_autoptr (RefPicture) in = test_picture_new_flat (&info, 65535 - 4321 * i);

    start_stream (harness, &info, filters[i / 4]);

    g_autoptr (RefPicture) out = test_harness_filter (harness, &info, in);

    test_assert_picture (out, in, 0, filters[i / 4]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Taller than one launch takes. */
GST_START_TEST (test_blocks_slices)
{
  use_method ("strip/blocks");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 2, 4700);
  g_autoptr (RefPicture) in = test_picture_new_extreme (&info, 1);

  check_picture (harness, &info, in, "sigma=0 sigma-y=20 border=wrap");
  test_harness_free (harness);
}
GST_END_TEST;

/* Left to choose, the element changes method on the way and compiles nothing.
 */
GST_START_TEST (test_blocks_animated)
{
  use_family (FAMILY_STRIP);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 90, 40);
  g_autoptr (RefPicture) in = test_picture_new_extreme (&info, 1);

  check_case (harness, &info, "sigma=1", 1);

  guint compiled = spy_count_builds () + spy_count_first_launches ();

  for (gint i = 0; i <= 40; i++) {
    gdouble size = pow (1.11, i);
    g_autofree gchar *settings =
        g_strdup_printf (i % 2 ? "filter=box radius=%g" : "sigma=%g", size);
    guint before = spy_count_launches ("blocks");

    change_settings (harness, settings);
    check_frame (harness, &info, in, settings);
    if (size < 2 || size > 16)
      fail_unless_equals_int (spy_count_launches ("blocks") > before, size > 2);
  }
  fail_unless_equals_int (
      spy_count_builds () + spy_count_first_launches (), compiled);
  test_harness_free (harness);
}
GST_END_TEST;

void
add_blocks_tests (TCase *tcase)
{
  tcase_add_loop_test (
      tcase, test_blocks_hard_edges, 0, G_N_ELEMENTS (formats));
  tcase_add_loop_test (
      tcase, test_blocks_faint_alpha, 0, G_N_ELEMENTS (alpha_formats));
  tcase_add_loop_test (tcase, test_blocks_sizes, 0, G_N_ELEMENTS (formats));
  tcase_add_test (tcase, test_blocks_long_and_flat);
  tcase_add_test (tcase, test_blocks_slices);
  tcase_add_test (tcase, test_blocks_animated);
}
