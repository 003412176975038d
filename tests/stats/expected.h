/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What clstats should report, worked out in float64 from the definitions in
 * docs/statistics.md: by sorting, not counting, and with no code from gst/. */

#pragma once

#include "support/harness.h"

G_BEGIN_DECLS

/* @stats has every measurement of @picture, histograms if @histograms, and no
 * other field than the times and names. @previous is NULL on a first frame.
 * A failure starts with @what. */
void test_assert_survey (const GstStructure *stats, const RefPicture *picture,
    const RefPicture *previous, gboolean histograms, const gchar *what);

/* A guint or double field, which must be there. */
gdouble test_field (const GstStructure *stats, const gchar *name);

G_END_DECLS
