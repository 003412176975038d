/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* pixelate and fill. The sweep also has them on every format. */

#include "elements/spy.h"
#include "elements/suite.h"

/* Either side of each size at which a GPU sums in another way. */
GST_START_TEST (test_cell_sizes)
{
  static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (RGB),
    FORMAT (UYVY), FORMAT (ARGB), FORMAT (A420), FORMAT (Y41B), FORMAT (Y210) };
  static const gint sizes[] = { 1, 2, 3, 8, 9, 65, 128, 129, 4096 };

  use_family (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (sizes); i++) {
    gint size = sizes[i % G_N_ELEMENTS (sizes)];
    GstVideoInfo info = test_video_info (formats[i / G_N_ELEMENTS (sizes)],
        size > 65 ? 531 : 141, size > 65 ? 141 : 71);
    g_autofree gchar *settings =
        g_strdup_printf ("filter=pixelate cell-size=%d border=black", size);

    check_case (harness, &info, settings, i);
    check_rectangle (
        harness, &info, settings, (GstVideoRectangle){ 68, 20, 40, 48 }, i);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_large_deep_cells)
{
  use_family (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gint tall = 0; tall < 2; tall++) {
    GstVideoInfo info =
        test_video_info (FORMAT (RGBA64_LE), tall ? 9 : 4100, tall ? 4100 : 9);
    g_autoptr (RefPicture) in = test_picture_new_flat (&info, 65533);

    check_case (harness, &info, "filter=pixelate cell-size=4096", 0);

    g_autoptr (RefPicture) out = test_harness_filter (harness, &info, in);

    test_assert_picture (out, in, 0, "a flat frame");
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* The values of the standards' colour bars. */
GST_START_TEST (test_fill_colours)
{
  static const struct {
    GstVideoFormat format;
    const gchar *colorimetry, *colour;
    gdouble values[4];
  } cases[] = {
    { FORMAT (BGRA), "sRGB", "0xff000000", { 0, 0, 0, 255 } },
    { FORMAT (NV12), "bt601", "0xffff0000", { 81, 90, 240 } },
    { FORMAT (NV12), "bt709", "0xffff0000", { 63, 102, 240 } },
    { FORMAT (P010_10LE), "bt709", "0xff00ff00", { 691, 167, 105 } },
    { FORMAT (A420), "1:4:0:0", "0x80ffffff", { 255, 128, 128, 128 } },
  };
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstVideoInfo info = test_video_info (cases[i].format, 37, 5);
    g_autofree gchar *settings =
        g_strconcat ("filter=fill fill-color=", cases[i].colour, NULL);
    g_autoptr (RefPicture) in = test_picture_new_random (&info, i);
    g_autoptr (RefPicture) expected = test_picture_new (&info);

    fail_unless (gst_video_colorimetry_from_string (
        &info.colorimetry, cases[i].colorimetry));
    for (gint c = 0; c < in->n_components; c++)
      test_plane_fill (expected->components[c].plane, cases[i].values[c]);
    start_stream (harness, &info, settings);

    g_autoptr (RefPicture) out = test_harness_filter (harness, &info, in);

    test_assert_picture (out, expected, 0, settings);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_switch_while_playing)
{
  static const gchar *const filters[] = { "filter=pixelate cell-size=2",
    "filter=pixelate cell-size=700", "filter=fill" };
  GstVideoInfo info = test_video_info (FORMAT (A420), 70, 30);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);

  use_family (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  check_case (harness, &info, "filter=identity", 0);

  guint builds = spy_count_builds ();

  /* The first frame is right, and pixelate has nothing left to build. */
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++) {
    fail_unless_equals_int (spy_count_builds (), builds);
    change_settings (harness, filters[i]);
    check_frame (harness, &info, in, filters[i]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

void
add_hiding_tests (TCase *tcase)
{
  tcase_add_loop_test (tcase, test_cell_sizes, 0, FAMILY_NAIVE);
  tcase_add_loop_test (tcase, test_large_deep_cells, 0, FAMILY_NAIVE);
  tcase_add_test (tcase, test_fill_colours);
  add_family_test (tcase, test_switch_while_playing);
}
