/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Inside: copy the frame; then, for each sigma, filter windows around its ROIs
 * into scratch and lay them over the copy. Outside: filter the frame, and lay
 * the source's ROIs over that. */

#include "ops/regions/gstclconvregions.h"

#include <math.h>

/* Holds the table of a few thousand ROIs, so it seldom has to grow. */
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

/* Plane and Group in kernels/regions/blend.cl. */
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
  cl_int first_roi, end_roi;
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
    const GstClconvCellGrid *grid)
{
  GByteArray *table = g_byte_array_new ();

  append_array (table, grid->rects);
  append_array (table, grid->entries);
  append_array (table, grid->cells);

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

/* The table of @grid must be on its way. */
static void
lay_over (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvRoiSet *set, const GstClconvCellGrid *grid,
    const GstClconvRoiGroup *rois, const GstClconvImage *over,
    const GstClconvImage *dst)
{
  const GstClconvKernel *kernel =
      gst_clconv_kernels_get (self->kernels, "regions/blend.cl",
          self->layout.sample_size == 1 ? "-DSAMPLE=uchar" : "-DSAMPLE=ushort",
          "blend", &batch->error);
  gint entries = grid->rects->len * INTS (GstClconvRect);
  BlendGroup group = {
    .entries = entries,
    .cells =
        entries + grid->entries->len + rois->first_cell * INTS (GstClconvCell),
    .first_roi = rois->first_roi,
    .end_roi = rois->first_roi + rois->n_rois,
    .feather = set->feather,
  };

  for (gint p = 0; kernel && p < self->layout.n_planes; p++) {
    BlendPlane plane = describe_plane (&self->layout, p);

    plane.over_offset = over->planes[p].offset;
    plane.over_pitch = over->planes[p].pitch;
    plane.dst_offset = dst->planes[p].offset;
    plane.dst_pitch = dst->planes[p].pitch;
    plane.row_order = set->order;
    gst_clconv_batch_launch (batch, kernel,
        (GstClconvSize){ rois->n_cells, 1, 1 },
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
      if (filter->matrix)
        return MAX (filter->matrix->width, filter->matrix->height) / 2;
      return filter->taps_y ? filter->taps_y->width / 2 : 0;
    default:
      return 1;
  }
}

/* @group is as for gst_clconv_cell_grid_cover(). Returns whether any pixel
 * may change. */
static gboolean
filter_cells (GstClconvRegions *self, GstClconvBatch *batch,
    const GstClconvFilter *filter, GstClconvScan scan,
    const GstClconvCellGrid *grid, const GstClconvRoiGroup *group,
    const GstClconvImage *src, const GstClconvImage *dst)
{
  gint reach = reach_of (filter);
  gint launch =
      batch->device->info.is_cpu ? CPU_LAUNCH_PIXELS : GPU_LAUNCH_PIXELS;
  GstClconvWindowCost cost = { launch / (1 + reach / SMALL_KERNEL_REACH),
    reach };
  g_autoptr (GArray) windows = gst_clconv_cell_grid_cover (grid, group, cost);

  if (windows->len == 0)
    return FALSE;
  gst_clconv_convolver_enqueue (self->convolver, batch, filter, scan, src, dst,
      &g_array_index (windows, GstClconvRect, 0), windows->len);
  return !gst_clconv_convolver_only_copied (self->convolver);
}

/* Zeroes the sigmas that would change nothing, so those ROIs share a group. */
static void
settle_sigmas (const GstClconvRoiSet *set, const GstClconvFilter *filter)
{
  gboolean scaled = !set->outside &&
      filter->kind == GST_CLCONV_FILTER_GAUSSIAN && filter->sigma >= 0;
  gdouble least = filter->sigma_y < 0 ? filter->sigma
                                      : MIN (filter->sigma, filter->sigma_y);

  for (guint i = 0; i < set->rois->len; i++) {
    GstClconvRoi *roi = &g_array_index (set->rois, GstClconvRoi, i);

    roi->size = scaled && roi->size > least
        ? MIN (roi->size, GST_CLCONV_MAX_SIGMA)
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
    const GstClconvRoiSet *set, const GstClconvImage *src,
    const GstClconvImage *dst)
{
  settle_sigmas (set, filter);

  g_autoptr (GstClconvCellGrid) grid = gst_clconv_cell_grid_new (
      &self->layout, set->order, set->rois, set->feather);
  GstClconvImage filtered;
  gboolean changes = FALSE;

  if (grid->groups->len > 0)
    upload_table (self, batch, grid);

  if (set->outside) {
    changes = filter_cells (self, batch, filter, scan, grid, NULL, src, dst);
    if (grid->groups->len > 0)
      lay_over (self, batch, set, grid,
          &g_array_index (grid->groups, GstClconvRoiGroup, 0), src, dst);
    return changes;
  }

  gst_clconv_layout_reserve (&self->layout, batch, &self->filtered, &filtered);
  for (gint p = 0; p < self->layout.n_planes; p++)
    gst_clconv_layout_copy_plane (&self->layout, batch, p, src, dst);
  for (guint i = 0; i < grid->groups->len && !batch->error; i++) {
    const GstClconvRoiGroup *group =
        &g_array_index (grid->groups, GstClconvRoiGroup, i);
    GstClconvFilter raised = with_least_sigma (filter, group->sigma);

    changes |=
        filter_cells (self, batch, &raised, scan, grid, group, src, &filtered);
    lay_over (self, batch, set, grid, group, &filtered, dst);
  }
  return changes;
}

void
gst_clconv_regions_prepare (GstClconvRegions *self, GstClconvBatch *batch)
{
  GstClconvRoi pixel = { { 0, 0, 1, 1 }, 0 };
  g_autoptr (GArray) rois = g_array_new (FALSE, FALSE, sizeof (GstClconvRoi));
  GstClconvRoiSet set = { .rois = g_array_append_val (rois, pixel) };
  g_autoptr (GstClconvCellGrid) grid =
      gst_clconv_cell_grid_new (&self->layout, set.order, rois, 0);
  GstClconvRoiGroup nobody = { .n_cells = 1 };
  GstClconvImage image;

  /* Some drivers finish compiling at the first launch. No ROI belongs to this
   * group, so it touches no sample. */
  g_array_index (grid->cells, GstClconvCell, 0).one_group = FALSE;
  gst_clconv_layout_reserve (&self->layout, batch, &self->filtered, &image);
  upload_table (self, batch, grid);
  lay_over (self, batch, &set, grid, &nobody, &image, &image);
}
