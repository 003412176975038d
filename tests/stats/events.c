/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Events and the summary. A clip is 25 frames a second, and its events are
 * written in frames: "black-start 3, black-end 8 after 5". */

#include "stats/expected.h"

#define F(name) GST_VIDEO_FORMAT_##name
#define FRAME (GST_SECOND / 25)
/* Five frames for one detector; for the other, longer than any clip here. */
#define BLACK_ONLY "black-duration=200000000 freeze-duration=100000000000 "
#define FREEZE_ONLY "freeze-duration=200000000 black-duration=100000000000 "

typedef struct {
  GstHarness *harness;
  GstVideoInfo info;
  GstClockTime timestamp; /* of the next frame */
  GstClockTime duration;
  gboolean in_full; /* events also show stream time, running time and frame */
  const gchar *summary; /* all of its fields, if they matter */
} Clip;

static Clip
clip_start (const gchar *settings, GstVideoInfo info)
{
  Clip clip = { .harness = test_harness_new ("clstats", settings, &info),
    .info = info,
    .duration = FRAME };

  g_object_set (clip.harness->element, "post-messages", FALSE, NULL);
  return clip;
}

static Clip
clip_start_i420 (const gchar *settings)
{
  return clip_start (settings, test_video_info (F (I420), 20, 10));
}

static void
clip_add_picture (Clip *clip, gint n_frames, const RefPicture *picture)
{
  for (gint i = 0; i < n_frames; i++) {
    GstBuffer *buffer = test_buffer_new (&clip->info, picture);

    GST_BUFFER_PTS (buffer) = clip->timestamp;
    GST_BUFFER_DURATION (buffer) = clip->duration;
    if (GST_CLOCK_TIME_IS_VALID (clip->timestamp))
      clip->timestamp += FRAME;
    assert_equals_int (gst_harness_push (clip->harness, buffer), GST_FLOW_OK);
  }
}

static void
clip_add (Clip *clip, gint n_frames, guint value)
{
  g_autoptr (RefPicture) picture = test_picture_new_flat (&clip->info, value);

  clip_add_picture (clip, n_frames, picture);
}

static gdouble
get_number (const GstStructure *event, const gchar *field)
{
  guint64 number;

  fail_unless (
      gst_structure_get_uint64 (event, field, &number), "no %s", field);
  return number;
}

static gdouble
get_frames (const GstStructure *event, const gchar *field)
{
  return get_number (event, field) * 25 / GST_SECOND;
}

static void
check_summary (Clip *clip, const GstStructure *summary)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gint i = 0; i < gst_structure_n_fields (summary); i++) {
    const gchar *name = gst_structure_nth_field_name (summary, i);

    g_string_append_printf (text, "%s%s %g", i ? ", " : "", name,
        strstr (name, "duration") ? get_frames (summary, name)
                                  : get_number (summary, name));
  }
  if (clip->summary)
    assert_equals_string (text->str, clip->summary);
  clip->summary = NULL;
}

/* The events since the last call are @expected. */
static void
clip_expect (Clip *clip, const gchar *expected)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  g_autoptr (GString) text = g_string_new (NULL);
  GstMessage *message;

  gst_pad_peer_query (clip->harness->srcpad, drain);
  while ((message =
              test_harness_pop_message (clip->harness, GST_MESSAGE_ELEMENT))) {
    const GstStructure *event = gst_message_get_structure (message);
    guint64 time;

    if (gst_structure_has_name (event, "clconv-summary")) {
      check_summary (clip, event);
      gst_message_unref (message);
      continue;
    }
    fail_unless (gst_structure_has_name (event, "clconv-event"));
    g_string_append_printf (text, "%s%s %g", text->len ? ", " : "",
        gst_structure_get_string (event, "type"),
        get_frames (event, "timestamp"));
    if (clip->in_full)
      g_string_append_printf (text, " (%g %g #%g)",
          get_frames (event, "stream-time"), get_frames (event, "running-time"),
          get_number (event, "frame"));
    if (gst_structure_get_uint64 (event, "duration", &time))
      g_string_append_printf (
          text, " after %g", (gdouble) time * 25 / GST_SECOND);
    gst_message_unref (message);
  }
  assert_equals_string (text->str, expected);
}

