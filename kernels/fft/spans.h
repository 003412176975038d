/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What mend.h does, for a tile of strip.cl: sums colours again, by spans over
 * exact running sums, in the vectors where the summed alpha is faint. */

#pragma once

#include "fft/pixels.h"

#if SAMPLE_SIZE == 1
typedef uint Total;
typedef uint16 Totals;
#define TO_TOTALS(values) (values)
#define SPAN_SUMS(totals) to_floats (totals)
#else
typedef ulong Total;
typedef ulong16 Totals;
#define TO_TOTALS(values) CONVERT (values, ulong16)
#define SPAN_SUMS(totals) CONVERT (as_long16 (totals), float16)
#endif

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
typedef Totals __attribute__ ((aligned (sizeof (Total)))) LooseTotals;
#define LOAD_TOTALS(from) (*(__global const LooseTotals *) (from))
#define STORE_TOTALS(values, to) (*(__global LooseTotals *) (to) = (values))
#else
#define LOAD_TOTALS(from) vload16 (0, from)
#define STORE_TOTALS(values, to) vstore16 (values, 0, to)
#endif

/* Rows that are summed side by side. */
#define SPAN_ROWS 4

/* Entry x of a row of @totals is the sum of the row's first x values. */
INLINE void
total_rows (
    __global Total *totals, const Plane *plane, const Tile *tile, int lane)
{
  int rows = tile->height + 2 * plane->f->reach_y + SPAN_ROWS - 1;

  for (int y = 0; y < rows; y++) {
    __global Total *row = totals + y * FFT_TOTALS_PITCH;
    const Totals zero = 0;
    Totals sums = 0;
    uint16 line[VECTORS];

    load_line (line, plane, tile, y, lane, 0);
    row[0] = 0;
    NO_UNROLL
    for (int v = 0; v < VECTORS; v++) {
      Totals a = TO_TOTALS (line[v]);

      a += (Totals) (zero.s0, a.s01234567, a.s89ab, a.scd, a.se);
      a += (Totals) (zero.s01, a.s01234567, a.s89ab, a.scd);
      a += (Totals) (zero.s0123, a.s01234567, a.s89ab);
      a += (Totals) (zero.lo, a.lo);
      sums = a + sums.sf;
      STORE_TOTALS (sums, row + 1 + 16 * v);
    }
  }
}

INLINE void
sum_spans (float16 *sums, __global const Total *totals, const Plane *plane)
{
  __global const Span *end =
      spans_of_row (plane->tables, 2 * plane->f->reach_y + 1);
  Totals before[SPAN_ROWS];

  UNROLL
  for (int n = 0; n < SPAN_ROWS; n++) {
    sums[n] = 0.0f;
    before[n] = 0;
  }
  NO_UNROLL
  for (__global const Span *span = spans_of_row (plane->tables, 0); span < end;
       span++) {
    UNROLL
    for (int n = 0; n < SPAN_ROWS; n++) {
      Totals after = LOAD_TOTALS (totals + span->end + n * FFT_TOTALS_PITCH);

      sums[n] += span->tap * SPAN_SUMS (after - before[n]);
      before[n] = after;
    }
  }
}

INLINE float
least_of (float16 a)
{
  float8 b = a.lo < a.hi ? a.lo : a.hi;
  float4 c = b.lo < b.hi ? b.lo : b.hi;
  float2 d = c.lo < c.hi ? c.lo : c.hi;

  return d.x < d.y ? d.x : d.y;
}

/* Sets a bit for each vector of every SPAN_ROWS rows that has a faint alpha.
 * Returns whether there is any. */
INLINE bool
find_faint (ushort *faint, __global const float16 *alphas, const Tile *tile,
    float limit)
{
  const int16 index =
      (int16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  uint any_faint = 0;

  for (int y = 0; y < tile->height; y += SPAN_ROWS) {
    uint bits = 0;

    NO_UNROLL
    for (int v = 0; 16 * v < tile->width; v++) {
      float16 least = limit;

      for (int n = y; n < min (y + SPAN_ROWS, tile->height); n++)
        least =
            alphas[n * VECTORS + v] < least ? alphas[n * VECTORS + v] : least;
      bits |= (least_of (index < tile->width - 16 * v ? least : limit) < limit)
          << v;
    }
    any_faint |= faint[y / SPAN_ROWS] = bits;
  }
  return any_faint;
}

/* The same for the vectors that have any alpha within reach, from its totals.
 */
INLINE void
find_seen (
    ushort *seen, __global const Total *totals, const Tile *tile, const Fft *f)
{
  NO_UNROLL
  for (int y = 0; y < tile->height; y += SPAN_ROWS)
    seen[y / SPAN_ROWS] = 0;
  for (int y = 0; y < tile->height + 2 * f->reach_y; y++) {
    __global const Total *row = totals + y * FFT_TOTALS_PITCH;
    uint bits = 0;

    NO_UNROLL
    for (int v = 0; 16 * v < tile->width; v++)
      bits |= (row[16 * v + 16 + 2 * f->reach_x] != row[16 * v]) << v;
    NO_UNROLL
    for (int i = max (y - 2 * f->reach_y, 0) / SPAN_ROWS;
         bits && i <= min (y, tile->height - 1) / SPAN_ROWS; i++)
      seen[i] |= bits;
  }
}

/* @alphas are the transform's sums, and become exact where they are faint.
 * Returns whether any is 0. */
INLINE bool
mend_tile (__global Total *totals, __global float16 *alphas, const Plane *plane,
    const Tile *tile)
{
  const Params *p = plane->p;
  ushort faint[SIDE / SPAN_ROWS], seen[SIDE / SPAN_ROWS];
  bool clear = false;

  if (!find_faint (faint, alphas, tile, plane->f->faint))
    return false;

  NO_UNROLL
  for (int i = 0; i < STEP_EVEN; i++) {
    int lane = (ALPHA_LANE + i) % STEP_EVEN;
    Finish finish = finish_of (lane, p);

    if (p->keep[lane])
      continue;
    total_rows (totals, plane, tile, lane);
    if (i == 0)
      find_seen (seen, totals, tile, plane->f);

    for (int top = 0; top < tile->height; top += SPAN_ROWS) {
      for (int v = 0; faint[top / SPAN_ROWS] >> v; v++) {
        float16 sums[SPAN_ROWS] = { 0.0f };

        if (!(faint[top / SPAN_ROWS] >> v & 1))
          continue;
        if (seen[top / SPAN_ROWS] >> v & 1)
          sum_spans (sums, totals + top * FFT_TOTALS_PITCH + 16 * v, plane);

        NO_UNROLL
        for (int y = top; y < min (top + SPAN_ROWS, tile->height); y++) {
          __global float16 *alpha = alphas + y * VECTORS + v;

          if (i == 0) {
            *alpha = sums[y - top];
            clear |= least_of (*alpha) <= 0.0f;
            continue;
          }

          Target target = target_of (plane, tile, y, lane);
          float16 colours = *alpha > 0.0f ? sums[y - top] / *alpha : 0.0f;

          store_codes (to_codes (colours, &finish), &target, v);
        }
      }
    }
  }
  return clear;
}
