/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Long Gaussians and boxes for CPUs, sixteen samples at a time (block.h).
 *
 * A first launch takes the moments of every block of 16 rows. In the second,
 * each lone work-item filters bands of 16 rows:
 *
 *    source          line                 piece           rows
 *   ========  down   ||||||||||  across   ||||   turn     ====   finish
 *   ========  ---->  ||||||||||  ------>  ||||   ---->    ====   ------>
 *   ========  turn   ||||||||||           ||||            ====
 *
 * A vector (= or |) lies along a row for the sums down, and down a column for
 * those across, so one routine serves both. */

#include "blocks/block.h"
#include "blocks/turn.h"
#include "strip/finish.h"

typedef GstClconvBlocksParams Own;

typedef struct {
  __global const uchar *src;
  __global const Table *table;
  const Lanes *lanes;
  int columns; /* vectors that cover the samples filtered down */
  Vectors column_moments;

  /* The item's own scratch, in this order. */
  Vectors line; /* at sample 0, which it need not hold */
  Vectors line_moments, piece, rows;
  Vectors inputs;                 /* of one block down */
  __global Sample *black, *spare; /* stand-ins for rows */
  __global int *map;              /* of the line's borders, at sample 0 */
} Item;

/* Sample at which vector @column begins. The last overlaps its neighbour. */
INLINE int
column_x (int column, const Own *own)
{
  return max (min (own->from + 16 * column, own->to - 16), 0);
}

/* Row @y, borders and all, from which whole vectors can be loaded. It lasts
 * until another takes its @slot. */
INLINE __global const Sample *
find_row (int y, int slot, const Item *item, const Params *p)
{
  int row = map_index (y, p->rows, p->border);

  if (row < 0)
    return item->black;

  __global const Sample *samples = (__global const Sample *) (item->src +
      (p->src_offset + row * p->src_pitch));

  if (p->samples >= 16)
    return samples;
  STORE_SAMPLES (load_part (samples, p->samples), item->spare + 16 * slot);
  return item->spare + 16 * slot;
}

INLINE float16
load_input (__global const Sample *from, int weights, const Params *p)
{
  float16 values = to_floats (LOAD_SAMPLES (from), p);

  return weights ? values * weights_of_vector (values, weights) : values;
}

INLINE void
load_weighted (Vectors to, __global const Sample **rows, int count, int x,
    int weights, const Params *p)
{
  _Pragma ("unroll 2") for (int j = 0; j < count; j++) to[j] =
      load_input (rows[j] + x, weights, p);
}

INLINE void
load_inputs (
    Vectors to, __global const Sample **rows, int count, int x, const Params *p)
{
  if (!HAS_WEIGHTS (p))
    load_weighted (to, rows, count, x, WEIGHTS_NONE, p);
  else if (p->weights == WEIGHTS_FIRST)
    load_weighted (to, rows, count, x, WEIGHTS_FIRST, p);
  else
    load_weighted (to, rows, count, x, WEIGHTS_LAST, p);

  /* So many rows are more than the hardware follows. */
  if (x * SAMPLE_SIZE % CACHE_LINE < 16 * SAMPLE_SIZE) {
    NO_UNROLL
    for (int j = 0; j < count; j++)
      PREFETCH (rows[j] + x + 2 * CACHE_LINE / SAMPLE_SIZE);
  }
}

SHARED void
measure_block (Vectors moments, Vectors from, int step, int terms,
    __global const Table *table)
{
  float16 inputs[16];

  UNROLL
  for (int j = 0; j < 16; j++)
    inputs[j] = from[j * step];
  take_moments (moments, inputs, terms, table);
}

INLINE Vectors
moments_at (int column, int block, const Item *item, const Own *own)
{
  return item->column_moments +
      (column * own->blocks + block) * item->table->down.terms;
}

