/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Debug lines from the layers that do not know GStreamer. They go to a hook,
 * which the plugin points at its debug categories. Any thread may log. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  GST_CLCONV_TOPIC_DEVICE, /* which one, and why */
  GST_CLCONV_TOPIC_BUILD,  /* each program, and its time */
  GST_CLCONV_TOPIC_METHOD, /* each plane's, and every fall-back */
  GST_CLCONV_N_TOPICS,
} GstClconvTopic;

typedef void (*GstClconvDebugHook) (GstClconvTopic topic, gboolean warning,
    const gchar *file, const gchar *function, gint line, const gchar *format,
    ...) G_GNUC_PRINTF (6, 7);

/* NULL drops the lines. Set it before a device is opened. */
extern GstClconvDebugHook gst_clconv_debug_hook;

#define GST_CLCONV_SAY(topic, warning, ...) \
  (gst_clconv_debug_hook \
          ? gst_clconv_debug_hook (GST_CLCONV_TOPIC_##topic, warning, \
                __FILE__, G_STRFUNC, __LINE__, __VA_ARGS__) \
          : (void) 0)
#define GST_CLCONV_INFO(topic, ...) GST_CLCONV_SAY (topic, FALSE, __VA_ARGS__)
#define GST_CLCONV_WARNING(topic, ...) GST_CLCONV_SAY (topic, TRUE, __VA_ARGS__)

G_END_DECLS
