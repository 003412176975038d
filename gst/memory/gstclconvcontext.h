/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sharing a device through GstContext. Call with no lock held. */

#pragma once

#include "runtime/gstclconvdevice.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* Its field "device" holds a GstClconvDevice. */
#define GST_CLCONV_CONTEXT_TYPE "gst.clconv.device"

/* The device that @selector names. For auto, it is the one that a neighbour of
 * @element names, or else the one that the pipeline or the application already
 * uses. Only such a neighbour overrides @current, which may be NULL. The caller
 * owns the result. */
GstClconvDevice *gst_clconv_context_open_device (GstElement *element,
    const gchar *selector, GstClconvDevice *current, GError **error);

/* Answers @query, if it can, for an element whose open @device may be NULL. */
gboolean gst_clconv_context_answer (
    GstQuery *query, const gchar *selector, GstClconvDevice *device);

G_END_DECLS
