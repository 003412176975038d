/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/text/gstclconvtextwords.h"

#include "filter/text/gstclconvtext.h"

#define MAX_WORDS (GST_CLCONV_TEXT_MAX_SIDE * GST_CLCONV_TEXT_MAX_SIDE)
#define MAX_DEPTH 2
#define OPENING "[{("
#define CLOSING "]})"

typedef struct {
  const GstClconvTextBody *body;
  GstClconvTextWords *result;
  GstClconvSpan rest;
  gint line;

  gint depth;
  gchar awaited[MAX_DEPTH]; /* the closing bracket of each open one */
  gint depth_of_values;     /* 0 until the first */
  gboolean list_is_empty;

  GstClconvWordRow row;
  GstClconvGap gap;
  gint n_delimiters; /* since the last word */
} Splitter;

static gboolean
fail (const Splitter *self, const gchar *cause, GError **error)
{
  g_set_error (error, GST_CLCONV_TEXT_ERROR, GST_CLCONV_TEXT_ERROR_INVALID,
      "row %u, column %u: %s", self->result->rows->len + 1,
      self->row.n_words + 1, cause);
  return FALSE;
}

static void
end_row (Splitter *self)
{
  self->row.ends_with_comma = self->gap == GST_CLCONV_GAP_COMMA;
  if (self->row.n_words > 0)
    g_array_append_val (self->result->rows, self->row);
  self->row = (GstClconvWordRow){ .first_word = self->result->words->len };
  self->gap = GST_CLCONV_GAP_NONE;
  self->n_delimiters = 0;
}

static void
widen_gap (Splitter *self, GstClconvGap gap)
{
  self->gap = MAX (self->gap, gap);
  self->n_delimiters += gap >= GST_CLCONV_GAP_COMMA;
  self->row.n_tabs += gap == GST_CLCONV_GAP_TAB;
}

static gboolean
open_bracket (Splitter *self, gchar bracket, GError **error)
{
  if (self->depth == MAX_DEPTH)
    return fail (self, "brackets are nested more than two deep", error);
  if (self->depth > 0 && self->depth == self->depth_of_values)
    return fail (self, "a list stands among single values", error);
  if (self->depth == 0 && bracket == '(' && self->result->words->len > 0)
    return fail (self, "write a negative value with a minus sign", error);

  end_row (self);
  self->result->nested |= self->depth > 0;
  self->result->n_lists++;
  self->awaited[self->depth++] = CLOSING[strchr (OPENING, bracket) - OPENING];
  self->list_is_empty = TRUE;
  return TRUE;
}

static gboolean
close_bracket (Splitter *self, gchar bracket, GError **error)
{
  if (self->depth == 0 || self->awaited[self->depth - 1] != bracket)
    return fail (self, "this closing bracket matches no opening one", error);
  if (self->list_is_empty)
    return fail (self, "the brackets are empty", error);

  end_row (self);
  self->depth--;
  return TRUE;
}

static gboolean
ends_word (const Splitter *self, const gchar *p)
{
  return p == self->rest.end || gst_clconv_char_in (*p, " \t\n,;") ||
      (self->body->bracketed && gst_clconv_char_in (*p, OPENING CLOSING));
}

static gboolean
take_quoted (Splitter *self, GstClconvSpan *span)
{
  const gchar *start = self->rest.start, *p = start + 1;

  if (!gst_clconv_char_in (*start, "\"'"))
    return FALSE;
  while (p < self->rest.end && *p != *start && *p != '\n')
    p++;
  if (p == self->rest.end || *p != *start || !ends_word (self, p + 1))
    return FALSE;

  *span = gst_clconv_span_trim ((GstClconvSpan){ start + 1, p }, " \t");
  self->rest.start = p + 1;
  return TRUE;
}

static GstClconvSpan
take_bare (Splitter *self)
{
  GstClconvSpan span = { self->rest.start, self->rest.start + 1 };

  while (!ends_word (self, span.end) ||
      (span.end + 1 < self->rest.end && *span.end == ',' &&
          g_ascii_isdigit (span.end[-1]) && g_ascii_isdigit (span.end[1])))
    span.end++;
  self->rest.start = span.end;
  return span;
}