/* As clip_expect(), at the moment when EOS comes out. */
static void
clip_end (Clip *clip, const gchar *expected)
{
  GstEventType type;

  fail_unless (gst_harness_push_event (clip->harness, gst_event_new_eos ()));
  do {
    g_autoptr (GstEvent) event = gst_harness_pull_event (clip->harness);

    fail_unless (event != NULL);
    type = GST_EVENT_TYPE (event);
  } while (type != GST_EVENT_EOS);
  clip_expect (clip, expected);
  fail_unless (clip->summary == NULL, "no summary came before EOS");
  test_harness_free (clip->harness);
}

static const struct {
  GstVideoFormat format;
  GstVideoColorRange range;
  const gchar *settings;
  guint brightest_black;
} levels[] = {
  { F (I420), GST_VIDEO_COLOR_RANGE_16_235, "", 37 },
  { F (I420), GST_VIDEO_COLOR_RANGE_0_255, "", 25 },
  { F (I420), GST_VIDEO_COLOR_RANGE_16_235, "black-level=0", 16 },
  { F (I420), GST_VIDEO_COLOR_RANGE_0_255, "black-level=0.2", 51 },
  /* The twins of 37 and 38 are 148 and 152. */
  { F (I420_10LE), GST_VIDEO_COLOR_RANGE_16_235, "", 151 },
  { F (P010_10LE), GST_VIDEO_COLOR_RANGE_16_235, "", 151 },
  { F (P010_10LE), GST_VIDEO_COLOR_RANGE_0_255, "", 102 },
  { F (Y444_16LE), GST_VIDEO_COLOR_RANGE_16_235, "", 9702 },
  { F (GRAY8), GST_VIDEO_COLOR_RANGE_0_255, "", 25 },
  { F (BGRA), GST_VIDEO_COLOR_RANGE_0_255, "", 25 },
};

GST_START_TEST (test_black_level)
{
  g_autofree gchar *settings =
      g_strconcat (BLACK_ONLY, levels[__i__].settings, NULL);
  GstVideoInfo info = test_video_info (levels[__i__].format, 20, 10);

  info.colorimetry.range = levels[__i__].range;

  Clip clip = clip_start (settings, info);

  clip_add (&clip, 6, levels[__i__].brightest_black + 1);
  clip_add (&clip, 6, levels[__i__].brightest_black);
  clip_add (&clip, 6, levels[__i__].brightest_black + 1);
  clip_end (&clip, "black-start 6, black-end 12 after 6");
}
GST_END_TEST;

GST_START_TEST (test_black_weighs_rgb)
{
  Clip clip = clip_start (BLACK_ONLY, test_video_info (F (RGB), 20, 10));
  g_autoptr (RefPicture) blue = test_picture_new (&clip.info);
  g_autoptr (RefPicture) green = test_picture_new (&clip.info);

  test_plane_fill (ref_picture_plane (blue, 'b'), 255); /* luma 18 */
  test_plane_fill (ref_picture_plane (green, 'g'), 40); /* luma 29 */
  clip_add_picture (&clip, 6, blue);
  clip_add_picture (&clip, 6, green);
  clip_end (&clip, "black-start 0, black-end 6 after 6");
}
GST_END_TEST;

GST_START_TEST (test_black_ratio)
{
  Clip clip = clip_start_i420 (BLACK_ONLY);
  g_autoptr (RefPicture) picture = test_picture_new_flat (&clip.info, 16);
  RefPlane *luma = ref_picture_plane (picture, 'y');

  /* 98% of 200 pixels leaves four. */
  for (gint i = 0; i < 4; i++)
    REF_AT (luma, 19, i) = 235;
  clip_add_picture (&clip, 6, picture);
  REF_AT (luma, 0, 9) = 235;
  clip_add_picture (&clip, 6, picture);
  clip_expect (&clip, "black-start 0, black-end 6 after 6");

  g_object_set (clip.harness->element, "black-ratio", 0.97, NULL);
  clip_add_picture (&clip, 6, picture);
  clip_end (&clip, "black-start 12, black-end 18 after 6");
}
GST_END_TEST;

