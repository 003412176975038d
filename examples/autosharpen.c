/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds a video at a chosen sharpness: reads each frame's statistics from an
 * appsink and steers the amount of the sharpen filter before it.
 *
 *   autosharpen TARGET [FILE]
 *
 * Without a file it sharpens a blurred test pattern. */

#include <gst/gst.h>
#include <math.h>

#define TEST_SOURCE \
  "videotestsrc pattern=pinwheel num-buffers=200 ! video/x-raw,format=I420 " \
  "! clconvolve sigma=2"
#define FILE_SOURCE "filesrc name=file ! decodebin ! videoconvert"
/* Short queues, so that a new amount shows in the statistics soon. */
#define STEERED_CHAIN \
  " ! clconvolve name=sharpen filter=sharpen amount=0 frames-in-flight=2 " \
  "! clstats post-messages=false frames-in-flight=2 " \
  "! appsink name=sink emit-signals=true sync=false"

/* Small enough not to overshoot while those frames are under way. */
#define GAIN 0.15
#define MAX_AMOUNT 4.0

typedef struct {
  GstElement *sharpen;
  gdouble target;
  gdouble amount;
} Steering;

static void
steer (Steering *steering, const GstStructure *stats)
{
  guint64 timestamp = GST_CLOCK_TIME_NONE;
  gdouble sharpness = 0;

  gst_structure_get (stats, "timestamp", G_TYPE_UINT64, &timestamp, "sharpness",
      G_TYPE_DOUBLE, &sharpness, NULL);

  /* A flat frame says nothing about focus. */
  if (sharpness > 0) {
    steering->amount += GAIN * log (steering->target / sharpness);
    steering->amount = CLAMP (steering->amount, 0, MAX_AMOUNT);
    g_object_set (steering->sharpen, "amount", steering->amount, NULL);
  }
  g_print ("%" GST_TIME_FORMAT " sharpness %.2f amount %.3f\n",
      GST_TIME_ARGS (timestamp), sharpness, steering->amount);
}

/* Runs in a streaming thread. */
static GstFlowReturn
on_new_sample (GstElement *sink, Steering *steering)
{
  g_autoptr (GstSample) sample = NULL;

  g_signal_emit_by_name (sink, "pull-sample", &sample);
  if (!sample)
    return GST_FLOW_FLUSHING;

  GstCustomMeta *meta = gst_buffer_get_custom_meta (
      gst_sample_get_buffer (sample), "GstClconvStatsMeta");

  if (meta)
    steer (steering, gst_custom_meta_get_structure (meta));
  return GST_FLOW_OK;
}

static void
print_event (const GstStructure *event)
{
  guint64 timestamp = GST_CLOCK_TIME_NONE;

  gst_structure_get_uint64 (event, "timestamp", &timestamp);
  g_print ("%" GST_TIME_FORMAT " %s\n", GST_TIME_ARGS (timestamp),
      gst_structure_get_string (event, "type"));
}

static gboolean
play (GstElement *pipeline, GError **error)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  gboolean ended = FALSE;

  /* A failure to start comes as an error message too. */
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (!ended && !*error) {
    g_autoptr (GstMessage) message =
        gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE,
            GST_MESSAGE_ELEMENT | GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
      gst_message_parse_error (message, error, NULL);
    else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
      ended = TRUE;
    else if (gst_message_has_name (message, "clconv-event"))
      print_event (gst_message_get_structure (message));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return ended;
}

static gboolean
autosharpen (gdouble target, const gchar *path, GError **error)
{
  g_autoptr (GstElement) pipeline = gst_parse_launch_full (
      path ? FILE_SOURCE STEERED_CHAIN : TEST_SOURCE STEERED_CHAIN, NULL,
      GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (!pipeline)
    return FALSE;

  GstBin *bin = GST_BIN (pipeline);
  g_autoptr (GstElement) sharpen = gst_bin_get_by_name (bin, "sharpen");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (bin, "sink");
  Steering steering = { .sharpen = sharpen, .target = target };

  if (path)
    gst_child_proxy_set (GST_CHILD_PROXY (bin), "file::location", path, NULL);
  g_signal_connect (sink, "new-sample", G_CALLBACK (on_new_sample), &steering);
  return play (pipeline, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);

  gdouble target = argc > 1 ? g_ascii_strtod (argv[1], NULL) : 0;

  if (argc > 3 || !(target > 0)) {
    g_printerr ("Usage: %s TARGET [FILE]\n"
                "TARGET is the sharpness to hold, above 0; try 100.\n",
        argv[0]);
    return 2;
  }
  if (!autosharpen (target, argv[2], &error)) {
    g_printerr ("%s\n", error->message);
    return 1;
  }
  return 0;
}
