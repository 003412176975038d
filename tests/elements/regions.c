/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Regions: every sample against a model that looks at every box. */

#include "elements/regionrig.h"

#include <math.h>

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Both regions, with and without a feather, switched while playing. */
static void
check_awkward_boxes (const Rig *rig, GstVideoBufferFlags flags)
{
  for (gint i = 0; i < 4; i++) {
    Want want = { AWKWARD, .outside = i % 2, .feather = i / 2 * 7,
      .bottom_field = (flags & GST_VIDEO_BUFFER_FLAG_TFF) == 0 };
    g_autofree gchar *settings =
        g_strdup_printf ("rectangles='" AWKWARD_TEXT "' region=%s feather=%d",
            want.outside ? "outside" : "inside", want.feather);
    GstBuffer *buffer = frame_new (rig);

    GST_BUFFER_FLAG_UNSET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
    GST_BUFFER_FLAG_SET (buffer, flags);
    test_element_set (rig->harness->element, settings);
    check (rig, buffer, want);
  }
}

/* One of each way to lay samples out. */
static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_I420,
  GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_Y41B, GST_VIDEO_FORMAT_YUY2,
  GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_xRGB,
  GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_AYUV, GST_VIDEO_FORMAT_A420,
  GST_VIDEO_FORMAT_NV24, GST_VIDEO_FORMAT_P010_10LE };

GST_START_TEST (test_formats_and_feather)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2");

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    GstVideoInfo info = test_video_info (formats[i], 131, 83);

    rig_set_info (&rig, test_video_info_padded (&info, 12, 20));
    check_awkward_boxes (&rig, 0);
  }
}
GST_END_TEST;

/* Small enough to run under Oclgrind too. */
GST_START_TEST (test_small_frames)
{
  const GstVideoInfo infos[] = { test_video_info (GST_VIDEO_FORMAT_NV12, 1, 1),
    test_video_info (GST_VIDEO_FORMAT_YUY2, 35, 9),
    test_video_info (GST_VIDEO_FORMAT_P010_10LE, 9, 35) };

  for (gsize i = 0; i < G_N_ELEMENTS (infos); i++) {
    g_auto (Rig) rig = rig_new (infos[i],
        "sigma=0.3 region=inside feather=2 rectangles=1,1,3,3;3,3,40,40");
    Want want = { BOXES ({ 1, 1, 3, 3, 0 }, { 3, 3, 40, 40, 0 }),
      .feather = 2 };

    check (&rig, frame_new (&rig), want);
    test_element_set (rig.harness->element, "region=outside");
    want.outside = TRUE;
    check (&rig, frame_new (&rig), want);
  }
}
GST_END_TEST;

GST_START_TEST (test_fields)
{
  static const struct {
    GstVideoInterlaceMode mode;
    guint flags;
    const gchar *settings;
  } cases[] = {
    { GST_VIDEO_INTERLACE_MODE_INTERLEAVED, 0, "sigma=2" },
    { GST_VIDEO_INTERLACE_MODE_INTERLEAVED, 0, "sigma=2 per-field=false" },
    { GST_VIDEO_INTERLACE_MODE_MIXED, 0, "sigma=2" },
    { GST_VIDEO_INTERLACE_MODE_MIXED, GST_VIDEO_BUFFER_FLAG_INTERLACED,
        "sigma=2" },
    { GST_VIDEO_INTERLACE_MODE_ALTERNATE, GST_VIDEO_BUFFER_FLAG_TOP_FIELD,
        "sigma=2" },
    { GST_VIDEO_INTERLACE_MODE_ALTERNATE, GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD,
        "sigma=2" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (Rig) rig =
        rig_new (test_video_info_interlaced (
                     GST_VIDEO_FORMAT_I420, 130, 88, cases[i].mode),
            cases[i].settings);

    if (cases[i].flags == GST_VIDEO_BUFFER_FLAG_INTERLACED)
      rig.in->scan = REF_INTERLEAVED;
    check_awkward_boxes (&rig, cases[i].flags);
  }
}
GST_END_TEST;

GST_START_TEST (test_other_filters)
{
  static const gchar *const settings[] = { "filter=box radius=40 border=wrap",
    "filter=sobel", "sigma=-1 roi-scale=0.2", "sigma=2 components=u",
    "kernel='1 2 0; 0 1 3' border=black roi-scale=0.2" };

  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++) {
    g_auto (Rig) rig =
        rig_new (test_video_info (GST_VIDEO_FORMAT_I420, 131, 83), settings[i]);

    check_awkward_boxes (&rig, 0);
  }
}
GST_END_TEST;

