/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numbered.h"

#include <math.h>

/* The first three rows start with the number's three bytes. */
static inline guint8
sample (guint number, gint component, gint x, gint y)
{
  guint row = y >= 0 && y < 3 ? number >> (8 * y) : number * (2 * y + 1) + y;

  return row + 3 * x + 11 * component;
}

static inline guint8 *
row_of (GstVideoFrame *frame, gint component, gint y)
{
  return GST_VIDEO_FRAME_COMP_DATA (frame, component) +
      (gssize) y * GST_VIDEO_FRAME_COMP_STRIDE (frame, component);
}

void
numbered_draw (const GstVideoInfo *info, GstBuffer *buffer, guint number,
    gint left, gint top)
{
  const GstVideoFormatInfo *format = info->finfo;
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, info, buffer, GST_MAP_WRITE))
    g_error ("cannot map frame %u to draw it", number);

  for (guint c = 0; c < format->n_components; c++) {
    gint width = GST_VIDEO_INFO_COMP_WIDTH (info, c);
    gint x0 = left >> format->w_sub[c], y0 = top >> format->h_sub[c];
    gint step = format->pixel_stride[c];

    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, c); y++) {
      guint8 *to = row_of (&frame, c, y);

      for (gint x = 0; x < width; x++, to += step) {
        to[0] = sample (number, c, x - x0, y - y0);
        if (format->depth[c] > 8)
          to[1] = 0;
      }
    }
  }
  gst_video_frame_unmap (&frame);
}

void
numbered_fill (const GstVideoInfo *info, GstBuffer *buffer, guint number)
{
  numbered_draw (info, buffer, number, 0, 0);
  GST_BUFFER_PTS (buffer) = number * NUMBERED_DURATION;
  GST_BUFFER_DURATION (buffer) = NUMBERED_DURATION;
}

guint
numbered_from_time (GstClockTime time)
{
  return (time + NUMBERED_DURATION / 2) / NUMBERED_DURATION;
}

static guint
read_number (GstVideoFrame *frame, gint shift)
{
  guint number = 0;

  for (gint y = 0; y < 3; y++)
    number |= (guint8) (*row_of (frame, 0, y) - 3 * shift) << (8 * y);
  return number;
}

static gchar *
verify_component (const GstVideoInfo *info, GstVideoFrame *frame, gint c,
    guint number, gint shift, const GstStructure *stats)
{
  gint width = GST_VIDEO_INFO_COMP_WIDTH (info, c);
  gint height = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
  gint step = info->finfo->pixel_stride[c];
  gboolean deep = info->finfo->depth[c] > 8;
  guint64 sum = 0;

  for (gint y = 0; y < height; y++) {
    const guint8 *from = row_of (frame, c, y);

    for (gint x = 0, source = shift % width; x < width; x++, from += step) {
      guint value = deep ? GST_READ_UINT16_LE (from) : *from;

      if (value != sample (number, c, source, y))
        return g_strdup_printf ("frame %u, which reads as %u: component %d at "
                                "(%d, %d) is %u, not %u",
            number, read_number (frame, shift), c, x, y, value,
            sample (number, c, source, y));
      sum += value;
      source = source + 1 == width ? 0 : source + 1;
    }
  }

  gchar field[] = "?-mean";
  gdouble mean = -1, expected = (gdouble) sum / width / height;

  field[0] = (GST_VIDEO_INFO_IS_RGB (info) ? "rgb" : "yuv")[c];
  if (stats &&
      (!gst_structure_get_double (stats, field, &mean) ||
          fabs (mean - expected) > 1e-9))
    return g_strdup_printf (
        "frame %u: %s is %f, not %f", number, field, mean, expected);
  return NULL;
}

gchar *
numbered_verify (const GstVideoInfo *info, GstBuffer *buffer, guint number,
    gint shift, gboolean measured)
{
  const GstStructure *stats = NULL;
  GstVideoFrame frame;
  gchar *problem = NULL;

  if (numbered_from_time (GST_BUFFER_PTS (buffer)) != number)
    return g_strdup_printf ("expected frame %u, got the timestamp of frame %u",
        number, numbered_from_time (GST_BUFFER_PTS (buffer)));

  if (measured) {
    GstCustomMeta *meta =
        gst_buffer_get_custom_meta (buffer, "GstClconvStatsMeta");

    if (!meta)
      return g_strdup_printf ("frame %u has no statistics", number);
    stats = gst_custom_meta_get_structure (meta);
  }

  if (!gst_video_frame_map (&frame, info, buffer, GST_MAP_READ))
    return g_strdup_printf ("frame %u cannot be mapped", number);
  for (guint c = 0; c < info->finfo->n_components && !problem; c++)
    problem = verify_component (info, &frame, c, number, shift, stats);
  gst_video_frame_unmap (&frame);
  return problem;
}
