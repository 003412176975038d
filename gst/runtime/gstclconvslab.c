/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvslab.h"

#include <stdlib.h>
#include <string.h>

/* Integrated GPUs share only whole pages. */
#define PAGE 4096

/* OpenCL leaves buffers over overlapping host memory undefined, so every slab
 * of a zero-copy device is listed. The lock covers their loans and buffers. */
static GMutex lock;
static GSList *shared_slabs;

static gsize
whole_pages (gsize size)
{
  return (size + PAGE - 1) / PAGE * PAGE;
}

static gboolean
share (GstClconvSlab *slab, GError **error)
{
  slab->data = aligned_alloc (PAGE, whole_pages (slab->size));
  if (!slab->data)
    return gst_clconv_check (
        CL_OUT_OF_HOST_MEMORY, "Allocating a frame", error);

  g_mutex_lock (&lock);
  shared_slabs = g_slist_prepend (shared_slabs, slab);
  g_mutex_unlock (&lock);
  return TRUE;
}

/* Needs the lock. */
static void
unshare (GstClconvSlab *slab)
{
  shared_slabs = g_slist_remove (shared_slabs, slab);
  g_clear_pointer (&slab->mem, clReleaseMemObject);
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

  if (device->zero_copy) {
    g_mutex_lock (&lock);
    unshare (slab);
    g_mutex_unlock (&lock);
    free (slab->data);
  } else if (slab->data) {
    clEnqueueUnmapMemObject (
        device->service_queue, slab->mem, slab->data, 0, NULL, NULL);
    clFlush (device->service_queue);
  }
  g_clear_pointer (&slab->mem, clReleaseMemObject);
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

/* The slab for the bytes of @wanted, a copy of which is listed if they are in
 * none. Needs the lock. */
static GstClconvSlab *
find_or_add (const GstClconvSlab *wanted)
{
  guintptr start = (guintptr) wanted->data, end = start + wanted->size;

  for (const GSList *link = shared_slabs; link; link = link->next) {
    GstClconvSlab *slab = link->data;
    guintptr from = (guintptr) slab->data, to = from + slab->size;
    /* A loan keeps no more foreign memory alive than it asks for. */
    gboolean serves =
        slab->foreign ? from == start && to == end : from <= start && end <= to;

    if (from < end && start < to)
      return serves && slab->device == wanted->device ? slab : NULL;
  }
  g_object_ref (wanted->device);
  shared_slabs =
      g_slist_prepend (shared_slabs, g_memdup2 (wanted, sizeof (*wanted)));
  return shared_slabs->data;
}

/* A driver may work on a copy, which the host's writes have outdated. Writing
 * the buffer onto itself renews that, and is free where there is no copy, but
 * nobody may be using it. A new buffer is current too, and touches nothing. */
static void
hand_over (GstClconvSlab *slab, GstClconvBatch *batch, GstClconvLoan loan)
{
  gboolean read_only = slab->foreign && loan != GST_CLCONV_LOAN_WRITE;

  if (loan == GST_CLCONV_LOAN_READ)
    g_clear_pointer (&slab->mem, clReleaseMemObject);
  if (!slab->mem)
    slab->mem = gst_clconv_device_new_buffer (slab->device,
        (read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE) |
            CL_MEM_USE_HOST_PTR,
        slab->foreign ? slab->size : whole_pages (slab->size), slab->data,
        &batch->error);
  else if (loan == GST_CLCONV_LOAN_READ_ALONE)
    gst_clconv_batch_write (
        batch, slab->mem, (GstClconvRows){ 0 }, slab->data, 0, slab->size, 1);
}

GstClconvSlab *
gst_clconv_slab_lend (
    GstClconvBatch *batch, guint8 *data, gsize size, GstClconvLoan loan)
{
  if (batch->error)
    return NULL;

  g_mutex_lock (&lock);
  GstClconvSlab *slab = find_or_add (&(GstClconvSlab){
      .device = batch->device, .data = data, .size = size, .foreign = TRUE });

  /* While it is lent, the host has not written it. */
  if (slab && (slab->n_loans++ == 0 || !slab->mem))
    hand_over (slab, batch, loan);
  g_mutex_unlock (&lock);

  if (slab && batch->error)
    g_clear_pointer (&slab, gst_clconv_slab_end_loan);
  return slab;
}

void
gst_clconv_slab_end_loan (GstClconvSlab *slab)
{
  g_mutex_lock (&lock);
  gboolean ends = --slab->n_loans == 0 && slab->foreign;

  if (ends)
    unshare (slab);
  g_mutex_unlock (&lock);

  if (ends) {
    g_object_unref (slab->device);
    g_free (slab);
  }
}
