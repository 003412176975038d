/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fields, frame layouts and metas. */

#include "elements/suite.h"

#define MODE(name) GST_VIDEO_INTERLACE_MODE_##name

static RefPicture *
two_fields (const GstVideoInfo *info)
{
  RefPicture *picture = test_picture_new (info);

  for (gint c = 0; c < picture->n_components; c++) {
    RefPlane *plane = picture->components[c].plane;

    for (gint i = 0; i < plane->width * plane->height; i++)
      plane->values[i] = i / plane->width % 2 ? 40 : 200;
  }
  return picture;
}

static void
expect_level (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, gdouble level)
{
  g_autoptr (RefPicture) out = test_harness_filter (harness, info, in);
  g_autoptr (RefPicture) expected = ref_picture_copy (in);
  g_autofree gchar *what = test_describe (info, "fields of 200 and 40");

  for (gint c = 0; c < in->n_components && level > 0; c++)
    test_plane_fill (expected->components[c].plane, level);
  test_assert_picture (out, expected, 0, what);
}

#define UNCHANGED 0

GST_START_TEST (test_interleaved_fields)
{
  GstVideoInfo info =
      test_video_info_interlaced (FORMAT (I420), 40, 24, MODE (INTERLEAVED));
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (RefPicture) in = two_fields (&info);

  expect_level (harness, &info, in, UNCHANGED);
  change_settings (harness, "sigma=4");
  expect_level (harness, &info, in, UNCHANGED);
  change_settings (harness, "sigma=4 per-field=false");
  expect_level (harness, &info, in, 120);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_mixed_fields)
{
  GstVideoInfo info =
      test_video_info_interlaced (FORMAT (NV12), 40, 24, MODE (MIXED));
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (RefPicture) in = two_fields (&info);
  g_autoptr (RefPicture) noise = test_picture_new_random (&info, 1);

  check_frame (harness, &info, noise, "");
  change_settings (harness, "sigma=4");
  for (gint i = 0; i < 4; i++) {
    in->scan = noise->scan = i % 2 ? REF_PROGRESSIVE : REF_INTERLEAVED;
    expect_level (harness, &info, in, i % 2 ? 120 : UNCHANGED);
    check_frame (harness, &info, noise, "sigma=4");
  }
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_alternate_fields)
{
  GstVideoInfo info =
      test_video_info_interlaced (FORMAT (NV12), 40, 22, MODE (ALTERNATE));
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);

  for (gint i = 0; i < 4; i++) {
    g_autoptr (RefPicture) in = test_picture_new_flat (&info, i % 2 ? 40 : 200);
    GstBuffer *buffer = test_buffer_new (&info, in);
    guint field = i % 2 ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
                        : GST_VIDEO_BUFFER_FLAG_TOP_FIELD;

    GST_BUFFER_FLAG_UNSET (buffer, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
    GST_BUFFER_FLAG_SET (buffer, field);

    g_autoptr (GstBuffer) out = test_harness_process (harness, buffer);
    g_autoptr (RefPicture) picture = test_buffer_read (&info, out);

    test_assert_picture (picture, in, 0, "alternate fields");
    fail_unless_equals_int (
        GST_BUFFER_FLAGS (out) & GST_VIDEO_BUFFER_FLAG_TOP_FIELD, field);
  }
  check_case (harness, &info, "sigma=3", 1);
  check_case (harness, &info, "filter=disc radius=4", 2);
  check_case (harness, &info, "kernel='1 2; 3 4; 5 9'", 3);
  test_harness_free (harness);
}
GST_END_TEST;

/* At heights such as 486 the bottom field's last line takes its colour from a
 * row past the component's height. */
