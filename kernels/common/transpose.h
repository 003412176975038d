/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transposing 16 vectors of 16 floats. */

#pragma once

#include "common/vectors.h"

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector (a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) shuffle2 (a, b, (uint16) (__VA_ARGS__))
#endif

/* The same four places in each quarter, and four whole quarters. These are the
 * shuffles that processors do best. */
#define PLACES(a, b, c, d, at) at + a, at + b, at + c, at + d
#define IN_QUARTERS(...) \
  PLACES (__VA_ARGS__, 0), PLACES (__VA_ARGS__, 4), PLACES (__VA_ARGS__, 8), \
      PLACES (__VA_ARGS__, 12)
#define QUARTERS(a, b, c, d) \
  PLACES (0, 1, 2, 3, 4 * a), PLACES (0, 1, 2, 3, 4 * b), \
      PLACES (0, 1, 2, 3, 4 * c), PLACES (0, 1, 2, 3, 4 * d)

/* Of each two vectors @apart apart, one gets the even units and one the odd. */
INLINE void
deal (float16 *vectors, int apart)
{
  UNROLL
  for (int i = 0; i < 16; i++) {
    if (i & apart)
      continue;

    float16 a = vectors[i], b = vectors[i + apart];

    vectors[i] = apart < 4 ? SHUFFLE (a, b, IN_QUARTERS (0, 2, 16, 18))
                           : SHUFFLE (a, b, QUARTERS (0, 2, 4, 6));
    vectors[i + apart] = apart < 4 ? SHUFFLE (a, b, IN_QUARTERS (1, 3, 17, 19))
                                   : SHUFFLE (a, b, QUARTERS (1, 3, 5, 7));
  }
}

INLINE void
transpose (float16 *vectors)
{
  UNROLL
  for (int round = 0; round < 4; round++)
    deal (vectors, 1 << round);
}
