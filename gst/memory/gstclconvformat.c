/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvformat.h"

#include <string.h>

GST_DEBUG_CATEGORY (gst_clconv_memory_debug);

/* Any other flag, such as a later GStreamer's for floats, changes what the
 * bytes mean. */
#define PLAIN_FLAGS \
  (GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB | \
      GST_VIDEO_FORMAT_FLAG_GRAY | GST_VIDEO_FORMAT_FLAG_ALPHA | \
      GST_VIDEO_FORMAT_FLAG_LE | GST_VIDEO_FORMAT_FLAG_UNPACK)

/* Components' first bytes and shifts, where GStreamer's table is wrong. */
static void
correct (GstVideoFormatInfo *finfo)
{
  switch (finfo->format) {
    case GST_VIDEO_FORMAT_P010_10LE:
    case GST_VIDEO_FORMAT_P012_LE:
    case GST_VIDEO_FORMAT_P016_LE:
      finfo->poffset[2] = 2;
      break;
    case GST_VIDEO_FORMAT_VYUY:
      finfo->poffset[1] = 2;
      finfo->poffset[2] = 0;
      return;
    case GST_VIDEO_FORMAT_Y210:
    case GST_VIDEO_FORMAT_Y212_LE:
      finfo->flags |= GST_VIDEO_FORMAT_FLAG_LE;
      finfo->poffset[1] = 2;
      finfo->poffset[2] = 6;
      break;
    default:
      return;
  }
  for (guint c = 0; c < finfo->n_components; c++)
    finfo->shift[c] = 16 - finfo->depth[c];
}

/* The kernels take planes whose even samples share one step, as do the odd
 * ones, with no two components in one place. */
static gboolean
has_regular_lanes (const GstClconvLayout *layout)
{
  guint taken[GST_CLCONV_MAX_PLANES] = { 0 };

  for (gint c = 0; c < layout->n_components; c++) {
    const GstClconvComponent *component = &layout->components[c];
    gint lanes = layout->planes[component->plane].lanes;

    if (lanes > 4 || component->first >= component->step ||
        (component->step != lanes && (component->step != 2 || lanes != 4)))
      return FALSE;
    for (gint lane = component->first; lane < lanes; lane += component->step) {
      if (taken[component->plane] & 1u << lane)
        return FALSE;
      taken[component->plane] |= 1u << lane;
    }
  }
  return TRUE;
}

static gboolean
describe (GstVideoFormat format, gboolean full_range, GstClconvLayout *layout)
{
  GstVideoFormatInfo finfo = *gst_video_format_get_info (format);
  gboolean rgb = GST_VIDEO_FORMAT_INFO_IS_RGB (&finfo);

  correct (&finfo);

  gint depth = finfo.depth[0], size = depth > 8 ? 2 : 1;

  if (finfo.n_components == 0 || depth < 8 ||
      depth + finfo.shift[0] > 8u * size || finfo.flags & ~PLAIN_FLAGS ||
      (size == 2 && !GST_VIDEO_FORMAT_INFO_IS_LE (&finfo)))
    return FALSE;

  *layout = (GstClconvLayout){ .sample_size = size,
    .depth = depth,
    .shift = finfo.shift[0],
    .full_range = full_range,
    .n_components = finfo.n_components };

  for (guint c = 0; c < finfo.n_components; c++) {
    gint black = full_range ? 0 : 16 << (depth - 8);

    if (finfo.depth[c] != finfo.depth[0] || finfo.shift[c] != finfo.shift[0] ||
        finfo.pixel_stride[c] < size || finfo.pixel_stride[c] % size != 0 ||
        finfo.poffset[c] % size != 0)
      return FALSE;
    if (c == GST_VIDEO_COMP_A)
      black = (1 << depth) - 1;
    else if (c > 0 && !rgb)
      black = 1 << (depth - 1);

    layout->components[c] = (GstClconvComponent){
      .name = (rgb ? "rgba" : "yuva")[c],
      .plane = finfo.plane[c],
      .first = finfo.poffset[c] / size,
      .step = finfo.pixel_stride[c] / size,
      .sub_x = 1 << finfo.w_sub[c],
      .sub_y = 1 << finfo.h_sub[c],
      .black = black,
    };
  }
  gst_clconv_layout_set_size (layout, 1, 1);
  return has_regular_lanes (layout);
}

gboolean
gst_clconv_format_is_supported (GstVideoFormat format)
{
  GstClconvLayout layout;

  return describe (format, TRUE, &layout);
}

gboolean
gst_clconv_format_get_layout (
    const GstVideoInfo *info, GstClconvLayout *layout, GError **error)
{
  GstVideoColorRange range = info->colorimetry.range;
  gboolean full_range = range == GST_VIDEO_COLOR_RANGE_UNKNOWN
      ? !GST_VIDEO_INFO_IS_YUV (info)
      : range == GST_VIDEO_COLOR_RANGE_0_255;

  if (!describe (GST_VIDEO_INFO_FORMAT (info), full_range, layout)) {
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_FRAME,
        "The format %s is not supported", GST_VIDEO_INFO_NAME (info));
    return FALSE;
  }
  /* Grey has no matrix. */
  if (!gst_video_color_matrix_get_Kr_Kb (
          info->colorimetry.matrix, &layout->kr, &layout->kb))
    gst_video_color_matrix_get_Kr_Kb (
        GST_VIDEO_COLOR_MATRIX_BT601, &layout->kr, &layout->kb);
  gst_clconv_layout_set_size (
      layout, info->width, GST_VIDEO_INFO_FIELD_HEIGHT (info));
  return TRUE;
}

void
gst_clconv_format_fill_spare_rows (
    const GstVideoInfo *info, const GstClconvLayout *layout, guint8 *data)
{
  if (!GST_VIDEO_INFO_IS_INTERLACED (info))
    return;

  for (gint p = 0; p < layout->n_planes; p++) {
    gsize rows = layout->planes[p].rows, stride = info->stride[p];
    gsize end = p + 1 < layout->n_planes ? info->offset[p + 1] : info->size;
    guint8 *top = data + info->offset[p];

    if (rows % 2 == 1 && info->offset[p] + (rows + 1) * stride <= end)
      memcpy (top + rows * stride, top + (MAX (rows, 2) - 2) * stride, stride);
  }
}
