/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The last step in reading a kernel text: from rows of words to a matrix. */

#include "filter/text/gstclconvtext.h"

#include "filter/text/gstclconvtextwords.h"

#include <math.h>

#define MAX_SIDE GST_CLCONV_TEXT_MAX_SIDE
#define MAX_TAPS GST_CLCONV_TEXT_MAX_TAPS
/* A file of the largest size may grow this much on its way to UTF-8. */
#define MAX_TEXT (2 * GST_CLCONV_TEXT_MAX_BYTES)

#define INVALID GST_CLCONV_TEXT_ERROR_INVALID
#define AMBIGUOUS GST_CLCONV_TEXT_ERROR_AMBIGUOUS
#define TOO_LARGE GST_CLCONV_TEXT_ERROR_TOO_LARGE

G_DEFINE_QUARK (GstClconvTextError, gst_clconv_text_error)

typedef struct {
  GstClconvTextForm form;
  const GstClconvTextBody *body;
  const GstClconvTextWords *split;
  const GstClconvWord *words;
  const GstClconvWordRow *rows;
  guint n_words, n_rows;

  /* What the text as a whole says about its commas. */
  gboolean tab_columns;
  gboolean even_tabs; /* every row has as many */
  gboolean decimal_commas_proven;
  gboolean decimal_commas_likely;
  gboolean has_points;

  gboolean one_list; /* line breaks end no rows */
  GArray *values;
  gint width;             /* of the first row, once that is read */
  gint row, column, line; /* of the next value, from 1 */
} Reader;

G_GNUC_PRINTF (4, 5)
static gboolean
fail (const Reader *self, GError **error, gint code, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree gchar *cause = g_strdup_vprintf (format, args);
  va_end (args);

  if (self->line > 1 && self->line != self->row)
    g_set_error (error, GST_CLCONV_TEXT_ERROR, code,
        "row %d, column %d (line %d): %s", self->row, self->column, self->line,
        cause);
  else
    g_set_error (error, GST_CLCONV_TEXT_ERROR, code, "row %d, column %d: %s",
        self->row, self->column, cause);
  return FALSE;
}

static gboolean
fail_at (const Reader *self, GError **error, gint code, GstClconvSpan span,
    const gchar *cause)
{
  g_autofree gchar *quoted = gst_clconv_text_body_quote (span);

  return fail (self, error, code, "%s %s", quoted, cause);
}

/* A word that is one number if its comma is a decimal mark. */
typedef struct {
  gboolean valid;
  gboolean below_one;      /* 0,5 */
  gboolean odd_as_a_pair;  /* -0,5 or 1,05: nobody writes -0 or 05 */
  gboolean binary;         /* 0,0 or 0,1 */
  gboolean like_thousands; /* 1,250 */
} CommaNumber;

static CommaNumber
as_comma_number (GstClconvSpan span)
{
  const gchar *comma = memchr (span.start, ',', span.end - span.start);
  CommaNumber number = { 0 };

  if (!comma ||
      gst_clconv_number_parse (span, ',', NULL) != GST_CLCONV_NUMBER_OK)
    return number;

  const gchar *digits = gst_clconv_span_trim (span, "+-").start;
  gssize before = comma - digits, after = span.end - comma - 1;

  number.valid = TRUE;
  number.below_one = before == 1 && *digits == '0';
  number.odd_as_a_pair = (number.below_one && *span.start == '-') ||
      (after > 1 && comma[1] == '0' && g_ascii_isdigit (comma[2]));
  number.binary = number.below_one && after == 1 && comma[1] <= '1';
  number.like_thousands =
      !number.below_one && before >= 1 && before <= 3 && after == 3;
  return number;
}

/* "0,25; 0,5; 0,25" is a valid matrix of two columns, but hardly meant so. */
static gboolean
suspect_decimal_commas (const Reader *self)
{
  gboolean listed = self->n_words > self->n_rows; /* 0,25, 0,5 */
  guint n_valid = 0, n_below_one = 0, n_binary = 0, n_odd = 0;

  if (self->has_points || (self->body->bracketed && !listed))
    return FALSE;

  for (guint i = 0; i < self->n_words; i++) {
    GstClconvSpan span = self->words[i].span;
    CommaNumber number = as_comma_number (span);

    if (!number.valid && gst_clconv_span_has (span, ','))
      return FALSE;
    n_valid += number.valid;
    n_below_one += number.below_one;
    n_binary += number.binary;
    n_odd += number.odd_as_a_pair ||
        (listed && number.below_one && span.end[-1] != '0');
  }
  return n_odd > 0 || (listed && n_valid == self->n_words) ||
      (n_below_one == self->n_words && n_binary < self->n_words);
}

