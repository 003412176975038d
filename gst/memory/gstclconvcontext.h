/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sharing a device through GstContext. Call with no lock held. */

#pragma once

#include "runtime/gstclconvdevice.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* Its field "device" holds a GstClconvDevice. */
#define GST_CLCONV_CONTEXT_TYPE "gst.clconv.device"

/* The device that @selector names or, for auto, the one that @element's
 * neighbours or its application already use. The caller owns it. */
GstClconvDevice *gst_clconv_context_open_device (
    GstElement *element, const gchar *selector, GError **error);

/* Answers @query if it asks for our context and @device is not NULL. */
gboolean gst_clconv_context_answer (GstQuery *query, GstClconvDevice *device);

G_END_DECLS
