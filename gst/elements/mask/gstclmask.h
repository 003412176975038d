/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/base/gstaggregator.h>

G_BEGIN_DECLS

#define GST_TYPE_CLMASK (gst_clmask_get_type ())
G_DECLARE_FINAL_TYPE (GstClmask, gst_clmask, GST, CLMASK, GstAggregator)

GST_ELEMENT_REGISTER_DECLARE (clmask)

G_END_DECLS
