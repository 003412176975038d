/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Properties, and changing them while playing. */

#include "elements/spy.h"
#include "elements/suite.h"

#include <glib/gstdio.h>
#include <gst/controller/controller.h>

#define FRAME_TIME ((GstClockTime) GST_SECOND / 25)

static void
assert_property (GstElement *element, const gchar *name, const gchar *text)
{
  g_auto (GValue) actual = G_VALUE_INIT;
  g_auto (GValue) expected = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (element), name, &actual);
  g_value_init (&expected, G_VALUE_TYPE (&actual));
  fail_unless (gst_value_deserialize (&expected, text));
  fail_unless (gst_value_compare (&actual, &expected) == GST_VALUE_EQUAL,
      "%s is %s, not %s", name, gst_value_serialize (&actual), text);
}

GST_START_TEST (test_defaults)
{
  static const gchar *const defaults[][2] = { { "device", "auto" },
    { "frames-in-flight", "4" }, { "post-messages", "false" },
    { "qos", "true" }, { "filter", "gaussian" }, { "sigma", "1.2" },
    { "sigma-y", "-1" }, { "radius", "1" }, { "angle", "0" }, { "amount", "1" },
    { "divisor", "0" }, { "absolute", "false" }, { "bias", "0" },
    { "flip", "false" }, { "border", "mirror" }, { "components", "auto" },
    { "per-field", "true" }, { "stats", "output" } };
  static const gchar *const numeric[] = { "sigma", "sigma-y", "radius", "angle",
    "amount", "divisor", "bias" };
  GstElement *element = gst_check_setup_element ("clconvolve");

  for (gsize i = 0; i < G_N_ELEMENTS (defaults); i++)
    assert_property (element, defaults[i][0], defaults[i][1]);
  for (gsize i = 0; i < G_N_ELEMENTS (numeric); i++) {
    GParamSpec *spec =
        g_object_class_find_property (G_OBJECT_GET_CLASS (element), numeric[i]);

    fail_unless (spec->flags & GST_PARAM_CONTROLLABLE, "%s", numeric[i]);
  }
  gst_check_teardown_element (element);
}
GST_END_TEST;

static void
count (guint *counter)
{
  ++*counter;
}

GST_START_TEST (test_last_kernel_set_is_used)
{
  static const gchar *const steps[][2] = {
    { "kernel='1 2; 3 9'", "kernel='1 2; 3 9'" },
    { "kernel-x='1 5'", "kernel-x='1 5'" },
    { "kernel-y='3 1 1'", "kernel-x='1 5' kernel-y='3 1 1'" },
    { "kernel='4 1;'", "kernel='4 1;'" },
    { "filter=box", "filter=box" },
    { "kernel-x=", "filter=box" },
    { "filter=custom", "kernel='4 1;'" },
  };
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 20, 12);
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  guint notified = 0;

  g_signal_connect_swapped (
      harness->element, "notify::filter", G_CALLBACK (count), &notified);
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    notified = 0;
    test_element_set (harness->element, steps[i][0]);
    /* An empty kernel leaves the filter alone. */
    fail_unless_equals_int (notified, !g_str_has_suffix (steps[i][0], "="));
    assert_property (harness->element, "filter",
        strstr (steps[i][1], "box") ? "box" : "custom");
    check_frame (harness, &info, in, steps[i][1]);
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_bad_kernel_at_start)
{
  static const gchar *const cases[][2] = {
    { "kernel=\"1 2 3; 4 5; 7 8 9\"", "row 2" },
    { "kernel-x=\"1 2 nan\"", "column 3" },
    { "kernel-file=/nonexistent/taps.csv", "taps.csv" },
    { "filter=custom", "kernel" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstElement *pipeline = pipeline_new (
        "videotestsrc num-buffers=2 ! clconvolve %s ! fakesink name=sink",
        cases[i][0]);
    g_autoptr (GstElement) sink =
        gst_bin_get_by_name (GST_BIN (pipeline), "sink");
    g_autofree gchar *error = pipeline_play (pipeline);
    g_autofree gchar *lower = g_ascii_strdown (error ? error : "no error", -1);
    GstSample *sample = NULL;

    fail_unless (strstr (lower, cases[i][1]), "%s: %s", cases[i][0], lower);
    g_object_get (sink, "last-sample", &sample, NULL);
    fail_if (sample != NULL, "%s let a frame through", cases[i][0]);
    pipeline_free (pipeline);
  }
}
GST_END_TEST;

GST_START_TEST (test_bad_kernel_while_playing)
{
  const gchar *good = "kernel='1 2; 3 9'";
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 20, 12);
  GstHarness *harness = test_harness_new ("clconvolve", good, &info);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  GstMessageType complaints = GST_MESSAGE_WARNING | GST_MESSAGE_ERROR;

  check_frame (harness, &info, in, good);
  test_element_set (harness->element, "kernel='1 2; 3 x'");
  check_frame (harness, &info, in, good);
  check_frame (harness, &info, in, good);

  g_autoptr (GstMessage) warning =
      test_harness_pop_message (harness, complaints);

  fail_unless (warning && warning->type == GST_MESSAGE_WARNING);

  g_autofree gchar *text = message_text (warning);
  g_autofree gchar *lower = g_ascii_strdown (text, -1);

  fail_unless (
      strstr (lower, "row 2") && strstr (lower, "column 2"), "%s", text);

  /* Other changes still apply, and so does the next good kernel. */
  test_element_set (harness->element, "bias=9");
  check_frame (harness, &info, in, "kernel='1 2; 3 9' bias=9");
  change_settings (harness, "kernel='5 1;'");
  check_frame (harness, &info, in, "kernel='5 1;'");
  fail_if (test_harness_pop_message (harness, complaints));
  test_harness_free (harness);
}
GST_END_TEST;

