/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/fft: tiled.cl or strip.cl. */

#include "kernels/fft/params.h"
#include "ops/convolve/gstclconvffttables.h"
#include "ops/convolve/gstclconvmethods.h"

/* The taps that can be applied directly in the time that a point takes through
 * the transforms. */
#define TILED_COST 230
#define STRIP_COST 70

/* A blur's error over the largest value summed: twice what bright frames with
 * faint holes were seen to give. */
#define SUM_ERROR 5e-7

/* Bytes of scratch for a band of tiles, unless one row of them needs more. */
#define BAND_SCRATCH ((gsize) 128 << 20)

/* Samples in one launch of strips, for each core. Even where all must be summed
 * again by spans, that takes under half a second. */
#define BAND_SAMPLES (4 << 20)

#define MIN_LOCAL_MEMORY (32 * 1024)

G_STATIC_ASSERT (
    FFT_FLAGS * 2 * (FFT_TILED_SIDE - FFT_MAX_TAPS) >= GST_CLCONV_MAX_SIDE);

extern const GstClconvMethod gst_clconv_strip_method;

/* What the device has of one matrix of taps. */
typedef struct {
  guint serial;
  gfloat sum;
  GstClconvScratch tables, spectrum;
} Taps;

typedef struct {
  const GstClconvKernel *tiles; /* for strips, which need no other */
  const GstClconvKernel *spectrum, *across, *down, *back, *mend;
} Kernels;

/* The components of a plane that share a matrix of taps. */
typedef struct {
  GstClconvWork *work;
  const Kernels *kernels;
  Taps *taps;
  GstClconvFftParams fft;
  gint components, width; /* of the window, in a component's samples */
} Run;

static gboolean
uses_strips (const GstClconvDevice *device)
{
  return device->family == GST_CLCONV_FAMILY_STRIP;
}

static gint
count_taps (const GstClconvPass *pass)
{
  return (2 * pass->reach_x + 1) * (2 * pass->reach_y + 1);
}

static GstClconvFit
suits (const GstClconvDevice *device, const GstClconvPass *pass)
{
  gboolean strips = uses_strips (device);

  if (pass->params.separable || pass->params.gradient ||
      2 * MAX (pass->reach_x, pass->reach_y) >= FFT_MAX_TAPS ||
      (!strips && device->info.local_memory < MIN_LOCAL_MEMORY))
    return GST_CLCONV_UNABLE;

  gdouble side = strips ? FFT_STRIP_SIDE : FFT_TILED_SIDE;
  gdouble useful =
      (1 - 2 * pass->reach_x / side) * (1 - 2 * pass->reach_y / side);

  return count_taps (pass) * useful > (strips ? STRIP_COST : TILED_COST)
      ? GST_CLCONV_BEST
      : GST_CLCONV_ABLE;
}

static gsize
mend_group (const GstClconvPass *pass)
{
  return (gsize) FFT_BLOCK *
      FFT_BLOCK_ROWS (pass->steps[0] * pass->sample_size);
}

static gboolean
find_kernel (GstClconvWork *work, const gchar *name, gsize group,
    const GstClconvKernel **kernel)
{
  *kernel = gst_clconv_work_get_kernel (work,
      uses_strips (work->batch->device) ? "fft/strip.cl" : "fft/tiled.cl", "",
      name, group);
  return *kernel != NULL;
}

static gboolean
find_kernels (GstClconvWork *work, Kernels *kernels)
{
  if (uses_strips (work->batch->device))
    return find_kernel (work, "fft_tiles", 1, &kernels->tiles);

  return find_kernel (work, "fft_spectrum", FFT_GROUP, &kernels->spectrum) &&
      find_kernel (work, "fft_across", FFT_GROUP, &kernels->across) &&
      find_kernel (work, "fft_down", FFT_GROUP, &kernels->down) &&
      find_kernel (work, "fft_back", FFT_GROUP, &kernels->back) &&
      (!work->params.weights ||
          find_kernel (
              work, "fft_mend", mend_group (work->pass), &kernels->mend));
}

static void
free_taps (gpointer data)
{
  Taps *taps = data;

  for (gint parity = 0; parity < 2; parity++) {
    gst_clconv_scratch_clear (&taps[parity].tables);
    gst_clconv_scratch_clear (&taps[parity].spectrum);
  }
  g_free (taps);
}

/* A colour is a sum over the summed alpha, and both have an error. What is left
 * of the bound after rounding says how small the divisor may be. */
static gfloat
find_faint_alpha (const GstClconvPass *pass)
{
  const GstClconvParams *params = &pass->params;
  guint opaque = params->black[params->weights == WEIGHTS_FIRST ? 0 : 3];
  gdouble room = 0.9 * gst_clconv_pass_get_tolerance (pass, 1);

  /* The tiled kernels compare it with an alpha that is already rounded. */
  return opaque * 2 * SUM_ERROR * params->peak / room +
      0.5 * (1 << params->shift);
}

