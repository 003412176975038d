/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where a component's weight is not beside it, the two are paired in 16 bits
 * each, blurred like a packed format with alpha, and taken apart again. The
 * weight is the alpha under the sample, its coverage, or their product.
 *
 * ALIGNED  1: an item takes one run, and 0: a whole row of any alignment */

#include "common/vectors.h"
#include "pairs/params.h"

#if SAMPLE_SIZE == 1
typedef uchar8 Run;
#define TO_RUN(values) CONVERT (values, uchar8)
#else
typedef ushort8 Run;
#define TO_RUN(values) CONVERT (values, ushort8)
#endif

#if ALIGNED
#define LOAD_RUN(from) (*(__global const Run *) (from))
#define STORE_RUN(run, to) (*(__global Run *) (to) = (run))
#elif defined(HAS_LOOSE_VECTORS)
typedef Run __attribute__ ((aligned (SAMPLE_SIZE))) LooseRun;
#define LOAD_RUN(from) (*(__global const LooseRun *) (from))
#define STORE_RUN(run, to) (*(__global LooseRun *) (to) = (run))
#else
#define LOAD_RUN(from) vload8 (0, from)
#define STORE_RUN(run, to) vstore8 (run, 0, to)
#endif

#define FOR_EACH_RUN(x) \
  NO_UNROLL for (int x = p.x0 + PAIRS_RUN * get_global_id (0); x < p.x1; \
                 x = ALIGNED ? p.x1 : x + PAIRS_RUN)

/* Samples @x, @x + @stride, ... of row @y. The last one repeats. */
INLINE uint8
load_run (__global const uchar *buffer, GstClconvChannel channel, int x,
    int stride, int y)
{
  __global const Sample *from =
      &CHANNEL_AT (const Sample, buffer, channel, 0, y);
  int step = channel.step / SAMPLE_SIZE, last = channel.width - 1;

  if (step * stride == 1 && x + PAIRS_RUN - 1 <= last)
    return CONVERT (LOAD_RUN (from + x), uint8);
  if (!ALIGNED && step * stride == 2 && x + stride * PAIRS_RUN <= last)
    return CONVERT (LOAD_SAMPLES (from + x * step).even, uint8);

#define AT(i) from[min (x + i * stride, last) * step]
  return (
      uint8) (AT (0), AT (1), AT (2), AT (3), AT (4), AT (5), AT (6), AT (7));
}

/* Never rounded down to 0, here or with the coverage. */
INLINE uint8
load_alpha (__global const uchar *alpha, int x, int y, GstClconvPairParams p)
{
  uint8 sums = 0;

  NO_UNROLL
  for (int j = 0; j < p.sub_y; j++) {
    NO_UNROLL
    for (int i = 0; i < p.sub_x; i++)
      sums += (load_run (alpha, p.alpha, x * p.sub_x + i, p.sub_x,
                   min (y * p.sub_y + j, p.alpha.height - 1)) &
                  p.mask) >>
          p.shift;
  }
  return (sums * p.alpha_factor + (1u << p.alpha_shift) - 1) >> p.alpha_shift;
}

__kernel void
pair (__global const uchar *restrict colour,
    __global const uchar *restrict alpha,
    __global const uchar *restrict coverage, __global uchar *restrict pairs,
    const GstClconvPairParams p)
{
  int y = p.y0 + get_global_id (1);

  FOR_EACH_RUN (x)
  {
    uint8 values = (load_run (colour, p.colour, x, 1, y) & p.mask) >> p.shift;
    uint8 weights = p.alpha.width ? load_alpha (alpha, x, y, p) : 0;

    if (p.coverage.width) {
      uint8 shares = CONVERT (
          CHANNEL_AT (const ushort8, coverage, p.coverage, x, y), uint8);

      /* With no alpha, a sample of no weight has no use. Methods skip zeros. */
      if (p.alpha.width) {
        weights = (weights * shares + USHRT_MAX - 1) / USHRT_MAX;
      } else {
        weights = shares;
        values = shares == 0 ? 0 : values;
      }
    }
    CHANNEL_AT (uint8, pairs, p.pairs, x, y) =
        values << p.spare_bits | weights << 16;
  }
}

__kernel void
unpair (__global uchar *restrict colour, __global const uchar *alpha,
    __global const uchar *coverage, __global const uchar *restrict pairs,
    const GstClconvPairParams p)
{
  int y = p.y0 + get_global_id (1), step = p.colour.step / SAMPLE_SIZE;

  FOR_EACH_RUN (x)
  {
    uint8 values = CHANNEL_AT (const uint8, pairs, p.pairs, x, y) & USHRT_MAX;
    __global Sample *to = &CHANNEL_AT (Sample, colour, p.colour, x, y);

    values = (values + (1u << p.spare_bits >> 1)) >> p.spare_bits << p.shift;
    values = values < p.mask ? values : p.mask;
    if (step == 1 && x + PAIRS_RUN <= p.x1) {
      STORE_RUN (TO_RUN (values), to);
      continue;
    }

#define PUT(i) \
  if (x + i < p.x1) \
  to[i * step] = values.s##i
    PUT (0);
    PUT (1);
    PUT (2);
    PUT (3);
    PUT (4);
    PUT (5);
    PUT (6);
    PUT (7);
  }
}
