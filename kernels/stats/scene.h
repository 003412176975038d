/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How far RGB's luma is from the previous frame's. */

#pragma once

#include "stats/survey_common.h"

/* The result is a Tally, whose first sum is of absolute differences. */
__kernel void
measure_scene (MEASURE_ARGUMENTS, __local Moments *tree)
{
  __global const Samples *current = HISTORY (current);
  __global const Samples *previous = HISTORY (previous);
  Plane luma = survey->planes[survey->luma];
  uint per_row = runs_per_row (luma);
  ulong sum = 0;

  FOR_MY_RUNS (run, per_row * luma.height)
  {
    uint y = run / per_row, x = (run - y * per_row) * RUN_LENGTH;
    uint16 lanes = 0;

    for (uint i = 0; i < RUN_LENGTH && x < luma.pitch; i++, x++) {
      lanes += distances (load_vector (find_row (current, luma, y) + x),
          load_vector (find_row (previous, luma, y) + x));
    }
    sum += sum_lanes (lanes);
  }
  add_to_tally (RESULT (Tally), (ulong2) (sum, 0), tree);
}
