/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Queries, pools and frames that stay on the device. */

#include "elements/suite.h"

#define FEATURE "memory:ClconvMemory"
/* Its default strides are not its width. */
#define SOURCE \
  "videotestsrc num-buffers=12 pattern=colors horizontal-speed=3 ! " \
  "video/x-raw,format=I420,width=45,height=31 ! tee name=source " \
  "source. ! queue ! appsink name=in sync=false source. ! queue"
#define SINK(name) "appsink sync=false name=" name

/* Makes any device work like a GPU on a bus, or like one that shares memory. */
static void
set_zero_copy (gboolean zero_copy)
{
  g_setenv ("GST_CLCONV_ZERO_COPY", zero_copy ? "1" : "0", TRUE);
}

static GstPadProbeReturn
answer_latency (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  if (GST_QUERY_TYPE (probe->data) != GST_QUERY_LATENCY)
    return GST_PAD_PROBE_OK;
  gst_query_set_latency (probe->data, TRUE, 3 * GST_SECOND, 5 * GST_SECOND);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_latency)
{
  GstVideoInfo info = test_video_info (FORMAT (NV12), 32, 16);
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstClockTime min, max;

  gst_pad_add_probe (harness->srcpad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM,
      answer_latency, NULL, NULL);
  check_case (harness, &info, "", 1);
  fail_unless (gst_pad_peer_query (harness->sinkpad, query));
  gst_query_parse_latency (query, NULL, &min, &max);

  /* No frame waits for a later one, so the four add only to the maximum. */
  fail_unless_equals_uint64 (min, 3 * GST_SECOND);
  fail_unless_equals_uint64 (max, 5 * GST_SECOND + 4 * GST_SECOND / 25);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_offered_pool)
{
  set_zero_copy (__i__);

  GstVideoInfo info = test_video_info (FORMAT (NV12), 45, 31);
  GstHarness *harness =
      test_harness_new ("clconvolve", "frames-in-flight=6", &info);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  guint size, min, max;

  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  fail_unless (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  fail_unless (gst_query_get_n_allocation_pools (query) > 0);
  gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &min, &max);
  fail_unless (pool && size >= info.size && min >= 6 && max == 0);

  /* As a decoder would set it up. */
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstVideoAlignment alignment = { .padding_top = 2,
    .padding_bottom = 5,
    .padding_left = 16,
    .padding_right = 3,
    .stride_align = { 63, 63, 63, 63 } };

  gst_buffer_pool_config_set_params (config, caps, size, min, max);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment (config, &alignment);
  fail_unless (gst_buffer_pool_set_config (pool, config));
  fail_unless (gst_buffer_pool_set_active (pool, TRUE));

  for (guint i = 0; i < 10; i++) {
    g_autoptr (RefPicture) in = test_picture_new_random (&info, i);
    g_autoptr (GstBuffer) packed = test_buffer_new (&info, in);
    GstBuffer *buffer = NULL;
    GstVideoFrame from, to;

    fail_unless_equals_int (
        gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
    fail_unless (gst_video_frame_map (&from, &info, packed, GST_MAP_READ));
    fail_unless (gst_video_frame_map (&to, &info, buffer, GST_MAP_WRITE));
    fail_unless (
        to.info.stride[0] % 64 == 0 && gst_video_frame_copy (&to, &from));
    gst_video_frame_unmap (&from);
    gst_video_frame_unmap (&to);

    g_autoptr (GstBuffer) out = test_harness_process (harness, buffer);

    /* Downstream has not said that it reads GstVideoMeta. */
    GstVideoMeta *meta = gst_buffer_get_video_meta (out);

    fail_if (meta &&
        (meta->stride[0] != info.stride[0] ||
            meta->offset[1] != info.offset[1]));
    test_assert_filtered (&info, out, in, "");
  }
  fail_unless (gst_buffer_pool_set_active (pool, FALSE));
  test_harness_free (harness);
}
GST_END_TEST;

static GstPadProbeReturn
note_memory (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  gboolean on_device = gst_memory_is_type (
      gst_buffer_peek_memory (probe->data, 0), "ClconvMemory");

  g_object_set_data (G_OBJECT (pad), "where", on_device ? "device" : "host");
  return GST_PAD_PROBE_OK;
}

static GstPad *
get_output (GstElement *pipeline, const gchar *name)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);

  return element ? gst_element_get_static_pad (element, "src") : NULL;
}

/* Has the elements called a to d note where their frames are. */
static GstElement *
watched (GstElement *pipeline)
{
  for (gchar name[] = "a"; name[0] <= 'd'; name[0]++) {
    g_autoptr (GstPad) pad = get_output (pipeline, name);

    if (pad)
      gst_pad_add_probe (
          pad, GST_PAD_PROBE_TYPE_BUFFER, note_memory, NULL, NULL);
  }
  return pipeline;
}

