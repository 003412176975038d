/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Black bars: the dark rows and columns at each edge. */

#include "ops/stats/gstclconvmeasure.h"

static gsize
get_size (const GstClconvSubject *subject)
{
  const Plane *luma = gst_clconv_subject_luma (subject);

  return sizeof (cl_uint) * (luma->width + luma->height);
}

static gsize
sums_size (cl_uint2 tile)
{
  return sizeof (cl_uint) * (16 * tile.s[0] + tile.s[1]);
}

/* On a GPU, a tile has a stack for each of 256 items. A CPU's are larger, since
 * it pays more for the atomics at each tile's end. */
static void
adjust_launch (const GstClconvSubject *subject, const GstClconvDevice *device,
    GstClconvMeasureLaunch *launch)
{
  const Plane *luma = gst_clconv_subject_luma (subject);
  guint side = device->family == GST_CLCONV_FAMILY_STRIP ? 64 : 16;
  cl_uint2 tile;

  do {
    tile = (cl_uint2){ { side, side * CROP_STACK } };
    side /= 2;
  } while (side > 0 && sums_size (tile) > device->info.local_memory / 2);

  *launch = (GstClconvMeasureLaunch){
    .groups = { 1, GST_CLCONV_DIV_UP (luma->pitch, tile.s[0]),
        GST_CLCONV_DIV_UP (luma->height, tile.s[1]) },
    .local_size = sums_size (tile),
    .params_size = sizeof (tile),
    .params.tile = tile,
  };
}

/* The bars at both ends of @count lines of @length pixels; FALSE if they meet.
 */
static gboolean
find_bars (const GstClconvSubject *subject, const cl_uint *sums, guint count,
    guint length, guint *first, guint *last)
{
  const Survey *shape = subject->shape;
  guint64 limit = gst_clconv_whole_part (
      (shape->floor + subject->limits->crop_level * shape->span) * length);
  guint start = 0, end = count;

  while (start < end && sums[start] <= limit)
    start++;
  while (start < end && sums[end - 1] <= limit)
    end--;
  *first = start;
  *last = count - end;
  return start < end;
}

static gboolean
finish (const GstClconvSubject *subject, gconstpointer results,
    const GstClconvReadings *before, GstClconvFindings *findings)
{
  const Plane *luma = gst_clconv_subject_luma (subject);
  const cl_uint *columns = results, *rows = columns + luma->width;
  GstClconvBars *bars = &findings->readings.bars;

  if (!find_bars (subject, columns, luma->width, luma->height, &bars->left,
          &bars->right) ||
      !find_bars (
          subject, rows, luma->height, luma->width, &bars->top, &bars->bottom))
    return FALSE;
  if (subject->video->alternate) {
    bars->top *= 2;
    bars->bottom *= 2;
  }
  return TRUE;
}

const GstClconvMeasure gst_clconv_measure_crop = {
  .flag = GST_CLCONV_MEASURE_CROP,
  .kernel = "measure_crop",
  .get_size = get_size,
  .adjust_launch = adjust_launch,
  .finish = finish,
};
