/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Long Gaussians and boxes for CPUs, sixteen samples at a time (block.h).
 *
 * In a first launch, lone work-items go down columns, take the moments of their
 * blocks and sum them into polynomials. In the second, they filter bands of 16
 * rows:
 *
 *    source          line                 piece           rows
 *   ========  down   ||||||||||  across   ||||   turn     ====   finish
 *   ========  ---->  ||||||||||  ------>  ||||   ---->    ====   ------>
 *   ========  turn   ||||||||||           ||||            ====
 *
 * A vector (= or |) lies along a row for the sums down, and down a column for
 * those across, so one routine serves both. */

#include "blocks/block.h"
#include "common/transpose.h"
#include "strip/finish.h"

/* Vectors of samples to a line of the cache. */
#define PER_LINE (CACHE_LINE / 16 / SAMPLE_SIZE)

typedef GstClconvBlocksParams Own;

typedef struct {
  __global const uchar *src;
  __global const Table *table;
  const Lanes *lanes;
  int columns; /* vectors that cover the samples filtered down */
  Vectors polynomials_down;

  /* The item's own scratch. */
  Vectors piece, rows;
  Vectors inputs; /* of one block down */
  Vectors line;   /* at sample 0, which it need not hold */
  Vectors moments, polynomials_across;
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

  return weights ? weigh_vector (values, weights) : values;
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
    load_weighted (to, rows, count, x, WEIGHTS_LATER, p);
}

