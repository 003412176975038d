/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvstatsmeta.h"

static const GstMetaInfo *meta_info;

void
gst_clconv_stats_meta_register (void)
{
  /* With no other tag, converters and scalers pass it on. */
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };

  meta_info = gst_meta_get_info (GST_CLCONV_STATS_META_NAME);
  if (!meta_info)
    meta_info = gst_meta_register_custom (
        GST_CLCONV_STATS_META_NAME, tags, NULL, NULL, NULL);
}

static void
add_component (GstStructure *stats, gchar name, const GstClconvMoments *moments)
{
  gchar min[] = "?-min", max[] = "?-max";
  gchar mean[] = "?-mean", variance[] = "?-variance";

  min[0] = max[0] = mean[0] = variance[0] = name;
  gst_structure_set (stats, min, G_TYPE_UINT, moments->min, max, G_TYPE_UINT,
      moments->max, mean, G_TYPE_DOUBLE, moments->mean, variance, G_TYPE_DOUBLE,
      moments->variance, NULL);
}

GstStructure *
gst_clconv_stats_new (const GstClconvJob *job, const GstVideoInfo *info,
    const GstClconvLayout *layout, const gchar *source,
    const GstClconvMoments *moments)
{
  gdouble peak = (1 << layout->depth) - 1;
  /* clang-format off */
  GstStructure *stats = gst_structure_new ("clconv-stats",
      "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS (job->output),
      "stream-time", G_TYPE_UINT64, job->stream_time,
      "running-time", G_TYPE_UINT64, job->running_time,
      "duration", G_TYPE_UINT64, GST_BUFFER_DURATION (job->output),
      "format", G_TYPE_STRING, GST_VIDEO_INFO_NAME (info),
      "depth", G_TYPE_UINT, (guint) layout->depth,
      "source", G_TYPE_STRING, source, NULL);
  /* clang-format on */

  if (!moments)
    return stats;
  for (gint c = 0; c < layout->n_components; c++)
    add_component (stats, layout->components[c].name, &moments[c]);
  if (layout->components[0].name == 'y')
    gst_structure_set (stats, "luma-average", G_TYPE_DOUBLE,
        moments[0].mean / peak, "luma-variance", G_TYPE_DOUBLE,
        moments[0].variance / (peak * peak), NULL);
  return stats;
}

GstStructure *
gst_clconv_stats_meta_copy (GstBuffer *buffer)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, GST_CLCONV_STATS_META_NAME);
  GstStructure *stats =
      meta ? gst_structure_copy (gst_custom_meta_get_structure (meta)) : NULL;

  if (stats)
    gst_structure_set_name (stats, "clconv-stats");
  return stats;
}

static gboolean
remove_ours (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info == meta_info &&
      !GST_META_FLAG_IS_SET (*meta, GST_META_FLAG_LOCKED))
    *meta = NULL;
  return TRUE;
}

void
gst_clconv_stats_meta_set (GstBuffer *buffer, const GstStructure *stats)
{
  gst_buffer_foreach_meta (buffer, remove_ours, NULL);
  if (!stats)
    return;

  GstStructure *fields = gst_custom_meta_get_structure (
      gst_buffer_add_custom_meta (buffer, GST_CLCONV_STATS_META_NAME));

  for (gint i = 0; i < gst_structure_n_fields (stats); i++) {
    const gchar *name = gst_structure_nth_field_name (stats, i);

    gst_structure_set_value (
        fields, name, gst_structure_get_value (stats, name));
  }
}
