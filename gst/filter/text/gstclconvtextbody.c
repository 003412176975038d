/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/text/gstclconvtextbody.h"

#include "filter/text/gstclconvtext.h"

#define BLANKS " \t\n"
#define SEPARATORS " \t,;\"'[](){}"

/* These bound the time spent on a large file that is no kernel. */
#define MAX_TITLES 200
#define MAX_CODE_LENGTH 200

#define QUOTED_CHARACTERS 24

#define NAME "[A-Za-z_][\\w.]*"
#define FACTOR "\\(?\\s*(?<factor>[-+.\\d][-+./\\deE]*?)\\s*\\)?"

/* k = 1/16 * np.array( */
static const gchar code_before[] = "^\\s*(" NAME "\\s*=\\s*)?"
                                   "(" FACTOR "\\s*\\.?(?<operator>\\*)\\s*)?"
                                   "(" NAME "\\s*\\(\\s*)?$";

/* , dtype=np.float32) / 16; */
static const gchar code_after[] =
    "^(\\s*,\\s*(dtype\\s*=\\s*)?['\"]?" NAME "['\"]?)?[\\s,]*\\)?\\s*"
    "(\\.?(?<operator>[*/])\\s*" FACTOR ")?[\\s;]*$";

/* Whether @p, in @text, is at the space of "2 000". */
static gboolean
groups_thousands (const gchar *text, const gchar *p)
{
  return p > text && g_ascii_isdigit (p[-1]) &&
      strspn (g_utf8_next_char (p), "0123456789") == 3;
}

/* The ASCII for the character at @p where there is one, or 0 to drop it. */
static gunichar
plain_character (const gchar *text, const gchar *p)
{
  gunichar c = g_utf8_get_char (p);

  switch (c) {
    case '\r':
      return p[1] == '\n' ? 0 : '\n';
    case 0x0085: /* next line */
    case 0x2028: /* line separator */
    case 0x2029: /* paragraph separator */
      return '\n';
    case 0x2010: /* hyphen */
    case 0x2011: /* non-breaking hyphen */
    case 0x2012: /* figure dash */
    case 0x2013: /* en dash */
    case 0x2212: /* minus sign */
      return '-';
    case 0x201c:
    case 0x201d:
      return '"';
    case 0x2044: /* fraction slash */
      return '/';
    case 0x200b: /* zero width space */
    case 0xfeff: /* byte order mark */
      return 0;
    default:
      break;
  }
  if (c >= 0xff01 && c <= 0xff5e) /* full-width forms */
    return c - 0xff01 + '!';
  if (c >= 0x80 && g_unichar_isspace (c) && !groups_thousands (text, p))
    return ' ';
  return c;
}

/* Markdown's code fences count as comments. #REF! does not: a row that began
 * with it would vanish. */
static gboolean
begins_comment (GstClconvSpan rest)
{
  if (*rest.start == '#')
    return gst_clconv_number_error_length (rest) == 0;
  if (*rest.start != '`' || strncmp (rest.start, "```", 3) != 0)
    return FALSE;

  const gchar *p = rest.start + 3;

  while (g_ascii_isalpha (*p) || *p == ' ')
    p++;
  return p == rest.end || gst_clconv_char_in (*p, "\r\n");
}

static gchar *
plain_text (const gchar *text)
{
  const gchar *end = text + strlen (text);
  GString *plain = g_string_sized_new (end - text);
  gboolean in_comment = FALSE;

  for (const gchar *p = text; p < end; p = g_utf8_next_char (p)) {
    gunichar c = plain_character (text, p);

    in_comment =
        c != '\n' && (in_comment || begins_comment ((GstClconvSpan){ p, end }));
    if (c != 0 && !in_comment)
      g_string_append_unichar (plain, c);
  }
  return g_string_free (plain, FALSE);
}

/* Cuts @rest at the first of @separators and returns what came before. */
static GstClconvSpan
take_until (GstClconvSpan *rest, const gchar *separators)
{
  GstClconvSpan piece = { rest->start, rest->start };

  while (piece.end < rest->end && !gst_clconv_char_in (*piece.end, separators))
    piece.end++;
  rest->start = piece.end < rest->end ? piece.end + 1 : rest->end;
  return piece;
}

/* As take_until(), but a cell in double quotes is taken whole. */
static GstClconvSpan
take_cell (GstClconvSpan *rest, const gchar *separators)
{
  const gchar *start = rest->start;

  if (*start == '"') {
    rest->start++;
    take_until (rest, "\"");
  }
  return gst_clconv_span_trim (
      (GstClconvSpan){ start, take_until (rest, separators).end }, " \t\"");
}

