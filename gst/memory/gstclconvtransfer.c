/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvtransfer.h"

#include "memory/gstclconvdevicememory.h"
#include "memory/gstclconvpinnedmemory.h"

static const GstClconvSlab *
find_slab (const GstClconvTransfer *transfer, GstClconvBatch *batch, gint plane)
{
  const GstClconvFrame *frame = &transfer->frame;

  return frame->mapping_meta ? NULL
                             : gst_clconv_pinned_memory_get_slab (
                                   frame->maps[plane].memory, batch->device);
}

static gsize
kernel_alignment (const GstClconvDevice *device, const GstClconvLayout *layout)
{
  return device->family == GST_CLCONV_FAMILY_STRIP ? layout->sample_size
                                                   : GST_CLCONV_ALIGNMENT;
}

/* The bytes of a plane that kernels may touch. */
static gsize
plane_span (const GstClconvFrame *frame, const GstClconvLayout *layout,
    gint plane, gsize alignment)
{
  return (gsize) frame->stride[plane] * (layout->planes[plane].rows - 1) +
      GST_CLCONV_ROUND_UP (
          gst_clconv_layout_row_bytes (layout, plane), alignment);
}

static gboolean
kernels_can_reach (const GstClconvFrame *frame, const GstClconvDevice *device,
    const GstClconvLayout *layout)
{
  gsize alignment = kernel_alignment (device, layout);

  if (!device->zero_copy || frame->mapping_meta)
    return FALSE;

  for (gint p = 0; p < layout->n_planes; p++) {
    const GstMapInfo *map = &frame->maps[p];

    /* Kernels count bytes in 32 bits. */
    if (frame->stride[p] < 0 || frame->stride[p] % alignment != 0 ||
        (guintptr) frame->data[p] % alignment != 0 ||
        map->memory->maxsize > MIN (G_MAXINT, device->info.max_allocation) ||
        frame->data[p] - map->data + plane_span (frame, layout, p, alignment) >
            map->size)
      return FALSE;
  }
  return TRUE;
}

/* Points @image at the mapped frame. Pooled memory has its buffer already. */
static void
use_in_place (GstClconvTransfer *transfer, GstClconvBatch *batch,
    const GstClconvLayout *layout, cl_mem_flags access, GstClconvImage *image)
{
  const GstClconvFrame *frame = &transfer->frame;

  for (gint p = 0; p < layout->n_planes && !batch->error; p++) {
    const GstClconvSlab *slab = find_slab (transfer, batch, p);

    if (!slab)
      transfer->wrappers[p] = gst_clconv_device_new_buffer (batch->device,
          access | CL_MEM_USE_HOST_PTR,
          plane_span (
              frame, layout, p, kernel_alignment (batch->device, layout)),
          frame->data[p], &batch->error);
    image->planes[p] =
        (GstClconvView){ slab ? slab->mem : transfer->wrappers[p],
          slab ? frame->data[p] - slab->data : 0, frame->stride[p] };
  }
  transfer->in_place = TRUE;
}

/* A transfer between a buffer and the very memory that backs it copies nothing,
 * and is how OpenCL 1.2 hands that memory from one side to the other. */
static void
hand_over (GstClconvTransfer *transfer, GstClconvBatch *batch,
    const GstClconvLayout *layout, gboolean to_device)
{
  const GstClconvFrame *frame = &transfer->frame;
  const GstClconvRows start = { 0 };
  const GstClconvSlab *previous = NULL;

  for (gint p = 0; p < layout->n_planes; p++) {
    const GstClconvSlab *slab = find_slab (transfer, batch, p);

    if (slab && slab != previous && to_device)
      gst_clconv_batch_write (
          batch, slab->mem, start, slab->data, 0, slab->size, 1);
    else if (slab && slab != previous)
      gst_clconv_batch_read (
          batch, slab->mem, start, slab->data, 0, slab->size, 1);
    else if (!slab && !to_device)
      gst_clconv_batch_read (batch, transfer->wrappers[p], start,
          frame->data[p], 0, plane_span (frame, layout, p, 1), 1);
    previous = slab;
  }
}

/* Whether the driver reads the frame at full speed where it lies. */
static gboolean
needs_no_staging (const GstClconvTransfer *transfer, GstClconvBatch *batch,
    const GstClconvLayout *layout)
{
  for (gint p = 0; p < layout->n_planes; p++) {
    if (transfer->frame.stride[p] < 0 ||
        !(batch->device->zero_copy || find_slab (transfer, batch, p)))
      return FALSE;
  }
  return TRUE;
}

