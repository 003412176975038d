/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From GStreamer's video formats to layouts. Any thread may call. */

#pragma once

#include "ops/gstclconvlayout.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

gboolean gst_clconv_format_is_supported (GstVideoFormat format);

/* Fails for an unsupported format, and for a frame that is too large. */
gboolean gst_clconv_format_get_layout (
    const GstVideoInfo *info, GstClconvLayout *layout, GError **error);

G_END_DECLS
