/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvdevicememory.h"

#include "memory/gstclconvframe.h"
#include "runtime/gstclconvslab.h"

#include <string.h>

#define GST_CAT_DEFAULT gst_clconv_memory_debug

/* A map scores two and a frame costs one, so a snapshot now and then does not
 * come to this. */
#define MOSTLY_MAPPED 8

G_DECLARE_FINAL_TYPE (GstClconvDeviceAllocator, gst_clconv_device_allocator,
    GST, CLCONV_DEVICE_ALLOCATOR, GstAllocator)

struct _GstClconvDeviceAllocator {
  GstAllocator parent;
  GstClconvDevice *device;
  GstVideoInfo info;
  GstClconvLayout layout;
  gint map_score; /* under the object lock */
};

G_DEFINE_TYPE (
    GstClconvDeviceAllocator, gst_clconv_device_allocator, GST_TYPE_ALLOCATOR)

typedef enum {
  ON_DEVICE,
  FETCHED, /* on both, but for the spare rows */
  ON_BOTH,
  ON_HOST, /* it was mapped for writing */
} Place;

/* Shares use only their parent's fields. */
typedef struct {
  GstMemory parent;
  cl_mem mem;
  GMutex lock;
  Place place;
  GstClconvSlab *copy;
  GstClconvDeviceAllocator *watcher;
} Memory;

GType
gst_clconv_device_meta_api_get_type (void)
{
  static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (
        &type, gst_meta_api_type_register ("GstClconvDeviceMetaAPI", tags));
  return type;
}

static gint
add_to_score (GstClconvDeviceAllocator *self, gint points)
{
  GST_OBJECT_LOCK (self);
  gint score = self->map_score = MAX (self->map_score + points, 0);
  GST_OBJECT_UNLOCK (self);
  return score;
}

static GstMemory *
gst_clconv_device_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstClconvDeviceAllocator *self = GST_CLCONV_DEVICE_ALLOCATOR (allocator);
  g_autoptr (GError) error = NULL;
  cl_mem mem = gst_clconv_device_new_buffer (self->device, CL_MEM_READ_WRITE,
      gst_clconv_layout_place (&self->layout, NULL, NULL), NULL, &error);

  if (!mem) {
    GST_ERROR_OBJECT (self, "%s", error->message);
    return NULL;
  }

  Memory *memory = g_new0 (Memory, 1);

  gst_memory_init (&memory->parent, 0, allocator, NULL, self->info.size, 0, 0,
      self->info.size);
  g_mutex_init (&memory->lock);
  memory->mem = mem;
  return &memory->parent;
}

static void
gst_clconv_device_allocator_free (GstAllocator *allocator, GstMemory *base)
{
  Memory *memory = (Memory *) base;

  if (memory->mem)
    g_mutex_clear (&memory->lock);
  g_clear_pointer (&memory->mem, clReleaseMemObject);
  g_clear_pointer (&memory->copy, gst_clconv_slab_free);
  gst_clear_object (&memory->watcher);
  g_free (memory);
}

static void
fetch (Memory *memory, GstClconvBatch *batch)
{
  const GstClconvDeviceAllocator *self =
      GST_CLCONV_DEVICE_ALLOCATOR (memory->parent.allocator);
  const GstClconvLayout *layout = &self->layout;
  GstClconvFrame frame = { 0 };
  GstClconvImage image;

  if (!gst_clconv_slab_reserve (
          &memory->copy, self->device, self->info.size, &batch->error))
    return;
  for (gint p = 0; p < layout->n_planes; p++) {
    frame.data[p] = memory->copy->data + self->info.offset[p];
    frame.stride[p] = self->info.stride[p];
  }
  gst_clconv_layout_place (layout, memory->mem, &image);
  gst_clconv_frame_read (&frame, batch, layout, &image);
}

static gboolean
download (GstClconvDeviceAllocator *self, Memory *memory)
{
  GstClconvBatch batch;

  gst_clconv_batch_init (&batch, self->device, self->device->service_queue);
  fetch (memory, &batch);

  gboolean done = gst_clconv_batch_wait_for_service (&batch);

  if (!done)
    GST_ERROR_OBJECT (self, "%s", batch.error->message);
  if (!done && gst_clconv_batch_is_stuck (&batch))
    gst_clconv_batch_hold (&batch, g_steal_pointer (&memory->copy),
        (GDestroyNotify) gst_clconv_slab_free);
  gst_clconv_batch_clear (&batch);
  if (memory->watcher)
    add_to_score (memory->watcher, 2);
  return done;
}

static Memory *
get_root (GstMemory *memory)
{
  return (Memory *) (memory->parent ? memory->parent : memory);
}

