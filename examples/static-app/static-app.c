/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Blurs a video with the plugin linked in: no libgstclconv.so is needed.
 * Registering the plugin gives all of clconvolve, clmask and clstats.
 *
 *   static-app INPUT OUTPUT.y4m */

#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE (clconv);

static void
set_location (GstElement *pipeline, const gchar *name, const gchar *path)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);

  g_object_set (element, "location", path, NULL);
}

static void
blur (const gchar *input, const gchar *output, GError **error)
{
  g_autoptr (GstElement) pipeline = gst_parse_launch_full (
      "filesrc name=input ! decodebin ! clconvolve sigma=4 ! videoconvert ! "
      "y4menc ! filesink name=output",
      NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (!pipeline)
    return;
  set_location (pipeline, "input", input);
  set_location (pipeline, "output", output);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
    gst_message_parse_error (end, error, NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER (clconv);

  if (argc != 3) {
    g_printerr ("usage: %s INPUT OUTPUT.y4m\n", argv[0]);
    return 2;
  }
  blur (argv[1], argv[2], &error);
  if (error)
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
