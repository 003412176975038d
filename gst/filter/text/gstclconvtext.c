/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The last step: from rows of words to a matrix. */

#include "filter/text/gstclconvtextparser.h"

#include <math.h>

/* A file of the largest size may grow this much on its way to UTF-8. */
#define MAX_TEXT (2 * GST_CLCONV_TEXT_MAX_BYTES)
/* The sum of the largest kernel's taps must stay finite. */
#define MAX_VALUE 1e300

/* A word that is one number if its comma is a decimal mark, and its kinds. */
#define COMMA_NUMBER "^(?=.*,)" NUMBER (",") "$"
#define BELOW_ONE "^[-+]?0,"
#define BINARY BELOW_ONE "[01]$"
#define ODD_AS_A_PAIR "^-0,|,0\\d" /* nobody writes -0 or 05 */
#define LIKE_THOUSANDS "^[-+]?+(?!0,)[^,]{1,3},.{3}$"

#define FAIL(self, ...) gst_clconv_parser_fail ((self)->parser, __VA_ARGS__)

typedef struct {
  GstClconvParser *parser;
  GstClconvTextForm form;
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
  gboolean flat;     /* one list, which may turn out to be a square */
  GArray *values;
  gdouble rounding;
  gint width; /* of the first row, once that is read */
} Reader;

/* "0,25; 0,5; 0,25" is a valid matrix of two columns, but hardly meant so. */
static gboolean
suspect_decimal_commas (const Reader *self)
{
  gboolean listed = self->n_words > self->n_rows; /* 0,25, 0,5 */
  guint n_valid = 0, n_below_one = 0, n_binary = 0, n_odd = 0;

  if (self->has_points || (self->parser->bracketed && !listed))
    return FALSE;

  for (guint i = 0; i < self->n_words; i++) {
    const gchar *word = self->words[i].text;

    if (!strchr (word, ','))
      continue;
    if (!matches (COMMA_NUMBER, word))
      return FALSE;
    n_valid++;
    n_below_one += matches (BELOW_ONE, word);
    n_binary += matches (BINARY, word);
    n_odd += matches (ODD_AS_A_PAIR, word) ||
        (listed && matches (BELOW_ONE ".*(?<!0)$", word));
  }
  return n_odd > 0 || (listed && n_valid == self->n_words) ||
      (n_below_one == self->n_words && n_binary < self->n_words);
}

/* JSON printers give each value of a list a line, and NumPy wraps long ones. */
static gboolean
is_wrapped_list (const Reader *self)
{
  const GstClconvWordRow *last = &self->rows[self->n_rows - 1];
  gboolean continued = TRUE;

  if (self->parser->n_lists != 1 || self->parser->semicolon_rows)
    return FALSE;
  for (const GstClconvWordRow *row = self->rows; row < last; row++)
    continued &= row->ends_with_comma;

  if (self->form == GST_CLCONV_TEXT_TAPS)
    return continued || last->n_words < self->rows[0].n_words;
  return continued && self->n_words == self->n_rows &&
      !strchr (self->words[0].text, ',');
}

static void
survey (Reader *self)
{
  const GstClconvParser *parser = self->parser;

  self->tab_columns = self->n_words > self->n_rows;
  for (guint i = 0; i < self->n_words; i++) {
    const GstClconvWord *word = &self->words[i];

    self->tab_columns &= word->gap == GAP_NONE || word->gap == GAP_TAB;
    self->decimal_commas_proven |= matches (COMMA_NUMBER, word->text) &&
        !matches (LIKE_THOUSANDS, word->text);
    self->has_points |= strchr (word->text, '.') != NULL;
  }
  self->decimal_commas_likely = suspect_decimal_commas (self);

  self->even_tabs = self->rows[0].n_tabs > 0 && !parser->bracketed &&
      (self->tab_columns || self->n_words == self->n_rows);
  for (guint i = 1; i < self->n_rows; i++)
    self->even_tabs &= self->rows[i].n_tabs == self->rows[0].n_tabs;

  self->one_list = is_wrapped_list (self);
  self->flat = (self->n_rows == 1 || self->one_list) && !parser->nested &&
      !parser->semicolon_rows && !parser->final_semicolon &&
      !parser->semicolon_columns;
}

