/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The first step: taking away what surrounds the values. */

#include "filter/text/gstclconvtextparser.h"

#include <math.h>

/* Bounds the time spent on a large file that is no kernel. */
#define MAX_TITLES 200

#define SEPARATORS " \t,;\"'[\\](){}"
#define WORD "[^" SEPARATORS "]++"
#define NUMERIC "(?:" NUMBER ("[.]") "|" NUMBER (",") "|" NOT_FINITE ")"
#define FIRST_WORD_IS_NUMERIC \
  "^[" SEPARATORS "]*+" NUMERIC "(?![^" SEPARATORS "])"
#define FILLED_LINE "(?m)^[ \t,;\"]*+.++"

#define NAME "[A-Za-z_][\\w.]*+"
#define FACTOR "\\(?\\s*+(?<factor>" NUMBER ("[.]") ")\\s*+\\)?"

/* Up to the bracket that opens the values: k = 1/16 * np.array( */
static const gchar code_before[] =
    "^\\s*+(?:(?=\\([^[{\n]*+(?!.))|"
    "(?:" NAME "\\s*+=\\s*+)?(?:" FACTOR "\\s*+\\.?(?<operator>\\*)\\s*+)?"
    "(?:" NAME "\\s*+\\(\\s*+)?(?=[[{]))";

/* , dtype=np.float32) / 16; */
static const gchar code_after[] =
    "^\\s*+(?:,\\s*+(?:dtype\\s*+=\\s*+)?['\"]?" NAME "['\"]?)?[\\s,]*+\\)?"
    "\\s*+(?:\\.?(?<operator>[*/])\\s*+" FACTOR ")?[\\s;]*+$";

#define INTEGER "(?:u?int[\\dcp_]*+|long|short)"
#define TYPE "(?:float[\\d_]*+|half|single|double|" INTEGER ")"
#define AS_A_CAST "(?:array|tensor)?\\b(?!\\s*+=)"

/* Functions that hand on the array that they are given, of any module. */
#define WRAPPER \
  "(?:\\w++\\.)*+(?i:(?:as[a-z]*?|gpu|masked_|" TYPE ")?array|" \
  "(?:as|u)?mat(?:rix)?|(?:as_|convert_to_|" TYPE ")?tensor|constant|" \
  "variable|parameter|dataframe|series|atleast_[12]d|list|tuple|" \
  "vstack(?=[\\s(]++\\[\\s*+\\[)|vector|" TYPE ")"

/* Any other that is called before the values: np.outer( */
static const gchar other_call[] =
    "^[^[{\n]*?(?<![\\w.])(?!" WRAPPER "\\s*+\\()(" NAME ")"
    "(?:\\(|\\s++\\(\\s*+[[{])";

/* In this order. Markdown's code fences count as comments. #REF! does not: a
 * row that began with it would vanish. */
static const gchar *const replacements[][2] = {
  { "\r\n?|\xc2\x85|\u2028|\u2029", "\n" },
  { "(?!" SHEET_ERROR ")#.*+|```[A-Za-z ]*+(?!.)", "" },
  { "\u2010|\u2011|\u2012|\u2013|\u2212", "-" }, /* hyphens, dashes, minus */
  { "\u201c|\u201d", "\"" }, { "\u2044", "/" },
  { "\u200b|\ufeff", "" }, /* zero width space, byte order mark */
};

static gchar *
plain_text (const gchar *original)
{
  g_autofree gchar *text = g_strdup (original);
  GString *plain = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (replacements); i++) {
    g_autofree gchar *before = text;

    text = g_regex_replace_literal (gst_clconv_regex (replacements[i][0]),
        before, -1, 0, replacements[i][1], 0, NULL);
  }
  for (const gchar *p = text; *p; p = g_utf8_next_char (p)) {
    gunichar c = g_utf8_get_char (p);

    if (c >= 0xff01 && c <= 0xff5e) /* full-width forms */
      c -= 0xff01 - '!';
    /* The no-break space of "2 000" must not make two values of it. */
    if (c >= 0x80 && g_unichar_isspace (c) &&
        !(p > text && g_ascii_isdigit (p[-1]) &&
            strspn (g_utf8_next_char (p), "0123456789") == 3))
      c = ' ';
    g_string_append_unichar (plain, c);
  }
  return g_string_free (plain, FALSE);
}