INLINE void
measure_columns (int block, const Item *item, const Own *own, const Params *p)
{
  __global const Axis *axis = &item->table->down;
  __global const Sample *rows[16];

  NO_UNROLL
  for (int j = 0; j < 16; j++)
    rows[j] = find_row (p->y0 - axis->reach + 16 * (block + 1) + j, j, item, p);
  for (int column = 0; column < item->columns; column++) {
    load_inputs (item->inputs, rows, 16, column_x (column, own), p);
    measure_block (moments_at (column, block, item, own), item->inputs, 1,
        axis->terms, item->table);
  }
}

INLINE void
filter_down (int band, const Item *item, const Own *own, const Params *p)
{
  __global const Axis *axis = &item->table->down;
  __global const Sample *rows[BLOCKS_MAX_INPUTS];
  int top = p->y0 + 16 * band - axis->reach, count = 32 + axis->loose;

  NO_UNROLL
  for (int j = 0; j < count; j++)
    rows[j] = find_row (top + j + (j < 16 ? 0 : 16 * axis->blocks), j, item, p);
  for (int column = 0; column < item->columns; column++) {
    int x = column_x (column, own);

    load_inputs (item->inputs, rows, count, x, p);
    filter_block (item->piece, item->inputs,
        moments_at (column, band, item, own), item->inputs + 16, 1, axis,
        item->table);
    turn (item->line + x, 1, item->piece);
  }
}

/* The line holds the picture's own samples up to here. */
INLINE int
inner_end (const Own *own, const Params *p)
{
  return min (own->to, p->width * MIN_STEP);
}

/* Black lies just before the line, and also stands for what is not needed. */
INLINE void
map_borders (const Item *item, const Own *own, const Params *p)
{
  NO_UNROLL
  for (int x = own->line_x; x < own->line_x + own->line_length; x++) {
    int sample = map_sample (x, p);

    item->map[x] = sample >= own->from && sample < own->to
        ? sample
        : own->line_x - BLOCKS_LANES + (x - own->line_x) % BLOCKS_LANES;
  }

  NO_UNROLL
  for (int i = 0; i < BLOCKS_LANES; i++) {
    int lane = i % MAX_STEP;
    int alpha = p->weights == WEIGHTS_FIRST ? 0
        : p->weights == WEIGHTS_LAST        ? 3
                                            : lane | 1;
    float weight = HAS_WEIGHTS (p) && lane != alpha ? p->black[alpha] : 1;

    item->line[own->line_x - BLOCKS_LANES + i] = weight * p->black[lane];
  }
}

INLINE void
fill_borders (const Item *item, const Own *own, const Params *p)
{
  for (int x = own->line_x; x < own->from; x++)
    item->line[x] = item->line[item->map[x]];
  for (int x = inner_end (own, p); x < own->line_x + own->line_length; x++)
    item->line[x] = item->line[item->map[x]];
}

/* One component of the line. Its samples lie @step apart. */
typedef struct {
  __global const Axis *axis;
  int step, outputs; /* blocks of them */
  Vectors inputs, moments;
} Component;

/* The one whose first output is sample @offset of the window. */
INLINE Component
component_at (int offset, const Item *item, const Own *own, const Params *p)
{
  int step = STEP_OF (offset);
  __global const Axis *axis = &item->table->across[TWO_STEPS && offset % 2];
  bool wanted = offset < step && !p->keep[(p->x0 + offset) % step];
  Component component = {
    axis,
    step,
    wanted ? (p->x1 - p->x0 + 16 * step - 1) / (16 * step) : 0,
    item->line + (p->x0 + offset - axis->reach * step),
    item->line_moments + offset * own->line_moments,
  };

  return component;
}

INLINE void
measure_line (const Component *c, __global const Table *table)
{
  int terms = c->axis->terms;
  int count = terms && c->outputs ? c->outputs + c->axis->blocks - 1 : 0;

  for (int block = 0; block < count; block++)
    measure_block (c->moments + block * terms,
        c->inputs + 16 * c->step * (block + 1), c->step, terms, table);
}

