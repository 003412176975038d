/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvpinnedmemory.h"

#include "memory/gstclconvformat.h"

#include <string.h>

#define GST_CAT_DEFAULT gst_clconv_memory_debug

/* Enough for the most frames in flight, and one on each side of them. */
#define MAX_SPARES 18

G_DECLARE_FINAL_TYPE (GstClconvPinnedAllocator, gst_clconv_pinned_allocator,
    GST, CLCONV_PINNED_ALLOCATOR, GstAllocator)

struct _GstClconvPinnedAllocator {
  GstAllocator parent;
  /* Weak: some elements, such as compositor in 1.22, leak the allocators that
   * they are offered, which must not keep a whole context open. */
  GWeakRef device, element;
  GstClconvFailFunc fail;

  /* Under the object lock. Slabs of past copies are kept for reuse only while
   * there is memory to copy, as they hold the device. */
  GQueue spares;
  guint n_originals;
};

typedef struct {
  GstMemory parent;
  GstClconvSlab *slab; /* a shared memory borrows its parent's */
  guint8 *data;
  gboolean is_copy;
  gint writers; /* atomic */
} PinnedMemory;

G_DEFINE_TYPE (
    GstClconvPinnedAllocator, gst_clconv_pinned_allocator, GST_TYPE_ALLOCATOR)

static PinnedMemory *
memory_new (GstAllocator *allocator, GstClconvSlab *slab, gsize size,
    const GstAllocationParams *params)
{
  PinnedMemory *self = g_new0 (PinnedMemory, 1);

  gst_memory_init (&self->parent, params->flags, allocator, NULL,
      params->prefix + size + params->padding, params->align, params->prefix,
      size);
  self->slab = slab;
  self->data = slab->data + (-(guintptr) slab->data & params->align);
  return self;
}

static GstClconvSlab *
slab_new (GstAllocator *allocator, gsize size)
{
  g_autoptr (GstClconvDevice) device =
      g_weak_ref_get (&GST_CLCONV_PINNED_ALLOCATOR (allocator)->device);
  g_autoptr (GError) error = NULL;
  GstClconvSlab *slab =
      device ? gst_clconv_slab_new (device, MAX (size, 1), &error) : NULL;

  if (!slab)
    GST_WARNING_OBJECT (allocator, "no pinned memory: %s",
        error ? error->message : "the device is closed");
  return slab;
}

/* NULL if there is none. GStreamer's own allocator would end the process. */
static GstMemory *
ordinary_memory_new (
    GstAllocator *allocator, gsize size, const GstAllocationParams *params)
{
  GstClconvPinnedAllocator *self = GST_CLCONV_PINNED_ALLOCATOR (allocator);
  gsize maxsize = params->prefix + size + params->padding;
  guint8 *data = g_try_malloc0 (maxsize + params->align + 1);

  if (data)
    return gst_memory_new_wrapped (params->flags,
        data + (-(guintptr) data & params->align), maxsize, params->prefix,
        size, data, g_free);

  g_autoptr (GstObject) element = g_weak_ref_get (&self->element);
  g_autoptr (GError) error =
      g_error_new (GST_CLCONV_ERROR, GST_CLCONV_ERROR_DEVICE,
          "Out of memory for a frame of %" G_GSIZE_FORMAT
          " bytes; a lower frames-in-flight needs fewer",
          size);

  if (element)
    self->fail (element, error);
  return NULL;
}

static GstMemory *
gst_clconv_pinned_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstClconvSlab *slab = slab_new (
      allocator, params->prefix + size + params->padding + params->align);

  if (!slab)
    return ordinary_memory_new (allocator, size, params);

  GST_OBJECT_LOCK (allocator);
  GST_CLCONV_PINNED_ALLOCATOR (allocator)->n_originals++;
  GST_OBJECT_UNLOCK (allocator);
  return &memory_new (allocator, slab, size, params)->parent;
}

static void
gst_clconv_pinned_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  GstClconvPinnedAllocator *self = GST_CLCONV_PINNED_ALLOCATOR (allocator);
  PinnedMemory *pinned = (PinnedMemory *) memory;
  GQueue unwanted = G_QUEUE_INIT;

  GST_OBJECT_LOCK (self);
  if (!memory->parent) {
    g_queue_push_head (
        pinned->is_copy ? &self->spares : &unwanted, pinned->slab);
    self->n_originals -= !pinned->is_copy;
  }
  while (self->spares.length > (self->n_originals > 0 ? MAX_SPARES : 0))
    g_queue_push_head (&unwanted, g_queue_pop_tail (&self->spares));
  GST_OBJECT_UNLOCK (self);

  g_queue_clear_full (&unwanted, (GDestroyNotify) gst_clconv_slab_free);
  g_free (pinned);
}

