/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/gstclconvshapes.h"

#include <math.h>

/* An area below this many square pixels is rounding noise, such as the sliver
 * that cos (90 degrees) != 0 leaves beside an upright bar. */
#define MIN_AREA 1e-10

typedef struct {
  gdouble x, y;
} Point;

/* Convex. Each of the four cuts of a rectangle adds at most one corner; the
 * rest is room for corners that rounding doubles. */
typedef struct {
  gint n_corners;
  Point corners[16];
} Polygon;

/* How many samples beside the centre one lie within @extent pixels. */
static gint
samples_within (gdouble extent, gint subsampling)
{
  return MAX (0, (gint) ceil (extent / subsampling - 0.5));
}

static gdouble *
tap_at (GstClconvMatrix *matrix, gint x, gint y)
{
  return &matrix->values[(y + matrix->height / 2) * matrix->width + x +
      matrix->width / 2];
}

/* Takes @matrix, and returns it normalised and without its rim of zeros. */
static GstClconvMatrix *
finish (GstClconvMatrix *matrix)
{
  gdouble sum = gst_clconv_matrix_sum (matrix);
  gint reach_x = 0, reach_y = 0;

  for (gint y = -matrix->height / 2; y <= matrix->height / 2; y++) {
    for (gint x = -matrix->width / 2; x <= matrix->width / 2; x++) {
      if (*tap_at (matrix, x, y) != 0) {
        reach_x = MAX (reach_x, ABS (x));
        reach_y = MAX (reach_y, ABS (y));
      }
    }
  }

  GstClconvMatrix *result =
      gst_clconv_matrix_new (2 * reach_x + 1, 2 * reach_y + 1);

  for (gint y = -reach_y; y <= reach_y; y++) {
    for (gint x = -reach_x; x <= reach_x; x++)
      *tap_at (result, x, y) = *tap_at (matrix, x, y) / sum;
  }
  gst_clconv_matrix_unref (matrix);
  return result;
}

/* Every shape is the same after half a turn, so taps are set in pairs. */
static void
set_areas (GstClconvMatrix *matrix, gint x, gint y, gdouble area)
{
  if (area >= MIN_AREA)
    *tap_at (matrix, x, y) = *tap_at (matrix, -x, -y) = area;
}

GstClconvMatrix *
gst_clconv_shape_gaussian (gdouble sigma)
{
  g_return_val_if_fail (sigma >= 0, NULL);

  gint reach = (gint) ceil (3 * sigma);
  GstClconvMatrix *row = gst_clconv_matrix_new (2 * reach + 1, 1);

  *tap_at (row, 0, 0) = 1;
  for (gint x = 1; x <= reach; x++) {
    gdouble z = x / sigma;

    *tap_at (row, x, 0) = *tap_at (row, -x, 0) = exp (-0.5 * z * z);
  }
  return finish (row);
}

GstClconvMatrix *
gst_clconv_shape_box (gdouble radius, gint subsampling)
{
  g_return_val_if_fail (radius >= 0 && subsampling > 0, NULL);

  gdouble half = radius + 0.5;
  gint reach = samples_within (half, subsampling);
  GstClconvMatrix *row = gst_clconv_matrix_new (2 * reach + 1, 1);

  for (gint x = 0; x <= reach; x++)
    set_areas (row, x, 0,
        MIN ((x + 0.5) * subsampling, half) -
            MAX ((x - 0.5) * subsampling, -half));
  return finish (row);
}

/* The area under a circle about the origin, from 0 to @x <= @radius. */
static gdouble
area_under_arc (gdouble radius, gdouble x)
{
  gdouble y = sqrt ((radius - x) * (radius + x));

  return 0.5 * (x * y + radius * radius * atan2 (x, y));
}

/* The area that this circle shares with the rectangle from the origin to
 * (@x, @y), negative where exactly one of the two is. */
static gdouble
circle_area_up_to (gdouble radius, gdouble x, gdouble y)
{
  gdouble width = MIN (fabs (x), radius), height = MIN (fabs (y), radius);
  gdouble flat = MIN (width, sqrt ((radius - height) * (radius + height)));

  return copysign (flat * height + area_under_arc (radius, width) -
          area_under_arc (radius, flat),
      x * y);
}

static gdouble
circle_area_between (gdouble radius, Point low, Point high)
{
  Point nearest = { MAX (low.x, 0), MAX (low.y, 0) };

  if (nearest.x * nearest.x + nearest.y * nearest.y >= radius * radius)
    return 0;
  if (high.x * high.x + high.y * high.y <= radius * radius)
    return (high.x - low.x) * (high.y - low.y);
  return circle_area_up_to (radius, high.x, high.y) -
      circle_area_up_to (radius, low.x, high.y) -
      circle_area_up_to (radius, high.x, low.y) +
      circle_area_up_to (radius, low.x, low.y);
}

