/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernel text: the forms that are read, and those that are refused. */

#include "fuzz-kerneltext.h"
#include "filter/gstclconvtaps.h"
#include "filter/text/gstclconvtext.h"

#include <gst/check/gstcheck.h>
#include <locale.h>

#define MATRIX GST_CLCONV_TEXT_MATRIX
#define TAPS GST_CLCONV_TEXT_TAPS
#define INVALID GST_CLCONV_TEXT_ERROR_INVALID
#define AMBIGUOUS GST_CLCONV_TEXT_ERROR_AMBIGUOUS
#define TOO_LARGE GST_CLCONV_TEXT_ERROR_TOO_LARGE

/* clang-format off */
#define SIX 3, 2, { 1, 2, 3, 4, 5, 6 }
#define NINE { 1, 2, 3, 4, 5, 6, 7, 8, 9 }
#define QUARTERS { 0.25, 0.5, 0.25 }

static const struct {
  GstClconvTextForm form;
  const gchar *text;
  gint width, height;
  gdouble values[9];
} accepted[] = {
  { MATRIX, "7", 1, 1, { 7 } },
  { MATRIX, "1 2 3; 4 5 6", SIX },
  { MATRIX, "1,2,3;4,5,6;", SIX },
  { MATRIX, "1, 2, 3\r\n\r\n4\t5  6\n", SIX },
  { MATRIX, "1 2 3;\n4 5 6;\n", SIX },
  { MATRIX, "1 2 3\r4 5 6", SIX },
  { MATRIX, "# a; b\n1 2 3 # 9; 9\n#TODO 9\n4 5 6", SIX },
  { MATRIX, "'1 2 3; 4 5 6'", SIX },
  { MATRIX, "```text\n1 2 3\n4 5 6\n```", SIX },
  { MATRIX, "1\u00a02\u00a03\n\uff14 5 6", SIX },
  { MATRIX, "0.25 0.5 0.25", 3, 1, QUARTERS },
  { MATRIX, "1/4 .5 25e-2", 3, 1, QUARTERS },
  { MATRIX, "\u22121 \u20132 +3. 1E\u22121", 4, 1, { -1, -2, 3, 0.1 } },
  { MATRIX, "0,1;1,0", 2, 2, { 0, 1, 1, 0 } },
  { MATRIX, "0,0;0,1", 2, 2, { 0, 0, 0, 1 } },
  { MATRIX, "1,2;3,4", 2, 2, { 1, 2, 3, 4 } },
  { MATRIX, "0,-1,0;-1,5,-1", 3, 2, { 0, -1, 0, -1, 5, -1 } },
  { MATRIX, " 1, 4, 1\n 4,16, 4", 3, 2, { 1, 4, 1, 4, 16, 4 } },
  { MATRIX, "1;2;3", 1, 3, { 1, 2, 3 } },

  /* Flat lists */
  { MATRIX, "1 2 3 4 5 6 7 8 9", 3, 3, NINE },
  { MATRIX, "1,2,3,4,5,6,7,8,9\n", 3, 3, NINE },
  { MATRIX, "1,2,3 4,5,6 7,8,9", 3, 3, NINE },
  { MATRIX, "[1, 2, 3, 4, 5, 6, 7, 8, 9]", 3, 3, NINE },
  { MATRIX, "[\n1,\n2,\n3,\n4,\n5,\n6,\n7,\n8,\n9\n]", 3, 3, NINE },
  { MATRIX, "1 2 3 4 5 6 7 8 9;", 9, 1, NINE },
  { MATRIX, "[1 2 3 4 5 6 7 8 9];", 9, 1, NINE },
  { MATRIX, "[[1 2 3 4 5 6 7 8 9]]", 9, 1, NINE },
  { MATRIX, "1\n2\n3\n4\n5\n6\n7\n8\n9", 1, 9, NINE },
  { MATRIX, "1 2 3 4", 4, 1, { 1, 2, 3, 4 } },

  /* Pasted code */
  { MATRIX, "[[1,2,3],[4,5,6]]", SIX },
  { MATRIX, "[[0,5],[0,3]]", 2, 2, { 0, 5, 0, 3 } },
  { MATRIX, "[[1. 2.\n  3.]\n [4. 5.\n  6.]]", SIX },
  { MATRIX, "k = np.array([[1, 2, 3],\n [4, 5, 6]], dtype=np.float32)", SIX },
  { MATRIX, "np.float32([[2, 4, 6], [8, 10, 12],]) / 2", SIX },
  { MATRIX, "torch.LongTensor([[1, 2, 3], [4, 5, 6]])", SIX },
  { MATRIX, "tf.Variable([[1, 2, 3], [4, 5, 6]])", SIX },
  { MATRIX, "np.asfortranarray([[1, 2, 3], [4, 5, 6]])", SIX },
  { MATRIX, "np.vstack([[1, 2, 3], [4, 5, 6]])", SIX },
  { MATRIX, "Int8Array([1, 2, 3, 4, 5, 6, 7, 8, 9])", 3, 3, NINE },
  { TAPS, "short = pd.Series([0.25, 0.5, 0.25])", 3, 1, QUARTERS },
  { MATRIX, "(1/2) * [2 4 6; 8 10 12]", SIX },
  { MATRIX, "[1 2 3\n 4 5 6]", SIX },
  { MATRIX, "[1 2 ...\n 3; 4 5 6]", SIX },
  { MATRIX, "[1; 2;\n 3; 4]", 1, 4, { 1, 2, 3, 4 } },
  { MATRIX, "[1 2 3]\n[4 5 6]", SIX },
  { MATRIX, "((1, 2, 3), (4, 5, 6))", SIX },
  { MATRIX, "{ 1.0f, 2.0f, 3.0f,\n  4.0f, 5.0f, 6.0f };", SIX },
  { MATRIX, "ans =\n\n   1   2   3\n   4   5   6\n", SIX },
  { MATRIX, "torch.tensor([[1, 2, 3], [4, 5, 6]])", SIX },
  { MATRIX, "np.uint8([[1, 2, 3], [4, 5, 6]])", SIX },
  { MATRIX, "k = np.asarray(\n  [[1, 2, 3], [4, 5, 6]]\n)", SIX },
  { MATRIX, "k = 1/2*np.array(\n  [[2, 4, 6], [8, 10, 12]]\n)", SIX },

  /* ImageMagick's sizes */
  { MATRIX, "9x1:\n1,2,3,4,5,6,7,8,9", 9, 1, NINE },
  { MATRIX, "1x9:\n1,2,3,4,5,6,7,8,9", 1, 9, NINE },
  { MATRIX, "9x1:\n1,2,3,\n4,5,6,\n7,8,9", 9, 1, NINE },
  { MATRIX, "3x3+1+1:\n1 2 3\n4 5 6\n7 8 9", 3, 3, NINE },
  { MATRIX, "3x2+1+1:\n1 2 3 4 5 6", SIX },
  { MATRIX, "1:\n1 2 3\n4 5 6", SIX },
  { TAPS, "1x9:\n1,2,3,4,5,6,7,8,9", 9, 1, NINE },

  /* Near a header, but none */
  { MATRIX, "Taps\n2 1\n1 2", 2, 2, { 2, 1, 1, 2 } },
  { MATRIX, "2 1; 1 2", 2, 2, { 2, 1, 1, 2 } },
  { MATRIX, "[2 1\n1 2]", 2, 2, { 2, 1, 1, 2 } },
  { MATRIX, "0 1 2\n-1 0 1\n-2 -1 0", 3, 3, { 0, 1, 2, -1, 0, 1, -2, -1, 0 } },

  /* Spreadsheets */
  { MATRIX, "1;2;3\n4;5;6", SIX },
  { MATRIX, "\"1\",\"2\",\"3\",\n\"4\",\"5\",\"6\",\n,,,", SIX },
  { MATRIX, "Blur [3 x 2],,\n,,\na,b,c\n1,2,3\n4,5,6", SIX },
  { MATRIX, "Kernel 1\n1,2,3\n4,5,6", SIX },
  { MATRIX, "3x2 test\n1 2 3\n4 5 6", SIX },
  { MATRIX, ",,,\n,1,2,3\n,4,5,6", SIX },
  { MATRIX, "1\t\t2\t3\n4\t5\t6", SIX },
  { MATRIX, "0,5;1,25\n-2;1,5E-01", 2, 2, { 0.5, 1.25, -2, 0.15 } },
  { MATRIX, "a;b;c\n0,25;0,5;0,25", 3, 1, QUARTERS },
  { MATRIX, "sep=;\n0,25;0,5;0,25", 3, 1, QUARTERS },
  { MATRIX, "\"0,25\",\"0,5\",\"0,25\"", 3, 1, QUARTERS },
  { MATRIX, "0,25\t0,5\t0,25", 3, 1, QUARTERS },

  { TAPS, "0.25 0.5 0.25", 3, 1, QUARTERS },
  { TAPS, "[[0.25]\n [0.5 ]\n [0.25]]", 3, 1, QUARTERS },
  { TAPS, "1; 2; 3", 3, 1, { 1, 2, 3 } },
  { TAPS, "0,1", 2, 1, { 0, 1 } },
  { TAPS, "1 2 3 4 5 6 7 8 9", 9, 1, NINE },
  { TAPS, "[1 2 3 4\n 5 6 7 8\n 9]", 9, 1, NINE },
  { TAPS, "array([1, 2, 3,\n 4, 5, 6,\n 7, 8, 9])", 9, 1, NINE },
};

