/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The measurements of clstats, in two launches. survey_absorb takes a frame
 * into a history of plain planes, so that survey_detail, and the comparisons
 * with later frames, need not know the pixel format. */

#include "stats/survey_detail.h"
#include "stats/survey_absorb.h"
