/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a warp reads the tile and writes its results. It takes 32 samples of a
 * row as two blocks of 16:
 *
 *    odd steps    0 0 0 0 ... 1 1 1 1 ...    the first and the last 16
 *    even steps   0 1 0 1 0 1 0 1 0 1 ...    even and odd samples, which never
 *                                            meet, so bands are half as wide
 *
 * Seat 4 g + t gets the sums of elements 2 g and 2 g + 1 of a block.
 *
 * PLAIN  the parameter of that name, fixed at build time */

#pragma once

#include "mma/tile.h"

/* The next matrix of taps from @from, which moves on. */
INLINE void
read_matrix (Left *matrix, __global const uint4 **from)
{
  FOR_EACH (limb, LIMBS) {
    FOR_EACH (s, SEATS)
      matrix->limbs[limb][s] = (*from)[SEAT (s)];
    *from += WARP;
  }
}

/* The bits of some halves, and words of two. */
#define HALF_64TH 0x2400u
#define HALF_1 0x3c00u
#define HALF_2 0x4000u
#define HALF_1024 0x6400u
#define HALF_MINUS_16 0xcc00u
#define HALF_MINUS_1024 0xe400u
#define HALF_MINUS_1152 0xe480u
#define HALVES(low, high) ((low) | (high) << 16)
#define BOTH(bits) HALVES (bits, bits)

#define ALPHA_BYTE (WEIGHTS == WEIGHTS_FIRST ? 0xffu : 0xff000000u)

/* A pixel's even and odd samples, weighted as params.h says. */
INLINE uint2
weigh_pixel (uint pixel)
{
  const uint first = WEIGHTS == WEIGHTS_FIRST, bytes = HALF_1024 >> 8;

  /* With these high bytes, a byte is the half 1024 + byte. */
  uint even = pick_bytes (pixel, bytes, 0x4240);
  uint odd = pick_bytes (pixel, bytes, 0x4341);
  uint alpha = pick_bytes (pixel, bytes, first ? 0x4040 : 0x4343);

  /* One word has two colours, and the other a colour and the alpha. */
#define MIXED(colour, other) \
  (first ? HALVES (other, colour) : HALVES (colour, other))
  uint colours =
      fma_halves (first ? odd : even, BOTH (HALF_1), BOTH (HALF_MINUS_1152));
  uint mixed = fma_halves (first ? even : odd, BOTH (HALF_1),
      MIXED (HALF_MINUS_1152, HALF_MINUS_1024));

  colours = fma_halves (
      colours, fma_halves (alpha, BOTH (HALF_64TH), BOTH (HALF_MINUS_16)), 0);
  mixed = fma_halves (mixed,
      fma_halves (alpha, MIXED (HALF_64TH, 0), MIXED (HALF_MINUS_16, HALF_2)),
      0);
  return first ? (uint2) (mixed, colours) : (uint2) (colours, mixed);
}

/* The even samples of @quad in .x, and the odd ones in .y. Integers below 2048
 * are halves as they stand, in units of 2^-24. */
INLINE uint2
quad_to_halves (Quad quad, const Params *p)
{
#if WEIGHTS
  return weigh_pixel (p->weights ? quad : quad | ALPHA_BYTE);
#elif SAMPLE_SIZE == 1
  return (uint2) (quad & 0x00ff00ff, pick_bytes (quad, 0, 0x4341));
#else
  uint2 words = (as_uint2 (quad) & BOTH (p->mask)) >> p->shift;

  return (uint2) (pick_bytes (words.x, words.y, 0x5410),
      pick_bytes (words.x, words.y, 0x7632));
#endif
}

/* What step @k of a band multiplies in each block, where step 0 is at @corner.
 * Seat 4 g + t reads quad t of 16 samples in row g; the host orders the taps to
 * match. */
INLINE void
read_blocks (Right *blocks, __local const Quad *corner, int k, const Params *p)
{
  FOR_EACH (s, SEATS) {
    __local const Quad *from = corner + SEAT (s) / 4 * ROW_START (ROW_STRIDE) +
        SEAT (s) % 4 + 4 * (k << SPLIT);
    uint4 words =
        (uint4) (quad_to_halves (from[0], p), quad_to_halves (from[4], p));

    blocks[0].limbs[0][s] = SPLIT ? words.even : words.lo;
    blocks[1].limbs[0][s] = SPLIT ? words.odd : words.hi;
  }
}