GST_START_TEST (test_no_boxes)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2 region=inside");

  check (&rig, frame_new (&rig), (Want){ 0 });
  test_element_set (rig.harness->element, "region=outside");
  check (&rig, frame_new (&rig), (Want){ .outside = TRUE });
  test_element_set (rig.harness->element, "rectangles=0,0,160,100");
  check (&rig, frame_new (&rig), (Want){ 0 });
  test_element_set (rig.harness->element, "region=frame");
  check (&rig, frame_new (&rig), (Want){ .outside = TRUE });
}
GST_END_TEST;

/* Far enough apart to be filtered in windows of their own. */
GST_START_TEST (test_distant_boxes)
{
  g_auto (Rig) rig = rig_new (test_video_info (GST_VIDEO_FORMAT_NV12, 900, 500),
      "sigma=2 border=wrap region=inside feather=3 "
      "rectangles=1,1,40,40;433,231,50,37;851,461,49,39");

  check (&rig, frame_new (&rig),
      (Want){ BOXES ({ 1, 1, 40, 40, 0 }, { 433, 231, 50, 37, 0 },
                  { 851, 461, 49, 39, 0 }),
          .feather = 3 });
}
GST_END_TEST;

GST_START_TEST (test_types_and_margin)
{
  g_auto (Rig) rig = grey_rig_new (
      "sigma=2 region=inside rectangles=140,80,10,10 roi-types='face, plate'");
  const Box face = { 10, 10, 70, 15, 0 }, plate = { 100, 40, 21, 9, 0 };
  const Box other = { 20, 60, 20, 20, 0 }, fixed = { 140, 80, 10, 10, 0 };
  GstBuffer *buffer = frame_new (&rig);

  with_roi (with_roi (buffer, "face", face), "plate", plate);
  with_roi (buffer, "faces", other);
  check (&rig, gst_buffer_ref (buffer), (Want){ BOXES (face, plate, fixed) });

  test_element_set (rig.harness->element, "roi-margin=0.1");
  check (&rig, gst_buffer_ref (buffer),
      (Want){ BOXES ({ 3, 8, 84, 19, 0 }, { 97, 39, 27, 11, 0 },
          { 139, 79, 12, 12, 0 }) });

  g_object_set (
      rig.harness->element, "roi-margin", 0.0, "roi-types", NULL, NULL);
  check (&rig, buffer, (Want){ BOXES (face, plate, other, fixed) });
}
GST_END_TEST;

GST_START_TEST (test_hold)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2 region=inside roi-hold=2");
  const Box a = { 10, 10, 20, 20, 0 }, b = { 90, 50, 30, 30, 0 };
  GstSegment segment;

  check (&rig, with_roi (frame_new (&rig), "face", a), (Want){ BOXES (a) });
  check (&rig, with_roi (frame_new (&rig), "face", b), (Want){ BOXES (a, b) });
  check (&rig, with_roi (frame_new (&rig), "face", b), (Want){ BOXES (a, b) });
  check (&rig, frame_new (&rig), (Want){ BOXES (b) });
  check (&rig, frame_new (&rig), (Want){ BOXES (b) });
  check (&rig, frame_new (&rig), (Want){ 0 });

  check (&rig, with_roi (frame_new (&rig), "face", a), (Want){ BOXES (a) });
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (rig.harness, gst_event_new_flush_start ());
  gst_harness_push_event (rig.harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (rig.harness, gst_event_new_segment (&segment));
  check (&rig, frame_new (&rig), (Want){ 0 });
}
GST_END_TEST;

