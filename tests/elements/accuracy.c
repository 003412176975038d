/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The error bound at every gain, on input made to lose the most precision. It
 * prints the figures in docs/accuracy.md. */

#include "elements/suite.h"
#include "runtime/gstclconvdevice.h"

#include <math.h>

static const gint gains[] = { 1, 4, 16, 64, 256, 1024 };

/* The positive taps come first, so that partial sums grow as large as they can
 * before they cancel. The taps sum to 1 and their magnitudes to @gain. Without
 * @rand, those of one sign are equal. */
static void
append_taps (GString *text, const gchar *property, GRand *rand, gint width,
    gint height, gint gain)
{
  g_autoptr (RefPlane) taps = ref_plane_new (width, height);
  gint n = width * height, n_positive = gain > 1 ? n / 2 : n;
  gdouble sums[2] = { 0, 0 };
  gchar number[G_ASCII_DTOSTR_BUF_SIZE];

  for (gint i = 0; i < n; i++) {
    taps->values[i] = rand ? g_rand_double_range (rand, 0.5, 1) : 1;
    sums[i < n_positive] += taps->values[i];
  }
  g_string_append_printf (text, " %s='", property);
  for (gint i = 0; i < n; i++) {
    gdouble total = (i < n_positive ? 1 + gain : 1 - gain) / 2.0;

    g_ascii_dtostr (number, sizeof (number),
        taps->values[i] * total / sums[i < n_positive]);
    g_string_append_printf (text, "%s%c", number, (i + 1) % width ? ' ' : ';');
  }
  g_string_append_c (text, '\'');
}

/* @size is negative for a separable kernel. */
static gchar *
hard_kernel (GRand *rand, gint size, gint gain)
{
  GString *text = g_string_new ("divisor=1");

  if (size > 0) {
    append_taps (text, "kernel", rand, size, size, gain);
  } else {
    append_taps (text, "kernel-x", rand, -size, 1, (gint) sqrt (gain));
    append_taps (text, "kernel-y", rand, -size, 1, (gint) sqrt (gain));
  }
  return g_string_free (text, FALSE);
}

/* Bright, with so little noise that hardly any result is clamped. */
static RefPicture *
hard_picture (const GstVideoInfo *info, GRand *rand, gint gain)
{
  RefPicture *picture = test_picture_new_flat (info, 0);
  RefPlane *luma = picture->components[0].plane;
  gint codes = 1 << picture->depth, noise = MAX (1, codes / 8 / gain);

  for (gsize i = 0; i < ref_plane_size (luma); i++)
    luma->values[i] = codes * 0.875 + g_rand_int_range (rand, -noise, noise);
  return picture;
}

/* A direct method must take everything, or its row would prove nothing. */
static gboolean
takes (GstHarness *harness, GstVideoFormat format, const gchar *settings)
{
  const gchar *method = strchr (g_getenv ("GST_CLCONV_KERNELS"), '/') + 1;
  gboolean taken = method_takes (harness, format, settings);

  fail_if (!taken && g_strv_contains (gst_clconv_family_names, method),
      "%s does not take %.80s", method, settings);
  return taken;
}

static gdouble
frame_error (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const RefPicture *exact)
{
  g_autoptr (RefPicture) out = test_harness_filter (harness, info, in);
  const RefPlane *got = out->components[0].plane;
  gdouble largest = 0;

  for (gsize i = 0; i < ref_plane_size (got); i++) {
    largest = fmax (
        largest, fabs (got->values[i] - exact->components[0].plane->values[i]));
  }
  return largest;
}

static gdouble
noise_error (GstHarness *harness, GstVideoFormat format, GRand *rand, gint size,
    gint gain)
{
  GstVideoInfo info = test_video_info (format, 48, 16 * test_rounds ());
  g_autofree gchar *settings = hard_kernel (rand, size, gain);

  if (!takes (harness, format, settings))
    return 0;

  g_autoptr (RefFilter) filter = test_filter_new (settings);
  g_autoptr (RefPicture) in = hard_picture (&info, rand, gain);
  g_autoptr (RefPicture) exact = ref_filter_apply (filter, in);

  fail_unless (fabs (ref_filter_gain (filter) / gain - 1) < 1e-9);
  start_stream (harness, &info, settings);
  return frame_error (harness, &info, in, exact);
}

/* The taps sum to 1, so the result is @level plus @bias, which is in codes. */
static gdouble
level_error (
    GstHarness *harness, const GstVideoInfo *info, gint level, gdouble bias)
{
  g_autoptr (RefPicture) in = test_picture_new_flat (info, level);
  g_autoptr (RefPicture) exact = ref_picture_copy (in);

  test_plane_fill (exact->components[0].plane, level + bias);
  g_object_set (harness->element, "bias", ldexp (bias, 8 - in->depth), NULL);
  return frame_error (harness, info, in, exact);
}

