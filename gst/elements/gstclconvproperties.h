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

/* Logs the element's own properties in one line, at the INFO level. No lock
 * may be held, here or below. */
void gst_clconv_properties_log (
    GstElement *element, GstDebugCategory *category);

/* When some properties do nothing, or not what they seem to. */
typedef struct {
  const gchar *properties; /* split by spaces; NULL ends a table */

  /* Either the values of an enum that use them, as in "filter=box|disc"... */
  const gchar *needs;

  /* ...or a test, and the words that then follow "name=value". */
  gboolean (*is_idle) (
      GstElement *element, gconstpointer settings, const gchar *property);
  const gchar *complaint;
} GstClconvRule;

/* Posts one warning for each property that breaks a rule, unless it has its
 * default and no control source. @settings are for the tests. */
void gst_clconv_properties_warn (
    GstElement *element, const GstClconvRule *rules, gconstpointer settings);

G_END_DECLS