/* Filters the piece that begins @start samples into the window. */
INLINE void
filter_across (
    Vectors piece, int start, const Component *c, __global const Table *table)
{
  int size = 16 * c->step;
  int end = min ((start + BLOCKS_PIECE) / size, c->outputs);

  for (int block = start / size; block < end; block++, piece += size) {
    Vectors first = c->inputs + block * size;

    filter_block (piece, first, c->moments + block * c->axis->terms,
        first + (1 + c->axis->blocks) * size, c->step, c->axis, table);
  }
}

INLINE void
write_piece (
    __global uchar *dst, int x, int y, const Item *item, const Params *p)
{
  int width = min (BLOCKS_PIECE, p->x1 - x);

  for (int i = 0; i < width; i += 16)
    turn (item->rows + i / 16, BLOCKS_PIECE_PITCH / 16, item->piece + i);

  NO_UNROLL
  for (int row = 0; row < min (16, p->y1 - y); row++) {
    Output out = output_at (item->src, dst, x, y + row, p);

    UNROLL
    for (int i = 0; i < BLOCKS_PIECE; i += CACHE_LINE / SAMPLE_SIZE)
      PREFETCH (out.target + BLOCKS_PIECE + i);
    finish_line (&out, (__global float *) item->rows + row * BLOCKS_PIECE_PITCH,
        width, item->lanes, p);
  }
}

INLINE void
filter_band (__global uchar *dst, int band, const Item *item, const Own *own,
    const Params *p)
{
  Component components[MAX_STEP];

  filter_down (band, item, own, p);
  fill_borders (item, own, p);
  NO_UNROLL
  for (int i = 0; i < MAX_STEP; i++) {
    components[i] = component_at (i, item, own, p);
    measure_line (&components[i], item->table);
  }
  for (int x = p->x0; x < p->x1; x += BLOCKS_PIECE) {
    NO_UNROLL
    for (int i = 0; i < MAX_STEP; i++)
      filter_across (item->piece + i, x - p->x0, &components[i], item->table);
    write_piece (dst, x, p->y0 + 16 * band, item, p);
  }
}

INLINE void
place_item (Item *item, Vectors scratch, const Own *own, const Params *p)
{
  Vectors start = scratch + own->own_start + get_global_id (0) * own->own_size;

  item->columns = (own->to - own->from + 15) / 16;
  item->column_moments = scratch;
  item->piece = start;
  item->rows = item->piece + BLOCKS_PIECE;
  item->inputs = item->rows + BLOCKS_PIECE_PITCH;
  item->spare = (__global Sample *) (item->inputs + BLOCKS_MAX_INPUTS);
  start = item->inputs + 2 * BLOCKS_MAX_INPUTS + BLOCKS_LANES;
  item->line = start - own->line_x;
  item->line_moments = start + own->line_length;
  start = item->line_moments + MAX_STEP * own->line_moments;
  item->map = (__global int *) start - own->line_x;
  item->black = (__global Sample *) (start + own->line_length / 16) - own->from;
}

__kernel __attribute__ ((vec_type_hint (float16), min_vector_width (512))) void
blocks (CONVOLUTION_ARGS, const Own own_params)
{
  const Params *p = &params;
  const Own *own = &own_params;
  Lanes lanes[PHASES];
  Item item = { src, (__global const Table *) taps, lanes };
  int count = own->prepares ? own->blocks : (p->y1 - p->y0 + 15) / 16;
  int first = count * get_global_id (0) / get_global_size (0);
  int end = count * (get_global_id (0) + 1) / get_global_size (0);

  init_lanes (lanes, p);
  place_item (&item, (Vectors) scratch, own, p);
  for (int x = own->from; p->border == BORDER_BLACK && x < own->to; x += 16)
    STORE_SAMPLES (LANES_AT (x)->black, item.black + x);

  if (own->prepares) {
    for (int block = first; block < end; block++)
      measure_columns (block, &item, own, p);
    return;
  }

  map_borders (&item, own, p);
  for (int i = 0; i < BLOCKS_PIECE; i++)
    item.piece[i] = 0.0f;
  for (int band = first; band < end; band++)
    filter_band (dst, band, &item, own, p);
}
