/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/rims: Gaussians and boxes on GPUs, in time that does not
 * follow their size. */

#include "filter/gstclconvrimfit.h"
#include "ops/convolve/gstclconvmethods.h"

/* Up to these reaches, the tiles are faster. */
#define MAX_TILED_REACH 24
#define MAX_TILED_BOX_REACH 16

/* A group across that needs much local memory gets items to match, so that the
 * device is kept busy. */
#define MAX_LOCAL_MEMORY (46 << 10)
#define LOCAL_MEMORY_PER_ITEM 400
#define MAX_GROUP 256
#define WARP 32

/* Left to itself, NVIDIA's compiler keeps more registers than it needs, and
 * fewer groups fit. */
#define NVIDIA_REGISTERS(block) ((block) > 33 ? 80 : 56)

/* Shares of the peak: half a step of the fixed-point rows, and what is kept
 * for the rounding of floats. */
#define NARROW_ERROR 0x1p-17
#define FLOAT_ERROR 2.5e-6

/* An axis takes the first of these that fits it. Each is a program. */
static const GstClconvRimShape box_shapes[] = {
  { 65, 2, 1 },
  { 33, 2, 1 },
  { 17, 2, 0 },
};
static const GstClconvRimShape gaussian_shapes[] = {
  { 65, 4, 2 },
  { 33, 4, 2 },
  { 65, 6, 3 },
  { 33, 6, 3 },
  { 33, 8, 4 },
  { 33, 2, 6 }, /* all rims */
  { 17, 8, 4 },
  { 17, 2, 0 },
};

/* See down.cl. */
typedef struct {
  gint row_bytes, stack;
  gboolean own_moments;
} Tile;

/* The vertical pass takes the first that the device has room for. */
static const Tile tiles[] = {
  { 64, 4, TRUE },
  { 128, 2, FALSE },
  { 128, 1, FALSE },
};

/* The fits for a pass. */
typedef struct {
  guint serial;
  GBytes *table; /* a GstClconvRimsTable, or NULL if they failed */
  GstClconvRimShape down, across;
  gboolean narrow;
} State;

typedef struct {
  const GstClconvKernel *kernel;
  gint group;
  gsize local_memory;
} Stage;

typedef struct {
  const State *state;
  GstClconvRimsParams params;
  Stage moments, down, across;
  const Tile *tile;
} Plan;

static GstClconvFit
suits (const GstClconvDevice *device, const GstClconvPass *pass)
{
  gboolean is_box = pass->kind == GST_CLCONV_FILTER_BOX;

  if (!is_box && pass->kind != GST_CLCONV_FILTER_GAUSSIAN &&
      pass->kind != GST_CLCONV_FILTER_SHARPEN)
    return GST_CLCONV_UNABLE;
  return MAX (pass->reach_x, pass->reach_y) >
          (is_box ? MAX_TILED_BOX_REACH : MAX_TILED_REACH)
      ? GST_CLCONV_BEST
      : GST_CLCONV_ABLE;
}

/* Fits @count axes to one @shape. The last in each list has an order of 0. */
static gboolean
fit_axes (const GstClconvPass *pass, GstClconvMatrix *const *taps, gint count,
    gdouble tolerance, GstClconvRimsTaps *axes, GstClconvRimShape *shape)
{
  const GstClconvRimShape *next =
      pass->kind == GST_CLCONV_FILTER_BOX ? box_shapes : gaussian_shapes;

  do {
    gint fitted = 0;

    *shape = *next++;
    while (fitted < count &&
        gst_clconv_rim_fit (&axes[fitted], taps[fitted], *shape, tolerance,
            pass->params.weights))
      fitted++;
    if (fitted == count)
      return TRUE;
  } while (shape->order > 0);
  return FALSE;
}

