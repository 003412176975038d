/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/cases.h"

#include "elements/spy.h"

const gchar *const borders[] = { "mirror", "reflect", "replicate", "wrap",
  "black" };

void
use_family (gint family)
{
  static const gchar *const names[] = { "tiled", "strip", "naive" };

  g_setenv ("GST_CLCONV_KERNELS", names[family], TRUE);
  if (family == FAMILY_TILED)
    g_setenv ("GST_CLCONV_ZERO_COPY", "0", TRUE);
}

static guint
number_from_env (const gchar *name, guint fallback)
{
  const gchar *text = g_getenv (name);

  return text ? (guint) g_ascii_strtoull (text, NULL, 10) : fallback;
}

guint
test_rounds (void)
{
  return number_from_env ("CLCONV_TEST_ROUNDS", 1);
}

GRand *
test_rand_new (void)
{
  return g_rand_new_with_seed (number_from_env ("CLCONV_TEST_SEED", 1));
}

void
change_settings (GstHarness *harness, const gchar *settings)
{
  g_autofree gchar *all = g_strconcat (
      "kernel-x=1 kernel-y=1 filter=gaussian sigma=1.2 sigma-y=-1 radius=1 "
      "angle=0 amount=1 divisor=0 bias=0 absolute=false flip=false "
      "border=mirror components=auto per-field=true stats=output "
      "region=frame ",
      settings, NULL);

  test_element_set (harness->element, all);
}

void
start_stream (
    GstHarness *harness, const GstVideoInfo *info, const gchar *settings)
{
  static gint streams;
  GstVideoInfo next = *info;

  /* Equal caps would be no news to the element. */
  next.par_n = ++streams;
  change_settings (harness, settings);
  test_harness_set_info (harness, &next);
}

void
check_frame (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const gchar *settings)
{
  g_autoptr (GstBuffer) buffer =
      test_harness_process (harness, test_buffer_new (info, in));
  g_autoptr (RefPicture) out = test_buffer_read (info, buffer);
  g_autofree gchar *what = test_describe (info, settings);

  test_assert_filtered (info, buffer, in, settings);
  if (strstr (settings, "stats=none"))
    fail_if (test_buffer_get_stats (buffer), "%s: has statistics", what);
  else
    test_assert_moments (test_buffer_get_stats (buffer),
        strstr (settings, "stats=input") ? in : out, what);
}

gboolean
check_case (GstHarness *harness, const GstVideoInfo *info,
    const gchar *settings, guint32 seed)
{
  g_autoptr (RefPicture) in = seed % 4 == 3
      ? test_picture_new_extreme (info, seed)
      : test_picture_new_random (info, seed);

  start_stream (harness, info, settings);

  guint before = spy_count_naive_launches ();

  check_frame (harness, info, in, settings);
  return spy_count_naive_launches () != before;
}

gboolean
check_rectangle (GstHarness *harness, const GstVideoInfo *info,
    const gchar *settings, GstVideoRectangle box, guint32 seed)
{
  g_autofree gchar *all =
      g_strdup_printf ("region=inside rectangles=%d,%d,%d,%d %s", box.x, box.y,
          box.w, box.h, settings);
  g_autofree gchar *what = test_describe (info, all);
  g_autoptr (RefFilter) filter = test_filter_new (settings);
  g_autoptr (RefPicture) in = test_picture_new_random (info, seed);
  g_autoptr (RefPicture) expected = ref_filter_apply (filter, in);

  for (gint c = 0; c < in->n_components; c++) {
    const RefComponent *source = &in->components[c];

    for (gint at = 0; at < (gint) ref_plane_size (source->plane); at++) {
      gint x = at % source->plane->width * source->step_x - box.x;
      gint y = at / source->plane->width * source->step_y - box.y;

      if (x < 0 || y < 0 || x >= box.w || y >= box.h)
        expected->components[c].plane->values[at] = source->plane->values[at];
    }
  }
  start_stream (harness, info, all);

  guint before = spy_count_naive_launches ();
  g_autoptr (RefPicture) out = test_harness_filter (harness, info, in);

  test_assert_picture (out, expected, test_tolerance (in->depth), what);
  return spy_count_naive_launches () != before;
}

/* Returns the sum of the taps' magnitudes, which is never 0. */
static gint64
append_taps (
    GString *text, GRand *rand, gint width, gint height, gboolean is_signed)
{
  gint64 magnitude = 0;

  for (gint i = 0; i < width * height; i++) {
    gint tap = g_rand_int_range (rand, 1, 100);

    magnitude += tap;
    if (is_signed && g_rand_boolean (rand))
      tap = -tap;
    g_string_append_printf (text, "%d%c", tap, (i + 1) % width ? ' ' : ';');
  }
  return magnitude;
}

static gchar *
finish_kernel (GString *text, gint64 magnitude, gboolean is_signed)
{
  g_string_append_c (text, '\'');
  if (is_signed) {
    g_string_append_printf (
        text, " divisor=%" G_GINT64_FORMAT " bias=100", (magnitude + 3) / 4);
  }
  return g_string_free (text, FALSE);
}

gchar *
random_kernel (GRand *rand, gint width, gint height, gboolean is_signed)
{
  GString *text = g_string_new ("kernel='");
  gint64 magnitude = append_taps (text, rand, width, height, is_signed);

  return finish_kernel (text, magnitude, is_signed);
}

gchar *
random_separable (GRand *rand, gint width, gint height, gboolean is_signed)
{
  GString *text = g_string_new ("kernel-x='");
  gint64 magnitude = append_taps (text, rand, width, 1, is_signed);

  g_string_append (text, "' kernel-y='");
  magnitude *= append_taps (text, rand, height, 1, is_signed);
  return finish_kernel (text, magnitude, is_signed);
}