/* @expected is where the latest frame was, and whether the caps said so. */
static void
expect_output (GstElement *pipeline, const gchar *name, const gchar *expected)
{
  g_autoptr (GstPad) pad = get_output (pipeline, name);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  gboolean named =
      gst_caps_features_contains (gst_caps_get_features (caps, 0), FEATURE);
  g_autofree gchar *actual = g_strconcat (
      named ? "named " : "", g_object_get_data (G_OBJECT (pad), "where"), NULL);

  fail_unless (g_str_equal (actual, expected), "%s gives %s memory, not %s",
      name, actual, expected);
}

/* Shifts have exact results, so a chain of them equals one longer shift. */
#define SHIFT "clconvolve border=wrap kernel=\"1 0 0; 0 0 0; 0 0 0\""

/* Each frame at the appsink called @name is the input after @shifts SHIFTs.
 * It is read in the default layout, whatever its meta says. */
static void
check_shifted (
    GstElement *pipeline, const gchar *const *names, const gint *shifts)
{
  g_autoptr (RefFilter) shift =
      test_filter_new ("border=wrap kernel='1 0 0; 0 0 0; 0 0 0'");
  GstVideoInfo info;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (gint frame = 0; frame < 12; frame++) {
    g_autoptr (GstBuffer) in = pipeline_pull (pipeline, "in", &info);

    for (gint i = 0; names[i]; i++) {
      g_autoptr (RefPicture) expected = test_buffer_read (&info, in);
      g_autoptr (GstBuffer) out = pipeline_pull (pipeline, names[i], &info);

      fail_unless (out && out->pts == in->pts);

      g_autoptr (GstBuffer) bare = gst_buffer_copy_region (
          out, GST_BUFFER_COPY_MEMORY, 0, gst_buffer_get_size (out));
      g_autoptr (RefPicture) actual = test_buffer_read (&info, bare);

      for (gint n = 0; n < shifts[i]; n++) {
        g_autoptr (RefPicture) before = expected;

        expected = ref_filter_apply (shift, before);
      }
      test_assert_picture (actual, expected, 0, names[i]);
    }
  }
}

#define NAMES(...) ((const gchar *const[]){ __VA_ARGS__, NULL })
#define COUNTS(...) ((const gint[]){ __VA_ARGS__ })

GST_START_TEST (test_chain_stays_on_device)
{
  set_zero_copy (__i__);

  GstElement *pipeline = pipeline_new (
      SOURCE " ! " SHIFT " name=a ! " SHIFT " name=b ! queue ! " SHIFT
             " name=c ! tee ! " SHIFT " name=d ! " SINK ("out"));

  check_shifted (watched (pipeline), NAMES ("out"), COUNTS (4));
  expect_output (pipeline, "a", "device");
  expect_output (pipeline, "b", "device");
  expect_output (pipeline, "c", "device");
  expect_output (pipeline, "d", "host");
  pipeline_free (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_tee_to_cpu_sink)
{
  set_zero_copy (__i__);

  static const gchar *const branches[] = { "identity", "video/x-raw",
    "videoconvert ! video/x-raw,format=I420" };

  for (gsize i = 0; i < G_N_ELEMENTS (branches); i++) {
    GstElement *pipeline = pipeline_new (SOURCE
        " ! " SHIFT " name=a ! tee name=t "
        "t. ! queue ! %s ! " SINK ("middle") " t. ! queue ! " SHIFT
                                             " ! " SINK ("out"),
        branches[i]);

    check_shifted (watched (pipeline), NAMES ("middle", "out"), COUNTS (1, 2));
    /* A sink that takes anything can have frames that are in both places. */
    expect_output (pipeline, "a", i == 0 && !__i__ ? "device" : "host");
    pipeline_free (pipeline);
  }
}
GST_END_TEST;

/* It stays, however often it is mapped, and does not spread to other links. */
GST_START_TEST (test_named_device_memory)
{
  static const gchar *const caps[] = { "video/x-raw(" FEATURE ")",
    "video/x-raw(" FEATURE ");video/x-raw" };

  set_zero_copy (__i__);
  for (gsize i = 0; i < G_N_ELEMENTS (caps); i++) {
    GstElement *pipeline = pipeline_new (SOURCE
        " ! " SHIFT " name=a ! " SHIFT " name=b frames-in-flight=1 ! " SINK (
            "out") " max-buffers=1 caps=\"%s\"",
        caps[i]);

    check_shifted (watched (pipeline), NAMES ("out"), COUNTS (2));
    expect_output (pipeline, "a", "device");
    expect_output (pipeline, "b", "named device");
    pipeline_free (pipeline);
  }
}
GST_END_TEST;

GST_START_TEST (test_other_filters_get_host_memory)
{
  static const gchar *const between[] = { "videocrop top=8",
    "queue ! ( videocrop top=8 )",
    "tee name=t ! queue ! clstats ! fakesink t. ! queue ! videocrop top=8",
    /* These pass the allocation query on, and show only by their maps. */
    "videobalance hue=0.5", "clconvolve device=1" };
  gsize count = G_N_ELEMENTS (between) - !have_two_devices ();

  for (gsize i = 0; i < count; i++) {
    GstElement *pipeline = pipeline_new (
        "videotestsrc num-buffers=40 ! video/x-raw,format=I420,width=64,"
        "height=48 ! clconvolve name=a device=0 ! clstats name=b device=0 ! %s "
        "! clconvolve ! fakesink",
        between[i]);

    pipeline_finish (watched (pipeline));
    expect_output (pipeline, "a", "device");
    expect_output (pipeline, "b", "host");
    pipeline_free (pipeline);
  }
}
GST_END_TEST;

static GstPadProbeReturn
map_every_fifth (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  guint8 sample;

  if (GST_BUFFER_OFFSET (probe->data) % 5 == 0)
    fail_unless_equals_int (gst_buffer_extract (probe->data, 0, &sample, 1), 1);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_snapshots_leave_a_chain_on_the_device)
{
  GstElement *pipeline = pipeline_new (
      "videotestsrc num-buffers=100 ! video/x-raw,format=I420,width=64,"
      "height=48 ! clconvolve name=a ! clconvolve ! fakesink");
  g_autoptr (GstPad) pad = get_output (pipeline, "a");

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, map_every_fifth, NULL, NULL);
  pipeline_finish (watched (pipeline));
  expect_output (pipeline, "a", "device");
  pipeline_free (pipeline);
}
GST_END_TEST;

