/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Convolution for CPUs: no barriers, and lone work-items that each walk a part
 * of the frame with vectors of 16 floats and scratch of their own.
 * No kernel size is fixed at build time, and one kernel has both walks, so no
 * change of filter waits for a compiler. */

#include "strip/bands.h"
#include "strip/ring.h"

__kernel void
strips (CONVOLUTION_ARGS, const GstClconvStripParams piece)
{
  const Params *p = &params;
  __global float *own =
      (__global float *) scratch + get_global_id (0) * piece.scratch;
  Lanes lanes[PHASES];

  init_lanes (lanes, p);
  if (piece.bands)
    walk_bands (src, dst, taps, own, lanes, piece, p);
  else
    walk_strips (src, dst, taps, own, lanes, piece, p);
}
