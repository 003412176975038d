/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Order, draining, flushing and flow returns, with the test as both peers. */

#include "rig.h"

#define SEED 6
#define MAX_DEPTH 16

/* The bus has the statistics of just these frames, in order. */
static void
expect_messages (Rig *rig, guint start, guint count)
{
  GstMessage *message;
  guint seen = 0;

  while ((message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT))) {
    guint64 time;

    if (gst_message_has_name (message, "clconv-stats")) {
      fail_unless (gst_structure_get_uint64 (
          gst_message_get_structure (message), "timestamp", &time));
      fail_unless_equals_int (numbered_from_time (time), start + seen++);
    }
    gst_message_unref (message);
  }
  fail_unless_equals_int (seen, count);
}

static void
play_to_eos (Rig *rig, guint start, guint count)
{
  for (guint i = 0; i < count; i++)
    fail_unless_equals_int (rig_push (rig, start + i), GST_FLOW_OK);
  rig_push_eos (rig);
  rig_expect_frames (rig, start, count);
  rig_expect_event (rig, GST_EVENT_EOS);
}

GST_START_TEST (eos_at_every_depth)
{
  Rig *rig = rig_new (variant_select (__i__), 1);
  guint next = 0;

  for (guint depth = 1; depth <= MAX_DEPTH; depth++) {
    const guint counts[] = { 0, 1, depth - 1, depth, depth + 1 };

    g_object_set (rig->element, "frames-in-flight", depth, NULL);
    for (guint i = 0; i < G_N_ELEMENTS (counts); i++) {
      rig_start (rig);
      for (gint again = 0; again < 2; again++, next += counts[i]) {
        play_to_eos (rig, next, counts[i]);
        expect_messages (rig, next, counts[i]);
        rig_expect_nothing (rig);
        rig_flush (rig);
      }
      rig_stop (rig, GST_STATE_READY);
    }
  }
  rig_free (rig);
}
GST_END_TEST;

/* Blocks downstream and feeds without end. By a seeded pause, the caller then
 * meets anything from frames in transfer to every slot full. */
static void
fill_slots (Rig *rig, GRand *random, guint start)
{
  rig_block (rig, TRUE);
  rig_feed (rig, start, 1000);
  if (g_rand_boolean (random))
    rig_wait_until_blocking (rig);
  g_usleep (g_rand_int_range (random, 0, 2000));
}

GST_START_TEST (flush_storm)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  Rig *rig = rig_new (variant_select (__i__), 4);

  rig_start (rig);
  for (guint round = 0; round < 150; round++) {
    guint count = g_rand_int_range (random, 0, 3);

    if (round == 75)
      fail_unless (rig_use_offered_pool (rig));
    fill_slots (rig, random, 2000 * round);
    rig_flush (rig);
    rig_block (rig, FALSE);
    for (guint i = 0; i < count; i++)
      fail_unless_equals_int (rig_push (rig, round + i), GST_FLOW_OK);
    rig_expect_frames (rig, round, count);
  }
  play_to_eos (rig, 7, 5);
  rig_expect_nothing (rig);
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (state_cycles)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  Rig *rig = rig_new (variant_select (__i__), 4);

  gst_video_info_set_format (&rig->info, GST_VIDEO_FORMAT_I420, 320, 240);
  for (guint round = 0; round < 200; round++) {
    rig_start (rig);
    if (g_rand_boolean (random))
      fail_unless (rig_use_offered_pool (rig));
    rig_block (rig, FALSE);
    fail_unless_equals_int (rig_push (rig, round), GST_FLOW_OK);
    rig_expect_frames (rig, round, 1);
    fill_slots (rig, random, 1000);
    rig_stop (rig, round % 50 == 49 ? GST_STATE_NULL : GST_STATE_READY);
    rig_expect_nothing (rig);
  }
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (format_changes)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_I420,
    GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_I420_10LE };
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  Rig *rig = rig_new (variant_select (__i__), 4);
  guint count = 0;

  rig_start (rig);
  for (gint change = 0; change < 100; change++) {
    gint format = g_rand_int_range (random, 0, G_N_ELEMENTS (formats));
    gint width = g_rand_int_range (random, 1, 200);
    gint height = g_rand_int_range (random, 3, 100);

    fail_unless (rig_set_format (rig, formats[format], width, height));
    if (g_rand_boolean (random))
      fail_unless (rig_use_offered_pool (rig));
    for (gint left = g_rand_int_range (random, 1, 4); left > 0; left--)
      fail_unless_equals_int (rig_push (rig, count++), GST_FLOW_OK);
  }

  /* Each frame is checked against the caps that came before it. */
  rig_push_eos (rig);
  rig_expect_frames (rig, 0, count);
  rig_expect_event (rig, GST_EVENT_EOS);
  rig_free (rig);
}
GST_END_TEST;