static gpointer
memory_map (GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
  PinnedMemory *self = (PinnedMemory *) memory;

  if (info->flags & GST_MAP_WRITE)
    g_atomic_int_inc (&self->writers);
  return self->data;
}

static void
memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  if (info->flags & GST_MAP_WRITE)
    g_atomic_int_add (&((PinnedMemory *) memory)->writers, -1);
}

static GstMemory *
memory_share (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *root = memory->parent ? memory->parent : memory;
  PinnedMemory *share = g_new0 (PinnedMemory, 1);

  gst_memory_init (&share->parent,
      GST_MINI_OBJECT_FLAGS (root) | GST_MINI_OBJECT_FLAG_LOCK_READONLY,
      memory->allocator, root, memory->maxsize, memory->align,
      memory->offset + offset, size < 0 ? memory->size - offset : (gsize) size);
  share->slab = ((PinnedMemory *) memory)->slab;
  share->data = ((PinnedMemory *) memory)->data;
  return &share->parent;
}

static GstClconvSlab *
take_spare (GstAllocator *allocator, gsize size)
{
  GST_OBJECT_LOCK (allocator);
  GstClconvSlab *slab =
      g_queue_pop_head (&GST_CLCONV_PINNED_ALLOCATOR (allocator)->spares);
  GST_OBJECT_UNLOCK (allocator);

  if (slab && slab->size != size)
    g_clear_pointer (&slab, gst_clconv_slab_free);
  return slab ? slab : slab_new (allocator, size);
}

/* libav's decoders keep their frames mapped for writing, so GstVideoDecoder
 * pushes a copy of each. Those copies are pinned too, which saves staging them.
 * Any other may be kept for long, and is ordinary memory. */
static GstMemory *
memory_copy (GstMemory *memory, gssize offset, gssize length)
{
  PinnedMemory *self = (PinnedMemory *) memory;
  gsize size = length < 0 ? memory->size - offset : (gsize) length;
  const guint8 *from = self->data + memory->offset + offset;
  GstAllocationParams params = { .align = memory->align };
  GstClconvSlab *slab = g_atomic_int_get (&self->writers) > 0
      ? take_spare (memory->allocator, size + params.align)
      : NULL;
  GstMemory *copy;
  GstMapInfo map;

  if (slab) {
    PinnedMemory *pinned = memory_new (memory->allocator, slab, size, &params);

    pinned->is_copy = TRUE;
    copy = &pinned->parent;
  } else {
    copy = ordinary_memory_new (memory->allocator, size, &params);
  }
  if (copy && gst_memory_map (copy, &map, GST_MAP_WRITE)) {
    memcpy (map.data, from, size);
    gst_memory_unmap (copy, &map);
  }
  return copy;
}

static void
gst_clconv_pinned_allocator_finalize (GObject *object)
{
  g_weak_ref_clear (&GST_CLCONV_PINNED_ALLOCATOR (object)->device);
  g_weak_ref_clear (&GST_CLCONV_PINNED_ALLOCATOR (object)->element);

  G_OBJECT_CLASS (gst_clconv_pinned_allocator_parent_class)->finalize (object);
}

static void
gst_clconv_pinned_allocator_class_init (GstClconvPinnedAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_clconv_pinned_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_clconv_pinned_allocator_alloc;
  GST_ALLOCATOR_CLASS (klass)->free = gst_clconv_pinned_allocator_free;
}

static void
gst_clconv_pinned_allocator_init (GstClconvPinnedAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = GST_ALLOCATOR_SYSMEM;
  allocator->mem_map_full = memory_map;
  allocator->mem_unmap_full = memory_unmap;
  allocator->mem_share = memory_share;
  allocator->mem_copy = memory_copy;
}

GstAllocator *
gst_clconv_pinned_allocator_new (
    GstClconvDevice *device, GstObject *element, GstClconvFailFunc fail)
{
  GstClconvPinnedAllocator *self =
      g_object_new (gst_clconv_pinned_allocator_get_type (), NULL);

  g_weak_ref_init (&self->device, device);
  g_weak_ref_init (&self->element, element);
  self->fail = fail;
  return gst_object_ref_sink (self);
}

gboolean
gst_clconv_memory_is_pinned (GstMemory *memory, GstClconvDevice *device)
{
  return GST_IS_CLCONV_PINNED_ALLOCATOR (memory->allocator) &&
      ((PinnedMemory *) memory)->slab->device == device;
}
