/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/stats/gstclconvstatsfields.h"

#include "base/gstclconvstatsmeta.h"

static void
add_histogram (GstStructure *stats, gchar component, const guint *bins)
{
  gchar name[] = "?-histogram";
  GValue list = G_VALUE_INIT;

  name[0] = component;
  gst_value_array_init (&list, GST_CLCONV_SURVEY_BINS);
  for (gint i = 0; i < GST_CLCONV_SURVEY_BINS; i++) {
    GValue count = G_VALUE_INIT;

    g_value_set_uint (g_value_init (&count, G_TYPE_UINT), bins[i]);
    gst_value_array_append_and_take_value (&list, &count);
  }
  gst_structure_take_value (stats, name, &list);
}

static void
add_distribution (GstStructure *stats, gchar component,
    const GstClconvDistribution *distribution)
{
  gchar low[] = "?-low", median[] = "?-median", high[] = "?-high";
  gchar diff[] = "?-diff";

  low[0] = median[0] = high[0] = diff[0] = component;
  gst_structure_set (stats, low, G_TYPE_UINT, distribution->low, median,
      G_TYPE_UINT, distribution->median, high, G_TYPE_UINT, distribution->high,
      diff, G_TYPE_DOUBLE, distribution->difference, NULL);
}

void
gst_clconv_stats_fields_add_bars (
    GstStructure *fields, const GstClconvBars *bars)
{
  gst_structure_set (fields, "crop-left", G_TYPE_UINT, bars->left, "crop-right",
      G_TYPE_UINT, bars->right, "crop-top", G_TYPE_UINT, bars->top,
      "crop-bottom", G_TYPE_UINT, bars->bottom, NULL);
}

void
gst_clconv_stats_fields_add_scan (GstStructure *fields, GstClconvScan scan)
{
  static const gchar *const names[GST_CLCONV_N_SCANS] = { "unknown",
    "progressive", "tff", "bff" };

  gst_structure_set (fields, "scan", G_TYPE_STRING, names[scan], NULL);
}

static void
add_readings (GstStructure *stats, const GstClconvReadings *readings)
{
  if (readings->found & GST_CLCONV_MEASURE_SCENE)
    gst_structure_set (
        stats, "scene-score", G_TYPE_DOUBLE, readings->scene_score, NULL);
  if (readings->found & GST_CLCONV_MEASURE_CROP)
    gst_clconv_stats_fields_add_bars (stats, &readings->bars);
  if (readings->found & GST_CLCONV_MEASURE_INTERLACE)
    gst_clconv_stats_fields_add_scan (stats, readings->scan);
  if (readings->found & GST_CLCONV_MEASURE_LIGHT)
    gst_structure_set (stats, "light-max", G_TYPE_DOUBLE, readings->light_max,
        "light-mean", G_TYPE_DOUBLE, readings->light_mean, NULL);
}

GstStructure *
gst_clconv_stats_fields_new (const GstClconvStream *stream,
    const GstClconvJob *job, guint64 number, const GstClconvFindings *findings,
    gboolean histograms)
{
  const GstClconvLayout *layout = &stream->layout;
  GstStructure *stats = gst_clconv_stats_new (
      job, &stream->info, layout, "input", findings->moments);

  for (gint c = 0; c < layout->n_components; c++) {
    add_distribution (
        stats, layout->components[c].name, &findings->distributions[c]);
  }
  if (GST_VIDEO_INFO_IS_YUV (&stream->info)) {
    gst_structure_set (
        stats, "out-of-range", G_TYPE_DOUBLE, findings->out_of_range, NULL);
  }
  gst_structure_set (stats, "si", G_TYPE_DOUBLE, findings->si, "ti",
      G_TYPE_DOUBLE, findings->ti, "sharpness", G_TYPE_DOUBLE,
      findings->sharpness, NULL);
  for (gint c = 0; histograms && c < layout->n_components; c++) {
    add_histogram (stats, layout->components[c].name,
        findings->distributions[c].histogram);
  }
  gst_structure_set (stats, "frame", G_TYPE_UINT64, number, NULL);
  add_readings (stats, &findings->readings);
  return stats;
}
