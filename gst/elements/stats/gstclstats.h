/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clstats: measures frames, and finds black and frozen stretches. */

#pragma once

#include "base/gstclconvbase.h"

G_BEGIN_DECLS

#define GST_TYPE_CLSTATS (gst_clstats_get_type ())
G_DECLARE_FINAL_TYPE (GstClstats, gst_clstats, GST, CLSTATS, GstClconvBase)

GST_ELEMENT_REGISTER_DECLARE (clstats);

G_END_DECLS
