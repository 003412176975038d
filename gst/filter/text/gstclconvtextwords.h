/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The second step in reading a kernel text: cutting it into rows of words.
 * A comma between two digits stays inside its word, since only the text as a
 * whole tells whether it is a decimal mark. */

#pragma once

#include "filter/text/gstclconvtextbody.h"

G_BEGIN_DECLS

/* The strongest separator between a word and the one before it. */
typedef enum {
  GST_CLCONV_GAP_NONE, /* the row's first word */
  GST_CLCONV_GAP_SPACE,
  GST_CLCONV_GAP_TAB,
  GST_CLCONV_GAP_COMMA,
  GST_CLCONV_GAP_SEMICOLON,
} GstClconvGap;

typedef struct {
  GstClconvSpan span; /* within the body's text, without quotes */
  gboolean quoted;
  GstClconvGap gap;
  gint empty_cells_before; /* since the word before */
  gint tabs_before;        /* since the start of the row */
  gint line;
} GstClconvWord;

typedef struct {
  guint first_word;
  guint n_words; /* at least 1 */
  gint n_tabs;
  gboolean ends_with_comma;
} GstClconvWordRow;

typedef struct {
  GArray *words; /* GstClconvWord; stops soon after no kernel could hold them */
  GArray *rows;  /* GstClconvWordRow */
  gint n_lists;  /* opening brackets */
  gboolean nested;
  gboolean semicolon_rows; /* a semicolon ended a row */
} GstClconvTextWords;

/* @body must outlive @words. Clear @words afterwards, whatever the result. */
gboolean gst_clconv_text_words_split (
    GstClconvTextWords *words, const GstClconvTextBody *body, GError **error);
void gst_clconv_text_words_clear (GstClconvTextWords *words);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (
    GstClconvTextWords, gst_clconv_text_words_clear)

G_END_DECLS