GST_START_TEST (test_hold_across_caps)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2 region=inside roi-hold=9");
  const Box a = { 10, 10, 20, 20, 0 }, halved = { 5, 5, 10, 10, 0 };

  check (&rig, with_roi (frame_new (&rig), "face", a), (Want){ BOXES (a) });
  rig.info.fps_n = 50;
  test_harness_set_info (rig.harness, &rig.info);
  check (&rig, frame_new (&rig), (Want){ BOXES (a) });

  rig_set_info (&rig, test_video_info (GST_VIDEO_FORMAT_GRAY8, 80, 50));
  check (&rig, frame_new (&rig), (Want){ BOXES (halved) });
}
GST_END_TEST;

/* A detector may mark only every few frames, and those may be the late ones. */
GST_START_TEST (test_hold_from_dropped_frame)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2 region=inside roi-hold=1");
  const Box a = { 10, 10, 20, 20, 0 };
  GstBuffer *late = with_roi (frame_new (&rig), "face", a);
  GstBuffer *next = frame_new (&rig);

  check (&rig, frame_new (&rig), (Want){ 0 });
  gst_harness_push_upstream_event (rig.harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, GST_SECOND));
  GST_BUFFER_PTS (late) = GST_SECOND;
  GST_BUFFER_PTS (next) = 10 * GST_SECOND;
  fail_unless_equals_int (gst_harness_push (rig.harness, late), GST_FLOW_OK);
  check (&rig, next, (Want){ BOXES (a) });
  fail_unless_equals_int (gst_harness_buffers_received (rig.harness), 2);
}
GST_END_TEST;

GST_START_TEST (test_scale)
{
  static const gchar *const extras[] = { "", "feather=6", "sigma-y=3" };

  for (gsize i = 0; i < G_N_ELEMENTS (extras); i++) {
    g_autofree gchar *settings = g_strconcat (
        "sigma=1.5 region=inside roi-scale=0.0625 "
        "rectangles=3,5,40,33;31,21,71,80;91,11,12,20;121,61,64,30 ",
        extras[i], NULL);
    g_auto (Rig) rig =
        rig_new (test_video_info (GST_VIDEO_FORMAT_I420, 160, 110), settings);

    check (&rig, frame_new (&rig),
        (Want){ BOXES ({ 3, 5, 40, 33, 2.5 }, { 31, 21, 71, 80, 5 },
                    { 91, 11, 12, 20, 0 }, { 121, 61, 64, 30, 4 }),
            .feather = i == 1 ? 6 : 0 });
  }
}
GST_END_TEST;

/* The contrast left of four bars across a subject of @side pixels. */
static gdouble
contrast_left (gint side, gdouble scale)
{
  g_auto (Rig) rig =
      rig_new (test_video_info (GST_VIDEO_FORMAT_GRAY8, side, side),
          "sigma=2 region=inside border=wrap");
  RefPlane *bars = rig.in->components[0].plane;

  for (gsize i = 0; i < ref_plane_size (bars); i++)
    bars->values[i] = (i % side) * 8 / side % 2 ? 255 : 0;
  g_object_set (rig.harness->element, "roi-scale", scale, NULL);

  g_autoptr (GstBuffer) result = test_harness_process (rig.harness,
      with_roi (frame_new (&rig), "face", (Box){ 0, 0, side, side, 0 }));
  g_autoptr (RefPicture) out = test_buffer_read (&rig.info, result);
  RefMoments moments = ref_moments (out->components[0].plane);

  return (moments.max - moments.min) / 255.0;
}

