/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/mma: banded matrix products on NVIDIA's matrix units. One
 * launch takes all of a frame's planes. */

#include "ops/convolve/gstclconvmethods.h"
#include "ops/convolve/gstclconvmmatable.h"

#include <string.h>

/* Deeper samples are not halves as they stand. */
#define MAX_PEAK 1023

/* Matrices of taps and of sums that the separable kernel can keep in registers.
 */
#define MAX_HELD_MATRICES 40

/* Codes that one limb usually errs by, in a separable blur. */
#define ONE_LIMB_ERROR 0.09

/* From these many taps the portable tiles are slower, without and with alpha
 * weights. Past these many products for each sample a transform is faster. */
static const gint min_separable_taps[] = { 10, 30 },
                  min_full_taps[] = { 25, 81 };
#define MAX_FULL_PRODUCTS 140

/* Bytes. The twin gets the tiles that NVIDIA's devices do. */
#define MAX_LOCAL 49152
#define LOCAL_RESERVE 1024

G_STATIC_ASSERT (6 * sizeof (cl_ulong) + sizeof (GstClconvMmaParams) <= 256);

typedef struct {
  GstClconvMmaShape shape;
  gint rows;
} Program;

/* A plane's table, and what it was made for. */
typedef struct {
  guint serial;
  gint limbs;
  GstClconvMmaShape shape;
  GBytes *table;
} State;

static void
free_state (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->table, g_bytes_unref);
  g_free (state);
}

static GstClconvMmaShape
own_shape (const GstClconvPass *pass)
{
  return gst_clconv_mma_shape (pass, pass->steps[0] % 2 == 0);
}

static State *
get_state (GstClconvWork *work)
{
  State *state =
      gst_clconv_work_get_state (work, "mma", sizeof (State), free_state);

  if (state->serial != work->pass->serial) {
    GstClconvMmaShape shape = own_shape (work->pass);

    state->serial = work->pass->serial;
    state->limbs = gst_clconv_mma_count_limbs (work->pass, &shape);
    g_clear_pointer (&state->table, g_bytes_unref);
  }
  return state;
}

/* As DECLARE_TILE() in kernels/mma/tile.h, with padding on every row. */
static gsize
tile_bytes (const GstClconvPass *pass, const Program *program)
{
  const GstClconvMmaShape *shape = &program->shape;
  gsize margin =
      GST_CLCONV_ROUND_UP (SIDE / 2 * (shape->steps_x - 1) << shape->split, 16);

  return (WARPS * WARP_SAMPLES + 2 * margin + 16) * pass->sample_size *
      (program->rows + SIDE * (shape->steps_y - 1));
}

/* These tiles were the fastest on an H100. A full matrix's rows are limited by
 * the registers that its sums and limbs take. */
static gboolean
choose_tile (
    const GstClconvDevice *device, const GstClconvPass *pass, Program *program)
{
  gboolean separable = pass->params.separable;
  gboolean lean =
      program->shape.limbs == 1 && gst_clconv_pass_count_parities (pass) == 1;

  program->rows = separable ? (pass->sample_size == 1 ? 128 : 64)
      : lean                ? 64
                            : 32;
  for (; program->rows >= 32; program->rows -= separable ? SIDE : 32) {
    if (tile_bytes (pass, program) + LOCAL_RESERVE <=
        MIN (device->info.local_memory, MAX_LOCAL))
      return TRUE;
  }
  return FALSE;
}

/* The kernels hold pairs of samples whose places they do not track by threes.
 */