static void
survey (Reader *self)
{
  self->tab_columns = self->n_words > self->n_rows;
  for (guint i = 0; i < self->n_words; i++) {
    const GstClconvWord *word = &self->words[i];
    CommaNumber number = as_comma_number (word->span);

    if (word->gap != GST_CLCONV_GAP_NONE && word->gap != GST_CLCONV_GAP_TAB)
      self->tab_columns = FALSE;
    self->decimal_commas_proven |= number.valid && !number.like_thousands;
    self->has_points |= gst_clconv_span_has (word->span, '.');
  }
  self->decimal_commas_likely = suspect_decimal_commas (self);

  self->even_tabs = self->rows[0].n_tabs > 0 && !self->body->bracketed &&
      (self->tab_columns || self->n_words == self->n_rows);
  for (guint i = 1; i < self->n_rows; i++)
    self->even_tabs &= self->rows[i].n_tabs == self->rows[0].n_tabs;
}

/* JSON printers give each value of a list a line, and NumPy wraps long ones. */
static gboolean
is_wrapped_list (const Reader *self)
{
  const GstClconvWordRow *last = &self->rows[self->n_rows - 1];
  gboolean continued = TRUE;

  if (!self->body->bracketed || self->split->nested ||
      self->split->semicolon_rows || self->split->n_lists > 1)
    return FALSE;
  for (const GstClconvWordRow *row = self->rows; row < last; row++)
    continued &= row->ends_with_comma;

  if (self->form == GST_CLCONV_TEXT_TAPS)
    return continued || last->n_words < self->rows[0].n_words;
  return continued && self->n_words == self->n_rows &&
      !gst_clconv_span_has (self->words[0].span, ',');
}

/* Whether the text is one list that may turn out to be a square. */
static gboolean
is_flat (const Reader *self)
{
  return self->form == GST_CLCONV_TEXT_MATRIX &&
      (self->n_rows == 1 || self->one_list) && !self->split->nested &&
      !self->split->semicolon_rows && !self->body->final_semicolon &&
      !self->body->semicolon_columns;
}

static gboolean
fail_too_wide (Reader *self, GError **error)
{
  self->column = MAX_SIDE + 1;
  return fail (self, error, TOO_LARGE,
      "a kernel has at most %d columns; kernel-x and kernel-y take %d taps",
      MAX_SIDE, MAX_TAPS);
}

static gboolean
check_room (Reader *self, GError **error)
{
  if (self->row > 1 && self->column > self->width)
    return fail (self, error, INVALID,
        "this row is longer than row 1, which "
        "has %d value%s",
        self->width, self->width == 1 ? "" : "s");

  if (self->form == GST_CLCONV_TEXT_TAPS) {
    if (self->row > 1 && self->width > 1)
      return fail (self, error, INVALID,
          "separable taps are one row or one column; a matrix goes in kernel");
    if (self->values->len == MAX_TAPS)
      return fail (self, error, TOO_LARGE, "more than %d taps", MAX_TAPS);
  } else {
    if (self->row > MAX_SIDE)
      return fail (
          self, error, TOO_LARGE, "a kernel has at most %d rows", MAX_SIDE);
    if (self->column > (is_flat (self) ? MAX_SIDE * MAX_SIDE : MAX_SIDE))
      return fail_too_wide (self, error);
  }
  return TRUE;
}

static gboolean
read_value (Reader *self, GstClconvSpan span, gchar point, GError **error)
{
  gdouble value = 0;
  GstClconvNumberResult result = gst_clconv_number_parse (span, point, &value);

  if (result == GST_CLCONV_NUMBER_MALFORMED)
    return fail_at (self, error, INVALID, span,
        g_str_has_prefix (span.start, "...")
            ? "stands for values that were left out"
            : "is not a number");
  if (result == GST_CLCONV_NUMBER_NOT_FINITE)
    return fail_at (self, error, INVALID, span, "is not a finite number");

  value *= self->body->scale;
  if (result == GST_CLCONV_NUMBER_TOO_LARGE ||
      !(fabs (value) <= GST_CLCONV_NUMBER_MAX))
    return fail_at (self, error, TOO_LARGE, span, "is too large");
  if (!check_room (self, error))
    return FALSE;

  g_array_append_val (self->values, value);
  self->column++;
  return TRUE;
}

/* A word that a spreadsheet marked off as one cell, with a comma in it. */
static gboolean
read_comma_cell (Reader *self, GstClconvSpan span, GError **error)
{
  CommaNumber number = as_comma_number (span);

  if (!number.valid)
    return fail_at (self, error, AMBIGUOUS, span,
        "stands in one cell, but is not one number; write one value to a "
        "cell, without thousands separators");
  if (self->has_points)
    return fail_at (self, error, AMBIGUOUS, span,
        "has a comma, and other values have a point; use one decimal mark, "
        "and no thousands separators");
  if (!self->decimal_commas_proven && !self->body->semicolon_columns)
    return fail_at (self, error, AMBIGUOUS, span,
        "may have a decimal comma or a thousands separator; use a decimal "
        "point, or no separator");
  return read_value (self, span, ',', error);
}

static gboolean
is_spaced (const GstClconvWord *word)
{
  return word->gap == GST_CLCONV_GAP_SPACE || word->gap == GST_CLCONV_GAP_TAB;
}

