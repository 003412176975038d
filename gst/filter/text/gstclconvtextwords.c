/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The second step: cutting the body into rows of words. */

#include "filter/text/gstclconvtextparser.h"

#define MAX_DEPTH 2
#define OPENING "[{("
#define CLOSING "]})"

typedef struct {
  GstClconvParser *parser;
  const gchar *rest;
  const gchar *separators;

  gint depth;
  gchar awaited[MAX_DEPTH]; /* the closing bracket of each open one */
  gint depth_of_values;     /* 0 until the first */
  gboolean list_is_empty;

  GstClconvWordRow row;
  GstClconvGap gap;
  gint n_delimiters; /* since the last word */
} Splitter;

static gboolean
fail (const Splitter *self, const gchar *cause)
{
  self->parser->row = (gint) self->parser->rows->len + 1;
  self->parser->column = (gint) self->row.n_words + 1;
  return gst_clconv_parser_fail (self->parser, INVALID, NULL, "%s", cause);
}

static void
end_row (Splitter *self)
{
  self->row.ends_with_comma = self->gap == GAP_COMMA;
  if (self->row.n_words > 0)
    g_array_append_val (self->parser->rows, self->row);
  self->row = (GstClconvWordRow){ .first_word = self->parser->words->len };
  self->gap = GAP_NONE;
  self->n_delimiters = 0;
}

static gboolean
open_bracket (Splitter *self, gchar bracket)
{
  if (self->depth == MAX_DEPTH)
    return fail (self, "brackets are nested more than two deep");
  if (self->depth > 0 && self->depth == self->depth_of_values)
    return fail (self, "a list stands among single values");
  if (self->depth == 0 && bracket == '(' && self->parser->words->len > 0)
    return fail (self, "write a negative value with a minus sign");

  end_row (self);
  self->parser->nested |= self->depth > 0;
  self->parser->n_lists++;
  self->awaited[self->depth++] = CLOSING[strchr (OPENING, bracket) - OPENING];
  self->list_is_empty = TRUE;
  return TRUE;
}

static gboolean
close_bracket (Splitter *self, gchar bracket)
{
  if (self->depth == 0 || self->awaited[self->depth - 1] != bracket)
    return fail (self, "this closing bracket matches no opening one");
  if (self->list_is_empty)
    return fail (self, "the brackets are empty");

  end_row (self);
  self->depth--;
  return TRUE;
}

static gboolean
add_separator (Splitter *self, gchar c)
{
  static const gchar gaps[] = " \t,;"; /* from GAP_SPACE on */

  if (strchr (OPENING, c))
    return open_bracket (self, c);
  if (strchr (CLOSING, c))
    return close_bracket (self, c);

  /* NumPy and JSON printers wrap a long row within its brackets. */
  self->parser->line += c == '\n';
  if (c == '\n' && self->depth == MAX_DEPTH)
    c = ' ';

  if (c == '\n' || (c == ';' && !self->parser->semicolon_columns)) {
    self->parser->semicolon_rows |= c == ';';
    end_row (self);
  } else {
    self->gap = MAX (self->gap, GAP_SPACE + strchr (gaps, c) - gaps);
    self->n_delimiters += c == ',' || c == ';';
    self->row.n_tabs += c == '\t';
  }
  return TRUE;
}

/* NULL unless the next word is in quotes. */
static gchar *
take_quoted (Splitter *self)
{
  const gchar *start = self->rest;
  const gchar *end = strchr ("\"'", *start)
      ? strpbrk (start + 1, *start == '"' ? "\"\n" : "'\n")
      : NULL;

  if (!end || *end == '\n' || !strchr (self->separators, end[1]))
    return NULL;
  self->rest = end + 1;
  return g_strstrip (g_strndup (start + 1, end - start - 1));
}

static gchar *
take_bare (Splitter *self)
{
  const gchar *start = self->rest, *end = start;

  do
    end += 1 + strcspn (end + 1, self->separators);
  while (*end == ',' && g_ascii_isdigit (end[-1]) && g_ascii_isdigit (end[1]));
  self->rest = end;
  return g_strndup (start, end - start);
}

static gboolean
add_word (Splitter *self)
{
  GstClconvParser *parser = self->parser;
  gboolean first = self->row.n_words == 0;
  g_autofree gchar *text = take_quoted (self);
  GstClconvWord word = {
    .quoted = text != NULL,
    .gap = first ? GAP_NONE : self->gap,
    .empty_cells_before = MAX (0, self->n_delimiters - !first),
    .tabs_before = self->row.n_tabs,
    .line = parser->line,
  };

  if (!text)
    text = take_bare (self);
  if (!*text)
    return TRUE;

  /* MATLAB's "..." joins two lines; anywhere else it is NumPy's omission. */
  if (g_str_equal (text, "...") && self->depth == 1 && !parser->nested &&
      self->rest[strspn (self->rest, " \t")] == '\n') {
    self->rest = strchr (self->rest, '\n') + 1;
    parser->line++;
    return TRUE;
  }
  if (parser->bracketed) {
    if (self->depth != (parser->nested ? 2 : 1) ||
        (self->depth_of_values && self->depth != self->depth_of_values))
      return fail (self, "this stands outside the brackets of a row");
    self->depth_of_values = self->depth;
    self->list_is_empty = FALSE;
  }
  word.text = g_steal_pointer (&text);
  g_array_append_val (parser->words, word);
  self->row.n_words++;
  self->gap = GAP_NONE;
  self->n_delimiters = 0;
  return TRUE;
}

gboolean
gst_clconv_parser_split (GstClconvParser *parser)
{
  Splitter self = { .parser = parser,
    .rest = parser->body,
    .separators = parser->bracketed ? " \t\n,;" OPENING CLOSING : " \t\n,;" };

  while (*self.rest && parser->words->len <= MAX_WORDS) {
    if (!(strchr (self.separators, *self.rest)
                ? add_separator (&self, *self.rest++)
                : add_word (&self)))
      return FALSE;
  }
  if (self.depth > 0 && parser->words->len <= MAX_WORDS)
    return fail (&self, "the text ends before its closing bracket");

  end_row (&self);
  parser->line = 1; /* an empty kernel has no line to name */
  return parser->rows->len > 0 || fail (&self, "the kernel is empty");
}