GstClconvMatrix *
gst_clconv_shape_disc (gdouble radius, gint sub_x, gint sub_y)
{
  g_return_val_if_fail (radius >= 0 && sub_x > 0 && sub_y > 0, NULL);

  gdouble half = radius + 0.5;
  gint reach_x = samples_within (half, sub_x);
  gint reach_y = samples_within (half, sub_y);
  GstClconvMatrix *matrix =
      gst_clconv_matrix_new (2 * reach_x + 1, 2 * reach_y + 1);

  for (gint y = 0; y <= reach_y; y++) {
    for (gint x = 0; x <= reach_x; x++) {
      Point low = { (x - 0.5) * sub_x, (y - 0.5) * sub_y };
      Point high = { low.x + sub_x, low.y + sub_y };
      gdouble area = circle_area_between (half, low, high);

      set_areas (matrix, x, y, area);
      set_areas (matrix, -x, y, area);
    }
  }
  return finish (matrix);
}

static gdouble
dot (Point a, Point b)
{
  return a.x * b.x + a.y * b.y;
}

/* Keeps the points p with dot (p, @normal) <= @limit. */
static void
polygon_cut (Polygon *polygon, Point normal, gdouble limit)
{
  Polygon kept = { 0 };

  for (gint i = 0; i < polygon->n_corners &&
       kept.n_corners + 2 <= (gint) G_N_ELEMENTS (kept.corners);
       i++) {
    Point from = polygon->corners[i];
    Point to = polygon->corners[(i + 1) % polygon->n_corners];
    gdouble from_excess = dot (from, normal) - limit;
    gdouble to_excess = dot (to, normal) - limit;

    if (from_excess <= 0)
      kept.corners[kept.n_corners++] = from;
    if (from_excess * to_excess < 0) {
      gdouble t = from_excess / (from_excess - to_excess);

      kept.corners[kept.n_corners++] =
          (Point){ from.x + t * (to.x - from.x), from.y + t * (to.y - from.y) };
    }
  }
  *polygon = kept;
}

/* Keeps the points p with |dot (p, @normal) + @offset| <= @half. */
static void
polygon_cut_to_band (
    Polygon *polygon, Point normal, gdouble offset, gdouble half)
{
  polygon_cut (polygon, normal, half - offset);
  polygon_cut (polygon, (Point){ -normal.x, -normal.y }, half + offset);
}

static gdouble
polygon_area (const Polygon *polygon)
{
  gdouble twice = 0;

  for (gint i = 0; i < polygon->n_corners; i++) {
    Point from = polygon->corners[i];
    Point to = polygon->corners[(i + 1) % polygon->n_corners];

    twice += from.x * to.y - to.x * from.y;
  }
  return 0.5 * fabs (twice);
}

GstClconvMatrix *
gst_clconv_shape_motion (gdouble radius, gdouble angle, gint sub_x, gint sub_y)
{
  g_return_val_if_fail (radius >= 0 && sub_x > 0 && sub_y > 0, NULL);
  g_return_val_if_fail (isfinite (angle), NULL);

  gdouble radians = fmod (angle, 180) * G_PI / 180;
  Point along = { cos (radians), -sin (radians) }; /* y grows downwards */
  Point across = { -along.y, along.x };
  gdouble half = radius + 0.5;
  gint reach_x =
      samples_within (half * fabs (along.x) + 0.5 * fabs (across.x), sub_x);
  gint reach_y =
      samples_within (half * fabs (along.y) + 0.5 * fabs (across.y), sub_y);
  GstClconvMatrix *matrix =
      gst_clconv_matrix_new (2 * reach_x + 1, 2 * reach_y + 1);
  gdouble dx = 0.5 * sub_x, dy = 0.5 * sub_y;
  gdouble touching = 0.5 + dx * fabs (across.x) + dy * fabs (across.y);

  for (gint y = 0; y <= reach_y; y++) {
    for (gint x = -reach_x; x <= reach_x; x++) {
      Point centre = { x * sub_x, y * sub_y };

      if (fabs (dot (centre, across)) >= touching)
        continue;

      Polygon sample = { 4,
        { { -dx, -dy }, { dx, -dy }, { dx, dy }, { -dx, dy } } };

      polygon_cut_to_band (&sample, across, dot (centre, across), 0.5);
      polygon_cut_to_band (&sample, along, dot (centre, along), half);
      set_areas (matrix, x, y, polygon_area (&sample));
    }
  }
  return finish (matrix);
}