static gpointer
map_memory (GstMemory *base, gsize maxsize, GstMapFlags flags)
{
  GstClconvDeviceAllocator *self =
      GST_CLCONV_DEVICE_ALLOCATOR (base->allocator);
  Memory *memory = get_root (base);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&memory->lock);

  if (memory->place == ON_DEVICE && !download (self, memory))
    return NULL;
  if (memory->place < ON_BOTH) {
    gst_clconv_format_fill_spare_rows (
        &self->info, &self->layout, memory->copy->data);
    memory->place = ON_BOTH;
  }
  if (flags & GST_MAP_WRITE)
    memory->place = ON_HOST;
  return memory->copy->data;
}

static void
unmap_memory (GstMemory *base)
{
  /* The host copy stays for the next map. */
}

static GstMemory *
share_memory (GstMemory *base, gssize offset, gssize size)
{
  GstMemory *parent = base->parent ? base->parent : base;
  Memory *share = g_new0 (Memory, 1);

  gst_memory_init (&share->parent,
      GST_MINI_OBJECT_FLAGS (parent) | GST_MINI_OBJECT_FLAG_LOCK_READONLY,
      base->allocator, parent, base->maxsize, base->align,
      base->offset + offset, size < 0 ? base->size - offset : (gsize) size);
  return &share->parent;
}

static void
gst_clconv_device_allocator_finalize (GObject *object)
{
  g_object_unref (GST_CLCONV_DEVICE_ALLOCATOR (object)->device);

  G_OBJECT_CLASS (gst_clconv_device_allocator_parent_class)->finalize (object);
}

static void
gst_clconv_device_allocator_class_init (GstClconvDeviceAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_clconv_device_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_clconv_device_allocator_alloc;
  GST_ALLOCATOR_CLASS (klass)->free = gst_clconv_device_allocator_free;
}

static void
gst_clconv_device_allocator_init (GstClconvDeviceAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = GST_CLCONV_MEMORY_TYPE;
  allocator->mem_map = map_memory;
  allocator->mem_unmap = unmap_memory;
  allocator->mem_share = share_memory;

  /* This also makes GStreamer copy such memory into system memory. */
  GST_OBJECT_FLAG_SET (self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

GstAllocator *
gst_clconv_device_allocator_new (GstClconvDevice *device,
    const GstVideoInfo *info, const GstClconvLayout *layout)
{
  GstClconvDeviceAllocator *self =
      g_object_new (gst_clconv_device_allocator_get_type (), NULL);

  self->device = g_object_ref (device);
  self->info = *info;
  self->layout = *layout;
  return gst_object_ref_sink (self);
}

gboolean
gst_clconv_device_allocator_watch (GstAllocator *allocator, GstBuffer *buffer)
{
  GstClconvDeviceAllocator *self = GST_CLCONV_DEVICE_ALLOCATOR (allocator);
  Memory *memory = get_root (gst_buffer_peek_memory (buffer, 0));

  g_mutex_lock (&memory->lock);
  g_set_object (&memory->watcher, self);
  g_mutex_unlock (&memory->lock);
  return add_to_score (self, -1) >= MOSTLY_MAPPED;
}

void
gst_clconv_buffer_prefetch (GstBuffer *buffer, GstClconvBatch *batch)
{
  Memory *memory = (Memory *) gst_buffer_peek_memory (buffer, 0);

  fetch (memory, batch);
  memory->place = FETCHED;
}

gboolean
gst_clconv_buffer_has_device_memory (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
      GST_IS_CLCONV_DEVICE_ALLOCATOR (
          gst_buffer_peek_memory (buffer, 0)->allocator);
}

/* Elements such as capssetter and videocrop may give the same memory another
 * meaning. */
static gboolean
is_as_allocated (GstClconvDeviceAllocator *self, GstBuffer *buffer,
    const GstClconvLayout *layout)
{
  const GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  for (gint p = 0; meta && p < layout->n_planes; p++) {
    if (meta->offset[p] != self->info.offset[p] ||
        meta->stride[p] != self->info.stride[p])
      return FALSE;
  }
  return !memory->parent && memory->size == self->info.size &&
      layout->sample_size == self->layout.sample_size &&
      memcmp (layout->planes, self->layout.planes, sizeof (layout->planes)) ==
      0;
}

gboolean
gst_clconv_buffer_get_device_image (GstBuffer *buffer, GstClconvDevice *device,
    const GstClconvLayout *layout, GstMapFlags access, GstClconvImage *image)
{
  if (!gst_clconv_buffer_has_device_memory (buffer))
    return FALSE;

  Memory *memory = (Memory *) gst_buffer_peek_memory (buffer, 0);
  GstClconvDeviceAllocator *self =
      GST_CLCONV_DEVICE_ALLOCATOR (memory->parent.allocator);

  if (self->device != device || !is_as_allocated (self, buffer, layout))
    return FALSE;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&memory->lock);

  if (access & GST_MAP_WRITE)
    memory->place = ON_DEVICE;
  gst_clconv_layout_place (layout, memory->mem, image);
  return memory->place != ON_HOST;
}
