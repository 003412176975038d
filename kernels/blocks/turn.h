/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transposing 16 vectors of 16 floats. */

#pragma once

#include "blocks/block.h"
#include "common/transpose.h"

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
