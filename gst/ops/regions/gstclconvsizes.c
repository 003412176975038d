/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/regions/gstclconvsizes.h"

#include <math.h>

#define MOST_EXACT_SIZES 4
#define STEP 1.25

/* A smaller blur changes no code. This bounds the number of steps. */
#define LEAST_SIZE 1e-6
#define MAX_STEPS 100

/* The sizes that change a filter: above @least, up to @most. */
typedef struct {
  gdouble least, most;
} Range;

static Range
range_of (const GstClconvFilter *filter)
{
  switch (filter->kind) {
    case GST_CLCONV_FILTER_GAUSSIAN:
      /* A negative sigma sharpens. */
      if (filter->sigma < 0)
        break;
      return (Range){ filter->sigma_y < 0
            ? filter->sigma
            : MIN (filter->sigma, filter->sigma_y),
        GST_CLCONV_MAX_SIGMA };
    case GST_CLCONV_FILTER_BOX:
      return (Range){ filter->radius, GST_CLCONV_MAX_BOX_RADIUS };
    case GST_CLCONV_FILTER_DISC:
    case GST_CLCONV_FILTER_MOTION:
      return (Range){ filter->radius, GST_CLCONV_MAX_SHAPE_RADIUS };
    case GST_CLCONV_FILTER_PIXELATE:
      return (Range){ filter->cell_size, GST_CLCONV_MAX_CELL_SIZE };
    default:
      break;
  }
  return (Range){ 0, 0 };
}

static gboolean
has_many_sizes (const GstClconvRoi *rois, guint count)
{
  gdouble seen[MOST_EXACT_SIZES + 1] = { 0 };
  gint n_seen = 0;

  for (guint i = 0; i < count && n_seen <= MOST_EXACT_SIZES; i++) {
    gint at = 0;

    while (at < n_seen && seen[at] != rois[i].size)
      at++;
    if (at == n_seen)
      seen[n_seen++] = rois[i].size;
  }
  return n_seen > MOST_EXACT_SIZES;
}

/* Fills rising @steps that span @range, and counts them. For cells, @unit is
 * what the filter rounds them up to, which must not add to the quarter; it is 0
 * for other sizes. */
static gint
list_steps (Range range, gint unit, gdouble *steps)
{
  gint power = (gint) floor (log (range.least) / log (STEP)), count = 0;

  for (gdouble step = 0; step < range.most;) {
    step = unit ? MAX (step + 1, floor (STEP * (step + 1) / unit) * unit)
                : pow (STEP, power++);
    steps[count++] = step;
  }
  return count;
}

static void
round_up (GstClconvRoi *rois, guint count, gdouble limit, gint unit)
{
  Range used = { limit, 0 };
  gdouble steps[MAX_STEPS] = { 0 };

  for (guint i = 0; i < count; i++) {
    used.least = rois[i].size > 0 ? MIN (used.least, rois[i].size) : used.least;
    used.most = MAX (used.most, rois[i].size);
  }

  gint n_steps = list_steps (used, unit, steps);

  for (guint i = 0; i < count; i++) {
    gint at = 0;

    for (gint n = 0; n < n_steps; n++)
      at += steps[n] < rois[i].size;
    if (rois[i].size > 0)
      rois[i].size = MIN (steps[at], limit);
  }
}

void
gst_clconv_sizes_settle (const GstClconvRoiSet *set,
    const GstClconvFilter *filter, const GstClconvLayout *layout)
{
  GstClconvRoi *rois = (GstClconvRoi *) set->rois->data;
  Range range = set->outside ? (Range){ 0, 0 } : range_of (filter);
  gboolean cells = filter->kind == GST_CLCONV_FILTER_PIXELATE;
  const GstClconvComponent *chroma = gst_clconv_layout_find (layout, 'u');

  for (guint i = 0; i < set->rois->len; i++) {
    gdouble size = cells ? round (rois[i].size) : rois[i].size;

    size = MIN (size, range.most);
    rois[i].size = size > MAX (range.least, LEAST_SIZE) ? size : 0;
  }
  if (has_many_sizes (rois, set->rois->len)) {
    gint unit = chroma ? chroma->sub_x : 1;

    round_up (rois, set->rois->len, range.most, cells ? unit : 0);
  }
}

GstClconvFilter
gst_clconv_sizes_apply (const GstClconvFilter *filter, gdouble size)
{
  GstClconvFilter sized = *filter;

  if (size == 0)
    return sized;
  if (filter->kind == GST_CLCONV_FILTER_PIXELATE) {
    sized.cell_size = (guint) size;
  } else if (filter->kind == GST_CLCONV_FILTER_GAUSSIAN) {
    sized.sigma = MAX (filter->sigma, size);
    if (filter->sigma_y >= 0)
      sized.sigma_y = MAX (filter->sigma_y, size);
  } else {
    sized.radius = size;
  }
  return sized;
}