/* A shell or a config file may leave the quotes around the whole text. */
static gchar *
without_outer_quotes (const gchar *text)
{
  g_autoptr (GMatchInfo) match =
      search ("^[ \t\n]*+(?|\"([^\"]*+)\"|'([^']*+)')[ \t\n]*+$", text);
  g_autofree gchar *inner = g_match_info_fetch (match, 1);

  return g_strdup (inner && !matches ("^" NUMERIC "$", inner) ? inner : text);
}

typedef struct {
  gint all, numeric;
  gint nearly_numeric; /* "5%", "1.2.3", and the numeric ones */
} CellCount;

/* With @separator 0, counts words. A cell in double quotes is taken whole. */
static CellCount
count_cells (const gchar *line, gchar separator)
{
  g_autofree gchar *pattern = separator
      ? g_strdup_printf ("(?:\"[^\"]*+\"?|[^%c])[^%c]*+", separator, separator)
      : g_strdup (WORD);
  g_autoptr (GMatchInfo) match = search (pattern, line);
  CellCount count = { 0 };

  /* No row is longer, so the rest cannot change the verdict. */
  for (; g_match_info_matches (match) && count.all <= MAX_TAPS;
       g_match_info_next (match, NULL)) {
    g_autofree gchar *cell = g_match_info_fetch (match, 0);

    g_strstrip (g_strdelimit (cell, "\"", ' '));
    count.all += *cell != '\0';
    count.numeric += matches ("^" NUMERIC "$", cell);
    count.nearly_numeric += g_ascii_isdigit (cell[strspn (cell, "+-.")]);
  }
  return count;
}

/* Where the match ends in its text, or NULL. */
static const gchar *
end_of (const GMatchInfo *match)
{
  gint end;

  return g_match_info_fetch_pos (match, 0, NULL, &end)
      ? g_match_info_get_string (match) + end
      : NULL;
}

static gboolean
holds_only_values (const gchar *line)
{
  g_autoptr (GMatchInfo) code = search (code_before, line);
  const gchar *list = end_of (code);
  CellCount words = count_cells (list ? list : line, 0);

  if (list)
    return words.all == 0 || matches (FIRST_WORD_IS_NUMERIC, list);
  return words.all > 0 && words.numeric == words.all;
}

/* What splits @line into cells of one value each, or 0 if it takes spaces. */
static gchar
find_separator (const gchar *line)
{
  for (const gchar *separator = ";\t,"; *separator; separator++) {
    CellCount cells = count_cells (line, *separator);

    if (strchr (line, *separator) && cells.numeric == cells.all)
      return *separator;
  }
  return 0;
}

/* "Blur 3 x 3,," is a title above "1,2,1"; "x 2 1" above "1 2 1" is a slip. */
static gboolean
is_title (const gchar *line, gchar separator)
{
  CellCount cells = count_cells (line, separator);

  if (!strchr (line, separator) && matches (FIRST_WORD_IS_NUMERIC, line))
    return FALSE;
  return cells.numeric == 0 &&
      (cells.all < 2 || cells.nearly_numeric < cells.all);
}

/* Where no line will do as the first row, this picks the one whose fault is
 * the most useful to report. */
