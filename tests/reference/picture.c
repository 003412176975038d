/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference/reference.h"

RefPlane *
ref_plane_new (int width, int height)
{
  RefPlane *plane =
      g_malloc0 (sizeof (RefPlane) + sizeof (double) * width * height);

  plane->width = width;
  plane->height = height;
  return plane;
}

gsize
ref_plane_size (const RefPlane *plane)
{
  return (gsize) plane->width * plane->height;
}

RefPlane *
ref_plane_copy (const RefPlane *plane)
{
  return g_memdup2 (
      plane, sizeof (RefPlane) + sizeof (double) * ref_plane_size (plane));
}

RefMoments
ref_moments (const RefPlane *plane)
{
  RefMoments moments = { .min = G_MAXUINT };
  gsize n = ref_plane_size (plane);
  double sum = 0;
  long double squares = 0;

  for (gsize i = 0; i < n; i++) {
    moments.min = MIN (moments.min, (guint) plane->values[i]);
    moments.max = MAX (moments.max, (guint) plane->values[i]);
    sum += plane->values[i];
  }
  moments.mean = sum / n;

  for (gsize i = 0; i < n; i++) {
    double deviation = plane->values[i] - moments.mean;

    squares += deviation * deviation;
  }
  moments.variance = (double) (squares / n);
  return moments;
}

RefPicture *
ref_picture_copy (const RefPicture *picture)
{
  RefPicture *copy = g_memdup2 (picture, sizeof (RefPicture));

  for (int c = 0; c < picture->n_components; c++)
    copy->components[c].plane = ref_plane_copy (picture->components[c].plane);
  return copy;
}

void
ref_picture_free (RefPicture *picture)
{
  for (int c = 0; c < picture->n_components; c++)
    g_free (picture->components[c].plane);
  g_free (picture);
}

RefPlane *
ref_picture_plane (const RefPicture *picture, char name)
{
  for (int c = 0; c < picture->n_components; c++) {
    if (picture->components[c].name == name)
      return picture->components[c].plane;
  }
  return NULL;
}