static void
fit (State *state, const GstClconvPass *pass)
{
  g_autofree GstClconvRimsTable *table = g_new0 (GstClconvRimsTable, 1);
  gdouble tolerance =
      gst_clconv_pass_get_tolerance (pass, 1) / ((1 << pass->depth) - 1) -
      FLOAT_ERROR;

  state->serial = pass->serial;
  state->narrow = !pass->params.weights && tolerance > 8 * NARROW_ERROR;
  tolerance = (tolerance - state->narrow * NARROW_ERROR) / 2;

  g_clear_pointer (&state->table, g_bytes_unref);
  if (!fit_axes (pass, pass->first, gst_clconv_pass_count_parities (pass),
          tolerance, table->across, &state->across))
    return;

  /* An animated size is fitted for every frame, and mostly is one size. */
  table->down = table->across[0];
  state->down = state->across;
  if (gst_clconv_matrix_equal (pass->first[0], pass->second[0]) ||
      fit_axes (pass, pass->second, 1, tolerance, &table->down, &state->down))
    state->table = g_bytes_new_take (g_steal_pointer (&table), sizeof (*table));
}

static void
free_state (gpointer data)
{
  State *state = data;

  g_bytes_unref (state->table);
  g_free (state);
}

static gsize
local_capacity (const GstClconvWork *work)
{
  return MIN (work->batch->device->info.local_memory, MAX_LOCAL_MEMORY);
}

/* Kernel @name of @file, built for @shape and with @more options. */
static const GstClconvKernel *
find_kernel (GstClconvWork *work, const Plan *plan, GstClconvRimShape shape,
    const gchar *file, const gchar *more, const gchar *name, gint group)
{
  const GstClconvDeviceInfo *device = &work->batch->device->info;
  g_autoptr (GString) options = g_string_new (more);

  g_string_append_printf (options, " -DNARROW=%d -DWEIGHTS=%d -DPTX=%d",
      plan->state->narrow, work->params.weights, device->is_recent_nvidia);
  if (!device->is_cpu)
    g_string_append_printf (options, " -DBLOCK=%d -DTERMS=%d -DORDER=%d",
        shape.block, shape.terms, shape.order);
  if (device->is_recent_nvidia)
    g_string_append_printf (
        options, " -cl-nv-maxrregcount=%d", NVIDIA_REGISTERS (shape.block));
  return gst_clconv_work_get_kernel (work, file, options->str, name, group);
}

static gint
count_middle (gint reach, GstClconvRimShape shape)
{
  return shape.order ? RIMS_MIDDLE (reach, shape.block) : 0;
}

static gint
count_columns (const GstClconvWork *work, const Tile *tile)
{
  return tile->row_bytes / work->pass->sample_size;
}

/* Bytes of local memory. */
static gsize
measure_tile (
    const GstClconvWork *work, GstClconvRimShape shape, const Tile *tile)
{
  gint reach = work->pass->reach_y, outputs = tile->stack * shape.block;
  gsize rows = outputs + 2 * reach, moments = 0;

  if (shape.order == 0)
    rows += RIMS_BUNCH;
  else if (tile->own_moments)
    moments = tile->stack + count_middle (reach, shape) - 1;
  else
    rows = outputs + MIN (2 * reach, outputs + 2 * reach % shape.block);
  return rows * tile->row_bytes +
      sizeof (cl_float) * moments * shape.terms * count_columns (work, tile);
}

