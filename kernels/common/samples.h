/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Samples and borders.
 *
 * SAMPLE_SIZE  bytes to a sample */

#pragma once

#include "common/params.h"

#define INLINE static inline __attribute__ ((always_inline))

#if SAMPLE_SIZE == 1
typedef uchar Sample;
#else
typedef ushort Sample;
#endif

/* Adding it rounds a small float and leaves the integer in the low bits. */
#define ROUNDER 0x1p23f

/* The index in 0..size-1 that stands for @index, or -1 for black. */
INLINE int
map_index (int index, int size, int border)
{
  if ((uint) index < (uint) size)
    return index;
  if (border == BORDER_BLACK)
    return -1;
  if (border == BORDER_REPLICATE)
    return index < 0 ? 0 : size - 1;

  int repeats_edge = border == BORDER_REFLECT;
  int period =
      border == BORDER_WRAP ? size : max (2 * (size - 1 + repeats_edge), 1);

  if (index < -period || index >= period)
    index %= period;
  if (index < 0)
    index += period;
  return index < size ? index : period - index - repeats_edge;
}

#define CHANNEL_AT(type, buffer, channel, x, y) \
  (*(__global type *) ((buffer) + \
      ((channel).offset + (y) * (channel).pitch + (x) * (channel).step)))
