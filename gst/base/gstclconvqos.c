/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvqos.h"

void
gst_clconv_qos_reset (GstClconvQos *qos, GstBaseTransform *element)
{
  GST_OBJECT_LOCK (element);
  *qos = (GstClconvQos){ .position = GST_CLOCK_TIME_NONE,
    .earliest = GST_CLOCK_TIME_NONE,
    .proportion = 1 };
  GST_OBJECT_UNLOCK (element);
}

void
gst_clconv_qos_take_event (
    GstClconvQos *qos, GstBaseTransform *element, GstEvent *event)
{
  GstClockTime timestamp;
  GstClockTimeDiff lateness;

  GST_OBJECT_LOCK (element);
  gst_event_parse_qos (event, NULL, &qos->proportion, &lateness, &timestamp);
  qos->earliest = GST_CLOCK_TIME_IS_VALID (timestamp) ? timestamp + lateness
                                                      : GST_CLOCK_TIME_NONE;
  GST_OBJECT_UNLOCK (element);
}

gboolean
gst_clconv_qos_admit (GstClconvQos *qos, GstBaseTransform *element,
    GstBuffer *buffer, gboolean *discont)
{
  const GstSegment *segment = &element->segment;
  GstClockTime pts = GST_BUFFER_PTS (buffer), running = GST_CLOCK_TIME_NONE;

  if (segment->format == GST_FORMAT_TIME &&
      gst_base_transform_is_qos_enabled (element))
    running = gst_segment_to_running_time (segment, GST_FORMAT_TIME, pts);

  GST_OBJECT_LOCK (element);
  gboolean late = GST_CLOCK_TIME_IS_VALID (running) &&
      GST_CLOCK_TIME_IS_VALID (qos->earliest) && running <= qos->earliest;

  *discont = qos->discont;
  qos->discont = late;
  qos->dropped += late;
  qos->processed += !late;

  GstClconvQos now = *qos;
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
gst_clconv_qos_set_position (
    GstClconvQos *qos, GstBaseTransform *element, GstClockTime position)
{
  GST_OBJECT_LOCK (element);
  qos->position = position;
  GST_OBJECT_UNLOCK (element);
}

gboolean
gst_clconv_qos_answer_position (
    GstClconvQos *qos, GstBaseTransform *element, GstQuery *query)
{
  GstFormat format;

  GST_OBJECT_LOCK (element);
  GstClockTime position = qos->position;
  GST_OBJECT_UNLOCK (element);

  gst_query_parse_position (query, &format, NULL);
  if (format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID (position))
    return FALSE;
  gst_query_set_position (query, format, (gint64) position);
  return TRUE;
}
