/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Short Gaussians and boxes on 8-bit samples for CPUs, in 16-bit fixed point:
 * twice as many to a register as floats, and one product for two taps.
 *
 * Each lone work-item takes some rows. It sums a row down from the source into
 * a line, in 256ths of a code, and the line across into the target. Its scratch
 * holds the line, and then where each sample of the line's borders comes from.
 */

#include "fixed/params.h"
#include "strip/finish.h"

#define VECTORS (FIXED_RUN / 16)

typedef GstClconvFixedAxis Axis;
typedef GstClconvFixedParams Own;

#define WIDEN(values) CONVERT (values, uint16)
#define MEAN(a, b) CONVERT ((WIDEN (a) + WIDEN (b) + 1) >> 1, ushort16)

#ifdef HAS_PACKS
/* Left to itself, Clang widens the taps ahead of the loops, which halves the
 * speed, and narrows each vector on its own. */
#define HIGH_PRODUCT(a, b) \
  as_ushort16 (__builtin_ia32_pmulhuw256 (as_short16 (a), as_short16 (b)))

INLINE int8
narrow (ushort16 first, ushort16 second)
{
  return __builtin_astype (
      __builtin_ia32_packuswb256 (as_short16 (first), as_short16 (second)),
      int8)
      .s01452367;
}
#define LOAD_PAIR(from) (*(__global const LooseInts *) (from))
#define STORE_PAIR(pair, to) (*(__global LooseInts *) (to) = (pair))
#else
#define HIGH_PRODUCT(a, b) CONVERT (WIDEN (a) * WIDEN (b) >> 16, ushort16)

INLINE int8
narrow (ushort16 first, ushort16 second)
{
  return (int8) (as_int4 (TO_SAMPLES (first)), as_int4 (TO_SAMPLES (second)));
}
#define LOAD_PAIR(from) \
  ((int8) (as_int4 (LOAD_SAMPLES (from)), as_int4 (LOAD_SAMPLES ((from) + 16))))
#define STORE_PAIR(pair, to) \
  (STORE_SAMPLES (as_uchar16 ((pair).lo), to), \
      STORE_SAMPLES (as_uchar16 ((pair).hi), (to) + 16))
#endif

INLINE ushort16
load_codes (__global const uchar *from)
{
  return CONVERT (LOAD_SAMPLES (from), ushort16);
}

/* @rows has the offsets of those from @reach above to @reach below. */
INLINE void
sum_run_down (__global ushort *restrict to, __global const uchar *from,
    const uint *rows, int reach, __global const Axis *axis)
{
  ushort16 sums[VECTORS];

  UNROLL
  for (int v = 0; v < VECTORS; v++) {
    ushort16 centre = load_codes (from + rows[reach] + 16 * v) << (ushort) 8;

    sums[v] = HIGH_PRODUCT (centre, LOAD_WORDS (axis->taps[0]));
  }
  for (int k = 1; k <= reach; k++) {
    UNROLL
    for (int v = 0; v < VECTORS; v++) {
      ushort16 pair = load_codes (from + rows[reach - k] + 16 * v) +
          load_codes (from + rows[reach + k] + 16 * v);

      sums[v] += HIGH_PRODUCT (pair << (ushort) 7, LOAD_WORDS (axis->taps[k]));
    }
  }
  UNROLL
  for (int v = 0; v < VECTORS; v++)
    STORE_WORDS (sums[v], to + 16 * v);
}

/* The same for one sample of a row that is shorter than a run. */
INLINE ushort
sum_one_down (__global const uchar *from, const uint *rows, int reach,
    __global const Axis *axis)
{
  uint sum = 0;

  NO_UNROLL
  for (int k = 0; k <= reach; k++)
    sum +=
        (from[rows[reach - k]] + from[rows[reach + k]]) * axis->taps[k][0] >> 9;
  return sum;
}

INLINE void
sum_down (__global ushort *restrict line, __global const uchar *src,
    const uint *rows, int reach, __global const Axis *axis, Own own, uint pitch)
{
  for (int x = own.from; x < own.to; x += FIXED_RUN) {
    /* The last run overlaps the one before. */
    int start = x < own.to - FIXED_RUN ? x : own.to - FIXED_RUN;

    PREFETCH (src + rows[2 * reach] + pitch + x);
    sum_run_down (line + start, src + start, rows, reach, axis);
  }
}

/* Sixteen values from @from, each moved @shift places along its component. */
INLINE ushort16
load_moved (__global const ushort *from, int shift)
{
  ushort16 values = LOAD_WORDS (from + shift * STEP_EVEN);

  if (TWO_STEPS)
    values.odd = LOAD_WORDS (from + shift * STEP_ODD).odd;
  return values;
}

