/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels written as text; docs/kernels.md describes the forms. The functions
 * keep no state and ignore the locale, so any thread may call them. */

#pragma once

#include "filter/gstclconvmatrix.h"

G_BEGIN_DECLS

#define GST_CLCONV_TEXT_MAX_SIDE 127
#define GST_CLCONV_TEXT_MAX_TAPS 2049
#define GST_CLCONV_TEXT_MAX_BYTES (4 * 1024 * 1024)

#define GST_CLCONV_TEXT_ERROR (gst_clconv_text_error_quark ())
GQuark gst_clconv_text_error_quark (void);

typedef enum {
  GST_CLCONV_TEXT_ERROR_FILE,      /* not a file that can be read */
  GST_CLCONV_TEXT_ERROR_INVALID,   /* not a rectangle of numbers */
  GST_CLCONV_TEXT_ERROR_AMBIGUOUS, /* could be read in two ways */
  GST_CLCONV_TEXT_ERROR_TOO_LARGE,
} GstClconvTextError;

typedef enum {
  GST_CLCONV_TEXT_MATRIX, /* `kernel` */
  GST_CLCONV_TEXT_TAPS,   /* `kernel-x`, `kernel-y`; gives height 1 */
} GstClconvTextForm;

/* All three give the caller a new matrix of finite values, or NULL and an
 * error that says what is wrong and where, but not in which property. A
 * matrix that may have been meant otherwise comes with a static string in
 * @doubt, which may be NULL; it says how to write either. */
GstClconvMatrix *gst_clconv_text_parse (const gchar *text,
    GstClconvTextForm form, const gchar **doubt, GError **error);

/* The contents of a file, in any encoding that a spreadsheet saves. */
GstClconvMatrix *gst_clconv_text_parse_bytes (
    const guint8 *data, gsize size, const gchar **doubt, GError **error);

/* Refuses whatever is not a regular file. Errors begin with @path. */
GstClconvMatrix *gst_clconv_text_load_file (
    const gchar *path, const gchar **doubt, GError **error);

G_END_DECLS
