/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "line.h"

#include <unistd.h>

/* Lossless, and it holds on to 40 frames. */
#define ENCODER "x264enc pass=quant quantizer=0 rc-lookahead=40 bframes=0"

gboolean
line_has_elements (const gchar *names)
{
  g_auto (GStrv) list = g_strsplit (names, " ", 0);

  for (gchar **name = list; *name; name++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (*name);

    if (!factory) {
      g_print ("SKIP: there is no element %s\n", *name);
      return FALSE;
    }
  }
  return TRUE;
}

static GstVideoInfo
pad_info (GstPad *pad)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo info;

  /* A pad that is being stopped has already lost its caps. */
  gst_video_info_init (&info);
  if (caps)
    gst_video_info_from_caps (&info, caps);
  return info;
}

static GstPadProbeReturn
draw (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  const Line *line = data;
  GstVideoInfo info = pad_info (pad);
  GstBuffer *buffer = gst_buffer_make_writable (probe->data);

  probe->data = buffer;
  if (info.size > 0)
    numbered_draw (&info, buffer, numbered_from_time (GST_BUFFER_PTS (buffer)),
        line->left, line->top);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
check (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Line *line = data;

  if (GST_IS_BUFFER (probe->data)) {
    GstVideoInfo info = pad_info (pad);

    if (info.size == 0)
      return GST_PAD_PROBE_OK;
    assert_numbered (
        &info, probe->data, line->expected, line->shift, line->measured);
    g_atomic_int_set (&line->last, line->expected);
    line->expected++;
    g_atomic_int_inc (&line->checked);
  } else if (GST_EVENT_TYPE (probe->data) == GST_EVENT_SEGMENT) {
    const GstSegment *segment;

    gst_event_parse_segment (probe->data, &segment);
    line->expected = numbered_from_time (segment->start) + line->first;
  }
  return GST_PAD_PROBE_OK;
}

void
line_check_at (Line *line, GstElement *element)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");

  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, check,
      line, NULL);
}

Line *
line_new (gint shift, const gchar *format, ...)
{
  g_autoptr (GError) error = NULL;
  Line *line = g_new0 (Line, 1);
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *description = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  line->pipeline = gst_parse_launch (description, &error);
  fail_if (error != NULL, "%s: %s", description, error ? error->message : "");
  line->shift = shift;
  line->measured = TRUE;
  line->last = -1;

  if (line_get (line, "draw")) {
    g_autoptr (GstPad) pad =
        gst_element_get_static_pad (line_get (line, "draw"), "src");

    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, draw, line, NULL);
  }
  if (line_get (line, "check"))
    line_check_at (line, line_get (line, "check"));
  return line;
}

void
line_free (Line *line)
{
  line_set_state (line, GST_STATE_NULL);
  gst_object_unref (line->pipeline);
  g_free (line);
}

GstElement *
line_get (Line *line, const gchar *name)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (line->pipeline), name);

  return element;
}

gboolean
line_poll (Line *line, GstMessageType type, GstClockTime timeout)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (line->pipeline), timeout, type | GST_MESSAGE_ERROR);

  if (message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    fail ("%s: %s", GST_MESSAGE_SRC_NAME (message), describe_error (message));
  return message != NULL;
}

void
line_set_state (Line *line, GstState state)
{
  if (gst_element_set_state (line->pipeline, state) ==
          GST_STATE_CHANGE_FAILURE ||
      gst_element_get_state (line->pipeline, NULL, NULL,
          PATIENCE * GST_USECOND) != GST_STATE_CHANGE_SUCCESS) {
    line_poll (line, GST_MESSAGE_ERROR, 0);
    fail ("the pipeline did not reach %s", gst_element_state_get_name (state));
  }
}

void
line_wait (Line *line, GstMessageType type)
{
  fail_unless (line_poll (line, type, PATIENCE * GST_USECOND),
      "no %s message came", gst_message_type_get_name (type));
}

void
line_run (Line *line, gint count)
{
  line_set_state (line, GST_STATE_PLAYING);
  line_wait (line, GST_MESSAGE_EOS);
  fail_unless_equals_int (g_atomic_int_get (&line->checked), count);
  line_free (line);
}

gchar *
line_write_clip (const gchar *filter, gint count)
{
  gchar *path = NULL;

  close (g_file_open_tmp ("clconv-XXXXXX.mkv", &path, NULL));
  /* A size that the decoder has to pad. */
  line_run (line_new (0,
                LINE_SOURCE
                " num-buffers=%d ! video/x-raw,format=I420,width=90,height=50,"
                "framerate=25/1 ! %s ! " ENCODER " ! matroskamux "
                "offset-to-zero=true ! filesink location=\"%s\"",
                count, filter, path),
      0);
  return path;
}

gboolean
line_has_codecs (void)
{
  return line_has_elements ("x264enc avdec_h264 matroskamux playbin");
}