static gboolean
is_empty (GstClconvSpan span)
{
  return span.start == span.end;
}

static gboolean
is_numeric (GstClconvSpan span)
{
  return gst_clconv_number_parse (span, '.', NULL) !=
      GST_CLCONV_NUMBER_MALFORMED ||
      gst_clconv_number_parse (span, ',', NULL) != GST_CLCONV_NUMBER_MALFORMED;
}

typedef struct {
  gint all;
  gint numeric;
  gint nearly_numeric; /* "5%", "1.2.3", and the numeric ones */
} CellCount;

/* With @separator NULL, counts words. */
static CellCount
count_cells (GstClconvSpan line, const gchar *separator)
{
  CellCount count = { 0 };

  /* No row is longer, so the rest cannot change the verdict. */
  while (!is_empty (line) && count.all <= GST_CLCONV_TEXT_MAX_TAPS) {
    GstClconvSpan cell = separator ? take_cell (&line, separator)
                                   : take_until (&line, SEPARATORS);
    GstClconvSpan digits = gst_clconv_span_trim (cell, "+-.");

    count.all += !is_empty (cell);
    count.numeric += is_numeric (cell);
    count.nearly_numeric +=
        !is_empty (digits) && g_ascii_isdigit (*digits.start);
  }
  return count;
}

/* Matches @code against @pattern and applies the factor in it to @scale. */
static gboolean
match_code (const gchar *pattern, GstClconvSpan code, gdouble *scale)
{
  code = gst_clconv_span_trim (code, BLANKS);
  if (is_empty (code))
    return TRUE;
  if (code.end - code.start > MAX_CODE_LENGTH)
    return FALSE;

  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autofree gchar *string = g_strndup (code.start, code.end - code.start);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, string, 0, &match))
    return FALSE;

  g_autofree gchar *factor = g_match_info_fetch_named (match, "factor");
  g_autofree gchar *sign = g_match_info_fetch_named (match, "operator");
  gdouble value = 0;

  if (!factor || !*factor)
    return TRUE;

  GstClconvSpan span = { factor, factor + strlen (factor) };

  /* "/ 1/16" divides by 16 in one reading and multiplies in the other. */
  if (gst_clconv_number_parse (span, '.', &value) != GST_CLCONV_NUMBER_OK ||
      (*sign == '/' && (value == 0 || gst_clconv_span_has (span, '/'))))
    return FALSE;
  *scale = *sign == '/' ? *scale / value : *scale * value;
  return TRUE;
}

/* The bracket in @line that opens a list of values, or NULL. */
static const gchar *
find_opening (GstClconvSpan line, gdouble *scale)
{
  GstClconvSpan rest = line;
  GstClconvSpan code = take_until (&rest, "[{");

  if (code.end == line.end) {
    line = gst_clconv_span_trim (line, BLANKS);
    return !is_empty (line) && *line.start == '(' ? line.start : NULL;
  }
  return match_code (code_before, code, scale) ? code.end : NULL;
}

static gboolean
holds_only_values (GstClconvSpan line)
{
  gdouble scale = 1;
  const gchar *opening = find_opening (line, &scale);

  if (opening) {
    GstClconvSpan rest =
        gst_clconv_span_trim ((GstClconvSpan){ opening, line.end }, SEPARATORS);

    return is_empty (rest) || is_numeric (take_until (&rest, SEPARATORS));
  }

  CellCount words = count_cells (line, NULL);

  return words.all > 0 && words.numeric == words.all;
}

/* What splits @line into cells of one value each, or NULL if it takes spaces.
 */
static const gchar *
find_separator (GstClconvSpan line)
{
  static const gchar *const separators[] = { ";", "\t", "," };

  for (gsize i = 0; i < G_N_ELEMENTS (separators); i++) {
    CellCount cells = count_cells (line, separators[i]);

    if (gst_clconv_span_has (line, *separators[i]) &&
        cells.numeric == cells.all)
      return separators[i];
  }
  return NULL;
}

/* "Blur 3 x 3,," is a title above "1,2,1"; "x 2 1" above "1 2 1" is a slip. */
static gboolean
is_title (GstClconvSpan line, const gchar *separator)
{
  GstClconvSpan rest = gst_clconv_span_trim (line, SEPARATORS);

  if (separator && !gst_clconv_span_has (line, *separator) &&
      is_numeric (take_until (&rest, SEPARATORS)))
    return FALSE;

  CellCount cells = count_cells (line, separator);

  return cells.numeric == 0 &&
      (cells.all < 2 || cells.nearly_numeric < cells.all);
}

static gboolean
is_blank (GstClconvSpan line)
{
  return is_empty (gst_clconv_span_trim (line, " \t,;\""));
}

