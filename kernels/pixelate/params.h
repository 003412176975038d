/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixelate method's own arguments, which the host includes too. A unit is
 * one round of a plane's lanes. */

#pragma once

/* In tiled.cl: the units and rows of a piece, the pieces along a part's side,
 * and the pieces that a group takes. */
#define PIXELATE_PIECE 8
#define PIXELATE_PART 16
#define PIXELATE_GROUP (PIXELATE_PART * PIXELATE_PART)

typedef struct {
  unsigned char lanes;
  unsigned char luma_lane; /* of packed 4:2:2, and then 2 more; otherwise 4 */
  unsigned char keeps;     /* some lane is copied */
  unsigned short cell_x, cell_y; /* a cell's units and rows */
  unsigned short left, top;      /* the first cell that the window meets */
  unsigned short columns, rows;  /* how many it meets */

  /* For tiled.cl. */
  unsigned char pieces_x, pieces_y; /* in a part */
  unsigned char parts_x, parts_y;   /* in a cell */
  unsigned short group_parts;       /* that a group sums, side by side */
  unsigned short paint_rows;        /* of an item */
  unsigned own, own_size; /* the groups' places in the scratch, in float4s */
} GstClconvPixelateParams;
