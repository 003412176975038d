/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/stats/gstclconvmoments.h"

#include "kernels/stats/moments_params.h"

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

/* Shares the work-groups out among the planes. Planes that the layout lacks,
 * and one more, begin where the others end. */
static void
share_out (const GstClconvDevice *device, const GstClconvLayout *layout,
    GstClconvMomentsPlane planes[GST_CLCONV_MAX_PLANES + 1])
{
  gint64 frame_size = gst_clconv_layout_place (layout, NULL, NULL);
  gint64 wanted = device->info.compute_units * GROUPS_PER_UNIT;

  planes[0] = (GstClconvMomentsPlane){ 0 };
  for (gint p = 0; p < GST_CLCONV_MAX_PLANES; p++) {
    const GstClconvPlane *plane = &layout->planes[p];
    gint phases = plane->lanes == 3 ? 3 : 1;

    if (p < layout->n_planes) {
      gint64 size = gst_clconv_layout_row_bytes (layout, p) * plane->rows;
      gint rows_each = MAX_VECTORS / GST_CLCONV_DIV_UP (plane->samples, 16);

      planes[p].samples = plane->samples;
      planes[p].rows = plane->rows;
      planes[p].lanes = plane->lanes;
      planes[p].padding = find_padding (layout, p);
      planes[p].row_groups = CLAMP (wanted * size / frame_size,
          GST_CLCONV_DIV_UP (plane->rows, rows_each), plane->rows);
    }
    planes[p + 1] = (GstClconvMomentsPlane){
      .first_group = planes[p].first_group + planes[p].row_groups * phases,
      .first_partial = planes[p].first_partial +
          planes[p].row_groups * phases * plane->lanes,
    };
  }
}

gsize
gst_clconv_moments_get_size (
    GstClconvDevice *device, const GstClconvLayout *layout)
{
  GstClconvMomentsPlane planes[GST_CLCONV_MAX_PLANES + 1];

  share_out (device, layout, planes);
  return sizeof (GstClconvPartial) *
      planes[GST_CLCONV_MAX_PLANES].first_partial;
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
      kernels, "stats/moments.cl", options, "moments", &batch->error);

  if (!kernel)
    return;

  gsize room = device->info.local_memory / 2 / sizeof (GstClconvPartial);
  gsize group =
      strips ? 1 : CLAMP (room, 1, MIN (kernel->max_group_size, GROUP));

  GstClconvMomentsPlane planes[GST_CLCONV_MAX_PLANES + 1];
  GstClconvMomentsParams params = {
    .mask = ((1u << layout->depth) - 1) << layout->shift, .shift = layout->shift
  };
  cl_mem sources[GST_CLCONV_MAX_PLANES] = { NULL };

  share_out (device, layout, planes);
  for (gint p = 0; p < GST_CLCONV_MAX_PLANES; p++) {
    const GstClconvView *view = &image->planes[MIN (p, layout->n_planes - 1)];

    /* A driver's time for a launch grows with the buffers named. */
    if (p < layout->n_planes && view->mem != sources[0])
      sources[p] = view->mem;
    params.planes[p] = planes[p];
    params.max_lanes = MAX (params.max_lanes, planes[p].lanes);
    params.planes[p].offset = view->offset;
    params.planes[p].pitch = view->pitch;
  }
  gst_clconv_batch_launch (batch, kernel,
      (GstClconvSize){ .x = planes[GST_CLCONV_MAX_PLANES].first_group },
      (GstClconvSize){ .x = group },
      GST_CLCONV_ARGS (GST_CLCONV_ARG (sources[0]), GST_CLCONV_ARG (sources[1]),
          GST_CLCONV_ARG (sources[2]), GST_CLCONV_ARG (sources[3]),
          GST_CLCONV_ARG (partials),
          { group * sizeof (GstClconvPartial), NULL },
          GST_CLCONV_ARG (params)));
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
  GstClconvMomentsPlane planes[GST_CLCONV_MAX_PLANES + 1];

  share_out (device, layout, planes);
  for (gint c = 0; c < layout->n_components; c++) {
    const GstClconvComponent *component = &layout->components[c];
    GstClconvPartial total = GST_CLCONV_PARTIAL_INIT;
    const GstClconvMomentsPlane *plane = &planes[component->plane];

    /* Partials are interleaved by lane, as samples are. */
    for (gint i = plane[0].first_partial + component->first;
         i < plane[1].first_partial; i += component->step)
      gst_clconv_partial_merge (&total, &partials[i]);
    moments[c] = gst_clconv_partial_finish (
        &total, (guint64) component->width * component->height);
  }
}
