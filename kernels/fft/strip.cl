/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Convolution by transforms, for CPUs (see params.h). A lone work-item takes a
 * pair of tiles there and back, one component at a time, in scratch of its own
 * that stays in the core's cache.
 *
 * A transform of 256 points is two of 16. Along a row, the points lie in 16
 * vectors, which are transposed between the two. Down the tile, each vector is
 * 16 columns side by side:
 *
 *     rows t, t + 16, ...  -->  rows 16 k to 16 k + 15  -->  rows t, t + 16,
 * ... forward, turn             forward, times the           back spectrum,
 * back, turn
 *
 * Scratch and spectrum are [vector][row], so a column of vectors fits the
 * first-level cache. */

typedef float16 Real;

#include "common/transpose.h"
#include "fft/butterflies.h"
#include "fft/spans.h"

#define RADIX FFT_STRIP_RADIX

/* A gap follows every RADIX rows. */
#define STRIDE (RADIX + 1)
#define ROW(y) ((y) + (y) / RADIX)

/* An item's scratch. */
typedef struct {
  Complex points[VECTORS * FFT_STRIP_ROWS];
  Complex line[VECTORS];
  float16 alphas[2][SIDE * VECTORS]; /* their sums, if they are weights */
} Scratch;

INLINE void
take_points (Complex *z, __global const Complex *from, int stride)
{
  UNROLL
  for (int k = 0; k < RADIX; k++)
    z[k] = complex_of (from[k * stride].re, from[k * stride].im);
}

INLINE void
put_point (Complex z, __global Complex *to)
{
  to->re = z.re;
  to->im = z.im;
}

INLINE void
put_points (const Complex *z, __global Complex *to, int stride)
{
  UNROLL
  for (int k = 0; k < RADIX; k++)
    put_point (z[k], to + k * stride);
}

/* The same, with point k turned by k @t / SIDE. */
INLINE void
put_turned (const Complex *z, __global Complex *to, int stride, int t,
    __global const Tables *tables)
{
  __global const float *turns = tables->turns + t;

  put_point (z[0], to);
  UNROLL
  for (int k = 1; k < RADIX; k++)
    put_point (
        times (z[k], turns[32 * k], turns[32 * k + 16]), to + k * stride);
}

/* The 256 points of a row, in natural order before and after. */
SHARED void
transform_row (__global const Complex *from, int from_stride,
    __global Complex *to, int to_stride, __global const Tables *tables)
{
  __global const Complex *turns = (__global const Complex *) tables->turns;
  float16 re[RADIX], im[RADIX];
  Complex z[RADIX];

  take_points (z, from, from_stride);
  dft16 (z);
  UNROLL
  for (int k = 0; k < RADIX; k++) {
    Complex turned = k ? times (z[k], turns[k].re, turns[k].im) : z[k];

    re[k] = turned.re;
    im[k] = turned.im;
  }
  transpose (re);
  transpose (im);
  UNROLL
  for (int k = 0; k < RADIX; k++)
    z[k] = complex_of (re[k], im[k]);
  dft16 (z);
  put_points (z, to, to_stride);
}

/* Transforms a column's points that lie @stride apart, for each start that is a
 * multiple of @step. Turns them, unless @tables is NULL. */
SHARED void
run_stage (__global Complex *column, int stride, int step,
    __global const Tables *tables)
{
  NO_UNROLL
  for (int t = 0; t < RADIX; t++, column += step) {
    Complex z[RADIX];

    take_points (z, column, stride);
    dft16 (z);
    if (tables)
      put_turned (z, column, stride, t, tables);
    else
      put_points (z, column, stride);
  }
}

