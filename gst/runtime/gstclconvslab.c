/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvslab.h"

#include "runtime/gstclconvbatch.h"

#include <string.h>

/* Integrated GPUs share only whole pages. */
#define PAGE 4096

static gboolean
share (GstClconvSlab *slab, GError **error)
{
  gsize size = (slab->size + PAGE - 1) / PAGE * PAGE;

  slab->data = g_aligned_alloc (1, size, PAGE);
  slab->mem = gst_clconv_device_new_buffer (slab->device,
      CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, slab->data, error);
  return slab->mem != NULL;
}

/* OpenCL has no call that pins memory, but drivers pin what backs a mapped
 * CL_MEM_ALLOC_HOST_PTR buffer. */
static gboolean
pin (GstClconvSlab *slab, GError **error)
{
  GstClconvDevice *device = slab->device;
  GstClconvBatch batch;

  gst_clconv_batch_init (&batch, device, device->service_queue);
  slab->mem = gst_clconv_device_new_buffer (device,
      CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, slab->size, NULL,
      &batch.error);
  slab->data = gst_clconv_batch_map (&batch, slab->mem, slab->size);

  gboolean pinned = gst_clconv_batch_wait_for_service (&batch);

  if (!pinned)
    g_propagate_error (error, g_steal_pointer (&batch.error));
  gst_clconv_batch_clear (&batch);
  return pinned;
}

GstClconvSlab *
gst_clconv_slab_new (GstClconvDevice *device, gsize size, GError **error)
{
  GstClconvSlab *slab = g_new0 (GstClconvSlab, 1);

  slab->device = g_object_ref (device);
  slab->size = size;
  if (!(device->zero_copy ? share (slab, error) : pin (slab, error))) {
    gst_clconv_slab_free (slab);
    return NULL;
  }
  memset (slab->data, 0, size);
  return slab;
}

void
gst_clconv_slab_free (GstClconvSlab *slab)
{
  GstClconvDevice *device = slab->device;

  if (!device->zero_copy && slab->data) {
    clEnqueueUnmapMemObject (
        device->service_queue, slab->mem, slab->data, 0, NULL, NULL);
    clFlush (device->service_queue);
  }
  g_clear_pointer (&slab->mem, clReleaseMemObject);
  if (device->zero_copy)
    g_aligned_free (slab->data);
  g_object_unref (device);
  g_free (slab);
}

gboolean
gst_clconv_slab_reserve (
    GstClconvSlab **slab, GstClconvDevice *device, gsize size, GError **error)
{
  if (*error)
    return FALSE;
  if (!*slab || (*slab)->size < size) {
    g_clear_pointer (slab, gst_clconv_slab_free);
    *slab = gst_clconv_slab_new (device, size, error);
  }
  return *slab != NULL;
}
