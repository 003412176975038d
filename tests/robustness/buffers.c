/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Buffers that are odd or wrong: right pixels or a clear error. */

#define _GNU_SOURCE
#include "rig.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#define SEED 6
#define GUARD_SIZE (1 << 20)

typedef struct {
  guint8 *start;
  gsize size;
} Mapping;

static void
unmap (gpointer data)
{
  Mapping *mapping = data;

  munmap (mapping->start, mapping->size);
  g_free (mapping);
}

/* A read-only copy of @data that ends, or starts, at an unreadable page. No
 * sanitizer sees inside a kernel, but this way a stray access there crashes. */
static GstMemory *
new_guarded_memory (const guint8 *data, gsize size, gboolean at_end)
{
  gsize room = GST_ROUND_UP_N (size, (gsize) getpagesize ());
  Mapping *mapping = g_new (Mapping, 1);

  mapping->size = room + 2 * GUARD_SIZE;
  mapping->start =
      mmap (NULL, mapping->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fail_if (mapping->start == MAP_FAILED);

  guint8 *pages = mapping->start + GUARD_SIZE;
  guint8 *copy = pages + (at_end ? room - size : 0);

  mprotect (pages, room, PROT_READ | PROT_WRITE);
  memcpy (copy, data, size);
  mprotect (pages, room, PROT_READ);
  return gst_memory_new_wrapped (
      GST_MEMORY_FLAG_READONLY, copy, size, 0, size, mapping, unmap);
}

/* @frame's timestamps with its bytes up to the last of @ends, in one
 * guarded memory up to each. Takes @frame. */
static GstBuffer *
repack (GstBuffer *frame, const gsize *ends, guint n_ends, gboolean at_end)
{
  GstBuffer *buffer = gst_buffer_new ();
  GstMapInfo map;

  fail_unless (gst_buffer_map (frame, &map, GST_MAP_READ));
  for (gsize i = 0, from = 0; i < n_ends; from = ends[i++]) {
    if (ends[i] > from)
      gst_buffer_append_memory (
          buffer, new_guarded_memory (map.data + from, ends[i] - from, at_end));
  }
  gst_buffer_unmap (frame, &map);
  gst_buffer_copy_into (buffer, frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_unref (frame);
  return buffer;
}

static GstVideoMeta *
add_meta (GstBuffer *buffer, GstVideoInfo *info)
{
  return gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_INFO_FORMAT (info), info->width, info->height,
      GST_VIDEO_INFO_N_PLANES (info), info->offset, info->stride);
}

/* Frame @number with seeded strides of either sign, gaps, order of planes and
 * cuts into memories. The last row of a plane has no padding. */
static GstBuffer *
new_odd_frame (Rig *rig, guint number, GRand *random)
{
  GstVideoInfo info = rig->info;
  guint n_planes = GST_VIDEO_INFO_N_PLANES (&info);
  guint turn = g_rand_int_range (random, 0, n_planes);
  gint word = GST_VIDEO_INFO_COMP_DEPTH (&info, 0) > 8 ? 2 : 1;
  gsize ends[GST_VIDEO_MAX_PLANES], size = 0;

  for (guint i = 0; i < n_planes; i++) {
    guint p = (i + turn) % n_planes;
    gint row = GST_VIDEO_INFO_COMP_WIDTH (&info, p) *
        GST_VIDEO_INFO_COMP_PSTRIDE (&info, p);
    gint stride = row + word * g_rand_int_range (random, 0, 20);
    gsize span = (gsize) stride * (GST_VIDEO_INFO_COMP_HEIGHT (&info, p) - 1);
    gboolean upwards = g_rand_int_range (random, 0, 3) == 0;

    size += word * g_rand_int_range (random, 0, 3);
    info.stride[p] = upwards ? -stride : stride;
    info.offset[p] = upwards ? size + span : size;
    ends[i] = size += span + row;
  }

  GstBuffer *frame = gst_buffer_new_allocate (NULL, size, NULL);

  gst_buffer_memset (frame, 0, 0xa5, size);
  add_meta (frame, &info);
  numbered_fill (&info, frame, number);

  gboolean apart = g_rand_boolean (random);

  frame = repack (frame, apart ? ends : &size, apart ? n_planes : 1,
      g_rand_boolean (random));
  add_meta (frame, &info);
  return frame;
}

GST_START_TEST (odd_layouts_give_the_right_pixels)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_I420,
    GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_I420_10LE };
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  Rig *rig = rig_new (variant_select (__i__), 4);

  rig_start (rig);
  for (guint n = 0; n < 240; n += 6) {
    gint width = g_rand_int_range (random, 1, 150);
    gint height = g_rand_int_range (random, 3, 40);

    fail_unless (rig_set_format (rig, formats[n / 60], width, height));
    for (guint i = 0; i < 6; i++)
      gst_pad_push (rig->src, new_odd_frame (rig, n + i, random));
    rig_expect_frames (rig, n, 6);
  }
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (plane_across_memories_gives_the_right_pixels)
{
  Rig *rig = rig_new (variant_select (__i__), 4);
  const gsize ends[] = { 1000, 1001, 3500, rig->info.size };

  rig_start (rig);
  for (guint n = 0; n < 2; n++) {
    GstBuffer *buffer =
        repack (rig_new_frame (rig, n), ends, G_N_ELEMENTS (ends), TRUE);

    if (n == 1)
      add_meta (buffer, &rig->info);
    gst_pad_push (rig->src, buffer);

    /* GStreamer itself cannot map such a plane by its meta. */
    GstMiniObject *item = rig_pull (rig);

    fail_unless (GST_IS_BUFFER (item), "%s",
        GST_IS_MESSAGE (item) ? describe_error (GST_MESSAGE (item)) : "");

    g_autoptr (GstBuffer) out = gst_buffer_make_writable (GST_BUFFER (item));

    gst_buffer_replace_all_memory (out, gst_buffer_get_all_memory (out));
    assert_numbered (&rig->out_info, out, n, rig->shift, TRUE);
  }
  rig_free (rig);
}
GST_END_TEST;

