/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rims method on the pictures that hurt it most. Each layout of lanes is a
 * program to build, so one round takes few formats. */

#include "elements/spy.h"
#include "elements/suite.h"

#include <math.h>

typedef struct {
  GstVideoFormat format;
  gint width, height;
  const gchar *settings;
} Case;

/* Rectangles of black and white at many scales, so that some edge falls where a
 * fit's errors add up. Alpha has an opaque corner, and lone faint specks that
 * are all that some windows reach. */
static RefPicture *
new_hard_picture (const GstVideoInfo *info, GRand *rand)
{
  RefPicture *picture = test_picture_new_extreme (info, g_rand_int (rand));
  guint peak = (1u << picture->depth) - 1;

  for (gint c = 0; c < picture->n_components; c++) {
    RefPlane *plane = picture->components[c].plane;
    gint period = g_rand_int_range (rand, 8, 200);

    for (gint y = 0; y < plane->height; y++) {
      for (gint x = 0; x < plane->width; x++) {
        if (picture->components[c].name == 'a')
          REF_AT (plane, x, y) = x < 9 && y < 9 ? peak : 0;
        else if (x > 4)
          REF_AT (plane, x, y) = (x / period + y / period) % 2 * peak;
      }
    }
    for (gint i = 0; i < 4 && picture->components[c].name == 'a'; i++)
      plane->values[g_rand_int_range (rand, 0, ref_plane_size (plane))] = 1;
  }
  return picture;
}

static GstHarness *
start_rims (void)
{
  use_method ("tiled/rims");
  return test_harness_new ("clconvolve", "", NULL);
}

static void
check_hard_case (GstHarness *harness, const Case *one, GRand *rand)
{
  GstVideoInfo info = test_video_info (one->format, one->width, one->height);
  g_autoptr (RefPicture) in = new_hard_picture (&info, rand);

  start_stream (harness, &info, one->settings);

  guint before = spy_count_launches ("naive");

  check_frame (harness, &info, in, one->settings);
  fail_unless (spy_count_launches ("naive") == before, "%s: naive kernels ran",
      test_describe (&info, one->settings));
}

GST_START_TEST (test_hard_pictures)
{
  static const Case cases[] = {
    { FORMAT (GRAY8), 16384, 3, "sigma=256 sigma-y=0" },
    { FORMAT (GRAY8), 5, 2100, "sigma=0 sigma-y=256 border=wrap" },
    { FORMAT (GRAY16_LE), 701, 150, "sigma=33 border=reflect" },
    { FORMAT (BGRA), 330, 200, "sigma=22 border=replicate" },
    { FORMAT (BGRA), 3000, 3, "filter=box radius=700.25" },
    { FORMAT (BGRA), 900, 3, "filter=box radius=300.000001" },
    { FORMAT (BGRA), 2500, 3, "sigma=256 sigma-y=2 border=wrap" },
    { FORMAT (YUY2), 701, 90, "filter=sharpen sigma=50 border=black" },
    { FORMAT (YUY2), 701, 9, "sigma=70 border=reflect" },
    { FORMAT (YUY2), 702, 9, "sigma=70 border=reflect" },
  };
  g_autoptr (GRand) rand = test_rand_new ();
  GstHarness *harness = start_rims ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check_hard_case (harness, &cases[i], rand);
  test_harness_free (harness);
}
GST_END_TEST;

/* Every shape of fit, near its least size, while the size changes live. Other
 * kernels may stand in for a frame, so each size then starts a stream too. */
GST_START_TEST (test_growing_sigma)
{
  static const GstVideoFormat formats[] = { FORMAT (GRAY8), FORMAT (BGRA),
    FORMAT (GRAY16_LE) };
  g_autoptr (GRand) rand = test_rand_new ();
  GstHarness *harness = start_rims ();
  const gdouble growth = pow (1.3, 1.0 / test_rounds ());

  for (gint i = 0; 2 * pow (growth, i) <= 256; i++) {
    gdouble sigma = 2 * pow (growth, i);
    gint length = (gint) (7 * sigma) + 70;
    g_autofree gchar *settings = g_strdup_printf ("sigma=%.3f", sigma);
    Case one = { formats[__i__], i % 2 ? length : 6, i % 2 ? 6 : length,
      settings };
    GstVideoInfo info = test_video_info (one.format, one.width, one.height);
    g_autoptr (RefPicture) in = new_hard_picture (&info, rand);
    g_autofree gchar *next =
        g_strdup_printf ("sigma=%.3f", MIN (sigma * growth, 256));

    check_hard_case (harness, &one, rand);
    change_settings (harness, next);
    check_frame (harness, &info, in, next);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_window_equals_frame)
{
  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 900, 300);
  GstHarness *harness = start_rims ();
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);

  start_stream (harness, &info, "sigma=42");

  g_autoptr (RefPicture) whole = test_harness_filter (harness, &info, in);

  change_settings (harness, "sigma=42 region=inside rectangles=604,172,80,60");

  g_autoptr (RefPicture) part = test_harness_filter (harness, &info, in);

  for (gint y = 172; y < 232; y++) {
    for (gint x = 604; x < 684; x++)
      fail_unless (REF_AT (part->components[0].plane, x, y) ==
              REF_AT (whole->components[0].plane, x, y),
          "%d,%d differs", x, y);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_seeded_sizes)
{
  static const GstVideoFormat formats[] = { FORMAT (GRAY8), FORMAT (RGB),
    FORMAT (UYVY), FORMAT (ARGB), FORMAT (P010_10LE), FORMAT (GRAY16_LE),
    FORMAT (A420), FORMAT (AYUV64), FORMAT (I420_12LE) };
  static const gchar *const filters[] = { "sigma", "sigma", "filter=box radius",
    "filter=sharpen amount=1.5 sigma" };
  g_autoptr (GRand) rand = test_rand_new ();
  GstHarness *harness = start_rims ();

  for (guint i = 0; i < G_N_ELEMENTS (formats) * test_rounds (); i++) {
    gdouble size = exp2 (g_rand_double_range (rand, 2, 8));
    g_autofree gchar *settings = g_strdup_printf ("%s=%.3f border=%s",
        filters[g_rand_int_range (rand, 0, G_N_ELEMENTS (filters))], size,
        borders[g_rand_int_range (rand, 0, G_N_ELEMENTS (borders))]);
    Case one = { formats[i % G_N_ELEMENTS (formats)],
      g_rand_int_range (rand, 1, 900), g_rand_int_range (rand, 1, 300),
      settings };

    check_hard_case (harness, &one, rand);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* More rows than the scratch buffer takes at once. */
GST_START_TEST (test_bands)
{
  const Case one = { FORMAT (GRAY16_LE), 16384, 1200, "sigma=1 sigma-y=22" };
  g_autoptr (GRand) rand = test_rand_new ();
  GstHarness *harness = start_rims ();

  check_hard_case (harness, &one, rand);
  test_harness_free (harness);
}
GST_END_TEST;

void
add_rims_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_hard_pictures);
  tcase_add_loop_test (tcase, test_growing_sigma, 0, 3);
  tcase_add_test (tcase, test_window_equals_frame);
  if (test_rounds () > 1) {
    tcase_add_test (tcase, test_seeded_sizes);
    tcase_add_test (tcase, test_bands);
  }
}
