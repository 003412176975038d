/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sum of each row and each column of luma. A work-group adds up a tile in
 * local memory, an item taking a stack of vectors at a time:
 *
 *   +----+----+----+----+
 *   |item|item|item|item| -> CROP_STACK rows' sums
 *   +----+----+----+----+
 *   |item|item|item|item| ->
 *   +----+----+----+----+
 *     v    v    v    v
 *     16 columns' sums
 */

#pragma once

#include "stats/survey_common.h"

INLINE void
add_to_columns (__local uint *columns, uint16 v)
{
#if STRIP
  __local uint16 *all = (__local uint16 *) columns;

  *all += v;
#else
  uint lanes[16];

  vstore16 (v, 0, lanes);
  UNROLL
  for (uint i = 0; i < 16; i++)
    atomic_add (&columns[i], lanes[i]);
#endif
}

INLINE void
add_to_result (__global uint *to, __local const uint *from, uint count)
{
  for (uint i = get_local_id (0); i < count; i += get_local_size (0))
    atomic_add (&to[i], from[i]);
}

/* The result is a word for each column, and then for each row. @tile is in
 * vectors and rows, and @sums has a word for each of its columns and rows. The
 * groups lie along y and z as the tiles do along x and y. */
__kernel void
measure_crop (MEASURE_ARGUMENTS, __local uint16 *sums, uint2 tile)
{
  __global const Samples *current = HISTORY (current);
  Plane luma = survey->planes[survey->luma];
  uint item = get_local_id (0), items = get_local_size (0);
  uint left = get_group_id (1) * tile.x, top = get_group_id (2) * tile.y;
  uint width = min (tile.x, luma.pitch - left);
  uint height = min (tile.y, luma.height - top);
  __local uint *columns = (__local uint *) sums, *rows = columns + 16 * width;

  for (uint i = item; i < 16 * width + height; i += items)
    columns[i] = 0;
  SYNC ();

  for (uint i = item; i < (height + CROP_STACK - 1) / CROP_STACK * width;
       i += items) {
    uint x = i % width, first = i / width * CROP_STACK;
    Samples stack[CROP_STACK];
    uint16 down = 0;

    /* All loads come first, so that they wait together. */
    UNROLL
    for (uint k = 0; k < CROP_STACK; k++) {
      stack[k] = load_vector (
          find_row (current, luma, top + min (first + k, height - 1)) + left +
          x);
    }
    UNROLL
    for (uint k = 0; k < CROP_STACK; k++) {
      if (first + k < height) {
        uint16 v = CONVERT (stack[k], uint16);

        down += v;
        ADD_LOCAL (&rows[first + k], sum_lanes (v));
      }
    }
    add_to_columns (columns + 16 * x, down);
  }
  SYNC ();

  add_to_result (RESULT (uint) + 16 * left, columns,
      min (16 * width, luma.width - 16 * left));
  add_to_result (RESULT (uint) + luma.width + top, rows, height);
}