static void
launch (const Run *run, const GstClconvKernel *kernel, GstClconvSize groups,
    gsize group)
{
  GstClconvWork *work = run->work;

  gst_clconv_batch_launch (work->batch, kernel, groups,
      (GstClconvSize){ .x = group },
      GST_CLCONV_ARGS (GST_CLCONV_ARG (work->src), GST_CLCONV_ARG (work->dst),
          GST_CLCONV_ARG (run->taps->tables.mem),
          GST_CLCONV_ARG (run->taps->spectrum.mem),
          GST_CLCONV_ARG (work->scratch->mem), GST_CLCONV_ARG (work->params),
          GST_CLCONV_ARG (run->fft)));
}

/* Returns how many of the @wanted items it is for. */
static gsize
reserve_strips (GstClconvWork *work, gsize wanted)
{
  gsize each = sizeof (gfloat) * FFT_STRIP_SCRATCH (work->params.weights);
  gsize items = gst_clconv_work_fit_items (work, wanted, 0, each);

  gst_clconv_work_reserve (work, items * each);
  return items;
}

static void
make_spectrum (Run run, const GstClconvMatrix *matrix)
{
  GstClconvBatch *batch = run.work->batch;
  gboolean strips = uses_strips (batch->device);
  g_autoptr (GBytes) tables =
      gst_clconv_fft_tables_new (matrix, strips, run.work->params.weights);

  run.taps->sum = gst_clconv_matrix_sum (matrix);
  gst_clconv_batch_write_bytes (batch,
      gst_clconv_batch_reserve (
          batch, &run.taps->tables, g_bytes_get_size (tables)),
      tables);
  gst_clconv_batch_reserve (batch, &run.taps->spectrum,
      sizeof (cl_float2) *
          (strips ? FFT_STRIP_SIDE * FFT_STRIP_ROWS
                  : FFT_TILED_SIDE * FFT_TILED_SIDE));

  run.fft.spectrum_stage = 1;
  if (strips) {
    reserve_strips (run.work, 1);
    launch (&run, run.kernels->tiles, (GstClconvSize){ .x = 1 }, 1);
    return;
  }
  launch (&run, run.kernels->spectrum,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (FFT_MAX_TAPS, FFT_LINES) },
      FFT_GROUP);
  run.fft.spectrum_stage = 2;
  launch (&run, run.kernels->spectrum,
      (GstClconvSize){ .x = FFT_TILED_SIDE / FFT_LINES }, FFT_GROUP);
}

static gint
tile_height (const Run *run)
{
  return (run->kernels->tiles ? FFT_STRIP_SIDE : FFT_TILED_SIDE) -
      2 * run->fft.reach_y;
}

static gint
tiles_across (const Run *run)
{
  return GST_CLCONV_DIV_UP (run->width,
      run->kernels->tiles ? (FFT_STRIP_SIDE - 2 * run->fft.reach_x) / 16 * 16
                          : FFT_TILED_SIDE - 2 * run->fft.reach_x);
}

static gsize
count_line_groups (const Run *run, gint rows)
{
  return GST_CLCONV_DIV_UP (rows * run->components, FFT_LINES);
}

/* tiled.cl's, for a band of @rows. */
static gsize
measure_scratch (const Run *run, gint rows)
{
  return sizeof (cl_int) * FFT_FLAGS +
      sizeof (cl_float2) * FFT_TILED_SIDE * FFT_LINES *
      count_line_groups (run, rows + 2 * run->fft.reach_y) *
      GST_CLCONV_DIV_UP (tiles_across (run), 2);
}

static void
launch_transforms (const Run *run, gint rows)
{
  const Kernels *kernels = run->kernels;
  GstClconvSize groups = { .x = GST_CLCONV_DIV_UP (tiles_across (run), 2) };

  groups.y = count_line_groups (run, rows + 2 * run->fft.reach_y);
  launch (run, kernels->across, groups, FFT_GROUP);
  groups.y = count_line_groups (run, FFT_TILED_SIDE);
  launch (run, kernels->down, groups, FFT_GROUP);
  groups.y = count_line_groups (run, rows);
  launch (run, kernels->back, groups, FFT_GROUP);
}

static gint
find_alpha_lane (const GstClconvPass *pass)
{
  return pass->params.weights == WEIGHTS_FIRST ? 0 : pass->steps[0] - 1;
}

