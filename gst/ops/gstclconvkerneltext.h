/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels written as text; docs/kernels.md describes the forms. The functions
 * keep no state and ignore the locale, so any thread may call them. */

#pragma once

#include "ops/gstclconvmatrix.h"

G_BEGIN_DECLS

#define GST_CLCONV_KERNEL_MAX_SIDE 127
#define GST_CLCONV_KERNEL_MAX_TAPS 2049
#define GST_CLCONV_KERNEL_MAX_BYTES (4 * 1024 * 1024)

#define GST_CLCONV_KERNEL_TEXT_ERROR (gst_clconv_kernel_text_error_quark ())
GQuark gst_clconv_kernel_text_error_quark (void);

typedef enum {
  GST_CLCONV_KERNEL_TEXT_ERROR_FILE,      /* not a file that can be read */
  GST_CLCONV_KERNEL_TEXT_ERROR_INVALID,   /* not a rectangle of numbers */
  GST_CLCONV_KERNEL_TEXT_ERROR_AMBIGUOUS, /* could be read in two ways */
  GST_CLCONV_KERNEL_TEXT_ERROR_TOO_LARGE,
} GstClconvKernelTextError;

typedef enum {
  GST_CLCONV_KERNEL_TEXT_MATRIX, /* `kernel` */
  GST_CLCONV_KERNEL_TEXT_TAPS,   /* `kernel-x`, `kernel-y`; gives height 1 */
} GstClconvKernelTextForm;

/* All three give the caller a new matrix of finite values, or NULL and an
 * error that says what is wrong and where, but not in which property. */
GstClconvMatrix *gst_clconv_kernel_text_parse (
    const gchar *text, GstClconvKernelTextForm form, GError **error);

/* The contents of a file, in any encoding that a spreadsheet saves. */
GstClconvMatrix *gst_clconv_kernel_bytes_parse (
    const guint8 *data, gsize size, GError **error);

/* Refuses whatever is not a regular file. Errors begin with @path. */
GstClconvMatrix *gst_clconv_kernel_file_load (
    const gchar *path, GError **error);

G_END_DECLS
