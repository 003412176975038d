/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one way that frame rates are measured, ours and the peers': a warm-up,
 * then the median over several windows. One thread at a time. */

#pragma once

#include "job.h"

typedef struct BenchRate BenchRate;

BenchRate *bench_rate_new (gboolean quick);
void bench_rate_free (BenchRate *rate);

/* Streams that share a device each get the warm-up of a lone one, in which
 * their pools grow. */
void bench_rate_set_streams (BenchRate *rate, guint streams);

/* Notes that frame number @frames was done at @time, in bench_seconds().
 * Returns FALSE once it has enough. */
gboolean bench_rate_update (BenchRate *rate, guint frames, gdouble time);

gboolean bench_rate_is_warm (const BenchRate *rate);

/* Adds "fps", "ms" a frame, "best-fps", "worst-fps" and "frames", and this
 * process's processor time as "cpu-percent" of one core and "cpu-ms" a frame.
 */
void bench_rate_report (BenchRate *rate, GstStructure *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchRate, bench_rate_free)
