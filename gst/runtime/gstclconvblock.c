/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvblock.h"

#include "runtime/gstclconvbatch.h"

#include <string.h>

/* Integrated GPUs share only whole pages. */
#define PAGE 4096

static gboolean
share (GstClconvBlock *block, GError **error)
{
  gsize size = (block->size + PAGE - 1) / PAGE * PAGE;

  block->data = g_aligned_alloc (1, size, PAGE);
  block->mem = gst_clconv_device_new_buffer (block->device,
      CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, block->data, error);
  return block->mem != NULL;
}

/* OpenCL has no call that pins memory, but drivers pin what backs a mapped
 * CL_MEM_ALLOC_HOST_PTR buffer. */
static gboolean
pin (GstClconvBlock *block, GError **error)
{
  GstClconvDevice *device = block->device;
  GstClconvBatch batch;

  gst_clconv_batch_init (&batch, device, device->service_queue);
  block->mem = gst_clconv_device_new_buffer (device,
      CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, block->size, NULL,
      &batch.error);
  block->data = gst_clconv_batch_map (&batch, block->mem, block->size);

  gboolean pinned = gst_clconv_batch_wait_for_service (&batch);

  if (!pinned)
    g_propagate_error (error, g_steal_pointer (&batch.error));
  gst_clconv_batch_clear (&batch);
  return pinned;
}

GstClconvBlock *
gst_clconv_block_new (GstClconvDevice *device, gsize size, GError **error)
{
  GstClconvBlock *block = g_new0 (GstClconvBlock, 1);

  block->device = g_object_ref (device);
  block->size = size;
  if (!(device->zero_copy ? share (block, error) : pin (block, error))) {
    gst_clconv_block_free (block);
    return NULL;
  }
  memset (block->data, 0, size);
  return block;
}

void
gst_clconv_block_free (GstClconvBlock *block)
{
  GstClconvDevice *device = block->device;

  if (!device->zero_copy && block->data) {
    clEnqueueUnmapMemObject (
        device->service_queue, block->mem, block->data, 0, NULL, NULL);
    clFlush (device->service_queue);
  }
  g_clear_pointer (&block->mem, clReleaseMemObject);
  if (device->zero_copy)
    g_aligned_free (block->data);
  g_object_unref (device);
  g_free (block);
}

gboolean
gst_clconv_block_reserve (
    GstClconvBlock **block, GstClconvDevice *device, gsize size, GError **error)
{
  if (*error)
    return FALSE;
  if (!*block || (*block)->size < size) {
    g_clear_pointer (block, gst_clconv_block_free);
    *block = gst_clconv_block_new (device, size, error);
  }
  return *block != NULL;
}
