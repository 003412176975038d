/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The OpenCL C programs of kernels/, embedded at build time. */

#pragma once

typedef struct {
  const char *file;
  const char *text; /* with its includes expanded */
} GstClconvSource;

/* Ends with an entry of NULLs. */
extern const GstClconvSource gst_clconv_sources[];
