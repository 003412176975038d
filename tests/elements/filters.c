/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Results that are known without the reference. */

#include "elements/suite.h"

#include <math.h>

static const gchar *const blurs[] = { "sigma=1.2", "sigma=40",
  "filter=box radius=2", "filter=box radius=70.3", "filter=disc radius=3.5",
  "filter=motion radius=4 angle=25" };

static RefPicture *
filter_with (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const gchar *settings)
{
  start_stream (harness, info, settings);
  return test_harness_filter (harness, info, in);
}

static void
expect_exactly (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const gchar *settings, const RefPicture *expected)
{
  g_autoptr (RefPicture) out = filter_with (harness, info, in, settings);
  g_autofree gchar *what = test_describe (info, settings);

  test_assert_picture (out, expected, 0, what);
}

GST_START_TEST (test_rounds_once)
{
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 7, 7);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (RefPicture) in = test_picture_new (&info);
  g_autoptr (RefPicture) expected = test_picture_new (&info);

  REF_AT (in->components[0].plane, 3, 3) = 5;
  for (gint i = 0; i < 9; i++)
    REF_AT (expected->components[0].plane, 2 + i % 3, 2 + i / 3) = 1;
  expect_exactly (harness, &info, in, "filter=box", expected);
  expect_exactly (harness, &info, in, "kernel='1 1 1 1 1 1 1 1 1'", expected);
  expect_exactly (
      harness, &info, in, "kernel-x='1 1 1' kernel-y='1 1 1'", expected);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_flat_stays_flat)
{
  static const GstVideoFormat formats[] = { FORMAT (I420), FORMAT (NV12),
    FORMAT (YUY2), FORMAT (P016_LE) };
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
    GstVideoInfo info = i % 2 ? test_video_info (formats[i / 2], 321, 241)
                              : test_video_info (formats[i / 2], 3, 3);
    g_autoptr (RefPicture) in = test_picture_new (&info);
    gint peak = (1 << in->depth) - 1;

    test_plane_fill (ref_picture_plane (in, 'y'), peak - 1);
    test_plane_fill (ref_picture_plane (in, 'u'), 77);
    test_plane_fill (ref_picture_plane (in, 'v'), peak - 54);
    for (gsize b = 0; b < G_N_ELEMENTS (blurs); b++)
      expect_exactly (harness, &info, in, blurs[b], in);
    expect_exactly (harness, &info, in, "filter=sharpen", in);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Byte for byte, so that padding such as the x of RGBx counts too. */
GST_START_TEST (test_identity_is_exact)
{
  static const GstVideoFormat formats[] = { FORMAT (xRGB), FORMAT (RGBA),
    FORMAT (P010_10LE), FORMAT (GRAY16_LE) };
  static const gchar *const identities[] = { "filter=identity", "sigma=0",
    "filter=box radius=0", "filter=sharpen amount=0", "kernel=1",
    "kernel='0 0 0; 0 7 0; 0 0 0'", "kernel-x='0 3' kernel-y='0 0 0.1 0 0'" };
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    GstVideoInfo info = test_video_info (formats[f], 132, 18);
    g_autoptr (RefPicture) picture = test_picture_new_random (&info, f);
    g_autoptr (GstBuffer) in = test_buffer_new (&info, picture);
    GstMapInfo map;

    fail_unless (gst_buffer_map (in, &map, GST_MAP_READ));
    for (gsize i = 0; i < G_N_ELEMENTS (identities); i++) {
      start_stream (harness, &info, identities[i]);

      g_autoptr (GstBuffer) out =
          test_harness_process (harness, gst_buffer_ref (in));

      fail_if (gst_buffer_memcmp (out, 0, map.data, map.size) != 0, "%s",
          test_describe (&info, identities[i]));
    }
    gst_buffer_unmap (in, &map);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_padding_bytes_are_copied)
{
  GstVideoInfo info = test_video_info (FORMAT (BGRx), 37, 9);
  GstVideoInfo with_alpha = test_video_info (FORMAT (BGRA), 37, 9);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (RefPicture) in = test_picture_new_random (&with_alpha, 1);

  for (gsize b = 0; b < G_N_ELEMENTS (blurs); b++) {
    start_stream (harness, &info, blurs[b]);

    g_autoptr (GstBuffer) buffer =
        test_harness_process (harness, test_buffer_new (&with_alpha, in));
    g_autoptr (GstBuffer) bare =
        gst_buffer_copy_region (buffer, GST_BUFFER_COPY_MEMORY, 0, info.size);
    g_autoptr (RefPicture) out = test_buffer_read (&with_alpha, bare);
    RefPlane *padding = ref_picture_plane (in, 'a');

    fail_if (memcmp (ref_picture_plane (out, 'a')->values, padding->values,
                 sizeof (gdouble) * ref_plane_size (padding)) != 0,
        "%s", blurs[b]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_zero_sum_gives_grey)
{
  static const GstVideoFormat formats[] = { FORMAT (I420), FORMAT (YUY2),
    FORMAT (P010_10LE) };
  static const struct {
    const gchar *settings;
    guint luma;
  } cases[] = { { "kernel='0 1 0; 1 -4 1; 0 1 0' bias=128", 128 },
    { "kernel='0.1 0.2 -0.3;' bias=128 absolute=true", 128 },
    { "kernel-x='-1 0 1' kernel-y='1 2 1'", 0 }, { "filter=sobel", 16 },
    { "filter=scharr", 16 }, { "filter=prewitt bias=4", 20 },
    { "filter=laplacian", 16 } };
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    GstVideoInfo info = test_video_info (formats[f], 21, 13);
    g_autoptr (RefPicture) in = test_picture_new_flat (&info, 180);

    test_plane_fill (ref_picture_plane (in, 'u'), 90);
    test_plane_fill (ref_picture_plane (in, 'v'), 240);
    for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
      g_autoptr (RefPicture) grey =
          test_picture_new_flat (&info, cases[i].luma << (in->depth - 8));

      expect_exactly (harness, &info, in, cases[i].settings, grey);
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The taps sum to 0.03, which is no divisor: 95 * 0.03 + 128 is 131. */
GST_START_TEST (test_rounded_zero_sum)
{
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 9, 9);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (RefPicture) in = test_picture_new_flat (&info, 95);
  g_autoptr (RefPicture) expected = test_picture_new_flat (&info, 131);

  expect_exactly (harness, &info, in,
      "kernel='0.17 0.67 0.17; 0.67 -3.33 0.67; 0.17 0.67 0.17' bias=128",
      expected);
  test_harness_free (harness);
}
GST_END_TEST;

static RefPicture *
turned (const RefPicture *picture)
{
  RefPicture *out = ref_picture_copy (picture);

  for (gint c = 0; c < picture->n_components; c++) {
    const RefPlane *from = picture->components[c].plane;
    gsize n = ref_plane_size (from);

    for (gsize i = 0; i < n; i++)
      out->components[c].plane->values[i] = from->values[n - 1 - i];
  }
  return out;
}

/* An odd divisor keeps whole sums away from ties, so the order of the
 * additions cannot show. */
GST_START_TEST (test_mirrored_input)
{
  static const gchar *const kernels[] = {
    "kernel-x='1 2 3 2 1' kernel-y='1 1 1'",
    "kernel='1 0 2 0 1; 0 3 1 3 0; 1 0 2 0 1'"
  };

  GstVideoInfo info = test_video_info (FORMAT (NV12), 134, 38);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  g_autoptr (RefPicture) in_turned = turned (in);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (borders); i++) {
    g_autofree gchar *settings =
        g_strdup_printf ("%s border=%s", kernels[i % 2], borders[i / 2]);
    g_autoptr (RefPicture) out = filter_with (harness, &info, in, settings);
    g_autoptr (RefPicture) out_turned = turned (out);

    expect_exactly (harness, &info, in_turned, settings, out_turned);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The centre and standard deviation, in pixels, of a blurred step's slope. */
static void
measure_step (const RefComponent *component, gboolean vertical, gdouble *place,
    gdouble *spread)
{
  const RefPlane *plane = component->plane;
  gint n = vertical ? plane->height : plane->width;
  gint stride = vertical ? plane->width : 1;
  gint step = vertical ? component->step_y : component->step_x;
  gdouble total = 0, sum = 0, squares = 0;

  for (gint i = 1; i < n; i++) {
    gdouble rise = plane->values[i * stride] - plane->values[(i - 1) * stride];

    total += rise;
    sum += rise * i * step;
    squares += rise * i * step * i * step;
  }
  *place = sum / total;
  *spread = sqrt (squares / total - *place * *place);
}

GST_START_TEST (test_colour_spreads_like_luma)
{
  static const gchar *const sizes[] = { "sigma=1.5", "sigma=3", "sigma=8",
    "filter=box radius=7", "filter=disc radius=9" };

  GstVideoInfo info = test_video_info (FORMAT (I420), 80, 80);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (RefPicture) in = test_picture_new (&info);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    gboolean vertical = i % 2;
    gdouble place[3], spread[3];

    for (gint c = 0; c < 3; c++) {
      RefPlane *plane = in->components[c].plane;

      for (gint at = 0; at < plane->width * plane->height; at++) {
        gint along = vertical ? at / plane->width : at % plane->width;

        plane->values[at] = 2 * along < plane->width ? 16 : 235;
      }
    }

    g_autoptr (RefPicture) out = filter_with (harness, &info, in, sizes[i / 2]);

    for (gint c = 0; c < 3; c++) {
      measure_step (&out->components[c], vertical, &place[c], &spread[c]);
      fail_unless (fabs (place[c] - 40) < 0.05 && spread[c] > 1.4 &&
              fabs (spread[c] / spread[0] - 1) < 0.05,
          "%s: component %d is at %g and spreads %g, luma %g", sizes[i / 2], c,
          place[c], spread[c], spread[0]);
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_no_dark_halo)
{
  static const GstVideoFormat formats[] = { FORMAT (RGBA), FORMAT (AYUV),
    FORMAT (A420), FORMAT (RGBA64_LE) };
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    GstVideoInfo info = test_video_info (formats[f], 300, 6);
    guint peak = (1 << GST_VIDEO_INFO_COMP_DEPTH (&info, 0)) - 1;
    g_autoptr (RefPicture) in = test_picture_new_flat (&info, peak);

    for (gint i = 0; i < info.width * info.height; i++) {
      for (gint c = 0; c < 4 && i % info.width >= 100; c++) {
        if (!strchr ("uv", in->components[c].name))
          in->components[c].plane->values[i] = 0;
      }
    }
    for (gsize b = 0; b < G_N_ELEMENTS (blurs); b++) {
      g_autoptr (RefPicture) out = filter_with (harness, &info, in, blurs[b]);
      const gdouble *alpha = ref_picture_plane (out, 'a')->values;
      const gdouble *colour = out->components[0].plane->values;

      fail_unless (alpha[100] > 0 && alpha[100] < peak);
      for (gint i = 0; i < info.width * info.height; i++) {
        fail_if (alpha[i] > 0 && colour[i] != peak, "%s: %g under alpha %g",
            test_describe (&info, blurs[b]), colour[i], alpha[i]);
      }
      check_frame (harness, &info, in, blurs[b]);
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_one_axis_and_negative_sigma)
{
  static const gchar *const cases[] = { "sigma=0 sigma-y=2",
    "sigma=2 sigma-y=0", "sigma=2 sigma-y=-0.5", "sigma=-2 amount=0.7",
    "sigma=-1 sigma-y=3", "sigma=0.001", "filter=motion radius=3",
    "filter=motion radius=3 angle=90", "filter=disc radius=0",
    "kernel='1 2 1; 2 4 2; -1 -2 -1' flip=true",
    "kernel='-1 -2; -3 -1' bias=255", "kernel='1 2; 3 1' divisor=-7 bias=255",
    "kernel='1000 -999;' bias=100 divisor=500",
    "kernel='0.5 -0.4995;' bias=128", "kernel-y='1 2 4'",
    "divisor=3 bias=50 absolute=true flip=true" };

  GstVideoInfo info = test_video_info (FORMAT (NV12), 45, 23);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check_case (harness, &info, cases[i], i);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_absent_components)
{
  GstElement *pipeline =
      pipeline_new ("videotestsrc num-buffers=2 ! video/x-raw,format=RGB ! "
                    "clconvolve components=y+a ! fakesink");
  g_autofree gchar *error = pipeline_play (pipeline);
  GstVideoInfo info = test_video_info (FORMAT (I420), 16, 16);

  fail_unless (error && strstr (error, "components"), "%s", error);
  pipeline_free (pipeline);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  check_case (harness, &info, "components=r+u", 1);
  test_harness_free (harness);
}
GST_END_TEST;

/* A mean of an odd number of samples is never a half, so there is one answer.
 */
GST_START_TEST (test_small_boxes_round_exactly)
{
  use_method (__i__ ? "tiled/mma" : "strip");

  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 130, 60);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gint radius = 1; radius <= 7; radius++) {
    g_autofree gchar *settings =
        g_strdup_printf ("filter=box radius=%d", radius);
    g_autoptr (RefFilter) filter = test_filter_new (settings);
    g_autoptr (RefPicture) exact = ref_filter_apply (filter, in);

    start_stream (harness, &info, settings);

    g_autoptr (RefPicture) out = test_harness_filter (harness, &info, in);

    test_assert_picture (out, exact, 0.5, settings);
  }
  test_harness_free (harness);
}
GST_END_TEST;

void
add_filter_tests (TCase *tcase)
{
  tcase_add_loop_test (tcase, test_small_boxes_round_exactly, 0, 2);
  tcase_add_test (tcase, test_rounds_once);
  tcase_add_test (tcase, test_flat_stays_flat);
  tcase_add_test (tcase, test_identity_is_exact);
  tcase_add_test (tcase, test_padding_bytes_are_copied);
  tcase_add_test (tcase, test_zero_sum_gives_grey);
  tcase_add_test (tcase, test_rounded_zero_sum);
  tcase_add_test (tcase, test_mirrored_input);
  tcase_add_test (tcase, test_colour_spreads_like_luma);
  tcase_add_test (tcase, test_no_dark_halo);
  tcase_add_test (tcase, test_one_axis_and_negative_sigma);
  tcase_add_test (tcase, test_absent_components);
}
