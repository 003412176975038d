/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The log of clstats: its format, and what happens when it cannot be written.
 * The files in fixtures/ are an earlier release's, which we may only add to. */

#include "stats/expected.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define F(name) GST_VIDEO_FORMAT_##name

static gchar *directory;
static gchar *path;

static void
setup (void)
{
  directory = g_dir_make_tmp ("clstats-XXXXXX", NULL);
}

static void
teardown (void)
{
  if (path)
    g_remove (path);
  g_rmdir (directory);
  g_clear_pointer (&path, g_free);
  g_clear_pointer (&directory, g_free);
}

static gchar *
read_file (const gchar *name)
{
  gchar *text = NULL;

  fail_unless (g_file_get_contents (name, &text, NULL, NULL), "no %s", name);
  return text;
}

static GstHarness *
harness_new (const gchar *location, const gchar *settings)
{
  GstElement *element = gst_element_factory_make ("clstats", NULL);

  test_element_set (element, settings);
  g_object_set (element, "location", location, NULL);
  return test_harness_new_with_element (element, NULL);
}

/* All rows alike, so that gradients are whole and the same on every device. */
static GstBuffer *
frame_new (const GstVideoInfo *info, gint brightness, GstClockTime timestamp)
{
  g_autoptr (RefPicture) picture = test_picture_new_flat (info, 0);
  RefPlane *plane = picture->components[0].plane;

  for (gsize i = 0; i < ref_plane_size (plane); i++)
    plane->values[i] = brightness * (i % plane->width) * (i % plane->width);

  GstBuffer *buffer = test_buffer_new (info, picture);

  if (GST_CLOCK_TIME_IS_VALID (timestamp)) {
    GST_BUFFER_PTS (buffer) = timestamp;
    GST_BUFFER_DURATION (buffer) = GST_SECOND;
  }
  return buffer;
}

static void
send_frame (GstHarness *harness, const GstVideoInfo *info, gint brightness,
    GstClockTime timestamp)
{
  gst_buffer_unref (
      test_harness_process (harness, frame_new (info, brightness, timestamp)));
}

/* Every kind of record, component and empty cell. Counts are powers of two, so
 * that no digit depends on how a compiler orders the arithmetic. */
static void
write_fixture (const gchar *name)
{
  GstVideoInfo yuv = test_video_info (F (I420_10LE), 4, 4);
  GstVideoInfo rgb = test_video_info (F (RGBA), 4, 4);
  GstVideoInfo grey = test_video_info (F (GRAY8), 4, 4);

  path = g_build_filename (directory, name, NULL);
  fail_unless (g_file_set_contents (path, "an older log\n", -1, NULL));

  GstHarness *harness = harness_new (path, "");

  test_harness_set_info (harness, &yuv);
  send_frame (harness, &yuv, 0, 0);
  send_frame (harness, &yuv, 0, GST_SECOND);
  send_frame (harness, &yuv, 35, 2 * GST_SECOND);
  test_harness_set_info (harness, &rgb);
  send_frame (harness, &rgb, 10, 3 * GST_SECOND);
  test_harness_set_info (harness, &grey);
  g_object_set (harness->element, "histogram", TRUE, NULL);
  send_frame (harness, &grey, 7, GST_CLOCK_TIME_NONE);
  test_harness_free (harness);
}

/* Without the columns, or the members, that the fixtures do not have. */
static gchar *
drop_additions (const gchar *line, gboolean json)
{
  const gchar *pattern = !json ? "(,[^,]*){9}$"
      : strstr (line, "\"record\":\"frame\"")
      ? ",\"frame\":\\d+"
      : ",\"(frame|stream-time|running-time)\":\\d+";
  g_autoptr (GRegex) added = g_regex_new (pattern, 0, 0, NULL);

  fail_unless (!*line || g_regex_match (added, line, 0, NULL), "%s", line);

  g_autofree gchar *rest = g_regex_replace (added, line, -1, 0, "", 0, NULL);
  g_autoptr (GRegex) event_times =
      g_regex_new ("^(\\w+-(start|end),\\d+),\\d+,\\d+", 0, 0, NULL);

  return g_regex_replace (event_times, rest, -1, 0, "\\1,,", 0, NULL);
}

