/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvframe.h"

#include <string.h>

/* One core copies at a fraction of the link's speed. */
#define BYTES_PER_THREAD (1 << 20)
#define MAX_THREADS 8

#define REFUSE(error, ...) \
  (g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_FRAME, __VA_ARGS__), \
      FALSE)

/* Some hardware buffers have planes only as their meta maps them. */
static gboolean
has_own_mapping (const GstVideoMeta *meta)
{
  static gsize usual;

  if (g_once_init_enter (&usual)) {
    g_autoptr (GstBuffer) buffer = gst_buffer_new ();
    GstVideoMeta *plain = gst_buffer_add_video_meta (
        buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 1, 1);

    g_once_init_leave (&usual, (gsize) plain->map);
  }
  return meta && (gsize) meta->map != usual;
}

static gboolean
check_meta (GstBuffer *buffer, const GstVideoMeta *meta,
    const GstVideoInfo *info, const GstClconvLayout *layout, GError **error)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  guint width = layout->width, height = layout->height;

  if (meta->format != GST_VIDEO_INFO_FORMAT (info) || meta->width < width ||
      meta->height < height || meta->n_planes < (guint) layout->n_planes)
    return REFUSE (error,
        "The buffer's GstVideoMeta (%ux%u, %u planes) does not describe the "
        "%s %ux%u frame of the caps",
        meta->width, meta->height, meta->n_planes, GST_VIDEO_INFO_NAME (info),
        width, height);

  /* The output is as large as the caps, so the crop would lose its picture. */
  if (crop && (meta->width > width || meta->height > (guint) info->height) &&
      (crop->x + crop->width > width ||
          crop->y + crop->height > (guint) info->height))
    return REFUSE (error,
        "The buffer's crop rectangle lies outside the %ux%u frame of the caps",
        width, height);
  return TRUE;
}

/* Maps the memories that hold @rows rows of @row_bytes, the top one at @offset.
 */
static gboolean
map_plane (GstClconvFrame *frame, GstBuffer *buffer, gsize offset, gint stride,
    gsize row_bytes, gsize rows, GstMapFlags flags, GError **error)
{
  gint p = frame->n_mapped;
  gsize size = gst_buffer_get_size (buffer), skip;
  guint64 pitch = ABS ((gint64) stride), between = (rows - 1) * pitch;
  guint64 above = stride < 0 ? between : 0;
  guint index, count;

  if (rows > 1 && pitch < row_bytes)
    return REFUSE (error,
        "Plane %d of the buffer has a stride of %d, but its rows are "
        "%" G_GSIZE_FORMAT " bytes long",
        p, stride, row_bytes);
  if (offset > size || above > offset ||
      between + row_bytes > size - (offset - above) ||
      !gst_buffer_find_memory (
          buffer, offset - above, between + row_bytes, &index, &count, &skip))
    return REFUSE (error,
        "The buffer is too short: plane %d (offset %" G_GSIZE_FORMAT
        ", stride %d, %" G_GSIZE_FORMAT " rows) does not lie within its "
        "%" G_GSIZE_FORMAT " bytes",
        p, offset, stride, rows, size);

  GstMemory *memory = gst_buffer_get_memory_range (buffer, index, count);

  if (!memory || !gst_memory_map (memory, &frame->maps[p], flags)) {
    g_clear_pointer (&memory, gst_memory_unref);
    return REFUSE (error, "Plane %d of the buffer cannot be mapped", p);
  }
  frame->data[p] = frame->maps[p].data + skip + above;
  frame->stride[p] = rows > 1
      ? stride
      : (gint) GST_CLCONV_ROUND_UP (row_bytes, GST_CLCONV_ALIGNMENT);
  return TRUE;
}

gboolean
gst_clconv_frame_map (GstClconvFrame *frame, GstBuffer *buffer,
    const GstVideoInfo *info, const GstClconvLayout *layout, GstMapFlags flags,
    GError **error)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const gsize *offsets = meta ? meta->offset : info->offset;
  const gint *strides = meta ? meta->stride : info->stride;
  gboolean mapped = !meta || check_meta (buffer, meta, info, layout, error);

  frame->mapping_meta = has_own_mapping (meta) ? meta : NULL;
  for (gint p = 0; mapped && p < layout->n_planes; p++) {
    if (frame->mapping_meta)
      mapped = gst_video_meta_map (meta, p, &frame->maps[p],
                   (gpointer *) &frame->data[p], &frame->stride[p], flags) ||
          REFUSE (error, "Plane %d of the buffer cannot be mapped", p);
    else
      mapped = map_plane (frame, buffer, offsets[p], strides[p],
          gst_clconv_layout_row_bytes (layout, p), layout->planes[p].rows,
          flags, error);
    frame->n_mapped += mapped;
  }
  if (!mapped)
    gst_clconv_frame_unmap (frame);
  return mapped;
}