/* @buffer, between good frames, is refused with an error that has @word. The
 * frame before it still arrives, and a restart works. */
static void
expect_refusal (
    Rig *rig, GstBuffer *buffer, const gchar *word, const gchar *what)
{
  rig_start (rig);
  fail_unless_equals_int (rig_push (rig, 0), GST_FLOW_OK);
  rig_expect_frames (rig, 0, 1);
  gst_pad_push (rig->src, buffer);

  GstMiniObject *item = rig_pull (rig);

  fail_unless (GST_IS_MESSAGE (item), "%s was let through", what);

  g_autofree gchar *error = describe_error (GST_MESSAGE (item));

  fail_unless (strstr (error, word) != NULL, "%s: %s", what, error);
  gst_mini_object_unref (item);
  rig_expect_nothing (rig);
  rig_stop (rig, GST_STATE_READY);
}

GST_START_TEST (short_buffers_are_refused)
{
  Rig *rig = rig_new (variant_select (__i__), 4);
  const gsize sizes[] = { 0, 1, rig->info.offset[1], rig->info.size - 1 };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    GstBuffer *buffer = repack (rig_new_frame (rig, 1), sizes + i / 2, 1, TRUE);
    g_autofree gchar *what = g_strdup_printf ("%" G_GSIZE_FORMAT " bytes %s",
        sizes[i / 2], i % 2 ? "and a meta" : "");

    if (i % 2)
      add_meta (buffer, &rig->info);
    expect_refusal (rig, buffer, "buffer", what);
  }
  rig_free (rig);
}
GST_END_TEST;

/* Spoils the meta of a packed I420 64x48 frame. NULL after the last way. */
static const gchar *
tell_lie (GstVideoMeta *meta, gint index)
{
#define LIE(change) \
  if (index-- == 0) \
  return (change), #change

  LIE (meta->width = 32);
  LIE (meta->height = 47);
  LIE (meta->format = GST_VIDEO_FORMAT_NV12);
  LIE (meta->n_planes = 1);
  LIE (meta->stride[0] = 0);
  LIE (meta->stride[0] = 63);
  LIE (meta->stride[0] = -64);
  LIE (meta->stride[2] = 33);
  LIE (meta->stride[1] = G_MAXINT);
  LIE (meta->stride[1] = G_MININT);
  LIE (meta->offset[2]++);
  LIE (meta->offset[1] = 100000);
  LIE (meta->offset[0] = G_MAXSIZE);
  LIE (meta->offset[2] = G_MAXSIZE - 100);
  return NULL;
#undef LIE
}

GST_START_TEST (lying_metas_are_refused)
{
  Rig *rig = rig_new (variant_select (__i__), 4);

  for (gint i = 0;; i++) {
    g_autoptr (GstBuffer) buffer =
        repack (rig_new_frame (rig, 1), &rig->info.size, 1, TRUE);
    const gchar *lie = tell_lie (add_meta (buffer, &rig->info), i);

    if (!lie)
      break;
    expect_refusal (rig, g_steal_pointer (&buffer), "buffer", lie);
  }
  rig_free (rig);
}
GST_END_TEST;

