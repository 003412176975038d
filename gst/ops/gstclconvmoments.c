/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/gstclconvmoments.h"

#include "kernels/params.h"

#define GROUP 256
#define GROUPS_PER_UNIT 2

/* What an item's 32-bit sums can take. */
#define MAX_VECTORS 65536

void
gst_clconv_partial_merge (GstClconvPartial *total, const GstClconvPartial *more)
{
  total->sum += more->sum;
  total->squares += more->squares;
  total->min = MIN (total->min, more->min);
  total->max = MAX (total->max, more->max);
}

GstClconvMoments
gst_clconv_partial_finish (const GstClconvPartial *total, guint64 count)
{
  if (count == 0)
    return (GstClconvMoments){ 0 };

  /* Moving the origin to the rounded mean, in integers, leaves nothing large to
   * cancel in floating point. Wrapping on the way does no harm. */
  guint64 origin = (total->sum + count / 2) / count;
  guint64 squares =
      total->squares - 2 * origin * total->sum + origin * origin * count;
  gdouble offset = (gdouble) (gint64) (total->sum - origin * count) / count;

  return (GstClconvMoments){ total->min, total->max,
    (gdouble) total->sum / count, (gdouble) squares / count - offset * offset };
}

static GstClconvSize
count_groups (const GstClconvDevice *device, const GstClconvPlane *plane)
{
  gint rows_each = MAX_VECTORS / GST_CLCONV_DIV_UP (plane->samples, 16);
  gint groups = MAX ((gint) device->info.compute_units * GROUPS_PER_UNIT,
      GST_CLCONV_DIV_UP (plane->rows, rows_each));

  return (
      GstClconvSize){ MIN (groups, plane->rows), plane->lanes == 3 ? 3 : 1, 1 };
}

/* The partials of the planes before @plane. */
static gint
count_partials (
    const GstClconvDevice *device, const GstClconvLayout *layout, gint plane)
{
  gint count = 0;

  for (gint p = 0; p < plane; p++) {
    GstClconvSize groups = count_groups (device, &layout->planes[p]);

    count += groups.x * groups.y * layout->planes[p].lanes;
  }
  return count;
}

gsize
gst_clconv_moments_get_size (
    GstClconvDevice *device, const GstClconvLayout *layout)
{
  return sizeof (GstClconvPartial) *
      count_partials (device, layout, layout->n_planes);
}

/* Packed 4:2:2 of odd width ends with a luma sample that is not there. */
static gint
find_padding (const GstClconvLayout *layout, gint plane)
{
  const GstClconvComponent *first = &layout->components[0];
  gint end = first->first + first->width * first->step;

  return first->plane == plane && end < layout->planes[plane].samples
      ? end
      : G_MAXINT;
}

void
gst_clconv_moments_enqueue (GstClconvKernels *kernels, GstClconvBatch *batch,
    const GstClconvLayout *layout, const GstClconvImage *image, cl_mem partials)
{
  const GstClconvDevice *device = batch->device;
  gboolean strips = device->family == GST_CLCONV_FAMILY_STRIP;
  g_autofree gchar *options = g_strdup_printf (
      "-DSAMPLE_SIZE=%d -DALIGNED=%d", layout->sample_size, !strips);
  const GstClconvKernel *kernel = gst_clconv_kernels_get (
      kernels, "moments.cl", options, "moments", &batch->error);

  if (!kernel)
    return;

  gsize room = device->info.local_memory / 2 / sizeof (GstClconvPartial);
  gsize group =
      strips ? 1 : CLAMP (room, 1, MIN (kernel->max_group_size, GROUP));

  for (gint p = 0; p < layout->n_planes; p++) {
    const GstClconvPlane *plane = &layout->planes[p];
    GstClconvMomentsParams params = {
      .offset = image->planes[p].offset,
      .pitch = image->planes[p].pitch,
      .samples = plane->samples,
      .rows = plane->rows,
      .lanes = plane->lanes,
      .padding = find_padding (layout, p),
      .mask = ((1u << layout->depth) - 1) << layout->shift,
      .shift = layout->shift,
      .first_partial = count_partials (device, layout, p),
    };

    gst_clconv_batch_launch (batch, kernel, count_groups (device, plane),
        (GstClconvSize){ .x = group },
        GST_CLCONV_ARGS (GST_CLCONV_ARG (image->planes[p].mem),
            GST_CLCONV_ARG (partials),
            { group * sizeof (GstClconvPartial), NULL },
            GST_CLCONV_ARG (params)));
  }
}

/* On one pixel, as some drivers finish compiling at the first launch. */
void
gst_clconv_moments_prepare (GstClconvKernels *kernels, GstClconvBatch *batch,
    const GstClconvLayout *layout)
{
  GstClconvScratch samples = { 0 }, partials = { 0 };
  GstClconvLayout pixel = *layout;
  GstClconvImage image;

  gst_clconv_layout_set_size (&pixel, 1, 1);
  gst_clconv_layout_reserve (&pixel, batch, &samples, &image);
  gst_clconv_moments_enqueue (kernels, batch, &pixel, &image,
      gst_clconv_batch_reserve (batch, &partials,
          gst_clconv_moments_get_size (batch->device, &pixel)));
  gst_clconv_scratch_clear (&samples);
  gst_clconv_scratch_clear (&partials);
}

void
gst_clconv_moments_finish (GstClconvDevice *device,
    const GstClconvLayout *layout, const GstClconvPartial *partials,
    GstClconvMoments moments[4])
{
  for (gint c = 0; c < layout->n_components; c++) {
    const GstClconvComponent *component = &layout->components[c];
    GstClconvPartial total = GST_CLCONV_PARTIAL_INIT;
    gint end = count_partials (device, layout, component->plane + 1);

    /* Partials are interleaved by lane, as samples are. */
    for (gint i = count_partials (device, layout, component->plane) +
             component->first;
         i < end; i += component->step)
      gst_clconv_partial_merge (&total, &partials[i]);
    moments[c] = gst_clconv_partial_finish (
        &total, (guint64) component->width * component->height);
  }
}