static gboolean
plan_down (GstClconvWork *work, Plan *plan)
{
  const GstClconvDeviceInfo *device = &work->batch->device->info;
  GstClconvRimShape shape = plan->state->down;
  gint reach = plan->params.reach_down = work->pass->reach_y;

  for (gsize i = 0; i < G_N_ELEMENTS (tiles) && !plan->tile; i++) {
    plan->down.group = count_columns (work, &tiles[i]) * tiles[i].stack;
    plan->down.local_memory = measure_tile (work, shape, &tiles[i]);
    if (plan->down.local_memory <= local_capacity (work) &&
        plan->down.group <= (gint) device->max_group_size &&
        (count_middle (reach, shape) > 0 || !tiles[i].own_moments))
      plan->tile = &tiles[i];
  }
  if (!plan->tile)
    return FALSE;

  /* Elsewhere the limit on registers gains nothing, or makes them spill. */
  gboolean own_moments = plan->tile->own_moments;
  gboolean capped = device->is_recent_nvidia && shape.block == RIMS_MAX_BLOCK &&
      !own_moments && !work->params.weights;
  g_autofree gchar *options = g_strdup_printf (
      "-DCOLUMNS=%d -DSTACK=%d -DOWN_MOMENTS=%d -DCAPPED=%d",
      count_columns (work, plan->tile), plan->tile->stack, own_moments, capped);

  plan->down.kernel = find_kernel (work, plan, shape, "rims/down.cl", options,
      "rims_down", plan->down.group);
  if (!plan->down.kernel || own_moments)
    return plan->down.kernel != NULL;
  plan->moments.group = RIMS_MOMENTS_GROUP;
  plan->moments.kernel = find_kernel (work, plan, shape, "rims/down.cl",
      options, "rims_moments", plan->moments.group);
  return plan->moments.kernel != NULL;
}

/* Shares each row of the window evenly among as few groups as can hold it. */
static gboolean
plan_across (GstClconvWork *work, Plan *plan)
{
  const GstClconvDeviceInfo *device = &work->batch->device->info;
  const GstClconvPass *pass = work->pass;
  GstClconvRimShape shape = plan->state->across;
  GstClconvRimsParams *params = &plan->params;
  gint step = gst_clconv_pass_max_step (pass), chunk = shape.block * step;
  gint parities = gst_clconv_pass_count_parities (pass), more = 0;
  gint warp = step == 3 ? 3 * WARP : parities * WARP;

  for (gint i = 0; i < parities; i++) {
    gint reach = params->reach_across[i] = pass->first[i]->width / 2;

    more = MAX (more, count_middle (reach, shape) * pass->steps[i] / parities);
    reach += shape.order ? 0 : RIMS_BUNCH;
    params->margin =
        MAX (params->margin, GST_CLCONV_ROUND_UP (reach * pass->steps[i], 4));
  }
  params->left = work->params.x0 / (4 * chunk) * 4 * chunk;

  /* Floats of local memory. */
  gint fixed = 2 * params->margin + parities * shape.terms * more;
  gint each = chunk + shape.terms * step;
  gint room =
      ((gint) (local_capacity (work) / sizeof (cl_float)) - fixed) / each;

  if (room < 4)
    return FALSE;
  plan->across.kernel = find_kernel (
      work, plan, shape, "rims/across.cl", "", "rims_across", warp);
  if (!plan->across.kernel)
    return FALSE;

  /* A CPU's driver builds the kernel again for each size of group. */
  gint items = device->is_cpu
      ? warp
      : MIN ((gint) plan->across.kernel->max_group_size, MAX_GROUP) / warp *
          warp;
  gint most = MIN (room, items / step) / 4 * 4;
  gint needed = GST_CLCONV_DIV_UP (work->params.x1 - params->left, chunk);
  gint groups = GST_CLCONV_DIV_UP (needed, most);

  params->chunks = GST_CLCONV_ROUND_UP (GST_CLCONV_DIV_UP (needed, groups), 4);
  params->moments = params->chunks * step / parities + more;
  plan->across.local_memory =
      sizeof (cl_float) * (fixed + params->chunks * each);

  gint wanted = MAX (params->chunks * step,
      (gint) plan->across.local_memory / LOCAL_MEMORY_PER_ITEM);

  plan->across.group = MIN (items, GST_CLCONV_ROUND_UP (wanted, warp));
  return TRUE;
}

