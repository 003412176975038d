/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame's statistics as a GstStructure and as buffer meta. Any thread may
 * call. */

#pragma once

#include "base/gstclconvjob.h"
#include "ops/stats/gstclconvmoments.h"

G_BEGIN_DECLS

#define GST_CLCONV_STATS_META_NAME "GstClconvStatsMeta"

/* Once, when the plugin loads. */
void gst_clconv_stats_meta_register (void);

/* A clconv-stats structure with the fields that both elements give, which the
 * caller owns. @source is "input" or "output", with the @moments of each
 * component, or "none", with NULL. */
GstStructure *gst_clconv_stats_new (const GstClconvJob *job,
    const GstVideoInfo *info, const GstClconvLayout *layout,
    const gchar *source, const GstClconvMoments *moments);

/* The same from the meta of @buffer, or NULL if it has none. */
GstStructure *gst_clconv_stats_meta_copy (GstBuffer *buffer);

/* Replaces the statistics of a writable @buffer; NULL only removes them. */
void gst_clconv_stats_meta_set (GstBuffer *buffer, const GstStructure *stats);

G_END_DECLS