static gboolean
lanes_are_alike (const GstClconvParams *params)
{
  for (gint i = 1; i < 4; i++) {
    if (params->gain[i] != params->gain[0] ||
        params->bias[i] != params->bias[0] ||
        params->magnitude[i] != params->magnitude[0] ||
        params->centre[i] != params->centre[0] ||
        params->keep[i] != params->keep[0])
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_able (const GstClconvDevice *device, const GstClconvPass *pass)
{
  const GstClconvParams *params = &pass->params;
  Program program = { .shape = own_shape (pass) };
  const GstClconvMmaShape *shape = &program.shape;
  gint bands = gst_clconv_pass_count_parities (pass);
  gint limbs = gst_clconv_pass_get_tolerance (pass, 1) < ONE_LIMB_ERROR
      ? 2
      : shape->limbs;
  gboolean small = !params->separable ||
      (bands * shape->steps_x + 3 * shape->steps_y) * limbs <=
          MAX_HELD_MATRICES;

  return small && !params->gradient && params->peak <= MAX_PEAK &&
      (!params->weights || pass->sample_size == 1) &&
      (pass->steps[0] != 3 || lanes_are_alike (params)) &&
      choose_tile (device, pass, &program) &&
      gst_clconv_mma_is_accurate (pass, shape);
}

static GstClconvFit
suits (const GstClconvDevice *device, const GstClconvPass *pass)
{
  /* Elsewhere only the twin can run, which is for tests. */
  if ((!device->info.is_recent_nvidia && !device->method) ||
      !is_able (device, pass))
    return GST_CLCONV_UNABLE;

  GstClconvMmaShape shape = own_shape (pass);
  gint width = 2 * pass->reach_x + 1, height = 2 * pass->reach_y + 1;
  gboolean weighted = pass->params.weights != WEIGHTS_NONE;
  gboolean large = pass->params.separable
      ? width + height >= min_separable_taps[weighted]
      : width * height >= min_full_taps[weighted];

  if (!pass->params.separable &&
      shape.steps_x * height * shape.limbs > MAX_FULL_PRODUCTS)
    return GST_CLCONV_ABLE;

  /* Below those sizes, one launch for several planes still wins. */
  return large || pass->n_planes > 1 ? GST_CLCONV_BEST : GST_CLCONV_ABLE;
}

static const GstClconvKernel *
find_kernel (GstClconvWork *work, const Program *program, gsize *group)
{
  const GstClconvMmaShape *shape = &program->shape;
  const GstClconvParams *params = &work->params;
  gboolean ptx = work->batch->device->info.is_recent_nvidia;
  g_autofree gchar *options =
      g_strdup_printf ("-DTILE_ROWS=%d -DSTEPS_X=%d -DSTEPS_Y=%d "
                       "-DLIMBS=%d -DPLAIN=%d -DWEIGHTS=%d -DPTX=%d",
          program->rows, shape->steps_x, shape->steps_y, shape->limbs,
          params->plain, params->weights, ptx);

  *group = (gsize) WARPS * (ptx ? WARP : 1);
  return params->separable
      ? gst_clconv_work_get_kernel (
            work, "mma/separable.cl", options, "mma_separable", *group)
      : gst_clconv_work_get_kernel (
            work, "mma/full.cl", options, "mma_full", *group);
}

/* Whether the @program that was built for @first can take @work too. That for
 * one lane also takes two, as in the chroma of NV12. */
static gboolean
can_join (
    const GstClconvWork *first, const Program *program, GstClconvWork *work)
{
  const GstClconvPass *pass = work->pass;

  if (work->taker || work->src != first->src || work->dst != first->dst)
    return FALSE;
  if (pass == first->pass)
    return TRUE;

  GstClconvMmaShape shape = gst_clconv_mma_shape (pass, FALSE);

  return first->pass->steps[0] == 1 && pass->steps[0] <= 2 &&
      gst_clconv_pass_count_parities (pass) == 1 &&
      pass->params.separable == first->params.separable &&
      (pass->params.plain || !first->params.plain) &&
      shape.steps_x <= program->shape.steps_x &&
      shape.steps_y <= program->shape.steps_y &&
      is_able (work->batch->device, pass) &&
      get_state (work)->limbs <= program->shape.limbs;
}

/* Sends @work's table, and returns its piece. */
static GstClconvMmaPiece
make_piece (GstClconvWork *work, const Program *program)
{
  const GstClconvParams *params = &work->params;
  GstClconvMmaShape shape = program->shape;
  State *state = get_state (work);
  gint column = params->x0 / WARP_SAMPLES;

  if (!params->separable)
    shape.steps_x = gst_clconv_mma_shape (work->pass, shape.split).steps_x;
  if (!state->table || memcmp (&shape, &state->shape, sizeof (shape)) != 0) {
    g_clear_pointer (&state->table, g_bytes_unref);
    state->table = gst_clconv_mma_table_new (work->pass, &shape);
    state->shape = shape;
  }
  gst_clconv_work_send_table (work, state->table);

  /* Rounding must not depend on where a window begins. */
  return (GstClconvMmaPiece){ .src_offset = params->src_offset,
    .src_pitch = params->src_pitch,
    .dst_offset = params->dst_offset,
    .dst_pitch = params->dst_pitch,
    .width = params->width,
    .rows = params->rows,
    .column = column,
    .columns = GST_CLCONV_DIV_UP (params->x1, WARP_SAMPLES) - column,
    .y0 = params->y0 / SIDE * SIDE,
    .y1 = params->y1,
    .table = work->plane,
    .step = work->pass->steps[0],
    .steps_x = shape.steps_x,
    .reach_y = work->pass->reach_y };
}

static gboolean
enqueue (GstClconvWork *first)
{
  Program program = { .shape = own_shape (first->pass) };
  GstClconvMmaParams params = { .border = first->params.border };
  cl_mem tables[GST_CLCONV_MAX_PLANES] = { NULL };
  GstClconvSize groups = { 0 };
  gsize group;
  gint n = 0;

  program.shape.limbs = get_state (first)->limbs;

  /* A full matrix's steps only set the margins, which come in sixteens. */
  if (!first->params.separable && !program.shape.split)
    program.shape.steps_x |= 1;
  if (!choose_tile (first->batch->device, first->pass, &program))
    return FALSE;

  const GstClconvKernel *kernel = find_kernel (first, &program, &group);

  if (!kernel)
    return FALSE;

  for (GstClconvWork *work = first; work && n < MAX_PIECES; work = work->next) {
    if (!can_join (first, &program, work))
      continue;

    GstClconvMmaPiece piece = make_piece (work, &program);

    work->taker = "mma";
    tables[work->plane] = work->taps;
    params.first_rows[n] = groups.y;
    params.pieces[n++] = piece;
    groups.x = MAX (groups.x, (gsize) GST_CLCONV_DIV_UP (piece.columns, WARPS));
    groups.y += GST_CLCONV_DIV_UP (piece.y1 - piece.y0, program.rows);
  }
  for (; n < MAX_PIECES; n++)
    params.first_rows[n] = G_MAXUINT16;

  gst_clconv_batch_launch (first->batch, kernel, groups,
      (GstClconvSize){ .x = group },
      GST_CLCONV_ARGS (GST_CLCONV_ARG (first->src), GST_CLCONV_ARG (first->dst),
          GST_CLCONV_ARG (tables[0]), GST_CLCONV_ARG (tables[1]),
          GST_CLCONV_ARG (tables[2]), GST_CLCONV_ARG (tables[3]),
          GST_CLCONV_ARG (params)));
  return TRUE;
}

const GstClconvMethod gst_clconv_mma_method = { .name = "mma",
  .families = GST_CLCONV_TILED,
  .suits = suits,
  .enqueue = enqueue };
