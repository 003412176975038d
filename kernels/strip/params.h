/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The strip method's own arguments, which the host includes too. */

#pragma once

/* Samples to a step along a strip, and rows to a step down it. */
#define STRIP_STEP 64
#define STRIP_ROWS 4

/* The most taps on an axis for which strip.cl walks along bands. */
#define BAND_TAPS 15

typedef struct {
  int width, rows; /* of the piece that an item takes at a time */
  int scratch;     /* floats that an item has to itself */
  int bands;       /* which of the two walks */
} GstClconvStripParams;
