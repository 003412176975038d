/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every family and every method against the reference, over seeded cases. */

#include "elements/spy.h"
#include "elements/suite.h"
#include "runtime/gstclconvdevice.h"

#define PICK(rand, array) \
  ((array)[g_rand_int_range (rand, 0, G_N_ELEMENTS (array))])

/* What the sink pad offers in system memory. */
static GArray *
offered_formats (GstHarness *harness)
{
  GstPad *pad = GST_PAD_PEER (harness->srcpad);
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);
  g_autoptr (GstCaps) raw = gst_caps_new_empty_simple ("video/x-raw");
  g_autoptr (GstCaps) caps = gst_caps_intersect (template, raw);
  const GValue *list =
      gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");
  GArray *formats = g_array_new (FALSE, FALSE, sizeof (GstVideoFormat));

  for (guint i = 0; i < gst_value_list_get_size (list); i++) {
    GstVideoFormat format = gst_video_format_from_string (
        g_value_get_string (gst_value_list_get_value (list, i)));

    g_array_append_val (formats, format);
  }
  for (const GstVideoFormat *needed = test_formats; *needed; needed++) {
    GstVideoInfo info = test_video_info (*needed, 16384, 1);
    g_autoptr (GstCaps) one = gst_video_info_to_caps (&info);

    fail_unless (gst_caps_is_subset (one, caps), "%s is not offered",
        GST_VIDEO_INFO_NAME (&info));
  }
  return formats;
}

static gint
random_length (GRand *rand, gint tile, gint most_tiles)
{
  switch (g_rand_int_range (rand, 0, 4)) {
    case 0:
      return g_rand_int_range (rand, 1, 8);
    case 1:
      return tile * g_rand_int_range (rand, 1, most_tiles + 1) +
          g_rand_int_range (rand, -1, 2);
    default:
      return g_rand_int_range (rand, 8, tile * most_tiles);
  }
}

static GstVideoInfo
random_info (GRand *rand, GstVideoFormat format)
{
  gint width = random_length (rand, 64, 5);
  gint height = random_length (rand, 16, 5);
  GstVideoInfo info = test_video_info_interlaced (format, width, height,
      g_rand_int_range (rand, 0, 5) ? GST_VIDEO_INTERLACE_MODE_PROGRESSIVE
                                    : GST_VIDEO_INTERLACE_MODE_INTERLEAVED);

  if (g_rand_int_range (rand, 0, 4) == 0) {
    info.colorimetry.range =
        info.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255
        ? GST_VIDEO_COLOR_RANGE_16_235
        : GST_VIDEO_COLOR_RANGE_0_255;
  }

  /* Grey caps may name no range. */
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);

  fail_unless (gst_video_info_from_caps (&info, caps));
  if (g_rand_boolean (rand))
    return info;

  gint word = info.finfo->bits > 8 ? 2 : 1;
  gint padding = word * g_rand_int_range (rand, 0, 40);

  return test_video_info_padded (
      &info, padding, word * g_rand_int_range (rand, 0, 40));
}

static void
append_number (GString *settings, const gchar *name, gdouble value)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (settings, " %s=%s", name,
      g_ascii_formatd (text, sizeof (text), "%.2f", value));
}

/* Mostly small, as in real use. */
static gdouble
random_size (GRand *rand, gdouble least, gdouble most)
{
  gdouble share = g_rand_double (rand);

  return least + (most - least) * share * share * share;
}

typedef enum {
  KIND_GAUSSIAN,
  KIND_BOX,
  KIND_SHAPE,
  KIND_SHARPEN,
  KIND_EDGES,
  KIND_MATRIX,
  KIND_SEPARABLE,
  KIND_FILL,
  KIND_PIXELATE,
  N_KINDS,
  /* Each shape of tiled kernel is a program to build, so most cases use these.
   */
  KIND_MATRIX_4X5 = N_KINDS,
  KIND_SEPARABLE_7X6,
} Kind;

