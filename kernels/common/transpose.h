/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transposing 16 vectors of 16 floats. */

#pragma once

#include "common/vectors.h"

#ifdef __clang__
#define SHUFFLE(a, b, order) __builtin_shufflevector (a, b, order)
#else
#define SHUFFLE(a, b, order) shuffle2 (a, b, (uint16) (order))
#endif

/* Floats within each quarter of two vectors, and whole quarters. These are the
 * shuffles that processors do best. */
#define EVEN_FLOATS 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30
#define ODD_FLOATS 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29, 31
#define EVEN_QUARTERS 0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27
#define ODD_QUARTERS 4, 5, 6, 7, 12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31

/* Of each two vectors @apart apart, one gets the even units and one the odd. */
INLINE void
deal (float16 *vectors, int apart)
{
  UNROLL
  for (int i = 0; i < 16; i++) {
    if (i & apart)
      continue;

    float16 a = vectors[i], b = vectors[i + apart];

    vectors[i] =
        apart < 4 ? SHUFFLE (a, b, EVEN_FLOATS) : SHUFFLE (a, b, EVEN_QUARTERS);
    vectors[i + apart] =
        apart < 4 ? SHUFFLE (a, b, ODD_FLOATS) : SHUFFLE (a, b, ODD_QUARTERS);
  }
}

INLINE void
transpose (float16 *vectors)
{
  UNROLL
  for (int round = 0; round < 4; round++)
    deal (vectors, 1 << round);
}
