/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvmasks.h"

#include "base/gstclconvmaskmeta.h"
#include "memory/gstclconvframe.h"

#if defined(HAVE_GST_ANALYTICS) && GST_CHECK_VERSION(1, 26, 0)
#define HAVE_SEGMENTATION
#include <gst/analytics/analytics.h>
#endif

#define REFUSE(error, ...) \
  (g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_FRAME, __VA_ARGS__), \
      FALSE)

typedef struct {
  GstBuffer *buffer;
  GstClconvFrame mapped;
  guint8 *copy; /* unless the buffer's bytes serve as they are */
} Picture;

static void
free_picture (gpointer data)
{
  Picture *picture = data;

  gst_clconv_frame_unmap (&picture->mapped);
  gst_buffer_unref (picture->buffer);
  g_free (picture->copy);
  g_free (picture);
}

/* Makes a copy in which a sample of @bytes, ORed together, gives its level. */
static void
translate (
    Picture *picture, GstClconvMask *mask, gint bytes, const guint8 levels[256])
{
  guint8 *to = g_malloc_n (mask->height, mask->width);

  mask->data = picture->copy = to;
  mask->stride = mask->width;
  for (gint y = 0; y < mask->height; y++) {
    const guint8 *from =
        picture->mapped.data[0] + (gssize) y * picture->mapped.stride[0];

    for (gint x = 0; x < mask->width; x++, from += bytes)
      *to++ = levels[from[0] | from[bytes - 1]];
  }
}

/* With @has_ids, any value but 0 covers all. */
static gboolean
add_mask (GstClconvMasks *masks, GstBuffer *buffer, const GstVideoInfo *info,
    GstClconvRect rect, gboolean has_ids, GError **error)
{
  GstClconvLayout layout;

  if (info->width < 1 || info->height < 1 ||
      MAX (info->width, info->height) > GST_CLCONV_MAX_SIDE)
    return REFUSE (error, "It is %dx%d, but a side must be 1 to %d",
        info->width, info->height, GST_CLCONV_MAX_SIDE);

  Picture *picture = g_new0 (Picture, 1);
  gboolean limited = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;

  picture->buffer = gst_buffer_ref (buffer);
  g_ptr_array_add (masks->pictures, picture);
  if (!gst_clconv_format_get_layout (info, &layout, error) ||
      !gst_clconv_frame_map (
          &picture->mapped, buffer, info, &layout, GST_MAP_READ, error))
    return FALSE;

  GstClconvMask mask = { picture->mapped.data[0], layout.width, layout.height,
    picture->mapped.stride[0], rect, 0 };

  if (has_ids || limited || picture->mapped.stride[0] < 0) {
    guint8 levels[256];

    for (gint i = 0; i < 256; i++)
      levels[i] = limited ? CLAMP (((i - 16) * 255 + 109) / 219, 0, 255)
          : has_ids       ? (i > 0) * 255
                          : i;
    translate (picture, &mask, GST_VIDEO_INFO_COMP_PSTRIDE (info, 0), levels);
  } else {
    mask.id = gst_clconv_mask_get_id (buffer);
  }
  g_array_append_val (masks->list, mask);
  return TRUE;
}

static gboolean
read_ours (GstClconvMasks *masks, const GstStructure *fields,
    GstClconvRect whole, GError **error)
{
  g_autoptr (GstSample) sample = NULL;
  GstVideoInfo info;

  if (!gst_structure_get (
          fields, GST_CLCONV_MASK_META_FIELD, GST_TYPE_SAMPLE, &sample, NULL) ||
      !sample)
    return REFUSE (error, "It has no field \"mask\" that holds a GstSample");

  GstCaps *caps = gst_sample_get_caps (sample);
  GstBuffer *buffer = gst_sample_get_buffer (sample);

  if (!caps || !buffer)
    return REFUSE (error, "Its sample has no %s", caps ? "buffer" : "caps");
  if (gst_caps_is_fixed (caps) && gst_video_info_from_caps (&info, caps) &&
      GST_VIDEO_INFO_FORMAT (&info) == GST_VIDEO_FORMAT_GRAY8)
    return add_mask (masks, buffer, &info, whole, FALSE, error);

  g_autofree gchar *text = gst_caps_to_string (caps);

  return REFUSE (error,
      "Its caps must be video/x-raw with format=GRAY8, a width and a height, "
      "but are %.200s",
      text);
}