GST_START_TEST (test_start_waits_for_the_duration)
{
  Clip clip = clip_start_i420 (BLACK_ONLY);

  clip_add (&clip, 4, 16);
  clip_add (&clip, 1, 200);
  clip_add (&clip, 4, 16);
  clip_expect (&clip, "");
  clip_add (&clip, 1, 16);
  clip_expect (&clip, "black-start 5");
  clip_add (&clip, 10, 16);
  clip_expect (&clip, "");
  clip_add (&clip, 1, 200);
  clip_expect (&clip, "black-end 20 after 15");
  clip_add (&clip, 4, 16);
  clip_end (&clip, "");
}
GST_END_TEST;

GST_START_TEST (test_eos_closes_both_runs)
{
  Clip clip = clip_start_i420 ("");

  clip_add (&clip, 3, 200);
  clip_add (&clip, 60, 16);
  clip_end (&clip,
      "black-start 3, freeze-start 3, "
      "black-end 63 after 60, freeze-end 63 after 60");
}
GST_END_TEST;

/* A slow fade: each frame is near the last, but not near the first. */
GST_START_TEST (test_freeze_compares_with_the_first_frame)
{
  static const gchar *const families[] = { "tiled", "strip" };

  g_setenv ("GST_CLCONV_KERNELS", families[__i__], TRUE);

  /* Allows 6.4 codes. */
  Clip clip = clip_start (FREEZE_ONLY "freeze-noise=0.025 frames-in-flight=16",
      test_video_info (F (GRAY8), 200, 100));

  for (guint i = 0; i < 17; i++)
    clip_add (&clip, 1, 100 + i);
  clip_end (&clip,
      "freeze-start 0, freeze-end 7 after 7, "
      "freeze-start 7, freeze-end 14 after 7");
}
GST_END_TEST;

GST_START_TEST (test_freeze_noise)
{
  static const GstVideoFormat formats[] = { F (I420), F (NV12), F (I420_10LE),
    F (P016_LE) };
  Clip clip =
      clip_start (FREEZE_ONLY, test_video_info (formats[__i__], 20, 10));
  gint unit = 1 << (GST_VIDEO_INFO_COMP_DEPTH (&clip.info, 0) - 8);
  g_autoptr (RefPicture) picture =
      test_picture_new_flat (&clip.info, 99 * unit);

  /* 300 samples may differ by 0.001 * 256 * 300 = 76.8 codes in all. */
  clip_add_picture (&clip, 1, picture);
  REF_AT (ref_picture_plane (picture, 'y'), 19, 9) += 40 * unit;
  REF_AT (ref_picture_plane (picture, 'v'), 9, 4) -= 36 * unit;
  clip_add_picture (&clip, 5, picture);
  REF_AT (ref_picture_plane (picture, 'u'), 0, 0) += unit;
  clip_add_picture (&clip, 1, picture);
  clip_end (&clip, "freeze-start 0, freeze-end 6 after 6");
}
GST_END_TEST;

GST_START_TEST (test_moving_video_never_freezes)
{
  Clip clip = clip_start_i420 ("freeze-duration=0 freeze-noise=0");

  for (guint i = 0; i < 5; i++)
    clip_add (&clip, 1, 100 + i);
  clip_add (&clip, 2, 200);
  clip_add (&clip, 1, 100);
  clip_end (&clip, "freeze-start 5, freeze-end 7 after 2");
}
GST_END_TEST;

static void
interrupt_by_flush (Clip *clip)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (clip->harness, gst_event_new_flush_start ());
  gst_harness_push_event (clip->harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (clip->harness, gst_event_new_segment (&segment));
}

static void
interrupt_by_caps (Clip *clip)
{
  clip->info = test_video_info (F (I420), clip->info.width + 2, 10);
  test_harness_set_info (clip->harness, &clip->info);
}