/* MATLAB's "..." joins two lines; anywhere else it is NumPy's omission. */
static gboolean
skip_continuation (Splitter *self, GstClconvSpan word)
{
  const gchar *p = word.end;

  if (word.end - word.start != 3 || strncmp (word.start, "...", 3) != 0 ||
      self->depth != 1 || self->result->nested)
    return FALSE;
  while (p < self->rest.end && gst_clconv_char_in (*p, " \t"))
    p++;
  if (p == self->rest.end || *p != '\n')
    return FALSE;

  self->rest.start = p + 1;
  self->line++;
  return TRUE;
}

static gboolean
add_word (Splitter *self, GError **error)
{
  gboolean first = self->row.n_words == 0;
  GstClconvWord word = {
    .gap = first ? GST_CLCONV_GAP_NONE : self->gap,
    .empty_cells_before = MAX (0, self->n_delimiters - !first),
    .tabs_before = self->row.n_tabs,
    .line = self->line,
  };

  word.quoted = take_quoted (self, &word.span);
  if (!word.quoted)
    word.span = take_bare (self);
  if (word.span.start == word.span.end || skip_continuation (self, word.span))
    return TRUE;

  if (self->body->bracketed) {
    if (self->depth != (self->result->nested ? 2 : 1) ||
        (self->depth_of_values && self->depth != self->depth_of_values))
      return fail (self, "this stands outside the brackets of a row", error);
    self->depth_of_values = self->depth;
    self->list_is_empty = FALSE;
  }
  g_array_append_val (self->result->words, word);
  self->row.n_words++;
  self->gap = GST_CLCONV_GAP_NONE;
  self->n_delimiters = 0;
  return TRUE;
}

static gboolean
add_separator (Splitter *self, gchar c, GError **error)
{
  switch (c) {
    case ' ':
      widen_gap (self, GST_CLCONV_GAP_SPACE);
      return TRUE;
    case '\t':
      widen_gap (self, GST_CLCONV_GAP_TAB);
      return TRUE;
    case ',':
      widen_gap (self, GST_CLCONV_GAP_COMMA);
      return TRUE;
    case ';':
      if (self->body->semicolon_columns) {
        widen_gap (self, GST_CLCONV_GAP_SEMICOLON);
      } else {
        self->result->semicolon_rows = TRUE;
        end_row (self);
      }
      return TRUE;
    case '\n':
      /* NumPy and JSON printers wrap a long row within its brackets. */
      if (self->depth == MAX_DEPTH)
        widen_gap (self, GST_CLCONV_GAP_SPACE);
      else
        end_row (self);
      self->line++;
      return TRUE;
    default:
      return gst_clconv_char_in (c, OPENING) ? open_bracket (self, c, error)
                                             : close_bracket (self, c, error);
  }
}

gboolean
gst_clconv_text_words_split (
    GstClconvTextWords *words, const GstClconvTextBody *body, GError **error)
{
  Splitter self = {
    .body = body,
    .result = words,
    .rest = body->values,
    .line = body->first_line,
  };

  *words = (GstClconvTextWords){
    .words = g_array_new (FALSE, FALSE, sizeof (GstClconvWord)),
    .rows = g_array_new (FALSE, FALSE, sizeof (GstClconvWordRow)),
  };

  while (self.rest.start < self.rest.end && words->words->len <= MAX_WORDS) {
    if (!(ends_word (&self, self.rest.start)
                ? add_separator (&self, *self.rest.start++, error)
                : add_word (&self, error)))
      return FALSE;
  }
  if (self.depth > 0 && words->words->len <= MAX_WORDS)
    return fail (&self, "the text ends before its closing bracket", error);

  end_row (&self);
  return TRUE;
}

void
gst_clconv_text_words_clear (GstClconvTextWords *words)
{
  g_clear_pointer (&words->words, g_array_unref);
  g_clear_pointer (&words->rows, g_array_unref);
}
