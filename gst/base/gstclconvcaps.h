/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The elements' caps: the same on both pads, but for the memory feature. Any
 * thread may call. */

#pragma once

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

/* Gives @klass its pad templates, and the functions that choose caps. */
void gst_clconv_caps_install (GstBaseTransformClass *klass);

gboolean gst_clconv_caps_name_device_memory (const GstCaps *caps);

G_END_DECLS