static void
launch_tiled (const Run *run, gint rows)
{
  GstClconvWork *work = run->work;

  gst_clconv_work_reserve (work, measure_scratch (run, rows));
  launch_transforms (run, rows);
  if (!work->params.weights)
    return;

  GstClconvWork unweighted = *work;
  Run plain = *run;

  unweighted.params.weights = WEIGHTS_NONE;
  plain.work = &unweighted;
  plain.fft.plain_under = find_alpha_lane (work->pass);
  launch_transforms (&plain, rows);
  launch (run, run->kernels->mend,
      (GstClconvSize){ .x = GST_CLCONV_DIV_UP (run->width, FFT_BLOCK),
          .y = GST_CLCONV_DIV_UP (rows, FFT_BLOCK) },
      mend_group (work->pass));
}

static gint
count_pairs (const Run *run, gint rows)
{
  return GST_CLCONV_DIV_UP (
      tiles_across (run) * GST_CLCONV_DIV_UP (rows, tile_height (run)), 2);
}

static void
launch_strips (const Run *run, gint rows)
{
  GstClconvWork *work = run->work;
  gsize items = reserve_strips (work,
      MIN ((gsize) count_pairs (run, rows),
          work->batch->device->info.compute_units));

  launch (run, run->kernels->tiles, (GstClconvSize){ .x = items }, 1);
}

/* Whole rows of tiles, and about as many in each band. */
static gint
choose_band_rows (const Run *run)
{
  const GstClconvDeviceInfo *device = &run->work->batch->device->info;
  const GstClconvParams *params = &run->work->params;
  gint height = tile_height (run);
  gint down = GST_CLCONV_DIV_UP (params->y1 - params->y0, height);
  gsize room = MAX (run->work->scratch->size,
      MIN (MIN (BAND_SCRATCH, run->work->room),
          3 * sizeof (gfloat) * params->samples * params->rows));
  gsize overlap = measure_scratch (run, 0);
  gsize most = run->kernels->tiles
      ? (gsize) BAND_SAMPLES * device->compute_units /
          ((gsize) run->width * run->components * height)
      : (MAX (room, overlap) - overlap) /
          (measure_scratch (run, height) - overlap);

  return height *
      GST_CLCONV_DIV_UP (down, GST_CLCONV_DIV_UP (down, MAX (most, 1)));
}

static void
run_bands (const Run *run)
{
  GstClconvParams *params = &run->work->params;
  gint top = params->y0, bottom = params->y1, rows = choose_band_rows (run);

  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + rows, bottom);
    (run->kernels->tiles ? launch_strips : launch_tiled) (
        run, params->y1 - params->y0);
  }
  params->y0 = top;
}

/* A small window is not worth the whole tiles that it takes. */
static gboolean
is_cheaper_directly (const GstClconvWork *work)
{
  const GstClconvDevice *device = work->batch->device;
  const GstClconvParams *params = &work->params;
  gdouble pixels = (gdouble) (params->x1 - params->x0) *
      (params->y1 - params->y0) / gst_clconv_pass_max_step (work->pass);

  return uses_strips (device) && !device->method &&
      pixels * count_taps (work->pass) <
      2.0 * FFT_STRIP_SIDE * FFT_STRIP_SIDE * STRIP_COST;
}

static gboolean
enqueue (GstClconvWork *work)
{
  const GstClconvPass *pass = work->pass;
  gint parities = gst_clconv_pass_count_parities (pass);
  Kernels kernels = { NULL };

  if (!work->may_wait && is_cheaper_directly (work))
    return gst_clconv_strip_method.enqueue (work);
  if (!find_kernels (work, &kernels))
    return FALSE;

  Taps *taps =
      gst_clconv_work_get_state (work, "fft", 2 * sizeof (Taps), free_taps);

  for (gint parity = 0; parity < parities; parity++) {
    const GstClconvMatrix *matrix = pass->first[parity];
    gint step = pass->steps[parity];
    Run run = { .work = work,
      .kernels = &kernels,
      .taps = &taps[parity],
      .fft = { .reach_x = matrix->width / 2,
          .reach_y = matrix->height / 2,
          .parity = parity,
          .plain_under = -1,
          .faint = find_faint_alpha (pass) },
      .components = step / parities,
      .width =
          work->params.x1 / step - GST_CLCONV_DIV_UP (work->params.x0, step) };

    if (run.taps->serial != pass->serial)
      make_spectrum (run, matrix);
    run.taps->serial = work->batch->error ? 0 : pass->serial;
    run.fft.tap_sum = run.taps->sum;
    run_bands (&run);
  }
  return TRUE;
}

const GstClconvMethod gst_clconv_fft_method = { .name = "fft",
  .families = GST_CLCONV_TILED | GST_CLCONV_STRIP,
  .suits = suits,
  .enqueue = enqueue };