static void
check_fixture (const gchar *name)
{
  const gchar *fixtures = g_getenv ("CLCONV_TEST_FIXTURES");

  if (!fixtures) {
    g_print ("SKIP %s: CLCONV_TEST_FIXTURES is not set\n", name);
    return;
  }
  write_fixture (name);

  g_autofree gchar *pinned = g_build_filename (fixtures, name, NULL);
  g_autofree gchar *expected_text = read_file (pinned);
  g_autofree gchar *actual_text = read_file (path);
  g_auto (GStrv) expected = g_strsplit (expected_text, "\n", -1);
  g_auto (GStrv) actual = g_strsplit (actual_text, "\n", -1);

  assert_equals_int (g_strv_length (actual), g_strv_length (expected));
  for (gint i = 0; expected[i]; i++) {
    g_autofree gchar *old_part =
        drop_additions (actual[i], g_str_has_suffix (name, ".jsonl"));

    fail_unless (g_str_equal (old_part, expected[i]), "line %d of %s is %s",
        i + 1, name, actual[i]);
  }
}

static const gchar *const fixture_names[] = { "log.csv", "log.jsonl" };

GST_START_TEST (test_format_is_pinned)
{
  check_fixture (fixture_names[__i__]);
}
GST_END_TEST;

GST_START_TEST (test_locale_changes_nothing)
{
  if (!setlocale (LC_ALL, "de_DE.UTF-8")) {
    g_print ("SKIP: there is no de_DE.UTF-8 locale\n");
    return;
  }
  assert_equals_string (localeconv ()->decimal_point, ",");
  check_fixture (fixture_names[__i__]);
}
GST_END_TEST;

static guint
count_lines (const gchar *name)
{
  g_autofree gchar *text = read_file (name);
  guint n = 0;

  fail_unless (!*text || g_str_has_suffix (text, "\n"), "a row is cut short");
  for (const gchar *c = text; *c; c++)
    n += *c == '\n';
  return n;
}

GST_START_TEST (test_rows_are_not_held_back)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 4, 4);

  path = g_build_filename (directory, "log.txt", NULL);

  GstHarness *harness = harness_new (path, "post-messages=false");

  assert_equals_int (count_lines (path), 1);
  test_harness_set_info (harness, &info);
  for (gint i = 1; i <= 3; i++) {
    send_frame (harness, &info, i, GST_CLOCK_TIME_NONE);
    assert_equals_int (count_lines (path), 1 + i);
  }

  gst_element_set_state (harness->element, GST_STATE_READY);
  assert_equals_int (count_lines (path), 4);
  gst_element_set_state (harness->element, GST_STATE_PLAYING);
  assert_equals_int (count_lines (path), 4);
  gst_harness_push_event (harness, gst_event_new_stream_start ("again"));
  test_harness_set_info (harness, &info);
  send_frame (harness, &info, 1, GST_CLOCK_TIME_NONE);
  assert_equals_int (count_lines (path), 2);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_old_log_stays_without_a_frame)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 4, 4);

  path = g_build_filename (directory, fixture_names[__i__], NULL);
  fail_unless (g_file_set_contents (path, "an older log\n", -1, NULL));

  GstHarness *harness = harness_new (path, "");

  test_harness_set_info (harness, &info);
  gst_harness_push_event (harness, gst_event_new_eos ());
  test_harness_free (harness);

  g_autofree gchar *text = read_file (path);

  assert_equals_string (text, "an older log\n");
}
GST_END_TEST;

