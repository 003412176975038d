/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/regions/gstclconvmaskstore.h"

#include "runtime/gstclconverror.h"

#include <string.h>

#define MIN_BYTES (256 * 1024)

typedef struct {
  GBytes *bytes; /* a copy, which outlives the upload */
  gint width, height;
  guint64 id;
  gsize offset;
  gboolean is_sent;
} Resident;

static void
resident_clear (gpointer data)
{
  g_bytes_unref (((Resident *) data)->bytes);
}

void
gst_clconv_mask_store_clear (GstClconvMaskStore *store)
{
  gst_clconv_scratch_clear (&store->buffer);
  g_clear_pointer (&store->residents, g_array_unref);
}

static gboolean
is_same (const Resident *resident, const GstClconvMask *mask)
{
  const guint8 *rows = g_bytes_get_data (resident->bytes, NULL);

  if (resident->width != mask->width || resident->height != mask->height)
    return FALSE;
  if (mask->id != 0 && mask->id == resident->id)
    return TRUE;
  for (gsize y = 0; y < (gsize) mask->height; y++) {
    if (memcmp (rows + y * mask->width, mask->data + y * mask->stride,
            mask->width) != 0)
      return FALSE;
  }
  return TRUE;
}

/* NULL if there is no memory. */
static GBytes *
copy_rows (const GstClconvMask *mask)
{
  gsize width = mask->width, size = width * mask->height;
  guint8 *rows = g_try_malloc (size);

  for (gsize y = 0; rows && y < (gsize) mask->height; y++)
    memcpy (rows + y * width, mask->data + y * mask->stride, width);
  return rows ? g_bytes_new_take (rows, size) : NULL;
}

/* The index of @mask in @residents, or -1. @likely is tried first. */
static gint
find (const GArray *residents, const GstClconvMask *mask, guint likely)
{
  for (guint i = 0; residents && i < residents->len; i++) {
    guint at = (likely + i) % residents->len;

    if (is_same (&g_array_index (residents, Resident, at), mask))
      return at;
  }
  return -1;
}

/* New masks go behind those that stay, or else all move to a larger buffer. */
static void
send (GstClconvMaskStore *store, GstClconvBatch *batch)
{
  Resident *residents = (Resident *) store->residents->data;
  gsize end = 0, unsent = 0, total = 0;

  for (guint i = 0; i < store->residents->len; i++) {
    gsize size = g_bytes_get_size (residents[i].bytes);

    total += size;
    if (residents[i].is_sent)
      end = MAX (end, residents[i].offset + size);
    else
      unsent += size;
  }

  gboolean moves = end + unsent > store->buffer.size;

  if (moves && total > G_MAXINT / 2 && !batch->error)
    g_set_error_literal (&batch->error, GST_CLCONV_ERROR,
        GST_CLCONV_ERROR_FRAME, "a frame's masks take more than 1 GiB");
  if (moves) {
    gst_clconv_batch_reserve (
        batch, &store->buffer, MAX (2 * total, MIN_BYTES));
    end = 0;
  }
  for (guint i = 0; i < store->residents->len; i++) {
    Resident *resident = &residents[i];
    gsize size;
    gconstpointer rows = g_bytes_get_data (resident->bytes, &size);

    if (resident->is_sent && !moves)
      continue;
    gst_clconv_batch_hold (
        batch, g_bytes_ref (resident->bytes), (GDestroyNotify) g_bytes_unref);
    gst_clconv_batch_write (
        batch, store->buffer.mem, (GstClconvRows){ end, 0 }, rows, 0, size, 1);
    resident->offset = end;
    resident->is_sent = TRUE;
    end += size;
  }
}

gboolean
gst_clconv_mask_store_update (
    GstClconvMaskStore *store, GstClconvBatch *batch, const GArray *masks)
{
  g_autoptr (GArray) before = store->residents;
  gboolean differs = FALSE;

  store->residents = g_array_new (FALSE, FALSE, sizeof (Resident));
  g_array_set_clear_func (store->residents, resident_clear);
  for (guint i = 0; i < masks->len && !batch->error; i++) {
    const GstClconvMask *mask = &g_array_index (masks, GstClconvMask, i);
    gint at = find (before, mask, i);
    Resident resident = { .width = mask->width, .height = mask->height };

    if (at >= 0) {
      resident = g_array_index (before, Resident, at);
      g_bytes_ref (resident.bytes);
    } else if (!(resident.bytes = copy_rows (mask))) {
      g_set_error (&batch->error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_FRAME,
          "no memory for a mask of %dx%d", mask->width, mask->height);
      break;
    }
    resident.id = mask->id;
    g_array_append_val (store->residents, resident);
    differs |= at != (gint) i;
  }
  send (store, batch);
  if (batch->error)
    g_clear_pointer (&store->residents, g_array_unref);
  return differs;
}

guint
gst_clconv_mask_store_get_offset (const GstClconvMaskStore *store, guint index)
{
  return g_array_index (store->residents, Resident, index).offset;
}
