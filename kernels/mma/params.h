/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The mma method's own arguments, which the host includes too. */

#pragma once

#include "common/params.h"

/* Items in a warp, and the samples of a row that a warp writes. */
#define WARP 32
#define WARP_SAMPLES 32

/* Side by side in a group. */
#define WARPS 4

/* The side of a matrix of taps. */
#define SIDE 16

#define MAX_PIECES 6

/* Under alpha weights, a colour c is read as (c - 128) alpha / 64, and alpha as
 * 2 alpha. Centred like that, one half holds it to a 16th of a code. */
#define ALPHA_UNIT 2
#define COLOUR_CENTRE 128

/* One window of one plane. The names mean what they do in GstClconvParams. */
typedef struct {
  unsigned src_offset, src_pitch, dst_offset, dst_pitch;
  unsigned short width, rows;
  unsigned short column, columns; /* of WARP_SAMPLES */
  unsigned short y0, y1;
  unsigned char table; /* which of the four */
  unsigned char step;  /* samples from one to its component's next */
  unsigned char steps_x,
      reach_y; /* of a full matrix, which may be below the program's */
} GstClconvMmaPiece;

/* A launch's rows of groups take the pieces one after another. */
typedef struct {
  GstClconvMmaPiece pieces[MAX_PIECES];
  unsigned short first_rows[MAX_PIECES];
  int border;
} GstClconvMmaParams;

/* A plane's table starts with this; its matrices are at TABLE_HEADER bytes. */
#define TABLE_HEADER 256

typedef struct {
  GstClconvParams lanes;          /* with gains that undo the taps' scale */
  float across_start, down_start; /* of the sums, to centre what lies between */
} GstClconvMmaHeader;
