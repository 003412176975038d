/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Short Gaussians and boxes on 8-bit samples for CPUs, in 256ths of a code:
 * twice as many to a register as floats, and one product for two taps.
 *
 * Each lone work-item takes some rows. It sums a row down from the source into
 * a line, and the line across into the target. Two samples are read and written
 * as one word, so the line keeps even and odd ones apart, and nothing is ever
 * shuffled:
 *
 *   source   down        line        across   target
 *   eoeoeo  ------>  eee ... ooo ...  ----->  eoeoeo */

#include "common/lanes.h"
#include "fixed/params.h"
#include "fixed/words.h"

/* Of each parity, in a run. */
#define VECTORS (FIXED_RUN / 2 / WORDS)

#define BYTE ((ushort) 8)

typedef GstClconvFixedAxis Axis;
typedef GstClconvFixedTable Table;
typedef GstClconvFixedParams Own;

/* Loops over a few taps are quicker unrolled. */
#define FOR_REACH(value, call) \
  if (value == 1) { \
    const int reach = 1; \
    call; \
  } else if (value == 2) { \
    const int reach = 2; \
    call; \
  } else { \
    const int reach = value; \
    call; \
  }

/* Sample @x of a line whose odd samples lie @apart after the even ones. */
INLINE __global ushort *
line_at (__global ushort *line, int apart, int x)
{
  return line + (x >> 1) + (x & 1) * apart;
}

INLINE void
prefetch_run (__global const uchar *run)
{
  UNROLL
  for (int i = 0; i < FIXED_RUN; i += CACHE_LINE)
    PREFETCH (run + i);
}

/* @rows has the offsets of those from @reach above to @reach below. */
INLINE void
sum_run_down (__global ushort *to_even, __global ushort *to_odd,
    __global const uchar *from, const uint *rows, int reach,
    __global const Axis *axis)
{
  Words even[VECTORS], both[VECTORS];

  UNROLL
  for (int v = 0; v < VECTORS; v++) {
    Words centre = LOAD_WORDS (from + rows[reach] + 2 * WORDS * v);

    even[v] = HIGH_PRODUCT (centre << BYTE, LOAD_WORDS (axis->taps[0]));
    both[v] = HIGH_PRODUCT (centre, LOAD_WORDS (axis->taps[0]));
  }
  for (int k = 1; k <= reach; k++) {
    Words tap = LOAD_WORDS (axis->taps[k]);

    UNROLL
    for (int v = 0; v < VECTORS; v++) {
      Words above = LOAD_WORDS (from + rows[reach - k] + 2 * WORDS * v);
      Words below = LOAD_WORDS (from + rows[reach + k] + 2 * WORDS * v);

      even[v] += HIGH_PRODUCT (MEAN (above << BYTE, below << BYTE), tap);
      both[v] += HIGH_PRODUCT (MEAN (above, below), tap);
    }
  }

  /* A whole word is its odd sample and a 256th of its even one. */
  UNROLL
  for (int v = 0; v < VECTORS; v++) {
    Words excess = even[v] >> BYTE;

    STORE_WORDS (even[v], to_even + WORDS * v);
    STORE_WORDS (
        both[v] > excess ? both[v] - excess : (Words) 0, to_odd + WORDS * v);
  }
}

/* Where the run that is due at @x begins. The last overlaps the one before. */
INLINE int
place_run (int x, int to)
{
  return x < to - FIXED_RUN ? x : to - FIXED_RUN;
}

INLINE void
sum_runs_down (__global ushort *line, int apart, __global const uchar *src,
    const uint *rows, int reach, __global const Axis *axis, int from, int to,
    uint pitch)
{
  for (int x = from; x < to;) {
    x = place_run (x, to);

    __global ushort *first = line_at (line, apart, x);
    __global ushort *second = line_at (line, apart, x + 1);

    NO_UNROLL
    for (long i = 0; x + FIXED_RUN <= to; x += FIXED_RUN, i += FIXED_RUN / 2) {
      prefetch_run (src + rows[2 * reach] + pitch + x);
      sum_run_down (first + i, second + i, src + x, rows, reach, axis);
    }
  }
}

SHARED void
sum_down (__global ushort *restrict line, int apart,
    __global const uchar *restrict src, const uint *restrict rows,
    __global const Axis *restrict axis, const Own *restrict own,
    const Params *restrict p)
{
  if (own->to >= FIXED_RUN) {
    FOR_REACH (p->anchor_y,
        sum_runs_down (line, apart, src, rows, reach, axis, own->from, own->to,
            p->src_pitch));
    return;
  }

  /* The row is shorter than a run. */
  NO_UNROLL
  for (int x = own->from; x < own->to; x++) {
    const uint *centre = rows + p->anchor_y;
    uint sum = 0;

    NO_UNROLL
    for (int k = 0; k <= p->anchor_y; k++)
      sum += (src[centre[-k] + x] + src[centre[k] + x]) * axis->taps[k][0] >> 9;
    *line_at (line, apart, x) = sum;
  }
}

/* Vector @v of the samples @shift after a run's first, and of every second one
 * from there. @first and @second point at the first two. */
#define LOAD_SHIFTED(shift) \
  LOAD_WORDS (((shift) &1 ? second : first) + ((shift) >> 1) + WORDS * v)

