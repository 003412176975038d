/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference/reference.h"

#include <math.h>

/* A disc is taken as a polygon, whose area is then short by 2.5e-8. */
#define DISC_CORNERS 16384
/* Less of a sample than this is rounding noise, not cover. */
#define LEAST_COVER 1e-11

typedef struct {
  double x;
  double y;
} Point;

static RefPlane *
normalise (RefPlane *taps)
{
  double sum = 0;

  for (gsize i = 0; i < ref_plane_size (taps); i++)
    sum += taps->values[i];
  for (gsize i = 0; i < ref_plane_size (taps); i++)
    taps->values[i] /= sum;
  return taps;
}

static RefPlane *
line_new (int reach, gboolean vertical)
{
  return vertical ? ref_plane_new (1, 2 * reach + 1)
                  : ref_plane_new (2 * reach + 1, 1);
}

RefPlane *
ref_taps_gaussian (double sigma, gboolean vertical)
{
  int reach = (int) ceil (3 * sigma);
  RefPlane *taps = line_new (reach, vertical);

  for (int i = -reach; i <= reach; i++)
    taps->values[i + reach] = i ? exp (-i * i / (2 * sigma * sigma)) : 1;
  return normalise (taps);
}

RefPlane *
ref_taps_box (double length, gboolean vertical)
{
  int reach = (int) ceil (length / 2 - 0.5);
  RefPlane *taps = line_new (reach, vertical);

  for (int i = -reach; i <= reach; i++) {
    taps->values[i + reach] =
        fmin (i + 0.5, length / 2) - fmax (i - 0.5, -length / 2);
  }
  return normalise (taps);
}

/* The mean of clamp(t, 0, 1) as t runs from @a to @b. */
static double
mean_clamped (double a, double b)
{
  double low = fmin (a, b), high = fmax (a, b);
  double from = CLAMP (low, 0, 1), to = CLAMP (high, 0, 1);

  if (from == to)
    return from;
  return ((to - from) * (to + from) / 2 + fmax (high - 1, 0)) / (high - low);
}

/* Green's theorem: each edge adds the signed area that lies under it. The
 * points are in samples from the corner of @taps. */
static void
add_edge (RefPlane *taps, Point a, Point b)
{
  double left = fmin (a.x, b.x), right = fmax (a.x, b.x);

  if (left == right)
    return;

  for (int i = (int) left; i < right; i++) {
    double from = fmax (left, i), to = fmin (right, i + 1);
    double y0 = a.y + (b.y - a.y) * ((from - a.x) / (b.x - a.x));
    double y1 = a.y + (b.y - a.y) * ((to - a.x) / (b.x - a.x));

    for (int j = 0; j < taps->height; j++) {
      REF_AT (taps, i, j) +=
          copysign (to - from, b.x - a.x) * mean_clamped (y0 - j, y1 - j);
    }
  }
}

/* The share of each sample that a polygon, given in pixels, covers. */
static RefPlane *
cover (Point *corners, int n, int step_x, int step_y)
{
  int reach_x = 0, reach_y = 0;

  for (int i = 0; i < n; i++) {
    reach_x = MAX (reach_x, (int) round (fabs (corners[i].x) / step_x));
    reach_y = MAX (reach_y, (int) round (fabs (corners[i].y) / step_y));
  }

  RefPlane *taps = ref_plane_new (2 * reach_x + 1, 2 * reach_y + 1);

  for (int i = 0; i < n; i++) {
    corners[i].x = corners[i].x / step_x + taps->width / 2.0;
    corners[i].y = corners[i].y / step_y + taps->height / 2.0;
  }
  for (int i = 0; i < n; i++)
    add_edge (taps, corners[i], corners[(i + 1) % n]);
  for (gsize i = 0; i < ref_plane_size (taps); i++) {
    if (fabs (taps->values[i]) < LEAST_COVER)
      taps->values[i] = 0;
  }
  return normalise (taps);
}

RefPlane *
ref_taps_disc (double diameter, int step_x, int step_y)
{
  g_autofree Point *corners = g_new (Point, DISC_CORNERS);

  for (int i = 0; i < DISC_CORNERS; i++) {
    corners[i].x = diameter / 2 * cos (2 * G_PI * i / DISC_CORNERS);
    corners[i].y = diameter / 2 * sin (2 * G_PI * i / DISC_CORNERS);
  }
  return cover (corners, DISC_CORNERS, step_x, step_y);
}

RefPlane *
ref_taps_motion (double length, double degrees, int step_x, int step_y)
{
  /* Rows run downwards, so anticlockwise is towards negative y. */
  double dx = cos (degrees * G_PI / 180), dy = -sin (degrees * G_PI / 180);
  Point corners[4];

  for (int i = 0; i < 4; i++) {
    double along = i < 2 ? length / 2 : -length / 2;
    double aside = i == 1 || i == 2 ? 0.5 : -0.5;

    corners[i] = (Point){ along * dx - aside * dy, along * dy + aside * dx };
  }
  return cover (corners, 4, step_x, step_y);
}
