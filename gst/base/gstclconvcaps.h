/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The elements' caps: the same on both pads, but for the memory feature. Any
 * thread may call, and the caller owns what is returned. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

GstCaps *gst_clconv_caps_new_template (void);

/* @caps in system memory, and then in device memory. */
GstCaps *gst_clconv_caps_in_any_memory (GstCaps *caps);

gboolean gst_clconv_caps_name_device_memory (const GstCaps *caps);

/* Fixes @choices, which it takes, to the memory that the peer of @srcpad lists
 * first. Our own elements list system memory first, so that the caps between
 * them suit whatever is linked there later. */
GstCaps *gst_clconv_caps_choose_memory (GstCaps *choices, GstPad *srcpad);

G_END_DECLS
