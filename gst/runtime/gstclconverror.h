/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Errors of the runtime and the ops. Any thread may call. */

#pragma once

#include "runtime/gstclconvdebug.h"

#include <CL/cl.h>

G_BEGIN_DECLS

#define GST_CLCONV_ERROR (gst_clconv_error_quark ())

typedef enum {
  GST_CLCONV_ERROR_NO_DEVICE,
  GST_CLCONV_ERROR_DEVICE,   /* a call, a build or a command failed */
  GST_CLCONV_ERROR_SETTINGS, /* the filter cannot be applied */
  GST_CLCONV_ERROR_FRAME,    /* malformed, or too large */
} GstClconvError;

GQuark gst_clconv_error_quark (void);

/* TRUE for CL_SUCCESS. Otherwise sets @error, unless it is set already, to say
 * that @what failed. */
gboolean gst_clconv_check (cl_int status, const gchar *what, GError **error);

G_END_DECLS
