/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the steps in reading one kernel text share. They are: find the body,
 * split it into rows of words, and read the words as a matrix. */

#pragma once

#include "filter/text/gstclconvtext.h"

#include <string.h>

G_BEGIN_DECLS

#define MAX_SIDE GST_CLCONV_TEXT_MAX_SIDE
#define MAX_TAPS GST_CLCONV_TEXT_MAX_TAPS
#define MAX_WORDS (MAX_SIDE * MAX_SIDE)

#define INVALID GST_CLCONV_TEXT_ERROR_INVALID
#define AMBIGUOUS GST_CLCONV_TEXT_ERROR_AMBIGUOUS
#define TOO_LARGE GST_CLCONV_TEXT_ERROR_TOO_LARGE

/* Patterns. A number is a decimal, or a fraction of two; 0.25f is from C. */
#define EXPONENT "(?:[eE][-+]?\\d++)?"
#define DECIMAL(point) \
  "[-+]?(?:(?:\\d++" point "\\d*+|" point "\\d++)" EXPONENT "[fF]?" \
  "|\\d++" EXPONENT ")"
#define NUMBER(point) DECIMAL (point) "(?:/" DECIMAL (point) ")?"
/* #REF!, #N/A. The names are translated, so this goes by their looks. */
#define SHEET_LETTER "[A-Z\\x80-\\xff/0_]"
#define SHEET_ERROR \
  "#(?:" SHEET_LETTER "{3,}+[!?]|N(?:/A|/D|V)(?!" SHEET_LETTER "))"
#define NOT_FINITE "(?:" SHEET_ERROR ".*+|[-+]?(?i:nan|inf|infinity|\u221e))"

/* The strongest separator between a word and the one before it. */
typedef enum {
  GAP_NONE, /* the row's first word */
  GAP_SPACE,
  GAP_TAB,
  GAP_COMMA,
  GAP_SEMICOLON,
} GstClconvGap;

typedef struct {
  gchar *text; /* owned; without quotes */
  gboolean quoted;
  GstClconvGap gap;
  gint empty_cells_before; /* since the word before */
  gint tabs_before;        /* since the start of the row */
  gint line;
} GstClconvWord;

typedef struct {
  guint first_word, n_words; /* never empty */
  gint n_tabs;
  gboolean ends_with_comma;
} GstClconvWordRow;

typedef struct {
  GError **error;
  const gchar *doubt;
  gint row, column, line; /* what is being read, from 1 */

  /* The body: the text without comments, title rows, or code like
   * "k = np.array(", and with plain spaces, minus signs and line breaks. */
  gchar *body;        /* owned */
  gchar *title;       /* owned; the last line above the body, or NULL */
  gboolean bracketed; /* it begins and ends with a bracket */
  gboolean semicolon_columns;
  gdouble scale; /* from "1/16 * [...]" or "[...] / 16" */
  gboolean cast_to_integer, cast_to_unsigned;

  /* Its words. A comma between two digits stays inside its word, since only
   * the text as a whole tells whether it is a decimal mark. */
  GArray *words; /* GstClconvWord; stops soon after no kernel could hold them */
  GArray *rows;  /* GstClconvWordRow */
  gint n_lists;  /* opening brackets */
  gboolean nested;
  gboolean semicolon_rows;  /* a semicolon ended a row */
  gboolean final_semicolon; /* one follows the last bracket */
} GstClconvParser;

/* The first two steps. @text is valid UTF-8. */
gboolean gst_clconv_parser_find_body (GstClconvParser *self, const gchar *text);
gboolean gst_clconv_parser_split (GstClconvParser *self);

/* If the title gives the size of the @count values, sets @width. */
gboolean gst_clconv_parser_read_size (
    GstClconvParser *self, gint count, gint *width);

/* Sets the doubt if some of @matrix looks like a header, or like code. */
void gst_clconv_parser_doubt_header (
    GstClconvParser *self, const GstClconvMatrix *matrix);

/* Sets the error: the place, the start of @word unless that is NULL, and the
 * cause. Returns FALSE. */
gboolean gst_clconv_parser_fail (const GstClconvParser *self, gint code,
    const gchar *word, const gchar *format, ...) G_GNUC_PRINTF (4, 5);

/* @pattern, compiled for bytes. It is kept for good. */
const GRegex *gst_clconv_regex (const gchar *pattern);

static inline gboolean
matches (const gchar *pattern, const gchar *text)
{
  return g_regex_match (gst_clconv_regex (pattern), text, 0, NULL);
}

/* The first match, which may have failed. The caller frees it. */
static inline GMatchInfo *
search (const gchar *pattern, const gchar *text)
{
  GMatchInfo *match = NULL;

  g_regex_match (gst_clconv_regex (pattern), text, 0, &match);
  return match;
}

/* The value of a NUMBER with points, in any locale. NaN if it divides by 0. */
gdouble gst_clconv_number_value (const gchar *number);

G_END_DECLS