GST_START_TEST (test_stop_ends_open_runs)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 4, 4);

  path = g_build_filename (directory, "log.jsonl", NULL);

  GstHarness *harness = harness_new (path, "black-duration=0");

  test_harness_set_info (harness, &info);
  send_frame (harness, &info, 0, 0);
  test_harness_free (harness);

  g_autofree gchar *text = read_file (path);

  fail_unless (g_str_has_suffix (text,
      "{\"record\":\"black-end\",\"timestamp\":1000000000,"
      "\"stream-time\":1000000000,\"running-time\":1000000000,"
      "\"duration\":1000000000,\"frame\":1}\n"));
}
GST_END_TEST;

/* Plays a clip that logs to @location, which must end in the error @code. */
static void
expect_error (const gchar *location, GstResourceError code, const gchar *reason)
{
  g_autoptr (GstElement) pipeline =
      gst_parse_launch ("videotestsrc num-buffers=100 ! "
                        "video/x-raw,format=I420,width=32,height=8 "
                        "! clstats name=stats ! fakesink",
          NULL);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GError) error = NULL;

  gst_child_proxy_set (
      GST_CHILD_PROXY (pipeline), "stats::location", location, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  assert_equals_int (GST_MESSAGE_TYPE (message), GST_MESSAGE_ERROR);
  assert_equals_string (GST_MESSAGE_SRC_NAME (message), "stats");
  gst_message_parse_error (message, &error, NULL);
  fail_unless (g_error_matches (error, GST_RESOURCE_ERROR, code) &&
          strstr (error->message, location) && strstr (error->message, reason),
      "%s", error->message);
}

GST_START_TEST (test_unwritable_path_is_an_error)
{
  path = g_build_filename (directory, "missing", "log.csv", NULL);
  expect_error (path, GST_RESOURCE_ERROR_OPEN_WRITE, g_strerror (ENOENT));
  expect_error (directory, GST_RESOURCE_ERROR_OPEN_WRITE, g_strerror (EISDIR));
}
GST_END_TEST;

/* Makes the log a pipe, and returns its reading end. */
static gint
open_pipe (const gchar *name)
{
  signal (SIGPIPE, SIG_DFL);
  path = g_build_filename (directory, name, NULL);
  fail_unless (mkfifo (path, 0600) == 0);
  return g_open (path, O_RDONLY | O_NONBLOCK, 0);
}

static void
assert_error (GstHarness *harness, const gchar *reason)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);
  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (bus, 100 * GST_SECOND, GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;

  fail_unless (message != NULL);
  gst_message_parse_error (message, &error, NULL);
  fail_unless (strstr (error->message, reason), "%s", error->message);
}

GST_START_TEST (test_pipe_without_a_reader)
{
  close (open_pipe ("log.jsonl"));
  expect_error (path, GST_RESOURCE_ERROR_OPEN_WRITE, "nothing reads");
}
GST_END_TEST;

GST_START_TEST (test_pipe_whose_reader_leaves)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 4, 4);
  gint reader = open_pipe ("log.jsonl");
  GstHarness *harness = harness_new (path, "");
  gchar text[18] = "";

  test_harness_set_info (harness, &info);
  send_frame (harness, &info, 1, 0);
  fail_unless (read (reader, text, sizeof text - 1) > 0);
  assert_equals_string (text, "{\"record\":\"frame\"");
  close (reader);
  gst_harness_push (harness, frame_new (&info, 2, GST_SECOND));
  assert_error (harness, "reader has left");
  test_harness_free (harness);
}
GST_END_TEST;

static void
fill_pipe (void)
{
  gint writer = g_open (path, O_WRONLY | O_NONBLOCK, 0);

  while (write (writer, "\n", 1) == 1)
    continue;
  close (writer);
}

/* As after a restart. The CSV header has no room. */
GST_START_TEST (test_pipe_that_is_full_at_the_start)
{
  gint reader = open_pipe ("log.csv");

  fill_pipe ();
  expect_error (path, GST_RESOURCE_ERROR_OPEN_WRITE, "stopped reading");
  close (reader);
}
GST_END_TEST;

