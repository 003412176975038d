/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rectangle and the optional measures of clstats, against their definitions
 * in float64. outside.py has real footage. */

#include "stats/expected.h"

#include <math.h>

#define F(name) GST_VIDEO_FORMAT_##name
#define PQ GST_VIDEO_TRANSFER_SMPTE2084
#define HLG GST_VIDEO_TRANSFER_ARIB_STD_B67

/* The manual promises 0.002. */
#define LIGHT_TOLERANCE 0.0005

static const gchar *const families[] = { "tiled", "strip" };

static GstHarness *
harness_new (gint family, const gchar *settings)
{
  if (family >= 0)
    g_setenv ("GST_CLCONV_KERNELS", families[family], TRUE);

  GstHarness *harness = test_harness_new ("clstats", settings, NULL);

  g_object_set (harness->element, "post-messages", FALSE, NULL);
  return harness;
}

static GstStructure *
measure (
    GstHarness *harness, const GstVideoInfo *info, const RefPicture *picture)
{
  g_autoptr (GstBuffer) out =
      test_harness_process (harness, test_buffer_new (info, picture));

  return gst_structure_copy (test_buffer_get_stats (out));
}

static gdouble
sample (const RefPicture *picture, gint c, gint x, gint y)
{
  const RefComponent *component = &picture->components[c];

  return REF_AT (
      component->plane, x / component->step_x, y / component->step_y);
}

static gboolean
is_rgb (const RefPicture *picture)
{
  return picture->components[0].name == 'r';
}

static gdouble
black_of (const RefPicture *picture)
{
  return picture->full_range ? 0 : 16 << (picture->depth - 8);
}

/* 219 for luma, 224 for chroma. */
static gdouble
span_of (const RefPicture *picture, gint limited)
{
  return picture->full_range ? (1 << picture->depth) - 1
                             : limited << (picture->depth - 8);
}

static void
set_grey (RefPicture *picture, gint x, gint y, gdouble code)
{
  for (gint c = 0; c < (is_rgb (picture) ? 3 : 1); c++)
    REF_AT (picture->components[c].plane, x, y) = floor (code);
}

static gdouble
luma (const RefPicture *picture, gint x, gint y)
{
  if (!is_rgb (picture))
    return sample (picture, 0, x, y);
  return floor (
      (2126 * sample (picture, 0, x, y) + 7152 * sample (picture, 1, x, y) +
          722 * sample (picture, 2, x, y) + 5000) /
      10000);
}

/* Declares x and y. */
#define FOR_PIXELS(picture) \
  for (gint y = 0; y < (picture)->components[0].plane->height; y++) \
    for (gint x = 0; x < (picture)->components[0].plane->width; x++)

static gdouble
change (const RefPicture *a, const RefPicture *b)
{
  gdouble sum = 0;

  FOR_PIXELS (a)
  {
    sum += fabs (luma (a, x, y) - luma (b, x, y));
  }
  return 100 * sum / ref_plane_size (a->components[0].plane) / (1 << a->depth);
}

static gdouble
hlg_scene (gdouble signal)
{
  const gdouble a = 0.17883277, b = 1 - 4 * a, c = 0.5 - a * log (4 * a);

  return signal <= 0.5 ? signal * signal / 3
                       : (exp ((signal - c) / a) + b) / 12;
}

static gdouble
nits (const RefPicture *picture, gint x, gint y, GstVideoTransferFunction curve)
{
  gdouble rgb[3], kr = picture->kr, kb = picture->kb;

  for (gint c = 0; c < 3; c++) {
    rgb[c] = (sample (picture, is_rgb (picture) ? c : 0, x, y) -
                 black_of (picture)) /
        span_of (picture, 219);
  }
  if (!is_rgb (picture) && picture->n_components > 1) {
    gdouble neutral = 1 << (picture->depth - 1), span = span_of (picture, 224);

    rgb[0] += 2 * (1 - kr) * (sample (picture, 2, x, y) - neutral) / span;
    rgb[2] += 2 * (1 - kb) * (sample (picture, 1, x, y) - neutral) / span;
    rgb[1] = (rgb[1] - kr * rgb[0] - kb * rgb[2]) / (1 - kr - kb);
  }
  for (gint c = 0; c < 3; c++)
    rgb[c] = CLAMP (rgb[c], 0, 1);

  gdouble brightest = fmax (rgb[0], fmax (rgb[1], rgb[2]));
  gdouble p = pow (brightest, 1 / 78.84375);

  if (curve == PQ)
    return 10000 *
        pow (fmax (p - 0.8359375, 0) / (18.8515625 - 18.6875 * p),
            1 / 0.1593017578125);
  return 1000 * hlg_scene (brightest) *
      pow (0.2627 * hlg_scene (rgb[0]) + 0.678 * hlg_scene (rgb[1]) +
              0.0593 * hlg_scene (rgb[2]),
          0.2);
}