static const struct {
  GstClconvTextForm form;
  gint code;
  const gchar *text;
  const gchar *message; /* a pattern */
} refused[] = {
  { MATRIX, INVALID, "", "row 1, column 1: *empty" },
  { MATRIX, INVALID, " ;\n# 1 2", "row 1, column 1: *empty" },
  { MATRIX, INVALID, "[]", "row 1, column 1: *empty" },
  { MATRIX, INVALID, "[[1], []]", "row 2, column 1: *empty" },
  { MATRIX, INVALID, "blur", "row 1, column 1: \"blur\" is not a number" },
  { MATRIX, INVALID, "1 2 3; 4 5", "row 2, column 3: *missing*" },
  { MATRIX, INVALID, "1 2; 3 4 5", "row 2, column 3: *longer*" },
  { MATRIX, INVALID, "title\n\n1 2\n3", "row 2, column 2 (line 4): *" },
  { MATRIX, INVALID, "1 2; 3 NaN", "row 2, column 2: *not a finite*" },
  { MATRIX, INVALID, "nan nan\n1 2", "row 1, column 1: *not a finite*" },
  { MATRIX, INVALID, "1 -inf", "row 1, column 2: *not a finite*" },
  { MATRIX, INVALID, "1 1/0", "row 1, column 2: *not a finite*" },
  { MATRIX, INVALID, "#DIV/0!,1\n2,3", "row 1, column 1: *not a finite*" },
  { MATRIX, INVALID, "1,#N/A\n2,#N/A", "row 1, column 2: *not a finite*" },
  { MATRIX, TOO_LARGE, "1 1e999", "row 1, column 2: *too large" },
  { MATRIX, TOO_LARGE, "[1e200] * 1e200", "row 1, column 1: *too large" },
  { MATRIX, INVALID, "0x10", "row 1, column 1: *not a number" },
  { MATRIX, INVALID, "1 2 3x", "row 1, column 3: *not a number" },
  { MATRIX, INVALID, "1 - 2", "row 1, column 2: *not a number" },
  { MATRIX, INVALID, "10\u00b2", "row 1, column 1: *not a number" },
  { MATRIX, INVALID, "1 \xff", "row 1, column 2: *not a number" },

  /* Code that does more than wrap its values */
  { MATRIX, INVALID, "np.outer([1,2,1],[1,4,1])", "\"np.outer\" is a func*" },
  { MATRIX, INVALID, "np.ones([3,3])/9", "\"np.ones\" *" },
  { MATRIX, INVALID, "np.ones((3, 3)) / 9", "\"np.ones\" *" },
  { TAPS, INVALID, "np.diag([1,2,3])", "\"np.diag\" *" },
  { MATRIX, INVALID, "np.flip([[1,2],[3,4]])", "\"np.flip\" *" },
  { MATRIX, INVALID, "k = 2 * fliplr ([1 2; 3 4])", "\"fliplr\" *" },
  { MATRIX, INVALID, "np.array(np.flip([1,2]))", "\"np.flip\" *" },
  { MATRIX, INVALID, "k = np.outer(\n [1,2],\n [1,4]\n)", "\"np.outer\" *" },
  { MATRIX, INVALID, "np.flip(m=\n [[1,2],[3,4]])", "\"np.flip\" *" },
  { MATRIX, INVALID, "np.vstack([1,2])", "\"np.vstack\" *" },
  { MATRIX, AMBIGUOUS, "torch.IntTensor([0.5])", "*integer type*" },
  { MATRIX, AMBIGUOUS, "tensor([0.5], dtype=torch.long)", "*integer type*" },
  { MATRIX, AMBIGUOUS, "Uint8Array([1, -1])", "*integer type*" },
  { MATRIX, INVALID, "3X1+0+0:\n1 2 3", "*moves the origin*" },
  { MATRIX, INVALID, "np.array_split([1,2])", "\"np.array_split\" *" },
  { MATRIX, INVALID, "k = -np.array(\n [[1,2]]\n)", "row 1, column 1: *" },
  { MATRIX, AMBIGUOUS, "np.int8([1, 0.5])", "row 1, column 2: *integer*" },
  { MATRIX, AMBIGUOUS, "array([1, -1], dtype=uint8)", "*column 2: *integer*" },

  { MATRIX, INVALID, "3x3+0+0:\n1 2 3\n4 5 6\n7 8 9", "*origin from +1+1*" },
  { MATRIX, INVALID, "3x1+1+1:\n1 2 3", "*origin from +1+0*" },
  { MATRIX, INVALID, "3>:\n1 2 3\n4 5 6\n7 8 9", "*turned copies*" },
  { MATRIX, INVALID, "3x3:\n1 2 3 4", "\"3x3:\" *4 values*" },
  { TAPS, INVALID, "3x3:\n1 2 3 4 5 6 7 8 9", "*one row or one column*" },

  /* No row may be dropped as a title */
  { MATRIX, INVALID, "x 2 3\n4 5 6", "row 1, column 1: *" },
  { MATRIX, INVALID, "n/a,2,3\n4,5,6", "row 1, column 1: *" },
  { MATRIX, INVALID, "1 2 x\n4,5,6", "row 1, column 3: *" },
  { MATRIX, INVALID, "x 2\n3 4; 5 6", "row 1, column 1: *" },
  { MATRIX, INVALID, "5%,10%\n1,2", "row 1, column 1: *" },
  { MATRIX, INVALID, "a b; 1 2", "row 1, column 1: *" },
  { MATRIX, INVALID, "1 2\na b\n3 4", "row 2, column 1: *" },
  { MATRIX, INVALID, "1 2\n3 4\na b", "row 3, column 1: *" },

  { MATRIX, INVALID, "1,,3\n4,,6", "row 1, column 2: *empty*" },
  { MATRIX, INVALID, ",2,3\n4,5,6", "row 1, column 1: *empty*" },
  { MATRIX, INVALID, "1,,\n,1,\n,,1", "row 2, column 1: *empty*" },
  { MATRIX, INVALID, "1\t\t\n\t1\t\n\t\t1", "row 2, column 1: *empty*" },
  { MATRIX, INVALID, "1;;3\n4;5;6", "row 1, column 2: *empty*" },

  { MATRIX, INVALID, "[1 2; 3 4", "row 2, column 3: *closing bracket" },
  { MATRIX, INVALID, "[[1 2], [3 4]", "*closing bracket" },
  { MATRIX, INVALID, "[1 2]]", "*matches no opening*" },
  { MATRIX, INVALID, "[[[1]]]", "*nested*" },
  { MATRIX, INVALID, "[1, [2, 3]]", "*list stands among*" },
  { MATRIX, INVALID, "[[1, 2], 3]", "row 2, column 1: *outside*" },
  { MATRIX, INVALID, "[1 2] 3", "\"3\" after the last bracket*" },
  { MATRIX, INVALID, "[1 2; 3 4]'", "\"'\" after the last bracket*" },
  { MATRIX, INVALID, "[1 2] / 0", "*after the last bracket*" },
  { MATRIX, INVALID, "-[1 2]", "row 1, column 1: *" },
  { MATRIX, INVALID, "(1)\n(2)", "*minus sign" },
  { MATRIX, INVALID, "[1 2 ... 8 9]", "row 1, column 3: *left out" },

  { TAPS, AMBIGUOUS, "0,25 0,5 0,25", "row 1, column 1: *decimal comma*" },
  { MATRIX, AMBIGUOUS, "0,25 0,5 0,25", "row 1, column 1: *decimal comma*" },
  { MATRIX, AMBIGUOUS, "[1 1,5 1]", "row 1, column 2: *decimal comma*" },
  { MATRIX, AMBIGUOUS, "0,25, 0,5, 0,25", "*decimal comma*" },
  { MATRIX, AMBIGUOUS, "0,25;0,5;0,25", "*decimal comma*" },
  { MATRIX, AMBIGUOUS, "0,25\n0,5\n0,25", "*decimal comma*" },
  { MATRIX, AMBIGUOUS, "-0,5; 2,5; -0,5", "*decimal comma*" },
  { MATRIX, AMBIGUOUS, "1,2,000.5", "row 1, column 3: *thousands*" },
  { MATRIX, AMBIGUOUS, "\"1,250\",2", "*thousands*" },
  { MATRIX, AMBIGUOUS, "0,5;2.000\n1;2", "*one decimal mark*" },
  { MATRIX, AMBIGUOUS, "1 2; 3 4\n5 6; 7 8", "row 1, column 2: *splits*" },
  { MATRIX, INVALID, "2\u00a0000 1", "row 1, column 1: *not a number" },
  { TAPS, INVALID, "1 2; 3 4", "row 2, column 1: *one row or one column*" },
  { TAPS, INVALID, "[1 2\n 3 4]", "row 2, column 1: *one row or one column*" },
};