/* Leaves the parts swapped. */
SHARED void
filter_column (__global Complex *column, __global const Complex *spectrum,
    __global const Tables *tables)
{
  run_stage (column, STRIDE, 1, tables);
  NO_UNROLL
  for (int t = 0; t < RADIX; t++) {
    __global const Complex *factors = spectrum + STRIDE * t;
    Complex z[RADIX];

    take_points (z, column + STRIDE * t, 1);
    dft16 (z);
    UNROLL
    for (int k = 0; k < RADIX; k++)
      z[k] = swap (times (z[k], factors[k].im, factors[k].re));
    dft16 (z);
    put_turned (z, column + STRIDE * t, 1, t, tables);
  }
  run_stage (column, STRIDE, 1, 0);
}

/* Taps are not flipped, so the factors are their spectrum's conjugate. That is
 * the spectrum of imaginary taps, swapped. It has the transforms' scale too. */
INLINE void
make_spectrum (__global Complex *spectrum, __global Complex *line,
    __global const Tables *tables)
{
  NO_UNROLL
  for (int y = 0; y < SIDE; y++) {
    NO_UNROLL
    for (int v = 0; v < VECTORS; v++)
      put_point (
          complex_of (0.0f,
              y < FFT_MAX_TAPS && 16 * v < FFT_MAX_TAPS
                  ? LOAD_FLOATS (&tables->taps[y][16 * v]) / (SIDE * SIDE)
                  : 0.0f),
          line + v);
    transform_row (line, 1, spectrum + ROW (y), FFT_STRIP_ROWS, tables);
  }
  NO_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    run_stage (spectrum + v * FFT_STRIP_ROWS, STRIDE, 1, tables);
    run_stage (spectrum + v * FFT_STRIP_ROWS, 1, STRIDE, 0);
  }
}

/* Returns whether anything but zeros was read. */
INLINE bool
read_rows (
    __global Scratch *own, const Plane *plane, const Tile *tiles, int lane)
{
  const Params *p = plane->p;
  int rows = max (tiles[0].height, tiles[1].height) + 2 * plane->f->reach_y;
  float middle = MIDDLE;
  uint16 bits = 0;

  NO_UNROLL
  for (int y = 0; y < SIDE; y++) {
    __global Complex *points = own->points + ROW (y);
    uint16 lines[2][VECTORS];

    if (y >= rows) {
      NO_UNROLL
      for (int v = 0; v < VECTORS; v++)
        put_point (complex_of (0.0f, 0.0f), points + v * FFT_STRIP_ROWS);
      continue;
    }

    load_line (lines[0], plane, &tiles[0], y, lane, middle);
    load_line (lines[1], plane, &tiles[1], y, lane, middle);
    NO_UNROLL
    for (int v = 0; v < VECTORS; v++) {
      bits |= lines[0][v] | lines[1][v];
      put_point (complex_of (to_floats (lines[0][v]) - middle,
                     to_floats (lines[1][v]) - middle),
          own->line + v);
    }
    transform_row (own->line, 1, points, FFT_STRIP_ROWS, plane->tables);
  }
  return any (bits != 0);
}

/* Writes row @y of a tile from every other vector of @line. */
SHARED void
write_line (__global const float16 *line, __global float16 *alphas,
    const Plane *restrict plane, const Tile *restrict tile, int y, int lane)
{
  const Params *p = plane->p;
  Finish finish = finish_of (lane, p);
  Target target = target_of (plane, tile, y, lane);
  float restored = MIDDLE * plane->f->tap_sum;
  bool is_alpha = WEIGHTED && lane == ALPHA_LANE, weighted = WEIGHTED;
  bool only_clear = STEP_EVEN % 2 == 0 && plane->only_clear;
  Target written = target;

  written.source = target.samples;
  prefetch_samples (target_of (plane, tile, y + ROWS_AHEAD, lane).samples,
      target.width * target.step);
  NO_UNROLL
  for (int v = 0; 16 * v < target.width; v++) {
    float16 sums = line[2 * v] + restored;

    if (is_alpha)
      alphas[v] = sums;
    else if (weighted)
      sums /= alphas[v] > 1.0f ? alphas[v] : 1.0f;

    uint16 codes = to_codes (sums, &finish);

    if (only_clear)
      codes = alphas[v] > 0.0f ? load_source (&written, v) : codes;
    store_codes (codes, &target, v);
  }
}

