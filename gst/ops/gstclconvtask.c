/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/gstclconvtask.h"

#define MAX_CONSTANT_TAPS 16384 /* bytes */
#define MAX_SCRATCH ((gsize) 64 << 20)

/* Multiplications in one launch for each compute unit: about a second for the
 * slowest of each kind. */
#define LAUNCH_BUDGET ((guint64) 1 << 28)
#define TILED_LAUNCH_BUDGET ((guint64) 1 << 30)
#define STRIP_LAUNCH_BUDGET ((guint64) 1 << 32)

void
gst_clconv_tap_store_clear (GstClconvTapStore *store)
{
  gst_clconv_scratch_clear (&store->constant);
  gst_clconv_scratch_clear (&store->global);
  g_clear_pointer (&store->bytes, g_bytes_unref);
}

void
gst_clconv_task_pad_taps (
    GstClconvTask *task, gint width, gint height, gint anchor_x, gint anchor_y)
{
  GstClconvParams *params = &task->params;

  params->taps_x = width;
  params->taps_y = height;
  params->anchor_x = anchor_x;
  params->anchor_y = anchor_y;
  params->second_taps = params->separable ? width : width * height;
}

void
gst_clconv_task_fit_taps (GstClconvTask *task)
{
  gint x = task->pass->reach_x, y = task->pass->reach_y;

  gst_clconv_task_pad_taps (task, 2 * x + 1, 2 * y + 1, x, y);
}

void
gst_clconv_widen_span (gint *from, gint *to, gint reach, gint size, gint border)
{
  /* Every other border takes its samples from near the edge. */
  gboolean wraps =
      border == BORDER_WRAP && (*from < reach || *to + reach > size);

  *from = wraps ? 0 : MAX (*from - reach, 0);
  *to = wraps ? size : MIN (*to + reach, size);
}

void
gst_clconv_task_span_scratch (GstClconvTask *task)
{
  GstClconvParams *params = &task->params;
  gint reach =
      (task->pass->reach_x + 3) * gst_clconv_pass_max_step (task->pass);
  gint from = params->x0, to = params->x1;

  gst_clconv_widen_span (&from, &to, reach, params->samples, params->border);
  params->scratch_x = from / 4 * 4;
  params->scratch_pitch = GST_CLCONV_ROUND_UP (to, 4) - params->scratch_x;
}

static gint
floats_per_tap (const GstClconvPass *pass)
{
  return pass->steps[0] == pass->steps[1] ? 1 : 2;
}

static gsize
tap_bytes (const GstClconvTask *task)
{
  const GstClconvParams *params = &task->params;
  gint second = params->separable ? GST_CLCONV_ROUND_UP (params->taps_y, 4)
      : params->gradient          ? params->second_taps
                                  : 0;

  return sizeof (gfloat) * floats_per_tap (task->pass) *
      (params->second_taps + second);
}

static gsize
constant_capacity (const GstClconvTask *task)
{
  return MIN (task->batch->device->info.constant_memory, MAX_CONSTANT_TAPS);
}

/* Puts the centre of @taps at @centre, in rows of @pitch taps. */
static void
place_taps (
    gfloat *centre, gint pitch, gint floats, const GstClconvMatrix *taps)
{
  for (gint y = 0; taps && y < taps->height; y++) {
    for (gint x = 0; x < taps->width; x++) {
      gint at = (y - taps->height / 2) * pitch + x - taps->width / 2;

      centre[at * floats] = taps->values[y * taps->width + x];
    }
  }
}

