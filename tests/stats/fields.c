/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every field of clstats against the reference, on each kernel family. */

#include "stats/expected.h"

#define F(name) GST_VIDEO_FORMAT_##name

static const gchar *const families[] = { "tiled", "strip", "naive" };

static GstHarness *
harness_new (gint family)
{
  g_setenv ("GST_CLCONV_KERNELS", families[family], TRUE);
  return test_harness_new (
      "clstats", "histogram=true post-messages=false", NULL);
}

/* Runs of equal samples between noise: histograms count the two differently. */
static RefPicture *
picture_new_patchy (const GstVideoInfo *info, guint32 seed)
{
  RefPicture *picture = test_picture_new_random (info, seed);

  for (gint c = 0; c < picture->n_components; c++) {
    RefPlane *plane = picture->components[c].plane;

    for (gsize i = 1; i < ref_plane_size (plane); i++) {
      if (i % 101 < 70)
        plane->values[i] = plane->values[i - 1];
    }
  }
  return picture;
}

/* Takes @picture and gives it back, to be the next call's @previous, which it
 * frees. */
static RefPicture *
check_frame (GstHarness *harness, const GstVideoInfo *info, RefPicture *picture,
    RefPicture *previous)
{
  g_autofree gchar *what = test_describe (info, "");
  g_autoptr (GstBuffer) out =
      test_harness_process (harness, test_buffer_new (info, picture));

  test_assert_survey (
      test_buffer_get_stats (out), picture, previous, TRUE, what);
  if (previous)
    ref_picture_free (previous);
  return picture;
}

/* @info must differ from the last caps, so that the history starts anew. */
static void
check_clip (GstHarness *harness, const GstVideoInfo *info, guint32 seed)
{
  RefPicture *last = NULL;

  test_harness_set_info (harness, info);
  last = check_frame (harness, info, picture_new_patchy (info, seed), last);
  last = check_frame (
      harness, info, test_picture_new_random (info, seed + 1), last);
  last =
      check_frame (harness, info, test_picture_new_extreme (info, seed), last);
  last = check_frame (harness, info, test_picture_new_flat (info, 200), last);
  ref_picture_free (last);
}