/* The warnings on the bus, a line each, must match @pattern. */
static void
assert_warnings (GstHarness *harness, const gchar *what, const gchar *pattern)
{
  g_autoptr (GString) text = g_string_new ("");
  g_auto (GStrv) expected = g_strsplit (pattern, "\n", -1);
  GstMessage *message;
  guint n = 0;

  while ((message = test_harness_pop_message (harness, GST_MESSAGE_WARNING))) {
    g_autoptr (GError) error = NULL;

    gst_message_parse_warning (message, &error, NULL);
    g_string_append_printf (text, "%s%s", n++ ? "\n" : "", error->message);
    gst_message_unref (message);
  }
  fail_unless (n == g_strv_length (expected) &&
          g_pattern_match_simple (pattern, text->str),
      "%s gave <%s>", what, text->str);
}

GST_START_TEST (test_doubtful_kernels_warn)
{
  static const gchar *const cases[][2] = {
    { "kernel='4 2 20 0\n1 2 3 4\n4 3 2 1'", "kernel is ambiguous*libvips*" },
    { "kernel='1000 -999;'", "*gain of 1999*divisor*" },
    { "kernel-x='-2 5 -2' kernel-y='-2 5 -2'", "*gain of 81*" },
    { "kernel='-30 60 -30'", "*gain of 120*" },
    { "kernel='1000 -999;' divisor=1", "" },
    { "kernel='-1 -1 -1; -1 9 -1; -1 -1 -1'", "" },
    { "kernel='0.17 0.67 0.17; 0.67 -3.33 0.67; 0.17 0.67 0.17'", "" },
  };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (cases); i++) {
    const gchar *settings = cases[i / 2][0];
    gboolean playing = i % 2;
    GstHarness *harness =
        test_harness_new ("clconvolve", playing ? "" : settings, NULL);

    if (playing)
      test_element_set (harness->element, settings);
    test_element_set (harness->element, "bias=1");
    assert_warnings (harness, settings, cases[i / 2][1]);
    test_harness_free (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_idle_settings_warn)
{
  static const gchar *const cases[][2] = {
    { "", "" },
    { "radius=1 amount=1 rectangles= filter=gaussian", "" },
    { "radius=20", "radius=20 *filter=box|disc|motion" },
    { "amount=2", "amount=2 *filter=sharpen*" },
    { "amount=2 sigma=-1", "" },
    { "filter=box sigma=4 angle=30", "sigma=4 *\nangle=30 *filter=motion" },
    { "filter=motion radius=3 angle=30 border=wrap", "" },
    { "filter=disc sigma-y=2", "sigma-y=2 *gaussian|sharpen" },
    { "bias=3 divisor=2", "divisor=2 *custom*\nbias=3 *sobel*" },
    { "filter=sobel bias=3 divisor=2 flip=true", "flip=true *filter=custom" },
    { "kernel=1 absolute=true components=u+v", "absolute=true *u and v" },
    { "kernel=1 filter=box", "kernel=\"1\" *filter=custom" },
    { "kernel=1 kernel-x=2 kernel-y=3", "kernel=\"1\" *set last*" },
    { "filter=identity border=wrap", "border=wrap *other than identity" },
    { "rectangles=1,1,9,9", "rectangles=\"1,1,9,9\" *region=inside|outside" },
    { "roi-hold=2 feather=3", "roi-hold=2 *\nfeather=3 *" },
    { "region=outside feather=3 roi-scale=1", "roi-scale=1 *region=inside" },
    { "region=inside roi-scale=1 sigma=-1", "roi-scale=1 *sigma of 0*" },
    { "region=inside roi-scale=1 roi-types=face roi-margin=1", "" },
    { "stats=none post-messages=true", "post-messages=true *stats=input*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstHarness *harness = test_harness_new ("clconvolve", cases[i][0], NULL);

    assert_warnings (harness, cases[i][0], cases[i][1]);
    test_harness_free (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_idle_settings_of_clstats_warn)
{
  static const gchar *const cases[][3] = {
    { "", "qc.csv", "" },
    { "freeze-duration=0 black-duration=500000000", "qc.log", "" },
    { "histogram=true", "qc.JSONL", "" },
    { "freeze-duration=2", "qc.csv", "freeze-duration=2 *nanoseconds*" },
    { "black-duration=2000", "qc.csv", "black-duration=2000 *nanoseconds*" },
    { "detect=all crop-level=0.1 scene-threshold=5", "qc.csv", "" },
    { "detect=gap freeze-duration=500000000", "qc.csv", "" },
    { "detect=gap freeze-noise=0", "qc.csv",
        "freeze-noise=0 *without freeze*" },
    { "detect=gap black-ratio=1", "qc.csv", "black-ratio=1 *without black*" },
    { "crop-level=0.1", "qc.csv", "crop-level=0.1 *without crop*" },
    { "scene-threshold=5", "qc.csv", "scene-threshold=5 *without scene*" },
    { "rectangle=0.1,0.1,0.5,0.5", "qc.csv", "rectangle=*in pixels*" },
    { "", "qc.json", "location=*qc.json\" gets CSV*.jsonl*" },
    { "histogram=true", "qc.csv", "histogram=true *.jsonl" },
  };
  g_autofree gchar *folder = g_dir_make_tmp ("clstats-XXXXXX", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *path = g_build_filename (folder, cases[i][1], NULL);
    g_autofree gchar *settings =
        g_strdup_printf ("%s location='%s'", cases[i][0], path);
    GstHarness *harness = test_harness_new ("clstats", settings, NULL);

    assert_warnings (harness, settings, cases[i][2]);
    g_object_set (harness->element, "location", path, NULL);
    assert_warnings (harness, "a new location", "*until the next start");
    test_harness_free (harness);
    g_remove (path);
  }
  g_rmdir (folder);
}
GST_END_TEST;

static void
animate (GstElement *element, const gchar *property)
{
  g_autoptr (GstControlSource) source = gst_lfo_control_source_new ();

  gst_object_add_control_binding (GST_OBJECT (element),
      gst_direct_control_binding_new (GST_OBJECT (element), property, source));
}

/* An animated radius is idle, and an animated sigma may come to use amount. */
GST_START_TEST (test_control_sources_count_as_settings)
{
  GstElement *element = gst_element_factory_make ("clconvolve", NULL);

  g_object_set (element, "amount", 2.0, NULL);
  animate (element, "radius");
  animate (element, "sigma");

  GstHarness *harness = test_harness_new_with_element (element, NULL);

  assert_warnings (harness, "animation", "radius=1 *");
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_frozen_changes_apply_at_the_thaw)
{
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 20, 12);
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);

  g_object_freeze_notify (G_OBJECT (harness->element));
  g_object_set (harness->element, "sigma", 4.0, NULL);
  check_frame (harness, &info, in, "");
  g_object_thaw_notify (G_OBJECT (harness->element));
  check_frame (harness, &info, in, "sigma=4");
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_sigma_ramp)
{
  use_family (__i__);

  GstVideoInfo info = test_video_info (FORMAT (NV12), 70, 40);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (RefPicture) in = test_picture_new_extreme (&info, 1);
  GstControlSource *ramp = gst_interpolation_control_source_new ();
  GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE (ramp);

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (points, 0, 0);
  gst_timed_value_control_source_set (points, 100 * FRAME_TIME, 20);
  gst_object_add_control_binding (GST_OBJECT (harness->element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (harness->element), "sigma", ramp));
  gst_object_unref (ramp);
  test_harness_set_info (harness, &info);

  /* The frames are pushed ahead, so several sigmas are in flight at once. A
   * frame that waited for the held compiler would never come out. */
  for (gint i = 0; i <= 100; i++) {
    GstBuffer *buffer = test_buffer_new (&info, in);

    buffer->pts = i * FRAME_TIME;
    if (i == 0) {
      gst_buffer_unref (test_harness_process (harness, buffer));
      fail_unless (spy_count_builds () > 0);
      spy_hold_builds (TRUE);
    } else {
      fail_unless_equals_int (gst_harness_push (harness, buffer), GST_FLOW_OK);
    }
  }
  for (gint i = 1; i <= 100; i++) {
    g_autoptr (GstBuffer) out = gst_harness_pull (harness);
    g_autofree gchar *settings = g_strdup_printf ("sigma=%de-1", 2 * i);

    fail_unless (out && out->pts == i * FRAME_TIME);
    test_assert_filtered (&info, out, in, settings);
  }
  spy_hold_builds (FALSE);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_no_change_waits_for_a_build)
{
  static const gchar *const changes[] = { "sigma=9", "filter=box radius=200",
    "filter=disc radius=5", "filter=sobel", "filter=sharpen stats=input",
    "kernel='1 2; 3 9' border=black", "components=a" };

  use_family (__i__);

  GstVideoInfo info = test_video_info (FORMAT (A420), 70, 40);
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);

  check_case (harness, &info, "filter=identity stats=none", 1);
  spy_hold_builds (TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
    change_settings (harness, changes[i]);
    check_frame (harness, &info, in, changes[i]);
  }
  spy_hold_builds (FALSE);
  test_harness_free (harness);
}
GST_END_TEST;

static const gchar *const swapped[] = {
  "kernel='1 2 3; 4 5 6; 7 8 1' border=wrap flip=false bias=0 divisor=0",
  "kernel='9 0 0 0 1; 0 0 2 0 0' border=black flip=true bias=30 divisor=20",
};

typedef struct {
  GstElement *element;
  gint stop;
} Swapper;

static gpointer
swap_until_stopped (gpointer data)
{
  Swapper *swapper = data;

  for (guint i = 0; !g_atomic_int_get (&swapper->stop); i++)
    test_element_set (swapper->element, swapped[i % 2]);
  return NULL;
}

GST_START_TEST (test_swapping_never_mixes)
{
  GstVideoInfo info = test_video_info (FORMAT (I420), 48, 32);
  GstHarness *harness = test_harness_new ("clconvolve", swapped[0], &info);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  Swapper swapper = { .element = harness->element };
  RefPicture *expected[2];
  guint seen[2] = { 0, 0 };

  for (gint i = 0; i < 2; i++) {
    g_autoptr (RefFilter) filter = test_filter_new (swapped[i]);

    expected[i] = ref_filter_apply (filter, in);
  }
  check_frame (harness, &info, in, swapped[0]);

  GThread *thread = g_thread_new ("swapper", swap_until_stopped, &swapper);

  while (seen[0] < 100 || seen[1] < 100) {
    g_autoptr (RefPicture) out = test_harness_filter (harness, &info, in);
    g_autofree gchar *not_first = test_picture_compare (out, expected[0], 0.6);

    if (not_first)
      test_assert_picture (out, expected[1], 0.6, "a mixed frame");
    seen[not_first != NULL]++;
  }
  g_atomic_int_set (&swapper.stop, TRUE);
  g_thread_join (thread);
  ref_picture_free (expected[0]);
  ref_picture_free (expected[1]);
  test_harness_free (harness);
}
GST_END_TEST;

void
add_control_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_defaults);
  tcase_add_test (tcase, test_last_kernel_set_is_used);
  tcase_add_test (tcase, test_bad_kernel_at_start);
  tcase_add_test (tcase, test_bad_kernel_while_playing);
  tcase_add_test (tcase, test_doubtful_kernels_warn);
  tcase_add_test (tcase, test_idle_settings_warn);
  tcase_add_test (tcase, test_idle_settings_of_clstats_warn);
  tcase_add_test (tcase, test_control_sources_count_as_settings);
  tcase_add_test (tcase, test_frozen_changes_apply_at_the_thaw);
  add_family_test (tcase, test_sigma_ramp);
  add_family_test (tcase, test_no_change_waits_for_a_build);
  tcase_add_test (tcase, test_swapping_never_mixes);
}
