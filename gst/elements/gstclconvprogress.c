/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/gstclconvprogress.h"

void
gst_clconv_progress_reset (
    GstClconvProgress *progress, GstBaseTransform *element)
{
  GST_OBJECT_LOCK (element);
  *progress = (GstClconvProgress){ .position = GST_CLOCK_TIME_NONE,
    .earliest = GST_CLOCK_TIME_NONE,
    .proportion = 1 };
  GST_OBJECT_UNLOCK (element);
}

void
gst_clconv_progress_take_qos (
    GstClconvProgress *progress, GstBaseTransform *element, GstEvent *event)
{
  GstClockTime timestamp;
  GstClockTimeDiff lateness;

  GST_OBJECT_LOCK (element);
  gst_event_parse_qos (
      event, NULL, &progress->proportion, &lateness, &timestamp);
  progress->earliest = GST_CLOCK_TIME_IS_VALID (timestamp)
      ? timestamp + lateness
      : GST_CLOCK_TIME_NONE;
  GST_OBJECT_UNLOCK (element);
}

gboolean
gst_clconv_progress_admit (GstClconvProgress *progress,
    GstBaseTransform *element, GstBuffer *buffer, gboolean *discont)
{
  const GstSegment *segment = &element->segment;
  GstClockTime pts = GST_BUFFER_PTS (buffer), running = GST_CLOCK_TIME_NONE;

  if (segment->format == GST_FORMAT_TIME &&
      gst_base_transform_is_qos_enabled (element))
    running = gst_segment_to_running_time (segment, GST_FORMAT_TIME, pts);

  GST_OBJECT_LOCK (element);
  gboolean late = GST_CLOCK_TIME_IS_VALID (running) &&
      GST_CLOCK_TIME_IS_VALID (progress->earliest) &&
      running <= progress->earliest;

  *discont = progress->discont;
  progress->discont = late;
  progress->dropped += late;
  progress->processed += !late;

  GstClconvProgress now = *progress;
  GST_OBJECT_UNLOCK (element);

  if (!late)
    return TRUE;

  GstMessage *message = gst_message_new_qos (GST_OBJECT (element), FALSE,
      running, gst_segment_to_stream_time (segment, GST_FORMAT_TIME, pts), pts,
      GST_BUFFER_DURATION (buffer));

  gst_message_set_qos_values (
      message, GST_CLOCK_DIFF (running, now.earliest), now.proportion, 1000000);
  gst_message_set_qos_stats (
      message, GST_FORMAT_BUFFERS, now.processed, now.dropped);
  gst_element_post_message (GST_ELEMENT (element), message);
  return FALSE;
}

void
gst_clconv_progress_set_position (GstClconvProgress *progress,
    GstBaseTransform *element, GstClockTime position)
{
  GST_OBJECT_LOCK (element);
  progress->position = position;
  GST_OBJECT_UNLOCK (element);
}

gboolean
gst_clconv_progress_answer (
    GstClconvProgress *progress, GstBaseTransform *element, GstQuery *query)
{
  GstFormat format;

  GST_OBJECT_LOCK (element);
  GstClockTime position = progress->position;
  GST_OBJECT_UNLOCK (element);

  gst_query_parse_position (query, &format, NULL);
  if (format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID (position))
    return FALSE;
  gst_query_set_position (query, format, (gint64) position);
  return TRUE;
}