static void
assert_near (const GstStructure *stats, const gchar *field, gdouble expected,
    gdouble share)
{
  gdouble actual = test_field (stats, field);

  fail_unless (fabs (actual - expected) <= share * expected,
      "%s: %s is %.9g, not %.9g", gst_structure_get_string (stats, "format"),
      field, actual, expected);
}

static void
assert_light (const GstStructure *stats, const RefPicture *picture,
    const GstVideoInfo *info)
{
  gdouble peak = 0, sum = 0;

  FOR_PIXELS (picture)
  {
    gdouble light = nits (picture, x, y, info->colorimetry.transfer);

    peak = fmax (peak, light);
    sum += light;
  }
  assert_near (stats, "light-max", peak, LIGHT_TOLERANCE);
  assert_near (stats, "light-mean",
      sum / ref_plane_size (picture->components[0].plane), LIGHT_TOLERANCE);
}

/* "left right top bottom", or "" for none. */
static void
assert_bars (const GstStructure *stats, const gchar *expected)
{
  g_autofree gchar *actual = gst_structure_has_field (stats, "crop-left")
      ? g_strdup_printf ("%g %g %g %g", test_field (stats, "crop-left"),
            test_field (stats, "crop-right"), test_field (stats, "crop-top"),
            test_field (stats, "crop-bottom"))
      : g_strdup ("");

  assert_equals_string (actual, expected);
}

/* Bright noise in bars of the brightest code that is one by default. */
static RefPicture *
picture_new_barred (
    const GstVideoInfo *info, gint left, gint right, gint top, gint bottom)
{
  RefPicture *picture = test_picture_new_random (info, left);
  const RefPlane *plane = picture->components[0].plane;

  FOR_PIXELS (picture)
  {
    gboolean bar = x < left || x >= plane->width - right || y < top ||
        y >= plane->height - bottom;
    gdouble level = bar
        ? 0.04
        : 0.2 + 0.5 * sample (picture, 0, x, y) / (1 << picture->depth);

    set_grey (
        picture, x, y, black_of (picture) + level * span_of (picture, 219));
  }
  return picture;
}

/* Waves that move on by a step each field period; the top and the bottom field
 * are so many periods late. */
static RefPicture *
picture_new_waves (const GstVideoInfo *info, gint frame, gint top, gint bottom)
{
  RefPicture *picture = test_picture_new_flat (info, 0);

  FOR_PIXELS (picture)
  {
    gint time = 2 * frame + (y % 2 ? bottom : top);

    set_grey (picture, x, y,
        (1 << picture->depth) * (0.5 + 0.4 * sin (0.4 * (x + time) + 0.1 * y)));
  }
  return picture;
}

/* Returns the last frame's scan. */
static const gchar *
play_waves (GstHarness *harness, const GstVideoInfo *info, gint first,
    gint count, gint top, gint bottom)
{
  const gchar *scan = NULL;

  for (gint i = first; i < first + count; i++) {
    g_autoptr (RefPicture) picture = picture_new_waves (info, i, top, bottom);
    g_autoptr (GstStructure) stats = measure (harness, info, picture);

    scan = g_intern_string (gst_structure_get_string (stats, "scan"));
  }
  return scan;
}

/* @variant picks the transfer curve, the range and the scan. */
static void
check_measures (GstHarness *harness, GstVideoInfo info, gint variant)
{
  static const gchar *const scans[] = { "progressive", "tff", "bff" };
  gint scan = variant % 3;

  info.colorimetry.transfer = variant % 2 ? PQ : HLG;
  info.colorimetry.range = variant / 2 % 2 ? GST_VIDEO_COLOR_RANGE_0_255
                                           : GST_VIDEO_COLOR_RANGE_16_235;
  test_harness_set_info (harness, &info);
  assert_equals_string (
      play_waves (harness, &info, 0, 2, scan == 2, scan == 1), scans[scan]);

  g_autoptr (RefPicture) first =
      picture_new_waves (&info, 0, scan == 2, scan == 1);
  g_autoptr (RefPicture) second =
      picture_new_waves (&info, 1, scan == 2, scan == 1);
  g_autoptr (RefPicture) barred = picture_new_barred (&info, 17, 2, 1, 3);
  g_autoptr (GstStructure) stats = measure (harness, &info, barred);
  gdouble m = change (second, barred);

  assert_near (
      stats, "scene-score", fmin (m, fabs (m - change (first, second))), 1e-9);
  assert_bars (stats, "17 2 1 3");
  assert_light (stats, barred, &info);
}

