/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/stats/gstclconvsummary.h"

static void
add_run (GstStructure *fields, const gchar *count, const gchar *duration,
    const GstClconvRun *run)
{
  gst_structure_set (fields, count, G_TYPE_UINT64, run->count, duration,
      G_TYPE_UINT64, run->total, NULL);
}

GstStructure *
gst_clconv_summary_to_structure (
    const GstClconvSummary *summary, const GstClconvDetector *detector)
{
  GstStructure *fields = gst_structure_new ("clconv-summary", "frames",
      G_TYPE_UINT64, detector->n_frames, "duration", G_TYPE_UINT64,
      detector->end.elapsed, NULL);

  if (summary->detect & GST_CLCONV_DETECT_BLACK)
    add_run (fields, "black-count", "black-duration", &detector->black);
  if (summary->detect & GST_CLCONV_DETECT_FREEZE)
    add_run (fields, "freeze-count", "freeze-duration", &detector->freeze);
  if (summary->detect & GST_CLCONV_DETECT_GAP)
    add_run (fields, "gap-count", "gap-duration", &detector->gap);
  return fields;
}
