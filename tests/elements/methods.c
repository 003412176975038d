/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The choice among methods: forcing one, giving way, and what the log says. */

#include "elements/spy.h"
#include "elements/suite.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define CHECK_LEAKS(on) ((on) ? __lsan_enable () : __lsan_disable ())
#else
#define CHECK_LEAKS(on)
#endif

static GMutex log_lock;
static GString *log_text;

static void
keep_line (GstDebugCategory *category, GstDebugLevel level, const gchar *file,
    const gchar *function, gint line, GObject *object, GstDebugMessage *message,
    gpointer data)
{
  g_mutex_lock (&log_lock);
  if (log_text)
    g_string_append_printf (log_text, "%s %s\n",
        gst_debug_level_get_name (level), gst_debug_message_get (message));
  g_mutex_unlock (&log_lock);
}

/* GStreamer leaks its list of log functions whenever one is added. Going first
 * makes that list this one, which the leak check can be told to ignore. */
__attribute__ ((constructor)) static void
listen_to_log (void)
{
  CHECK_LEAKS (FALSE);
  gst_debug_add_log_function (keep_line, NULL, NULL);
  CHECK_LEAKS (TRUE);
}

static GstHarness *
start_logged (const gchar *choice)
{
  use_method (choice);
  log_text = g_string_new (NULL);
  gst_debug_set_active (TRUE);
  gst_debug_set_threshold_from_string ("clconvmethod:5,clconvbuild:5", TRUE);
  return test_harness_new ("clconvolve", "", NULL);
}

static void
expect_logged (const gchar *pattern)
{
  g_mutex_lock (&log_lock);
  gboolean found = g_regex_match_simple (pattern, log_text->str, 0, 0);
  g_mutex_unlock (&log_lock);

  fail_unless (found, "no \"%s\" in:\n%.2000s", pattern, log_text->str);
}

GST_START_TEST (test_choices_are_logged)
{
  GstHarness *harness = start_logged ("strip");
  GstVideoInfo info = test_video_info (FORMAT (NV12), 40, 20);

  check_case (harness, &info, "filter=box radius=2", 1);
  expect_logged ("INFO +built strip/strip.cl in \\d+ ms");
  expect_logged (
      "INFO +plane 0, separable 5x5 taps: \\w+; \\w+ (would|cannot)");
  expect_logged ("INFO +plane 1, separable 3x3 taps: \\w+");
  test_harness_free (harness);
}
GST_END_TEST;

/* The strip family's rows have any alignment, which its stand-in must take. */
GST_START_TEST (test_failed_build_gives_way)
{
  GstHarness *harness = start_logged (__i__ ? "strip/strip" : "tiled/tiled");
  GstVideoInfo tight = test_video_info (FORMAT (RGB), 41, 9);
  GstVideoInfo info = test_video_info_padded (&tight, 3, 5);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);

  spy_break_builds (__i__ ? "strip/strip.cl" : "tiled/tile.h");
  fail_unless (check_case (harness, &info, "filter=disc radius=2", 1));
  fail_unless (check_case (harness, &info, "sigma=1", 2));
  expect_logged ("WARN +(tiled|strip)/\\w+\\.cl (?s).*does not compile");
  expect_logged ("WARN +plane 0, .*: naive.*(tiled|strip) failed to build");

  guint builds = spy_count_builds ();

  check_frame (harness, &info, in, "sigma=1");
  fail_unless_equals_int (spy_count_builds (), builds);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_failed_background_build_gives_way)
{
  GstHarness *harness = start_logged ("tiled/tiled");
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 41, 9);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  gboolean failed = FALSE;

  check_case (harness, &info, "filter=identity", 1);
  spy_break_builds ("tiled/tile.h");
  change_settings (harness, "sigma=1");
  while (!failed) {
    check_frame (harness, &info, in, "sigma=1");
    g_mutex_lock (&log_lock);
    failed = strstr (log_text->str, "does not compile") != NULL;
    g_mutex_unlock (&log_lock);
  }
  check_frame (harness, &info, in, "sigma=1");
  expect_logged ("WARN +plane 0, .*: naive.*tiled is not built yet");
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_last_failure_is_an_error)
{
  use_family (FAMILY_TILED);
  spy_break_builds ("common/lanes.h");

  GstElement *pipeline = pipeline_new ("videotestsrc ! clconvolve ! fakesink");
  g_autofree gchar *error = pipeline_play (pipeline);

  fail_unless (error && strstr (error, "does not compile"), "%s", error);
  pipeline_free (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_group_limit_shrinks_the_tile)
{
  static const gchar *const filters[] = { "sigma=1", "filter=disc radius=3" };
  GstHarness *harness = start_logged ("tiled/tiled");
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 300, 40);

  spy_limit_groups (32);
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    fail_if (check_case (harness, &info, filters[i], i), "%s", filters[i]);
  expect_logged ("built tiled/separable.cl .* -DGROUP=32 ");
  test_harness_free (harness);
}
GST_END_TEST;