GST_START_TEST (test_every_format)
{
  GstHarness *harness = harness_new (__i__, "detect=all");

  for (gint i = 0; test_formats[i] != F (UNKNOWN); i++) {
    GstVideoInfo info = test_video_info (test_formats[i], 130 + i, 41 + i % 8);

    check_measures (harness, test_video_info_padded (&info, 6, 34), i + __i__);
  }
  /* Several tiles and runs each way, and the longest sums. */
  check_measures (harness, test_video_info (F (NV12), 1100, 530), 1);
  check_measures (harness, test_video_info (F (GRAY16_LE), 16384, 9), 2);
  test_harness_free (harness);
}
GST_END_TEST;

/* From a 20000th of a nit up, each on its own. */
GST_START_TEST (test_light_at_every_level)
{
  GstHarness *harness = harness_new (__i__, "detect=light");
  GstVideoInfo info = test_video_info (F (P010_10LE), 16, 2);

  for (gint hlg = 0; hlg < 2; hlg++) {
    gst_video_colorimetry_from_string (
        &info.colorimetry, hlg ? "bt2100-hlg" : "bt2100-pq");
    test_harness_set_info (harness, &info);
    for (gint code = 62; code < 1024; code += code < 70 ? 1 : 13) {
      g_autoptr (RefPicture) picture = test_picture_new_flat (&info, code);
      g_autoptr (GstStructure) stats = measure (harness, &info, picture);

      assert_light (stats, picture, &info);
      if (code >= 940)
        assert_near (stats, "light-max", hlg ? 1000 : 10000, LIGHT_TOLERANCE);
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

static GstStructure *
finish (GstHarness *harness, GString *cuts)
{
  gst_harness_push_event (harness, gst_event_new_eos ());
  for (;;) {
    g_autoptr (GstMessage) message =
        test_harness_pop_message (harness, GST_MESSAGE_ELEMENT);
    guint64 frame;

    fail_unless (message != NULL, "no summary");

    const GstStructure *fields = gst_message_get_structure (message);

    if (gst_structure_has_name (fields, "clconv-summary"))
      return gst_structure_copy (fields);
    fail_unless (gst_structure_get_uint64 (fields, "frame", &frame));
    g_string_append_printf (cuts, "%s %d %g;",
        gst_structure_get_string (fields, "type"), (gint) frame,
        test_field (fields, "scene-score"));
  }
}

GST_START_TEST (test_cuts_worked_by_hand)
{
  /* 32 codes are 12.5. Steady change is no cut, and nor is its end. */
  static const guint codes[] = { 50, 50, 82, 114, 146, 146, 177, 177, 49 };
  GstHarness *harness = harness_new (-1, "detect=scene scene-threshold=12.5");
  GstVideoInfo info = test_video_info (F (I420), 8, 8);
  g_autoptr (GString) cuts = g_string_new (NULL);
  guint64 count;

  test_harness_set_info (harness, &info);
  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++) {
    g_autoptr (RefPicture) picture = test_picture_new_flat (&info, codes[i]);

    gst_structure_free (measure (harness, &info, picture));
  }

  g_autoptr (GstStructure) summary = finish (harness, cuts);

  assert_equals_string (cuts->str, "scene-cut 2 12.5;scene-cut 8 50;");
  fail_unless (gst_structure_get_uint64 (summary, "scene-cut-count", &count));
  assert_equals_int (count, 2);
  assert_equals_int (gst_structure_n_fields (summary), 3);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_summary_of_bars_and_light)
{
  static const gint bars[][4] = { { 4, 9, 2, 6 }, { 40, 0, 0, 0 },
    { 6, 7, 3, 5 } };
  static const gchar *const found[] = { "4 9 2 6", "", "6 7 3 5" };
  GstHarness *harness = harness_new (-1, "detect=crop+light");
  GstVideoInfo info = test_video_info (F (GRAY16_LE), 40, 20);
  gdouble max_cll = 0, max_fall = 0;

  info.colorimetry.transfer = PQ;
  test_harness_set_info (harness, &info);
  for (gsize i = 0; i < G_N_ELEMENTS (bars); i++) {
    g_autoptr (RefPicture) picture = picture_new_barred (
        &info, bars[i][0], bars[i][1], bars[i][2], bars[i][3]);
    g_autoptr (GstStructure) stats = measure (harness, &info, picture);

    assert_bars (stats, found[i]);
    max_cll = fmax (max_cll, test_field (stats, "light-max"));
    max_fall = fmax (max_fall, test_field (stats, "light-mean"));
  }

  g_autoptr (GstStructure) summary = finish (harness, NULL);

  assert_bars (summary, "4 7 2 5");
  assert_equals_float (test_field (summary, "max-cll"), max_cll);
  assert_equals_float (test_field (summary, "max-fall"), max_fall);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_scan_holds_until_overturned)
{
  GstHarness *harness = harness_new (-1, "detect=interlace");
  GstVideoInfo info = test_video_info (F (I420), 64, 32);

  test_harness_set_info (harness, &info);
  for (gint i = 0; i < 9; i++)
    assert_equals_string (play_waves (harness, &info, 0, 1, 0, 1), "unknown");
  assert_equals_string (play_waves (harness, &info, 1, 1, 0, 1), "tff");
  for (gint i = 0; i < 4; i++)
    assert_equals_string (play_waves (harness, &info, 1, 1, 0, 1), "tff");
  assert_equals_string (play_waves (harness, &info, 2, 2, 0, 0), "tff");
  assert_equals_string (play_waves (harness, &info, 4, 2, 0, 0), "progressive");

  g_autoptr (GstStructure) summary = finish (harness, NULL);

  assert_equals_string (gst_structure_get_string (summary, "scan"), "tff");
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_each_flag_adds_only_its_fields)
{
  static const struct {
    const gchar *settings;
    gint n_fields;
  } steps[] = { { "detect=black", 0 }, { "detect=scene", 1 },
    { "detect=crop", 4 }, { "detect=all", 6 }, { "detect=interlace", 1 },
    { "detect=light", 0 }, { "detect=crop crop-level=1", 0 } };
  GstHarness *harness = harness_new (-1, "");
  GstVideoInfo info = test_video_info (F (I420), 40, 20);
  g_autoptr (RefPicture) picture = picture_new_barred (&info, 1, 2, 3, 4);

  test_harness_set_info (harness, &info);

  g_autoptr (GstStructure) plain = measure (harness, &info, picture);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    test_element_set (harness->element, steps[i].settings);

    g_autoptr (GstStructure) stats = measure (harness, &info, picture);

    assert_equals_int (gst_structure_n_fields (stats),
        gst_structure_n_fields (plain) + steps[i].n_fields);
    assert_bars (stats, steps[i].n_fields >= 4 ? "1 2 3 4" : "");
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* Bars and the rectangle count the rows of the whole frame. */
GST_START_TEST (test_alternate_fields)
{
  GstHarness *harness = harness_new (-1, "detect=all rectangle=0,2,100%,38");
  GstVideoInfo info = test_video_info_interlaced (
      F (I420), 40, 40, GST_VIDEO_INTERLACE_MODE_ALTERNATE);
  g_autoptr (RefPicture) picture = picture_new_barred (&info, 1, 2, 3, 4);

  test_harness_set_info (harness, &info);

  g_autoptr (GstStructure) stats = measure (harness, &info, picture);

  assert_bars (stats, "1 2 4 8");
  assert_equals_string (gst_structure_get_string (stats, "scan"), "unknown");
  test_harness_free (harness);
}
GST_END_TEST;

static RefPicture *
cut_out (const GstVideoInfo *info, const RefPicture *whole, const gint *box)
{
  GstVideoInfo small = test_video_info (GST_VIDEO_INFO_FORMAT (info),
      MIN (box[2], info->width - box[0]), MIN (box[3], info->height - box[1]));
  RefPicture *part = test_picture_new (&small);

  for (gint c = 0; c < part->n_components; c++) {
    const RefComponent *to = &part->components[c];

    for (gint y = 0; y < to->plane->height; y++) {
      for (gint x = 0; x < to->plane->width; x++) {
        REF_AT (to->plane, x, y) =
            sample (whole, c, box[0] + x * to->step_x, box[1] + y * to->step_y);
      }
    }
  }
  return part;
}

/* The first frame with @box has no previous one. */
static void
check_rectangle (GstHarness *harness, const GstVideoInfo *info, const gint *box)
{
  g_autofree gchar *text =
      g_strdup_printf ("%d,%d,%d,%d", box[0], box[1], box[2], box[3]);
  g_autofree gchar *what = test_describe (info, text);
  g_autoptr (RefPicture) previous = NULL;

  g_object_set (harness->element, "rectangle", text, NULL);
  for (guint32 seed = 0; seed < 2; seed++) {
    g_autoptr (RefPicture) whole = test_picture_new_random (info, seed);
    g_autoptr (GstStructure) stats = measure (harness, info, whole);
    RefPicture *part = cut_out (info, whole, box);

    test_assert_survey (stats, part, previous, FALSE, what);
    g_clear_pointer (&previous, ref_picture_free);
    previous = part;
  }
}

GST_START_TEST (test_rectangle)
{
  static const gint boxes[][4] = { { 3, 1, 40, 5 }, { 64, 4, 500, 500 },
    { 100, 10, 1, 1 } };
  GstHarness *harness = harness_new (__i__, "");

  for (gint i = 0; test_formats[i] != F (UNKNOWN); i++) {
    GstVideoInfo info = test_video_info (test_formats[i], 101, 11);

    test_harness_set_info (harness, &info);
    for (gsize b = 0; b < G_N_ELEMENTS (boxes); b++)
      check_rectangle (harness, &info, boxes[b]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

static void
assert_complaint (
    GstHarness *harness, GstMessageType type, const gchar *pattern)
{
  g_autoptr (GstMessage) message = test_harness_pop_message (harness, type);
  g_autoptr (GError) error = NULL;

  fail_unless (message != NULL, "nothing says %s", pattern);
  gst_structure_get (gst_message_get_structure (message), "gerror",
      G_TYPE_ERROR, &error, NULL);
  fail_unless (
      g_pattern_match_simple (pattern, error->message), "%s", error->message);
}

GST_START_TEST (test_bad_rectangles)
{
  GstHarness *harness = harness_new (-1, "rectangle=40,0,8,8");
  GstVideoInfo info = test_video_info (F (I420), 40, 20);
  g_autoptr (RefPicture) picture = test_picture_new (&info);

  g_object_set (harness->element, "rectangle", "1,2,3", NULL);
  assert_complaint (
      harness, GST_MESSAGE_WARNING, "Bad rectangle: *old one stays");

  test_harness_set_info (harness, &info);
  assert_equals_int (
      gst_harness_push (harness, test_buffer_new (&info, picture)),
      GST_FLOW_ERROR);
  assert_complaint (
      harness, GST_MESSAGE_ERROR, "*40,0,8,8 has no pixel of the 40x20 frame");

  gst_element_set_state (harness->element, GST_STATE_READY);
  g_object_set (harness->element, "rectangle", "0,0,4,4; 8,8,4,4", NULL);
  assert_equals_int (gst_element_set_state (harness->element, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  assert_complaint (
      harness, GST_MESSAGE_ERROR, "Bad rectangle: there are 2 boxes*");
  test_harness_free (harness);
}
GST_END_TEST;

/* Few enough frames for Oclgrind. */
GST_START_TEST (test_emulated)
{
  GstHarness *harness = harness_new (-1, "detect=all");
  GstVideoInfo info = test_video_info (F (UYVY), 35, 4);

  check_measures (harness, test_video_info (F (RGB), 35, 13), 1);
  check_measures (harness, test_video_info (F (P010_10LE), 35, 13), 2);
  test_element_set (harness->element, "detect=black");
  test_harness_set_info (harness, &info);
  check_rectangle (harness, &info, (const gint[]){ 3, 1, 32, 3 });
  test_harness_free (harness);
}
GST_END_TEST;

static Suite *
measures_suite (void)
{
  Suite *suite = suite_create ("measures");
  TCase *tcase = tcase_create ("general");
  gint n = G_N_ELEMENTS (families);

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_every_format, 0, n);
  tcase_add_loop_test (tcase, test_light_at_every_level, 0, n);
  tcase_add_test (tcase, test_cuts_worked_by_hand);
  tcase_add_test (tcase, test_summary_of_bars_and_light);
  tcase_add_test (tcase, test_scan_holds_until_overturned);
  tcase_add_test (tcase, test_each_flag_adds_only_its_fields);
  tcase_add_test (tcase, test_alternate_fields);
  tcase_add_loop_test (tcase, test_rectangle, 0, n);
  tcase_add_test (tcase, test_bad_rectangles);
  tcase_add_test (tcase, test_emulated);
  return suite;
}

GST_CHECK_MAIN (measures);
