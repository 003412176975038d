/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvpinnedmemory.h"

G_DECLARE_FINAL_TYPE (GstClconvPinnedAllocator, gst_clconv_pinned_allocator,
    GST, CLCONV_PINNED_ALLOCATOR, GstAllocator)

struct _GstClconvPinnedAllocator {
  GstAllocator parent;
  /* Weak: some elements, such as compositor in 1.22, leak the allocators that
   * they are offered, which must not keep a whole context open. */
  GWeakRef device;
};

G_DEFINE_TYPE (
    GstClconvPinnedAllocator, gst_clconv_pinned_allocator, GST_TYPE_ALLOCATOR)

static GQuark
block_quark (void)
{
  return g_quark_from_static_string ("GstClconvBlock");
}

/* Wrapped system memory, so that GStreamer itself maps, shares and copies it.
 */
static GstMemory *
gst_clconv_pinned_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  g_autoptr (GstClconvDevice) device =
      g_weak_ref_get (&GST_CLCONV_PINNED_ALLOCATOR (allocator)->device);
  gsize used = params->prefix + size + params->padding;
  g_autoptr (GError) error = NULL;
  GstClconvBlock *block = device
      ? gst_clconv_block_new (device, MAX (used + params->align, 1), &error)
      : NULL;

  if (!block) {
    GST_WARNING_OBJECT (allocator, "no pinned memory: %s",
        error ? error->message : "the device is closed");
    return gst_allocator_alloc (NULL, size, params);
  }

  GstMemory *memory = gst_memory_new_wrapped (params->flags,
      block->data + (-(guintptr) block->data & params->align), used,
      params->prefix, size, block, (GDestroyNotify) gst_clconv_block_free);

  gst_mini_object_set_qdata (
      GST_MINI_OBJECT (memory), block_quark (), block, NULL);
  return memory;
}

static void
gst_clconv_pinned_allocator_finalize (GObject *object)
{
  g_weak_ref_clear (&GST_CLCONV_PINNED_ALLOCATOR (object)->device);

  G_OBJECT_CLASS (gst_clconv_pinned_allocator_parent_class)->finalize (object);
}

static void
gst_clconv_pinned_allocator_class_init (GstClconvPinnedAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_clconv_pinned_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_clconv_pinned_allocator_alloc;
}

static void
gst_clconv_pinned_allocator_init (GstClconvPinnedAllocator *self)
{
  GST_ALLOCATOR (self)->mem_type = GST_ALLOCATOR_SYSMEM;
}

GstAllocator *
gst_clconv_pinned_allocator_new (GstClconvDevice *device)
{
  GstClconvPinnedAllocator *self =
      g_object_new (gst_clconv_pinned_allocator_get_type (), NULL);

  g_weak_ref_init (&self->device, device);
  return gst_object_ref_sink (self);
}

const GstClconvBlock *
gst_clconv_pinned_memory_get_block (GstMemory *memory, GstClconvDevice *device)
{
  if (!memory)
    return NULL;

  const GstClconvBlock *block = gst_mini_object_get_qdata (
      GST_MINI_OBJECT (memory->parent ? memory->parent : memory),
      block_quark ());

  return block && block->device == device ? block : NULL;
}
