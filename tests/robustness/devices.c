/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Devices that fail or hang, and good manners towards ones that do not. */

#include "layer/layer.h"
#include "line.h"
#include "rig.h"

/* The deadline for device work, in milliseconds, while a command hangs. */
#define SHORT_DEADLINE "100"
/* The number of polls depends on timing, so only the first few are failed. */
#define POLLS_TO_FAIL 3

static void
expect_good_manners (void)
{
  LayerCounts counts = layer_get_counts ();

  fail_unless (layer_is_loaded (), "the ICD loader ignores OPENCL_LAYERS");
  fail_unless_equals_int (counts.unflushed_waits, 0);
  fail_unless_equals_int (counts.stale_handles, 0);
  fail_unless_equals_int (counts.aliased_buffers, 0);
}

static void
expect_nothing_alive (const gchar *what)
{
  LayerCounts counts = layer_get_counts ();

  for (gint kind = 0; kind < LAYER_N_KINDS; kind++)
    fail_unless (counts.live[kind] == 0, "%s: %d %s are left", what,
        counts.live[kind], layer_kind_name (kind));
}

/* From NULL to NULL: one frame in foreign memory, two from the offered pool,
 * and EOS. Returns the one error, or NULL if every frame came out right. */
static gchar *
play (Rig *rig, const gchar *what)
{
  gchar *error = NULL;
  guint received = 0;

  if (rig_try_start (rig) && rig_push (rig, 0) == GST_FLOW_OK) {
    /* Upstream falls back on its own memory, as real sources do. */
    rig_use_offered_pool (rig);
    if (rig_push (rig, 1) == GST_FLOW_OK && rig_push (rig, 2) == GST_FLOW_OK)
      rig_push_eos (rig);
  }

  for (gboolean ended = FALSE; !ended;) {
    GstMiniObject *item = rig_pull (rig);

    if (GST_IS_BUFFER (item))
      assert_numbered (
          &rig->out_info, GST_BUFFER (item), received++, rig->shift, TRUE);
    else if (GST_IS_MESSAGE (item))
      error = describe_error (GST_MESSAGE (item));
    ended = !GST_IS_BUFFER (item);
    gst_mini_object_unref (item);
  }
  if (!error && received < 3)
    error = rig_wait_for_error (rig);

  rig_stop (rig, GST_STATE_NULL);
  if (rig_has_error (rig))
    fail ("%s: %s, and then %s", what, error ? error : "EOS",
        rig_wait_for_error (rig));
  return error;
}

static void
play_without_error (Rig *rig, const gchar *what)
{
  g_autofree gchar *error = play (rig, what);

  fail_unless (error == NULL, "%s: %s", what, error);
}

/* A fault need not be an error if the element can do without, but then every
 * frame is right. Returns whether it was one. */
static gboolean
play_with_fault (Rig *rig, const gchar *what)
{
  g_autofree gchar *error = play (rig, what);

  GST_INFO ("%s: %s", what, error ? error : "no error");
  layer_disarm ();
  fail_unless (
      !error || strstr (error, "OpenCL"), "%s: unclear: %s", what, error);
  return error != NULL;
}

GST_START_TEST (each_call_fails_in_turn)
{
  Rig *rig = rig_new (variant_select (__i__), 2);

  layer_reset_calls ();
  play_without_error (rig, "no fault");
  expect_good_manners ();

  g_autofree const gchar **functions = layer_list_functions ();
  gint errors = 0;

  for (const gchar **function = functions; *function; function++) {
    gint calls =
        g_str_equal (*function, "clGetEventInfo") ? POLLS_TO_FAIL : G_MAXINT;

    for (gint n = 0; n < calls; n++) {
      g_autofree gchar *what = g_strdup_printf ("%s #%d", *function, n);

      layer_fail_call (*function, n);
      errors += play_with_fault (rig, what);
      expect_nothing_alive (what);
      if (!layer_fault_happened ())
        break;
      play_without_error (rig, what);
    }
  }
  fail_unless (errors > 20, "only %d faults were errors", errors);
  expect_good_manners ();
  rig_free (rig);
}
GST_END_TEST;

