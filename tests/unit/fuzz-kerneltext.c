/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libFuzzer target for the kernel text parser; tests/unit/fuzz runs it. Any
 * input gives either a readable error, or a matrix within the limits that
 * reads back the same once written out plainly. */

#include "fuzz-kerneltext.h"

#include "filter/text/gstclconvtext.h"

#include <math.h>
#include <string.h>

static void
check_round_trip (const GstClconvMatrix *matrix, GstClconvTextForm form)
{
  g_autoptr (GString) text = g_string_new ("");
  gint count = matrix->width * matrix->height;

  for (gint i = 0; i < count; i++) {
    gchar number[G_ASCII_DTOSTR_BUF_SIZE];

    g_assert_true (isfinite (matrix->values[i]));
    g_string_append (
        text, g_ascii_dtostr (number, sizeof number, matrix->values[i]));
    g_string_append_c (text, (i + 1) % matrix->width ? ' ' : ';');
  }

  g_autoptr (GstClconvMatrix) again =
      gst_clconv_text_parse (text->str, form, NULL, NULL);

  g_assert_nonnull (again);
  g_assert_cmpint (again->width, ==, matrix->width);
  g_assert_cmpint (again->height, ==, matrix->height);
  for (gint i = 0; i < count; i++)
    g_assert_cmpfloat (again->values[i], ==, matrix->values[i]);
}

static void
check_result (GstClconvMatrix *matrix, GError *error, GstClconvTextForm form)
{
  gboolean taps = form == GST_CLCONV_TEXT_TAPS;

  if (!matrix) {
    g_assert_true (g_utf8_validate (error->message, -1, NULL));
    g_assert_cmpuint (strlen (error->message), <, 400);
    g_error_free (error);
    return;
  }
  g_assert_no_error (error);
  g_assert_cmpint (MIN (matrix->width, matrix->height), >, 0);
  g_assert_cmpint (matrix->width, <=,
      taps ? GST_CLCONV_TEXT_MAX_TAPS : GST_CLCONV_TEXT_MAX_SIDE);
  g_assert_cmpint (matrix->height, <=, taps ? 1 : GST_CLCONV_TEXT_MAX_SIDE);
  check_round_trip (matrix, form);
  gst_clconv_matrix_unref (matrix);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree gchar *text = g_strndup (size ? (const gchar *) data : "", size);
  GError *error = NULL;
  GstClconvMatrix *matrix =
      gst_clconv_text_parse_bytes (data, size, NULL, &error);

  check_result (matrix, error, GST_CLCONV_TEXT_MATRIX);

  error = NULL;
  matrix = gst_clconv_text_parse (text, GST_CLCONV_TEXT_TAPS, NULL, &error);
  check_result (matrix, error, GST_CLCONV_TEXT_TAPS);
  return 0;
}
