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

/* The value as text, cut to a length that suits a message. */
static gchar *
show (GstElement *element, const gchar *name)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (element), name, &value);
  if (G_VALUE_HOLDS_DOUBLE (&value))
    return g_strdup_printf ("%g", g_value_get_double (&value));
  if (G_VALUE_HOLDS_FLAGS (&value) && !g_value_get_flags (&value))
    return g_strdup ("0"); /* GStreamer would give its description */
  if (!G_VALUE_HOLDS_STRING (&value))
    return gst_value_serialize (&value);

  const gchar *text = g_value_get_string (&value);
  g_autofree gchar *start = g_strdup_printf ("\"%.200s\"", text ? text : "");

  return g_utf8_make_valid (g_strdelimit (start, "\r\n", ' '), -1);
}

void
gst_clconv_properties_log (GstElement *element, GstDebugCategory *category)
{
  if (!category || gst_debug_category_get_threshold (category) < GST_LEVEL_INFO)
    return;

  guint n_pspecs;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &n_pspecs);
  g_autoptr (GString) line = g_string_new ("settings:");

  for (guint i = 0; i < n_pspecs; i++) {
    if (pspecs[i]->owner_type != G_OBJECT_TYPE (element))
      continue;

    g_autofree gchar *value = show (element, pspecs[i]->name);

    g_string_append_printf (line, " %s=%s", pspecs[i]->name, value);
  }
  GST_CAT_INFO_OBJECT (category, element, "%s", line->str);
}

static gboolean
is_given (GstElement *element, GParamSpec *pspec)
{
  g_autoptr (GstControlBinding) binding =
      gst_object_get_control_binding (GST_OBJECT (element), pspec->name);
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (element), pspec->name, &value);
  if (G_VALUE_HOLDS_STRING (&value))
    return g_value_get_string (&value) && *g_value_get_string (&value);
  return binding || !g_param_value_defaults (pspec, &value);
}

static gboolean
breaks (GstElement *element, const GstClconvRule *rule, gconstpointer settings,
    const gchar *name)
{
  g_auto (GStrv) names = g_strsplit (rule->properties, " ", -1);

  if (!g_strv_contains ((const gchar *const *) names, name))
    return FALSE;
  if (rule->is_idle)
    return rule->is_idle (element, settings, name);

  g_auto (GStrv) needs = g_strsplit_set (rule->needs, "=|", -1);
  g_autofree gchar *chosen = show (element, needs[0]);

  return !g_strv_contains ((const gchar *const *) needs + 1, chosen);
}

void
gst_clconv_properties_warn (
    GstElement *element, const GstClconvRule *rules, gconstpointer settings)
{
  guint n_pspecs;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &n_pspecs);

  for (guint i = 0; i < n_pspecs; i++) {
    const gchar *name = pspecs[i]->name;
    const GstClconvRule *rule = rules;

    while (rule->properties && !breaks (element, rule, settings, name))
      rule++;
    if (!rule->properties || !is_given (element, pspecs[i]))
      continue;

    g_autofree gchar *value = show (element, name);

    GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS,
        ("%s=%s %s%s", name, value, rule->needs ? "has no effect without " : "",
            rule->needs ? rule->needs : rule->complaint),
        (NULL));
  }
}