void
gst_clconv_transfer_upload (GstClconvTransfer *transfer, GstClconvBatch *batch,
    const GstVideoInfo *info, const GstClconvLayout *layout, GstBuffer *buffer,
    const GstClconvImage *target, GstClconvImage *image)
{
  GstClconvFrame *frame = &transfer->frame;

  if (batch->error ||
      (!target &&
          gst_clconv_buffer_get_device_image (
              buffer, batch->device, layout, GST_MAP_READ, image)) ||
      !gst_clconv_frame_map (
          frame, buffer, info, layout, GST_MAP_READ, &batch->error))
    return;

  if (!target && kernels_can_reach (frame, batch->device, layout)) {
    use_in_place (transfer, batch, layout, CL_MEM_READ_ONLY, image);
    hand_over (transfer, batch, layout, TRUE);
    return;
  }

  if (target)
    *image = *target;
  else
    gst_clconv_layout_reserve (layout, batch, &transfer->scratch, image);

  gsize size = gst_clconv_layout_place (layout, NULL, NULL);

  if (needs_no_staging (transfer, batch, layout)) {
    for (gint p = 0; p < layout->n_planes; p++)
      gst_clconv_batch_write (batch, image->planes[p].mem,
          gst_clconv_view_rows (&image->planes[p]), frame->data[p],
          frame->stride[p], gst_clconv_layout_row_bytes (layout, p),
          layout->planes[p].rows);
  } else if (gst_clconv_slab_reserve (
                 &transfer->staging, batch->device, size, &batch->error)) {
    gst_clconv_frame_copy_to (frame, layout, image, transfer->staging->data);
    gst_clconv_batch_write (batch, image->planes[0].mem, (GstClconvRows){ 0 },
        transfer->staging->data, 0, size, 1);
  }
}

void
gst_clconv_transfer_open (GstClconvTransfer *transfer, GstClconvBatch *batch,
    const GstVideoInfo *info, const GstClconvLayout *layout, GstBuffer *buffer,
    GstClconvImage *image)
{
  if (batch->error ||
      (image &&
          gst_clconv_buffer_get_device_image (
              buffer, batch->device, layout, GST_MAP_WRITE, image)) ||
      !gst_clconv_frame_map (&transfer->frame, buffer, info, layout,
          GST_MAP_WRITE, &batch->error) ||
      !image)
    return;

  if (kernels_can_reach (&transfer->frame, batch->device, layout))
    use_in_place (transfer, batch, layout, CL_MEM_READ_WRITE, image);
  else
    gst_clconv_layout_reserve (layout, batch, &transfer->scratch, image);
}

void
gst_clconv_transfer_download (GstClconvTransfer *transfer,
    GstClconvBatch *batch, const GstClconvLayout *layout,
    const GstClconvImage *image)
{
  const GstClconvFrame *frame = &transfer->frame;

  if (transfer->in_place) {
    hand_over (transfer, batch, layout, FALSE);
    return;
  }
  for (gint p = 0; p < frame->n_mapped; p++)
    gst_clconv_batch_read (batch, image->planes[p].mem,
        gst_clconv_view_rows (&image->planes[p]), frame->data[p],
        frame->stride[p], gst_clconv_layout_row_bytes (layout, p),
        layout->planes[p].rows);
}

void
gst_clconv_transfer_complete (GstClconvTransfer *transfer,
    const GstVideoInfo *info, const GstClconvLayout *layout)
{
  if (transfer->frame.n_mapped > 0)
    gst_clconv_format_fill_spare_rows (info, layout, transfer->frame.data[0]);
}

void
gst_clconv_transfer_end (GstClconvTransfer *transfer)
{
  for (gint p = 0; p < GST_CLCONV_MAX_PLANES; p++)
    g_clear_pointer (&transfer->wrappers[p], clReleaseMemObject);
  gst_clconv_frame_unmap (&transfer->frame);
  transfer->in_place = FALSE;
}

void
gst_clconv_transfer_clear (GstClconvTransfer *transfer)
{
  gst_clconv_transfer_end (transfer);
  gst_clconv_scratch_clear (&transfer->scratch);
  g_clear_pointer (&transfer->staging, gst_clconv_slab_free);
}