static GstEvent *
new_serialized_event (gint kind)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  switch (kind) {
    case 0:
      return gst_event_new_custom (
          GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty ("mark"));
    case 1:
      return gst_event_new_tag (gst_tag_list_new (GST_TAG_TITLE, "a", NULL));
    case 2:
      return gst_event_new_gap (0, NUMBERED_DURATION);
    case 3:
      return gst_event_new_segment (&segment);
    default:
      return NULL;
  }
}

GST_START_TEST (events_and_discont_keep_their_place)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  Rig *rig = rig_new (variant_select (__i__), 8);
  struct {
    GstEventType type;
    guint32 seqnum;
    gboolean discont;
  } sent[200] = { 0 };

  rig_start (rig);
  for (guint n = 0; n < G_N_ELEMENTS (sent); n++) {
    GstBuffer *buffer = rig_new_frame (rig, n);

    sent[n].discont = n == 0 || g_rand_int_range (random, 0, 5) == 0;
    if (sent[n].discont)
      GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
    fail_unless_equals_int (gst_pad_push (rig->src, buffer), GST_FLOW_OK);

    GstEvent *event = new_serialized_event (g_rand_int_range (random, 0, 10));

    if (event) {
      sent[n].type = GST_EVENT_TYPE (event);
      sent[n].seqnum = GST_EVENT_SEQNUM (event);
      fail_unless (gst_pad_push_event (rig->src, event));
    }
  }

  for (guint n = 0; n < G_N_ELEMENTS (sent); n++) {
    g_autoptr (GstBuffer) buffer = rig_pull_frame (rig, n);

    fail_unless (!GST_BUFFER_IS_DISCONT (buffer) == !sent[n].discont,
        "DISCONT is wrong on frame %u", n);
    if (sent[n].type)
      fail_unless_equals_int (
          rig_expect_event (rig, sent[n].type), sent[n].seqnum);
  }
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (drain_query_waits_for_the_frames)
{
  Rig *rig = rig_new (variant_select (__i__), 8);

  rig_start (rig);
  for (guint n = 0; n < 160; n += 8) {
    g_autoptr (GstQuery) query = gst_query_new_drain ();

    for (guint i = 0; i < 8; i++)
      fail_unless_equals_int (rig_push (rig, n + i), GST_FLOW_OK);
    fail_unless (gst_pad_peer_query (rig->src, query));
    /* Whatever is still inside is lost from here on. */
    rig_block (rig, TRUE);
    rig_expect_frames (rig, n, 8);
    rig_block (rig, FALSE);
  }
  rig_free (rig);
}
GST_END_TEST;