INLINE void
sum_run_across (ushort16 *codes, __global const ushort *from, int reach,
    __global const Axis *axis)
{
  ushort16 sums[VECTORS];

  UNROLL
  for (int v = 0; v < VECTORS; v++)
    sums[v] = LOAD_WORDS (axis->start) +
        HIGH_PRODUCT (LOAD_WORDS (from + 16 * v), LOAD_WORDS (axis->taps[0]));
  for (int k = 1; k <= reach; k++) {
    UNROLL
    for (int v = 0; v < VECTORS; v++) {
      ushort16 pair =
          MEAN (load_moved (from + 16 * v, -k), load_moved (from + 16 * v, k));

      sums[v] += HIGH_PRODUCT (pair, LOAD_WORDS (axis->taps[k]));
    }
  }
  UNROLL
  for (int v = 0; v < VECTORS; v++)
    codes[v] = sums[v] >> (ushort) 8;
}

/* Writes the whole runs of @width samples. */
INLINE void
sum_across (Output out, __global const ushort *restrict line, int width,
    int reach, __global const Axis *restrict axis, const Lanes *lanes,
    uint pitch)
{
  bool keeps = STEP_EVEN > 1 && lanes->keeps;

  for (int i = 0; i + FIXED_RUN <= width; i += FIXED_RUN) {
    ushort16 codes[VECTORS];

    PREFETCH (out.target + pitch + i);
    sum_run_across (codes, line + i, reach, axis);
    UNROLL
    for (int v = 0; v < VECTORS; v += 2) {
      int at = i + 16 * v;
      int8 pair = narrow (codes[v], codes[v + 1]);

      if (keeps) {
        int8 keep = (int8) (as_int4 (LANES_AT (out.x + at)->keep),
            as_int4 (LANES_AT (out.x + at + 16)->keep));

        pair = (pair & ~keep) | (LOAD_PAIR (out.source + at) & keep);
      }
      STORE_PAIR (pair, out.target + at);
    }
  }
}

/* Writes the rest. */
INLINE void
sum_rest_across (Output out, __global const ushort *line, int width, int reach,
    __global const Axis *axis, const Lanes *lanes)
{
  int first = width / FIXED_RUN * FIXED_RUN;
  ushort16 codes[VECTORS];

  if (first < width)
    sum_run_across (codes, line + first, reach, axis);
  NO_UNROLL
  for (int i = first; i < width; i += 16) {
    Samples keep = LANES_AT (out.x + i)->keep;

    store_part ((TO_SAMPLES (codes[(i - first) / 16]) & ~keep) |
            (load_part (out.source + i, width - i) & keep),
        out.target + i, width - i);
  }
}

/* Loops over a few taps are quicker unrolled. */
#define FOR_REACH(value, call) \
  do { \
    if (value == 1) { \
      const int reach = 1; \
      call; \
    } else if (value == 2) { \
      const int reach = 2; \
      call; \
    } else { \
      const int reach = value; \
      call; \
    } \
  } while (0)

__kernel __attribute__ ((vec_type_hint (ushort16))) void
fixed (CONVOLUTION_ARGS, const Own own)
{
  const Params *p = &params;
  __global const GstClconvFixedTable *table =
      (__global const GstClconvFixedTable *) taps;
  __global ushort *line = (__global ushort *) scratch +
      3 * own.line_length * get_global_id (0) - own.line_x;
  __global int *map =
      (__global int *) (line + own.line_x + own.line_length) - own.line_x;
  int height = p->y1 - p->y0, width = p->x1 - p->x0;
  int top = p->y0 + height * get_global_id (0) / get_global_size (0);
  int bottom = p->y0 + height * (get_global_id (0) + 1) / get_global_size (0);

  /* What the taps reach beyond the picture. */
  int left = p->x0 - p->anchor_x * MAX_STEP;
  int edge = p->width * MIN_STEP, right = p->x1 + p->anchor_x * MAX_STEP;
  Lanes lanes[PHASES];

  init_lanes (lanes, p);
  NO_UNROLL
  for (int x = left; x < 0; x++)
    map[x] = clamp (map_sample (x, p), own.from, own.to - 1);
  NO_UNROLL
  for (int x = edge; x < right; x++)
    map[x] = clamp (map_sample (x, p), own.from, own.to - 1);

  for (int y = top; y < bottom; y++) {
    Output out = output_at (src, dst, p->x0, y, p);
    uint rows[2 * FIXED_MAX_REACH + 1];

    NO_UNROLL
    for (int j = 0; j <= 2 * p->anchor_y; j++)
      rows[j] = p->src_offset +
          map_index (y - p->anchor_y + j, p->rows, p->border) * p->src_pitch;

    if (own.to >= FIXED_RUN)
      FOR_REACH (p->anchor_y,
          sum_down (line, src, rows, reach, &table->down, own, p->src_pitch));
    NO_UNROLL
    for (int x = own.from; x < own.to && own.to < FIXED_RUN; x++)
      line[x] = sum_one_down (src + x, rows, p->anchor_y, &table->down);

    NO_UNROLL
    for (int x = left; x < 0; x++)
      line[x] = line[map[x]];
    NO_UNROLL
    for (int x = edge; x < right; x++)
      line[x] = line[map[x]];

    FOR_REACH (p->anchor_x,
        sum_across (out, line + p->x0, width, reach, &table->across, lanes,
            p->dst_pitch));
    sum_rest_across (
        out, line + p->x0, width, p->anchor_x, &table->across, lanes);
  }
}