static void
launch (
    GstClconvWork *work, const Plan *plan, const Stage *stage, gint x, gint y)
{
  gst_clconv_batch_launch (work->batch, stage->kernel,
      (GstClconvSize){ .x = x, .y = y }, (GstClconvSize){ .x = stage->group },
      GST_CLCONV_ARGS (GST_CLCONV_ARG (work->src), GST_CLCONV_ARG (work->dst),
          GST_CLCONV_ARG (work->taps), GST_CLCONV_ARG (work->scratch->mem),
          { MAX (stage->local_memory, 16), NULL },
          GST_CLCONV_ARG (work->params), GST_CLCONV_ARG (plan->params)));
}

static gsize
row_bytes (const GstClconvWork *work, const Plan *plan)
{
  return work->params.scratch_pitch *
      (plan->state->narrow ? sizeof (cl_ushort) : sizeof (cl_float));
}

static void
launch_band (GstClconvWork *work, Plan *plan)
{
  const GstClconvParams *params = &work->params;
  GstClconvRimShape shape = plan->state->down;
  gint middle = count_middle (work->pass->reach_y, shape);
  gint pitch = params->scratch_pitch;
  gint blocks = GST_CLCONV_DIV_UP (params->y1 - plan->params.top, shape.block);
  gint moments = middle && plan->moments.kernel ? blocks + middle - 1 : 0;
  gsize between = row_bytes (work, plan) * blocks * shape.block;

  plan->params.blocks = blocks;
  plan->params.moments_at = between / sizeof (cl_float4);
  gst_clconv_work_reserve (
      work, between + sizeof (cl_float) * shape.terms * moments * pitch);

  if (moments)
    launch (work, plan, &plan->moments,
        GST_CLCONV_DIV_UP (pitch / 4, plan->moments.group), moments);
  launch (work, plan, &plan->down,
      GST_CLCONV_DIV_UP (pitch, count_columns (work, plan->tile)),
      GST_CLCONV_DIV_UP (blocks, plan->tile->stack));
  launch (work, plan, &plan->across,
      GST_CLCONV_DIV_UP (params->x1 - plan->params.left,
          plan->params.chunks * plan->state->across.block *
              gst_clconv_pass_max_step (work->pass)),
      params->y1 - params->y0);
}

/* The vertical pass loads 16 bytes at a time. */
static void
span_scratch (GstClconvWork *work)
{
  GstClconvParams *params = &work->params;
  gint wide = GST_CLCONV_ALIGNMENT / work->pass->sample_size;

  gst_clconv_work_span_scratch (work);
  params->scratch_pitch = GST_CLCONV_ROUND_UP (
      params->scratch_pitch + params->scratch_x % wide, wide);
  params->scratch_x -= params->scratch_x % wide;
}

static gboolean
enqueue (GstClconvWork *work)
{
  State *state =
      gst_clconv_work_get_state (work, "rims", sizeof (State), free_state);

  if (state->serial != work->pass->serial)
    fit (state, work->pass);
  if (!state->table)
    return FALSE;

  Plan plan = { .state = state };

  /* Asking for both lets their programs build without a frame between. */
  gboolean down = plan_down (work, &plan);

  if (work->failure || !plan_across (work, &plan) || !down)
    return FALSE;

  span_scratch (work);
  gst_clconv_work_send_table (work, state->table);

  /* Blocks start at the same rows in any window, so it gets the same sums. */
  GstClconvParams *params = &work->params;
  gint bottom = params->y1, block = state->down.block;
  gint band = GST_CLCONV_ROUND_UP (
      gst_clconv_work_get_slice (work, row_bytes (work, &plan)), block);

  for (; params->y0 < bottom; params->y0 = params->y1) {
    plan.params.top = params->y0 / block * block;
    params->y1 = MIN (plan.params.top + band, bottom);
    launch_band (work, &plan);
  }
  return TRUE;
}

const GstClconvMethod gst_clconv_rims_method = { .name = "rims",
  .families = GST_CLCONV_TILED,
  .suits = suits,
  .enqueue = enqueue };