/* What a stuck command held is freed at the first start after it has ended. */
static gboolean
restart_frees_everything (Rig *rig)
{
  gst_element_set_state (rig->element, GST_STATE_PAUSED);
  rig_stop (rig, GST_STATE_NULL);

  LayerCounts counts = layer_get_counts ();

  return memcmp (counts.live, (gint[LAYER_N_KINDS]){ 0 },
             sizeof (counts.live)) == 0;
}

static void
fail_each_command (gint variant, LayerFault fault)
{
  Rig *rig = rig_new (variant_select (variant), 2);
  gint errors = 0;

  /* Drivers finish compiling in the first launch, which would miss a short
   * deadline. */
  play_without_error (rig, "no fault");
  for (gint n = 0;; n++) {
    g_autofree gchar *what = g_strdup_printf ("command #%d", n);

    layer_fail_command (fault, n);
    if (fault != LAYER_COMMAND_FAILS)
      g_setenv ("GST_CLCONV_TIMEOUT", SHORT_DEADLINE, TRUE);
    gboolean failed = play_with_fault (rig, what);

    g_unsetenv ("GST_CLCONV_TIMEOUT");
    if (fault == LAYER_COMMAND_FAILS)
      expect_nothing_alive (what);
    fail_unless_equals_int (layer_get_counts ().live[LAYER_KERNEL], 0);
    if (!layer_fault_happened () && !failed)
      break;

    /* On a loaded machine, honest work can miss the short deadline first. */
    if (layer_fault_happened ())
      errors += failed;
    else
      n--;

    /* First with the old command still stuck, then with it running late. */
    play_without_error (rig, what);
    layer_release ();
    WAIT_UNTIL (restart_frees_everything (rig));
  }
  fail_unless (errors >= 3, "only %d faults were errors", errors);
  expect_good_manners ();
  rig_free (rig);
}

GST_START_TEST (each_command_fails_in_turn)
{
  fail_each_command (__i__, LAYER_COMMAND_FAILS);
}
GST_END_TEST;

GST_START_TEST (each_command_fails_and_blocks_in_turn)
{
  fail_each_command (__i__, LAYER_COMMAND_FAILS_AND_BLOCKS);
}
GST_END_TEST;

GST_START_TEST (each_command_hangs_in_turn)
{
  fail_each_command (__i__, LAYER_COMMAND_HANGS);
}
GST_END_TEST;

/* The OpenCL objects other than events made so far. */
static gint
count_allocations (void)
{
  LayerCounts counts = layer_get_counts ();
  gint total = 0;

  for (gint kind = 0; kind < LAYER_N_KINDS; kind++)
    total += kind == LAYER_EVENT ? 0 : counts.created[kind];
  return total;
}

/* One at a time, so that pools and slots have no reason to grow. */
static gint
allocations_for (Rig *rig, guint frames)
{
  gint before = count_allocations ();

  for (guint n = 0; n < frames; n++) {
    g_autoptr (GstQuery) drain = gst_query_new_drain ();

    fail_unless_equals_int (rig_push (rig, n), GST_FLOW_OK);
    gst_pad_peer_query (rig->src, drain);
    rig_expect_frames (rig, n, 1);
  }
  return count_allocations () - before;
}

GST_START_TEST (nothing_is_allocated_per_frame)
{
  Rig *rig = rig_new (variant_select (__i__), 4);
  gboolean copies = g_getenv ("GST_CLCONV_ZERO_COPY") != NULL;

  rig_start (rig);
  fail_unless (rig_use_offered_pool (rig));
  fail_unless (allocations_for (rig, 40) > 0);
  fail_unless_equals_int (allocations_for (rig, 200), 0);

  /* Foreign memory that is not copied needs a handle, but no memory. */
  rig_use_own_pool (rig, 2);
  allocations_for (rig, 40);

  gsize bytes = layer_get_counts ().live_bytes;
  gint allocations = allocations_for (rig, 200);

  fail_unless_equals_uint64 (layer_get_counts ().live_bytes, bytes);
  if (copies) {
    fail_unless_equals_int (allocations, 0);
    fail_unless (layer_get_counts ().cross_queue_waits >= 480);
  }
  rig_free (rig);
  expect_good_manners ();
  expect_nothing_alive ("at the end");
}
GST_END_TEST;

