/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/gstclconvrectangles.h"

#include "runtime/gstclconverror.h"

#include <math.h>
#include <string.h>

#define OPENING "[({"
#define CLOSING "])}"
#define SPACES " \t\r\n"

/* 0.1 + 2.9 may be a little over 3 in binary, and must not round up to 4. */
#define SLACK 1e-9

#define REFUSE(error, ...) \
  (g_set_error ( \
       error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS, __VA_ARGS__), \
      FALSE)

static gboolean
parse_value (
    const gchar *text, gint index, GstClconvRectangle *to, GError **error)
{
  static const gchar *const names[] = { "x", "y", "w", "h" };
  gchar *end;
  gdouble value = g_ascii_strtod (text, &end);

  /* strtod() also takes hexadecimal, inf and nan. */
  gboolean is_decimal =
      end > text && end == text + strspn (text, "0123456789+-.eE");

  end += strspn (end, SPACES);
  to->values[index] = value;
  to->is_percentage[index] = *end == '%';
  if (!is_decimal || end[*end == '%'])
    return REFUSE (error, "%s is not a number or a percentage", names[index]);
  if (index >= 2 && value <= 0)
    return REFUSE (error, "%s must be above 0", names[index]);
  if (value < G_MININT || value > G_MAXINT)
    return REFUSE (error, "%s is out of range", names[index]);
  return TRUE;
}

/* NumPy prints no commas. */
static gboolean
parse_box (const gchar *text, gboolean in_brackets, GstClconvRectangle *to,
    GError **error)
{
  g_auto (GStrv) fields = in_brackets && !strchr (text, ',')
      ? g_regex_split_simple ("[" SPACES "]+", text, G_REGEX_RAW, 0)
      : g_strsplit (text, ",", -1);

  if (g_strv_length (fields) != 4)
    return REFUSE (error, "it has %u values, not the four of x,y,w,h",
        g_strv_length (fields));
  for (gint i = 0; i < 4; i++) {
    if (!parse_value (g_strstrip (fields[i]), i, to, error))
      return FALSE;
  }
  return TRUE;
}

/* Brackets may nest, so lists of boxes go in as they are printed. */
GArray *
gst_clconv_rectangles_parse (const gchar *text, GError **error)
{
  g_autoptr (GArray) boxes =
      g_array_new (FALSE, FALSE, sizeof (GstClconvRectangle));
  gint depth = 0;

  for (const gchar *at = text; *at && depth >= 0;) {
    gsize length =
        strcspn (at, depth > 0 ? OPENING CLOSING ";" : OPENING CLOSING ";\n");
    g_autofree gchar *piece = g_strstrip (g_strndup (at, length));
    gboolean follows_bracket = at > text && strchr (CLOSING, at[-1]);
    GstClconvRectangle box;

    if (*piece && !(follows_bracket && g_str_equal (piece, ","))) {
      if (!parse_box (piece, depth > 0, &box, error)) {
        g_autofree gchar *shown =
            g_utf8_make_valid (piece, MIN (strlen (piece), 60));

        g_prefix_error (error, "box %u, \"%s\": ", boxes->len + 1, shown);
        return NULL;
      }
      g_array_append_val (boxes, box);
    }
    at += length;
    if (*at) {
      depth += !!strchr (OPENING, *at) - !!strchr (CLOSING, *at);
      at++;
    }
  }
  if (depth == 0)
    return g_steal_pointer (&boxes);
  g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
      "a bracket is never %s", depth > 0 ? "closed" : "opened");
  return NULL;
}

GstClconvArea
gst_clconv_rectangle_place (
    const GstClconvRectangle *rectangle, gint width, gint height)
{
  gdouble v[4];

  for (gint i = 0; i < 4; i++) {
    v[i] = rectangle->values[i];
    if (rectangle->is_percentage[i])
      v[i] = v[i] * (i % 2 ? height : width) / 100;
  }

  gdouble x = floor (v[0] + SLACK), y = floor (v[1] + SLACK);

  return (GstClconvArea){ x, y, MAX (ceil (v[0] + v[2] - SLACK) - x, 1),
    MAX (ceil (v[1] + v[3] - SLACK) - y, 1) };
}

gboolean
gst_clconv_rectangle_looks_normalized (const GstClconvRectangle *rectangle)
{
  for (gint i = 0; i < 4; i++) {
    if (rectangle->is_percentage[i] || fabs (rectangle->values[i]) > 1)
      return FALSE;
  }
  return rectangle->values[2] < 1 || rectangle->values[3] < 1;
}
