/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Inside: copy the frame; then, for each layer, filter windows around its cells
 * into scratch, and lay those over the copy. Outside: filter the frame, and lay
 * the source over that where it is covered. */

#include "ops/regions/gstclconvregions.h"

#include "ops/regions/gstclconvblender.h"
#include "ops/regions/gstclconvmaskstore.h"
#include "ops/regions/gstclconvshare.h"
#include "ops/regions/gstclconvsizes.h"
#include "ops/regions/gstclconvwindows.h"

#include <math.h>
#include <string.h>

/* Pixels that are filtered in the time that a window's launches take. Rough
 * figures do: they only decide whether to merge windows. */
#define GPU_LAUNCH_PIXELS (1 << 21)
#define CPU_LAUNCH_PIXELS (1 << 14)

/* Layers are filtered side by side, for one launch to blend, in so much. */
#define STACK_BYTES ((gsize) 64 << 20)

/* Making taps takes longer than filtering, so sizes keep their convolvers. */
#define MAX_SIZES_KEPT 32

typedef struct {
  gdouble size;
  GstClconvConvolver *convolver;
} SizedConvolver;

/* What a plan depends on, beside the ROIs and masks. */
typedef struct {
  GstClconvRoiShape shape;
  GstClconvRowOrder order;
  gint feather;
  gboolean outside, isolate, weighs_alpha;
} PlanKey;

/* Serves frame after frame, for as long as nothing moves. */
typedef struct {
  GByteArray *key;
  GstClconvCellGrid *grid;
  GPtrArray *windows; /* an array for each layer, or one for the outside */
  gint reach;         /* of the filter that they were chosen for */
  gdouble share;      /* that is covered; negative until it is asked for */
} Plan;

struct _GstClconvRegions {
  GstClconvKernels *kernels;
  GstClconvConvolver *convolver;
  GstClconvLayout layout;

  GstClconvBlender *blender;
  GstClconvMaskStore masks;
  GstClconvScratch stack;
  GQueue sized; /* SizedConvolver, the last used first */
  Plan plan;
};

/* One call's work. */
typedef struct {
  GstClconvRegions *self;
  GstClconvBatch *batch;
  const GstClconvFilter *filter;
  GstClconvScan scan;
  const GstClconvImage *src;
  const GstClconvCoverage *coverage; /* NULL unless it isolates */
} Call;

GstClconvRegions *
gst_clconv_regions_new (GstClconvKernels *kernels,
    GstClconvConvolver *convolver, const GstClconvLayout *layout)
{
  GstClconvRegions *self = g_new0 (GstClconvRegions, 1);

  self->kernels = kernels;
  self->convolver = convolver;
  self->layout = *layout;
  self->blender = gst_clconv_blender_new (kernels, &self->layout);
  return self;
}

static void
plan_clear (Plan *plan)
{
  g_clear_pointer (&plan->key, g_byte_array_unref);
  g_clear_pointer (&plan->grid, gst_clconv_cell_grid_free);
  g_clear_pointer (&plan->windows, g_ptr_array_unref);
}

static void
sized_convolver_free (gpointer data)
{
  gst_clconv_convolver_free (((SizedConvolver *) data)->convolver);
  g_free (data);
}

void
gst_clconv_regions_free (GstClconvRegions *self)
{
  plan_clear (&self->plan);
  g_queue_clear_full (&self->sized, sized_convolver_free);
  gst_clconv_scratch_clear (&self->stack);
  gst_clconv_mask_store_clear (&self->masks);
  gst_clconv_blender_free (self->blender);
  g_free (self);
}

static guint
count_masks (const GstClconvRoiSet *set)
{
  return set->masks ? set->masks->len : 0;
}

static GByteArray *
plan_key_new (const GstClconvRegions *self, const GstClconvRoiSet *set,
    gboolean weighs_alpha)
{
  const guint counts[] = { set->rois->len, count_masks (set) };
  PlanKey key = { set->shape, set->order, set->feather, set->outside,
    set->isolate, weighs_alpha };
  GByteArray *bytes = g_byte_array_new ();

  g_byte_array_append (bytes, (const guint8 *) &key, sizeof (key));
  g_byte_array_append (bytes, (const guint8 *) counts, sizeof (counts));
  g_byte_array_append (bytes, (const guint8 *) set->rois->data,
      set->rois->len * sizeof (GstClconvRoi));
  for (guint i = 0; i < count_masks (set); i++) {
    const GstClconvMask *mask = &g_array_index (set->masks, GstClconvMask, i);
    const gint place[] = { mask->rect.x0, mask->rect.y0, mask->rect.x1,
      mask->rect.y1, mask->width, mask->height,
      gst_clconv_mask_store_get_offset (&self->masks, i) };

    g_byte_array_append (bytes, (const guint8 *) place, sizeof (place));
  }
  return bytes;
}

