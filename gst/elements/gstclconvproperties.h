/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the elements' properties have in common. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* A property's id is the offset of its field in the element's settings, so one
 * function gets and one sets them all. Ids start at 1. */
#define GST_CLCONV_PROPERTY_ID(type, field) (G_STRUCT_OFFSET (type, field) + 1)

#define GST_CLCONV_PARAM_LIVE \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

/* For any type but strings. The caller guards @settings. */
void gst_clconv_property_get (gconstpointer settings, guint id, GValue *value);
void gst_clconv_property_set (gpointer settings, guint id, const GValue *value);

G_END_DECLS