/* Where no line will do as the first row, this picks the one whose fault is
 * the most useful to report. */
static const gchar *
skip_titles (GstClconvSpan text)
{
  GstClconvSpan rest = text, first_row = { text.end, text.end };
  const gchar *separator = NULL;

  for (gint n_titles = 0; !is_empty (rest) && n_titles <= MAX_TITLES;) {
    GstClconvSpan line = take_until (&rest, "\n");

    if (is_blank (line))
      continue;
    if (holds_only_values (line)) {
      first_row = line;
      separator = find_separator (line);
      break;
    }
    n_titles++;
  }

  rest = text;
  for (gint n_titles = 0;
       rest.start < first_row.start && n_titles <= MAX_TITLES;) {
    GstClconvSpan line = take_until (&rest, "\n");

    if (is_blank (line))
      continue;
    if (!is_title (line, separator))
      return line.start;
    n_titles++;
  }
  return is_empty (first_row) ? text.start : first_row.start;
}

static gboolean
has_semicolon_columns (GstClconvSpan text)
{
  gint n_lines = 0;

  while (!is_empty (text) && n_lines < 2) {
    GstClconvSpan line = gst_clconv_span_trim (take_until (&text, "\n"), " \t");

    if (line.end - line.start == 5 && strncmp (line.start, "sep=;", 5) == 0)
      return TRUE;
    take_until (&line, ";");
    n_lines += !is_empty (line);
  }
  return n_lines == 2;
}

/* A shell or a config file may leave the quotes around the whole text. */
static GstClconvSpan
without_outer_quotes (GstClconvSpan text)
{
  GstClconvSpan quoted = gst_clconv_span_trim (text, BLANKS);

  if (quoted.end - quoted.start < 2 ||
      !gst_clconv_char_in (*quoted.start, "\"'") ||
      quoted.end[-1] != *quoted.start)
    return text;

  GstClconvSpan inner = { quoted.start + 1, quoted.end - 1 };

  return gst_clconv_span_has (inner, *quoted.start) || is_numeric (inner)
      ? text
      : inner;
}

/* Ends the values with their last bracket. What follows must be code. */
static gboolean
cut_after_brackets (GstClconvTextBody *body, GError **error)
{
  GstClconvSpan after = body->values;
  const gchar *closing = *after.start == '(' ? ")" : "]}";

  after.start = after.end;
  while (after.start > body->values.start &&
      !gst_clconv_char_in (after.start[-1], closing))
    after.start--;
  if (after.start == body->values.start)
    return TRUE; /* the open bracket is reported with its row */

  if (!match_code (code_after, after, &body->scale)) {
    g_autofree gchar *quoted =
        gst_clconv_text_body_quote (gst_clconv_span_trim (after, BLANKS));

    g_set_error (error, GST_CLCONV_TEXT_ERROR, GST_CLCONV_TEXT_ERROR_INVALID,
        "%s after the last bracket is not understood", quoted);
    return FALSE;
  }
  body->final_semicolon = gst_clconv_span_has (after, ';');
  body->values.end = after.start;
  return TRUE;
}

gboolean
gst_clconv_text_body_find (
    GstClconvTextBody *body, const gchar *text, GError **error)
{
  *body = (GstClconvTextBody){
    .text = plain_text (text), .first_line = 1, .scale = 1
  };

  GstClconvSpan all = without_outer_quotes (
      (GstClconvSpan){ body->text, body->text + strlen (body->text) });
  GstClconvSpan rest = { skip_titles (all), all.end };

  body->values = rest;
  for (const gchar *p = body->text; p < rest.start; p++)
    body->first_line += *p == '\n';

  const gchar *opening = find_opening (take_until (&rest, "\n"), &body->scale);

  if (!opening) {
    body->semicolon_columns = has_semicolon_columns (all);
    return TRUE;
  }
  body->bracketed = TRUE;
  body->values.start = opening;
  return cut_after_brackets (body, error);
}

void
gst_clconv_text_body_clear (GstClconvTextBody *body)
{
  g_clear_pointer (&body->text, g_free);
}

gchar *
gst_clconv_text_body_quote (GstClconvSpan span)
{
  GString *quoted = g_string_new ("\"");
  const gchar *p = span.start;

  for (gint i = 0; i < QUOTED_CHARACTERS && p < span.end; i++) {
    gunichar c = g_utf8_get_char (p);

    g_string_append_unichar (quoted, g_unichar_iscntrl (c) ? ' ' : c);
    p = g_utf8_next_char (p);
  }
  g_string_append (quoted, p < span.end ? "...\"" : "\"");
  return g_string_free (quoted, FALSE);
}