/* Read, but with a doubt. */
static const struct {
  const gchar *text;
  gint width, height;
  const gchar *doubt; /* a pattern */
} doubtful[] = {
  { "4 2 20 0\n1 2 3 4\n4 3 2 1", 4, 3, "*libvips*divisor*title*" },
  { "3 3 9\n1 1 1\n1 1 1\n1 1 1", 3, 4, "*libvips*" },
  { "2,1\n-1,1", 2, 2, "*libvips*" },
  { "0,1,2\n1,2,1\n2,4,2\n1,2,1", 3, 4, "*numbering*" },
  { "0,1,2,1\n1,2,4,2\n2,1,2,1", 4, 3, "*numbering*" },
  { "[1/9] * 9", 1, 1, "*Python would repeat*" },
  { "np.array([0.2] * 5)", 1, 1, "*Python would repeat*" },
  { ",a,b\n0,1,2\n1,2,4\n2,1,2", 3, 3, "*numbering*heading*" },
  { "\"\",\"V1\"\n\"1\",1\n\"2\",2\n\"3\",1", 2, 3, "*numbering*" },
  { "2x3:\n1 2 3\n4 5 6", 3, 2, "*width x height*" },
  { "2:\n1,2,3,4", 2, 2, "*origin*" },
};
/* clang-format on */

