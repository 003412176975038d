/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A separable filter as two banded matrix products. A warp walks down its 32
 * samples, 16 rows at a time:
 *
 *     band across      samples         sums across     band down
 *    [\\\\\\      ]    [ 8 rows ]     [ the last ]    [\\  ]
 *    [   \\\\\\   ] x  [        ] ->  [ rows, as ]  x [ \\ ]  ->  8 rows
 *    [      \\\\\\]    [        ]     [ halves   ]    [  \\]
 *
 * Two Sums side by side lie in the seats just as a Left does, so nothing moves
 * between the products. */

#define ROW_STRIDE 1

#include "mma/blocks.h"

/* 16 rows from @corner, filtered across: a Left for each block. */
INLINE void
filter_across (Left *rows, __local const Quad *corner, const Left *band,
    float start, const Params *p)
{
  Sums sums[2][2];

  FOR_EACH (n, 2) {
    FOR_EACH (b, 2)
      start_sums (&sums[b][n], start);
    FOR_EACH (k, STEPS_X) {
      Right blocks[2];

      read_blocks (blocks, corner + ROW_START (8 * n), k, p);
      FOR_EACH (b, 2)
        add_product (
            &sums[b][n], &band[k * BANDS + b % BANDS], LIMBS, &blocks[b], 1);
    }
  }
  FOR_EACH (b, 2) {
    FOR_EACH (s, SEATS) {
      float4 upper = sums[b][0].of[s], lower = sums[b][1].of[s];
      uint8 words = (uint8) (to_limbs (upper.lo), to_limbs (upper.hi),
          to_limbs (lower.lo), to_limbs (lower.hi));

      rows[b].limbs[0][s] = words.even;
      rows[b].limbs[1][s] = words.odd;
    }
  }
}

/* Half @n of 16 rows, from the ring of @rows whose oldest is @oldest. Each
 * matrix of @band holds two Rights. */
INLINE void
filter_down (Sums *sums, Left (*rows)[2], int oldest, const Left *band, int n,
    float start)
{
  FOR_EACH (b, 2)
    start_sums (&sums[b], start);
  FOR_EACH (k, STEPS_Y) {
    Right taps;

    FOR_EACH (limb, LIMBS) {
      FOR_EACH (s, SEATS)
        taps.limbs[limb][s] =
            n ? band[k].limbs[limb][s].hi : band[k].limbs[limb][s].lo;
    }
    FOR_EACH (b, 2)
      add_product (
          &sums[b], &rows[(oldest + k) % STEPS_Y][b], LIMBS, &taps, LIMBS);
  }
}

MMA_KERNEL
mma_separable (MMA_ARGS)
{
  DECLARE_TILE (tile);
  Part part = find_part (src, dst, table0, table1, table2, table3, all);
  __global const uint4 *next = part.matrices;
  Left across[STEPS_X * BANDS], down[STEPS_Y], rows[STEPS_Y][2];

  start_tile (tile, src, REACH (STEPS_Y), &part);

  Params lanes = part.header->lanes;
  const float across_start = part.header->across_start;
  const float down_start = part.header->down_start;

  FOR_EACH (i, STEPS_X * BANDS)
    read_matrix (&across[i], &next);
  FOR_EACH (i, STEPS_Y)
    read_matrix (&down[i], &next);
  finish_tile ();
  if (part.left + part.x >= part.right)
    return;

  __local const Quad *corner =
      tile + (MARGIN - REACH_ACROSS (STEPS_X) + part.x) / 4;
  uint clear[SEATS];

  FOR_EACH (round, ROUNDS) {
    if (!start_round (round, clear, &part, &lanes))
      return;

    /* Unrolled whole: as a loop, NVIDIA's compiler makes it half as slow again.
     */
    FOR_EACH (step, INPUT_ROWS / SIDE) {
      int row = (step - STEPS_Y + 1) * SIDE;

      if (!PTX && part.top + row >= part.piece.y1)
        break;
      filter_across (rows[step % STEPS_Y], corner + ROW_START (step * SIDE),
          across, across_start, &lanes);
      FOR_EACH (n, row < 0 ? 0 : 2) {
        Sums sums[2];

        filter_down (sums, rows, step + 1, down, n, down_start);
        write_blocks (dst, sums, tile, row + 8 * n, REACH (STEPS_Y), clear,
            &part, &lanes);
      }
    }
  }
}