static gboolean
check_shape (Reader *self, gint width, gint height)
{
  if (self->form == GST_CLCONV_TEXT_TAPS)
    return MIN (width, height) == 1 ||
        FAIL (self, INVALID, NULL,
            "separable taps are one row or one column; a matrix goes in "
            "kernel");
  if (width <= MAX_SIDE && height <= MAX_SIDE)
    return TRUE;

  self->parser->row = width > MAX_SIDE ? 1 : MAX_SIDE + 1;
  self->parser->column = width > MAX_SIDE ? MAX_SIDE + 1 : 1;
  if (width <= MAX_SIDE)
    return FAIL (
        self, TOO_LARGE, NULL, "a kernel has at most %d rows", MAX_SIDE);
  return FAIL (self, TOO_LARGE, NULL,
      "a kernel has at most %d columns; kernel-x and kernel-y take %d taps",
      MAX_SIDE, MAX_TAPS);
}

static gboolean
check_room (Reader *self)
{
  gint row = self->parser->row, column = self->parser->column;

  if (row > 1 && column > self->width)
    return FAIL (self, INVALID, NULL,
        "this row is longer than row 1, which has %d value%s", self->width,
        self->width == 1 ? "" : "s");

  if (self->form == GST_CLCONV_TEXT_TAPS && self->values->len == MAX_TAPS)
    return FAIL (self, TOO_LARGE, NULL, "more than %d taps", MAX_TAPS);
  return (self->flat && column <= MAX_WORDS) ||
      check_shape (self, MAX (column, self->width), row);
}

/* Half a unit of the last digit. Whole numbers and fractions count as exact. */
static gdouble
find_rounding (const gchar *number, gdouble value)
{
  const gchar *point = strchr (number, '.'), *e = strpbrk (number, "eE");
  gdouble decimals = point ? strspn (point + 1, "0123456789") : 0;

  if (value == floor (value) || strchr (number, '/'))
    return 0;
  return pow (10, (e ? g_ascii_strtod (e + 1, NULL) : 0) - decimals) / 2;
}

static gboolean
read_value (Reader *self, const gchar *word)
{
  gboolean is_number = matches ("^" NUMBER ("[.]") "$", word);
  gdouble value = is_number ? gst_clconv_number_value (word) : NAN;

  if (g_str_has_prefix (word, "..."))
    return FAIL (self, INVALID, word, "stands for values that were left out");
  if (!is_number && !matches ("^" NOT_FINITE "$", word))
    return FAIL (self, INVALID, word, "is not a number");
  if (isnan (value))
    return FAIL (self, INVALID, word, "is not a finite number");
  if ((self->parser->cast_to_integer && value != floor (value)) ||
      (self->parser->cast_to_unsigned && value < 0))
    return FAIL (self, AMBIGUOUS, word,
        "is changed by the integer type around it; delete the type");

  self->rounding += find_rounding (word, value) * fabs (self->parser->scale);
  value *= self->parser->scale;
  if (!(fabs (value) <= MAX_VALUE))
    return FAIL (self, TOO_LARGE, word, "is too large");
  if (!check_room (self))
    return FALSE;

  g_array_append_val (self->values, value);
  self->parser->column++;
  return TRUE;
}

/* A word that a spreadsheet marked off as one cell, with a comma in it. */
static gboolean
read_comma_cell (Reader *self, const gchar *word)
{
  g_autofree gchar *with_point = g_strdelimit (g_strdup (word), ",", '.');

  if (!matches (COMMA_NUMBER, word))
    return FAIL (self, AMBIGUOUS, word,
        "stands in one cell, but is not one number; write one value to a "
        "cell, without thousands separators");
  if (self->has_points)
    return FAIL (self, AMBIGUOUS, word,
        "has a comma, and other values have a point; use one decimal mark, "
        "and no thousands separators");
  if (!self->decimal_commas_proven && !self->parser->semicolon_columns)
    return FAIL (self, AMBIGUOUS, word,
        "may have a decimal comma or a thousands separator; use a decimal "
        "point, or no separator");
  return read_value (self, with_point);
}

static gboolean
is_spaced (const GstClconvWord *word)
{
  return word->gap == GAP_SPACE || word->gap == GAP_TAB;
}

static gboolean
read_word (Reader *self, const GstClconvWord *word)
{
  if (!strchr (word->text, ','))
    return read_value (self, word->text);
  if (word->quoted || self->tab_columns || self->parser->semicolon_columns)
    return read_comma_cell (self, word->text);

  gboolean beside_space = is_spaced (word) ||
      (word + 1 < self->words + self->n_words && is_spaced (word + 1));

  if ((beside_space || self->decimal_commas_likely) &&
      matches (COMMA_NUMBER, word->text))
    return FAIL (self, AMBIGUOUS, word->text,
        "may be one value with a decimal comma, or two; use a decimal point, "
        "or a space after the comma");

  g_auto (GStrv) values = g_strsplit (word->text, ",", MAX_WORDS + 2);

  for (gchar **value = values; *value; value++) {
    if (value > values && matches ("^0\\d", *value))
      return FAIL (self, AMBIGUOUS, *value,
          "looks like the rest of the number before the comma; use a decimal "
          "point, and no thousands separators");
    if (!read_value (self, *value))
      return FALSE;
  }
  return TRUE;
}

