/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Registration only: no OpenCL call is made before an element leaves NULL. */

#include "elements/convolve/gstclconvolve.h"
#include "base/gstclconvmaskmeta.h"
#include "base/gstclconvstatsmeta.h"
#include "elements/mask/gstclmask.h"
#include "elements/stats/gstclstats.h"

static GstDebugCategory *categories[GST_CLCONV_N_TOPICS];

static void
log_line (GstClconvTopic topic, gboolean warning, const gchar *file,
    const gchar *function, gint line, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  gst_debug_log_valist (categories[topic],
      warning ? GST_LEVEL_WARNING : GST_LEVEL_INFO, file, function, line, NULL,
      format, args);
  va_end (args);
}

/* GStreamer prints an object as NULL unless it can become a string. */
static void
device_to_string (const GValue *value, GValue *string)
{
  const GstClconvDevice *device = g_value_get_object (value);

  g_value_set_string (string, device ? device->info.name : NULL);
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (categories[GST_CLCONV_TOPIC_DEVICE], "clconvdevice",
      0, "which OpenCL device is used, and why");
  GST_DEBUG_CATEGORY_INIT (categories[GST_CLCONV_TOPIC_BUILD], "clconvbuild", 0,
      "each program that is built, and its time");
  GST_DEBUG_CATEGORY_INIT (categories[GST_CLCONV_TOPIC_METHOD], "clconvmethod",
      0, "each plane's method, and every fall-back");
  GST_DEBUG_CATEGORY_INIT (
      gst_clconv_memory_debug, "clconvmemory", 0, "how frames move, and why");
  gst_clconv_debug_hook = log_line;

  g_value_register_transform_func (
      GST_TYPE_CLCONV_DEVICE, G_TYPE_STRING, device_to_string);
  gst_clconv_mask_meta_register ();
  gst_clconv_stats_meta_register ();
  return GST_ELEMENT_REGISTER (clconvolve, plugin) &&
      GST_ELEMENT_REGISTER (clstats, plugin) &&
      GST_ELEMENT_REGISTER (clmask, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, clconv,
    "Video convolution and statistics with OpenCL", plugin_init, VERSION,
    "LGPL", PACKAGE, PACKAGE_ORIGIN)