#ifdef HAVE_SEGMENTATION
static gboolean
read_segmentation (GstClconvMasks *masks,
    const GstAnalyticsSegmentationMtd *segmentation, GError **error)
{
  gint x = 0, y = 0;
  guint width = 0, height = 0;
  g_autoptr (GstBuffer) shared = gst_analytics_segmentation_mtd_get_mask (
      segmentation, &x, &y, &width, &height);
  g_autoptr (GstBuffer) ids = shared ? gst_buffer_copy (shared) : NULL;
  GstVideoMeta *meta = ids ? gst_buffer_get_video_meta (ids) : NULL;
  GstVideoInfo info;

  if (!meta)
    return REFUSE (error, "It has no buffer with a GstVideoMeta");
  /* Zero is zero in either order. */
  if (meta->format == GST_VIDEO_FORMAT_GRAY16_BE)
    meta->format = GST_VIDEO_FORMAT_GRAY16_LE;
  if ((meta->format != GST_VIDEO_FORMAT_GRAY8 &&
          meta->format != GST_VIDEO_FORMAT_GRAY16_LE) ||
      !gst_video_info_set_format (
          &info, meta->format, meta->width, meta->height))
    return REFUSE (error, "It is not a GRAY8 or GRAY16 picture");
  if (width == 0 || height == 0 || MIN (x, y) < -GST_CLCONV_MAX_COORDINATE ||
      MAX ((gint64) x + width, (gint64) y + height) > GST_CLCONV_MAX_COORDINATE)
    return REFUSE (error, "Its rectangle %d,%d,%u,%u is empty or out of range",
        x, y, width, height);
  return add_mask (masks, ids, &info,
      (GstClconvRect){ x, y, x + (gint) width, y + (gint) height }, TRUE,
      error);
}

static gboolean
read_analytics (GstClconvMasks *masks, GstBuffer *frame, GError **error)
{
  gpointer metas = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              frame, &metas, GST_ANALYTICS_RELATION_META_API_TYPE))) {
    gpointer state = NULL;
    GstAnalyticsSegmentationMtd segmentation;

    while (gst_analytics_relation_meta_iterate (
        (GstAnalyticsRelationMeta *) meta, &state,
        gst_analytics_segmentation_mtd_get_mtd_type (), &segmentation)) {
      if (!read_segmentation (masks, &segmentation, error)) {
        g_prefix_error (error, "A segmentation mask cannot be read: ");
        return FALSE;
      }
    }
  }
  return TRUE;
}
#endif

gboolean
gst_clconv_masks_read (GstClconvMasks *masks, GstBuffer *frame,
    const GstVideoInfo *info, GError **error)
{
  const GstClconvRect whole = { 0, 0, info->width, info->height };
  gpointer state = NULL;
  GstMeta *meta;

  masks->list = g_array_new (FALSE, FALSE, sizeof (GstClconvMask));
  masks->pictures = g_ptr_array_new_with_free_func (free_picture);
  while ((meta = gst_buffer_iterate_meta (frame, &state))) {
    const GstStructure *fields = gst_clconv_mask_meta_get_fields (meta);

    if (fields && !read_ours (masks, fields, whole, error)) {
      g_prefix_error (
          error, "A frame's " GST_CLCONV_MASK_META_NAME " cannot be read: ");
      return FALSE;
    }
  }
#ifdef HAVE_SEGMENTATION
  return read_analytics (masks, frame, error);
#else
  return TRUE;
#endif
}

void
gst_clconv_masks_clear (GstClconvMasks *masks)
{
  g_clear_pointer (&masks->list, g_array_unref);
  g_clear_pointer (&masks->pictures, g_ptr_array_unref);
}
