/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/settings.h"

#include <string.h>

/* In the order of RefFilterKind and RefBorder. */
static const gchar *const filter_names[] = { "gaussian", "box", "disc",
  "motion", "sharpen", "sobel", "scharr", "prewitt", "laplacian", "identity",
  "custom", "pixelate", "fill", NULL };
static const gchar *const border_names[] = { "mirror", "reflect", "replicate",
  "wrap", "black", NULL };

/* Each string is a name, and its value follows the terminator. */
static GStrv
split_settings (const gchar *settings)
{
  GStrv words = NULL;

  if (settings[strspn (settings, " ")] == '\0')
    return g_new0 (gchar *, 1);
  if (!g_shell_parse_argv (settings, NULL, &words, NULL))
    g_error ("unbalanced quotes in %s", settings);
  for (GStrv word = words; *word; word++) {
    gchar *equals = strchr (*word, '=');

    if (!equals)
      g_error ("%s has no value", *word);
    *equals = '\0';
  }
  return words;
}

static const gchar *
value_of (const gchar *name)
{
  return name + strlen (name) + 1;
}

static gint
index_of (const gchar *const *names, const gchar *name)
{
  for (gint i = 0; names[i]; i++) {
    if (g_str_equal (names[i], name))
      return i;
  }
  g_error ("unknown name %s", name);
}

static RefPlane *
parse_taps (const gchar *text)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_auto (GStrv) rows = g_strsplit (text, ";", -1);
  guint height = 0;

  for (GStrv row = rows; *row; row++) {
    gchar *at = g_strstrip (*row), *end;

    height += *at != '\0';
    for (; *at; at = end) {
      gdouble value = g_ascii_strtod (at, &end);

      if (end == at)
        g_error ("not a plain number: %s", at);
      g_array_append_val (values, value);
    }
  }
  if (height == 0 || values->len % height != 0)
    g_error ("not a rectangle: %s", text);

  RefPlane *taps = ref_plane_new (values->len / height, height);

  memcpy (taps->values, values->data, sizeof (gdouble) * values->len);
  return taps;
}

static void
set_kernel (RefFilter *filter, const gchar *name, const gchar *text)
{
  RefPlane *taps = parse_taps (text);

  filter->kind = REF_CUSTOM;
  g_clear_pointer (&filter->kernel, g_free);
  if (g_str_equal (name, "kernel")) {
    filter->kernel = taps;
  } else if (g_str_equal (name, "kernel-x")) {
    g_free (filter->kernel_x);
    filter->kernel_x = taps;
  } else {
    taps->height = (gint) ref_plane_size (taps);
    taps->width = 1;
    g_free (filter->kernel_y);
    filter->kernel_y = taps;
  }
}

static void
set_components (RefFilter *filter, const gchar *text)
{
  gchar *letter = filter->components;

  for (const gchar *name = "yuvrgba"; *name; name++) {
    if (strchr (text, *name) && !g_str_equal (text, "auto"))
      *letter++ = *name;
  }
  *letter = '\0';
}

static void
set_one (RefFilter *filter, const gchar *name, const gchar *value)
{
  const struct {
    const gchar *name;
    gdouble *number;
    gboolean *flag;
  } fields[] = {
    { "sigma", .number = &filter->sigma },
    { "sigma-y", .number = &filter->sigma_y },
    { "radius", .number = &filter->radius },
    { "angle", .number = &filter->angle },
    { "amount", .number = &filter->amount },
    { "cell-size", .number = &filter->cell_size },
    { "fill-color", .number = &filter->fill_color },
    { "divisor", .number = &filter->divisor },
    { "bias", .number = &filter->bias },
    { "absolute", .flag = &filter->absolute },
    { "flip", .flag = &filter->flip },
    { "per-field", .flag = &filter->per_field },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++) {
    if (!g_str_equal (name, fields[i].name))
      continue;
    if (fields[i].number)
      *fields[i].number = g_ascii_strtod (value, NULL);
    if (fields[i].flag)
      *fields[i].flag = g_str_equal (value, "true");
  }

  if (g_str_equal (name, "filter"))
    filter->kind = index_of (filter_names, value);
  else if (g_str_equal (name, "border"))
    filter->border = index_of (border_names, value);
  else if (g_str_equal (name, "components"))
    set_components (filter, value);
  else if (g_str_has_prefix (name, "kernel"))
    set_kernel (filter, name, value);
}

RefFilter *
test_filter_new (const gchar *settings)
{
  g_auto (GStrv) names = split_settings (settings);
  RefFilter *filter = ref_filter_new ();

  for (GStrv name = names; *name; name++)
    set_one (filter, *name, value_of (*name));
  return filter;
}

void
test_element_set (GstElement *element, const gchar *settings)
{
  g_auto (GStrv) names = split_settings (settings);
  guint n = g_strv_length (names);
  g_autofree GValue *values = g_new0 (GValue, n);

  for (guint i = 0; i < n; i++) {
    GParamSpec *spec =
        g_object_class_find_property (G_OBJECT_GET_CLASS (element), names[i]);

    if (!spec)
      g_error ("%s has no property %s", GST_ELEMENT_NAME (element), names[i]);
    g_value_init (&values[i], spec->value_type);
    if (spec->value_type == G_TYPE_STRING)
      g_value_set_string (&values[i], value_of (names[i]));
    else if (!gst_value_deserialize (&values[i], value_of (names[i])))
      g_error ("%s cannot be %s", names[i], value_of (names[i]));
  }
  g_object_setv (G_OBJECT (element), n, (const gchar **) names, values);
  for (guint i = 0; i < n; i++)
    g_value_unset (&values[i]);
}