GST_START_TEST (test_scale_hides_all_sizes_alike)
{
  gdouble small = contrast_left (32, 0.1), large = contrast_left (512, 0.1);

  fail_unless (contrast_left (512, 0) > 0.99);
  fail_unless (
      large < 0.06 && fabs (small - large) < 0.01, "%g and %g", small, large);
}
GST_END_TEST;

GST_START_TEST (test_many_boxes)
{
  g_auto (Rig) rig = rig_new (test_video_info (GST_VIDEO_FORMAT_NV12, 200, 120),
      __i__ ? "sigma=0.5 region=inside roi-scale=0.25 feather=1"
            : "sigma=2 region=inside");
  g_autoptr (GRand) rand = g_rand_new_with_seed (10);
  GstBuffer *buffer = frame_new (&rig);
  Box boxes[500];

  for (gsize i = 0; i < G_N_ELEMENTS (boxes); i++) {
    Box *box = &boxes[i];

    box->x = g_rand_int_range (rand, -4, 200);
    box->y = g_rand_int_range (rand, -4, 120);
    box->w = g_rand_int_range (rand, 1, 10);
    box->h = g_rand_int_range (rand, 1, 10);
    box->size = __i__ ? stepped (0.25 * MAX (box->w, box->h), 0.5) : 0;
    with_roi (buffer, "face", *box);
  }
  check (&rig, buffer,
      (Want){
          .boxes = boxes, .n_boxes = G_N_ELEMENTS (boxes), .feather = __i__ });
}
GST_END_TEST;

GST_START_TEST (test_absurd_boxes)
{
  g_auto (Rig) rig = grey_rig_new ("sigma=2 region=inside");
  GstBuffer *buffer = frame_new (&rig);

  with_roi (buffer, "past the end", (Box){ G_MAXINT, G_MAXINT, -1, -1, 0 });
  with_roi (buffer, "empty", (Box){ 5, 5, 0, 20, 0 });
  with_roi (buffer, "endless", (Box){ 100, 50, -1, G_MAXINT, 0 });
  with_roi (buffer, "overhanging", (Box){ -10, -10, 30, 30, 0 });
  check (&rig, buffer,
      (Want){ BOXES ({ 100, 50, 60, 50, 0 }, { 0, 0, 20, 20, 0 }) });

  test_element_set (rig.harness->element,
      "rectangles=-2147483648,-2147483648,2147483647,2147483647 "
      "roi-margin=1 roi-scale=1 feather=4096");
  check (&rig, frame_new (&rig), (Want){ BOXES ({ 0, 0, 160, 100, 256 }) });
}
GST_END_TEST;

static void
assert_error_names (GstBus *bus, const gchar *text)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;

  fail_unless (message != NULL, "no error about %s", text);
  gst_message_parse_error (message, &error, NULL);
  fail_unless (
      strstr (error->message, "rectangles") && strstr (error->message, text),
      "%s", error->message);
}

GST_START_TEST (test_malformed_rectangles_while_playing)
{
  static const gchar *const malformed[] = { "1,2,3", "1,2,3,4,5", "1,2,-3,4",
    "1,2,3,0", "1,2,3.5.1,4", "1,2,,4", "a,b,c,d", "1 2 3 4", "1,2,3,4x",
    "1,2,3,4294967297" };

  for (gsize i = 0; i < G_N_ELEMENTS (malformed); i++) {
    g_auto (Rig) rig =
        grey_rig_new ("sigma=2 region=inside rectangles=' 1, 2, 30, 40; '");
    g_autoptr (GstBus) bus = gst_element_get_bus (rig.harness->element);
    g_autofree gchar *text = g_strconcat ("9,9,9,9;", malformed[i], NULL);
    g_autoptr (GstQuery) drain = gst_query_new_drain ();

    check (&rig, frame_new (&rig), (Want){ BOXES ({ 1, 2, 30, 40, 0 }) });
    g_object_set (rig.harness->element, "rectangles", text, NULL);
    gst_harness_push (rig.harness, frame_new (&rig));
    gst_pad_peer_query (rig.harness->srcpad, drain);
    assert_error_names (bus, malformed[i]);
    fail_unless_equals_int (gst_harness_buffers_received (rig.harness), 1);
  }
}
GST_END_TEST;