GST_START_TEST (test_last_line_of_interlaced_420)
{
  static const GstVideoFormat formats[] = { FORMAT (I420), FORMAT (NV12) };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    GstVideoInfo info =
        test_video_info_interlaced (formats[f], 8, 486, MODE (INTERLEAVED));
    GstHarness *harness = test_harness_new ("clconvolve", "", &info);
    GstBuffer *in = gst_buffer_new_allocate (NULL, info.size, NULL);
    GstVideoFrame frame;
    guint8 line[8][4];

    gst_buffer_memset (in, 0, 99, info.size);

    g_autoptr (GstBuffer) out = test_harness_process (harness, in);

    fail_unless (gst_video_frame_map (&frame, &info, out, GST_MAP_READ));
    info.finfo->unpack_func (info.finfo, GST_VIDEO_PACK_FLAG_INTERLACED, line,
        frame.data, frame.info.stride, 0, 485, 8);
    gst_video_frame_unmap (&frame);
    for (gint i = 0; i < 8 * 3; i++)
      fail_unless_equals_int (line[i / 3][1 + i % 3], 99);
    test_harness_free (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_padding_is_ignored)
{
  GstVideoInfo packed = test_video_info (FORMAT (NV12), 16, 10);
  GstVideoInfo padded = packed;
  GstHarness *harness = test_harness_new ("clconvolve", "", &packed);
  g_autoptr (RefPicture) in = test_picture_new_random (&packed, 1);
  g_autoptr (RefPicture) expected = test_harness_filter (harness, &packed, in);

  padded.stride[0] = padded.stride[1] = 32;
  padded.offset[1] = 512;
  padded.size = 512 + 5 * 32;

  g_autoptr (GstBuffer) buffer =
      test_harness_process (harness, test_buffer_new (&padded, in));
  g_autoptr (RefPicture) out = test_buffer_read (&padded, buffer);

  test_assert_picture (out, expected, 0, "padded");
  test_assert_moments (test_buffer_get_stats (buffer), expected, "padded");
  test_element_set (harness->element, "stats=input");
  check_frame (harness, &padded, in, "stats=input");
  test_harness_free (harness);
}
GST_END_TEST;

/* Copied planes and alpha planes are worked on only as far as a box needs. Each
 * frame is new noise, so what an earlier one left on the device would show. */
GST_START_TEST (test_planes_inside_a_box)
{
  static const gchar *const filters[] = { "sigma=3", "sigma=3 border=wrap",
    "filter=disc radius=6 components=u+a", "components=v" };
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);

  for (gint i = 0; i < 24; i++) {
    GstVideoInfo info = test_video_info_interlaced (FORMAT (A420), 224, 160,
        i / 12 ? MODE (INTERLEAVED) : MODE (PROGRESSIVE));
    GstVideoRectangle box = { i % 3 * 96, i % 3 * 64, 32, 32 };

    check_rectangle (harness, &info, filters[i % 4], box, i);
  }
  test_harness_free (harness);
}
GST_END_TEST;

static void
add_metas (GstBuffer *buffer)
{
  static const guint8 caption[] = { 0xfc, 0x94, 0x2c };
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-test");
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  crop->x = 2;
  crop->height = 12;
  gst_buffer_add_video_time_code_meta_full (
      buffer, 25, 1, NULL, GST_VIDEO_TIME_CODE_FLAGS_NONE, 1, 2, 3, 4, 0);
  gst_buffer_add_video_caption_meta (
      buffer, GST_VIDEO_CAPTION_TYPE_CEA708_RAW, caption, sizeof (caption));
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 1, 2, 3, 4);
  gst_buffer_add_video_afd_meta (buffer, 0, GST_VIDEO_AFD_SPEC_SMPTE_ST2016_1,
      GST_VIDEO_AFD_GREATER_THAN_16_9);
  gst_buffer_add_video_bar_meta (buffer, 0, TRUE, 2, 14);
  gst_buffer_add_reference_timestamp_meta (buffer, clock, 77, 1);
}

