/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns pictures of any raw format into masks: their luma over black, in full
 * range. One thread at a time may call. */

#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

typedef struct _GstClconvMatte GstClconvMatte;

GstClconvMatte *gst_clconv_matte_new (const GstCaps *caps, GError **error);
void gst_clconv_matte_free (GstClconvMatte *matte);

/* The caller owns the mask, which shares nothing with @picture. */
GstSample *gst_clconv_matte_convert (
    GstClconvMatte *matte, GstBuffer *picture, GError **error);

G_END_DECLS
