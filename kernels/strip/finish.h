/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From the sums of strip.cl to samples. */

#pragma once

#include "strip/strip.h"

/* A row of the source and of the target, from sample x. */
typedef struct {
  __global const Sample *source;
  __global Sample *target;
  int x;
} Output;

INLINE Output
output_at (__global const uchar *src, __global uchar *dst, int x, int y,
    const Params *p)
{
  Output out = {
    (__global const Sample *) (src + (p->src_offset + y * p->src_pitch)) + x,
    (__global Sample *) (dst + (p->dst_offset + y * p->dst_pitch)) + x,
    x,
  };

  return out;
}

/* Rounds and clamps code values. */
INLINE Samples
to_samples (float16 values, const Params *p)
{
  values = values > 0.0f ? values : 0.0f;
  values = values < p->peak ? values : p->peak;

  uint16 codes = as_uint16 (values + ROUNDER);

  return TO_SAMPLES (SAMPLE_SIZE == 1 ? codes : codes << p->shift);
}

#if defined(__has_builtin) && defined(__AVX2__) && SAMPLE_SIZE == 1
#if __has_builtin(__builtin_ia32_minps256) && \
    __has_builtin(__builtin_ia32_cvtps2dq256) && \
    __has_builtin(__builtin_ia32_packssdw256) && \
    __has_builtin(__builtin_ia32_packuswb256)
#define HAS_PACKS
#endif
#endif

#ifdef HAS_PACKS
/* Saturating packs do in three instructions what Clang otherwise does in seven,
 * which is a tenth of the time of a 5-tap blur. */
typedef int8 __attribute__ ((aligned (1))) LooseInts;

INLINE int8
round_to_ints (float8 values)
{
  return __builtin_ia32_cvtps2dq256 (
      __builtin_ia32_minps256 (values, (float8) 255));
}

INLINE short16
round_to_shorts (float16 values)
{
  return __builtin_ia32_packssdw256 (
      round_to_ints (values.lo), round_to_ints (values.hi));
}

/* Writes 32 samples at @i where the lanes are direct, from sums with bias. */
INLINE void
write_pair (const Output *out, int i, float16 first, float16 second,
    const Lanes *lanes, const Params *p)
{
  /* Each pack interleaves the halves of its operands. */
  int8 quads =
      __builtin_astype (__builtin_ia32_packuswb256 (
                            round_to_shorts (first), round_to_shorts (second)),
          int8)
          .s04152637;

  if (STEP_EVEN > 1 && lanes->keeps) {
    int8 keep = (int8) (as_int4 (LANES_AT (out->x + i)->keep),
        as_int4 (LANES_AT (out->x + i + 16)->keep));

    quads = (quads & ~keep) |
        (*(__global const LooseInts *) (out->source + i) & keep);
  }
  *(__global LooseInts *) (out->target + i) = quads;
}
#else
INLINE void
write_pair (const Output *out, int i, float16 first, float16 second,
    const Lanes *lanes, const Params *p)
{
  float scale = SAMPLE_SIZE == 1 ? 1.0f : 1.0f / (1 << p->shift);

  UNROLL
  for (int at = i; at < i + 32; at += 16) {
    Samples samples = to_samples ((at == i ? first : second) * scale, p);
    Samples keep = LANES_AT (out->x + at)->keep;

    if (lanes->keeps)
      samples = (samples & ~keep) | (LOAD_SAMPLES (out->source + at) & keep);
    STORE_SAMPLES (samples, out->target + at);
  }
}
#endif

/* Loads 16 samples, of which only @count may exist. */
INLINE Samples
load_part (__global const Sample *from, int count)
{
  if (count >= 16)
    return LOAD_SAMPLES (from);

  Sample part[16] __attribute__ ((aligned (32))) = { 0 };

  NO_UNROLL
  for (int i = 0; i < count; i++)
    part[i] = from[i];
  return *(Samples *) part;
}

INLINE void
store_part (Samples samples, __global Sample *to, int count)
{
  if (count >= 16) {
    STORE_SAMPLES (samples, to);
    return;
  }

  Sample part[16] __attribute__ ((aligned (32)));

  *(Samples *) part = samples;
  NO_UNROLL
  for (int i = 0; i < count; i++)
    to[i] = part[i];
}

/* Writes the samples from @first to @end from their sums, for any lanes. */
INLINE void
write_vectors (const Output *out, __global const float *sums, int first,
    int end, const Lanes *lanes, const Params *p)
{
  for (int i = first; i < end; i += 16) {
    const Lanes *own = LANES_AT (out->x + i);
    float16 sum = *(__global const float16 *) (sums + i);
    Samples source = load_part (out->source + i, end - i);
    float16 values = own->bias +
        own->magnitude * as_float16 (as_int16 (sum) & INT_MAX) +
        own->centre * to_floats (source, p) + own->gain * sum;

    store_part ((to_samples (values, p) & ~own->keep) | (source & own->keep),
        out->target + i, end - i);
  }
}

/* The same from the start, but quicker where the lanes are direct. */
INLINE void
write_line (const Output *out, __global const float *sums, int end,
    const Lanes *lanes, const Params *p)
{
  int i = 0;

  for (; lanes->direct && i + 32 <= end; i += 32) {
    __global const float16 *pair = (__global const float16 *) (sums + i);

    write_pair (out, i, pair[0] + LANES_AT (out->x + i)->stored_bias,
        pair[1] + LANES_AT (out->x + i + 16)->stored_bias, lanes, p);
  }
  write_vectors (out, sums, i, end, lanes, p);
}

/* Divides colour by the blurred alpha. */
INLINE void
unweight_line (__global float *sums, int end, int weights)
{
  for (int i = 0; i < end; i += 16) {
    __global float16 *sum = (__global float16 *) (sums + i);

    *sum /= weights_of_vector (*sum, weights);
  }
}

/* Writes @end samples from @sums, which it may change. */
INLINE void
finish_line (const Output *out, __global float *sums, int end,
    const Lanes *lanes, const Params *p)
{
  if (HAS_WEIGHTS (p) && p->weights == WEIGHTS_FIRST)
    unweight_line (sums, end, WEIGHTS_FIRST);
  else if (HAS_WEIGHTS (p))
    unweight_line (sums, end, WEIGHTS_LATER);
  write_line (out, sums, end, lanes, p);
}