static void
append_custom (GString *settings, GRand *rand, Kind kind)
{
  gboolean matrix = kind == KIND_MATRIX || kind == KIND_MATRIX_4X5;
  gint width = matrix ? 4 : 7, height = matrix ? 5 : 6;

  if (kind < N_KINDS) {
    width = (gint) random_size (rand, 1.7, matrix ? 40 : 100);
    height = (gint) random_size (rand, 1.7, matrix ? 40 : 100);
  }

  g_autofree gchar *kernel = (matrix ? random_kernel : random_separable) (
      rand, width, height, g_rand_boolean (rand));

  if (g_rand_boolean (rand))
    g_string_append (settings, " flip=true");
  if (g_rand_boolean (rand))
    g_string_append (settings, " absolute=true");
  g_string_append_printf (settings, " %s", kernel);
}

static void
append_filter (GString *settings, GRand *rand, Kind kind)
{
  static const gchar *const shapes[] = { "disc", "motion" };
  static const gchar *const edges[] = { "sobel", "scharr", "prewitt",
    "laplacian" };

  switch (kind) {
    case KIND_SHARPEN:
      g_string_append (settings, " filter=sharpen");
      append_number (settings, "amount", g_rand_double_range (rand, 0, 1.5));
      G_GNUC_FALLTHROUGH;
    case KIND_GAUSSIAN:
      append_number (settings, "sigma", random_size (rand, 0.4, 30));
      if (g_rand_int_range (rand, 0, 3) == 0)
        append_number (settings, "sigma-y", random_size (rand, 0.4, 30));
      break;
    case KIND_BOX:
      g_string_append (settings, " filter=box");
      append_number (settings, "radius",
          random_size (rand, 0, test_rounds () > 1 ? 1024 : 150));
      break;
    case KIND_SHAPE:
      g_string_append_printf (settings, " filter=%s", PICK (rand, shapes));
      append_number (settings, "radius", random_size (rand, 0, 9));
      append_number (settings, "angle", g_rand_double_range (rand, -180, 180));
      break;
    case KIND_EDGES:
      g_string_append_printf (settings, " filter=%s", PICK (rand, edges));
      append_number (settings, "divisor", g_rand_int_range (rand, 0, 9));
      append_number (settings, "bias", g_rand_double_range (rand, -20, 20));
      break;
    case KIND_FILL:
      g_string_append_printf (
          settings, " filter=fill fill-color=%u", g_rand_int (rand));
      break;
    case KIND_PIXELATE:
      g_string_append_printf (settings, " filter=pixelate cell-size=%d",
          (gint) random_size (rand, 1.9, 200));
      break;
    default:
      append_custom (settings, rand, kind);
  }
}

/* Settings that go with any filter. */
static GString *
random_extras (GRand *rand, const GstVideoInfo *info)
{
  static const gchar *const stats[] = { "none", "input", "output", "output" };
  const gchar *names = GST_VIDEO_INFO_IS_RGB (info) ? "rgba" : "yuva";
  GString *settings = g_string_new (NULL);

  g_string_append_printf (settings, "border=%s", PICK (rand, borders));
  g_string_append_printf (settings, " stats=%s", PICK (rand, stats));
  if (g_rand_int_range (rand, 0, 4) == 0) {
    gint mask = g_rand_int_range (rand, 1, 1 << info->finfo->n_components);

    g_string_append (settings, " components=");
    for (gint c = 0; c < 4; c++) {
      if (mask >> c & 1)
        g_string_append_printf (
            settings, mask >> (c + 1) ? "%c+" : "%c", names[c]);
    }
  }
  if (g_rand_int_range (rand, 0, 6) == 0)
    g_string_append (settings, " per-field=false");
  return settings;
}

/* A fall back to the naive kernels would leave @family untested. */
static void
check_family (GstHarness *harness, gint family, const GstVideoInfo *info,
    const gchar *settings, guint32 seed)
{
  fail_if (check_case (harness, info, settings, seed) && family != FAMILY_NAIVE,
      "%s: naive kernels ran", test_describe (info, settings));
}

static void
check_random (GstHarness *harness, gint family, GRand *rand,
    GstVideoFormat format, Kind kind)
{
  GstVideoInfo info = random_info (rand, format);
  g_autoptr (GString) settings = random_extras (rand, &info);

  append_filter (settings, rand, kind);
  check_family (harness, family, &info, settings->str, g_rand_int (rand));
}

