/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Convolution for CPUs: no barriers, and lone work-items that each walk a part
 * of the frame with vectors of 16 floats and scratch of their own.
 * No kernel size is fixed at build time, and one kernel has both walks, so no
 * change of filter waits for a compiler. */

#include "strip/bands.h"
#include "strip/ring.h"

/* PoCL compiles three copies of a kernel, but one of what it calls. */
SHARED void
run_item (int id, int items, __global const uchar *restrict src,
    __global uchar *restrict dst, TAP_SPACE const Tap *restrict taps,
    __global float *restrict own, GstClconvStripParams piece,
    const Params *restrict p)
{
  Lanes lanes[PHASES];

  init_lanes (lanes, p);
  if (piece.bands)
    walk_bands (id, src, dst, taps, own, lanes, piece, p);
  else
    walk_strips (id, items, src, dst, taps, own, lanes, piece, p);
}

__kernel __attribute__ ((vec_type_hint (float16))) void
strips (CONVOLUTION_ARGS, const GstClconvStripParams piece)
{
  run_item (get_global_id (0), get_global_size (0), src, dst, taps,
      (__global float *) scratch + get_global_id (0) * piece.scratch, piece,
      &params);
}
