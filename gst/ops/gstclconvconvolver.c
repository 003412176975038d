/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/gstclconvconvolver.h"

#include "ops/convolve/gstclconvmethods.h"
#include "ops/convolve/gstclconvpairs.h"

/* All buffers together stay within this many frames of floats. Small frames get
 * enough for a row of any method's tiles. */
#define MAX_FLOAT_FRAMES 4
#define MIN_BUDGET ((gsize) 40 << 20)

/* The most that a component's tables take: a spectrum, and its taps. */
#define TABLE_BYTES ((gsize) 9 << 18)

struct _GstClconvConvolver {
  GstClconvKernels *kernels;
  GstClconvLayout layout;

  /* The passes of the last filter, whose matrices it keeps alive. */
  gboolean has_passes;
  GstClconvFilter filter;
  GstClconvScan scan;
  GstClconvPass passes[GST_CLCONV_MAX_PLANES];

  GstClconvStore stores[GST_CLCONV_MAX_PLANES];
  GstClconvStore pair_stores[4]; /* by component */
  GstClconvChoice choices[GST_CLCONV_MAX_PLANES];
  GstClconvScratch scratch, pairs, trial[2];
  GArray *works; /* noted, and not yet enqueued */
};

/* One call's work. */
typedef struct {
  GstClconvConvolver *self;
  GstClconvBatch *batch;
  gboolean may_wait;
  GstClconvRoles roles;
  GstClconvChoice *choices; /* NULL for a filter that nobody asked for */
  const GstClconvLayout *layout;
  const GstClconvImage *src, *dst;
  const GstClconvCoverage *coverage; /* or NULL */
  const GstClconvRect *windows;
  guint n_windows;
  gint field, n_fields;
} Walk;

GstClconvConvolver *
gst_clconv_convolver_new (
    GstClconvKernels *kernels, const GstClconvLayout *layout)
{
  GstClconvConvolver *self = g_new0 (GstClconvConvolver, 1);

  self->kernels = kernels;
  self->layout = *layout;
  self->works = g_array_new (FALSE, FALSE, sizeof (GstClconvWork));
  return self;
}

static void
forget_passes (GstClconvConvolver *self)
{
  for (gint p = 0; p < GST_CLCONV_MAX_PLANES; p++)
    gst_clconv_pass_clear (&self->passes[p]);
  gst_clconv_filter_clear (&self->filter);
  self->has_passes = FALSE;
}

void
gst_clconv_convolver_free (GstClconvConvolver *self)
{
  forget_passes (self);
  for (gint p = 0; p < GST_CLCONV_MAX_PLANES; p++)
    gst_clconv_store_clear (&self->stores[p]);
  for (gsize c = 0; c < G_N_ELEMENTS (self->pair_stores); c++)
    gst_clconv_store_clear (&self->pair_stores[c]);
  gst_clconv_scratch_clear (&self->scratch);
  gst_clconv_scratch_clear (&self->pairs);
  gst_clconv_scratch_clear (&self->trial[0]);
  gst_clconv_scratch_clear (&self->trial[1]);
  g_array_unref (self->works);
  g_free (self);
}

static gboolean
update_passes (GstClconvConvolver *self, const GstClconvFilter *filter,
    GstClconvScan scan, GError **error)
{
  if (self->has_passes && scan == self->scan &&
      gst_clconv_filter_equal (filter, &self->filter))
    return TRUE;

  forget_passes (self);
  for (gint p = 0; p < self->layout.n_planes; p++) {
    if (!gst_clconv_pass_init (
            &self->passes[p], filter, scan, &self->layout, p, error))
      return FALSE;
  }
  self->filter = gst_clconv_filter_copy (filter);
  self->scan = scan;
  self->has_passes = TRUE;
  return TRUE;
}

/* The rows of the current field above row @y of the frame. */
static gint
field_rows (const Walk *walk, gint y)
{
  return (y + walk->n_fields - 1 - walk->field) / walk->n_fields;
}

static GstClconvView
field_view (const Walk *walk, GstClconvView view)
{
  view.offset += walk->field * view.pitch;
  view.pitch *= walk->n_fields;
  return view;
}