GST_START_TEST (test_every_format)
{
  use_family (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GArray) formats = offered_formats (harness);
  g_autoptr (GRand) rand = test_rand_new ();

  for (guint i = 0; i < test_rounds () * formats->len; i++) {
    GstVideoFormat format =
        g_array_index (formats, GstVideoFormat, i % formats->len);

    for (Kind kind = 0; kind < N_KINDS; kind++) {
      check_random (harness, __i__, rand, format,
          __i__ == FAMILY_TILED && kind != KIND_PIXELATE
              ? KIND_MATRIX_4X5 + kind % 2
              : kind);
    }
  }
  if (__i__ == FAMILY_NAIVE)
    fail_unless (spy_count_launches ("naive") > 0);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_sizes_and_borders)
{
  static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (RGB),
    FORMAT (UYVY) };
  static const gint sizes[][2] = { { 1, 1 }, { 2, 2 }, { 1, 9 }, { 9, 1 },
    { 3, 3 }, { 15, 17 }, { 127, 31 }, { 128, 32 }, { 129, 33 }, { 255, 65 },
    { 256, 64 }, { 257, 63 }, { 1023, 15 }, { 1024, 16 }, { 1025, 17 },
    { 16384, 1 }, { 1, 16384 } };

  use_family (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++) {
      GstVideoInfo info =
          test_video_info (formats[f], sizes[s][0], sizes[s][1]);

      for (gsize b = 0; b < 2 * G_N_ELEMENTS (borders); b++) {
        g_autofree gchar *kernel = b % 2 ? random_kernel (rand, 4, 5, TRUE)
                                         : random_separable (rand, 7, 6, FALSE);
        g_autofree gchar *settings =
            g_strdup_printf ("border=%s %s", borders[b / 2], kernel);

        check_family (harness, __i__, &info, settings, g_rand_int (rand));
      }
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* With each border, on frames of several tiles: whole, and in a window. */
static void
check_shape (GstHarness *harness, gint family, GRand *rand,
    GstVideoFormat format, const gchar *filter)
{
  for (gsize b = 0; b < G_N_ELEMENTS (borders); b++) {
    gint width = g_rand_int_range (rand, 260, 330);
    gint height = g_rand_int_range (rand, 40, 100);
    GstVideoInfo info = test_video_info (format, width, height);
    GstVideoRectangle box = { .w = 40, .h = 24 };
    g_autofree gchar *settings =
        g_strdup_printf ("%s border=%s", filter, borders[b]);

    check_family (harness, family, &info, settings, g_rand_int (rand));
    box.x = 4 * g_rand_int_range (rand, 0, width / 4);
    box.y = 4 * g_rand_int_range (rand, 0, height / 4);
    fail_if (check_rectangle (harness, &info, settings, box, g_rand_int (rand)),
        "%s: naive kernels ran", test_describe (&info, settings));
  }
}

GST_START_TEST (test_strip_shapes)
{
  use_method ("strip/strip");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();

  check_shape (harness, FAMILY_STRIP, rand, FORMAT (RGB), "sigma=1");
  check_shape (
      harness, FAMILY_STRIP, rand, FORMAT (YUY2), "filter=disc radius=5");
  test_harness_free (harness);
}
GST_END_TEST;

/* Where each shape is a program, one round stops at so many, stand-ins
 * included. */
#define BUILDS_FOR_A_METHOD 26

/* Each method on whatever it takes of every kind of filter and of plane. The
 * families' own methods have the wider sweeps above. */
GST_START_TEST (test_every_method)
{
  static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (RGB),
    FORMAT (YUY2), FORMAT (BGRA), FORMAT (P010_10LE), FORMAT (A420),
    FORMAT (GRAY16_LE) };
  const gchar *choice = list_methods ()[__i__];
  guint taken = 0, ran = 0;

  if (g_strv_contains (gst_clconv_family_names, strchr (choice, '/') + 1))
    return;
  use_method (choice);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();
  g_autofree gchar *matrix = random_kernel (rand, 14, 11, FALSE);
  g_autofree gchar *separable = random_separable (rand, 14, 11, FALSE);
  const gchar *filters[] = { "sigma=2.2", "sigma=0.9", "sigma=21 sigma-y=13.5",
    "filter=sharpen sigma=20 amount=0.5", "filter=box radius=7",
    "filter=box radius=300.25", "filter=disc radius=7",
    "filter=motion radius=7 angle=40", matrix, separable };

  /* The two counts have no common factor, so this meets every pair, and every
   * format and filter early on. */
  for (guint i = 0;
       i < test_rounds () * G_N_ELEMENTS (formats) * G_N_ELEMENTS (filters) &&
       spy_count_builds () <
           test_rounds () * test_rounds () * BUILDS_FOR_A_METHOD;
       i++) {
    GstVideoFormat format = formats[i % G_N_ELEMENTS (formats)];
    const gchar *filter = filters[i % G_N_ELEMENTS (filters)];

    if (!method_takes (harness, format, filter))
      continue;

    GstVideoInfo info = random_info (rand, format);
    g_autoptr (GString) settings = random_extras (rand, &info);
    GstVideoInfo wide = test_video_info (format, 300, 70);
    GstVideoRectangle box = { 4 * g_rand_int_range (rand, 0, 75),
      4 * g_rand_int_range (rand, 0, 17), 60, 28 };
    g_autofree gchar *windowed = g_strdup_printf (
        "%s border=%s", filter, borders[taken++ % G_N_ELEMENTS (borders)]);

    g_string_append_printf (settings, " %s", filter);
    check_case (harness, &info, settings->str, g_rand_int (rand));

    /* The case may have gone to a stand-in, and its start has trial launches.
     */
    g_autoptr (RefPicture) flat = test_picture_new_flat (&info, 0);
    guint before = count_forced_launches ();

    gst_buffer_unref (
        test_harness_process (harness, test_buffer_new (&info, flat)));
    ran += count_forced_launches () > before;
    check_rectangle (harness, &wide, windowed, box, g_rand_int (rand));
  }
  fail_unless (ran >= G_N_ELEMENTS (borders), "%s ran %u of %u cases", choice,
      ran, taken);
  test_harness_free (harness);
}
GST_END_TEST;

