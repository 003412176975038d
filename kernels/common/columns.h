/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reading down a column of quads that lies within the picture's width. */

#pragma once

#include "common/quads.h"

/* Loads COLUMN_ROWS quads at @x from row @top. No branch stands between the
 * loads, so they overlap. */
INLINE void
load_rows (
    Quad *quads, __global const uchar *src, int x, int top, const Params *p)
{
  __global const uchar *column = src + x * SAMPLE_SIZE;
  int rows[COLUMN_ROWS];

  if (top >= 0 && top + COLUMN_ROWS <= p->rows) {
#pragma unroll
    for (int i = 0; i < COLUMN_ROWS; i++)
      quads[i] = *(__global const Quad *) source_row (column, top + i, p);
    return;
  }

#pragma unroll
  for (int i = 0; i < COLUMN_ROWS; i++)
    rows[i] = map_index (top + i, p->rows, p->border);
#pragma unroll
  for (int i = 0; i < COLUMN_ROWS; i++)
    quads[i] = rows[i] < 0
        ? PACK (LANES (uint4, p->black, x))
        : *(__global const Quad *) source_row (column, rows[i], p);
}
