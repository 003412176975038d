/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/regions/gstclconvblender.h"

/* Holds the table of a few thousand ROIs, so it seldom has to grow. */
#define MIN_TABLE_BYTES (512 * 1024)

struct _GstClconvBlender {
  GstClconvKernels *kernels;
  const GstClconvLayout *layout;
  GstClconvScratch table, weights;
  GstClconvTableHead head;
  guint n_cells; /* those with entries, which the empty ones may follow */
};

static gint
find_pattern (const GstClconvPlaneShape *shape)
{
  gboolean has_wide_lanes = (shape->lane_width & 0xfefefefe) != 0;

  if (shape->unit_pixels == 1)
    return PATTERN_SINGLES + shape->lanes - 1;
  if (shape->unit_pixels != 2 || !has_wide_lanes)
    return PATTERN_OTHER;
  return shape->lanes == 1 ? PATTERN_HALVES
      : shape->lanes == 2  ? PATTERN_PAIRS
                           : PATTERN_DOUBLES;
}

static GstClconvPlaneShape
describe_plane (const GstClconvLayout *layout, gint index)
{
  const GstClconvPlane *plane = &layout->planes[index];
  GstClconvPlaneShape shape = { .samples = plane->samples,
    .rows = plane->rows,
    .lanes = plane->lanes,
    .unit_pixels = 1,
    .sub_y = 1 };

  for (gint lane = 0; lane < plane->lanes; lane++) {
    const GstClconvComponent *component =
        gst_clconv_layout_lane (layout, index, lane);

    shape.lane_width |= (component ? component->sub_x : 1) << 8 * lane;
    if (component) {
      shape.lane_x |= lane / component->step * component->sub_x << 8 * lane;
      shape.unit_pixels = plane->lanes / component->step * component->sub_x;
      shape.sub_y = component->sub_y;
    }
  }
  shape.cell_samples = CELL_SIDE / shape.unit_pixels * plane->lanes;
  shape.cell_rows = CELL_SIDE / shape.sub_y;
  shape.pattern = find_pattern (&shape);
  return shape;
}

/* A plane with one sample for @sub_x by @sub_y pixels. */
static GstClconvPlaneShape
describe_weights (const GstClconvLayout *layout, gint sub_x, gint sub_y)
{
  GstClconvLayout grey;

  gst_clconv_layout_init_grey (&grey, 1, 1, 16);
  grey.components[0].sub_x = sub_x;
  grey.components[0].sub_y = sub_y;
  gst_clconv_layout_set_size (&grey, layout->width, layout->height);
  return describe_plane (&grey, 0);
}

GstClconvBlender *
gst_clconv_blender_new (
    GstClconvKernels *kernels, const GstClconvLayout *layout)
{
  GstClconvBlender *self = g_new0 (GstClconvBlender, 1);
  GstClconvTableHead *head = &self->head;
  const GstClconvComponent *chroma = gst_clconv_layout_find (layout, 'u');

  self->kernels = kernels;
  self->layout = layout;
  for (gint p = 0; p < layout->n_planes; p++)
    head->shapes[p] = describe_plane (layout, p);
  head->shapes[SHAPE_OF_PIXELS] = describe_weights (layout, 1, 1);
  if (chroma && chroma->sub_x * chroma->sub_y > 1)
    head->shapes[SHAPE_OF_CHROMA] =
        describe_weights (layout, chroma->sub_x, chroma->sub_y);
  head->width = layout->width;
  head->height = layout->height;
  head->shift = layout->shift;
  head->peak = (1 << layout->depth) - 1;
  return self;
}

void
gst_clconv_blender_free (GstClconvBlender *self)
{
  gst_clconv_scratch_clear (&self->table);
  gst_clconv_scratch_clear (&self->weights);
  g_free (self);
}

static void
append_array (GByteArray *bytes, GArray *array)
{
  g_byte_array_append (bytes, (const guint8 *) array->data,
      array->len * g_array_get_element_size (array));
}

void
gst_clconv_blender_set_grid (GstClconvBlender *self, GstClconvBatch *batch,
    const GstClconvCellGrid *grid, const GstClconvRoiSet *set,
    gboolean weighs_alpha)
{
  const GstClconvComponent *alpha =
      weighs_alpha ? gst_clconv_layout_find (self->layout, 'a') : NULL;
  g_autoptr (GArray) empty =
      set->isolate ? gst_clconv_cell_grid_list_empty (grid) : NULL;
  GstClconvTableHead *head = &self->head;

  self->n_cells = grid->cells->len;
  if (self->n_cells == 0 && !empty)
    return;

  head->row_step = gst_clconv_row_order_get_step (set->order);
  head->first_row = set->order == GST_CLCONV_ROWS_BOTTOM_FIELD;
  head->interleaved = set->order == GST_CLCONV_ROWS_INTERLEAVED;
  head->alpha_plane = alpha ? alpha->plane : -1;
  head->alpha_lane = alpha && alpha->step > 1 ? alpha->first : -1;
  head->ellipses = set->shape == GST_CLCONV_ROI_SHAPE_ELLIPSE;
  head->feather = set->feather;
  head->outside = set->outside;
  head->cells = sizeof (*head) + grid->patches->len * sizeof (GstClconvPatch);
  head->entries = head->cells +
      (self->n_cells + (empty ? empty->len : 0)) * sizeof (GstClconvCell);

  gsize size = head->entries + grid->entries->len * sizeof (gint);
  GByteArray *table = g_byte_array_sized_new (size);

  g_byte_array_append (table, (const guint8 *) head, sizeof (*head));
  append_array (table, grid->patches);
  append_array (table, grid->cells);
  if (empty)
    append_array (table, empty);
  append_array (table, grid->entries);

  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (table);

  gst_clconv_batch_write_bytes (batch,
      gst_clconv_batch_reserve (
          batch, &self->table, MAX (size, MIN_TABLE_BYTES)),
      bytes);
}

