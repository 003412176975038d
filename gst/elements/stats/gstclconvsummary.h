/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What clstats says of a whole stream. Plain data with no lock: one thread at a
 * time. Start it zeroed. */

#pragma once

#include "elements/stats/gstclconvdetector.h"
#include "elements/stats/gstclconvstatssettings.h"

G_BEGIN_DECLS

typedef struct {
  GstClconvDetect detect; /* all that was on at some time */

  /*< private >*/
  GstClconvMeasures found;
  GstClconvBars bars;
  guint64 scans[GST_CLCONV_N_SCANS];
  gdouble max_cll, max_fall;
} GstClconvSummary;

void gst_clconv_summary_add (
    GstClconvSummary *summary, const GstClconvReadings *readings);

/* A "clconv-summary" structure, which the caller owns. @detector has finished.
 */
GstStructure *gst_clconv_summary_to_structure (
    const GstClconvSummary *summary, const GstClconvDetector *detector);

G_END_DECLS