GST_START_TEST (test_interruption_ends_runs)
{
  void (*interrupt) (Clip *) = __i__ ? interrupt_by_caps : interrupt_by_flush;
  Clip clip =
      clip_start_i420 ("black-duration=200000000 freeze-duration=200000000");

  clip_add (&clip, 4, 16);
  clip_expect (&clip, "");
  interrupt (&clip);
  clip_add (&clip, 4, 16);
  clip_expect (&clip, "");
  clip_add (&clip, 2, 16);
  clip_expect (&clip, "black-start 4, freeze-start 4");
  interrupt (&clip);
  clip_add (&clip, 4, 16);
  clip_end (&clip, "black-end 10 after 6, freeze-end 10 after 6");
}
GST_END_TEST;

GST_START_TEST (test_missing_times_follow_the_frame_rate)
{
  Clip clip = clip_start_i420 (BLACK_ONLY);

  clip.timestamp = clip.duration = GST_CLOCK_TIME_NONE;
  clip_add (&clip, 2, 200);
  clip_add (&clip, 6, 16);
  clip_end (&clip, "black-start 2, black-end 8 after 6");
}
GST_END_TEST;

GST_START_TEST (test_gap_counts_towards_a_run)
{
  Clip clip = clip_start_i420 (BLACK_ONLY);

  clip_add (&clip, 1, 16);
  clip.timestamp = 30 * FRAME;
  clip_add (&clip, 1, 200);
  clip_end (&clip, "black-start 0, black-end 30 after 30");
}
GST_END_TEST;

GST_START_TEST (test_timestamps_that_go_back)
{
  Clip clip = clip_start_i420 (BLACK_ONLY);

  clip.timestamp = 100 * FRAME;
  clip_add (&clip, 2, 16);
  clip.timestamp = 0;
  clip_add (&clip, 2, 16);
  clip_expect (&clip, "");
  clip_add (&clip, 2, 16);
  clip_end (&clip, "black-start 100, black-end 4 after 6");
}
GST_END_TEST;

static void
clip_set_segment (Clip *clip, gint start, gint time, gint base)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = clip->timestamp = start * FRAME;
  segment.time = time * FRAME;
  segment.base = base * FRAME;
  gst_harness_push_event (clip->harness, gst_event_new_segment (&segment));
}

static void
clip_add_gap (Clip *clip, gint start, gint length)
{
  gst_harness_push_event (
      clip->harness, gst_event_new_gap (start * FRAME, length * FRAME));
}

/* An MP4 with B-frames has such a segment. */
GST_START_TEST (test_events_have_a_players_times)
{
  Clip clip = clip_start_i420 (BLACK_ONLY);

  clip.in_full = TRUE;
  clip_set_segment (&clip, 2, 0, 100);
  clip_add (&clip, 3, 200);
  clip_add (&clip, 6, 16);
  clip_expect (&clip, "black-start 5 (3 103 #3)");
  interrupt_by_flush (&clip);
  clip_expect (&clip, "black-end 11 (9 109 #9) after 6");

  clip_set_segment (&clip, 52, 50, 0);
  clip_add (&clip, 5, 16);
  clip_add (&clip, 1, 200);
  clip.summary = "frames 15, duration 15, black-count 2, black-duration 11, "
                 "freeze-count 0, freeze-duration 0";
  clip_end (&clip, "black-start 52 (50 0 #9), black-end 57 (55 5 #14) after 5");
}
GST_END_TEST;

#define GAPS "detect=gap freeze-duration=200000000"

/* A long buffer, a jump, GAP events, and a jump with new caps. */
GST_START_TEST (test_gap)
{
  Clip clip = clip_start_i420 (GAPS);

  clip.in_full = TRUE;
  clip_add (&clip, 9, 16);
  clip.duration = __i__ == 0 ? 125 * FRAME : FRAME;
  clip_add (&clip, 1, 16);
  if (__i__ == 2) {
    clip_add_gap (&clip, 0, 9);
    clip_add_gap (&clip, 8, 5);
    clip_expect (&clip, "");
    clip_add_gap (&clip, 13, 1);
    clip_expect (&clip, "gap-start 9 (9 9 #9)");
  } else if (__i__ == 3) {
    interrupt_by_caps (&clip);
  }
  clip.timestamp = 134 * FRAME;
  clip.duration = FRAME;
  clip_add (&clip, 1, 16);
  clip.summary = "frames 11, duration 135, gap-count 1, gap-duration 125";
  clip_end (&clip,
      &"gap-start 9 (9 9 #9), gap-end 134 (134 134 #10) after 125"[__i__ == 2
              ? strlen ("gap-start 9 (9 9 #9), ")
              : 0]);
}
GST_END_TEST;

