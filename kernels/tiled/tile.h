/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The steps that the tiled kernels are made of. A work-group loads a tile into
 * local memory, and each item then filters runs along its rows, keeping the
 * sums in registers.
 *
 * GROUP                 items in a work-group
 * TILE_WIDTH, TILE_ROWS samples and rows that a group writes
 * ITEM_ROWS             rows that an item sums at once
 * TAPS_X, TAPS_Y        the kernel's size, or a chunk's
 * TAPS_SPARSE           TAPS_X for chroma in packed 4:2:2; no more than it
 * CHUNKED               the kernel has any size, and is walked in chunks
 * UNROLLED              0 on CPUs, whose compilers take too long over it */

#pragma once

#include "common/quads.h"

#if UNROLLED
#define UNROLL _Pragma ("unroll")
#else
#define UNROLL
#endif

#define TILED_KERNEL \
  __kernel __attribute__ ((reqd_work_group_size (GROUP, 1, 1))) void

/* The group's items take turns at @count pieces of work. */
#define SHARE_OUT(i, count) \
  _Pragma ("unroll 1") for (uint i = get_local_id (0); i < (count); i += GROUP)

#define QUADS_FOR(samples) (((samples) + 3) / 4)
#define RUNS (TILE_WIDTH / RUN)

#define REACH_OF(sample) \
  ((STEP_OF (sample) > MIN_STEP ? TAPS_SPARSE : TAPS_X) / 2)
#define USES_TAP(sample, k) \
  (CHUNKED || \
      ((k) >= TAPS_X / 2 - REACH_OF (sample) && \
          (k) <= TAPS_X / 2 + REACH_OF (sample)))

/* A tile's rows have MARGIN quads on the left, and SPARE in all, that only
 * feed the taps. A chunk's first tap is its run's first sample. */
#if CHUNKED
#define MARGIN 0
#define SPARE QUADS_FOR ((TAPS_X - 1) * MAX_STEP)
#define FIRST_TAP_OF(sample) (sample)
#else
#define MARGIN \
  QUADS_FOR (REACH_OF (0) * STEP_EVEN > REACH_OF (1) * STEP_ODD \
          ? REACH_OF (0) * STEP_EVEN \
          : REACH_OF (1) * STEP_ODD)
#define SPARE (2 * MARGIN)
#define FIRST_TAP_OF(sample) \
  (4 * MARGIN + (sample) -TAPS_X / 2 * STEP_OF (sample))
#endif
#define TILE_QUADS (TILE_WIDTH / 4 + SPARE)
#define LINE_QUADS (RUN / 4 + SPARE)

#define INPUT_ROWS (TILE_ROWS + TAPS_Y - 1)

/* Rows of taps are padded to whole quads, which are loaded at once. */
#define TAP_PITCH (4 * QUADS_FOR (TAPS_X))
#if TWO_STEPS
typedef float8 TapQuad;
#else
typedef float4 TapQuad;
#endif

INLINE Tap
tap_at (TAP_SPACE const Tap *taps, int index)
{
  TapQuad quad = ((TAP_SPACE const TapQuad *) taps)[index / 4];

  return index & 2 ? index & 1 ? quad.hi.hi : quad.hi.lo
      : index & 1  ? quad.lo.hi
                   : quad.lo.lo;
}

/* The column and row of item number @index in a grid of @columns, where @bunch
 * rows go together. With four, and an odd pitch, eight neighbouring items use
 * different banks of local memory although each takes a run of floats. */
INLINE int2
locate (uint index, uint columns, uint bunch)
{
  return (int2) (index / bunch % columns,
      index / bunch / columns * bunch + index % bunch);
}

/* The tile's columns of quads that must be gathered: @before on the left, and
 * the rest of @columns from @after on. */
typedef struct {
  int before, after, columns;
} Border;

/* For a tile that starts at @left, where samples 0 to @end load directly. */
INLINE Border
find_border (int left, int end, const Params *p)
{
  /* The last tile of a row overhangs it by more than any tap reaches. */
  int written = p->x1 - p->x0 - (int) get_group_id (0) * TILE_WIDTH;
  int needed = min ((written + RUN - 1) / RUN * (RUN / 4) + SPARE, TILE_QUADS);
  Border border = { clamp (-left / 4, 0, needed),
    clamp ((end - left) / 4, 0, needed) };

  border.columns = border.before + needed - border.after;
  return border;
}

INLINE int
border_column (Border border, int index)
{
  return index < border.before ? index : index - border.before + border.after;
}

INLINE void
set_quad (float *line, int index, float4 quad)
{
  line[4 * index] = quad.x;
  line[4 * index + 1] = quad.y;
  line[4 * index + 2] = quad.z;
  line[4 * index + 3] = quad.w;
}

INLINE void
load_line (float *line, __local const float4 *from)
{
  UNROLL
  for (int i = 0; i < LINE_QUADS; i++)
    set_quad (line, i, from[i]);
}

/* Adds a row of TAPS_X taps over @line to a run of @sums. */
INLINE void
filter_across (float *sums, const float *line, TAP_SPACE const Tap *taps)
{
  UNROLL
  for (int k = 0; k < TAPS_X; k++) {
    Tap tap = tap_at (taps, k);

    UNROLL
    for (int i = 0; i < RUN; i++) {
      if (USES_TAP (i, k))
        sums[i] += TAP_OF (tap, i) * line[FIRST_TAP_OF (i) + k * STEP_OF (i)];
    }
  }
}

/* Loads and stores are 16 bytes wide. */
#if SAMPLE_SIZE == 1
typedef uint4 Wide;
#define WIDE_SAMPLES 16
#define MAP_WIDE(f) ((Wide) (f (0), f (1), f (2), f (3)))
#else
typedef ulong2 Wide;
#define WIDE_SAMPLES 8
#define MAP_WIDE(f) ((Wide) (f (0), f (1)))
#endif

#define WIDE_QUADS (WIDE_SAMPLES / 4)

#define SUM_QUAD(i) \
  ((float4) (part[4 * i], part[4 * i + 1], part[4 * i + 2], part[4 * i + 3]))
#define FINISH_PLAIN(i) finish_plain (SUM_QUAD (i), x + 4 * i, p)
#define FINISH(i) finish (SUM_QUAD (i), source.s##i, x + 4 * i, p)

/* Writes what lies within the window of the run at @x, @y. */
INLINE void
store_run (__global const uchar *src, __global uchar *dst, const float *sums,
    int x, int y, const Params *p)
{
  UNROLL
  for (int i = 0; i < RUN / WIDE_SAMPLES; i++, x += WIDE_SAMPLES) {
    const float *part = sums + i * WIDE_SAMPLES;
    __global Wide *target = (__global Wide *) (dst +
        (p->dst_offset + y * p->dst_pitch + x * SAMPLE_SIZE));

    if (x >= p->x1 || y >= p->y1)
      continue;
    if (p->plain) {
      *target = MAP_WIDE (FINISH_PLAIN);
    } else {
      Wide source = *(__global const Wide *) (src +
          (p->src_offset + y * p->src_pitch + x * SAMPLE_SIZE));

      *target = MAP_WIDE (FINISH);
    }
  }
}
