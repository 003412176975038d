/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Inside: copy the frame; then, for each sigma, filter windows around its boxes
 * into scratch and lay them over the copy. Outside: filter the frame, and lay
 * the source's boxes over that. */

#include "ops/gstclconvregions.h"

#include <math.h>

/* Holds the table of a few thousand boxes, so it seldom has to grow. */
#define MIN_TABLE_BYTES (512 * 1024)

/* Pixels that a small kernel filters in the time that a launch takes. Rough
 * figures do: they only decide whether to merge windows. */
#define GPU_LAUNCH_PIXELS (1 << 20)
#define CPU_LAUNCH_PIXELS (1 << 15)
#define SMALL_KERNEL_REACH 8

#define GPU_GROUP_ROWS 8

struct _GstClconvRegions {
  GstClconvKernels *kernels;
  GstClconvConvolver *convolver;
  GstClconvLayout layout;
  GstClconvScratch filtered, table;
};

/* Plane and Group in kernels/blend.cl. */
typedef struct {
  cl_uint over_offset, over_pitch, dst_offset, dst_pitch;
  cl_int units, rows;
  cl_int cell_units, cell_rows;
  cl_int lanes, unit_pixels;
  cl_int lane_x[4], lane_width[4];
  cl_int uneven_lanes;
  cl_int sub_y, row_order, shift;
} BlendPlane;

typedef struct {
  cl_int cells, entries;
  cl_int first_box, end_box;
  cl_int feather;
} BlendGroup;

#define INTS(type) (sizeof (type) / sizeof (cl_int))

GstClconvRegions *
gst_clconv_regions_new (GstClconvKernels *kernels,
    GstClconvConvolver *convolver, const GstClconvLayout *layout)
{
  GstClconvRegions *self = g_new0 (GstClconvRegions, 1);

  self->kernels = kernels;
  self->convolver = convolver;
  self->layout = *layout;
  return self;
}

void
gst_clconv_regions_free (GstClconvRegions *self)
{
  gst_clconv_scratch_clear (&self->filtered);
  gst_clconv_scratch_clear (&self->table);
  g_free (self);
}

static void
append_array (GByteArray *bytes, GArray *array)
{
  g_byte_array_append (bytes, (const guint8 *) array->data,
      array->len * g_array_get_element_size (array));
}

static void
upload_table (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvCellPlan *plan)
{
  GByteArray *table = g_byte_array_new ();

  append_array (table, plan->rects);
  append_array (table, plan->entries);
  append_array (table, plan->cells);

  gsize size = MAX (table->len, MIN_TABLE_BYTES);
  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (table);

  gst_clconv_batch_write_bytes (
      batch, gst_clconv_batch_reserve (batch, &self->table, size), bytes);
}

static BlendPlane
describe_plane (const GstClconvLayout *layout, gint index)
{
  const GstClconvPlane *from = &layout->planes[index];
  BlendPlane plane = {
    .units = from->samples / from->lanes,
    .rows = from->rows,
    .lanes = from->lanes,
    .unit_pixels = 1,
    .sub_y = 1,
    .shift = layout->shift,
  };

  for (gint lane = 0; lane < from->lanes; lane++) {
    const GstClconvComponent *component =
        gst_clconv_layout_lane (layout, index, lane);

    plane.lane_width[lane] = component ? component->sub_x : 1;
    plane.uneven_lanes |= plane.lane_width[lane] != plane.lane_width[0];
    if (component) {
      plane.lane_x[lane] = lane / component->step * component->sub_x;
      plane.unit_pixels = from->lanes / component->step * component->sub_x;
      plane.sub_y = component->sub_y;
    }
  }
  plane.cell_units = GST_CLCONV_CELL_SIDE / plane.unit_pixels;
  plane.cell_rows = GST_CLCONV_CELL_SIDE / plane.sub_y;
  return plane;
}

static GstClconvSize
group_size (const GstClconvDevice *device, const GstClconvKernel *kernel)
{
  if (device->family == GST_CLCONV_FAMILY_STRIP)
    return (GstClconvSize){ 1, 1, 1 };

  gsize most = MAX (kernel->max_group_size, 1);
  gsize across = MIN (GST_CLCONV_CELL_SIDE, most);

  return (GstClconvSize){ across, MIN (GPU_GROUP_ROWS, most / across), 1 };
}

/* The table of @plan must be on its way. */
static void
lay_over (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvMask *mask, const GstClconvCellPlan *plan,
    const GstClconvBoxGroup *boxes, const GstClconvImage *over,
    const GstClconvImage *dst)
{
  const GstClconvKernel *kernel =
      gst_clconv_kernels_get (self->kernels, "blend.cl",
          self->layout.sample_size == 1 ? "-DSAMPLE=uchar" : "-DSAMPLE=ushort",
          "blend", &batch->error);
  gint entries = plan->rects->len * INTS (GstClconvRect);
  BlendGroup group = {
    .entries = entries,
    .cells =
        entries + plan->entries->len + boxes->first_cell * INTS (GstClconvCell),
    .first_box = boxes->first_box,
    .end_box = boxes->first_box + boxes->n_boxes,
    .feather = mask->feather,
  };

  for (gint p = 0; kernel && p < self->layout.n_planes; p++) {
    BlendPlane plane = describe_plane (&self->layout, p);

    plane.over_offset = over->planes[p].offset;
    plane.over_pitch = over->planes[p].pitch;
    plane.dst_offset = dst->planes[p].offset;
    plane.dst_pitch = dst->planes[p].pitch;
    plane.row_order = mask->order;
    gst_clconv_batch_launch (batch, kernel,
        (GstClconvSize){ boxes->n_cells, 1, 1 },
        group_size (batch->device, kernel),
        GST_CLCONV_ARGS (GST_CLCONV_ARG (over->planes[p].mem),
            GST_CLCONV_ARG (dst->planes[p].mem),
            GST_CLCONV_ARG (self->table.mem), GST_CLCONV_ARG (plane),
            GST_CLCONV_ARG (group)));
  }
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
      if (filter->kernel)
        return MAX (filter->kernel->width, filter->kernel->height) / 2;
      return filter->kernel_y ? filter->kernel_y->width / 2 : 0;
    default:
      return 1;
  }
}

