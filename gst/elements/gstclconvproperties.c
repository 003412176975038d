/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/gstclconvproperties.h"

#define FIELD(type) G_STRUCT_MEMBER (type, settings, id - 1)

void
gst_clconv_property_get (gconstpointer settings, guint id, GValue *value)
{
  if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, FIELD (gdouble));
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, FIELD (gboolean));
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, FIELD (guint));
  else if (G_VALUE_HOLDS_UINT64 (value))
    g_value_set_uint64 (value, FIELD (guint64));
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, FIELD (gint));
  else
    g_value_set_flags (value, FIELD (guint));
}

void
gst_clconv_property_set (gpointer settings, guint id, const GValue *value)
{
  if (G_VALUE_HOLDS_DOUBLE (value))
    FIELD (gdouble) = g_value_get_double (value);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    FIELD (gboolean) = g_value_get_boolean (value);
  else if (G_VALUE_HOLDS_UINT (value))
    FIELD (guint) = g_value_get_uint (value);
  else if (G_VALUE_HOLDS_UINT64 (value))
    FIELD (guint64) = g_value_get_uint64 (value);
  else if (G_VALUE_HOLDS_ENUM (value))
    FIELD (gint) = g_value_get_enum (value);
  else
    FIELD (guint) = g_value_get_flags (value);
}