/* With odd steps a seat has two pairs of samples, one of each block. Neighbours
 * trade pairs, so that each has a whole quad; a second trade undoes it. */
INLINE void
trade_pairs (Quad *quads)
{
  uint offers[SEATS];

  FOR_EACH (s, SEATS)
    offers[s] =
        SAMPLE_SIZE == 1 || SEAT (s) & 4 ? quads[s] : (ulong) quads[s] >> 32;
  FOR_EACH (s, SEATS) {
    uint theirs = from_neighbour (offers, s);

#if SAMPLE_SIZE == 1
    quads[s] = pick_bytes (quads[s], theirs, SEAT (s) & 4 ? 0x3276 : 0x5410);
#else
    quads[s] =
        as_ulong (SEAT (s) & 4 ? (uint2) (theirs, as_uint2 (quads[s]).y)
                               : (uint2) (as_uint2 (quads[s]).x, theirs));
#endif
  }
}

/* Where the quad that a seat writes lies among its warp's samples. */
INLINE int
quad_place (int seat)
{
  return SPLIT ? seat / 4 * 4 : seat / 8 * 4 + (seat & 4) * 4;
}

/* A half cannot hold CLEAR_WEIGHT. So a warp notes the pixels that have no
 * alpha within reach, in a bit each of @clear. If there are any, it goes round
 * again with the weights off, and writes only those. */
#define ROUNDS (WEIGHTS ? 2 : 1)

/* Returns whether @round is needed. */
INLINE bool
start_round (int round, uint *clear, Part *part, Params *p)
{
  p->weights = round == 0 ? WEIGHTS : WEIGHTS_NONE;
  if (round == 0) {
    FOR_EACH (s, SEATS)
      clear[s] = 0;
    return true;
  }
  part->top = afresh (part->top);
  return any_seat (clear);
}

/* Writes the two @blocks of sums, whose first row is @row of the group's. That
 * row's source lies @reach further down the tile. */
INLINE void
write_blocks (__global uchar *dst, const Sums *blocks, __local const Quad *tile,
    int row, int reach, uint *clear, const Part *part, const Params *p)
{
  FOR_EACH (n, 2) {
    Quad quads[SEATS];
    uint bit = 1u << (2 * (ROW_STRIDE == 1 ? row / 8 : row) + n);

    FOR_EACH (s, PLAIN ? 0 : SEATS) {
      uint y = row + (SEAT (s) % 4 * 2 + n) * ROW_STRIDE + reach;

      quads[s] =
          tile[ROW_START (y) + (MARGIN + part->x + quad_place (SEAT (s))) / 4];
    }
    if (!PLAIN && !SPLIT)
      trade_pairs (quads);
    FOR_EACH (s, SEATS) {
      float4 sum = n ? (float4) (blocks[0].of[s].odd, blocks[1].of[s].odd)
                     : (float4) (blocks[0].of[s].even, blocks[1].of[s].even);

      if (SPLIT)
        sum = sum.xzyw;

      /* Takes the colours' centring away. */
      if (WEIGHTS == WEIGHTS_FIRST)
        sum.yzw = (sum.yzw + sum.x) * COLOUR_CENTRE;
      if (WEIGHTS == WEIGHTS_LAST)
        sum.xyz = (sum.xyz + sum.w) * COLOUR_CENTRE;
      quads[s] =
          PLAIN ? finish_plain (sum, 0, p) : finish (sum, quads[s], 0, p);
      if (WEIGHTS && !p->weights)
        quads[s] &= ~ALPHA_BYTE;
      else if (WEIGHTS && (WEIGHTS == WEIGHTS_FIRST ? sum.x : sum.w) == 0.0f)
        clear[s] |= bit;
    }
    if (!SPLIT)
      trade_pairs (quads);
    FOR_EACH (s, SEATS) {
      int x = part->left + part->x + quad_place (SEAT (s));
      int y = part->top + row + (SEAT (s) % 4 * 2 + n) * ROW_STRIDE;

      if (x < part->samples && y < part->piece.y1 &&
          (!WEIGHTS || p->weights || clear[s] & bit))
        *(__global Quad *) (dst +
            (part->piece.dst_offset + y * part->piece.dst_pitch +
                x * SAMPLE_SIZE)) = quads[s];
    }
  }
}
