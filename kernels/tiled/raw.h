/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A tile of samples as they are stored. Its rows hold whole wide words, an odd
 * number of them. */

#pragma once

#include "tiled/tile.h"

#define RAW_MARGIN ((MARGIN + WIDE_QUADS - 1) / WIDE_QUADS * WIDE_QUADS)
#define RAW_PITCH ((TILE_WIDTH / 4 + 2 * RAW_MARGIN) | WIDE_QUADS)
#define RAW_AT(column, row) ((row) *RAW_PITCH + RAW_MARGIN - MARGIN + (column))
#define RAW_SIZE (INPUT_ROWS * RAW_PITCH)

typedef Quad Tile;
#define ROW_BUNCH 1

INLINE void
put_quad (__local Tile *raw, int column, int row, Quad quad, const Params *p)
{
  raw[RAW_AT (column, row)] = quad;
}

INLINE void
put_wide (__local Tile *raw, int column, int row, Wide wide, const Params *p)
{
  *(__local Wide *) &raw[RAW_AT (column, row)] = wide;
}

#include "tiled/load.h"