/* A decoder passes a demuxer's GAP event on before the frames that it holds. */
GST_START_TEST (test_gap_event_overtakes_frames)
{
  Clip clip = clip_start_i420 (GAPS);

  clip_add (&clip, 7, 16);
  clip_add_gap (&clip, 10, 20);
  clip_add (&clip, 3, 16);
  clip_expect (&clip, "");
  if (__i__) {
    clip.timestamp = 30 * FRAME;
    clip_add (&clip, 1, 16);
  }
  clip_end (&clip, "gap-start 9, gap-end 30 after 21");
}
GST_END_TEST;

GST_START_TEST (test_gaps_at_both_ends)
{
  Clip clip = clip_start_i420 (GAPS);

  clip_add_gap (&clip, 0, 6);
  clip.timestamp = 7 * FRAME;
  clip_add (&clip, 2, 16);
  clip_add_gap (&clip, 9, 6);
  clip_end (
      &clip, "gap-start 0, gap-end 7 after 7, gap-start 8, gap-end 15 after 7");
}
GST_END_TEST;

GST_START_TEST (test_an_edit_is_no_gap)
{
  Clip clip = clip_start_i420 (GAPS);

  clip_add (&clip, 2, 16);
  clip_set_segment (&clip, 1000, 2, 2);
  clip_add (&clip, 2, 16);
  clip_expect (&clip, "");
  clip_set_segment (&clip, 0, 13, 13);
  clip_add (&clip, 1, 16);
  clip_end (&clip, "gap-start 1001, gap-end 0 after 10");
}
GST_END_TEST;

GST_START_TEST (test_detect_changes_while_playing)
{
  Clip clip = clip_start_i420 (BLACK_ONLY);

  clip_add (&clip, 6, 16);
  clip_expect (&clip, "black-start 0");
  test_element_set (clip.harness->element, "detect=freeze");
  clip_add (&clip, 6, 16);
  clip_expect (&clip, "black-end 6 after 6");
  test_element_set (clip.harness->element, "detect=black");
  clip_add (&clip, 6, 16);
  clip_end (&clip, "black-start 12, black-end 18 after 6");
}
GST_END_TEST;

GST_START_TEST (test_summary_of_nothing)
{
  Clip clip = clip_start_i420 (GAPS);

  clip.summary = "frames 0, duration 0, gap-count 0, gap-duration 0";
  clip_end (&clip, "");
}
GST_END_TEST;

static Suite *
events_suite (void)
{
  Suite *suite = suite_create ("events");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_black_level, 0, G_N_ELEMENTS (levels));
  tcase_add_test (tcase, test_black_weighs_rgb);
  tcase_add_test (tcase, test_black_ratio);
  tcase_add_test (tcase, test_start_waits_for_the_duration);
  tcase_add_test (tcase, test_eos_closes_both_runs);
  tcase_add_loop_test (tcase, test_freeze_compares_with_the_first_frame, 0, 2);
  tcase_add_loop_test (tcase, test_freeze_noise, 0, 4);
  tcase_add_test (tcase, test_moving_video_never_freezes);
  tcase_add_loop_test (tcase, test_interruption_ends_runs, 0, 2);
  tcase_add_test (tcase, test_missing_times_follow_the_frame_rate);
  tcase_add_test (tcase, test_gap_counts_towards_a_run);
  tcase_add_test (tcase, test_timestamps_that_go_back);
  tcase_add_test (tcase, test_events_have_a_players_times);
  tcase_add_loop_test (tcase, test_gap, 0, 4);
  tcase_add_loop_test (tcase, test_gap_event_overtakes_frames, 0, 2);
  tcase_add_test (tcase, test_gaps_at_both_ends);
  tcase_add_test (tcase, test_an_edit_is_no_gap);
  tcase_add_test (tcase, test_detect_changes_while_playing);
  tcase_add_test (tcase, test_summary_of_nothing);
  return suite;
}

GST_CHECK_MAIN (events);
