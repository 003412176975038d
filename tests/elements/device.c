/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Choosing and sharing a device. No test assumes what kind the machine has. */

#include "elements/suite.h"

#include <glib/gstdio.h>

#define CONTEXT_TYPE "gst.clconv.device"
#define SOURCE \
  "videotestsrc num-buffers=2 ! video/x-raw,format=GRAY8,width=32,height=16"

/* The name of the device that filtered a stream, or NULL and the error. */
static gchar *
run_on (const gchar *device, gchar **error)
{
  GstElement *pipeline =
      pipeline_new (SOURCE " ! clconvolve name=it ! fakesink");
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "it");
  gchar *name = NULL;

  g_object_set (element, "device", device, NULL);
  *error = pipeline_play (pipeline);
  if (!*error)
    g_object_get (element, "device-name", &name, NULL);
  pipeline_free (pipeline);
  return name;
}

static gchar *
name_of (const gchar *device)
{
  g_autofree gchar *error = NULL;
  gchar *name = run_on (device, &error);

  fail_unless (name && *name, "device=%s: %s", device, error);
  return name;
}

static void
expect_refusal (const gchar *device, const gchar *mentioning)
{
  g_autofree gchar *error = NULL;
  g_autofree gchar *name = run_on (device, &error);

  fail_unless (error && strstr (error, mentioning), "device=%s: %s", device,
      error ? error : name);
}

GST_START_TEST (test_device_choice)
{
  g_unsetenv ("GST_CLCONV_DEVICE");

  g_autofree gchar *no_gpu = NULL;
  g_autofree gchar *gpu = run_on ("gpu", &no_gpu);
  g_autofree gchar *best = gpu ? g_strdup (gpu) : name_of ("cpu");
  g_autofree gchar *automatic = name_of ("auto");
  g_autofree gchar *zeroth = name_of ("0");
  g_autofree gchar *by_part = name_of (zeroth + 1);

  fail_unless_equals_string (automatic, best);
  fail_unless_equals_string (by_part, zeroth);
  fail_unless (gpu || strstr (no_gpu, zeroth), "%s", no_gpu);
  expect_refusal ("no such device", zeroth);
  expect_refusal ("4096", zeroth);

  g_setenv ("GST_CLCONV_DEVICE", "no such device", TRUE);
  expect_refusal ("auto", zeroth);
  g_free (name_of ("0"));
}
GST_END_TEST;

GST_START_TEST (test_device_is_announced)
{
  GstHarness *harness = test_harness_new ("clconvolve", "", NULL);
  g_autoptr (GstMessage) info =
      test_harness_pop_message (harness, GST_MESSAGE_INFO);
  g_autofree gchar *name = NULL;

  g_object_get (harness->element, "device-name", &name, NULL);
  fail_unless (info && name);

  g_autofree gchar *text = message_text (info);

  fail_unless (strstr (text, name), "%s", text);
  test_harness_free (harness);
}
GST_END_TEST;

GST_START_TEST (test_no_device)
{
  g_autofree gchar *empty = g_dir_make_tmp ("clconv-XXXXXX", NULL);

  g_setenv ("OCL_ICD_VENDORS", empty, TRUE);
  g_unsetenv ("OCL_ICD_FILENAMES");
  expect_refusal ("auto", "nstall");
  g_rmdir (empty);
}
GST_END_TEST;

static GstBusSyncReply
keep_contexts (GstBus *bus, GstMessage *message, gpointer contexts)
{
  GstContext *context;

  if (message->type == GST_MESSAGE_HAVE_CONTEXT) {
    gst_message_parse_have_context (message, &context);
    g_ptr_array_add (contexts, context);
  }
  return GST_BUS_PASS;
}