static void
assert_parses_to (const gchar *text, GstClconvTextForm form, gint width,
    gint height, const gdouble *values)
{
  g_autoptr (GError) error = NULL;
  const gchar *doubt = NULL;
  g_autoptr (GstClconvMatrix) matrix =
      gst_clconv_text_parse (text, form, &doubt, &error);

  fail_unless (matrix, "<%.300s>: %s", text, error ? error->message : "");
  fail_if (doubt, "<%.300s>: %s", text, doubt);
  fail_unless (matrix->width == width && matrix->height == height,
      "<%.300s> is %dx%d", text, matrix->width, matrix->height);
  for (gint i = 0; i < width * height; i++)
    fail_unless (matrix->values[i] == values[i], "<%.300s>: value %d is %g",
        text, i, matrix->values[i]);
}

static void
assert_refused (
    const gchar *text, GstClconvTextForm form, gint code, const gchar *pattern)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClconvMatrix) matrix =
      gst_clconv_text_parse (text, form, NULL, &error);

  fail_if (matrix, "<%.300s> was accepted", text);
  fail_unless (g_error_matches (error, GST_CLCONV_TEXT_ERROR, code) &&
          g_pattern_match_simple (pattern, error->message),
      "<%.300s>: code %d, %s", text, error->code, error->message);
}