INLINE void
write_rows (
    __global Scratch *own, const Plane *plane, const Tile *tiles, int lane)
{
  NO_UNROLL
  for (int y = 0; y < max (tiles[0].height, tiles[1].height); y++) {
    transform_row (
        own->points + ROW (y), FFT_STRIP_ROWS, own->line, 1, plane->tables);

    /* The parts are still swapped. */
    NO_UNROLL
    for (int i = 0; i < 2; i++) {
      if (y < tiles[i].height)
        write_line ((__global float16 *) own->line + 1 - i,
            own->alphas[i] + y * VECTORS, plane, &tiles[i], y, lane);
    }
  }
}

/* Returns false, having written nothing, for an alpha that is all 0. */
SHARED bool
filter_lane (__global Scratch *own, __global const Complex *spectrum,
    const Plane *plane, const Tile *tiles, int lane)
{
  const Params *p = plane->p;

  if (!read_rows (own, plane, tiles, lane) && WEIGHTED && lane == ALPHA_LANE)
    return false;

  NO_UNROLL
  for (int v = 0; v < VECTORS; v++)
    filter_column (own->points + v * FFT_STRIP_ROWS,
        spectrum + v * FFT_STRIP_ROWS, plane->tables);
  write_rows (own, plane, tiles, lane);
  return true;
}

SHARED void
filter_pair (__global Scratch *own, __global const Complex *spectrum,
    const Plane *plane, const Tile *tiles)
{
  const Params *p = plane->p;
  const Fft *f = plane->f;
  bool all_clear = false, some_clear = false;

  NO_UNROLL
  for (int n = 0; n < N_COMPONENTS; n++) {
    int lane = WEIGHTED ? (ALPHA_LANE + n) % STEP_EVEN : LANE_OF (n);
    bool kept = STEP > 1 && p->keep[lane];

    if (!kept && !all_clear)
      all_clear = !filter_lane (own, spectrum, plane, tiles, lane);
    if (kept || (all_clear && n == 0)) {
      copy_lane (plane, &tiles[0], lane, !kept);
      copy_lane (plane, &tiles[1], lane, !kept);
    }
  }
  if (!WEIGHTED)
    return;

  NO_UNROLL
  for (int i = 0; !all_clear && i < 2; i++)
    some_clear |= mend_tile (
        (__global Total *) own->points, own->alphas[i], plane, &tiles[i]);

  /* Where no alpha is within reach, colour gets the plain blur. */
  Params unweighted = *p;
  Plane plain = *plane;

  unweighted.weights = WEIGHTS_NONE;
  plain.p = &unweighted;
  plain.only_clear = some_clear;
  NO_UNROLL
  for (int lane = 0; (all_clear || some_clear) && lane < STEP_EVEN; lane++) {
    if (lane != ALPHA_LANE && !p->keep[lane])
      filter_lane (own, spectrum, &plain, tiles, lane);
  }
}

/* One item makes the spectrum too, as a second kernel would be slow to build.
 */
__kernel __attribute__ ((vec_type_hint (float16), min_vector_width (512))) void
fft_tiles (FFT_ARGS)
{
  const Plane plane = { src, dst, tables, &params, &fft };
  __global Scratch *own = (__global Scratch *) (scratch +
      get_global_id (0) * FFT_STRIP_SCRATCH (params.weights));
  Tile tiles[2];

  if (fft.spectrum_stage) {
    make_spectrum ((__global Complex *) spectrum, own->line, tables);
    return;
  }

  for (int pair = get_global_id (0);; pair += get_global_size (0)) {
    place_tile (&tiles[0], 2 * pair, &params, &fft);
    place_tile (&tiles[1], 2 * pair + 1, &params, &fft);
    if (tiles[0].height == 0)
      break;
    filter_pair (own, (__global const Complex *) spectrum, &plane, tiles);
  }
}