/* @group is as for gst_clconv_cell_plan_cover(). Returns whether any pixel
 * may change. */
static gboolean
filter_cells (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvCellPlan *plan, const GstClconvBoxGroup *group,
    const GstClconvImage *src, const GstClconvImage *dst)
{
  gint reach = reach_of (filter);
  gint launch =
      batch->device->info.is_cpu ? CPU_LAUNCH_PIXELS : GPU_LAUNCH_PIXELS;
  GstClconvWindowCost cost = { launch / (1 + reach / SMALL_KERNEL_REACH),
    reach };
  g_autoptr (GArray) windows = gst_clconv_cell_plan_cover (plan, group, cost);

  if (windows->len == 0)
    return FALSE;
  gst_clconv_convolver_enqueue (self->convolver, batch, filter, scan, src, dst,
      &g_array_index (windows, GstClconvRect, 0), windows->len);
  return !gst_clconv_convolver_only_copied (self->convolver);
}

/* Zeroes the sigmas that would change nothing, so those boxes share a group. */
static void
settle_sigmas (const GstClconvMask *mask, const GstClconvFilter *filter)
{
  gboolean scaled = !mask->outside &&
      filter->kind == GST_CLCONV_FILTER_GAUSSIAN && filter->sigma >= 0;
  gdouble least = filter->sigma_y < 0 ? filter->sigma
                                      : MIN (filter->sigma, filter->sigma_y);

  for (guint i = 0; i < mask->boxes->len; i++) {
    GstClconvBox *box = &g_array_index (mask->boxes, GstClconvBox, i);

    box->sigma = scaled && box->sigma > least
        ? MIN (box->sigma, GST_CLCONV_MAX_SIGMA)
        : 0;
  }
}

static GstClconvFilter
with_least_sigma (const GstClconvFilter *filter, gdouble sigma)
{
  GstClconvFilter raised = *filter;

  if (sigma > 0) {
    raised.sigma = MAX (filter->sigma, sigma);
    if (filter->sigma_y >= 0)
      raised.sigma_y = MAX (filter->sigma_y, sigma);
  }
  return raised;
}

gboolean
gst_clconv_regions_enqueue (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvMask *mask, const GstClconvImage *src,
    const GstClconvImage *dst)
{
  settle_sigmas (mask, filter);

  g_autoptr (GstClconvCellPlan) plan = gst_clconv_cell_plan_new (
      &self->layout, mask->order, mask->boxes, mask->feather);
  GstClconvImage filtered;
  gboolean changes = FALSE;

  if (plan->groups->len > 0)
    upload_table (self, batch, plan);

  if (mask->outside) {
    changes = filter_cells (self, batch, filter, scan, plan, NULL, src, dst);
    if (plan->groups->len > 0)
      lay_over (self, batch, mask, plan,
          &g_array_index (plan->groups, GstClconvBoxGroup, 0), src, dst);
    return changes;
  }

  gst_clconv_layout_reserve (&self->layout, batch, &self->filtered, &filtered);
  for (gint p = 0; p < self->layout.n_planes; p++)
    gst_clconv_layout_copy_plane (&self->layout, batch, p, src, dst);
  for (guint i = 0; i < plan->groups->len && !batch->error; i++) {
    const GstClconvBoxGroup *group =
        &g_array_index (plan->groups, GstClconvBoxGroup, i);
    GstClconvFilter raised = with_least_sigma (filter, group->sigma);

    changes |=
        filter_cells (self, batch, &raised, scan, plan, group, src, &filtered);
    lay_over (self, batch, mask, plan, group, &filtered, dst);
  }
  return changes;
}

void
gst_clconv_regions_prepare (GstClconvRegions *self, GstClconvBatch *batch)
{
  GstClconvBox pixel = { { 0, 0, 1, 1 }, 0 };
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (GstClconvBox));
  GstClconvMask mask = { .boxes = g_array_append_val (boxes, pixel) };
  g_autoptr (GstClconvCellPlan) plan =
      gst_clconv_cell_plan_new (&self->layout, mask.order, boxes, 0);
  GstClconvBoxGroup nobody = { .n_cells = 1 };
  GstClconvImage image;

  /* Some drivers finish compiling at the first launch. No box belongs to this
   * group, so it touches no sample. */
  g_array_index (plan->cells, GstClconvCell, 0).one_group = FALSE;
  gst_clconv_layout_reserve (&self->layout, batch, &self->filtered, &image);
  upload_table (self, batch, plan);
  lay_over (self, batch, &mask, plan, &nobody, &image, &image);
}
