/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One value of a kernel text, read the same in every locale. Any thread. */

#pragma once

#include <glib.h>
#include <string.h>

G_BEGIN_DECLS

/* The sum of the largest kernel's taps must stay finite. */
#define GST_CLCONV_NUMBER_MAX 1e300

/* A piece of a longer string, which it does not own. */
typedef struct {
  const gchar *start;
  const gchar *end;
} GstClconvSpan;

typedef enum {
  GST_CLCONV_NUMBER_OK,
  GST_CLCONV_NUMBER_MALFORMED,
  GST_CLCONV_NUMBER_NOT_FINITE, /* NaN, infinity, 1/0, #DIV/0! */
  GST_CLCONV_NUMBER_TOO_LARGE,
} GstClconvNumberResult;

/* Reads all of @span as a decimal number or a fraction of two, with @point as
 * the decimal mark. @value may be NULL. */
GstClconvNumberResult gst_clconv_number_parse (
    GstClconvSpan span, gchar point, gdouble *value);

/* The length of the spreadsheet error value (#REF!, #N/A) that @span begins
 * with, or 0. */
gsize gst_clconv_number_error_length (GstClconvSpan span);

static inline gboolean
gst_clconv_span_has (GstClconvSpan span, gchar c)
{
  return memchr (span.start, c, span.end - span.start) != NULL;
}

/* Unlike strchr(), FALSE for the terminator. */
static inline gboolean
gst_clconv_char_in (gchar c, const gchar *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

static inline GstClconvSpan
gst_clconv_span_trim (GstClconvSpan span, const gchar *set)
{
  while (span.start < span.end && gst_clconv_char_in (span.start[0], set))
    span.start++;
  while (span.start < span.end && gst_clconv_char_in (span.end[-1], set))
    span.end--;
  return span;
}

G_END_DECLS