static void
check_tables (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (accepted); i++)
    assert_parses_to (accepted[i].text, accepted[i].form, accepted[i].width,
        accepted[i].height, accepted[i].values);
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    assert_refused (
        refused[i].text, refused[i].form, refused[i].code, refused[i].message);
}

GST_START_TEST (test_forms)
{
  check_tables ();
}
GST_END_TEST;

GST_START_TEST (test_doubts)
{
  for (gsize i = 0; i < G_N_ELEMENTS (doubtful); i++) {
    const gchar *doubt = NULL;
    g_autoptr (GstClconvMatrix) matrix =
        gst_clconv_text_parse (doubtful[i].text, MATRIX, &doubt, NULL);

    fail_unless (matrix && matrix->width == doubtful[i].width &&
            matrix->height == doubtful[i].height && doubt &&
            g_pattern_match_simple (doubtful[i].doubt, doubt),
        "<%s>: %s", doubtful[i].text, doubt ? doubt : "no doubt");
  }
}
GST_END_TEST;

GST_START_TEST (test_rounded_zero_sums)
{
  static const struct {
    const gchar *text;
    gdouble divisor;
  } cases[] = {
    { "0.17 0.67 0.17; 0.67 -3.33 0.67; 0.17 0.67 0.17", 1 },
    { "0.2 0.7 0.2; 0.7 -3.3 0.7; 0.2 0.7 0.2", 1 },
    { "3.3e-1 3.3e-1 3.3e-1 -1", 1 },
    { "[0.33 0.33 0.33 -1] * 10", 1 },
    { "0.170 0.670 0.170; 0.670 -3.330 0.670; 0.170 0.670 0.170", 0.03 },
    { "-0.1 -0.1 -0.1; -0.1 0.9 -0.1; -0.1 -0.1 -0.1", 0.1 },
    { "-50.0 102.0 -50.0", 2 },
    { "33/100 33/100 33/100 -1", 0.01 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstClconvMatrix) taps =
        gst_clconv_text_parse (cases[i].text, MATRIX, NULL, NULL);
    GstClconvFilter filter = { GST_CLCONV_FILTER_CUSTOM, .matrix = taps };

    /* A row counts alike as a matrix and as either axis. */
    for (gint axis = 0; axis < (taps->height == 1 ? 3 : 1); axis++) {
      gdouble divisor = gst_clconv_matrix_sum_magnitudes (taps) /
          gst_clconv_taps_get_gain (&filter);

      fail_unless (fabs (divisor - cases[i].divisor) < 1e-9,
          "<%s> is divided by %g", cases[i].text, divisor);
      filter.taps_y = filter.taps_x;
      filter.taps_x = g_steal_pointer (&filter.matrix);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_decimal_comma_locale)
{
  if (!setlocale (LC_ALL, "de_DE.UTF-8")) {
    g_print ("SKIP test_decimal_comma_locale: no de_DE.UTF-8 locale\n");
    return;
  }
  fail_unless_equals_string (localeconv ()->decimal_point, ",");
  check_tables ();
  setlocale (LC_ALL, "C");
}
GST_END_TEST;

static gchar *
ones (gint width, gint height)
{
  GString *text = g_string_new ("");

  for (gint i = 1; i <= width * height; i++)
    g_string_append (text, i % width ? "1 " : "1\n");
  return g_string_free (text, FALSE);
}

GST_START_TEST (test_limits)
{
  static const struct {
    GstClconvTextForm form;
    gint width, height, result_width;
    const gchar *message;
  } cases[] = {
    { MATRIX, 127, 127, 127, NULL },
    { MATRIX, 127 * 127, 1, 127, NULL },
    { TAPS, 2049, 1, 2049, NULL },
    { TAPS, 1, 2049, 2049, NULL },
    { MATRIX, 128, 2, 0, "row 1, column 128: *127 columns*" },
    { MATRIX, 128, 1, 0, "row 1, column 128: *127 columns*" },
    { MATRIX, 129 * 129, 1, 0, "row 1, column 128: *127 columns*" },
    { MATRIX, 127, 128, 0, "row 128, column 1: *127 rows" },
    { MATRIX, 1000, 1000, 0, "row 1, column 128: *" },
    { TAPS, 2050, 1, 0, "row 1, column 2050: *2049 taps" },
    { TAPS, 1, 100000, 0, "row 2050, column 1: *2049 taps" },
  };
  static gdouble all_ones[127 * 127];

  for (gsize i = 0; i < G_N_ELEMENTS (all_ones); i++)
    all_ones[i] = 1;
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *text = ones (cases[i].width, cases[i].height);

    if (cases[i].message)
      assert_refused (text, cases[i].form, TOO_LARGE, cases[i].message);
    else
      assert_parses_to (text, cases[i].form, cases[i].result_width,
          cases[i].width * cases[i].height / cases[i].result_width, all_ones);
  }
}
GST_END_TEST;

typedef struct {
  const gchar *before, *between_values, *between_rows, *after;
  const gchar *point;
} Style;

static const Style styles[] = {
  { "", " ", "; ", ";", "." },
  { "", "\t", "\n", "\n", "." },
  { "# comment\n", ", ", " # 1\r", "", "." },
  { "[[", ",", "],[", "]]", "." },
  { "np.array([[", ", ", "],\n  [", "]], dtype=float64)", "." },
  { "k = [", " ", ";\n", "];", "." },
  { "\ufeffTitle,,\r\n\r\n\"", "\",\"", "\"\r\n\"", "\"\r\n", "." },
  { "a;b\r\n", ";", "\r\n", "\r\n;;\r\n", "," },
};

GST_START_TEST (test_seeded_round_trips)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);

  for (guint round = 0; round < 800; round++) {
    const Style *style = &styles[round % G_N_ELEMENTS (styles)];
    gint limit = round < 16 ? 128 : 12;
    gint width = g_rand_int_range (rand, 2, limit);
    gint height = g_rand_int_range (rand, 2, limit);
    g_autoptr (GstClconvMatrix) matrix = gst_clconv_matrix_new (width, height);
    g_autoptr (GString) text = g_string_new (style->before);

    for (gint i = 0; i < width * height; i++) {
      gchar number[G_ASCII_DTOSTR_BUF_SIZE];
      gdouble value = g_rand_double_range (rand, -1, 1);

      matrix->values[i] = g_rand_boolean (rand)
          ? (gint) (value * 300)
          : value * pow (10, g_rand_int_range (rand, -20, 20));
      g_ascii_dtostr (number, sizeof number, matrix->values[i]);
      g_string_append (text, g_strdelimit (number, ".", *style->point));
      if (i + 1 == width * height)
        g_string_append (text, style->after);
      else
        g_string_append (text,
            (i + 1) % width ? style->between_values : style->between_rows);
    }
    assert_parses_to (text->str, MATRIX, width, height, matrix->values);
  }
}
GST_END_TEST;

