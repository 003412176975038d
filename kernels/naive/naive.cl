/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Convolution from global memory, four samples to a work-item. It takes any
 * kernel on any device, and so also stands in while a faster program builds. */

#include "common/quads.h"

/* One running sum of many taps loses too much at 16 bits. */
#define BLOCK 64

/* The four samples from @x, each moved @shift places along its component. */
INLINE float4
load (__global const uchar *src, int x, int shift, int y, const Params *p)
{
  return unpack_weighted (
      gather (src, x + shift * STEP_EVEN, x + shift * STEP_ODD, y, p), p);
}

INLINE void
store (__global const uchar *src, __global uchar *dst, float4 sum, int x, int y,
    const Params *p)
{
  __global uchar *to =
      dst + (p->dst_offset + y * p->dst_pitch + x * SAMPLE_SIZE);
  Quad source = ALIGNED
      ? *(__global const Quad *) source_row (src + x * SAMPLE_SIZE, y, p)
      : gather (src, x, x, y, p);
  Quad result = finish (sum, source, x, p);

  if (ALIGNED)
    *(__global Quad *) to = result;
  for (int i = 0; !ALIGNED && i < min (4, p->x1 - x); i++)
    ((__global Sample *) to)[i] = result >> 8 * SAMPLE_SIZE * i;
}

/* What the addition rounds away starts the next block. */
INLINE void
end_block (float4 *total, float4 *sum)
{
  float4 before = *total;

  *total += *sum;
  *sum -= *total - before;
}

__kernel void
naive_full (CONVOLUTION_ARGS)
{
  const Params *p = &params;
  int x = p->x0 + 4 * get_global_id (0), y = p->y0 + get_global_id (1);
  float4 total = 0.0f, sum = 0.0f, second = 0.0f;

  if (x >= p->x1)
    return;

  for (int j = 0; j < p->taps_y; j++) {
    for (int i = 0; i < p->taps_x; i++) {
      float4 in = load (src, x, i - p->anchor_x, y + j - p->anchor_y, p);

      sum += TAP_QUAD (taps[j * p->taps_x + i]) * in;
      if (p->gradient)
        second += TAP_QUAD (taps[p->second_taps + j * p->taps_x + i]) * in;
      if (i % BLOCK == BLOCK - 1 || i == p->taps_x - 1)
        end_block (&total, &sum);
    }
  }
  if (p->gradient)
    total = sqrt (total * total + second * second);
  store (src, dst, total, x, y, p);
}

__kernel void
naive_down (CONVOLUTION_ARGS)
{
  const Params *p = &params;
  int column = get_global_id (0), row = get_global_id (1);
  float4 total = 0.0f;

  if (4 * column >= p->scratch_pitch)
    return;

  for (int block = 0; block < p->taps_y; block += BLOCK) {
    float4 sum = 0.0f;

    for (int j = block; j < min (block + BLOCK, p->taps_y); j++)
      sum += TAP_QUAD (taps[p->second_taps + j]) *
          load (src, p->scratch_x + 4 * column, 0,
              p->y0 + row + j - p->anchor_y, p);
    total += sum;
  }
  scratch[row * (p->scratch_pitch / 4) + column] = total;
}

__kernel void
naive_across (CONVOLUTION_ARGS)
{
  const Params *p = &params;
  int x = p->x0 + 4 * get_global_id (0), y = p->y0 + get_global_id (1);
  float4 total = 0.0f;

  if (x >= p->x1)
    return;

  for (int block = 0; block < p->taps_x; block += BLOCK) {
    float4 sum = 0.0f;

    for (int i = block; i < min (block + BLOCK, p->taps_x); i++)
      sum += TAP_QUAD (taps[i]) *
          gather_scratch (scratch, x + (i - p->anchor_x) * STEP_EVEN,
              x + (i - p->anchor_x) * STEP_ODD, y, p);
    total += sum;
  }
  store (src, dst, total, x, y, p);
}