GST_START_TEST (test_metas_survive)
{
  GstVideoInfo info = test_video_info (FORMAT (NV12), 16, 16);
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (RefPicture) picture = test_picture_new_random (&info, 1);

  /* More frames than are in flight, so that pooled buffers come round again. */
  for (guint i = 0; i < 12; i++) {
    g_autoptr (GstBuffer) in = test_buffer_new (&info, picture);
    gpointer state = NULL;
    GstMeta *meta;

    add_metas (in);
    in->pts = i * GST_SECOND;
    in->duration = GST_SECOND;
    in->offset = i;
    GST_BUFFER_FLAG_SET (in, GST_BUFFER_FLAG_MARKER);

    g_autoptr (GstBuffer) out =
        test_harness_process (harness, gst_buffer_ref (in));

    while ((meta = gst_buffer_iterate_meta (in, &state))) {
      guint n = gst_buffer_get_n_meta (out, meta->info->api);

      fail_unless (
          n == 1, "frame %u has %u of %s", i, n, g_type_name (meta->info->api));
    }
    fail_unless (out->pts == in->pts && out->duration == in->duration &&
        out->offset == i &&
        GST_BUFFER_FLAG_IS_SET (out, GST_BUFFER_FLAG_MARKER));
    fail_unless_equals_int (gst_buffer_get_video_crop_meta (out)->height, 12);
    fail_unless_equals_int (
        gst_buffer_get_video_time_code_meta (out)->tc.seconds, 3);
    fail_unless_equals_int (
        gst_buffer_get_video_caption_meta (out)->data[2], 0x2c);
    fail_unless_equals_int (
        gst_buffer_get_video_region_of_interest_meta_id (out, 0)->h, 4);
    test_assert_filtered (&info, out, picture, "");
  }
  test_harness_free (harness);
}
GST_END_TEST;

/* They would keep upstream's buffers from their pool, or describe them. */
GST_START_TEST (test_metas_about_memory_stay_behind)
{
  static const gchar *const tags[] = { "memory", "memory-reference", "video" };
  GstVideoInfo info = test_video_info (FORMAT (NV12), 16, 16);
  GstHarness *harness = test_harness_new ("clconvolve", "", &info);
  g_autoptr (RefPicture) picture = test_picture_new_random (&info, 1);
  g_autoptr (GstBuffer) parent = gst_buffer_new ();
  GstBuffer *in = test_buffer_new (&info, picture);

  gst_buffer_add_parent_buffer_meta (in, parent);
  for (gsize i = 0; i < G_N_ELEMENTS (tags); i++) {
    gst_meta_register_custom (
        tags[i], (const gchar *[]){ tags[i], NULL }, NULL, NULL, NULL);
    fail_unless (gst_buffer_add_custom_meta (in, tags[i]));
  }

  g_autoptr (GstBuffer) out = test_harness_process (harness, in);

  fail_if (gst_buffer_get_parent_buffer_meta (out));
  fail_if (gst_buffer_get_custom_meta (out, "memory"));
  fail_if (gst_buffer_get_custom_meta (out, "memory-reference"));
  fail_unless (gst_buffer_get_custom_meta (out, "video"));
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_gap_flag_goes_with_the_pixels)
{
  static const struct {
    const gchar *elements;
    gboolean stays;
  } cases[] = {
    { "clconvolve kernel=0 bias=200", FALSE }, { "clstats", TRUE },
    { "clstats ! clstats", TRUE }, /* a copy to the device, and one back */
  };
  GstVideoInfo info = test_video_info (FORMAT (NV12), 16, 16);
  g_autoptr (RefPicture) picture = test_picture_new_flat (&info, 16);
  GstHarness *harness = test_harness_new_with_element (
      gst_parse_bin_from_description (cases[__i__].elements, TRUE, NULL),
      &info);
  GstBuffer *in = test_buffer_new (&info, picture);

  GST_BUFFER_FLAG_SET (in, GST_BUFFER_FLAG_GAP);

  g_autoptr (GstBuffer) out = test_harness_process (harness, in);

  fail_unless_equals_int (
      GST_BUFFER_FLAG_IS_SET (out, GST_BUFFER_FLAG_GAP), cases[__i__].stays);
  test_harness_free (harness);
}
GST_END_TEST;

void
add_video_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_interleaved_fields);
  tcase_add_test (tcase, test_mixed_fields);
  tcase_add_test (tcase, test_alternate_fields);
  tcase_add_test (tcase, test_last_line_of_interlaced_420);
  tcase_add_test (tcase, test_padding_is_ignored);
  tcase_add_test (tcase, test_planes_inside_a_box);
  tcase_add_test (tcase, test_metas_survive);
  tcase_add_test (tcase, test_metas_about_memory_stay_behind);
  tcase_add_loop_test (tcase, test_gap_flag_goes_with_the_pixels, 0, 3);
}