/* The fuzzer's checks, on the texts above with a few bytes changed. */
GST_START_TEST (test_seeded_damage)
{
  static const gchar alphabet[] = "01.,;-e/ \t\n[]()\"#\xe2\xff";
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  for (guint round = 0; round < 2000; round++) {
    g_autoptr (GString) text =
        g_string_new (accepted[round % G_N_ELEMENTS (accepted)].text);

    for (gint edits = g_rand_int_range (rand, 1, 4); edits > 0; edits--) {
      gint at = g_rand_int_range (rand, 0, (gint) text->len + 1);

      if (g_rand_boolean (rand) && at < (gint) text->len)
        g_string_erase (text, at, 1);
      else
        g_string_insert_c (
            text, at, alphabet[g_rand_int_range (rand, 0, sizeof alphabet)]);
    }
    LLVMFuzzerTestOneInput ((const guint8 *) text->str, text->len);
  }
}
GST_END_TEST;

static Suite *
kerneltext_suite (void)
{
  Suite *suite = suite_create ("kerneltext");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_forms);
  tcase_add_test (tcase, test_doubts);
  tcase_add_test (tcase, test_rounded_zero_sums);
  tcase_add_test (tcase, test_decimal_comma_locale);
  tcase_add_test (tcase, test_limits);
  tcase_add_test (tcase, test_seeded_round_trips);
  tcase_add_test (tcase, test_seeded_damage);
  return suite;
}

GST_CHECK_MAIN (kerneltext)
