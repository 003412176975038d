/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixelation for CPUs. An item takes one row of cells at a time. It sums their
 * rows into a line of floats, and each cell's stretch of that into a mean. The
 * means become a line of samples, which is copied to every row. */

#include "pixelate/cells.h"

/* One running sum of more would lose too much at 16 bits. */
#define BAND 32

typedef union {
  Samples vector;
  Sample values[16];
} Loose;

INLINE float16
to_values (Samples samples, int weights, uint mask)
{
  float16 values = CONVERT (CONVERT (samples, int16) & (int) mask, float16);

  return weights ? weigh_vector (values, weights) : values;
}

/* Adds @count rows of @length samples to @line, or starts it with them. */
INLINE void
add_band (__global float16 *line, __global const uchar *from, uint pitch,
    int count, int length, bool starts, int weights, uint mask)
{
  NO_UNROLL
  for (int x = 0; x < length; x += 16, line++) {
    float16 sums = 0.0f;

    NO_UNROLL
    for (int j = 0; j < count; j++) {
      __global const Sample *row =
          (__global const Sample *) (from + j * pitch) + x;
      Samples samples;

      if (x + 16 <= length) {
        samples = LOAD_SAMPLES (row);
      } else {
        Loose rest = { (Samples) 0 };

        NO_UNROLL
        for (int i = 0; i < length - x; i++)
          rest.values[i] = row[i];
        samples = rest.vector;
      }
      PREFETCH (row + 256);
      sums += to_values (samples, weights, mask);
    }
    *line = starts ? sums : *line + sums;
  }
}

/* Also reads the floats after the last unit, into lanes that do not count. */
INLINE float4
sum_units (__global const float *line, int units, int lanes)
{
  float4 total = 0.0f;

  NO_UNROLL
  for (int band = 0; band < units; band += BAND) {
    float4 sums = 0.0f;

    NO_UNROLL
    for (int x = band; x < min (band + BAND, units); x++)
      sums += LOAD_QUAD (line + x * lanes);
    total += sums;
  }
  return total;
}

/* Writes up to three samples past the last unit. */
INLINE void
paint_units (__global Sample *to, uint4 means, int units, int lanes)
{
  NO_UNROLL
  for (int x = 0; x < units; x++, to += lanes) {
    to[0] = means.x;
    to[1] = means.y;
    to[2] = means.z;
    to[3] = means.w;
  }
}

INLINE void
copy_line (__global Sample *to, __global const Sample *means,
    __global const Sample *source, __global const Sample *kept, int length,
    bool keeps)
{
  int x = 0;

  NO_UNROLL
  for (; x + 16 <= length; x += 16) {
    Samples samples = LOAD_SAMPLES (means + x);

    if (keeps)
      samples ^=
          (samples ^ LOAD_SAMPLES (source + x)) & LOAD_SAMPLES (kept + x);
    STORE_SAMPLES (samples, to + x);
  }
  NO_UNROLL
  for (; x < length; x++)
    to[x] = keeps && kept[x] ? source[x] : means[x];
}

/* An item's scratch is three lines of params.scratch_pitch floats. */
__kernel __attribute__ ((vec_type_hint (float16), min_vector_width (512))) void
pixelate_rows (PIXELATE_ARGS)
{
  const Params copy = params, *p = &copy;
  const Grid own = grid, *g = &own;
  __global float *line =
      (__global float *) scratch + get_global_id (0) * 3 * p->scratch_pitch;
  __global Sample *means = (__global Sample *) (line + p->scratch_pitch);
  __global Sample *kept = (__global Sample *) (line + 2 * p->scratch_pitch);
  int lanes = g->lanes, left = g->left * g->cell_x;
  int units = min (g->columns * g->cell_x, count_units (p, g) - left);
  int skipped = p->x0 - left * lanes;

  NO_UNROLL
  for (int x = 0; g->keeps && x < units; x++)
    paint_units (kept + x * lanes,
        (uint4) (p->keep[0], p->keep[1], p->keep[2], p->keep[3]), 1, lanes);

  int share = (g->rows + get_global_size (0) - 1) / get_global_size (0);
  int first = g->top + get_global_id (0) * share;

  NO_UNROLL
  for (int row = first; row < min (first + share, g->top + g->rows); row++) {
    int top = row * g->cell_y, bottom = min (top + g->cell_y, p->rows);

    NO_UNROLL
    for (int y = top; y < bottom; y += BAND) {
#define ADD_BAND(weights) \
  add_band ((__global float16 *) line, \
      (__global const uchar *) (SOURCE_ROW (y) + left * lanes), p->src_pitch, \
      min (BAND, bottom - y), units *lanes, y == top, weights, p->mask)
      if (p->weights)
        ADD_BAND (p->weights);
      else
        ADD_BAND (WEIGHTS_NONE);
    }

    /* An odd width leaves the last unit one pixel short. */
    if (HAS_TWO_LUMAS (g) && 2 * (left + units) > p->width)
      line[4 * units - 2 + g->luma_lane] = 0.0f;

    NO_UNROLL
    for (int i = 0, x = 0; x < units; i++, x += g->cell_x) {
      int width = min ((int) g->cell_x, units - x);
      float4 sums = sum_units (line + x * lanes, width, lanes);

      paint_units (means + x * lanes, find_means (sums, g->left + i, row, p, g),
          width, lanes);
    }

    NO_UNROLL
    for (int y = max (top, p->y0); y < min (bottom, p->y1); y++)
      copy_line (TARGET_ROW (y) + p->x0, means + skipped,
          SOURCE_ROW (y) + p->x0, kept + skipped, p->x1 - p->x0, g->keeps);
  }
}