void
gst_clconv_frame_unmap (GstClconvFrame *frame)
{
  for (gint p = 0; p < frame->n_mapped; p++) {
    GstMemory *memory = frame->maps[p].memory;

    if (frame->mapping_meta) {
      gst_video_meta_unmap (frame->mapping_meta, p, &frame->maps[p]);
    } else {
      gst_memory_unmap (memory, &frame->maps[p]);
      gst_memory_unref (memory);
    }
  }
  *frame = (GstClconvFrame){ 0 };
}

typedef struct {
  const GstClconvFrame *frame;
  const GstClconvLayout *layout;
  const GstClconvImage *image;
  guint8 *data;
  gint shares;
  gint n_begun, n_ended; /* under the lock */
} Copy;

/* One pool serves every stream in the process. Its threads end when idle. */
static GThreadPool *copiers;
static GMutex lock;
static GCond share_ended;

static void
copy_share (gpointer data, gpointer unused)
{
  Copy *copy = data;

  g_mutex_lock (&lock);
  gint share = ++copy->n_begun;
  g_mutex_unlock (&lock);

  for (gint p = 0; p < copy->layout->n_planes; p++) {
    const GstClconvView *view = &copy->image->planes[p];
    gssize rows = copy->layout->planes[p].rows;

    for (gssize y = rows * (share - 1) / copy->shares;
         y < rows * share / copy->shares; y++)
      memcpy (copy->data + view->offset + y * view->pitch,
          copy->frame->data[p] + y * copy->frame->stride[p],
          gst_clconv_layout_row_bytes (copy->layout, p));
  }

  g_mutex_lock (&lock);
  if (++copy->n_ended == copy->shares)
    g_cond_broadcast (&share_ended);
  g_mutex_unlock (&lock);
}

void
gst_clconv_frame_copy_to (const GstClconvFrame *frame,
    const GstClconvLayout *layout, const GstClconvImage *image, guint8 *data)
{
  gsize size = gst_clconv_layout_place (layout, NULL, NULL);
  gsize cores = MIN (g_get_num_processors () / 2, MAX_THREADS);
  Copy copy = { frame, layout, image, data,
    MAX (MIN (size / BYTES_PER_THREAD, cores), 1), 0, 0 };

  g_mutex_lock (&lock);
  if (!copiers)
    copiers = g_thread_pool_new (copy_share, NULL, -1, FALSE, NULL);
  for (gint share = 1; share < copy.shares; share++)
    g_thread_pool_push (copiers, &copy, NULL);
  g_mutex_unlock (&lock);

  copy_share (&copy, NULL);

  g_mutex_lock (&lock);
  while (copy.n_ended < copy.shares)
    g_cond_wait (&share_ended, &lock);
  g_mutex_unlock (&lock);
}

/* The bytes of all planes, if they follow each other alike in @frame and in
 * @image, so that one command can move them; else 0. A driver's time goes by
 * the command, and elements on one device take turns in it. */
static gsize
measure_as_one (const GstClconvFrame *frame, const GstClconvLayout *layout,
    const GstClconvImage *image)
{
  const GstClconvView *first = &image->planes[0];
  gsize next = 0, end = 0;

  if (frame->mapping_meta)
    return 0;
  for (gint p = 0; p < layout->n_planes; p++) {
    const GstClconvView *view = &image->planes[p];

    if (frame->maps[p].memory != frame->maps[0].memory ||
        frame->data[p] != frame->data[0] + next ||
        frame->stride[p] != (gint) view->pitch || view->mem != first->mem ||
        view->offset != first->offset + next)
      return 0;
    next += view->pitch * layout->planes[p].rows;
    end = next - view->pitch + gst_clconv_layout_row_bytes (layout, p);
  }
  return end;
}

static void
move_planes (const GstClconvFrame *frame, GstClconvBatch *batch,
    const GstClconvLayout *layout, const GstClconvImage *image, gboolean up)
{
  gsize whole = measure_as_one (frame, layout, image);

  for (gint p = 0; p < (whole ? 1 : layout->n_planes); p++) {
    const GstClconvView *view = &image->planes[p];
    gsize width = whole ? whole : gst_clconv_layout_row_bytes (layout, p);
    gsize rows = whole ? 1 : layout->planes[p].rows;

    if (up)
      gst_clconv_batch_write (batch, view->mem, gst_clconv_view_rows (view),
          frame->data[p], frame->stride[p], width, rows);
    else
      gst_clconv_batch_read (batch, view->mem, gst_clconv_view_rows (view),
          frame->data[p], frame->stride[p], width, rows);
  }
}

void
gst_clconv_frame_write (const GstClconvFrame *frame, GstClconvBatch *batch,
    const GstClconvLayout *layout, const GstClconvImage *image)
{
  move_planes (frame, batch, layout, image, TRUE);
}

void
gst_clconv_frame_read (const GstClconvFrame *frame, GstClconvBatch *batch,
    const GstClconvLayout *layout, const GstClconvImage *image)
{
  move_planes (frame, batch, layout, image, FALSE);
}
