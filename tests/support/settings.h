/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Settings are properties as gst-launch takes them, such as
 * `kernel="1 2; 3 4" border=wrap`. One such string sets up the element, sets up
 * the reference and names the case when it fails. Mistakes in it abort. */

#pragma once

#include <gst/gst.h>

#include "reference/reference.h"

G_BEGIN_DECLS

/* The defaults with @settings applied; the caller owns it. Kernels are plain
 * numbers, spaces and semicolons, and a flat list is always one row. Properties
 * that the reference does not have are skipped. */
RefFilter *test_filter_new (const gchar *settings);

/* Applies @settings as one change. Other properties keep their values. */
void test_element_set (GstElement *element, const gchar *settings);

G_END_DECLS
