/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvtransfer.h"

#include "memory/gstclconvdevicememory.h"
#include "memory/gstclconvpinnedmemory.h"

static gboolean
is_pinned (const GstClconvFrame *frame, GstClconvBatch *batch, gint plane)
{
  return !frame->mapping_meta &&
      gst_clconv_memory_is_pinned (frame->maps[plane].memory, batch->device);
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

/* Whether nothing but @buffer's one holder can reach the plane. */
static gboolean
is_ours_alone (const GstClconvFrame *frame, GstClconvBatch *batch,
    GstBuffer *buffer, gint plane)
{
  GstMemory *memory = frame->maps[plane].memory;

  return is_pinned (frame, batch, plane) && gst_buffer_is_writable (buffer) &&
      !memory->parent && gst_memory_is_writable (memory);
}

/* Points @image at the mapped frame, if kernels can use it there. */
static gboolean
use_in_place (GstClconvTransfer *transfer, GstClconvBatch *batch,
    const GstClconvLayout *layout, GstBuffer *buffer, GstClconvLoan loan,
    GstClconvImage *image)
{
  const GstClconvFrame *frame = &transfer->frame;
  gsize alignment = kernel_alignment (batch->device, layout);

  if (!kernels_can_reach (frame, batch->device, layout))
    return FALSE;

  for (gint p = 0; p < layout->n_planes; p++) {
    gboolean alone =
        loan == GST_CLCONV_LOAN_READ && is_ours_alone (frame, batch, buffer, p);
    const GstClconvSlab *slab = transfer->loans[p] = gst_clconv_slab_lend (
        batch, frame->data[p], plane_span (frame, layout, p, alignment),
        alone ? GST_CLCONV_LOAN_READ_ALONE : loan);

    if (!slab)
      return FALSE;
    image->planes[p] = (GstClconvView){ slab->mem, frame->data[p] - slab->data,
      frame->stride[p] };
  }
  transfer->in_place = TRUE;
  transfer->way = "is used where it lies, as the device shares host memory";
  return TRUE;
}

/* Whether the driver reads the frame at full speed where it lies. */
static gboolean
needs_no_staging (const GstClconvTransfer *transfer, GstClconvBatch *batch,
    const GstClconvLayout *layout)
{
  for (gint p = 0; p < layout->n_planes; p++) {
    if (transfer->frame.stride[p] < 0 ||
        !(batch->device->zero_copy || is_pinned (&transfer->frame, batch, p)))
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

  transfer->way = "is on the device already";
  if (batch->error ||
      (!target &&
          gst_clconv_buffer_get_device_image (
              buffer, batch->device, layout, GST_MAP_READ, image)) ||
      !gst_clconv_frame_map (
          frame, buffer, info, layout, GST_MAP_READ, &batch->error))
    return;

  if (!target &&
      use_in_place (
          transfer, batch, layout, buffer, GST_CLCONV_LOAN_READ, image))
    return;

  if (target)
    *image = *target;
  else
    gst_clconv_layout_reserve (layout, batch, &transfer->scratch, image);

  gsize size = gst_clconv_layout_place (layout, NULL, NULL);

  /* NVIDIA's driver cannot read host memory that is partly under a buffer. */
  gboolean overlaps =
      !target && kernels_can_reach (frame, batch->device, layout);

  if (!overlaps && needs_no_staging (transfer, batch, layout)) {
    transfer->way = batch->device->zero_copy
        ? "is copied, as kernels cannot use it where it lies"
        : "is uploaded directly, as it is in our pinned memory";
    gst_clconv_frame_write (frame, batch, layout, image);
  } else if (gst_clconv_slab_reserve (
                 &transfer->staging, batch->device, size, &batch->error)) {
    transfer->way = overlaps
        ? "is staged, as it partly overlaps memory that is in use"
        : "is staged, as it is not in our pinned memory or is upside down";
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
  transfer->way = "is left on the device";
  if (batch->error ||
      (image &&
          gst_clconv_buffer_get_device_image (
              buffer, batch->device, layout, GST_MAP_WRITE, image)) ||
      !gst_clconv_frame_map (
          &transfer->frame, buffer, info, layout, GST_MAP_WRITE, &batch->error))
    return;

  transfer->way = "is downloaded";
  if (image &&
      !use_in_place (
          transfer, batch, layout, buffer, GST_CLCONV_LOAN_WRITE, image))
    gst_clconv_layout_reserve (layout, batch, &transfer->scratch, image);
}

void
gst_clconv_transfer_download (GstClconvTransfer *transfer,
    GstClconvBatch *batch, const GstClconvLayout *layout,
    const GstClconvImage *image)
{
  const GstClconvFrame *frame = &transfer->frame;

  if (frame->n_mapped > 0 && !transfer->in_place) {
    gst_clconv_frame_read (frame, batch, layout, image);
    return;
  }

  /* Reading a buffer onto itself copies nothing, and is how OpenCL 1.2 hands
   * its memory back to the host. */
  for (gint p = 0; p < frame->n_mapped; p++) {
    const GstClconvSlab *slab = transfer->loans[p];

    if (p == 0 || slab != transfer->loans[p - 1])
      gst_clconv_batch_read (
          batch, slab->mem, (GstClconvRows){ 0 }, slab->data, 0, slab->size, 1);
  }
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
    g_clear_pointer (&transfer->loans[p], gst_clconv_slab_end_loan);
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