/* One frame several times in flight, as from imagefreeze, and in two elements
 * at once, as after a tee. The index's upper bit has it come from our pool. */
GST_START_TEST (shared_frames_are_only_read)
{
  const Variant *variant = variant_select (__i__ % 2 * 2);

  g_setenv ("GST_CLCONV_ZERO_COPY", "1", TRUE);
  layer_copy_host_memory ();

  Rig *rigs[] = { rig_new (variant, 4), rig_new (variant, 4) };

  rig_start (rigs[0]);
  rig_start (rigs[1]);
  if (__i__ / 2)
    fail_unless (rig_use_offered_pool (rigs[0]));
  else
    rig_use_own_pool (rigs[0], 4);

  /* Enough for the memory to come round with other pixels. */
  for (guint n = 0; n < 20; n++) {
    g_autoptr (GstBuffer) frame = rig_new_frame (rigs[0], n);

    layer_fail_command (LAYER_COMMAND_HANGS, 0);
    for (guint i = 0; i < 6; i++)
      gst_pad_push (rigs[i % 2]->src,
          i < 4 ? gst_buffer_ref (frame) : gst_buffer_copy (frame));
    layer_release ();
    for (guint i = 0; i < 6; i++)
      rig_expect_frames (rigs[i % 2], n, 1);
  }
  expect_good_manners ();
  fail_unless_equals_int (layer_get_counts ().writes_in_place, 0);

  /* A pooled frame that nobody else has is handed over so. */
  allocations_for (rigs[0], 20);
  fail_unless_equals_int (layer_get_counts ().writes_in_place > 0, __i__ / 2);
  rig_free (rigs[0]);
  rig_free (rigs[1]);
  expect_nothing_alive ("at the end");
}
GST_END_TEST;

/* Planes whose rows alternate cannot each have a buffer. */
GST_START_TEST (interleaved_planes_are_not_aliased)
{
  Rig *rig = rig_new (variant_select (0), 4);
  GstBuffer *frame = gst_buffer_new_allocate (NULL, rig->info.size, NULL);

  gst_buffer_add_video_meta_full (frame, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_FORMAT_I420, 64, 48, 3, (gsize[4]){ 0, 64 * 48, 64 * 48 + 32 },
      (gint[4]){ 64, 64, 64 });
  numbered_fill (&rig->info, frame, 0);
  g_setenv ("GST_CLCONV_ZERO_COPY", "1", TRUE);
  rig_start (rig);
  gst_pad_push (rig->src, frame);
  rig_expect_frames (rig, 0, 1);
  rig_free (rig);
  expect_good_manners ();
}
GST_END_TEST;

/* The calls that move @frames frames through @elements, in one direction. */
static gint
count_transfers (const gchar *elements, gint frames, const gchar *function)
{
  g_autofree gchar *rect = g_strconcat (function, "Rect", NULL);

  layer_reset_calls ();
  line_run (line_new (0,
                LINE_SOURCE " num-buffers=%d ! " LINE_CAPS " ! %s ! fakesink",
                frames, elements),
      0);
  return layer_count_calls (function) + layer_count_calls (rect);
}

static gint
transfers_per_20_frames (const gchar *elements, const gchar *function)
{
  return count_transfers (elements, 40, function) -
      count_transfers (elements, 20, function);
}

#define QUIET NUMBERED_SHIFT " stats=none"