/* Even with region=frame, and with no frame at all. */
GST_START_TEST (test_malformed_rectangles_at_start)
{
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "appsrc ! clconvolve rectangles=1,2,3 ! fakesink", NULL);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  assert_error_names (bus, "box 1");
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_flushing (bus, TRUE);
}
GST_END_TEST;

GST_START_TEST (test_analytics)
{
#ifdef HAVE_GST_ANALYTICS
  g_auto (Rig) rig =
      grey_rig_new ("sigma=2 region=inside roi-types=face roi-hold=1");
  const Box a = { -5, 11, 30, 21, 0 }, b = { 90, 50, 31, 30, 0 };
  const Box plain = { 50, 70, 9, 9, 0 };
  GQuark face = g_quark_from_string ("face");
  GstBuffer *buffer = with_roi (frame_new (&rig), "face", plain);
  GstAnalyticsRelationMeta *meta =
      gst_buffer_add_analytics_relation_meta (buffer);
  GstAnalyticsMtd added;

  gst_analytics_relation_meta_add_od_mtd (
      meta, face, a.x, a.y, a.w, a.h, 0.1F, &added);
  gst_analytics_relation_meta_add_one_cls_mtd (meta, 1, face, &added);
  gst_analytics_relation_meta_add_od_mtd (
      meta, g_quark_from_string ("car"), 60, 5, 20, 20, 1, &added);
  gst_analytics_relation_meta_add_od_mtd (
      meta, face, b.x, b.y, b.w, b.h, 1, &added);
  check (&rig, buffer, (Want){ BOXES (a, b, plain) });
  check (&rig, frame_new (&rig), (Want){ BOXES (a, b, plain) });
  check (&rig, frame_new (&rig), (Want){ 0 });

#if GST_CHECK_VERSION(1, 26, 0)
  /* 60x20 about (80, 50), turned by 30 degrees: 61.96 wide and 47.32 high. */
  buffer = frame_new (&rig);
  gst_analytics_relation_meta_add_oriented_od_mtd (
      gst_buffer_add_analytics_relation_meta (buffer), face, 50, 40, 60, 20,
      (gfloat) (G_PI / 6), 1, &added);
  check (&rig, buffer, (Want){ BOXES ({ 49, 26, 62, 48, 0 }) });
#endif
#else
  g_print ("SKIP test_analytics: built without GstAnalytics\n");
#endif
}
GST_END_TEST;

static Suite *
regions_suite (void)
{
  Suite *suite = suite_create ("regions");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_formats_and_feather);
  tcase_add_test (tcase, test_small_frames);
  tcase_add_test (tcase, test_fields);
  tcase_add_test (tcase, test_other_filters);
  tcase_add_test (tcase, test_no_boxes);
  tcase_add_test (tcase, test_distant_boxes);
  tcase_add_test (tcase, test_types_and_margin);
  tcase_add_test (tcase, test_hold);
  tcase_add_test (tcase, test_hold_across_caps);
  tcase_add_test (tcase, test_hold_from_dropped_frame);
  tcase_add_test (tcase, test_scale);
  tcase_add_test (tcase, test_scale_hides_all_sizes_alike);
  tcase_add_loop_test (tcase, test_many_boxes, 0, 2);
  tcase_add_test (tcase, test_absurd_boxes);
  tcase_add_test (tcase, test_malformed_rectangles_while_playing);
  tcase_add_test (tcase, test_malformed_rectangles_at_start);
  tcase_add_test (tcase, test_analytics);
  add_coverage_tests (tcase);
  return suite;
}

GST_CHECK_MAIN (regions)
