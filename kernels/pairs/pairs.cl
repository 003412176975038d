/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where alpha has a plane of its own, a colour component is paired with it,
 * blurred like a packed format, and taken out again. */

#include "common/samples.h"
#include "pairs/params.h"

__kernel void
pair (__global const uchar *colour, __global const uchar *alpha,
    __global uchar *pairs, const GstClconvPairParams p)
{
  int x = p.x0 + get_global_id (0), y = p.y0 + get_global_id (1);
  uint weight = 0;

  if (x >= p.x1)
    return;

  for (int j = 0; j < p.sub_y; j++) {
    for (int i = 0; i < p.sub_x; i++)
      weight += (CHANNEL_AT (const Sample, alpha, p.alpha,
                     min (x * p.sub_x + i, p.alpha.width - 1),
                     min (y * p.sub_y + j, p.alpha.height - 1)) &
                    p.mask) >>
          p.shift;
  }
  CHANNEL_AT (ushort2, pairs, p.pairs, x, y) = convert_ushort2 (
      (uint2) ((CHANNEL_AT (const Sample, colour, p.colour, x, y) & p.mask) >>
              p.shift,
          (weight + p.alpha_divisor - 1) / p.alpha_divisor));
}

__kernel void
unpair (__global uchar *colour, __global const uchar *alpha,
    __global const uchar *pairs, const GstClconvPairParams p)
{
  int x = p.x0 + get_global_id (0), y = p.y0 + get_global_id (1);

  if (x < p.x1)
    CHANNEL_AT (Sample, colour, p.colour, x, y) =
        CHANNEL_AT (const ushort, pairs, p.pairs, x, y) << p.shift;
}