INLINE void
prefetch_columns (__global const uchar *row, int x)
{
  UNROLL
  for (int i = 0; i <= BLOCKS_COLUMNS / PER_LINE; i++)
    PREFETCH (row + x * SAMPLE_SIZE + i * CACHE_LINE);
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

SHARED void
turn (Vectors to, int step, Vectors from)
{
  float16 vectors[16];

  UNROLL
  for (int i = 0; i < 16; i++)
    vectors[i] = from[i];
  transpose (vectors);
  UNROLL
  for (int i = 0; i < 16; i++)
    to[i * step] = vectors[i];
}

INLINE int
count_bands (const Params *p)
{
  return (p->y1 - p->y0 + 15) / 16;
}

/* Blocks whose moments find_polynomials() reads for @outputs blocks. */
INLINE int
count_blocks (int outputs, __global const Axis *axis)
{
  return axis->blocks ? outputs + outputs % 2 + axis->blocks - 1 : 0;
}

INLINE Vectors
polynomial_down (int column, int band, const Item *item)
{
  return item->polynomials_down +
      (band * item->columns + column) * item->table->down.terms;
}

/* Finds the polynomials down for @count columns from @first. */
INLINE void
prepare_columns (
    int first, int count, const Item *item, const Own *own, const Params *p)
{
  __global const Axis *axis = &item->table->down;
  int blocks = count_blocks (count_bands (p), axis), terms = axis->terms;
  int top = p->y0 - axis->reach + 16 + axis->loose;

  for (int block = 0; block < blocks; block++, top += 16) {
    __global const Sample *rows[16];

    NO_UNROLL
    for (int j = 0; j < 16; j++) {
      int ahead = max (map_index (top + j + 16, p->rows, p->border), 0);

      rows[j] = find_row (top + j, j, item, p);
      prefetch_columns (item->src + (p->src_offset + ahead * p->src_pitch),
          column_x (first, own));
    }
    for (int i = 0; i < count; i++) {
      load_inputs (item->inputs, rows, 16, column_x (first + i, own), p);
      measure_block (item->moments + (i * blocks + block) * terms, item->inputs,
          1, terms, item->table);
    }
  }
  for (int i = 0; i < count; i++)
    find_polynomials (polynomial_down (first + i, 0, item),
        item->columns * terms, count_bands (p),
        item->moments + i * blocks * terms, axis, item->table);
}

INLINE void
filter_down (int band, const Item *item, const Own *own, const Params *p)
{
  __global const Axis *axis = &item->table->down;
  __global const Sample *rows[BLOCKS_MAX_INPUTS];
  int top = p->y0 + 16 * band - axis->reach, side = 16 + axis->loose;

  NO_UNROLL
  for (int j = 0; j < 2 * side; j++)
    rows[j] =
        find_row (top + j + (j < side ? 0 : 16 * axis->blocks), j, item, p);
  for (int column = 0; column < item->columns; column++) {
    int x = column_x (column, own);

    /* So many rows are more than the hardware follows. Each column asks for its
     * share of them. */
    NO_UNROLL
    for (int j = column % PER_LINE; j < 2 * side; j += PER_LINE)
      PREFETCH (rows[j] + x + 2 * CACHE_LINE / SAMPLE_SIZE);

    load_inputs (item->inputs, rows, 2 * side, x, p);
    filter_block (item->piece, polynomial_down (column, band, item),
        item->inputs, item->inputs + 2 * side - 1, 1, axis, item->table);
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
  Vectors inputs, polynomials;
} Component;

/* The one whose first output is sample @offset of the window. */
INLINE Component
component_at (int offset, const Item *item, const Own *own, const Params *p)
{
  int step = STEP_OF (offset);
  __global const Axis *axis = &item->table->across[TWO_STEPS && offset % 2];
  bool wanted =
      offset < step && (HAS_WEIGHTS (p) || !p->keep[(p->x0 + offset) % step]);
  Component component = {
    axis,
    step,
    wanted ? (p->x1 - p->x0 + 16 * step - 1) / (16 * step) : 0,
    item->line + (p->x0 + offset - axis->reach * step),
    item->polynomials_across + offset * own->polynomials,
  };

  return component;
}

INLINE void
prepare_across (const Component *c, const Item *item)
{
  __global const Axis *axis = c->axis;
  Vectors blocks = c->inputs + (16 + axis->loose) * c->step;

  if (!axis->terms || !c->outputs)
    return;
  for (int i = 0; i < count_blocks (c->outputs, axis); i++)
    measure_block (item->moments + i * axis->terms, blocks + 16 * i * c->step,
        c->step, axis->terms, item->table);
  find_polynomials (c->polynomials, axis->terms, c->outputs, item->moments,
      axis, item->table);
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
    Vectors last = first + (2 * c->axis->reach + 15) * c->step;

    filter_block (piece, c->polynomials + block * c->axis->terms, first, last,
        c->step, c->axis, table);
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
    for (int i = 0; i < BLOCKS_PIECE; i += CACHE_LINE / SAMPLE_SIZE) {
      PREFETCH (out.target + BLOCKS_PIECE + i);
      if (!p->plain)
        PREFETCH (out.source + BLOCKS_PIECE + i);
    }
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
    prepare_across (&components[i], item);
  }
  for (int x = p->x0; x < p->x1; x += BLOCKS_PIECE) {
    NO_UNROLL
    for (int i = 0; i < MAX_STEP; i++)
      filter_across (item->piece + i, x - p->x0, &components[i], item->table);
    write_piece (dst, x, p->y0 + 16 * band, item, p);
  }
}

INLINE void
place_item (
    Item *item, int id, Vectors scratch, const Own *own, const Params *p)
{
  Vectors start = scratch + own->own_start + id * own->own_size;

  item->columns = (own->to - own->from + 15) / 16;
  item->polynomials_down = scratch;
  item->piece = start;
  item->rows = item->piece + BLOCKS_PIECE;
  item->inputs = item->rows + BLOCKS_PIECE_PITCH;
  item->spare = (__global Sample *) (item->inputs + BLOCKS_MAX_INPUTS);
  start = item->inputs + 2 * BLOCKS_MAX_INPUTS + BLOCKS_LANES;
  item->line = start - own->line_x;
  item->moments = start + own->line_length;
  item->polynomials_across = item->moments + own->moments;
  start = item->polynomials_across + MAX_STEP * own->polynomials;
  item->map = (__global int *) start - own->line_x;
  item->black = (__global Sample *) (start + own->line_length / 16) - own->from;
}

SHARED void
run_item (int id, int items, __global const uchar *restrict src,
    __global uchar *restrict dst, __global const Table *restrict table,
    Vectors restrict scratch, const Own *restrict own, const Params *restrict p)
{
  Lanes lanes[PHASES];
  Item item = { src, table, lanes };

  init_lanes (lanes, p);
  place_item (&item, id, scratch, own, p);

  int count = own->prepares ? item.columns : count_bands (p);
  int first = count * id / items, end = count * (id + 1) / items;

  for (int x = own->from; p->border == BORDER_BLACK && x < own->to; x += 16)
    STORE_SAMPLES (LANES_AT (x)->black, item.black + x);

  if (own->prepares) {
    for (int i = first; i < end; i += BLOCKS_COLUMNS)
      prepare_columns (i, min (end - i, BLOCKS_COLUMNS), &item, own, p);
    return;
  }

  map_borders (&item, own, p);
  for (int i = 0; i < BLOCKS_PIECE; i++)
    item.piece[i] = 0.0f;
  for (int band = first; band < end; band++)
    filter_band (dst, band, &item, own, p);
}

__kernel __attribute__ ((vec_type_hint (float16))) void
blocks (CONVOLUTION_ARGS, const Own own)
{
  run_item (get_global_id (0), get_global_size (0), src, dst,
      (__global const Table *) taps, (Vectors) scratch, &own, &params);
}
