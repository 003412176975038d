/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sums method's own arguments, which the host includes too. */

#pragma once

/* Rows that are summed ahead of time, and that one item walks. */
#define BOX_BLOCK 32

/* Entries of the local running sum along a row. */
#define BOX_SPAN 6144
#define BOX_GROUP 256

/* A box has 2 anchor + 1 taps of 1 between two of @edge, and its sum is
 * multiplied by @scale. The rest is for the horizontal pass: the lane that it
 * filters, black in fixed point, and the outputs of one group. */
typedef struct {
  float edge, scale;
  int lane;
  unsigned black;
  int span;
} GstClconvSumsParams;
