/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A full 2D kernel of few taps, whose time goes into moving samples. The tile
 * keeps them as they are stored, and each item converts its own.
 *
 * GRADIENT  two kernels are summed, and the output is their length */

#include "tiled/raw.h"

/* Converts a run and its margins, of which @from is the first quad. */
INLINE void
unpack_line (float *line, __local const Quad *from, const Params *p)
{
  Quad quads[LINE_QUADS];

  UNROLL
  for (int i = 0; i < MARGIN; i++) {
    quads[i] = from[i];
    quads[LINE_QUADS - 1 - i] = from[LINE_QUADS - 1 - i];
  }
  UNROLL
  for (int i = MARGIN; i < MARGIN + RUN / 4; i += WIDE_QUADS) {
    Wide wide = *(__local const Wide *) &from[i];

    quads[i] = wide.s0;
    quads[i + 1] = wide.s1;
#if WIDE_QUADS == 4
    quads[i + 2] = wide.s2;
    quads[i + 3] = wide.s3;
#endif
  }
  UNROLL
  for (int i = 0; i < LINE_QUADS; i++)
    set_quad (line, i, unpack_weighted (quads[i], p));
}

TILED_KERNEL
tiled_small (CONVOLUTION_ARGS)
{
  __local Quad raw[RAW_SIZE] __attribute__ ((aligned (16)));
  const Params *p = &params;
  int left = p->x0 + get_group_id (0) * TILE_WIDTH;
  int top = p->y0 + get_group_id (1) * TILE_ROWS;
  int2 run = locate (get_local_id (0), RUNS, 1) * (int2) (RUN, ITEM_ROWS);
  float sums[ITEM_ROWS][RUN] = { 0 }, seconds[ITEM_ROWS][RUN] = { 0 };

  load_tile (
      raw, src, left - 4 * MARGIN, left - 4 * MARGIN, top - TAPS_Y / 2, p);
  barrier (CLK_LOCAL_MEM_FENCE);

  UNROLL
  for (int y = 0; y < ITEM_ROWS + TAPS_Y - 1; y++) {
    float line[4 * LINE_QUADS];
    int done = y - (TAPS_Y - 1);

    unpack_line (line, raw + RAW_AT (run.x / 4, run.y + y), p);
    UNROLL
    for (int row = 0; row < ITEM_ROWS; row++) {
      if (row < done || row > y)
        continue;
      filter_across (sums[row], line, taps + (y - row) * TAP_PITCH);
      if (GRADIENT)
        filter_across (
            seconds[row], line, taps + (TAPS_Y + y - row) * TAP_PITCH);
    }
    if (done < 0)
      continue;

    UNROLL
    for (int i = 0; i < RUN * GRADIENT; i++)
      sums[done][i] = sqrt (
          sums[done][i] * sums[done][i] + seconds[done][i] * seconds[done][i]);
    store_run (src, dst, sums[done], left + run.x, top + run.y + done, p);
  }
}