static void
launch (GstClconvBlender *self, GstClconvBatch *batch, const gchar *name,
    guint n_cells, const GstClconvArg *args, guint n_args)
{
  gboolean is_strip = batch->device->family == GST_CLCONV_FAMILY_STRIP;
  g_autofree gchar *options = g_strdup_printf (
      "-DSAMPLE_SIZE=%d -DLONE=%d", self->layout->sample_size, is_strip);
  const GstClconvKernel *kernel = gst_clconv_kernels_get (
      self->kernels, "regions/blend.cl", options, name, &batch->error);
  GstClconvSize group = { 1, 1, 1 };

  /* An item for each vector of a cell's pixels. */
  if (kernel && !is_strip && kernel->max_group_size >= 2)
    group =
        (GstClconvSize){ 2, MIN (kernel->max_group_size / 2, CELL_SIDE), 1 };
  gst_clconv_batch_launch (
      batch, kernel, (GstClconvSize){ .x = n_cells }, group, args, n_args);
}

void
gst_clconv_blender_lay_over (GstClconvBlender *self, GstClconvBatch *batch,
    cl_mem masks, const GstClconvLayerStack *over, const GstClconvImage *dst)
{
  gint n_planes = self->layout->n_planes;
  GstClconvBlendParams params = {
    .first_layer = over->first, .end_layer = over->end, .layer_size = over->size
  };
  cl_mem from[GST_CLCONV_MAX_PLANES] = { NULL };
  cl_mem to[GST_CLCONV_MAX_PLANES] = { NULL };

  for (gint p = 0; p < n_planes; p++) {
    from[p] = over->image.planes[p].mem;
    to[p] = dst->planes[p].mem;
    params.over_offsets[p] = over->image.planes[p].offset;
    params.over_pitches[p] = over->image.planes[p].pitch;
    params.dst_offsets[p] = dst->planes[p].offset;
    params.dst_pitches[p] = dst->planes[p].pitch;
  }

  /* Colour needs the alpha from before, so a plane of alpha, which is the last,
   * has a launch of its own. */
  while (self->n_cells > 0 && params.end_plane < n_planes) {
    params.first_plane = params.end_plane;
    params.end_plane = self->head.alpha_plane > params.first_plane
        ? self->head.alpha_plane
        : n_planes;
    launch (self, batch, "blend", self->n_cells,
        GST_CLCONV_ARGS (GST_CLCONV_ARG (self->table.mem),
            GST_CLCONV_ARG (masks), GST_CLCONV_ARG (from[0]),
            GST_CLCONV_ARG (from[1]), GST_CLCONV_ARG (from[2]),
            GST_CLCONV_ARG (from[3]), GST_CLCONV_ARG (to[0]),
            GST_CLCONV_ARG (to[1]), GST_CLCONV_ARG (to[2]),
            GST_CLCONV_ARG (to[3]), GST_CLCONV_ARG (params)));
  }
}

GstClconvCoverage
gst_clconv_blender_weigh (
    GstClconvBlender *self, GstClconvBatch *batch, cl_mem masks)
{
  const GstClconvTableHead *head = &self->head;
  const GstClconvPlaneShape *chroma = &head->shapes[SHAPE_OF_CHROMA];
  cl_uint pitch = GST_CLCONV_ROUND_UP (head->width, CELL_SIDE);
  cl_uint chroma_pitch = GST_CLCONV_ROUND_UP (chroma->samples, CELL_SIDE);
  cl_uint n_pixels = pitch * head->height;
  cl_uint chroma_start = chroma_pitch ? n_pixels : 0;
  cl_mem weights = gst_clconv_batch_reserve (batch, &self->weights,
      sizeof (cl_ushort) * (n_pixels + chroma_pitch * chroma->rows));

  launch (self, batch, "weigh",
      (head->entries - head->cells) / sizeof (GstClconvCell),
      GST_CLCONV_ARGS (GST_CLCONV_ARG (self->table.mem), GST_CLCONV_ARG (masks),
          GST_CLCONV_ARG (weights), GST_CLCONV_ARG (pitch),
          GST_CLCONV_ARG (chroma_start), GST_CLCONV_ARG (chroma_pitch)));
  return (GstClconvCoverage){ { weights, 0, 2 * pitch },
    { weights, 2 * chroma_start, 2 * chroma_pitch } };
}
