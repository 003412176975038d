/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The tables of kernels/fft/params.h. Needs no device; any thread may call. */

#pragma once

#include "filter/gstclconvmatrix.h"

G_BEGIN_DECLS

/* For the kernels of the strip family, or else of the tiled one. The spans are
 * left out unless @with_spans. The caller owns the reference. */
GBytes *gst_clconv_fft_tables_new (
    const GstClconvMatrix *taps, gboolean for_strips, gboolean with_spans);

G_END_DECLS