/* A CPU driver finishes compiling a kernel at its first launch. */
GST_START_TEST (test_growing_filter_needs_nothing_new)
{
  static const struct {
    const gchar *settings;
    gint largest;
  } filters[] = { { "filter=box radius", 1024 }, { "filter=disc radius", 63 },
    { "filter=motion angle=30 radius", 63 }, { "sigma", 256 },
    { "filter=sharpen sigma", 256 } };
  GstVideoInfo info = test_video_info (FORMAT (NV12), 12, 6);
  g_autoptr (RefPicture) in = test_picture_new_random (&info, 1);
  g_autofree gchar *none = g_strconcat (filters[__i__].settings, "=0", NULL);

  use_family (FAMILY_STRIP);

  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  check_case (harness, &info, none, 1);

  guint builds = spy_count_builds (), kernels = spy_count_first_launches ();

  for (gint size = filters[__i__].largest; size > 0; size = size * 2 / 3) {
    g_autofree gchar *settings =
        g_strdup_printf ("%s=%d", filters[__i__].settings, size);

    change_settings (harness, settings);
    check_frame (harness, &info, in, settings);
  }
  fail_unless_equals_int (spy_count_builds (), builds);
  fail_unless_equals_int (spy_count_first_launches (), kernels);
  test_harness_free (harness);
}
GST_END_TEST;

/* The sizes on either side of a change of method, back and forth in one stream,
 * so that each method finds the other's table on the device. All but the first
 * pair are where the matrix units begin or end. */
GST_START_TEST (test_tiled_methods_alternate)
{
  static const gchar *const pairs[][2] = {
    { "sigma=8", "sigma=8.3" },
    { "sigma=0.3", "sigma=0.6" },
    { "sigma=21.3", "sigma=21.6" },
    { "filter=box radius=64", "filter=box radius=65" },
    { "filter=disc radius=1", "filter=disc radius=2" },
    { "filter=disc radius=17", "filter=disc radius=18" },
  };
  GstHarness *harness = start_logged ("tiled");
  GstVideoInfo info = test_video_info (FORMAT (GRAY8), 150, 70);
  g_autoptr (RefPicture) in = test_picture_new_extreme (&info, 1);
  guint mma = spy_count_launches ("mma");

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++) {
    start_stream (harness, &info, pairs[i][0]);
    start_stream (harness, &info, pairs[i][1]);

    guint naive = spy_count_launches ("naive");

    for (gint turn = 0; turn < 4; turn++) {
      change_settings (harness, pairs[i][turn % 2]);
      check_frame (harness, &info, in, pairs[i][turn % 2]);
    }
    fail_unless_equals_int (spy_count_launches ("naive"), naive);
    if (spy_count_launches ("mma") == mma) {
      expect_logged ("49x49 taps: tiled(?s).*51x51 taps: rims");
      break;
    }
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_method_by_name)
{
  const gchar *name = strchr (list_methods ()[__i__], '/') + 1;

  g_setenv ("GST_CLCONV_KERNELS", name, TRUE);

  GstElement *element = gst_element_factory_make ("clconvolve", NULL);

  fail_unless_equals_int (gst_element_set_state (element, GST_STATE_READY),
      GST_STATE_CHANGE_SUCCESS);
  pipeline_free (element);
}
GST_END_TEST;

GST_START_TEST (test_unknown_method)
{
  g_setenv ("GST_CLCONV_KERNELS", "strip/tiled", TRUE);

  GstElement *pipeline = pipeline_new ("videotestsrc ! clconvolve ! fakesink");
  g_autofree gchar *error = pipeline_play (pipeline);

  for (const gchar *const *choice = list_methods (); *choice; choice++)
    fail_unless (error && strstr (error, *choice), "%s", error);
  pipeline_free (pipeline);
}
GST_END_TEST;

void
add_method_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_choices_are_logged);
  tcase_add_loop_test (tcase, test_failed_build_gives_way, 0, 2);
  tcase_add_test (tcase, test_failed_background_build_gives_way);
  tcase_add_test (tcase, test_last_failure_is_an_error);
  tcase_add_test (tcase, test_group_limit_shrinks_the_tile);
  tcase_add_loop_test (tcase, test_growing_filter_needs_nothing_new, 0, 5);
  tcase_add_test (tcase, test_tiled_methods_alternate);
  add_method_test (tcase, test_method_by_name);
  tcase_add_test (tcase, test_unknown_method);
}