static gboolean
read_word (Reader *self, const GstClconvWord *word, GError **error)
{
  GstClconvSpan rest = word->span;

  if (!gst_clconv_span_has (rest, ','))
    return read_value (self, rest, '.', error);
  if (word->quoted || self->tab_columns || self->body->semicolon_columns)
    return read_comma_cell (self, rest, error);

  gboolean beside_space = is_spaced (word) ||
      (word + 1 < self->words + self->n_words && is_spaced (word + 1));

  if ((beside_space || self->decimal_commas_likely) &&
      as_comma_number (rest).valid)
    return fail_at (self, error, AMBIGUOUS, rest,
        "may be one value with a decimal comma, or two; use a decimal point, "
        "or a space after the comma");

  for (;;) {
    const gchar *comma = memchr (rest.start, ',', rest.end - rest.start);

    if (!comma)
      return read_value (self, rest, '.', error);
    if (!read_value (self, (GstClconvSpan){ rest.start, comma }, '.', error))
      return FALSE;
    rest.start = comma + 1;
    if (rest.end - rest.start > 1 && rest.start[0] == '0' &&
        g_ascii_isdigit (rest.start[1]))
      return fail_at (self, error, AMBIGUOUS, rest,
          "looks like the rest of the number before the comma; use a decimal "
          "point, and no thousands separators");
  }
}

/* A table may stand anywhere on its sheet, but has no holes. */
static gboolean
follows_empty_cell (const Reader *self, const GstClconvWordRow *row, guint i)
{
  const GstClconvWord *word = &self->words[row->first_word + i];

  if (self->even_tabs && i < self->rows[0].n_words &&
      word->tabs_before != self->words[i].tabs_before)
    return TRUE;
  if (i > 0 || self->n_rows == 1 || self->body->bracketed)
    return word->empty_cells_before > 0;

  const GstClconvWordRow *other = &self->rows[row == self->rows ? 1 : 0];
  gint indent = self->words[other->first_word].empty_cells_before;

  return row == self->rows ? word->empty_cells_before > indent
                           : word->empty_cells_before != indent;
}

static gboolean
read_row (Reader *self, const GstClconvWordRow *row, GError **error)
{
  for (guint i = 0; i < row->n_words; i++) {
    const GstClconvWord *word = &self->words[row->first_word + i];

    self->line = word->line;
    if (follows_empty_cell (self, row, i))
      return fail (self, error, INVALID, "a cell is empty; write 0 for zero");
    if (self->body->semicolon_columns && i > 0 &&
        word->gap != GST_CLCONV_GAP_SEMICOLON)
      return fail_at (self, error, AMBIGUOUS, word->span,
          "shares a cell with the value before it, as \";\" splits columns "
          "where several lines have one; write each row on its own line");
    if (!read_word (self, word, error))
      return FALSE;
  }
  if (self->one_list && row != &self->rows[self->n_rows - 1])
    return TRUE;

  if (self->row == 1)
    self->width = self->column - 1;
  if (self->column <= self->width)
    return fail (self, error, INVALID,
        "a value is missing, as row 1 has %d values", self->width);
  self->row++;
  self->column = 1;
  return TRUE;
}

static GstClconvMatrix *
read_matrix (Reader *self, GError **error)
{
  survey (self);
  self->one_list = is_wrapped_list (self);
  for (guint i = 0; i < self->n_rows; i++) {
    if (!read_row (self, &self->rows[i], error))
      return NULL;
  }

  gint count = (gint) self->values->len;
  gint width = self->width, height = self->row - 1;
  gint side = (gint) lround (sqrt (count));

  if (self->form == GST_CLCONV_TEXT_TAPS) {
    width = count;
    height = 1;
  } else if (is_flat (self) && side * side == count && side % 2 == 1) {
    width = height = side;
  } else if (width > MAX_SIDE) {
    self->row = 1;
    fail_too_wide (self, error);
    return NULL;
  }
  return gst_clconv_matrix_new_from (
      width, height, &g_array_index (self->values, gdouble, 0));
}

GstClconvMatrix *
gst_clconv_text_parse (
    const gchar *text, GstClconvTextForm form, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);

  if (strlen (text) > MAX_TEXT) {
    g_set_error_literal (error, GST_CLCONV_TEXT_ERROR, TOO_LARGE,
        "the text is far longer than any kernel");
    return NULL;
  }

  g_autofree gchar *valid = g_utf8_make_valid (text, -1);
  g_auto (GstClconvTextBody) body = { 0 };
  g_auto (GstClconvTextWords) split = { 0 };

  if (!gst_clconv_text_body_find (&body, valid, error) ||
      !gst_clconv_text_words_split (&split, &body, error))
    return NULL;
  if (split.rows->len == 0) {
    g_set_error_literal (error, GST_CLCONV_TEXT_ERROR, INVALID,
        "row 1, column 1: the kernel is empty");
    return NULL;
  }

  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (gdouble));
  Reader reader = {
    .form = form,
    .body = &body,
    .split = &split,
    .words = &g_array_index (split.words, GstClconvWord, 0),
    .rows = &g_array_index (split.rows, GstClconvWordRow, 0),
    .n_words = split.words->len,
    .n_rows = split.rows->len,
    .values = values,
    .row = 1,
    .column = 1,
  };

  return read_matrix (&reader, error);
}
