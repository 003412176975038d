/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Watches what reaches a sink from source.h. Every frame is mapped, counted
 * and sampled; one with the marker flag is also checked in full, together with
 * the samples taken from the earlier frames of its picture. */

#pragma once

#include "workload.h"

typedef struct {
  const BenchWorkload *workload;
  gint passes;    /* filters on the way; -1 leaves the pixels unchecked */
  gboolean stats; /* frames must carry their own statistics */
} BenchExpectation;

typedef struct {
  guint frames;
  guint checked;      /* in full */
  gdouble first_time; /* of the first frame, in bench_seconds() */
  gdouble last_time;
} BenchProgress;

typedef struct BenchSink BenchSink;

/* A wrong frame is an error on the element's bus. Free the result after the
 * pipeline has stopped. */
BenchSink *bench_sink_new (GstElement *element, BenchExpectation expected);
void bench_sink_free (BenchSink *sink);

/* From any thread. */
BenchProgress bench_sink_get_progress (BenchSink *sink);

/* Times each frame from @source to the sink. Call before playing. */
void bench_sink_time_from (BenchSink *sink, GstElement *source);

/* Milliseconds, of gdouble, by frame. Read it once the pipeline has stopped. */
GArray *bench_sink_get_latencies (BenchSink *sink);
