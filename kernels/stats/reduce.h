/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The work-group reduction behind every statistic. Integers only, so that the
 * result is exact whatever the order. */

#pragma once

/* GstClconvPartial on the host. */
typedef struct {
  ulong sum;
  ulong squares;
  uint min;
  uint max;
} Moments;

static inline Moments
no_moments (void)
{
  Moments none = { 0, 0, UINT_MAX, 0 };

  return none;
}

static inline Moments
merge_moments (Moments a, Moments b)
{
  Moments both = { a.sum + b.sum, a.squares + b.squares, min (a.min, b.min),
    max (a.max, b.max) };

  return both;
}

/* Merges what each item of a one-dimensional group of any size brings; all of
 * them must call, and all get the result. @tree has an entry for each, and is
 * free again on return. */
static inline Moments
reduce_moments (Moments mine, __local Moments *tree)
{
  uint item = get_local_id (0);

  tree[item] = mine;
  barrier (CLK_LOCAL_MEM_FENCE);
  for (uint left = get_local_size (0); left > 1; left = (left + 1) / 2) {
    uint partner = item + (left + 1) / 2;

    if (partner < left)
      tree[item] = merge_moments (tree[item], tree[partner]);
    barrier (CLK_LOCAL_MEM_FENCE);
  }

  Moments all = tree[0];

  barrier (CLK_LOCAL_MEM_FENCE);
  return all;
}