INLINE void
sum_run_across (Words *words, __global const ushort *first,
    __global const ushort *second, int reach, __global const Table *table)
{
  Words sums[2][VECTORS];

  UNROLL
  for (int n = 0; n < 2 * VECTORS; n++) {
    int parity = n % 2, v = n / 2;
    __global const Axis *axis = &table->across[TWO_STEPS && parity];

    sums[parity][v] = LOAD_WORDS (axis->start) +
        HIGH_PRODUCT (LOAD_SHIFTED (parity), LOAD_WORDS (axis->taps[0]));
  }
  _Pragma ("unroll 2") for (int k = 1; k <= reach; k++)
  {
    UNROLL
    for (int n = 0; n < 2 * VECTORS; n++) {
      int parity = n % 2, v = n / 2, shift = k * STEP_OF (parity);
      Words before = LOAD_SHIFTED (parity - shift);
      Words after = LOAD_SHIFTED (parity + shift);

      sums[parity][v] += HIGH_PRODUCT (MEAN (before, after),
          LOAD_WORDS (table->across[TWO_STEPS && parity].taps[k]));
    }
  }
  UNROLL
  for (int v = 0; v < VECTORS; v++)
    words[v] = sums[0][v] >> BYTE | (sums[1][v] & (ushort) 0xff00);
}

/* @source is NULL if no lane is kept. */
INLINE void
write_run (__global uchar *target, __global const uchar *source, int x,
    const Words *words, __global const Table *table)
{
  UNROLL
  for (int v = 0; v < VECTORS; v++) {
    int i = 2 * WORDS * v;
    Words result = words[v];

    if (STEP_EVEN > 1 && source) {
      Words keep = LOAD_WORDS (table->keep + (uint) x % MAX_STEP + i);

      result = (result & ~keep) | (LOAD_WORDS (source + x + i) & keep);
    }
    STORE_WORDS (result, target + x + i);
  }
}

INLINE void
sum_runs_across (__global uchar *target, __global const uchar *source,
    __global ushort *line, int apart, int reach, __global const Table *table,
    int from, int to, uint pitch)
{
  for (int x = from; x < to;) {
    x = place_run (x, to);

    __global const ushort *first = line_at (line, apart, x);
    __global const ushort *second = line_at (line, apart, x + 1);

    NO_UNROLL
    for (long i = 0; x + FIXED_RUN <= to; x += FIXED_RUN, i += FIXED_RUN / 2) {
      Words words[VECTORS];

      prefetch_run (target + pitch + x);
      sum_run_across (words, first + i, second + i, reach, table);
      write_run (target, source, x, words, table);
    }
  }
}

/* A window that is narrower than a run goes by way of @spare. */
SHARED void
sum_across (__global uchar *restrict target, __global uchar *restrict spare,
    __global const uchar *restrict source, __global ushort *restrict line,
    int apart, __global const Table *restrict table, const Params *restrict p)
{
  int from = p->x0, to = p->x1;
  bool narrow = to - from < FIXED_RUN;

  FOR_REACH (p->anchor_x,
      sum_runs_across (narrow ? spare - from : target, narrow ? 0 : source,
          line, apart, reach, table, from, narrow ? from + FIXED_RUN : to,
          p->dst_pitch));
  NO_UNROLL
  for (int x = from; narrow && x < to; x++)
    target[x] =
        source && table->keep[x % MAX_STEP] ? source[x] : spare[x - from];
}

INLINE void
map_border (__global int *map, int from, int to, int apart, const Own *own,
    const Params *p)
{
  NO_UNROLL
  for (int x = from; x < to; x++) {
    int sample = clamp (map_sample (x, p), own->from, own->to - 1);

    map[x] = (sample >> 1) + (sample & 1) * apart;
  }
}

INLINE void
fill_border (
    __global ushort *line, int apart, int from, int to, __global const int *map)
{
  NO_UNROLL
  for (int x = from; x < to; x++)
    *line_at (line, apart, x) = line[map[x]];
}

__kernel __attribute__ ((vec_type_hint (ushort16))) void
fixed (CONVOLUTION_ARGS, const Own own_params)
{
  const Params *p = &params;
  const Own *own = &own_params;
  __global const Table *table = (__global const Table *) taps;
  __global uchar *spare = (__global uchar *) scratch +
      FIXED_OWN_SIZE (own->line_length) * get_global_id (0);
  __global ushort *line =
      (__global ushort *) (spare + FIXED_RUN) - own->line_x / 2;
  __global int *map =
      (__global int *) (spare + FIXED_RUN + 2 * own->line_length) - own->line_x;
  int apart = own->line_length / 2, height = p->y1 - p->y0;
  int top = p->y0 + height * get_global_id (0) / get_global_size (0);
  int bottom = p->y0 + height * (get_global_id (0) + 1) / get_global_size (0);

  /* What the taps reach beyond the picture. */
  int left = p->x0 - p->anchor_x * MAX_STEP;
  int edge = p->width * MIN_STEP, right = p->x1 + p->anchor_x * MAX_STEP;

  map_border (map, left, 0, apart, own, p);
  map_border (map, edge, right, apart, own, p);

  for (int y = top; y < bottom; y++) {
    uint rows[2 * FIXED_MAX_REACH + 1];

    NO_UNROLL
    for (int j = 0; j <= 2 * p->anchor_y; j++)
      rows[j] = p->src_offset +
          map_index (y - p->anchor_y + j, p->rows, p->border) * p->src_pitch;

    sum_down (line, apart, src, rows, &table->down, own, p);
    fill_border (line, apart, left, 0, map);
    fill_border (line, apart, edge, right, map);
    sum_across (dst + (p->dst_offset + y * p->dst_pitch), spare,
        own->keeps ? src + rows[p->anchor_y] : 0, line, apart, table, p);
  }
}
