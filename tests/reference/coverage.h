/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What boxes and masks cover, and how a filtered picture is mixed in there. As
 * reference.h, and every pixel looks at every box. */

#pragma once

#include "reference/reference.h"

G_BEGIN_DECLS

typedef struct {
  int x, y, w, h;
  double size; /* its sigma, radius or cell size; 0 for the filter's own */
} RefBox;

typedef struct {
  const guint8 *bytes; /* rows without gaps */
  int width, height;
  RefBox over;
} RefMask;

/* Borrows its arrays. */
typedef struct {
  const RefBox *boxes;
  gsize n_boxes;
  const RefMask *masks;
  gsize n_masks;
  gboolean ellipses, outside;
  int feather;
  gboolean bottom_field; /* for pictures of one field */
} RefRegions;

typedef struct {
  double share; /* covered, whether inside or outside is filtered */
  double size;  /* of the box that covers it */
} RefCover;

/* @y is a row of the whole frame. */
RefCover ref_cover_pixel (const RefRegions *regions, int x, int y);

/* The cover of each pixel of @picture, row by row. */
RefCover *ref_cover_picture (
    const RefRegions *regions, const RefPicture *picture);

/* The greatest that @pixels, from the function above, has among the pixels of a
 * sample of component @c. */
RefCover ref_cover_sample (
    const RefCover *pixels, const RefPicture *picture, int c, int x, int y);

/* The share that @filtered has in a sample of the result, if @share of it is
 * filtered: that itself, but for colour, which is weighted by alpha. */
double ref_mix_weight (const RefPicture *in, const RefPicture *filtered,
    double share, int c, int x, int y);

G_END_DECLS