/* Brings the masks, the plan and its table on the device up to date. */
static void
update_plan (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvRoiSet *set, gboolean weighs_alpha)
{
  Plan *plan = &self->plan;

  /* What failed may have been an upload. */
  if (gst_clconv_device_is_lost (batch->device)) {
    plan_clear (plan);
    gst_clconv_mask_store_clear (&self->masks);
  }
  if (count_masks (set) > 0 &&
      gst_clconv_mask_store_update (&self->masks, batch, set->masks))
    plan->share = -1;
  if (batch->error)
    return;

  g_autoptr (GByteArray) key = plan_key_new (self, set, weighs_alpha);

  if (plan->key && plan->key->len == key->len &&
      memcmp (plan->key->data, key->data, key->len) == 0)
    return;

  plan_clear (plan);
  plan->key = g_steal_pointer (&key);
  plan->grid = gst_clconv_cell_grid_new (&self->layout, set);
  plan->share = -1;
  for (guint i = 0; i < count_masks (set); i++) {
    g_array_index (plan->grid->patches, GstClconvPatch, set->rois->len + i)
        .mask_offset = gst_clconv_mask_store_get_offset (&self->masks, i);
  }
  gst_clconv_blender_set_grid (
      self->blender, batch, plan->grid, set, weighs_alpha);
}

/* Roughly how far from a pixel @filter reads. */
static gint
reach_of (const GstClconvFilter *filter)
{
  switch (filter->kind) {
    case GST_CLCONV_FILTER_GAUSSIAN:
    case GST_CLCONV_FILTER_SHARPEN:
      return (gint) (3 * MAX (fabs (filter->sigma), filter->sigma_y));
    case GST_CLCONV_FILTER_BOX:
    case GST_CLCONV_FILTER_DISC:
    case GST_CLCONV_FILTER_MOTION:
      return (gint) filter->radius;
    case GST_CLCONV_FILTER_CUSTOM:
      if (filter->matrix)
        return MAX (filter->matrix->width, filter->matrix->height) / 2;
      return filter->taps_y ? filter->taps_y->width / 2 : 0;
    default:
      return 1;
  }
}

static void
add_windows (const Call *call, GArray *places, gdouble size)
{
  Plan *plan = &call->self->plan;
  GstClconvFilter filter = gst_clconv_sizes_apply (call->filter, size);
  gint reach = reach_of (&filter);
  gint launch =
      call->batch->device->info.is_cpu ? CPU_LAUNCH_PIXELS : GPU_LAUNCH_PIXELS;
  GstClconvWindowCost cost = { launch, reach };

  g_ptr_array_add (
      plan->windows, gst_clconv_windows_new (plan->grid, places, cost));
}

static void
update_windows (const Call *call, gboolean outside)
{
  Plan *plan = &call->self->plan;
  GArray *layers = plan->grid->layers;

  if (plan->windows && plan->reach == reach_of (call->filter))
    return;
  g_clear_pointer (&plan->windows, g_ptr_array_unref);
  plan->windows =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  plan->reach = reach_of (call->filter);
  if (outside) {
    g_autoptr (GArray) open = gst_clconv_cell_grid_list_open (plan->grid);

    add_windows (call, open, 0);
  }
  for (guint i = 0; !outside && i < layers->len; i++) {
    const GstClconvLayer *layer = &g_array_index (layers, GstClconvLayer, i);

    add_windows (call, layer->cells, layer->size);
  }
}

static GstClconvConvolver *
get_convolver (GstClconvRegions *self, gdouble size)
{
  GList *link = self->sized.head;

  if (size == 0)
    return self->convolver;
  while (link && ((SizedConvolver *) link->data)->size != size)
    link = link->next;
  if (!link && self->sized.length < MAX_SIZES_KEPT) {
    SizedConvolver *added = g_new (SizedConvolver, 1);

    added->convolver = gst_clconv_convolver_new (self->kernels, &self->layout);
    g_queue_push_tail (&self->sized, added);
  }
  link = link ? link : self->sized.tail;
  g_queue_unlink (&self->sized, link);
  g_queue_push_head_link (&self->sized, link);

  SizedConvolver *sized = link->data;

  sized->size = size;
  return sized->convolver;
}

/* Returns whether any pixel may change. */
static gboolean
filter_windows (const Call *call, gdouble size, const GArray *windows,
    const GstClconvImage *dst)
{
  GstClconvConvolver *convolver = get_convolver (call->self, size);
  GstClconvFilter filter = gst_clconv_sizes_apply (call->filter, size);
  const GstClconvRect *rects = (const GstClconvRect *) windows->data;

  if (windows->len == 0)
    return FALSE;
  gst_clconv_convolver_swap_scratch (convolver, call->self->convolver);
  if (call->coverage)
    gst_clconv_convolver_enqueue_isolated (convolver, call->batch, &filter,
        call->scan, call->src, call->coverage, dst, rects, windows->len);
  else
    gst_clconv_convolver_enqueue (convolver, call->batch, &filter, call->scan,
        call->src, dst, rects, windows->len);
  gst_clconv_convolver_swap_scratch (convolver, call->self->convolver);
  return !gst_clconv_convolver_only_copied (convolver);
}