/* The contexts that two elements made for themselves, given @context. */
static GPtrArray *
contexts_made (GstContext *context)
{
  GPtrArray *contexts =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mini_object_unref);
  GstElement *pipeline =
      pipeline_new (SOURCE " ! clconvolve ! queue ! clconvolve ! fakesink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_bus_set_sync_handler (bus, keep_contexts, contexts, NULL);
  if (context)
    gst_element_set_context (pipeline, context);
  pipeline_finish (pipeline);
  pipeline_free (pipeline);
  return contexts;
}

GST_START_TEST (test_context_is_shared)
{
  g_autoptr (GPtrArray) own = contexts_made (NULL);

  fail_unless_equals_int (own->len, 1);
  fail_unless (gst_context_has_context_type (own->pdata[0], CONTEXT_TYPE));

  g_autoptr (GPtrArray) borrowed = contexts_made (own->pdata[0]);

  fail_unless_equals_int (borrowed->len, 0);
}
GST_END_TEST;

/* The open device of the element called @name, which stays the element's. */
static gpointer
device_of (GstElement *pipeline, const gchar *name)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);
  g_autoptr (GstQuery) query = gst_query_new_context (CONTEXT_TYPE);
  GstContext *context;

  fail_unless (gst_pad_query (element->srcpads->data, query));
  gst_query_parse_context (query, &context);
  return g_value_get_object (
      gst_structure_get_value (gst_context_get_structure (context), "device"));
}

/* In each, a follows one, and b follows zero. */
GST_START_TEST (test_named_device_spreads)
{
  static const gchar *const layouts[] = {
    "fakesrc ! clstats name=a ! clstats name=one device=1 ! fakesink "
    "fakesrc ! clstats name=b ! clstats name=zero device=0 ! fakesink",
    "fakesrc ! clstats name=one device=1 ! clstats ! queue ! clstats name=a ! "
    "fakesink "
    "fakesrc ! clstats name=zero device=0 ! clstats name=b ! fakesink",
    "fakesrc ! clstats name=a ! tee name=t ! clstats ! fakesink "
    "t. ! clstats name=one device=1 ! clstats name=b ! clstats name=zero "
    "device=0 ! fakesink",
  };

  g_unsetenv ("GST_CLCONV_DEVICE");
  if (!have_two_devices ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++) {
    GstElement *pipeline = pipeline_new ("%s", layouts[i]);

    gst_element_set_state (pipeline, GST_STATE_READY);
    fail_if (device_of (pipeline, "one") == device_of (pipeline, "zero"));
    fail_unless (device_of (pipeline, "a") == device_of (pipeline, "one") &&
            device_of (pipeline, "b") == device_of (pipeline, "zero"),
        "%s", layouts[i]);
    pipeline_free (pipeline);
  }
}
GST_END_TEST;

GST_START_TEST (test_device_named_in_ready_spreads)
{
  g_unsetenv ("GST_CLCONV_DEVICE");
  if (!have_two_devices ())
    return;

  GstElement *pipeline =
      pipeline_new ("appsrc ! clstats name=a ! clstats "
                    "name=it device=0 ! clstats name=b ! fakesink");
  g_autoptr (GstElement) it = gst_bin_get_by_name (GST_BIN (pipeline), "it");

  gst_element_set_state (pipeline, GST_STATE_READY);

  g_autoptr (GObject) first = g_object_ref (device_of (pipeline, "it"));

  g_object_set (it, "device", "1", NULL);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  fail_if (device_of (pipeline, "it") == first);
  fail_unless (device_of (pipeline, "a") == device_of (pipeline, "it"));
  fail_unless (device_of (pipeline, "b") == device_of (pipeline, "it"));
  pipeline_free (pipeline);
}
GST_END_TEST;

void
add_device_tests (TCase *tcase)
{
  tcase_add_test (tcase, test_device_choice);
  tcase_add_test (tcase, test_device_is_announced);
  tcase_add_test (tcase, test_no_device);
  tcase_add_test (tcase, test_context_is_shared);
  tcase_add_test (tcase, test_named_device_spreads);
  tcase_add_test (tcase, test_device_named_in_ready_spreads);
}
