/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference/coverage.h"

#include <math.h>

#define BISECTIONS 50

static double
gap (int at, int from, int size)
{
  return at - CLAMP ((double) at, from, (double) from + size - 1);
}

static double
from_rectangle (const RefBox *box, int x, int y)
{
  double dx = gap (x, box->x, box->w), dy = gap (y, box->y, box->h);

  return sqrt (dx * dx + dy * dy);
}

/* From the pixel's centre. The nearest point is where the ellipse's tangent is
 * at right angles to the way there; bisection finds it in the quadrant. */
static double
from_ellipse (const RefBox *box, int column, int row, int feather)
{
  double a = box->w / 2.0, b = box->h / 2.0;
  double x = fabs (column + 0.5 - box->x - a),
         y = fabs (row + 0.5 - box->y - b);
  double low = 0, high = 1, cosine = 1, sine = 0;

  if (x * x * b * b + y * y * a * a <= a * a * b * b)
    return 0;
  if (feather == 0 || from_rectangle (box, column, row) > feather + 2)
    return INFINITY;
  for (int i = 0; i < BISECTIONS; i++) {
    double t = (low + high) / 2; /* the tangent of half the angle */

    cosine = (1 - t * t) / (1 + t * t);
    sine = 2 * t / (1 + t * t);
    if ((y - b * sine) * b * cosine > (x - a * cosine) * a * sine)
      low = t;
    else
      high = t;
  }
  return hypot (x - a * cosine, y - b * sine);
}

static double
grey_at (const RefMask *mask, int x, int y)
{
  return mask->bytes[CLAMP (y, 0, mask->height - 1) * mask->width +
      CLAMP (x, 0, mask->width - 1)];
}

static double
stretch (const RefMask *mask, int column, int row)
{
  const RefBox *over = &mask->over;
  double u = (column - over->x + 0.5) * mask->width / over->w - 0.5;
  double v = (row - over->y + 0.5) * mask->height / over->h - 0.5;
  int x = (int) floor (u), y = (int) floor (v);
  double greys[2];

  if (from_rectangle (over, column, row) > 0)
    return 0;
  for (int i = 0; i < 2; i++) {
    double left = grey_at (mask, x, y + i);

    greys[i] = left + (u - x) * (grey_at (mask, x + 1, y + i) - left);
  }
  return (greys[0] + (v - y) * (greys[1] - greys[0])) / 255;
}

static RefCover
greater (RefCover a, RefCover b)
{
  return b.share > a.share ||
          (b.share == a.share && b.share > 0 && b.size > a.size)
      ? b
      : a;
}

RefCover
ref_cover_pixel (const RefRegions *regions, int x, int y)
{
  RefCover most = { 0, 0 };

  for (gsize i = 0; i < regions->n_boxes; i++) {
    const RefBox *box = &regions->boxes[i];
    double distance = regions->ellipses
        ? from_ellipse (box, x, y, regions->feather)
        : from_rectangle (box, x, y);

    most = greater (
        most, (RefCover){ 1 - distance / (regions->feather + 1), box->size });
  }
  for (gsize i = 0; i < regions->n_masks; i++)
    most = greater (most, (RefCover){ stretch (&regions->masks[i], x, y), 0 });
  return most;
}

RefCover *
ref_cover_picture (const RefRegions *regions, const RefPicture *picture)
{
  const RefPlane *plane = picture->components[0].plane;
  RefCover *pixels = g_new (RefCover, ref_plane_size (plane));

  for (int y = 0; y < plane->height; y++) {
    int row =
        picture->scan == REF_ONE_FIELD ? 2 * y + regions->bottom_field : y;

    for (int x = 0; x < plane->width; x++)
      pixels[y * plane->width + x] = ref_cover_pixel (regions, x, row);
  }
  return pixels;
}

/* The index of the @n-th pixel of a sample. One past the frame's edge gives its
 * neighbour. */
static int
pixel_of (const RefPicture *picture, int c, int x, int y, int n)
{
  const RefComponent *component = &picture->components[c];
  const RefPlane *plane = picture->components[0].plane;
  int fields = picture->scan == REF_INTERLEAVED ? 2 : 1;
  int column = x * component->step_x + n % component->step_x;
  int row = (y / fields * component->step_y + n / component->step_x) * fields +
      y % fields;

  while (row >= plane->height)
    row -= fields;
  return row * plane->width + MIN (column, plane->width - 1);
}

static int
count_pixels (const RefPicture *picture, int c)
{
  return picture->components[c].step_x * picture->components[c].step_y;
}

RefCover
ref_cover_sample (
    const RefCover *pixels, const RefPicture *picture, int c, int x, int y)
{
  RefCover most = { 0, 0 };

  for (int n = 0; n < count_pixels (picture, c); n++)
    most = greater (most, pixels[pixel_of (picture, c, x, y, n)]);
  return most;
}

double
ref_mix_weight (const RefPicture *in, const RefPicture *filtered, double share,
    int c, int x, int y)
{
  const RefPlane *alpha = ref_picture_plane (in, 'a');
  double kept = 0, laid = 0;

  if (!alpha || in->components[c].name == 'a')
    return share;
  for (int n = 0; n < count_pixels (in, c); n++) {
    int pixel = pixel_of (in, c, x, y, n);

    kept += (1 - share) * alpha->values[pixel];
    laid += share * ref_picture_plane (filtered, 'a')->values[pixel];
  }
  return kept + laid > 0 ? laid / (kept + laid) : share;
}
