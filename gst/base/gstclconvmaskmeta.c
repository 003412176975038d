/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvmaskmeta.h"

static const GstMetaInfo *meta_info;
static GQuark id_quark;

void
gst_clconv_mask_meta_register (void)
{
  /* With no other tag, converters and scalers pass it on. */
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };

  id_quark = g_quark_from_static_string ("gst-clconv-mask-id");
  meta_info = gst_meta_get_info (GST_CLCONV_MASK_META_NAME);
  if (!meta_info)
    meta_info = gst_meta_register_custom (
        GST_CLCONV_MASK_META_NAME, tags, NULL, NULL, NULL);
}

void
gst_clconv_mask_meta_add (GstBuffer *frame, GstSample *mask)
{
  GstCustomMeta *meta =
      gst_buffer_add_custom_meta (frame, GST_CLCONV_MASK_META_NAME);

  gst_structure_set (gst_custom_meta_get_structure (meta),
      GST_CLCONV_MASK_META_FIELD, GST_TYPE_SAMPLE, mask, NULL);
}

const GstStructure *
gst_clconv_mask_meta_get_fields (GstMeta *meta)
{
  return meta->info == meta_info
      ? gst_custom_meta_get_structure ((GstCustomMeta *) meta)
      : NULL;
}

GstSample *
gst_clconv_mask_new (const GstVideoInfo *info, guint8 *data)
{
  static gsize count;
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped_full (
      GST_MEMORY_FLAG_READONLY, data, info->size, 0, info->size, data, g_free);
  gsize id = g_atomic_pointer_add (&count, 1) + 1;

  /* On the memory, since whoever writes to the buffer gets another. */
  gst_mini_object_set_qdata (
      GST_MINI_OBJECT (gst_buffer_peek_memory (buffer, 0)), id_quark,
      GSIZE_TO_POINTER (id), NULL);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

guint64
gst_clconv_mask_get_id (GstBuffer *buffer)
{
  if (gst_buffer_n_memory (buffer) != 1)
    return 0;
  return GPOINTER_TO_SIZE (gst_mini_object_get_qdata (
      GST_MINI_OBJECT (gst_buffer_peek_memory (buffer, 0)), id_quark));
}
