/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How far transfers overlap kernels, from the event times that the elements
 * log under GST_CLCONV_PROFILE. One recording at a time. */

#pragma once

#include "job.h"

/* Call before the element opens its device. */
void bench_overlap_start (void);

/* Forgets the frames so far, or ignores those to come. */
void bench_overlap_restart (void);
void bench_overlap_stop (void);

/* After stopping: adds "overlap-percent", the share of transfer time during
 * which a kernel was running, and the mean time of each stage. */
gboolean bench_overlap_report (GstStructure *result, GError **error);
