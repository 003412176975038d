/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference/reference.h"

/* Folds @i into 0..n-1 one edge at a time. -1 stands for black. */
static int
fold (int i, int n, RefBorder border)
{
  while (i < 0 || i >= n) {
    switch (border) {
      case REF_BORDER_MIRROR:
        i = n == 1 ? 0 : i < 0 ? -i : 2 * (n - 1) - i;
        break;
      case REF_BORDER_REFLECT:
        i = i < 0 ? -i - 1 : 2 * n - 1 - i;
        break;
      case REF_BORDER_REPLICATE:
        i = i < 0 ? 0 : n - 1;
        break;
      case REF_BORDER_WRAP:
        i += i < 0 ? n : -n;
        break;
      case REF_BORDER_BLACK:
        return -1;
    }
  }
  return i;
}

/* @in with every sample that @taps can reach around it. */
static RefPlane *
extend (
    const RefPlane *in, const RefPlane *taps, RefBorder border, double outside)
{
  RefPlane *wide = ref_plane_new (
      in->width + taps->width - 1, in->height + taps->height - 1);
  int *columns = g_new (int, wide->width);

  for (int x = 0; x < wide->width; x++)
    columns[x] = fold (x - taps->width / 2, in->width, border);

  for (int y = 0; y < wide->height; y++) {
    int row = fold (y - taps->height / 2, in->height, border);

    for (int x = 0; x < wide->width; x++) {
      REF_AT (wide, x, y) =
          row < 0 || columns[x] < 0 ? outside : REF_AT (in, columns[x], row);
    }
  }
  g_free (columns);
  return wide;
}

RefPlane *
ref_convolve (
    const RefPlane *in, const RefPlane *taps, RefBorder border, double outside)
{
  g_autoptr (RefPlane) wide = extend (in, taps, border, outside);
  RefPlane *out = ref_plane_new (in->width, in->height);

  for (int y = 0; y < in->height; y++) {
    for (int j = 0; j < taps->height; j++) {
      for (int i = 0; i < taps->width; i++) {
        double tap = REF_AT (taps, i, j);

        for (int x = 0; x < in->width; x++)
          REF_AT (out, x, y) += tap * REF_AT (wide, x + i, y + j);
      }
    }
  }
  return out;
}

RefPlane *
ref_convolve_separable (const RefPlane *in, const RefPlane *across,
    const RefPlane *down, RefBorder border, double outside)
{
  g_autoptr (RefPlane) rows = ref_convolve (in, across, border, outside);
  double filtered_outside = 0;

  for (int i = 0; i < across->width; i++)
    filtered_outside += across->values[i] * outside;
  return ref_convolve (rows, down, border, filtered_outside);
}
