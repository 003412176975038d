/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/suite.h"

gboolean
have_elements (const gchar *const *names)
{
  for (; *names; names++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (*names);

    if (!factory) {
      g_print ("SKIP: no element %s\n", *names);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
have_two_devices (void)
{
  g_setenv ("POCL_DEVICES", "pthread pthread", TRUE);

  GstElement *probe = pipeline_new ("clconvolve device=1");
  gboolean opens = gst_element_set_state (probe, GST_STATE_READY) !=
      GST_STATE_CHANGE_FAILURE;

  if (!opens)
    g_print ("SKIP: only one device\n");
  pipeline_free (probe);
  return opens;
}

gchar *
message_text (GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree gchar *debug = NULL;

  gst_structure_get (gst_message_get_structure (message), "gerror",
      G_TYPE_ERROR, &error, "debug", G_TYPE_STRING, &debug, NULL);
  return g_strdup_printf (
      "%.1500s\n%.1500s", error->message, debug ? debug : "");
}

GstElement *
pipeline_new (const gchar *format, ...)
{
  g_autoptr (GError) error = NULL;
  va_list args;

  va_start (args, format);
  g_autofree gchar *description = g_strdup_vprintf (format, args);
  va_end (args);

  GstElement *pipeline = gst_parse_launch (description, &error);

  fail_if (error != NULL, "%s: %s", description, error ? error->message : "");
  return gst_object_ref_sink (pipeline);
}

gchar *
pipeline_play (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

  return message->type == GST_MESSAGE_ERROR ? message_text (message) : NULL;
}

void
pipeline_finish (GstElement *pipeline)
{
  g_autofree gchar *error = pipeline_play (pipeline);

  fail_if (error != NULL, "%s", error);
}

GstBuffer *
pipeline_pull (GstElement *pipeline, const gchar *name, GstVideoInfo *info)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), name);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstSample) sample = NULL;

  for (gboolean eos = FALSE; !sample && !eos;) {
    g_autoptr (GstMessage) error =
        gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);

    fail_if (error != NULL, "%s", error ? message_text (error) : "");
    g_signal_emit_by_name (sink, "try-pull-sample", GST_SECOND / 10, &sample);
    g_object_get (sink, "eos", &eos, NULL);
  }
  if (!sample)
    return NULL;
  fail_unless (gst_video_info_from_caps (info, gst_sample_get_caps (sample)));
  return gst_buffer_ref (gst_sample_get_buffer (sample));
}

void
pipeline_free (GstElement *pipeline)
{
  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_NULL),
      GST_STATE_CHANGE_SUCCESS);
  gst_object_unref (pipeline);
}

static Suite *
clconvolve_suite (void)
{
  static const struct {
    const gchar *name;
    void (*add_tests) (TCase *tcase);
  } subjects[] = {
    { "methods", add_method_tests },
    { "mma", add_mma_tests },
    { "rims", add_rims_tests },
    { "sweep-shapes", add_shape_tests },
    { "scratch", add_scratch_tests },
    { "sweep", add_sweep_tests },
    { "accuracy", add_accuracy_tests },
    { "blocks", add_blocks_tests },
    { "fixed", add_fixed_tests },
    { "filters", add_filter_tests },
    { "fft", add_fft_tests },
    { "hiding", add_hiding_tests },
    { "weights", add_weight_tests },
    { "video", add_video_tests },
    { "statistics", add_statistics_tests },
    { "control", add_control_tests },
    { "device", add_device_tests },
    { "memory", add_memory_tests },
    { "clips", add_clip_tests },
  };
  Suite *suite = suite_create ("clconvolve");

  for (gsize i = 0; i < G_N_ELEMENTS (subjects); i++) {
    TCase *tcase = tcase_create (subjects[i].name);

    suite_add_tcase (suite, tcase);
    tcase_set_timeout (tcase, 600);
    subjects[i].add_tests (tcase);
  }
  return suite;
}

GST_CHECK_MAIN (clconvolve);
