/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/text/gstclconvtextparser.h"

#include <math.h>

#define QUOTED_CHARACTERS 24

G_DEFINE_QUARK (GstClconvTextError, gst_clconv_text_error)

gboolean
gst_clconv_parser_fail (const GstClconvParser *self, gint code,
    const gchar *word, const gchar *format, ...)
{
  g_autoptr (GString) message = g_string_new (NULL);
  va_list args;

  if (self->row > 0) {
    g_string_printf (message, "row %d, column %d", self->row, self->column);
    if (self->line > 1 && self->line != self->row)
      g_string_append_printf (message, " (line %d)", self->line);
    g_string_append (message, ": ");
  }
  if (word) {
    g_string_append_c (message, '"');
    for (gint i = 0; i < QUOTED_CHARACTERS && *word; i++) {
      gunichar c = g_utf8_get_char (word);

      g_string_append_unichar (message, g_unichar_iscntrl (c) ? ' ' : c);
      word = g_utf8_next_char (word);
    }
    g_string_append (message, *word ? "...\" " : "\" ");
  }
  va_start (args, format);
  g_string_append_vprintf (message, format, args);
  va_end (args);

  g_set_error_literal (self->error, GST_CLCONV_TEXT_ERROR, code, message->str);
  return FALSE;
}

const GRegex *
gst_clconv_regex (const gchar *pattern)
{
  static GMutex lock;
  static GData *compiled;

  g_mutex_lock (&lock);
  GRegex *regex = g_datalist_get_data (&compiled, pattern);

  if (!regex) {
    regex = g_regex_new (pattern,
        G_REGEX_RAW | G_REGEX_NEWLINE_LF | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    g_datalist_set_data (&compiled, pattern, regex);
  }
  g_mutex_unlock (&lock);
  return regex;
}

gdouble
gst_clconv_number_value (const gchar *number)
{
  const gchar *slash = strchr (number, '/');
  gdouble denominator = slash ? g_ascii_strtod (slash + 1, NULL) : 1;

  if (isinf (denominator))
    return INFINITY;
  return denominator == 0 ? NAN : g_ascii_strtod (number, NULL) / denominator;
}
