/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Matrices that are spread over the 32 seats of a warp, and their product:
 * NVIDIA's mma.m16n8k16, with halves in and floats out. Seat 4 g + t holds
 *
 *    Left, 16 x 16           Right, 16 x 8        Sums, 16 x 8
 *
 *          2t    2t+8               g                  2t  2t+1
 *    g   [ .x  |  .z  ]      2t   [ .x ]         g   [ .x   .y ]
 *    g+8 [ .y  |  .w  ]      2t+8 [ .y ]         g+8 [ .z   .w ]
 *
 * where a word is two halves, of k and k + 1. A value that one half cannot hold
 * is the sum of two limbs.
 *
 * PTX  0 for the twin in plain OpenCL C, with which any device can test the
 *      layouts. There one work-item fills all the seats. */

#pragma once

#include "common/quads.h"
#include "mma/params.h"

#if PTX
#define SEATS 1
#define SEAT(s) ((int) (get_local_id (0) % WARP))
#define UNROLL _Pragma ("unroll")
#else
#define SEATS WARP
#define SEAT(s) (s)
#define UNROLL _Pragma ("unroll 1")
#endif

#define WARP_ITEMS (WARP / SEATS)
#define FOR_EACH(i, count) \
  UNROLL \
  for (int i = 0; i < (count); i++)

typedef struct {
  uint4 limbs[2][SEATS];
} Left;

typedef struct {
  uint2 limbs[2][SEATS];
} Right;

typedef struct {
  float4 of[SEATS];
} Sums;

#if PTX

INLINE void
add_limb_product (float4 *sums, const uint4 *left, const uint2 *right)
{
  float x = sums->x, y = sums->y, z = sums->z, w = sums->w;

  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
      : "r"(left->x), "r"(left->y), "r"(left->z), "r"(left->w), "r"(right->x),
      "r"(right->y));
  *sums = (float4) (x, y, z, w);
}

INLINE uint
to_halves (float2 values)
{
  uint word;

  asm("cvt.rn.f16x2.f32 %0, %1, %2;"
      : "=r"(word)
      : "f"(values.y), "f"(values.x));
  return word;
}

INLINE float2
from_halves (uint word)
{
  float x, y;

  asm("{ .reg .f16 x, y; mov.b32 {x, y}, %2;"
      "cvt.f32.f16 %0, x; cvt.f32.f16 %1, y; }"
      : "=f"(x), "=f"(y)
      : "r"(word));
  return (float2) (x, y);
}

/* @a times @b plus @c, for both halves of a word. */
INLINE uint
fma_halves (uint a, uint b, uint c)
{
  uint word;

  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(word) : "r"(a), "r"(b), "r"(c));
  return word;
}

/* The word of the seat whose g differs from this one's in the last bit. */
INLINE uint
from_neighbour (const uint *words, int s)
{
  uint word;

  asm volatile("shfl.sync.bfly.b32 %0, %1, 4, 31, -1;"
               : "=r"(word)
               : "r"(*words));
  return word;
}

/* Whether any seat's word is not 0. */
INLINE bool
any_seat (const uint *words)
{
  uint found;

  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
               "vote.sync.any.pred p, p, -1; selp.u32 %0, 1, 0, p; }"
               : "=r"(found)
               : "r"(*words)
               : "memory");
  return found;
}

/* @value, but so that nothing that was worked out from it is kept for reuse. */
INLINE int
afresh (int value)
{
  asm volatile("" : "+r"(value));
  return value;
}

/* Byte n of the result is the byte of @low and @high that digit n of @picks
 * names. */
INLINE uint
pick_bytes (uint low, uint high, uint picks)
{
  uint word;

  asm("prmt.b32 %0, %1, %2, %3;"
      : "=r"(word)
      : "r"(low), "r"(high), "r"(picks));
  return word;
}

#else

static __attribute__ ((noinline)) void
add_limb_product (float4 *sums, const uint4 *left, const uint2 *right)
{
  float8 rows[WARP];
  float4 columns[WARP];

  FOR_EACH (s, WARP) {
    rows[s] = vload_half8 (s, (const half *) left);
    columns[s] = vload_half4 (s, (const half *) right);
  }
  FOR_EACH (i, 4 * WARP) {
    int s = i / 4, t = i % 4;
    float8 row = rows[s / 4 * 4 + t];
    float4 first = columns[s % 4 * 8 + t], second = columns[s % 4 * 8 + 4 + t];

    sums[s] += (float4) (dot (row.s0145, first), dot (row.s0145, second),
        dot (row.s2367, first), dot (row.s2367, second));
  }
}

static __attribute__ ((noinline)) uint
to_halves (float2 values)
{
  uint word;

  vstore_half2_rte (values, 0, (half *) &word);
  return word;
}

static __attribute__ ((noinline)) float2
from_halves (uint word)
{
  return vload_half2 (0, (const half *) &word);
}

INLINE uint
fma_halves (uint a, uint b, uint c)
{
  return to_halves (from_halves (a) * from_halves (b) + from_halves (c));
}

INLINE uint
from_neighbour (const uint *words, int s)
{
  return words[s ^ 4];
}

INLINE bool
any_seat (const uint *words)
{
  uint found = 0;

  FOR_EACH (s, SEATS)
    found |= words[s];
  return found;
}

INLINE int
afresh (int value)
{
  return value;
}

INLINE uint
pick_bytes (uint low, uint high, uint picks)
{
  ulong both = upsample (high, low);

  return as_uint (convert_uchar4 ((ulong4) both >>
      convert_ulong4 (8 * ((uint4) picks >> (uint4) (0, 4, 8, 12) & 7))));
}

#endif

/* The product of two second limbs is too small to count. */
INLINE void
add_product (Sums *sums, const Left *left, int left_limbs, const Right *right,
    int right_limbs)
{
  if (left_limbs == 2)
    add_limb_product (sums->of, left->limbs[1], right->limbs[0]);
  if (right_limbs == 2)
    add_limb_product (sums->of, left->limbs[0], right->limbs[1]);
  add_limb_product (sums->of, left->limbs[0], right->limbs[0]);
}

INLINE void
start_sums (Sums *sums, float value)
{
  FOR_EACH (s, SEATS)
    sums->of[s] = value;
}

/* The words of the first and of the second limb. */
INLINE uint2
to_limbs (float2 values)
{
  uint first = to_halves (values);

  return (uint2) (first, to_halves (values - from_halves (first)));
}
