/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Convolution for CPUs: no barriers, and one work-item to a strip of the frame,
 * which it walks downwards with vectors of 16 floats. Input rows are converted
 * once, and if the kernel is separable filtered horizontally, into a ring that
 * stays in the cache. No kernel size is fixed at build time.
 *
 * Each item has strip_scratch floats: a map of columns, one input line, and the
 * ring, whose rows are scratch_pitch apart. */

#include "lanes.h"
#include "vectors.h"

/* One running sum of many taps loses too much at 16 bits. */
#define BLOCK 64

/* Vectors side by side in the vertical loop. */
#define WIDE 2

#define TAP_VECTOR(tap) \
  ((float16) (TAP_QUAD (tap), TAP_QUAD (tap), TAP_QUAD (tap), TAP_QUAD (tap)))
#define LANE_VECTOR(type, table, x) \
  ((type##16) (LANES (type##4, table, x), LANES (type##4, table, x + 4), \
      LANES (type##4, table, x + 8), LANES (type##4, table, x + 12)))

/* The per-lane parameters, for a vector that starts at a given sample. */
typedef struct {
  float16 gain, magnitude, centre, bias;
  uint16 black, keep;
} Lanes;

#define PHASES (STEP_EVEN == 3 ? 3 : 1)
#define LANES_AT(x) (&lanes[((x) % PHASES + PHASES) % PHASES])

typedef struct {
  int left, width;  /* samples that it writes; width is whole steps */
  int margin, span; /* the input begins margin earlier, and is span long */
  __global int *columns;
  __global float *line, *ring;
  int ring_size; /* floats */
} Strip;

INLINE float16
weights_of_vector (float16 samples, int weights)
{
  return (float16) (weights_of (samples.lo.lo, weights),
      weights_of (samples.lo.hi, weights), weights_of (samples.hi.lo, weights),
      weights_of (samples.hi.hi, weights));
}

INLINE float16
to_floats (uint16 samples, const Params *p)
{
  return CONVERT (
      as_int16 (SAMPLE_SIZE == 1 ? samples : samples & p->mask), float16);
}

/* Sixteen floats from @from, each moved @shift places along its component. */
INLINE float16
load_shifted (__global const float *from, int shift)
{
  float16 values = LOAD_FLOATS (from + shift * STEP_EVEN);

  if (TWO_STEPS)
    values.odd = LOAD_FLOATS (from + shift * STEP_ODD).odd;
  return values;
}

/* Writes the strip's input from row @y, borders and all, as floats. */
INLINE void
convert_row (__global float *to, __global const uchar *src, int y,
    const Strip *strip, const Lanes *lanes, const Params *p)
{
  int row = map_index (y, p->rows, p->border);
  __global const Sample *samples = (__global const Sample *) (src +
      (p->src_offset + max (row, 0) * p->src_pitch));

  for (int i = 0; i < strip->span; i += 16) {
    int x = strip->left - strip->margin + i;
    uint16 values;

    if (row < 0) {
      values = LANES_AT (x)->black;
    } else if (x >= 0 && x + 16 <= p->width * MIN_STEP) {
      values = CONVERT (LOAD_SAMPLES (samples + x), uint16);
    } else {
      uint gathered[16] __attribute__ ((aligned (64)));

      *(uint16 *) gathered = LANES_AT (x)->black;
      for (int k = 0; k < 16; k++) {
        if (strip->columns[i + k] >= 0)
          gathered[k] = samples[strip->columns[i + k]];
      }
      values = *(uint16 *) gathered;
    }

    float16 floats = to_floats (values, p);

    if (p->weights)
      floats *= weights_of_vector (floats, p->weights);
    *(__global float16 *) (to + i) = floats;
  }
}

INLINE void
filter_line (__global float *to, const Strip *strip, TAP_SPACE const Tap *taps,
    const Params *p)
{
  for (int x = 0; x < strip->width; x += STRIP_STEP) {
    __global const float *centre = strip->line + strip->margin + x;
    float16 totals[STRIP_STEP / 16] = { 0 };

    for (int block = 0; block < p->taps_x; block += BLOCK) {
      float16 sums[STRIP_STEP / 16] = { 0 };
      int end = block + BLOCK < p->taps_x ? block + BLOCK : p->taps_x;

      for (int i = block; i < end; i++) {
        UNROLL
        for (int k = 0; k < STRIP_STEP / 16; k++)
          sums[k] += TAP_VECTOR (taps[i]) *
              load_shifted (centre + 16 * k, i - p->anchor_x);
      }
      UNROLL
      for (int k = 0; k < STRIP_STEP / 16; k++)
        totals[k] += sums[k];
    }
    UNROLL
    for (int k = 0; k < STRIP_STEP / 16; k++)
      *(__global float16 *) (to + x + 16 * k) = totals[k];
  }
}

INLINE int
next_in_ring (int at, const Strip *strip, const Params *p)
{
  return at + p->scratch_pitch < strip->ring_size ? at + p->scratch_pitch : 0;
}

/* Sums @width columns of taps for STRIP_ROWS rows, whose input starts at @top
 * in the ring. The rows slide through registers, so each is loaded once for a
 * column of taps. */
INLINE void
filter_ring (float16 (*totals)[WIDE], __global const float *centre, int top,
    TAP_SPACE const Tap *taps, int width, int anchor, const Strip *strip,
    const Params *p)
{
  float16 sums[STRIP_ROWS][WIDE] = { 0 }, window[STRIP_ROWS][WIDE];
  int in_block = 0;

  for (int i = 0; i < width; i++) {
    int at = top;

    UNROLL
    for (int row = 1; row < STRIP_ROWS; row++) {
      UNROLL
      for (int k = 0; k < WIDE; k++)
        window[row][k] = load_shifted (centre + at + 16 * k, i - anchor);
      at = next_in_ring (at, strip, p);
    }

    for (int j = 0; j < p->taps_y; j++) {
      bool block_ends =
          ++in_block % BLOCK == 0 || in_block == width * p->taps_y;

      UNROLL
      for (int n = 0; n < STRIP_ROWS * WIDE; n++) {
        int row = n / WIDE, k = n % WIDE;

        window[row][k] = row + 1 < STRIP_ROWS
            ? window[row + 1][k]
            : load_shifted (centre + at + 16 * k, i - anchor);
        sums[row][k] += TAP_VECTOR (taps[j * width + i]) * window[row][k];
      }
      at = next_in_ring (at, strip, p);
      if (!block_ends)
        continue;
      UNROLL
      for (int n = 0; n < STRIP_ROWS * WIDE; n++) {
        totals[n / WIDE][n % WIDE] += sums[n / WIDE][n % WIDE];
        sums[n / WIDE][n % WIDE] = 0.0f;
      }
    }
  }
}

/* Loads 16 samples, of which only @count may exist. */
INLINE uint16
load_part (__global const Sample *from, int count)
{
  if (count >= 16)
    return CONVERT (LOAD_SAMPLES (from), uint16);

  uint part[16] __attribute__ ((aligned (64))) = { 0 };

  for (int i = 0; i < count; i++)
    part[i] = from[i];
  return *(uint16 *) part;
}

INLINE void
store_vector (__global const uchar *src, __global uchar *dst, float16 sum,
    int x, int y, const Lanes *lanes, const Params *p)
{
  __global Sample *to =
      (__global Sample *) (dst + (p->dst_offset + y * p->dst_pitch)) + x;
  int count = p->samples - x;
  float16 shares = lanes->bias;
  uint16 source = 0;

  if (!p->plain) {
    source = load_part (
        (__global const Sample *) (src + (p->src_offset + y * p->src_pitch)) +
            x,
        count);

    float16 centre = to_floats (source, p);

    if (p->weights) {
      float16 weights = weights_of_vector (sum, p->weights);

      sum = weights > MIN_WEIGHT ? sum / weights : centre;
    }
    shares += as_float16 (as_int16 (sum) & INT_MAX) * lanes->magnitude;
    shares += centre * lanes->centre;
  }
  shares += sum * lanes->gain;
  shares = shares > 0.0f ? shares : 0.0f;
  shares = shares < 1.0f ? shares : 1.0f;

  uint16 codes = as_uint16 (shares * p->peak + ROUNDER);

  if (SAMPLE_SIZE == 2)
    codes <<= p->shift;
  codes = (codes & ~lanes->keep) | (source & lanes->keep);

  if (count >= 16) {
    STORE_SAMPLES (TO_SAMPLES (codes), to);
  } else {
    uint part[16] __attribute__ ((aligned (64)));

    *(uint16 *) part = codes;
    for (int i = 0; i < count; i++)
      to[i] = part[i];
  }
}

/* Writes up to STRIP_ROWS rows from @y, stopping before @bottom. */
INLINE void
write_rows (__global const uchar *src, __global uchar *dst, int y, int bottom,
    int ring_top, TAP_SPACE const Tap *taps, const Strip *strip,
    const Lanes *lanes, const Params *p)
{
  for (int i = 0; i < strip->width && strip->left + i < p->x1; i += 16 * WIDE) {
    float16 totals[STRIP_ROWS][WIDE] = { 0 };

    if (p->separable)
      filter_ring (totals, strip->ring + i, ring_top, taps + p->second_taps, 1,
          0, strip, p);
    else
      filter_ring (totals, strip->ring + strip->margin + i, ring_top, taps,
          p->taps_x, p->anchor_x, strip, p);

    if (p->gradient) {
      float16 second[STRIP_ROWS][WIDE] = { 0 };

      filter_ring (second, strip->ring + strip->margin + i, ring_top,
          taps + p->second_taps, p->taps_x, p->anchor_x, strip, p);
      UNROLL
      for (int n = 0; n < STRIP_ROWS * WIDE; n++) {
        float16 a = totals[n / WIDE][n % WIDE], b = second[n / WIDE][n % WIDE];

        totals[n / WIDE][n % WIDE] = sqrt (a * a + b * b);
      }
    }

    UNROLL
    for (int n = 0; n < STRIP_ROWS * WIDE; n++) {
      int row = n / WIDE, x = strip->left + i + n % WIDE * 16;

      if (y + row < bottom && x < p->x1)
        store_vector (
            src, dst, totals[row][n % WIDE], x, y + row, LANES_AT (x), p);
    }
  }
}

INLINE void
walk_strip (__global const uchar *src, __global uchar *dst, int top, int bottom,
    TAP_SPACE const Tap *taps, const Strip *strip, const Lanes *lanes,
    const Params *p)
{
  int next_row = top - p->anchor_y, at = 0;

  for (int i = 0; i < strip->span; i++)
    strip->columns[i] = map_sample (strip->left - strip->margin + i, p);

  for (int y = top; y < bottom; y += STRIP_ROWS) {
    for (; next_row < y + STRIP_ROWS + p->taps_y - 1 - p->anchor_y;
         next_row++) {
      convert_row (p->separable ? strip->line : strip->ring + at, src, next_row,
          strip, lanes, p);
      if (p->separable)
        filter_line (strip->ring + at, strip, taps, p);
      at = next_in_ring (at, strip, p);
    }

    /* The ring is full, so the next row to replace is the oldest. */
    write_rows (src, dst, y, bottom, at, taps, strip, lanes, p);
  }
}

__kernel void
strips (CONVOLUTION_ARGS)
{
  const Params *p = &params;
  int across = (p->x1 - p->x0 + p->strip_width - 1) / p->strip_width;
  int down = (p->y1 - p->y0 + p->strip_rows - 1) / p->strip_rows;
  __global float *own =
      (__global float *) scratch + get_global_id (0) * p->strip_scratch;
  Lanes lanes[PHASES];
  Strip strip;

  for (int x = 0; x < PHASES; x++) {
    lanes[x].gain = LANE_VECTOR (float, p->gain, x);
    lanes[x].magnitude = LANE_VECTOR (float, p->magnitude, x);
    lanes[x].centre = LANE_VECTOR (float, p->centre, x);
    lanes[x].bias = LANE_VECTOR (float, p->bias, x);
    lanes[x].black = LANE_VECTOR (uint, p->black, x);
    lanes[x].keep = LANE_VECTOR (uint, p->keep, x);
  }

  strip.margin = -p->scratch_x;
  strip.columns = (__global int *) own;
  strip.line = own + p->strip_width + 2 * strip.margin;
  strip.ring = strip.line + p->strip_width + 2 * strip.margin;
  strip.ring_size = (p->taps_y + STRIP_ROWS - 1) * p->scratch_pitch;

  for (int i = get_global_id (0); i < across * down; i += get_global_size (0)) {
    int top = p->y0 + i / across * p->strip_rows;

    strip.left = p->x0 + i % across * p->strip_width;
    strip.width = min (p->strip_width,
        (p->x1 - strip.left + STRIP_STEP - 1) / STRIP_STEP * STRIP_STEP);
    strip.span = strip.width + 2 * strip.margin;
    walk_strip (src, dst, top, min (top + p->strip_rows, p->y1), taps, &strip,
        lanes, p);
  }
}
