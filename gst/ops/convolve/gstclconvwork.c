/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/convolve/gstclconvwork.h"

#define MAX_CONSTANT_TAPS 16384 /* bytes */
#define MAX_ARGUMENTS 256       /* bytes; the least that OpenCL promises */
#define MAX_SCRATCH ((gsize) 64 << 20)

/* Multiplications in one launch for each compute unit: about a second for the
 * slowest of each kind. */
#define LAUNCH_BUDGET ((guint64) 1 << 28)
#define TILED_LAUNCH_BUDGET ((guint64) 1 << 30)
#define STRIP_LAUNCH_BUDGET ((guint64) 1 << 32)

void
gst_clconv_store_clear (GstClconvStore *store)
{
  g_datalist_clear (&store->states);
  gst_clconv_scratch_clear (&store->constant);
  gst_clconv_scratch_clear (&store->global);
  g_clear_pointer (&store->bytes, g_bytes_unref);
}

gpointer
gst_clconv_work_get_state (
    GstClconvWork *work, const gchar *name, gsize size, GDestroyNotify destroy)
{
  gpointer state = g_datalist_get_data (&work->store->states, name);

  if (!state) {
    state = g_malloc0 (size);
    g_datalist_set_data_full (&work->store->states, name, state, destroy);
  }
  return state;
}

