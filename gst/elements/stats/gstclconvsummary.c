/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/stats/gstclconvsummary.h"

#include "elements/stats/gstclconvstatsfields.h"

static GstClconvBars
narrower (GstClconvBars a, GstClconvBars b)
{
  return (GstClconvBars){ MIN (a.left, b.left), MIN (a.right, b.right),
    MIN (a.top, b.top), MIN (a.bottom, b.bottom) };
}

void
gst_clconv_summary_add (
    GstClconvSummary *summary, const GstClconvReadings *readings)
{
  if (readings->found & GST_CLCONV_MEASURE_CROP) {
    summary->bars = summary->found & GST_CLCONV_MEASURE_CROP
        ? narrower (summary->bars, readings->bars)
        : readings->bars;
  }
  summary->scans[readings->scan]++;
  summary->max_cll = MAX (summary->max_cll, readings->light_max);
  summary->max_fall = MAX (summary->max_fall, readings->light_mean);
  summary->found |= readings->found;
}

static GstClconvScan
commonest_scan (const GstClconvSummary *summary)
{
  GstClconvScan commonest = GST_CLCONV_SCAN_UNKNOWN;
  guint64 most = 0;

  for (gint scan = GST_CLCONV_SCAN_PROGRESSIVE; scan < GST_CLCONV_N_SCANS;
       scan++) {
    if (summary->scans[scan] > most) {
      most = summary->scans[scan];
      commonest = scan;
    }
  }
  return commonest;
}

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
  if (summary->detect & GST_CLCONV_DETECT_SCENE)
    gst_structure_set (
        fields, "scene-cut-count", G_TYPE_UINT64, detector->n_cuts, NULL);
  if (summary->found & GST_CLCONV_MEASURE_CROP)
    gst_clconv_stats_fields_add_bars (fields, &summary->bars);
  if (summary->detect & GST_CLCONV_DETECT_INTERLACE)
    gst_clconv_stats_fields_add_scan (fields, commonest_scan (summary));
  if (summary->found & GST_CLCONV_MEASURE_LIGHT)
    gst_structure_set (fields, "max-cll", G_TYPE_DOUBLE, summary->max_cll,
        "max-fall", G_TYPE_DOUBLE, summary->max_fall, NULL);
  return fields;
}