static GstPadProbeReturn
ask_for_40_buffers (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (probe);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_pool (query, NULL, 0, 40, 0);
  return GST_PAD_PROBE_HANDLED;
}

/* clstats passes upstream's buffers on, to be held by an encoder, say. */
GST_START_TEST (test_pool_minimum_covers_downstream)
{
  GstVideoInfo info = test_video_info (FORMAT (NV12), 32, 16);
  GstHarness *harness = test_harness_new ("clstats", "", NULL);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  guint min;

  gst_pad_add_probe (harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      ask_for_40_buffers, NULL, NULL);
  test_harness_set_info (harness, &info);
  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min, NULL);
  fail_unless (min >= 40 + 4, "only %u buffers are asked for", min);
  test_harness_free (harness);
}
GST_END_TEST;

/* Maps may have clstats pass upstream's buffers on after all, so a decoder must
 * not pad them if the sink behind the chain reads no strides. */
GST_START_TEST (test_pool_suits_downstream_of_a_chain)
{
  GstElement *pipeline = pipeline_new (
      "videotestsrc name=a ! video/x-raw,width=32,height=16 ! clstats name=b "
      "! clstats name=c ! fakesink sync=true");
  g_autoptr (GstPad) first = get_output (pipeline, "a");
  g_autoptr (GstPad) last = get_output (pipeline, "c");
  guint min;

  gst_pad_add_probe (last, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      ask_for_40_buffers, NULL, NULL);
  gst_element_set_state (watched (pipeline), GST_STATE_PLAYING);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  expect_output (pipeline, "b", "device");

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (first);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);

  fail_unless (gst_pad_peer_query (first, query));
  fail_if (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min, NULL);
  fail_unless (min >= 40 + 2 * 4, "only %u buffers are asked for", min);
  pipeline_free (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_neighbours_on_two_devices)
{
  set_zero_copy (__i__);
  if (!have_two_devices ())
    return;

  GstElement *pipeline = pipeline_new (
      SOURCE " ! " SHIFT " device=0 ! " SHIFT " device=1 ! " SINK ("out"));

  check_shifted (pipeline, NAMES ("out"), COUNTS (2));
  pipeline_free (pipeline);
}
GST_END_TEST;

void
add_memory_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_latency);
  tcase_add_loop_test (tcase, test_offered_pool, 0, 2);
  tcase_add_loop_test (tcase, test_chain_stays_on_device, 0, 2);
  tcase_add_loop_test (tcase, test_tee_to_cpu_sink, 0, 2);
  tcase_add_loop_test (tcase, test_named_device_memory, 0, 2);
  tcase_add_test (tcase, test_other_filters_get_host_memory);
  tcase_add_test (tcase, test_snapshots_leave_a_chain_on_the_device);
  tcase_add_test (tcase, test_pool_minimum_covers_downstream);
  tcase_add_test (tcase, test_pool_suits_downstream_of_a_chain);
  tcase_add_loop_test (tcase, test_neighbours_on_two_devices, 0, 2);
}