/* Pads let queries through in any state, and upstream stops after us. */
GST_START_TEST (stopped_element_offers_no_pool)
{
  Rig *rig = rig_new (variant_select (__i__), 4);
  g_autoptr (GstPad) pad = gst_pad_get_peer (rig->src);

  rig_start (rig);
  play_to_eos (rig, 0, 1);

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);

  rig_stop (rig, GST_STATE_READY);
  fail_if (gst_pad_query (pad, query));
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (two_buffer_upstream_pool)
{
  Rig *rig = rig_new (variant_select (__i__), MAX_DEPTH);

  rig_start (rig);
  rig_use_own_pool (rig, 2);
  rig_feed (rig, 0, 100);
  rig_expect_frames (rig, 0, 100);
  fail_unless_equals_int (rig_join (rig), GST_FLOW_OK);
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (hoarded_frames_outlive_the_element)
{
  Rig *rig = rig_new (variant_select (__i__), 4);
  GstBuffer *hoard[100];

  rig_start (rig);
  fail_unless (rig_use_offered_pool (rig));
  rig_feed (rig, 0, G_N_ELEMENTS (hoard));
  for (guint n = 0; n < G_N_ELEMENTS (hoard); n++)
    hoard[n] = rig_pull_frame (rig, n);

  GstVideoInfo info = rig->out_info;
  gint shift = rig->shift;

  rig_free (rig);
  for (guint n = 0; n < G_N_ELEMENTS (hoard); n++) {
    assert_numbered (&info, hoard[n], n, shift, TRUE);
    gst_buffer_unref (hoard[n]);
  }
}
GST_END_TEST;

static const GstFlowReturn refusals[] = { GST_FLOW_EOS, GST_FLOW_NOT_LINKED,
  GST_FLOW_ERROR };

static void
expect_recovery (Rig *rig)
{
  rig_flush (rig);
  rig->refusal = GST_FLOW_OK;
  play_to_eos (rig, 0, 6);
  rig_expect_nothing (rig);
  rig_flush (rig);
}

GST_START_TEST (refusal_reaches_upstream)
{
  Rig *rig = rig_new (variant_select (__i__), 4);

  rig_start (rig);
  for (guint i = 0; i < G_N_ELEMENTS (refusals); i++) {
    rig->refusal = refusals[i];
    rig->refused = 3;
    rig_feed (rig, 0, 100);
    fail_unless_equals_int (rig_join (rig), refusals[i]);
    rig_expect_frames (rig, 0, 3);
    if (refusals[i] == GST_FLOW_EOS) {
      rig_push_eos (rig);
      rig_expect_event (rig, GST_EVENT_EOS);
    }
    expect_recovery (rig);
  }
  rig_free (rig);
}
GST_END_TEST;

static void
expect_error (Rig *rig, const gchar *flow)
{
  g_autofree gchar *error = rig_wait_for_error (rig);
  g_autofree gchar *reason = g_strconcat ("reason ", flow, NULL);

  fail_unless (strstr (error, reason) != NULL, "%s", error);
}

/* No later push can carry the result upstream, so the element must report. */
GST_START_TEST (refusal_of_the_last_frame)
{
  Rig *rig = rig_new (variant_select (__i__), 4);

  rig_start (rig);
  for (guint i = 0; i < G_N_ELEMENTS (refusals); i++) {
    rig->refusal = refusals[i];
    rig->refused = 3;
    rig_feed (rig, 0, 4);
    fail_unless_equals_int (rig_join (rig), GST_FLOW_OK);
    rig_expect_frames (rig, 0, 3);
    rig_push_eos (rig);
    if (refusals[i] == GST_FLOW_EOS)
      rig_expect_event (rig, GST_EVENT_EOS);
    else
      expect_error (rig, gst_flow_get_name (refusals[i]));
    expect_recovery (rig);
  }
  rig_free (rig);
}
GST_END_TEST;

/* As when a branch is unlinked for a while: that is not the stream's end. */
GST_START_TEST (relinking_resumes_the_stream)
{
  Rig *rig = rig_new (variant_select (__i__), 4);

  rig_start (rig);
  rig->refusal = GST_FLOW_NOT_LINKED;
  rig_feed (rig, 0, 100);
  fail_unless_equals_int (rig_join (rig), GST_FLOW_NOT_LINKED);

  g_autoptr (GstQuery) query = gst_query_new_drain ();

  gst_pad_peer_query (rig->src, query);
  rig->refusal = GST_FLOW_OK;
  gst_pad_push_event (rig->sink, gst_event_new_reconfigure ());
  fail_unless_equals_int (rig_push (rig, 200), GST_FLOW_OK);

  /* Frames that were inside may come first. */
  for (guint number = 0; number != 200;) {
    g_autoptr (GstBuffer) buffer = GST_BUFFER (rig_pull (rig));

    fail_unless (GST_IS_BUFFER (buffer));
    number = numbered_from_time (GST_BUFFER_PTS (buffer));
    assert_numbered (&rig->out_info, buffer, number, rig->shift, TRUE);
  }
  rig_free (rig);
}
GST_END_TEST;

static Suite *
streams_suite (void)
{
  Suite *suite = suite_create ("streams");
  TCase *tcase = tcase_create ("streams");

  suite_add_tcase (suite, tcase);
  variant_add_test (tcase, eos_at_every_depth);
  variant_add_test (tcase, flush_storm);
  variant_add_test (tcase, state_cycles);
  variant_add_test (tcase, format_changes);
  variant_add_test (tcase, events_and_discont_keep_their_place);
  variant_add_test (tcase, drain_query_waits_for_the_frames);
  variant_add_test (tcase, stopped_element_offers_no_pool);
  variant_add_test (tcase, two_buffer_upstream_pool);
  variant_add_test (tcase, hoarded_frames_outlive_the_element);
  variant_add_test (tcase, refusal_reaches_upstream);
  variant_add_test (tcase, refusal_of_the_last_frame);
  variant_add_test (tcase, relinking_resumes_the_stream);
  return suite;
}

GST_CHECK_MAIN (streams);