GST_START_TEST (test_formats_match_reference)
{
  GstHarness *harness = harness_new (__i__);

  for (gint i = 0; test_formats[i] != F (UNKNOWN); i++) {
    GstVideoInfo packed = test_video_info (test_formats[i], 64, 6);
    GstVideoInfo odd = test_video_info (test_formats[i], 67 + i, 9 + i % 4);
    GstVideoInfo padded = test_video_info_padded (&odd, 6, 34);

    check_clip (harness, &packed, i);
    /* Each format in both ranges. */
    padded.colorimetry.range =
        packed.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255
        ? GST_VIDEO_COLOR_RANGE_16_235
        : GST_VIDEO_COLOR_RANGE_0_255;
    check_clip (harness, &padded, 100 + i);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_sizes_match_reference)
{
  static const GstVideoFormat formats[] = { F (I420), F (YUY2), F (Y41B),
    F (RGB), F (P010_10LE) };
  static const gint sizes[][2] = { { 1, 1 }, { 2, 2 }, { 3, 3 }, { 1, 40 },
    { 40, 1 }, { 5, 1 }, { 5, 3 }, { 15, 4 }, { 16, 5 }, { 17, 3 }, { 18, 3 },
    { 33, 7 }, { 321, 241 }, { 16384, 3 }, { 3, 16384 } };
  GstHarness *harness = harness_new (__i__);

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++) {
      GstVideoInfo info =
          test_video_info (formats[f], sizes[s][0], sizes[s][1]);

      check_clip (harness, &info, 10 * s + f);
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_interlaced_matches_reference)
{
  GstHarness *harness = harness_new (__i__);
  GstVideoInfo woven = test_video_info_interlaced (
      F (NV12), 50, 20, GST_VIDEO_INTERLACE_MODE_INTERLEAVED);
  GstVideoInfo fields = test_video_info_interlaced (
      F (I420), 50, 20, GST_VIDEO_INTERLACE_MODE_ALTERNATE);

  check_clip (harness, &woven, 1);
  check_clip (harness, &fields, 2);
  test_harness_free (harness);
}
GST_END_TEST;

/* Few enough frames for Oclgrind, which runs this case on small devices. */
GST_START_TEST (test_emulated)
{
  static const GstVideoFormat formats[] = { F (I420), F (UYVY), F (RGB),
    F (BGRA), F (P010_10LE), F (GRAY16_LE) };
  GstHarness *harness = test_harness_new ("clstats", "histogram=true", NULL);

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    GstVideoInfo info = test_video_info (formats[f], 48 + f % 2, 5);
    RefPicture *last = NULL;

    test_harness_set_info (harness, &info);
    last = check_frame (harness, &info, picture_new_patchy (&info, f), last);
    last =
        check_frame (harness, &info, test_picture_new_random (&info, 9), last);
    ref_picture_free (last);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Black and white, in bands @period columns wide, shifted by @shift a row. */
static RefPicture *
picture_new_bands (
    const GstVideoInfo *info, gint period, gint shift, gint phase)
{
  RefPicture *picture = test_picture_new (info);
  RefPlane *plane = picture->components[0].plane;

  for (gint y = 0; y < plane->height; y++) {
    for (gint x = 0; x < plane->width; x++) {
      if (((x + y * shift) / period + phase) % 2)
        REF_AT (plane, x, y) = (1 << picture->depth) - 1;
    }
  }
  return picture;
}

/* The largest Laplacian, difference and gradient there are, on the longest
 * rows. */
GST_START_TEST (test_sums_do_not_overflow)
{
  static const GstVideoFormat formats[] = { F (GRAY8), F (GRAY16_LE) };
  GstHarness *harness = harness_new (__i__);

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    GstVideoInfo info = test_video_info (formats[f], 16384, 20);
    RefPicture *last = NULL;

    test_harness_set_info (harness, &info);
    last =
        check_frame (harness, &info, picture_new_bands (&info, 1, 1, 0), last);
    last =
        check_frame (harness, &info, picture_new_bands (&info, 1, 1, 1), last);
    last =
        check_frame (harness, &info, picture_new_bands (&info, 2, 0, 0), last);
    ref_picture_free (last);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Enough samples that the work-items of a large GPU take several turns. */
GST_START_TEST (test_large_frame_matches_reference)
{
  GstHarness *harness = harness_new (__i__);
  GstVideoInfo info = test_video_info (F (NV12), 2560, 1440);
  g_autoptr (RefPicture) first = test_picture_new_random (&info, 1);

  test_harness_set_info (harness, &info);
  gst_buffer_unref (
      test_harness_process (harness, test_buffer_new (&info, first)));
  ref_picture_free (check_frame (
      harness, &info, picture_new_patchy (&info, 2), g_steal_pointer (&first)));
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_white_after_black_8k)
{
  GstHarness *harness = harness_new (__i__);
  GstVideoInfo info = test_video_info (F (GRAY16_LE), 7680, 4320);
  g_autoptr (GstBuffer) out = NULL;

  test_harness_set_info (harness, &info);
  for (gint byte = 0; byte <= 255; byte += 255) {
    GstBuffer *in = gst_buffer_new_and_alloc (info.size);

    gst_buffer_memset (in, 0, byte, info.size);
    gst_clear_buffer (&out);
    out = test_harness_process (harness, in);
  }

  const GstStructure *stats = test_buffer_get_stats (out);
  static const gchar *const white[] = { "y-min", "y-low", "y-median", "y-high",
    "y-max", "y-mean", "y-diff" };
  static const gchar *const zero[] = { "y-variance", "si", "ti", "sharpness" };

  for (gsize i = 0; i < G_N_ELEMENTS (white); i++)
    fail_unless (test_field (stats, white[i]) == 65535, "%s", white[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (zero); i++)
    fail_unless (test_field (stats, zero[i]) == 0, "%s", zero[i]);
  test_harness_free (harness);
}
GST_END_TEST;

static Suite *
fields_suite (void)
{
  Suite *suite = suite_create ("fields");
  TCase *tcase = tcase_create ("general");
  gint n = G_N_ELEMENTS (families);

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_formats_match_reference, 0, n);
  /* clstats has no kernels of its own for naive: it runs the tiled ones. */
  tcase_add_loop_test (tcase, test_sizes_match_reference, 0, n - 1);
  tcase_add_loop_test (tcase, test_interlaced_matches_reference, 0, n - 1);
  tcase_add_loop_test (tcase, test_sums_do_not_overflow, 0, n - 1);
  tcase_add_loop_test (tcase, test_large_frame_matches_reference, 0, n - 1);
  tcase_add_loop_test (tcase, test_white_after_black_8k, 0, n - 1);
  tcase_add_test (tcase, test_emulated);
  return suite;
}

GST_CHECK_MAIN (fields);
