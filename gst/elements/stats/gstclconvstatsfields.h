/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a survey found, as the fields of messages. Any thread may call. */

#pragma once

#include "base/gstclconvjob.h"
#include "ops/stats/gstclconvsurvey.h"

G_BEGIN_DECLS

/* The "clconv-stats" structure of frame @number, which the caller owns. */
GstStructure *gst_clconv_stats_fields_new (const GstClconvStream *stream,
    const GstClconvJob *job, guint64 number, const GstClconvFindings *findings,
    gboolean histograms);

void gst_clconv_stats_fields_add_bars (
    GstStructure *fields, const GstClconvBars *bars);
void gst_clconv_stats_fields_add_scan (
    GstStructure *fields, GstClconvScan scan);

G_END_DECLS