GST_START_TEST (chain_moves_each_frame_once_each_way)
{
  const gchar *function =
      __i__ ? "clEnqueueReadBuffer" : "clEnqueueWriteBuffer";

  variant_select (1);

  gint alone = transfers_per_20_frames (QUIET, function);

  /* The planes adjoin, so one command moves them all. */
  fail_unless_equals_int (alone, 20);
  fail_unless_equals_int (
      transfers_per_20_frames (QUIET " ! " QUIET " ! queue ! tee ! " QUIET
                                     " ! videoconvert ! " QUIET,
          function),
      alone);

  /* Each sink gets a download, but the side branch costs no upload. */
  fail_unless_equals_int (
      transfers_per_20_frames (QUIET
          " ! tee name=t ! queue ! fakesink t. ! queue ! " QUIET,
          function),
      __i__ ? 2 * alone : alone);
}
GST_END_TEST;

/* The driver's time goes by the command. */
GST_START_TEST (statistics_take_few_commands)
{
  const gchar *launch = "clEnqueueNDRangeKernel";

  variant_select (1);
  fail_unless_equals_int (transfers_per_20_frames (NUMBERED_SHIFT, launch),
      transfers_per_20_frames (QUIET, launch) + 20);
  fail_unless_equals_int (transfers_per_20_frames ("clstats", launch), 40);
  fail_unless_equals_int (
      transfers_per_20_frames ("clstats", "clEnqueueFillBuffer"), 0);
}
GST_END_TEST;

static gpointer
release_soon (gpointer unused)
{
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  layer_release ();
  return NULL;
}

/* A busy device is not a broken one: flushes and stops wait for it. */
GST_START_TEST (flush_and_stop_wait_for_a_busy_device)
{
  Rig *rig = rig_new (variant_select (__i__), 4);

  for (gint stop = 0; stop < 2; stop++) {
    rig_start (rig);
    allocations_for (rig, 1);
    layer_fail_command (LAYER_COMMAND_HANGS, 0);
    rig_feed (rig, 100, 100);
    WAIT_UNTIL (layer_fault_happened ());

    GThread *timer = g_thread_new ("timer", release_soon, NULL);

    if (!stop) {
      rig_flush (rig);
      allocations_for (rig, 5);
    }
    rig_stop (rig, GST_STATE_NULL);
    rig_expect_nothing (rig);
    expect_nothing_alive (stop ? "stop" : "flush");
    g_thread_join (timer);
  }
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (frame_too_large_for_the_device)
{
  Rig *rig = rig_new (variant_select (__i__), 4);

  layer_limit_buffer_size (1 << 20);
  gst_video_info_set_format (&rig->info, GST_VIDEO_FORMAT_I420, 1920, 1080);

  g_autofree gchar *error = play (rig, "too large");

  fail_unless (error && strstr (error, "too large"), "%s", error);
  expect_nothing_alive ("too large");

  gst_video_info_set_format (&rig->info, GST_VIDEO_FORMAT_I420, 640, 480);
  play_without_error (rig, "small enough");
  rig_free (rig);
}
GST_END_TEST;

static Suite *
devices_suite (void)
{
  Suite *suite = suite_create ("devices");
  TCase *tcase = tcase_create ("devices");

  layer_install ();
  suite_add_tcase (suite, tcase);
  variant_add_test_with_regions (tcase, each_call_fails_in_turn);
  variant_add_test_with_regions (tcase, each_command_fails_in_turn);
  variant_add_test (tcase, each_command_fails_and_blocks_in_turn);
  variant_add_test (tcase, each_command_hangs_in_turn);
  variant_add_test (tcase, nothing_is_allocated_per_frame);
  tcase_add_loop_test (tcase, shared_frames_are_only_read, 0, 4);
  tcase_add_test (tcase, interleaved_planes_are_not_aliased);
  tcase_add_loop_test (tcase, chain_moves_each_frame_once_each_way, 0, 2);
  tcase_add_test (tcase, statistics_take_few_commands);
  variant_add_test (tcase, flush_and_stop_wait_for_a_busy_device);
  variant_add_test (tcase, frame_too_large_for_the_device);
  return suite;
}

GST_CHECK_MAIN (devices);
