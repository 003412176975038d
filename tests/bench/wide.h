/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The exact result of a wide filter for a few rows. The reference would filter
 * all the rows within the kernel's reach too, which takes minutes; here it only
 * gives the taps and filters along rows. Any thread may call. */

#pragma once

#include "workload.h"

gboolean bench_wide_suits (const BenchWorkload *workload);

/* Fills @band with the rows from @top, an even one, of the filtered @picture.
 */
void bench_wide_filter (
    const BenchWorkload *workload, gint picture, gint top, RefPicture *band);
