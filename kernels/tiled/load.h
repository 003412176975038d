/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loads a tile: in wide words where it lies within the picture's columns, and
 * sample by sample where it does not.
 *
 * Includers first define Tile; put_quad() and put_wide(), which get a column of
 * quads and a row of the tile; and ROW_BUNCH, for locate(). */

#pragma once

#include "tiled/tile.h"

/* A chunk may begin anywhere in a wide word. */
#define WIDE_MARGIN ((MARGIN + WIDE_QUADS - 1) / WIDE_QUADS)
#define WIDES \
  (CHUNKED ? (TILE_QUADS + 2 * WIDE_QUADS - 2) / WIDE_QUADS \
           : TILE_WIDTH / WIDE_SAMPLES + 2 * WIDE_MARGIN)

/* An item keeps to one column, and the group takes STEP_ROWS rows at a time. */
#define ITEMS_ACROSS (WIDES * ROW_BUNCH)
#define STEP_ROWS \
  (GROUP > ITEMS_ACROSS ? GROUP / ITEMS_ACROSS * ROW_BUNCH : ROW_BUNCH)
#define STEPS ((INPUT_ROWS + STEP_ROWS - 1) / STEP_ROWS)

#define BLACK_QUAD(i) PACK (LANES (uint4, p->black, x + 4 * i))

/* Loads every STEP_ROWS-th row of a column from @first_row. No branch stands
 * between the loads, so they overlap. */
INLINE void
load_column (Wide *wides, __global const uchar *src, int x, int top,
    int first_row, const Params *p)
{
  __global const uchar *column = src + x * SAMPLE_SIZE;
  int rows[STEPS];

  if (top >= 0 && top + STEPS * STEP_ROWS <= p->rows) {
    UNROLL
    for (int i = 0; i < STEPS; i++) {
      if (first_row + i * STEP_ROWS < INPUT_ROWS)
        wides[i] = *(__global const Wide *) source_row (
            column, top + first_row + i * STEP_ROWS, p);
    }
    return;
  }

  UNROLL
  for (int i = 0; i < STEPS; i++)
    rows[i] = map_index (top + first_row + i * STEP_ROWS, p->rows, p->border);
  UNROLL
  for (int i = 0; i < STEPS; i++)
    wides[i] = rows[i] < 0
        ? MAP_WIDE (BLACK_QUAD)
        : *(__global const Wide *) source_row (column, rows[i], p);
}

INLINE void
load_inside (__local Tile *tile, __global const uchar *src, int left, int top,
    int end, const Params *p)
{
  int skew = CHUNKED ? left & (WIDE_SAMPLES - 1)
                     : WIDE_MARGIN * WIDE_SAMPLES - 4 * MARGIN;

  SHARE_OUT (item, WIDES * STEP_ROWS) {
    int2 at = locate (item, WIDES, ROW_BUNCH);
    int x = left - skew + at.x * WIDE_SAMPLES;
    Wide wides[STEPS];

    if ((uint) x >= (uint) end)
      continue;
    load_column (wides, src, x, top, at.y, p);
    UNROLL
    for (int i = 0; i < STEPS; i++) {
      if (at.y + i * STEP_ROWS < INPUT_ROWS)
        put_wide (tile, at.x * WIDE_QUADS - skew / 4, at.y + i * STEP_ROWS,
            wides[i], p);
    }
  }
}

/* Fills the tile from row @top, with even samples from @even and odd ones from
 * @odd, both multiples of 4. Barriers are the caller's. */
INLINE void
load_tile (__local Tile *tile, __global const uchar *src, int even, int odd,
    int top, const Params *p)
{
  int end = CHUNKED && TWO_STEPS
      ? 0
      : p->width * MIN_STEP / WIDE_SAMPLES * WIDE_SAMPLES;

  load_inside (tile, src, even, top, end, p);
  if (even >= 0 && even + 4 * TILE_QUADS <= end)
    return;

  Border border = find_border (even, end, p);

  SHARE_OUT (i, border.columns * INPUT_ROWS) {
    int column = border_column (border, i / INPUT_ROWS), row = i % INPUT_ROWS;

    put_quad (tile, column, row,
        gather (src, even + 4 * column, odd + 4 * column, top + row, p), p);
  }
}
