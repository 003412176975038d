/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/text/gstclconvnumber.h"

#include <math.h>

static gsize
skip_digits (GstClconvSpan *span)
{
  const gchar *start = span->start;

  while (span->start < span->end && g_ascii_isdigit (*span->start))
    span->start++;
  return span->start - start;
}

static gboolean
skip_one_of (GstClconvSpan *span, const gchar *set)
{
  if (span->start == span->end || !gst_clconv_char_in (*span->start, set))
    return FALSE;
  span->start++;
  return TRUE;
}

/* strtod() alone would also take hexadecimal, "nan" and leading space. */
static gboolean
read_decimal (GstClconvSpan *span, gchar point, gdouble *value)
{
  const gchar *start = span->start;
  const gchar points[] = { point, '\0' };

  skip_one_of (span, "+-");

  gsize n_digits = skip_digits (span);
  gboolean has_point = skip_one_of (span, points);

  if (n_digits + skip_digits (span) == 0)
    return FALSE;
  if (skip_one_of (span, "eE")) {
    skip_one_of (span, "+-");
    if (skip_digits (span) == 0)
      return FALSE;
  }

  g_autofree gchar *copy = g_strndup (start, span->start - start);

  *value = g_ascii_strtod (g_strdelimit (copy, points, '.'), NULL);
  if (has_point)
    skip_one_of (span, "fF"); /* 0.25f, from C */
  return TRUE;
}

static gboolean
span_is (GstClconvSpan span, const gchar *word)
{
  gsize length = span.end - span.start;

  return length == strlen (word) &&
      g_ascii_strncasecmp (span.start, word, length) == 0;
}

static gboolean
names_no_number (GstClconvSpan span)
{
  if (gst_clconv_number_error_length (span) > 0)
    return TRUE;
  skip_one_of (&span, "+-");
  return span_is (span, "nan") || span_is (span, "inf") ||
      span_is (span, "infinity") || span_is (span, "\u221e");
}

gsize
gst_clconv_number_error_length (GstClconvSpan span)
{
  GstClconvSpan cell = { span.start, span.start };

  if (!skip_one_of (&span, "#"))
    return 0;

  /* The names are translated, so go by their looks. */
  while (span.start < span.end &&
      (g_ascii_isupper (*span.start) || (guchar) *span.start >= 0x80 ||
          gst_clconv_char_in (*span.start, "/0_")))
    span.start++;
  cell.end = span.start;

  if (cell.end - cell.start > 3 && skip_one_of (&span, "!?"))
    return span.start - cell.start;
  if (span_is (cell, "#N/A") || span_is (cell, "#N/D") || span_is (cell, "#NV"))
    return cell.end - cell.start;
  return 0;
}

GstClconvNumberResult
gst_clconv_number_parse (GstClconvSpan span, gchar point, gdouble *value)
{
  gdouble numerator = 0, denominator = 1;

  if (names_no_number (span))
    return GST_CLCONV_NUMBER_NOT_FINITE;
  if (!read_decimal (&span, point, &numerator) ||
      (skip_one_of (&span, "/") &&
          !read_decimal (&span, point, &denominator)) ||
      span.start != span.end)
    return GST_CLCONV_NUMBER_MALFORMED;
  if (denominator == 0)
    return GST_CLCONV_NUMBER_NOT_FINITE;
  if (isinf (denominator) ||
      fabs (numerator / denominator) > GST_CLCONV_NUMBER_MAX)
    return GST_CLCONV_NUMBER_TOO_LARGE;

  if (value)
    *value = numerator / denominator;
  return GST_CLCONV_NUMBER_OK;
}
