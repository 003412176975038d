/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The measurements of clstats. survey_absorb takes a frame into a history of
 * plain planes, so that survey_detail, the optional measures and the
 * comparisons with later frames need not know the pixel format. They are one
 * program, so a measure that is turned on needs no build. */

#include "stats/survey_absorb.h"
#include "stats/survey_detail.h"
#include "stats/crop.h"
#include "stats/interlace.h"
#include "stats/light.h"
#include "stats/scene.h"
