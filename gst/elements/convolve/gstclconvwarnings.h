/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bus warnings about settings of clconvolve that run, but hardly as they were
 * meant. No lock may be held. */

#pragma once

#include "elements/convolve/gstclconvsettings.h"

G_BEGIN_DECLS

/* Of each property that is set, and that the others leave without effect. */
void gst_clconv_warn_of_idle_settings (
    GstElement *element, const GstClconvSettings *settings);

/* Of a kernel in use that is ambiguous, or whose automatic divisor is small. */
void gst_clconv_warn_of_kernel (
    GstElement *element, const GstClconvSettings *settings);

G_END_DECLS
