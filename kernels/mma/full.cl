/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A full matrix of taps as one banded product for each of its rows. A warp's
 * tile is 8 runs of ROW_STRIDE rows, and a Right takes one row of each run:
 *
 *    row j of the taps     samples               sums
 *    [\\\\\\      ]        [ row r + j    ]      [ row r        ]
 *    [   \\\\\\   ]   x    [ of each of   ]  ->  [ of each of   ]
 *    [      \\\\\\]        [ the 8 runs   ]      [ the 8 runs   ]
 *
 * So a matrix that is read once serves every r, and a row of samples every j.
 */

#define ROW_STRIDE (TILE_ROWS / 8)

#include "mma/blocks.h"

/* Adds step @k of the bands of all @taps_y rows. @band is the first row's
 * matrix, and becomes the next step's. */
INLINE void
add_step (Sums (*sums)[2], __local const Quad *corner, int k, int taps_y,
    Left *band, __global const uint4 **next, const Params *p)
{
  Right ring[ROW_STRIDE][2];

  FOR_EACH (r, ROW_STRIDE - 1)
    read_blocks (ring[r], corner + ROW_START (r), k, p);

#pragma unroll 1
  for (; taps_y > 0; taps_y -= ROW_STRIDE, corner += ROW_START (ROW_STRIDE)) {
    FOR_EACH (j, ROW_STRIDE) {
      int last = j + ROW_STRIDE - 1;
      Left now[BANDS];

      if (j >= taps_y)
        break;
      FOR_EACH (i, BANDS) {
        now[i] = band[i];
        read_matrix (&band[i], next);
      }
      read_blocks (ring[last % ROW_STRIDE], corner + ROW_START (last), k, p);
      FOR_EACH (r, ROW_STRIDE) {
        FOR_EACH (b, 2)
          add_product (&sums[r][b], &now[b % BANDS], LIMBS,
              &ring[(j + r) % ROW_STRIDE][b], 1);
      }
    }
  }
}

MMA_KERNEL
mma_full (MMA_ARGS)
{
  DECLARE_TILE (tile);
  Part part = find_part (src, dst, table0, table1, table2, table3, all);
  const int steps = part.piece.steps_x, reach = part.piece.reach_y;
  __global const uint4 *next = part.matrices;
  Sums sums[ROW_STRIDE][2];
  Left band[BANDS];

  start_tile (tile, src, reach, &part);

  Params lanes = part.header->lanes;

  FOR_EACH (i, BANDS)
    read_matrix (&band[i], &next);
  finish_tile ();
  if (part.left + part.x >= part.right)
    return;

  __local const Quad *corner =
      tile + (MARGIN - REACH_ACROSS (steps) + part.x) / 4;
  uint clear[SEATS];

  FOR_EACH (round, ROUNDS) {
    if (!start_round (round, clear, &part, &lanes))
      return;
    if (round > 0) {
      next = part.matrices;
      FOR_EACH (i, BANDS)
        read_matrix (&band[i], &next);
    }
    FOR_EACH (r, ROW_STRIDE) {
      FOR_EACH (b, 2)
        start_sums (&sums[r][b], 0.0f);
    }
#pragma unroll 1
    for (int k = 0; k < steps; k++)
      add_step (sums, corner, k, 2 * reach + 1, band, &next, &lanes);
    FOR_EACH (r, ROW_STRIDE)
      write_blocks (dst, sums[r], tile, r, reach, clear, &part, &lanes);
  }
}