/* With equal taps on a flat frame, rounding errors all go the same way. A bias
 * of part of a code lets the last rounding add to them. */
static gdouble
flat_error (GstHarness *harness, GstVideoFormat format, GRand *rand, gint size,
    gint gain)
{
  GstVideoInfo info = test_video_info (format, 1, 1);
  g_autofree gchar *settings = hard_kernel (NULL, size, gain);
  gint codes = 1 << GST_VIDEO_INFO_COMP_DEPTH (&info, 0);
  gdouble largest = 0;

  if (!takes (harness, format, settings))
    return 0;
  for (guint i = 0; i < 3 * test_rounds (); i++) {
    gint level = g_rand_int_range (rand, codes / 4 * 3, codes - 1);

    largest = fmax (
        largest, level_error (harness, &info, level, g_rand_double (rand)));
  }
  return largest;
}

/* Half a code for rounding, and the rest in proportion to the gain. */
static gdouble
bound (gint depth, gint gain)
{
  if (gain <= 4)
    return test_tolerance (depth);
  return 0.5 + ldexp (gain, depth - 17);
}

GST_START_TEST (test_error_by_gain)
{
  static const GstVideoFormat formats[] = { FORMAT (GRAY16_LE),
    FORMAT (I420_12LE), FORMAT (I420_10LE), FORMAT (GRAY8) };
  static const gint sizes[] = { 3, 11, 31, 127, -49, -2049 };

  use_method (list_methods ()[__i__]);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();
  g_autoptr (GString) table = g_string_new (NULL);
  gboolean within = TRUE;

  /* One round is for the method's greatest depth, which leaves the least room.
   */
  for (guint f = 0, rounds = 0;
       f < G_N_ELEMENTS (formats) && rounds < test_rounds (); f++) {
    gint depth = gst_video_format_get_info (formats[f])->depth[0];
    g_autofree gchar *usual = hard_kernel (rand, 31, 1);

    if (!takes (harness, formats[f], usual))
      continue;
    rounds++;
    g_string_append_printf (
        table, "| %s | %d |", list_methods ()[__i__], depth);
    for (gsize g = 0; g < G_N_ELEMENTS (gains); g++) {
      gdouble largest = 0;

      for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++) {
        largest = fmax (largest,
            noise_error (harness, formats[f], rand, sizes[s], gains[g]));
        largest = fmax (largest,
            flat_error (harness, formats[f], rand, sizes[s], gains[g]));
      }
      within &= largest <= bound (depth, gains[g]);
      g_string_append_printf (table, largest > 0 ? " %.3f |" : " |", largest);
    }
    g_string_append_c (table, '\n');
  }
  test_harness_free (harness);
  g_print ("%s", table->str);
  fail_unless (within, "past the bound:\n%s", table->str);
}
GST_END_TEST;

/* At these levels, plain float sums by rows or by blocks of 128 taps are more
 * than half a code out before they are rounded. */
GST_START_TEST (test_hardest_levels)
{
  static const gint levels[] = { 55767, 65271, 64689 };

  use_direct_method (__i__);

  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 1, 1);
  g_autofree gchar *settings = hard_kernel (NULL, 127, 4);
  GstHarness *harness = test_harness_new ("clconvolve", settings, &info);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (levels); i++) {
    gdouble error =
        level_error (harness, &info, levels[i / 2], i % 2 ? 0.01 : -0.01);

    fail_unless (error <= test_tolerance (16), "level %d is %g out",
        levels[i / 2], error);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Along one axis, each line of a frame can be flat at a level of its own. */
GST_START_TEST (test_longest_lines)
{
  use_direct_method (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  gint n_levels = MIN (256 * test_rounds () * test_rounds (), 16384);

  for (gint i = 0; i < 4; i++) {
    gboolean down = i / 2;
    GstVideoInfo info = test_video_info (
        FORMAT (GRAY16_LE), down ? n_levels : 1, down ? 1 : n_levels);
    g_autoptr (RefPicture) in = test_picture_new (&info);
    g_autoptr (GString) settings =
        g_string_new (i % 2 ? "bias=4e-5" : "bias=-4e-5");

    append_taps (settings, down ? "kernel-y" : "kernel-x", NULL, 2049, 1, 4);
    for (gint line = 0; line < n_levels; line++)
      in->components[0].plane->values[line] = 65534 - line * 61 % 16384;
    start_stream (harness, &info, settings->str);
    check_frame (harness, &info, in, settings->str);
  }
  test_harness_free (harness);
}
GST_END_TEST;

void
add_accuracy_tests (TCase *tcase)
{
  add_method_test (tcase, test_error_by_gain);
  add_family_test (tcase, test_hardest_levels);
  add_family_test (tcase, test_longest_lines);
}
