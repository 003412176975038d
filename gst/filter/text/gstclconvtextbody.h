/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The first step in reading a kernel text: taking away what surrounds the
 * values. That is comments, title rows, and code like "k = np.array(". */

#pragma once

#include "filter/text/gstclconvnumber.h"

G_BEGIN_DECLS

typedef struct {
  gchar *text;          /* owned; plain spaces, minus signs and line breaks */
  GstClconvSpan values; /* within @text */
  gint first_line;      /* of @values, from 1 */
  gboolean bracketed;   /* @values begins and ends with a bracket */
  gboolean semicolon_columns;
  gboolean final_semicolon; /* after the last bracket */
  gdouble scale;            /* from "1/16 * [...]" or "[...] / 16" */
} GstClconvTextBody;

/* @text is valid UTF-8. Clear @body afterwards, whatever the result. */
gboolean gst_clconv_text_body_find (
    GstClconvTextBody *body, const gchar *text, GError **error);
void gst_clconv_text_body_clear (GstClconvTextBody *body);

/* The start of @span in quotes, for a message. The caller frees it. */
gchar *gst_clconv_text_body_quote (GstClconvSpan span);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClconvTextBody, gst_clconv_text_body_clear)

G_END_DECLS
