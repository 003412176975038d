/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/gstclconvlayout.h"

void
gst_clconv_layout_set_size (GstClconvLayout *layout, gint width, gint height)
{
  layout->width = width;
  layout->height = height;
  layout->n_planes = 0;
  for (gint p = 0; p < GST_CLCONV_MAX_PLANES; p++)
    layout->planes[p] = (GstClconvPlane){ 0 };

  for (gint c = 0; c < layout->n_components; c++) {
    GstClconvComponent *component = &layout->components[c];
    GstClconvPlane *plane = &layout->planes[component->plane];

    component->width = GST_CLCONV_DIV_UP (width, component->sub_x);
    component->height = GST_CLCONV_DIV_UP (height, component->sub_y);
    plane->lanes = MAX (plane->lanes, component->step);
    plane->samples = MAX (plane->samples, component->width * component->step);
    plane->rows = component->height;
    layout->n_planes = MAX (layout->n_planes, component->plane + 1);
  }
}

void
gst_clconv_layout_init_grey (
    GstClconvLayout *layout, gint width, gint height, gint depth)
{
  *layout = (GstClconvLayout){
    .sample_size = depth > 8 ? 2 : 1,
    .depth = depth,
    .full_range = TRUE,
    .n_components = 1,
    .components = { { .name = 'y', .step = 1, .sub_x = 1, .sub_y = 1 } },
  };
  gst_clconv_layout_set_size (layout, width, height);
}

const GstClconvComponent *
gst_clconv_layout_find (const GstClconvLayout *layout, gchar name)
{
  for (gint c = 0; c < layout->n_components; c++) {
    if (layout->components[c].name == name)
      return &layout->components[c];
  }
  return NULL;
}

const GstClconvComponent *
gst_clconv_layout_lane (const GstClconvLayout *layout, gint plane, gint lane)
{
  for (gint c = 0; c < layout->n_components; c++) {
    const GstClconvComponent *component = &layout->components[c];

    if (component->plane == plane && lane % component->step == component->first)
      return component;
  }
  return NULL;
}

gsize
gst_clconv_layout_place (
    const GstClconvLayout *layout, cl_mem mem, GstClconvImage *image)
{
  gsize size = 0;

  for (gint p = 0; p < layout->n_planes; p++) {
    gsize pitch = GST_CLCONV_ROUND_UP (
        gst_clconv_layout_row_bytes (layout, p), GST_CLCONV_ALIGNMENT);

    /* Whole rows, so that rectangular transfers can address the plane. */
    size = GST_CLCONV_ROUND_UP (size, pitch);
    if (image)
      image->planes[p] = (GstClconvView){ mem, size, pitch };
    size += pitch * layout->planes[p].rows;
  }
  return size;
}

void
gst_clconv_layout_reserve (const GstClconvLayout *layout, GstClconvBatch *batch,
    GstClconvScratch *scratch, GstClconvImage *image)
{
  gsize size = gst_clconv_layout_place (layout, NULL, NULL);

  gst_clconv_layout_place (
      layout, gst_clconv_batch_reserve (batch, scratch, size), image);
}

void
gst_clconv_layout_copy_plane (const GstClconvLayout *layout,
    GstClconvBatch *batch, gint plane, const GstClconvImage *src,
    const GstClconvImage *dst)
{
  const GstClconvPlane *size = &layout->planes[plane];

  gst_clconv_view_copy (batch, src->planes[plane], dst->planes[plane],
      (GstClconvRect){ 0, 0, size->samples, size->rows }, layout->sample_size);
}

void
gst_clconv_view_copy (GstClconvBatch *batch, GstClconvView src,
    GstClconvView dst, GstClconvRect area, gsize unit)
{
  gsize x = area.x0 * unit, y = area.y0;

  gst_clconv_batch_copy (batch, src.mem,
      (GstClconvRows){ src.offset + y * src.pitch + x, src.pitch }, dst.mem,
      (GstClconvRows){ dst.offset + y * dst.pitch + x, dst.pitch },
      area.x1 * unit - x, area.y1 - y);
}
