/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvpool.h"

G_DECLARE_FINAL_TYPE (
    GstClconvPool, gst_clconv_pool, GST, CLCONV_POOL, GstVideoBufferPool)

struct _GstClconvPool {
  GstVideoBufferPool parent;
  GstAllocator *allocator;
};

G_DEFINE_TYPE (GstClconvPool, gst_clconv_pool, GST_TYPE_VIDEO_BUFFER_POOL)

static gboolean
gst_clconv_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstAllocationParams params;

  gst_allocation_params_init (&params);
  gst_buffer_pool_config_get_allocator (config, NULL, &params);
  gst_buffer_pool_config_set_allocator (
      config, GST_CLCONV_POOL (pool)->allocator, &params);
  return GST_BUFFER_POOL_CLASS (gst_clconv_pool_parent_class)
      ->set_config (pool, config);
}

static void
gst_clconv_pool_finalize (GObject *object)
{
  gst_object_unref (GST_CLCONV_POOL (object)->allocator);

  G_OBJECT_CLASS (gst_clconv_pool_parent_class)->finalize (object);
}

static void
gst_clconv_pool_class_init (GstClconvPoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_clconv_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = gst_clconv_pool_set_config;
}

static void
gst_clconv_pool_init (GstClconvPool *self)
{
}

GstBufferPool *
gst_clconv_pool_new (GstAllocator *allocator, GstCaps *caps, guint min_buffers)
{
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, caps))
    return NULL;

  g_autoptr (GstBufferPool) pool =
      gst_object_ref_sink (g_object_new (gst_clconv_pool_get_type (), NULL));
  GstStructure *config = gst_buffer_pool_get_config (pool);

  GST_CLCONV_POOL (pool)->allocator = gst_object_ref (allocator);
  gst_buffer_pool_config_set_params (config, caps, info.size, min_buffers, 0);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  return gst_buffer_pool_set_config (pool, config) ? g_steal_pointer (&pool)
                                                   : NULL;
}
