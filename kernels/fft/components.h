/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plane as the components that are transformed one by one. A launch takes
 * those that share taps: all, or in packed 4:2:2 those of one parity. */

#pragma once

#include "common/lanes.h"
#include "fft/params.h"

typedef GstClconvFftParams Fft;
typedef GstClconvFftTables Tables;
typedef GstClconvFftSpan Span;

#define FFT_ARGS \
  __global const uchar *restrict src, __global uchar *restrict dst, \
      __global const Tables *restrict tables, \
      __global float *restrict spectrum, __global float *restrict scratch, \
      const Params params, const Fft fft

/* These want @p and @f in scope. */
#define STEP (TWO_STEPS ? STEP_OF (f->parity) : STEP_EVEN)
#define N_COMPONENTS (TWO_STEPS ? STEP / 2 : STEP)
#define LANE_OF(component) \
  (TWO_STEPS ? f->parity + 2 * (component) : (component))
#define WIDTH (STEP == MIN_STEP ? p->width : (p->width + 1) / 2)

/* The window, in a component's samples. */
#define LEFT ((p->x0 + STEP - 1) / STEP)
#define RIGHT (p->x1 / STEP)

#define MAY_WEIGH (!TWO_STEPS && STEP_EVEN % 2 == 0)
#define WEIGHTED (MAY_WEIGH && p->weights)
#define ALPHA_LANE (p->weights == WEIGHTS_FIRST ? 0 : STEP_EVEN - 1)

/* An index that is not constant would move the parameters to slow memory. */
#define OF_LANE(table, lane) \
  ((lane) < 2 ? ((lane) == 0 ? p->table[0] : p->table[1]) \
              : ((lane) == 2 ? p->table[2] : p->table[3]))

/* Taken from each sample, as the error follows their size. Weighted ones are
 * left alone, so that what is clear adds no error. */
#define MIDDLE (WEIGHTED ? 0.0f : (float) (p->mask / 2 + 1))

#define SOURCE_ROW(y) \
  ((__global const Sample *) (src + (p->src_offset + (y) *p->src_pitch)))
#define TARGET_ROW(y) \
  ((__global Sample *) (dst + (p->dst_offset + (y) *p->dst_pitch)))
#define BITS(samples) (SAMPLE_SIZE == 1 ? (samples) : (samples) &p->mask)

INLINE __global const Span *
spans_of_row (__global const Tables *tables, int row)
{
  return (__global const Span *) (tables + 1) + tables->first_span[row];
}
