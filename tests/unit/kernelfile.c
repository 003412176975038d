/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernel files: encodings, the size limit, and paths that are no file. */

#include "filter/text/gstclconvtext.h"

#include <glib/gstdio.h>
#include <gst/check/gstcheck.h>
#include <sys/stat.h>

/* What every file in kernels/ holds. Users have files like these, so they are
 * never edited: a release that reads one differently is wrong. */
static const gdouble expected[] = { 0.25, -1.5, 0, 2, 0.125, 12, -3, 0.5, 0.01,
  0, 7, -0.75 };
static const gchar expected_text[] =
    "Gewichte \u00e4\r\n0.25,-1.5,0,2\r\n0.125,12,-3,0.5\r\n0.01,0,7,-0.75\r\n";

static gchar *directory, *scratch;

static void
setup (void)
{
  directory = g_dir_make_tmp ("clconv-XXXXXX", NULL);
  scratch = g_build_filename (directory, "k\u00e9rnel 1.csv", NULL);
}

static void
teardown (void)
{
  g_remove (scratch);
  g_rmdir (directory);
  g_free (scratch);
  g_free (directory);
}

static void
assert_loads (const gchar *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClconvMatrix) matrix =
      gst_clconv_text_load_file (path, NULL, &error);

  fail_unless (matrix, "%s", error ? error->message : "");
  fail_unless (matrix->width == 4 && matrix->height == 3, "%s is %dx%d", path,
      matrix->width, matrix->height);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    fail_unless (matrix->values[i] == expected[i], "%s: value %zu is %g", path,
        i, matrix->values[i]);
}

static void
assert_refused (const gchar *path, gint code, const gchar *cause)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClconvMatrix) matrix =
      gst_clconv_text_load_file (path, NULL, &error);

  fail_if (matrix, "%s was accepted", path);
  fail_unless (g_error_matches (error, GST_CLCONV_TEXT_ERROR, code) &&
          g_str_has_prefix (error->message, path) &&
          strstr (error->message, cause),
      "code %d, %s", error->code, error->message);
}

static void
write_scratch (const gchar *data, gsize size)
{
  fail_unless (g_file_set_contents (scratch, data, (gssize) size, NULL));
}

GST_START_TEST (test_kept_files)
{
  static const gchar *const names[] = { "array.json", "matlab.txt",
    "numpy-repr.txt", "plain.txt", "semicolons-cp1252.csv", "utf16-tabs.txt",
    "utf8-bom-title.csv" };
  const gchar *kept = g_getenv ("CLCONV_TEST_KERNELS");

  if (!kept) {
    g_print ("SKIP test_kept_files: CLCONV_TEST_KERNELS is not set\n");
    return;
  }
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree gchar *path = g_build_filename (kept, names[i], NULL);

    assert_loads (path);
  }
}
GST_END_TEST;

GST_START_TEST (test_encodings)
{
  static const struct {
    const gchar *name, *mark;
  } encodings[] = { { "UTF-8", "" }, { "UTF-8", "\ufeff" },
    { "UTF-16LE", "\ufeff" }, { "UTF-16BE", "\ufeff" }, { "UTF-16LE", "" },
    { "UTF-16BE", "" }, { "UTF-32LE", "\ufeff" }, { "UTF-32BE", "\ufeff" },
    { "ISO-8859-1", "" } };

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++) {
    g_autofree gchar *text =
        g_strconcat (encodings[i].mark, expected_text, NULL);
    gsize size = 0;
    g_autofree gchar *data =
        g_convert (text, -1, encodings[i].name, "UTF-8", NULL, &size, NULL);

    write_scratch (data, size);
    assert_loads (scratch);
  }
}
GST_END_TEST;

GST_START_TEST (test_damaged_files)
{
  write_scratch ("", 0);
  assert_refused (scratch, GST_CLCONV_TEXT_ERROR_INVALID, "empty");
  write_scratch ("1 2\n\0003 4", 8);
  assert_refused (scratch, GST_CLCONV_TEXT_ERROR_INVALID, "not text");
  write_scratch ("\377\3761\0002", 5); /* UTF-16, cut within a character */
  assert_refused (scratch, GST_CLCONV_TEXT_ERROR_INVALID, "not text");
  write_scratch ("1 2\n3", 5);
  assert_refused (scratch, GST_CLCONV_TEXT_ERROR_INVALID, "row 2, column 2");
}
GST_END_TEST;

GST_START_TEST (test_size_limit)
{
  g_autofree gchar *data = g_strnfill (GST_CLCONV_TEXT_MAX_BYTES + 1, '\n');

  memcpy (data + GST_CLCONV_TEXT_MAX_BYTES - sizeof expected_text,
      expected_text, sizeof expected_text - 1);
  write_scratch (data, GST_CLCONV_TEXT_MAX_BYTES);
  assert_loads (scratch);
  write_scratch (data, GST_CLCONV_TEXT_MAX_BYTES + 1);
  assert_refused (scratch, GST_CLCONV_TEXT_ERROR_TOO_LARGE, "4 MiB");
}
GST_END_TEST;

GST_START_TEST (test_not_a_file)
{
  assert_refused (scratch, GST_CLCONV_TEXT_ERROR_FILE, g_strerror (ENOENT));
  assert_refused (directory, GST_CLCONV_TEXT_ERROR_FILE, "directory");
  assert_refused ("/dev/zero", GST_CLCONV_TEXT_ERROR_FILE, "device");
  fail_unless_equals_int (mkfifo (scratch, 0600), 0);
  assert_refused (scratch, GST_CLCONV_TEXT_ERROR_FILE, "pipe");
}
GST_END_TEST;

static Suite *
kernelfile_suite (void)
{
  Suite *suite = suite_create ("kernelfile");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_checked_fixture (tcase, setup, teardown);
  tcase_add_test (tcase, test_kept_files);
  tcase_add_test (tcase, test_encodings);
  tcase_add_test (tcase, test_damaged_files);
  tcase_add_test (tcase, test_size_limit);
  tcase_add_test (tcase, test_not_a_file);
  return suite;
}

GST_CHECK_MAIN (kernelfile)
