/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clconvolve: applies a convolution to each frame. */

#pragma once

#include "base/gstclconvbase.h"

G_BEGIN_DECLS

#define GST_TYPE_CLCONVOLVE (gst_clconvolve_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClconvolve, gst_clconvolve, GST, CLCONVOLVE, GstClconvBase)

GST_ELEMENT_REGISTER_DECLARE (clconvolve);

G_END_DECLS
