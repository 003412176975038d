/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table that the kernels of regions work from. The host includes this too.
 *
 *   | head | patches | cells | entries |
 *              ^         |     ^  |
 *              |         +-----+  |   a cell names a stretch of entries,
 *              +------------------+   and each entry a patch
 */

#pragma once

/* Pixels; a multiple of every subsampling, on interleaved fields too. */
#define CELL_SIDE 32

/* Steps of Newton's method that find a distance from an ellipse with half axes
 * @a and @b to a tenth of a 12-bit code. */
#define NEWTON_STEPS(a, b) \
  ((a) == (b) ? 0 : (int) (1.25f * fabs (log2 ((a) / (b))) + 1.5f))

/* An ROI or a mask. Those of one layer show the same filtered picture. */
typedef struct {
  int x0, y0, x1, y1;
  int layer;
  int mask_width, mask_height; /* 0 for an ROI */
  unsigned mask_offset;
} GstClconvPatch;

typedef struct {
  unsigned short x, y; /* in cells */
  int solid;           /* its one patch covers all of it */
  int first_entry, n_entries;
} GstClconvCell;

/* Which pixels the samples along a row serve. */
#define PATTERN_SINGLES 0 /* 0 1 2 3 */
#define PATTERN_DOUBLES 1 /* 0 0 1 1; but 01 in a lane of subsampled chroma */
#define PATTERN_TRIPLES 2 /* 0 0 0 1 */
#define PATTERN_QUADS 3   /* 0 0 0 0 */
#define PATTERN_HALVES 4  /* 01 23 45 67 */
#define PATTERN_PAIRS 5   /* 01 01 23 23 */
#define PATTERN_OTHER 6

typedef struct {
  int samples, rows;
  int cell_samples, cell_rows;
  int pattern;
  int lanes, unit_pixels;      /* a unit is one round of the lanes */
  unsigned lane_x, lane_width; /* a byte each: the pixels of the unit served */
  int sub_y;
} GstClconvPlaneShape;

/* The frame's planes come first. */
#define SHAPE_OF_PIXELS 4
#define SHAPE_OF_CHROMA 5

typedef struct {
  GstClconvPlaneShape shapes[6];
  int width, height;
  int row_step, first_row; /* the frame's rows that the buffer holds */
  int interleaved;
  int shift, peak;
  int alpha_plane, alpha_lane; /* -1 unless colour is weighted by alpha */
  int ellipses, feather, outside;
  unsigned cells, entries; /* bytes from the table's start */
} GstClconvTableHead;

/* One launch of blend. Bytes, by plane. */
typedef struct {
  unsigned over_offsets[4], over_pitches[4], dst_offsets[4], dst_pitches[4];
  int first_plane, end_plane;
  int first_layer, end_layer;
  unsigned layer_size; /* from one layer's picture to the next */
} GstClconvBlendParams;