/* Window @index in the current field, in samples of @component. */
static GstClconvRect
field_window (
    const Walk *walk, guint index, const GstClconvComponent *component)
{
  const GstClconvRect *window = &walk->windows[index];

  /* A field's chroma row spans twice as many rows of the frame. */
  gint span = component->sub_y > 1 ? walk->n_fields : 1;
  gint sub_y = component->sub_y * span;
  gint y1 = GST_CLCONV_DIV_UP (window->y1, sub_y) * span;

  return (GstClconvRect){ window->x0 / component->sub_x,
    field_rows (walk, window->y0 / sub_y * span),
    GST_CLCONV_DIV_UP (window->x1, component->sub_x),
    field_rows (walk, MIN (y1, component->height)) };
}

static gboolean
is_empty (GstClconvRect rect)
{
  return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

/* What the methods' scratch may take. Pairs have tables of their own. */
static gsize
find_room (const Walk *walk)
{
  const GstClconvLayout *layout = &walk->self->layout;
  gsize pairs = walk->self->pairs.size;
  gsize taken = pairs + TABLE_BYTES * layout->n_components * (pairs ? 2 : 1);
  gsize budget = 0;

  for (gint p = 0; p < layout->n_planes; p++)
    budget += MAX_FLOAT_FRAMES * sizeof (gfloat) * layout->planes[p].samples *
        layout->planes[p].rows;
  budget = MAX (budget, MIN_BUDGET);
  return MIN (budget - MIN (taken, budget / 4 * 3),
      walk->batch->device->info.max_allocation / 2);
}

/* Notes @pass over every window. @component is the plane's widest-spaced one,
 * and @width the number of samples of its closest-spaced one. */
static void
note_pass (const Walk *walk, const GstClconvPass *pass, GstClconvStore *store,
    const GstClconvComponent *component, gint width, GstClconvView src,
    GstClconvView dst)
{
  gint step = gst_clconv_pass_max_step (pass);
  gsize room = find_room (walk);

  for (guint i = 0; i < walk->n_windows && !walk->batch->error; i++) {
    GstClconvRect window = field_window (walk, i, component);
    GstClconvWork work = { .batch = walk->batch,
      .kernels = walk->self->kernels,
      .may_wait = walk->may_wait,
      .store = store,
      .scratch = &walk->self->scratch,
      .room = room,
      .plane = component->plane,
      .pass = pass,
      .src = src.mem,
      .dst = dst.mem,
      .params = pass->params };
    GstClconvParams *params = &work.params;

    params->src_offset = src.offset;
    params->src_pitch = src.pitch;
    params->dst_offset = dst.offset;
    params->dst_pitch = dst.pitch;
    params->width = width;
    params->samples = component->width * step;
    params->rows = field_rows (walk, component->height);
    params->x0 = window.x0 * step / RUN * RUN;
    params->x1 =
        MIN (GST_CLCONV_ROUND_UP (window.x1 * step, RUN), params->samples);
    params->y0 = window.y0;
    params->y1 = window.y1;

    if (!is_empty (window))
      g_array_append_val (walk->self->works, work);
  }
}

/* All at once, so that a method can take several in one launch. */
static void
enqueue_noted (const Walk *walk)
{
  GArray *works = walk->self->works;
  GstClconvWork *first = NULL;

  for (guint i = works->len; i > 0; i--) {
    g_array_index (works, GstClconvWork, i - 1).next = first;
    first = &g_array_index (works, GstClconvWork, i - 1);
  }
  gst_clconv_methods_enqueue (first, walk->roles, walk->choices);
  g_array_set_size (works, 0);
}

/* Filters @component weighted by alpha, by coverage or by both. */
static void
run_paired (const Walk *walk, const GstClconvPass *pass,
    const GstClconvComponent *component)
{
  GstClconvConvolver *self = walk->self;
  const GstClconvComponent *alpha = gst_clconv_layout_find (walk->layout, 'a');
  GstClconvPairs pairs = { .batch = walk->batch,
    .kernels = self->kernels,
    .layout = walk->layout,
    .component = component,
    .rows = field_rows (walk, component->height),
    .alpha_rows = field_rows (walk, walk->layout->height),
    .src = field_view (walk, walk->src->planes[component->plane]),
    .dst = field_view (walk, walk->dst->planes[component->plane]) };

  if (pass->weighs_alpha && component != alpha)
    pairs.alpha = field_view (walk, walk->src->planes[alpha->plane]);
  if (walk->coverage)
    pairs.coverage = field_view (walk,
        component->sub_x * component->sub_y > 1 ? walk->coverage->chroma
                                                : walk->coverage->pixels);

  gsize had = self->pairs.size;

  /* The pairs may take room that the scratch has grown into. */
  gst_clconv_pairs_start (&pairs, pass, &self->pairs);
  if (self->pairs.size > had && self->scratch.size > find_room (walk))
    gst_clconv_scratch_clear (&self->scratch);

  for (guint i = 0; i < walk->n_windows; i++)
    gst_clconv_pairs_join (&pairs, field_window (walk, i, component));
  note_pass (walk, &pairs.pass,
      &self->pair_stores[component - walk->layout->components], component,
      component->width, pairs.in, pairs.out);
  enqueue_noted (walk);
  for (guint i = 0; i < walk->n_windows; i++)
    gst_clconv_pairs_part (&pairs, field_window (walk, i, component));
}

/* @component is its plane's widest-spaced one. */
static void
copy_windows (const Walk *walk, const GstClconvComponent *component)
{
  GstClconvView src = field_view (walk, walk->src->planes[component->plane]);
  GstClconvView dst = field_view (walk, walk->dst->planes[component->plane]);
  gsize step = component->step * walk->layout->sample_size;

  for (guint i = 0; i < walk->n_windows; i++) {
    GstClconvRect window = field_window (walk, i, component);

    if (!is_empty (window))
      gst_clconv_view_copy (walk->batch, src, dst, window, step);
  }
}

static void
run_plane (const Walk *walk, const GstClconvPass *pass, gint plane)
{
  const GstClconvLayout *layout = walk->layout;
  const GstClconvComponent *widest = NULL;
  gint width = 0;

  for (gint c = 0; c < layout->n_components; c++) {
    const GstClconvComponent *component = &layout->components[c];

    if (component->plane != plane)
      continue;
    if (!widest || component->step > widest->step)
      widest = component;
    width = MAX (width, component->width);
  }
  if (!widest)
    return;

  if (pass->copies) {
    copy_windows (walk, widest);
  } else if (walk->coverage || (pass->weighs_alpha && !pass->params.weights)) {
    /* Pairs write only the lanes that they filter. */
    if (gst_clconv_pass_keeps_lanes (pass))
      copy_windows (walk, widest);
    for (gint c = 0; c < layout->n_components; c++) {
      const GstClconvComponent *component = &layout->components[c];

      if (component->plane == plane && !pass->params.keep[component->first])
        run_paired (walk, pass, component);
    }
  } else {
    note_pass (walk, pass, &walk->self->stores[plane], widest, width,
        field_view (walk, walk->src->planes[plane]),
        field_view (walk, walk->dst->planes[plane]));
  }
}

static void
run (Walk *walk, const GstClconvFilter *filter, GstClconvScan scan)
{
  const GstClconvLayout *layout = walk->layout;
  const GstClconvRect frame = { 0, 0, layout->width, layout->height };
  Walk whole = *walk;

  if (walk->batch->error ||
      !update_passes (walk->self, filter, scan, &walk->batch->error))
    return;

  if (!walk->windows) {
    whole.windows = &frame;
    whole.n_windows = 1;
  }
  if (!gst_clconv_filter_is_blur (filter))
    whole.coverage = NULL;
  whole.n_fields = scan == GST_CLCONV_SCAN_INTERLEAVED ? 2 : 1;
  for (gint p = 0; p < layout->n_planes; p++) {
    for (whole.field = 0; whole.field < whole.n_fields; whole.field++)
      run_plane (&whole, &walk->self->passes[p], p);
  }
  enqueue_noted (&whole);
}

void
gst_clconv_convolver_enqueue_isolated (GstClconvConvolver *self,
    GstClconvBatch *batch, const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvImage *src, const GstClconvCoverage *coverage,
    const GstClconvImage *dst, const GstClconvRect *windows, guint n_windows)
{
  Walk walk = { .self = self,
    .batch = batch,
    .roles = GST_CLCONV_ALL_ROLES,
    .choices = self->choices,
    .layout = &self->layout,
    .src = src,
    .dst = dst,
    .coverage = coverage,
    .windows = windows,
    .n_windows = n_windows };

  run (&walk, filter, scan);
}

void
gst_clconv_convolver_enqueue (GstClconvConvolver *self, GstClconvBatch *batch,
    const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvImage *src, const GstClconvImage *dst,
    const GstClconvRect *windows, guint n_windows)
{
  gst_clconv_convolver_enqueue_isolated (
      self, batch, filter, scan, src, NULL, dst, windows, n_windows);
}

void
gst_clconv_convolver_swap_scratch (
    GstClconvConvolver *one, GstClconvConvolver *other)
{
  GstClconvScratch scratch = one->scratch, pairs = one->pairs;

  one->scratch = other->scratch;
  one->pairs = other->pairs;
  other->scratch = scratch;
  other->pairs = pairs;
}

gboolean
gst_clconv_convolver_only_copied (const GstClconvConvolver *self)
{
  for (gint p = 0; p < self->layout.n_planes; p++) {
    if (self->has_passes && !self->passes[p].copies)
      return FALSE;
  }
  return TRUE;
}

const gchar *
gst_clconv_convolver_get_method (const GstClconvConvolver *self, gint plane)
{
  const GstClconvChoice *choice = &self->choices[plane];

  return choice->method && choice->serial == self->passes[plane].serial
      ? choice->method->name
      : "copy";
}

/* Some drivers finish compiling a kernel only when it is first launched, so
 * this filters a frame of one pixel. */
static void
prepare (GstClconvConvolver *self, GstClconvBatch *batch,
    const GstClconvFilter *filter, GstClconvScan scan, gboolean isolated)
{
  GstClconvFilter general = GST_CLCONV_FILTER_INIT;
  GstClconvLayout pixel = self->layout;
  GstClconvImage src, dst;
  GstClconvCoverage coverage;
  Walk walk = { .self = self,
    .batch = batch,
    .roles = GST_CLCONV_STAND_INS,
    .may_wait = TRUE,
    .layout = &pixel,
    .src = &src,
    .dst = &dst,
    .coverage = isolated ? &coverage : NULL };

  gst_clconv_layout_set_size (&pixel, 1, 1);
  gst_clconv_layout_reserve (&pixel, batch, &self->trial[0], &src);
  gst_clconv_layout_reserve (&pixel, batch, &self->trial[1], &dst);
  coverage = (GstClconvCoverage){ src.planes[0], src.planes[0] };

  run (&walk, &general, GST_CLCONV_SCAN_PROGRESSIVE);
  general.kind = GST_CLCONV_FILTER_DISC;
  run (&walk, &general, GST_CLCONV_SCAN_PROGRESSIVE);
  general.kind = GST_CLCONV_FILTER_LAPLACIAN;
  run (&walk, &general, GST_CLCONV_SCAN_PROGRESSIVE);
  general.kind = GST_CLCONV_FILTER_PIXELATE;
  run (&walk, &general, GST_CLCONV_SCAN_PROGRESSIVE);

  /* On a CPU that last step holds up every launch, even from another thread,
   * so what an animated filter will come to need is tried now too. */
  if (batch->device->info.is_cpu &&
      batch->device->family == GST_CLCONV_FAMILY_STRIP) {
    GstClconvFilter smallest = *filter, largest = *filter;

    smallest.sigma = smallest.sigma_y = smallest.radius = 1;
    largest.sigma = largest.sigma_y = GST_CLCONV_MAX_SIGMA;
    largest.radius = GST_CLCONV_MAX_BOX_RADIUS;
    walk.roles = GST_CLCONV_SPECIALISTS;
    run (&walk, &smallest, scan);
    run (&walk, &largest, scan);
  }
  walk.roles = GST_CLCONV_ALL_ROLES;
  walk.choices = self->choices;
  run (&walk, filter, scan);
}

void
gst_clconv_convolver_prepare (GstClconvConvolver *self, GstClconvBatch *batch,
    const GstClconvFilter *filter, GstClconvScan scan)
{
  prepare (self, batch, filter, scan, FALSE);
}

void
gst_clconv_convolver_prepare_isolated (GstClconvConvolver *self,
    GstClconvBatch *batch, const GstClconvFilter *filter, GstClconvScan scan)
{
  prepare (self, batch, filter, scan, TRUE);
}