/* A frame waits for the reader, and stopping does not. */
GST_START_TEST (test_pipe_whose_reader_stalls)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 4, 4);
  gint reader = open_pipe ("log.jsonl");
  GstHarness *harness = harness_new (path, "");
  gchar block[8192];

  test_harness_set_info (harness, &info);
  send_frame (harness, &info, 1, 0);
  fill_pipe ();
  gst_harness_push (harness, frame_new (&info, 2, GST_SECOND));
  g_usleep (G_USEC_PER_SEC * 3 / 2);
  fail_if (gst_harness_try_pull (harness));
  fail_unless (read (reader, block, sizeof block) > 0);

  g_autoptr (GstBuffer) out = gst_harness_pull (harness);

  fail_unless (out != NULL);

  /* This frame opens a black run, whose end is written at the stop. */
  g_object_set (harness->element, "black-duration", (guint64) 0, NULL);
  send_frame (harness, &info, 0, 2 * GST_SECOND);
  fill_pipe ();
  gst_element_set_state (harness->element, GST_STATE_READY);
  assert_error (harness, "stopped reading");
  gst_element_set_state (harness->element, GST_STATE_PLAYING);
  test_harness_free (harness);
  close (reader);
}
GST_END_TEST;

/* CSV fails on its header, and JSON Lines on the first frame. */
GST_START_TEST (test_full_disk_is_an_error)
{
  path = g_build_filename (directory, fixture_names[__i__], NULL);
  fail_unless (symlink ("/dev/full", path) == 0);
  expect_error (path, GST_RESOURCE_ERROR_NO_SPACE_LEFT, g_strerror (ENOSPC));
}
GST_END_TEST;

/* A limit on file size stops a write part of the way, as a filling disk does.
 */
GST_START_TEST (test_half_written_row_is_taken_out)
{
  GstVideoInfo info = test_video_info (F (GRAY8), 4, 4);
  struct rlimit usual, tight;
  GStatBuf status;

  path = g_build_filename (directory, fixture_names[__i__], NULL);

  GstHarness *harness = harness_new (path, "post-messages=false");
  g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);

  test_harness_set_info (harness, &info);
  send_frame (harness, &info, 1, 0);

  guint n_lines = count_lines (path);
  GstBuffer *frame = frame_new (&info, 5, GST_SECOND);

  fail_unless (g_stat (path, &status) == 0);
  getrlimit (RLIMIT_FSIZE, &usual);
  tight = (struct rlimit){ status.st_size + 20, usual.rlim_max };

  /* Check writes to a file too, so nothing is asserted under the limit. */
  setrlimit (RLIMIT_FSIZE, &tight);
  gst_pad_push (harness->srcpad, frame);
  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (bus, 100 * GST_SECOND, GST_MESSAGE_ERROR);
  setrlimit (RLIMIT_FSIZE, &usual);

  fail_unless (message != NULL);
  assert_equals_int (count_lines (path), n_lines);
  test_harness_free (harness);
}
GST_END_TEST;

static Suite *
log_suite (void)
{
  Suite *suite = suite_create ("log");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_checked_fixture (tcase, setup, teardown);
  tcase_add_loop_test (tcase, test_format_is_pinned, 0, 2);
  tcase_add_loop_test (tcase, test_locale_changes_nothing, 0, 2);
  tcase_add_test (tcase, test_rows_are_not_held_back);
  tcase_add_test (tcase, test_stop_ends_open_runs);
  tcase_add_test (tcase, test_unwritable_path_is_an_error);
  tcase_add_loop_test (tcase, test_old_log_stays_without_a_frame, 0, 2);
  tcase_add_test (tcase, test_pipe_without_a_reader);
  tcase_add_test (tcase, test_pipe_whose_reader_leaves);
  tcase_add_test (tcase, test_pipe_whose_reader_stalls);
  tcase_add_test (tcase, test_pipe_that_is_full_at_the_start);
  tcase_add_loop_test (tcase, test_full_disk_is_an_error, 0, 2);
  tcase_add_loop_test (tcase, test_half_written_row_is_taken_out, 0, 2);
  return suite;
}

GST_CHECK_MAIN (log);