/* A table may stand anywhere on its sheet, but has no holes. */
static gboolean
follows_empty_cell (const Reader *self, const GstClconvWordRow *row, guint i)
{
  const GstClconvWord *word = &self->words[row->first_word + i];

  if (self->even_tabs && i < self->rows[0].n_words &&
      word->tabs_before != self->words[i].tabs_before)
    return TRUE;
  if (i > 0 || self->n_rows == 1 || self->parser->bracketed)
    return word->empty_cells_before > 0;

  const GstClconvWordRow *other = &self->rows[row == self->rows ? 1 : 0];
  gint indent = self->words[other->first_word].empty_cells_before;

  return row == self->rows ? word->empty_cells_before > indent
                           : word->empty_cells_before != indent;
}

static gboolean
read_row (Reader *self, const GstClconvWordRow *row)
{
  GstClconvParser *parser = self->parser;

  for (guint i = 0; i < row->n_words; i++) {
    const GstClconvWord *word = &self->words[row->first_word + i];

    parser->line = word->line;
    if (follows_empty_cell (self, row, i))
      return FAIL (self, INVALID, NULL, "a cell is empty; write 0 for zero");
    if (parser->semicolon_columns && i > 0 && word->gap != GAP_SEMICOLON)
      return FAIL (self, AMBIGUOUS, word->text,
          "shares a cell with the value before it, as \";\" splits columns "
          "where several lines have one; write each row on its own line");
    if (!read_word (self, word))
      return FALSE;
  }
  if (self->one_list && row != &self->rows[self->n_rows - 1])
    return TRUE;

  if (parser->row == 1)
    self->width = parser->column - 1;
  if (parser->column <= self->width)
    return FAIL (self, INVALID, NULL,
        "a value is missing, as row 1 has %d values", self->width);
  parser->row++;
  parser->column = 1;
  return TRUE;
}

static GstClconvMatrix *
read_matrix (GstClconvParser *parser, GstClconvTextForm form)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (gdouble));
  Reader self = { .parser = parser,
    .form = form,
    .words = &g_array_index (parser->words, GstClconvWord, 0),
    .rows = &g_array_index (parser->rows, GstClconvWordRow, 0),
    .n_words = parser->words->len,
    .n_rows = parser->rows->len,
    .values = values };

  survey (&self);
  parser->row = parser->column = 1;
  for (guint i = 0; i < self.n_rows; i++) {
    if (!read_row (&self, &self.rows[i]))
      return NULL;
  }

  gint count = (gint) values->len, width = self.width;
  gint side = (gint) lround (sqrt (count));

  if (self.flat && side * side == count && side % 2 == 1 &&
      form == GST_CLCONV_TEXT_MATRIX)
    width = side;
  parser->row = 0;
  if (!gst_clconv_parser_read_size (parser, count, &width) ||
      !check_shape (&self, width, count / width))
    return NULL;
  if (form == GST_CLCONV_TEXT_TAPS)
    width = count;

  GstClconvMatrix *matrix = gst_clconv_matrix_new_from (
      width, count / width, &g_array_index (values, gdouble, 0));

  matrix->rounding = self.rounding;
  gst_clconv_parser_doubt_header (parser, matrix);
  return matrix;
}

static void
clear_word (gpointer word)
{
  g_free (((GstClconvWord *) word)->text);
}

GstClconvMatrix *
gst_clconv_text_parse (const gchar *text, GstClconvTextForm form,
    const gchar **doubt, GError **error)
{
  g_autofree gchar *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GArray) words = g_array_new (FALSE, FALSE, sizeof (GstClconvWord));
  g_autoptr (GArray) rows =
      g_array_new (FALSE, FALSE, sizeof (GstClconvWordRow));
  GstClconvParser parser = {
    .error = error, .line = 1, .scale = 1, .words = words, .rows = rows
  };
  GstClconvMatrix *matrix = NULL;

  g_array_set_clear_func (words, clear_word);
  if (strlen (text) > MAX_TEXT)
    gst_clconv_parser_fail (
        &parser, TOO_LARGE, NULL, "the text is far longer than any kernel");
  else if (gst_clconv_parser_find_body (&parser, valid) &&
      gst_clconv_parser_split (&parser))
    matrix = read_matrix (&parser, form);
  if (matrix && doubt)
    *doubt = parser.doubt;
  g_free (parser.title);
  g_free (parser.body);
  return matrix;
}
