/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixelate method's own arguments, which the host includes too. A unit is
 * one round of a plane's lanes. */

#pragma once

/* The most that an item of tiled.cl sums or paints along one axis. */
#define PIXELATE_PIECE 8

typedef struct {
  unsigned char lanes;
  unsigned char luma_lane; /* of packed 4:2:2, and then 2 more; otherwise 4 */
  unsigned char keeps;     /* some lane is copied */
  unsigned short cell_x, cell_y; /* a cell's units and rows */
  unsigned short left, top;      /* the first cell that the window meets */
  unsigned short columns, rows;  /* how many it meets */

  /* For tiled.cl: a cell's parts before and after a round of sums, and the
   * offsets in the scratch of those. */
  unsigned short from_x, from_y, to_x, to_y;
  unsigned from, to; /* in float4s */
} GstClconvPixelateParams;
