/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reference and the test frames against values worked out on paper. */

#include "support/harness.h"

#include <math.h>

static void
assert_values (const RefPlane *plane, const gchar *text, const gchar *what)
{
  g_autofree gchar *settings = g_strdup_printf ("kernel='%s'", text);
  g_autoptr (RefFilter) parsed = test_filter_new (settings);

  fail_unless_equals_int (
      ref_plane_size (plane), ref_plane_size (parsed->kernel));
  for (gsize i = 0; i < ref_plane_size (plane); i++) {
    fail_unless (fabs (plane->values[i] - parsed->kernel->values[i]) < 1e-6,
        "%s: value %d is %.7f, not as in %s", what, (gint) i, plane->values[i],
        text);
  }
}

GST_START_TEST (test_row_of_three)
{
  static const gchar *const cases[][2] = {
    { "kernel='1 0 0 0 0 0 0 0 0 0 0' border=mirror", "20 10 20" },
    { "kernel='1 0 0 0 0' border=mirror", "40 20 10" },
    { "kernel='1 0 0 0 0' border=reflect", "20 10 10" },
    { "kernel='1 0 0 0 0' border=replicate", "10 10 10" },
    { "kernel='1 0 0 0 0' border=wrap", "20 40 10" },
    { "kernel='1 0 0 0 0' border=black", "0 0 10" },
    { "kernel='1 0 0' flip=true", "20 40 20" },
    { "kernel='1 3'", "12.5 17.5 35" },
    { "kernel-x='1 -1' absolute=true bias=1", "11 11 21" },
    { "kernel='-1 -1'", "0 0 0" },
    { "filter=box radius=0.5", "15 22.5 30" },
    { "filter=sobel", "0 120 0" },
    { "filter=laplacian divisor=2", "10 5 20" },
    { "sigma=0", "10 20 40" },
  };
  GstVideoInfo info = test_video_info (GST_VIDEO_FORMAT_GRAY8, 3, 1);
  g_autoptr (RefPicture) in = test_picture_new (&info);

  for (gint x = 0; x < 3; x++)
    in->components[0].plane->values[x] = 10 << x;
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (RefFilter) filter = test_filter_new (cases[i][0]);
    g_autoptr (RefPicture) out = ref_filter_apply (filter, in);

    assert_values (out->components[0].plane, cases[i][1], cases[i][0]);
  }

  RefMoments moments = ref_moments (in->components[0].plane);

  fail_unless (moments.min == 10 && moments.max == 40);
  fail_unless_equals_float (moments.mean, 70 / 3.0);
  fail_unless_equals_float (moments.variance, 1400 / 9.0);
}
GST_END_TEST;

GST_START_TEST (test_shapes)
{
  g_autoptr (RefPlane) gaussian = ref_taps_gaussian (0.5, FALSE);
  g_autoptr (RefPlane) disc = ref_taps_disc (2, 1, 1);
  g_autoptr (RefPlane) level = ref_taps_motion (4, 0, 1, 2);
  g_autoptr (RefPlane) rising = ref_taps_motion (9, 45, 1, 1);
  gint centre = rising->width / 2;

  assert_values (gaussian, "0.0002639 0.1064508 0.7865707 0.1064508 0.0002639",
      "gaussian");
  /* Over pi: 1, then sqrt(3)/4 - 1/2 + pi/6, and the rest in the corners. */
  assert_values (disc,
      "0.0250786 0.1453439 0.0250786; 0.1453439 0.3183099 0.1453439;"
      "0.0250786 0.1453439 0.0250786",
      "disc");
  assert_values (level, "0.125 0.25 0.25 0.25 0.125", "motion");
  fail_unless_equals_float (
      REF_AT (rising, centre + 2, centre - 2), (G_SQRT2 - 0.5) / 9);
  fail_unless (REF_AT (rising, centre + 2, centre + 2) == 0);
}
GST_END_TEST;

GST_START_TEST (test_frames_round_trip)
{
  for (const GstVideoFormat *format = test_formats; *format; format++) {
    for (gint size = 1; size < 10; size++) {
      GstVideoInfo usual = test_video_info (*format, size, 10 - size);
      GstVideoInfo info =
          size % 3 ? usual : test_video_info_padded (&usual, 6, 10);
      g_autoptr (RefPicture) in = test_picture_new_random (&info, size);
      g_autoptr (GstBuffer) buffer = test_buffer_new (&info, in);
      g_autoptr (RefPicture) out = test_buffer_read (&info, buffer);

      test_assert_picture (out, in, 0, GST_VIDEO_INFO_NAME (&info));
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_comparison_notices)
{
  GstVideoInfo info = test_video_info (GST_VIDEO_FORMAT_P010_10LE, 2, 2);
  g_autoptr (RefPicture) in = test_picture_new_flat (&info, 4);
  g_autoptr (GstBuffer) buffer = test_buffer_new (&info, in);

  /* One code more in the first sample, then a stray low bit instead. */
  for (gint low_byte = 0x40; low_byte > 0; low_byte >>= 6) {
    gst_buffer_memset (buffer, 0, low_byte, 1);

    g_autoptr (RefPicture) out = test_buffer_read (&info, buffer);
    g_autofree gchar *problem = test_picture_compare (out, in, 0.6);

    fail_unless (problem && g_str_has_prefix (problem, "y(0,0)"));
  }
}
GST_END_TEST;

static Suite *
reference_suite (void)
{
  Suite *suite = suite_create ("reference");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_row_of_three);
  tcase_add_test (tcase, test_shapes);
  tcase_add_test (tcase, test_frames_round_trip);
  tcase_add_test (tcase, test_comparison_notices);
  return suite;
}

GST_CHECK_MAIN (reference);
