/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/cases.h"

#include "elements/spy.h"
#include "ops/convolve/gstclconvmethods.h"

const gchar *const borders[] = { "mirror", "reflect", "replicate", "wrap",
  "black" };

void
use_method (const gchar *choice)
{
  g_setenv ("GST_CLCONV_KERNELS", choice, TRUE);
  if (g_str_has_prefix (choice, "tiled"))
    g_setenv ("GST_CLCONV_ZERO_COPY", "0", TRUE);
}

void
use_family (gint family)
{
  use_method (gst_clconv_family_names[family]);
}

void
use_direct_method (gint family)
{
  const gchar *name = gst_clconv_family_names[family];
  g_autofree gchar *choice = g_strconcat (name, "/", name, NULL);

  use_method (choice);
}

const gchar *const *
list_methods (void)
{
  static GPtrArray *choices;

  if (choices)
    return (const gchar *const *) choices->pdata;

  choices = g_ptr_array_new ();
  for (const GstClconvMethod *const *m = gst_clconv_methods; *m; m++) {
    for (gint f = 0; f < N_FAMILIES; f++) {
      const gchar *family = gst_clconv_family_names[f];

      if ((*m)->stands_in ? g_str_equal ((*m)->name, family)
                          : (*m)->families >> f & 1)
        g_ptr_array_add (choices, g_strconcat (family, "/", (*m)->name, NULL));
    }
  }
  g_ptr_array_add (choices, NULL);
  return (const gchar *const *) choices->pdata;
}

gint
count_methods (void)
{
  return (gint) g_strv_length ((gchar **) list_methods ());
}

guint
count_forced_launches (void)
{
  return spy_count_launches (strchr (g_getenv ("GST_CLCONV_KERNELS"), '/') + 1);
}

gboolean
method_takes (GstHarness *harness, GstVideoFormat format, const gchar *settings)
{
  GstVideoInfo info = test_video_info (format, 1, 1);
  g_autoptr (RefPicture) in = test_picture_new_flat (&info, 0);

  start_stream (harness, &info, settings);

  guint before = count_forced_launches ();

  gst_buffer_unref (
      test_harness_process (harness, test_buffer_new (&info, in)));
  return count_forced_launches () > before;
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
      "cell-size=16 fill-color=0xff000000 "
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

  guint before = spy_count_launches ("naive");

  check_frame (harness, info, in, settings);
  return spy_count_launches ("naive") != before;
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

  guint before = spy_count_launches ("naive");
  g_autoptr (RefPicture) out = test_harness_filter (harness, info, in);

  test_assert_picture (out, expected, test_tolerance (in->depth), what);
  return spy_count_launches ("naive") != before;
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