static gboolean
filter_outside (const Call *call, const GstClconvImage *dst)
{
  GstClconvRegions *self = call->self;
  GstClconvLayerStack source = { .image = *call->src, .end = 1 };
  gboolean changes =
      filter_windows (call, 0, self->plan.windows->pdata[0], dst);

  gst_clconv_blender_lay_over (
      self->blender, call->batch, self->masks.buffer.mem, &source, dst);
  return changes;
}

static gboolean
filter_inside (const Call *call, const GstClconvImage *dst)
{
  GstClconvRegions *self = call->self;
  const GArray *layers = self->plan.grid->layers;
  gsize size = gst_clconv_layout_place (&self->layout, NULL, NULL);
  gsize room = MIN (STACK_BYTES, call->batch->device->info.max_allocation);
  GstClconvLayerStack stack = { .size = size };
  gboolean changes = FALSE;

  for (gint p = 0; p < self->layout.n_planes; p++)
    gst_clconv_layout_copy_plane (
        &self->layout, call->batch, p, call->src, dst);
  while (stack.end < (gint) layers->len && !call->batch->error) {
    gsize depth = CLAMP (room / size, 1, layers->len - stack.end);

    stack.first = stack.end;
    stack.end += depth;
    gst_clconv_layout_place (&self->layout,
        gst_clconv_batch_reserve (call->batch, &self->stack, depth * size),
        &stack.image);
    for (gint i = stack.first; i < stack.end; i++) {
      GstClconvImage image = stack.image;

      for (gint p = 0; p < self->layout.n_planes; p++)
        image.planes[p].offset += (i - stack.first) * size;
      changes |=
          filter_windows (call, g_array_index (layers, GstClconvLayer, i).size,
              self->plan.windows->pdata[i], &image);
    }
    gst_clconv_blender_lay_over (
        self->blender, call->batch, self->masks.buffer.mem, &stack, dst);
  }
  return changes;
}

gboolean
gst_clconv_regions_enqueue (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvRoiSet *set, const GstClconvImage *src,
    const GstClconvImage *dst)
{
  Call call = { self, batch, filter, scan, src, NULL };
  GstClconvCoverage coverage;
  gboolean changes = FALSE;

  gst_clconv_sizes_settle (set, filter, &self->layout);
  update_plan (self, batch, set, TRUE);
  if (!batch->error) {
    update_windows (&call, set->outside);
    if (set->isolate && gst_clconv_filter_is_blur (filter) &&
        self->plan.grid->cells->len > 0) {
      coverage = gst_clconv_blender_weigh (
          self->blender, batch, self->masks.buffer.mem);
      call.coverage = &coverage;
    }
    changes =
        set->outside ? filter_outside (&call, dst) : filter_inside (&call, dst);
  }
  if (batch->error)
    plan_clear (&self->plan);
  return changes;
}

gdouble
gst_clconv_regions_get_coverage (
    GstClconvRegions *self, const GstClconvRoiSet *set)
{
  Plan *plan = &self->plan;

  if (!plan->grid)
    return 0;
  if (plan->share < 0)
    plan->share = gst_clconv_share_estimate (plan->grid, set);
  return set->outside ? 1 - plan->share : plan->share;
}

/* Some drivers finish compiling a kernel only when it is first launched, so
 * this works on a frame of one pixel, with no layer to show. */
void
gst_clconv_regions_prepare (GstClconvRegions *self, GstClconvBatch *batch)
{
  GstClconvRoi roi = { { 0, 0, 1, 1 }, 0 };
  g_autoptr (GArray) rois = g_array_new (FALSE, FALSE, sizeof (GstClconvRoi));
  GstClconvRoiSet set = { .rois = g_array_append_val (rois, roi) };
  GstClconvLayerStack nothing = { .end = 0 };
  GstClconvLayout pixel = self->layout;

  gst_clconv_layout_set_size (&pixel, 1, 1);

  g_autoptr (GstClconvCellGrid) grid = gst_clconv_cell_grid_new (&pixel, &set);
  GstClconvBlender *blender = gst_clconv_blender_new (self->kernels, &pixel);

  gst_clconv_layout_reserve (
      &self->layout, batch, &self->stack, &nothing.image);
  gst_clconv_blender_set_grid (blender, batch, grid, &set, FALSE);
  gst_clconv_blender_lay_over (blender, batch, NULL, &nothing, &nothing.image);
  gst_clconv_blender_weigh (blender, batch, NULL);
  gst_clconv_blender_free (blender);
}
