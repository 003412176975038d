/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From GStreamer's video formats to layouts. Any thread may call. */

#pragma once

#include "ops/gstclconvlayout.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

/* This folder's, which the plugin sets up. */
GST_DEBUG_CATEGORY_EXTERN (gst_clconv_memory_debug);

gboolean gst_clconv_format_is_supported (GstVideoFormat format);

/* Fails for an unsupported format. */
gboolean gst_clconv_format_get_layout (
    const GstVideoInfo *info, GstClconvLayout *layout, GError **error);

/* Interlaced 4:2:0 with an odd number of chroma rows has one more in
 * GStreamer's default layout, which converters read for the last line. Gives it
 * the nearest row of its field, in the frame at @data. */
void gst_clconv_format_fill_spare_rows (
    const GstVideoInfo *info, const GstClconvLayout *layout, guint8 *data);

G_END_DECLS
