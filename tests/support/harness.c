/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/harness.h"

#include <math.h>

/* Room for a cold program build on a loaded machine. */
#define PATIENCE (200 * G_TIME_SPAN_SECOND)
/* Check refuses messages of several kilobytes. */
#define LONGEST_SETTINGS 700

GstHarness *
test_harness_new_with_element (GstElement *element, const GstVideoInfo *info)
{
  g_autoptr (GstBus) bus = gst_bus_new ();

  gst_object_ref_sink (element);
  gst_element_set_bus (element, bus);

  GstHarness *harness = gst_harness_new_with_element (element, "sink", "src");

  gst_object_unref (element);
  gst_harness_play (harness);
  if (info)
    test_harness_set_info (harness, info);
  return harness;
}

GstHarness *
test_harness_new (
    const gchar *factory, const gchar *settings, const GstVideoInfo *info)
{
  GstElement *element = gst_element_factory_make (factory, NULL);

  fail_unless (element != NULL, "no element %s", factory);
  test_element_set (element, settings);
  return test_harness_new_with_element (element, info);
}

void
test_harness_free (GstHarness *harness)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);

  /* Queued messages hold the element, which holds the bus. */
  gst_bus_set_flushing (bus, TRUE);
  gst_harness_teardown (harness);
}

void
test_harness_set_info (GstHarness *harness, const GstVideoInfo *info)
{
  gst_harness_set_src_caps (harness, gst_video_info_to_caps (info));
}

GstMessage *
test_harness_pop_message (GstHarness *harness, GstMessageType types)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);

  return gst_bus_pop_filtered (bus, types);
}

GstBuffer *
test_harness_process (GstHarness *harness, GstBuffer *buffer)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE;
  GstFlowReturn flow = gst_harness_push (harness, buffer);

  while (flow == GST_FLOW_OK && g_get_monotonic_time () < deadline) {
    GstBuffer *out = gst_harness_try_pull (harness);

    if (out)
      return out;
    g_usleep (200);
  }

  g_autoptr (GstMessage) message =
      test_harness_pop_message (harness, GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;
  g_autofree gchar *debug = NULL;

  if (message)
    gst_message_parse_error (message, &error, &debug);
  fail ("no frame came out (%s): %.1000s %.1000s", gst_flow_get_name (flow),
      error ? error->message : "no error was posted", debug ? debug : "");
  return NULL;
}

RefPicture *
test_harness_filter (
    GstHarness *harness, const GstVideoInfo *info, const RefPicture *in)
{
  g_autoptr (GstBuffer) out =
      test_harness_process (harness, test_buffer_new (info, in));

  return test_buffer_read (info, out);
}

const GstStructure *
test_buffer_get_stats (GstBuffer *buffer)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, "GstClconvStatsMeta");

  return meta ? gst_custom_meta_get_structure (meta) : NULL;
}

gchar *
test_describe (const GstVideoInfo *info, const gchar *settings)
{
  const gchar *family = g_getenv ("GST_CLCONV_KERNELS");

  return g_strdup_printf ("%s %dx%d %s, %s range, stride %d, offset %d, "
                          "%s kernels: %.*s",
      GST_VIDEO_INFO_NAME (info), info->width, info->height,
      gst_video_interlace_mode_to_string (info->interlace_mode),
      info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255 ? "full"
                                                             : "limited",
      info->stride[0], (gint) info->offset[0], family ? family : "default",
      LONGEST_SETTINGS, settings);
}

void
test_assert_picture (const RefPicture *actual, const RefPicture *expected,
    gdouble tolerance, const gchar *what)
{
  g_autofree gchar *problem =
      test_picture_compare (actual, expected, tolerance);

  fail_if (problem != NULL, "%s: %s", what, problem);
}

void
test_assert_filtered (const GstVideoInfo *info, GstBuffer *buffer,
    const RefPicture *in, const gchar *settings)
{
  g_autoptr (RefFilter) filter = test_filter_new (settings);
  g_autoptr (RefPicture) expected = ref_filter_apply (filter, in);
  g_autoptr (RefPicture) actual = test_buffer_read (info, buffer);
  g_autofree gchar *what = test_describe (info, settings);

  test_assert_picture (actual, expected, test_tolerance (in->depth), what);
}

/* Equal but for the rounding of a few double operations. */
static void
assert_field (const GstStructure *stats, const gchar *prefix,
    const gchar *suffix, GType type, gdouble expected, const gchar *what)
{
  g_autofree gchar *name = g_strdup_printf ("%s-%s", prefix, suffix);
  const GValue *value = gst_structure_get_value (stats, name);

  fail_unless (value && G_VALUE_HOLDS (value, type), "%s: no %s of type %s",
      what, name, g_type_name (type));

  gdouble actual = type == G_TYPE_UINT ? g_value_get_uint (value)
                                       : g_value_get_double (value);

  fail_unless (fabs (actual - expected) <= 1e-12 * expected,
      "%s: %s is %.17g, not %.17g", what, name, actual, expected);
}

void
test_assert_moments (
    const GstStructure *stats, const RefPicture *picture, const gchar *what)
{
  gdouble peak = (1 << picture->depth) - 1;

  fail_unless (stats != NULL, "%s: no statistics", what);
  for (gint c = 0; c < picture->n_components; c++) {
    const gchar name[] = { picture->components[c].name, '\0' };
    RefMoments exact = ref_moments (picture->components[c].plane);

    assert_field (stats, name, "min", G_TYPE_UINT, exact.min, what);
    assert_field (stats, name, "max", G_TYPE_UINT, exact.max, what);
    assert_field (stats, name, "mean", G_TYPE_DOUBLE, exact.mean, what);
    assert_field (stats, name, "variance", G_TYPE_DOUBLE, exact.variance, what);
    if (name[0] == 'y') {
      assert_field (
          stats, "luma", "average", G_TYPE_DOUBLE, exact.mean / peak, what);
      assert_field (stats, "luma", "variance", G_TYPE_DOUBLE,
          exact.variance / (peak * peak), what);
    }
  }
}