/* One of each way that the tiled kernels are built. Each further round adds
 * shapes at random. */
GST_START_TEST (test_tiled_shapes)
{
  static const struct {
    GstVideoFormat format;
    const gchar *settings;
  } shapes[] = {
    /* separable.cl */
    { FORMAT (NV12), "sigma=1.2" },
    { FORMAT (GRAY8), "filter=sharpen sigma=8 sigma-y=0" },
    { FORMAT (RGBA), "sigma=2" },
    /* small.cl */
    { FORMAT (RGB), "filter=scharr divisor=8" },
    { FORMAT (AYUV), "filter=disc radius=2" },
    /* full.cl, whole and in chunks */
    { FORMAT (GRAY8), "filter=motion radius=15 angle=50" },
    { FORMAT (RGB), "filter=disc radius=3" },
    { FORMAT (YUY2), "filter=disc radius=5" },
    { FORMAT (UYVY), "filter=motion radius=20 angle=-10" },
    { FORMAT (GRAY16_LE), "filter=motion radius=20 angle=70" },
    /* down.cl, then full.cl */
    { FORMAT (RGB), "sigma=14" },
    { FORMAT (YUY2), "sigma=11" },
    { FORMAT (RGBA64_LE), "filter=box radius=30" },
  };

  use_method ("tiled/tiled");

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GArray) formats = offered_formats (harness);
  g_autoptr (GRand) rand = test_rand_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    check_shape (
        harness, FAMILY_TILED, rand, shapes[i].format, shapes[i].settings);
  for (guint i = N_KINDS; i < test_rounds () * N_KINDS; i++) {
    gint pick = g_rand_int_range (rand, 0, formats->len);

    check_random (harness, FAMILY_TILED, rand,
        g_array_index (formats, GstVideoFormat, pick), i % N_KINDS);
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Bright, so that the sums are as large as they get. */
static void
check_bright (
    GstHarness *harness, const GstVideoInfo *info, const gchar *settings)
{
  g_autoptr (RefPicture) in = test_picture_new_random (info, 5);
  RefPlane *plane = in->components[0].plane;

  for (gsize i = 0; i < ref_plane_size (plane); i++)
    plane->values[i] = (gint) plane->values[i] | 0xf000;
  start_stream (harness, info, settings);
  check_frame (harness, info, in, settings);
}

GST_START_TEST (test_largest_kernels)
{
  static const gchar *const named[] = { "sigma=256", "sigma=75 border=wrap",
    "sigma=-256 sigma-y=100 border=black", "filter=box radius=1024",
    "filter=box radius=1023.3 border=black",
    "filter=box radius=300.75 border=replicate",
    "filter=box radius=40.5 border=reflect", "filter=disc radius=63",
    "filter=motion radius=63 angle=31 border=wrap" };

  use_direct_method (__i__);

  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 133, 35);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GRand) rand = test_rand_new ();
  gchar *custom[] = { random_kernel (rand, 127, 127, FALSE),
    random_kernel (rand, 126, 127, TRUE), random_kernel (rand, 127, 2, TRUE),
    random_kernel (rand, 2, 127, TRUE),
    random_separable (rand, 451, 451, FALSE),
    random_separable (rand, 2049, 2049, FALSE),
    random_separable (rand, 2048, 3, TRUE) };

  for (gsize i = 0; i < G_N_ELEMENTS (named) + G_N_ELEMENTS (custom); i++) {
    const gchar *settings =
        i < G_N_ELEMENTS (named) ? named[i] : custom[i - G_N_ELEMENTS (named)];

    check_family (harness, __i__, &info, settings, i);
    check_bright (harness, &info, settings);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (custom); i++)
    g_free (custom[i]);

  /* Here the kernel is smaller than the frame, along one axis at a time. */
  for (gint tall = 0; tall < 2; tall++) {
    info =
        test_video_info (FORMAT (GRAY16_LE), tall ? 5 : 4500, tall ? 2200 : 3);

    check_bright (harness, &info, tall ? "sigma=9 sigma-y=256" : "sigma=256");
    check_bright (harness, &info,
        tall ? "filter=box radius=260.25" : "filter=box radius=1000.25");
    check_bright (harness, &info, "filter=box radius=33");
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Exactly, though the bound at 16 bits would allow one code either way. */
GST_START_TEST (test_deep_flat_frames)
{
  static const gchar *const blurs[] = { "sigma=256", "filter=box radius=1024",
    "filter=box radius=255", "filter=box radius=19", "filter=disc radius=63",
    "filter=disc radius=15" };

  use_direct_method (__i__);

  GstVideoInfo info = test_video_info (FORMAT (GRAY16_LE), 3, 3);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (blurs); i++) {
    g_autofree gchar *what = test_describe (&info, blurs[i]);

    start_stream (harness, &info, blurs[i]);
    for (gint level = 65535; level > 40000; level -= 3001) {
      g_autoptr (RefPicture) in = test_picture_new_flat (&info, level);
      g_autoptr (RefPicture) out = test_harness_filter (harness, &info, in);

      test_assert_picture (out, in, 0, what);
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Frames that take several launches, or more scratch memory than is allowed. */
GST_START_TEST (test_large_frames)
{
  static const struct {
    GstVideoFormat format;
    gint width, height;
    const gchar *settings;
  } cases[] = {
    { FORMAT (GRAY16_LE), 4500, 42, "sigma=256" },
    { FORMAT (NV12), 3840, 2160, "sigma=1.2" },
    { FORMAT (RGBA), 3841, 1201, "sigma=9 border=wrap" },
    { FORMAT (P010_10LE), 16384, 1100, "filter=box radius=97.5" },
    { FORMAT (GRAY16_LE), 1920, 300, "filter=disc radius=63" },
  };

  use_direct_method (__i__);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gsize i = 0; i < (test_rounds () > 1 ? G_N_ELEMENTS (cases) : 1); i++) {
    GstVideoInfo info =
        test_video_info (cases[i].format, cases[i].width, cases[i].height);

    check_family (harness, __i__, &info, cases[i].settings, i);
  }
  test_harness_free (harness);
}
GST_END_TEST;

void
add_sweep_tests (TCase *tcase)
{
  add_family_test (tcase, test_every_format);
  add_family_test (tcase, test_sizes_and_borders);
  add_family_test (tcase, test_largest_kernels);
  add_family_test (tcase, test_deep_flat_frames);
  tcase_add_loop_test (
      tcase, test_large_frames, FAMILY_TILED, FAMILY_STRIP + 1);
  tcase_add_test (tcase, test_strip_shapes);
}

/* These build a program for nearly every case. */
void
add_shape_tests (TCase *tcase)
{
  add_method_test (tcase, test_every_method);
  tcase_add_test (tcase, test_tiled_shapes);
}