static const gchar *
skip_titles (GstClconvParser *self, const gchar *text)
{
  g_autoptr (GMatchInfo) match = search (FILLED_LINE, text);
  const gchar *first_row = text, *titles[MAX_TITLES + 1];
  gchar separator = 0;
  gint n_titles = 0;

  for (; g_match_info_matches (match) && n_titles <= MAX_TITLES;
       g_match_info_next (match, NULL)) {
    g_autofree gchar *line = g_match_info_fetch (match, 0);
    const gchar *start = end_of (match) - strlen (line);

    if (holds_only_values (line)) {
      first_row = start;
      separator = find_separator (line);
      break;
    }
    titles[n_titles++] = start;
  }
  for (gint i = 0; i < n_titles; i++) {
    g_autofree gchar *line = g_strndup (titles[i], strcspn (titles[i], "\n"));

    /* A call that is left open belongs to the values on the next line. */
    if (!is_title (line, separator) ||
        matches ("\\w(?: ++\\([ \t]*+|\\([^)]*+)$", line))
      return titles[i];
    g_free (self->title);
    self->title = g_steal_pointer (&line);
  }
  return first_row;
}

/* Notes the factor and the cast, if @code has them. "/ 1/16" divides by 16 in
 * one reading and multiplies in the other, so that fails. */
static gboolean
apply_code (GstClconvParser *self, const GMatchInfo *code)
{
  g_autofree gchar *text = g_match_info_fetch (code, 0);
  g_autofree gchar *factor = g_match_info_fetch_named (code, "factor");
  g_autofree gchar *sign = g_match_info_fetch_named (code, "operator");
  gboolean divides = factor && g_strcmp0 (sign, "/") == 0;
  gdouble value = factor && *factor ? gst_clconv_number_value (factor) : 1;

  self->cast_to_integer |= matches ("(?i)\\b" INTEGER AS_A_CAST, text);
  self->cast_to_unsigned |= matches ("(?i)\\b(?=u)" INTEGER AS_A_CAST, text);
  self->scale = divides ? self->scale / value : self->scale * value;
  return isfinite (value) && !(divides && (value == 0 || strchr (factor, '/')));
}

/* Ends the body with its last bracket. What follows must be code. */
static gboolean
cut_after_brackets (GstClconvParser *self)
{
  gchar *after = self->body + strlen (self->body);

  while (after > self->body &&
      !strchr (*self->body == '(' ? ")" : "]}", after[-1]))
    after--;
  if (after == self->body)
    return TRUE; /* the open bracket is reported with its row */

  g_autoptr (GMatchInfo) code = search (code_after, after);

  if (!g_match_info_matches (code) || !apply_code (self, code))
    return gst_clconv_parser_fail (self, INVALID, g_strstrip (after),
        "after the last bracket is not understood");
  self->final_semicolon = strchr (after, ';') != NULL;
  *after = '\0';
  return TRUE;
}

/* Told by a "sep=;" line, or by two lines that go on after a semicolon. */
static gboolean
has_semicolon_columns (const gchar *text)
{
  g_autoptr (GMatchInfo) match = search (";[ \t]*+.++", text);

  return matches ("(?m)^[ \t]*+sep=;[ \t]*+$", text) ||
      (g_match_info_matches (match) && g_match_info_next (match, NULL));
}

gboolean
gst_clconv_parser_find_body (GstClconvParser *self, const gchar *text)
{
  g_autofree gchar *plain = plain_text (text);
  g_autofree gchar *all = without_outer_quotes (plain);
  const gchar *start = skip_titles (self, all);
  g_autoptr (GMatchInfo) code = search (code_before, start);
  g_autoptr (GMatchInfo) call = search (other_call, start);
  g_autofree gchar *function = g_match_info_fetch (call, 1);

  if (function)
    return gst_clconv_parser_fail (self, INVALID, function,
        "is a function, and no code is run here; paste the values that it "
        "gives");

  self->bracketed = g_match_info_matches (code) && apply_code (self, code);
  self->semicolon_columns = !self->bracketed && has_semicolon_columns (all);
  if (self->bracketed)
    start = end_of (code);
  for (const gchar *p = all; p < start; p++)
    self->line += *p == '\n';
  self->body = g_strdup (start);
  return !self->bracketed || cut_after_brackets (self);
}