void
gst_clconv_task_send_taps (GstClconvTask *task)
{
  const GstClconvParams *params = &task->params;
  GstClconvTapStore *store = task->tap_store;
  gint floats = floats_per_tap (task->pass), pitch = params->taps_x;
  gint centre = params->anchor_y * pitch + params->anchor_x;
  gint first = params->separable ? params->anchor_x : centre;
  gint second =
      params->second_taps + (params->separable ? params->anchor_y : centre);
  gsize size = tap_bytes (task);
  gfloat *values = g_malloc0 (size);

  for (gint i = 0; i < floats; i++) {
    place_taps (
        values + first * floats + i, pitch, floats, task->pass->first[i]);
    if (task->pass->second[i])
      place_taps (
          values + second * floats + i, pitch, floats, task->pass->second[i]);
  }

  /* The limit on constant memory is on the whole buffer, not the part used. */
  task->taps = size <= constant_capacity (task)
      ? gst_clconv_batch_reserve (
            task->batch, &store->constant, constant_capacity (task))
      : gst_clconv_batch_reserve (task->batch, &store->global, size);

  g_autoptr (GBytes) bytes = g_bytes_new_take (values, size);

  if (store->bytes && g_bytes_equal (store->bytes, bytes))
    return;
  gst_clconv_batch_write_bytes (task->batch, task->taps, bytes);
  g_clear_pointer (&store->bytes, g_bytes_unref);
  if (!task->batch->error)
    store->bytes = g_steal_pointer (&bytes);
}

static gchar *
make_options (const GstClconvPass *pass, gboolean constant, const gchar *more)
{
  return g_strdup_printf (
      "-DSAMPLE_SIZE=%d -DSTEP_EVEN=%d -DSTEP_ODD=%d -DTAP_SPACE=%s %s",
      pass->sample_size, pass->steps[0], pass->steps[1],
      constant ? "__constant" : "__global", more);
}

const GstClconvKernel *
gst_clconv_task_get_specialised (GstClconvTask *task, const gchar *file,
    const gchar *options, const gchar *name)
{
  g_autofree gchar *all = make_options (
      task->pass, tap_bytes (task) <= constant_capacity (task), options);

  return (task->may_wait ? gst_clconv_kernels_get : gst_clconv_kernels_try) (
      task->kernels, file, all, name, &task->batch->error);
}

const GstClconvKernel *
gst_clconv_task_get_general (
    GstClconvTask *task, const gchar *file, const gchar *name)
{
  g_autofree gchar *options = make_options (task->pass, FALSE, "");

  return gst_clconv_kernels_get (
      task->kernels, file, options, name, &task->batch->error);
}

gint
gst_clconv_task_get_slice (const GstClconvTask *task, gsize scratch_per_row)
{
  const GstClconvDevice *device = task->batch->device;
  const GstClconvParams *params = &task->params;
  guint64 taps = params->separable ? params->taps_x + params->taps_y
                                   : params->taps_x * params->taps_y;
  guint64 budget = device->family == GST_CLCONV_FAMILY_STRIP
      ? STRIP_LAUNCH_BUDGET
      : device->family == GST_CLCONV_FAMILY_TILED && device->info.is_gpu
      ? TILED_LAUNCH_BUDGET
      : LAUNCH_BUDGET;
  guint64 rows = budget * device->info.compute_units /
      (MAX (taps, 1) * MAX (params->x1 - params->x0, params->scratch_pitch));

  if (scratch_per_row)
    rows = MIN (rows,
        MIN (MAX_SCRATCH, device->info.max_allocation / 2) / scratch_per_row);

  /* Whole tiles, where there is room for any. */
  rows = CLAMP (rows, 1, GST_CLCONV_MAX_SIDE);
  return rows > 64 ? rows / 64 * 64 : rows;
}

void
gst_clconv_task_launch (GstClconvTask *task, const GstClconvKernel *kernel,
    GstClconvSize groups, gsize group)
{
  gst_clconv_batch_launch (task->batch, kernel, groups,
      (GstClconvSize){ .x = group },
      GST_CLCONV_ARGS (GST_CLCONV_ARG (task->src), GST_CLCONV_ARG (task->dst),
          GST_CLCONV_ARG (task->taps), GST_CLCONV_ARG (task->scratch->mem),
          GST_CLCONV_ARG (task->params)));
}
