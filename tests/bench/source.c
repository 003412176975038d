/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "source.h"

#include <gst/base/gstpushsrc.h>

#define FEED_KEY "bench-feed"

typedef struct {
  const BenchWorkload *workload;
  guint64 frames;
  gint marking; /* atomic */
  GstBuffer *pageable[BENCH_BUFFERS];
} Feed;

G_DECLARE_FINAL_TYPE (BenchSource, bench_source, BENCH, SOURCE, GstPushSrc)

struct _BenchSource {
  GstPushSrc parent;
  Feed *feed;
};

G_DEFINE_TYPE (BenchSource, bench_source, GST_TYPE_PUSH_SRC)

static void
free_feed (gpointer data)
{
  Feed *feed = data;

  for (gint i = 0; i < BENCH_BUFFERS; i++)
    gst_clear_buffer (&feed->pageable[i]);
  g_free (feed);
}

static Feed *
attach_feed (GstElement *source, const BenchWorkload *workload)
{
  Feed *feed = g_new0 (Feed, 1);

  feed->workload = workload;
  g_object_set_data_full (G_OBJECT (source), FEED_KEY, feed, free_feed);
  return feed;
}

static void
stamp (Feed *feed, GstBuffer *buffer, gint picture, gboolean marked)
{
  GST_BUFFER_DURATION (buffer) = GST_SECOND / feed->workload->info.fps_n;
  GST_BUFFER_PTS (buffer) = feed->frames * GST_BUFFER_DURATION (buffer);
  GST_BUFFER_OFFSET (buffer) = picture;
  GST_BUFFER_OFFSET_END (buffer) = feed->frames++;
  if (marked)
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_MARKER);
}

static GstFlowReturn
bench_source_fill (GstPushSrc *source, GstBuffer *buffer)
{
  Feed *feed = BENCH_SOURCE (source)->feed;
  const BenchWorkload *workload = feed->workload;
  gboolean marking = g_atomic_int_get (&feed->marking);
  GstMiniObject *memory = GST_MINI_OBJECT (gst_buffer_peek_memory (buffer, 0));
  GQuark held = g_quark_from_static_string ("bench-picture");
  gint picture = GPOINTER_TO_INT (gst_mini_object_get_qdata (memory, held)) - 1;
  GstMapInfo map;

  /* Mapped every time, as by any real producer. */
  if (!gst_buffer_map (buffer, &map, GST_MAP_WRITE))
    return GST_FLOW_ERROR;
  if (picture < 0 || marking) {
    picture = feed->frames % BENCH_PICTURES;
    memcpy (map.data, workload->pictures[picture],
        MIN (map.size, workload->info.size));
    gst_mini_object_set_qdata (
        memory, held, GINT_TO_POINTER (picture + 1), NULL);
  }
  gst_buffer_unmap (buffer, &map);
  stamp (feed, buffer, picture, marking);
  return GST_FLOW_OK;
}

static GstCaps *
bench_source_get_caps (GstBaseSrc *source, GstCaps *filter)
{
  const Feed *feed = BENCH_SOURCE (source)->feed;
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&feed->workload->info);

  return filter ? gst_caps_intersect (filter, caps) : g_steal_pointer (&caps);
}

static void
bench_source_get_times (GstBaseSrc *source, GstBuffer *buffer,
    GstClockTime *start, GstClockTime *end)
{
  if (gst_base_src_is_live (source))
    *start = GST_BUFFER_PTS (buffer);
}

static void
bench_source_class_init (BenchSourceClass *klass)
{
  static GstStaticPadTemplate template = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw"));

  gst_element_class_add_static_pad_template (
      GST_ELEMENT_CLASS (klass), &template);
  GST_BASE_SRC_CLASS (klass)->get_caps = bench_source_get_caps;
  GST_BASE_SRC_CLASS (klass)->get_times = bench_source_get_times;
  GST_PUSH_SRC_CLASS (klass)->fill = bench_source_fill;
}

static void
bench_source_init (BenchSource *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

GstElement *
bench_source_new (const BenchWorkload *workload, gboolean live)
{
  GstElement *source = g_object_new (bench_source_get_type (), NULL);

  BENCH_SOURCE (source)->feed = attach_feed (source, workload);
  gst_base_src_set_live (GST_BASE_SRC (source), live);
  gst_base_src_set_blocksize (GST_BASE_SRC (source), workload->info.size);
  return source;
}

static void
push_pageable (GstElement *appsrc, guint length, Feed *feed)
{
  gint index = feed->frames % BENCH_BUFFERS;
  g_autoptr (GstBuffer) buffer = gst_buffer_copy (feed->pageable[index]);
  GstFlowReturn flow;

  stamp (
      feed, buffer, index % BENCH_PICTURES, g_atomic_int_get (&feed->marking));
  g_signal_emit_by_name (appsrc, "push-buffer", buffer, &flow);
}

GstElement *
bench_source_new_pageable (const BenchWorkload *workload)
{
  GstElement *appsrc = gst_element_factory_make ("appsrc", NULL);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&workload->info);

  if (!appsrc)
    return NULL;

  Feed *feed = attach_feed (appsrc, workload);

  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    feed->pageable[i] = gst_buffer_new_memdup (
        workload->pictures[i % BENCH_PICTURES], workload->info.size);
  }
  g_object_set (appsrc, "caps", caps, "format", GST_FORMAT_TIME, NULL);
  g_signal_connect (appsrc, "need-data", G_CALLBACK (push_pageable), feed);
  return appsrc;
}

void
bench_source_start_marking (GstElement *source)
{
  Feed *feed = g_object_get_data (G_OBJECT (source), FEED_KEY);

  g_atomic_int_set (&feed->marking, TRUE);
}