void
gst_clconv_work_pad_taps (
    GstClconvWork *work, gint width, gint height, gint anchor_x, gint anchor_y)
{
  GstClconvParams *params = &work->params;

  params->taps_x = width;
  params->taps_y = height;
  params->anchor_x = anchor_x;
  params->anchor_y = anchor_y;
  params->second_taps = params->separable ? width : width * height;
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
gst_clconv_work_span_scratch (GstClconvWork *work)
{
  GstClconvParams *params = &work->params;
  gint reach =
      (work->pass->reach_x + 3) * gst_clconv_pass_max_step (work->pass);
  gint from = params->x0, to = params->x1;

  gst_clconv_widen_span (&from, &to, reach, params->samples, params->border);
  params->scratch_x = from / 4 * 4;
  params->scratch_pitch = GST_CLCONV_ROUND_UP (to, 4) - params->scratch_x;
}

static gsize
tap_bytes (const GstClconvWork *work)
{
  const GstClconvParams *params = &work->params;
  gint second = params->separable ? GST_CLCONV_ROUND_UP (params->taps_y, 4)
      : params->gradient          ? params->second_taps
                                  : 0;

  return sizeof (gfloat) * gst_clconv_pass_count_parities (work->pass) *
      (params->second_taps + second);
}

static gsize
constant_capacity (const GstClconvWork *work)
{
  return MIN (work->batch->device->info.constant_memory, MAX_CONSTANT_TAPS);
}

const gchar *
gst_clconv_work_get_tap_space (const GstClconvWork *work)
{
  return tap_bytes (work) <= constant_capacity (work) ? "__constant"
                                                      : "__global";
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
gst_clconv_work_send_taps (GstClconvWork *work)
{
  const GstClconvParams *params = &work->params;
  gint floats = gst_clconv_pass_count_parities (work->pass),
       pitch = params->taps_x;
  gint centre = params->anchor_y * pitch + params->anchor_x;
  gint first = params->separable ? params->anchor_x : centre;
  gint second =
      params->second_taps + (params->separable ? params->anchor_y : centre);
  gsize size = tap_bytes (work);
  gfloat *values = g_malloc0 (size);

  for (gint i = 0; i < floats; i++) {
    place_taps (
        values + first * floats + i, pitch, floats, work->pass->first[i]);
    if (work->pass->second[i])
      place_taps (
          values + second * floats + i, pitch, floats, work->pass->second[i]);
  }

  g_autoptr (GBytes) table = g_bytes_new_take (values, size);

  gst_clconv_work_send_table (work, table);
}

void
gst_clconv_work_send_table (GstClconvWork *work, GBytes *table)
{
  GstClconvStore *store = work->store;
  gsize size = g_bytes_get_size (table);

  /* The limit on constant memory is on the whole buffer, not the part used. */
  work->taps = size <= constant_capacity (work)
      ? gst_clconv_batch_reserve (
            work->batch, &store->constant, constant_capacity (work))
      : gst_clconv_batch_reserve (work->batch, &store->global, size);

  if (store->bytes &&
      (store->bytes == table || g_bytes_equal (store->bytes, table)))
    return;
  gst_clconv_batch_write_bytes (work->batch, work->taps, table);
  g_clear_pointer (&store->bytes, g_bytes_unref);
  if (!work->batch->error)
    store->bytes = g_bytes_ref (table);
}

const GstClconvKernel *
gst_clconv_work_get_kernel (GstClconvWork *work, const gchar *file,
    const gchar *options, const gchar *name, gsize group)
{
  const GstClconvPass *pass = work->pass;
  g_autofree gchar *all = g_strdup_printf (
      "-DSAMPLE_SIZE=%d -DSTEP_EVEN=%d -DSTEP_ODD=%d -DALIGNED=%d %s",
      pass->sample_size, pass->steps[0], pass->steps[1],
      work->batch->device->family != GST_CLCONV_FAMILY_STRIP, options);
  const GstClconvKernel *kernel =
      (work->may_wait ? gst_clconv_kernels_get : gst_clconv_kernels_try) (
          work->kernels, file, all, name, &work->failure);

  if (!kernel || kernel->max_group_size >= group)
    return kernel;
  work->group_limit = kernel->max_group_size;
  return NULL;
}

void
gst_clconv_work_reserve (GstClconvWork *work, gsize size)
{
  gsize had = work->scratch->size;

  if (size <= had)
    return;

  /* A need that creeps up gets some to spare, but only within the room. */
  gst_clconv_scratch_clear (work->scratch);
  gst_clconv_batch_reserve (
      work->batch, work->scratch, MAX (size, MIN (had + had / 2, work->room)));
}

gsize
gst_clconv_work_fit_items (
    const GstClconvWork *work, gsize wanted, gsize shared, gsize each)
{
  return CLAMP ((MAX (work->room, shared) - shared) / MAX (each, 1), 1, wanted);
}

gint
gst_clconv_work_get_slice (const GstClconvWork *work, gsize scratch_per_row)
{
  const GstClconvDevice *device = work->batch->device;
  const GstClconvParams *params = &work->params;
  guint64 taps = params->separable ? params->taps_x + params->taps_y
                                   : params->taps_x * params->taps_y;
  guint64 budget = device->family == GST_CLCONV_FAMILY_STRIP
      ? STRIP_LAUNCH_BUDGET
      : device->family == GST_CLCONV_FAMILY_TILED && device->info.is_gpu
      ? TILED_LAUNCH_BUDGET
      : LAUNCH_BUDGET;
  guint64 rows = budget * device->info.compute_units /
      (MAX (taps, 1) * MAX (params->x1 - params->x0, params->scratch_pitch));

  /* A third of the room is left for what a method adds to those rows. */
  if (scratch_per_row)
    rows = MIN (rows, MIN (MAX_SCRATCH, work->room / 3 * 2) / scratch_per_row);

  /* Whole tiles, where there is room for any. */
  rows = CLAMP (rows, 1, GST_CLCONV_MAX_SIDE);
  return rows > 64 ? rows / 64 * 64 : rows;
}

void
gst_clconv_work_launch (GstClconvWork *work, const GstClconvKernel *kernel,
    GstClconvSize groups, gsize group, const GstClconvArg *own)
{
  const GstClconvArg args[] = { GST_CLCONV_ARG (work->src),
    GST_CLCONV_ARG (work->dst), GST_CLCONV_ARG (work->taps),
    GST_CLCONV_ARG (work->scratch->mem), GST_CLCONV_ARG (work->params),
    own ? *own : (GstClconvArg){ 0 } };

  g_assert (
      4 * sizeof (cl_ulong) + args[4].size + args[5].size <= MAX_ARGUMENTS);
  gst_clconv_batch_launch (work->batch, kernel, groups,
      (GstClconvSize){ .x = group }, args, own ? 6 : 5);
}