/* Decoders describe their padded size so. Only the caps' part may be read. */
GST_START_TEST (meta_larger_than_the_caps)
{
  Rig *rig = rig_new (variant_select (__i__), 4);
  GstBuffer *buffer = repack (rig_new_frame (rig, 0), &rig->info.size, 1, TRUE);

  add_meta (buffer, &rig->info)->height = 4800;
  rig_start (rig);
  gst_pad_push (rig->src, buffer);
  rig_expect_frames (rig, 0, 1);
  rig_free (rig);
}
GST_END_TEST;

GST_START_TEST (sides_end_at_16384)
{
  Rig *rig = rig_new (variant_select (__i__), 4);

  for (gint tall = 0; tall < 2; tall++) {
    rig_start (rig);
    fail_unless (rig_set_format (
        rig, GST_VIDEO_FORMAT_GRAY8, tall ? 3 : 16384, tall ? 16384 : 3));
    fail_unless_equals_int (rig_push (rig, 0), GST_FLOW_OK);
    rig_expect_frames (rig, 0, 1);

    rig_set_format (
        rig, GST_VIDEO_FORMAT_GRAY8, tall ? 3 : 16385, tall ? 16385 : 3);
    fail_unless_equals_int (rig_push (rig, 1), GST_FLOW_NOT_NEGOTIATED);

    g_autoptr (GstMessage) warning =
        gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING);
    g_autoptr (GError) error = NULL;

    fail_unless (warning != NULL);
    gst_message_parse_warning (warning, &error, NULL);
    fail_unless (strstr (error->message, "16384"), "%s", error->message);
    rig_stop (rig, GST_STATE_READY);
    gst_video_info_set_format (&rig->info, GST_VIDEO_FORMAT_GRAY8, 8, 8);
  }
  rig_free (rig);
}
GST_END_TEST;

static gboolean
offers (const gchar *text)
{
  g_autoptr (GstElement) element = gst_element_factory_make ("clstats", NULL);
  g_autoptr (GstCaps) offered =
      gst_pad_query_caps (element->sinkpads->data, NULL);
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  return gst_caps_can_intersect (offered, caps);
}

/* In front of GStreamer's: one format gets a flag from a later release. */
const GstVideoFormatInfo *
gst_video_format_get_info (GstVideoFormat format)
{
  static _Thread_local GstVideoFormatInfo flagged;
  const GstVideoFormatInfo *(*real) (GstVideoFormat) =
      dlsym (RTLD_NEXT, "gst_video_format_get_info");

  if (format != GST_VIDEO_FORMAT_RGBA64_LE)
    return real (format);
  flagged = *real (format);
  flagged.flags |= 1 << 20;
  return &flagged;
}

GST_START_TEST (templates_offer_only_what_works)
{
  fail_unless (
      offers ("video/x-raw,format=BGRA64_LE,width=16384,height=16384"));
  fail_if (offers ("video/x-raw,format=RGBA64_LE"));
  fail_if (offers ("video/x-raw(ANY),width=16385"));
  fail_if (offers ("video/x-raw(ANY),height=16385"));
}
GST_END_TEST;

/* In front of GLib's, so that staging uses threads on a small machine too. */
guint
g_get_num_processors (void)
{
  return 16;
}

GST_START_TEST (two_streams_stage_large_frames_at_once)
{
  const Variant *variant = variant_select (1);
  Rig *rigs[] = { rig_new (variant, 4), rig_new (variant, 4) };

  for (guint i = 0; i < G_N_ELEMENTS (rigs); i++) {
    gst_video_info_set_format (
        &rigs[i]->info, GST_VIDEO_FORMAT_I420, 2048, 1082 + 400 * i);
    rig_start (rigs[i]);
  }
  for (guint i = 0; i < G_N_ELEMENTS (rigs); i++)
    rig_feed (rigs[i], 100 * i, 6);
  for (guint i = 0; i < G_N_ELEMENTS (rigs); i++) {
    rig_expect_frames (rigs[i], 100 * i, 6);
    rig_free (rigs[i]);
  }
}
GST_END_TEST;

static Suite *
buffers_suite (void)
{
  Suite *suite = suite_create ("buffers");
  TCase *tcase = tcase_create ("buffers");

  suite_add_tcase (suite, tcase);
  variant_add_test (tcase, odd_layouts_give_the_right_pixels);
  variant_add_test (tcase, plane_across_memories_gives_the_right_pixels);
  variant_add_test (tcase, short_buffers_are_refused);
  variant_add_test (tcase, lying_metas_are_refused);
  variant_add_test (tcase, meta_larger_than_the_caps);
  variant_add_test (tcase, sides_end_at_16384);
  tcase_add_test (tcase, templates_offer_only_what_works);
  tcase_add_test (tcase, two_streams_stage_large_frames_at_once);
  return suite;
}

GST_CHECK_MAIN (buffers);
