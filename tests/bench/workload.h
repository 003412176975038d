/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frame and the filter that a job describes, shared by us and the peers.
 *
 *   format, width, height   GRAY8, 3840, 3240 if absent; the height is even
 *   content=random|flat
 *   colorimetry=NAME
 *   separable=TAPS          a Gaussian with that many taps; or
 *   sharpen=TAPS            the same Gaussian as an unsharp mask; or
 *   full=SIZE               a random square matrix that is not rank 1; or
 *   disc=SIZE, motion=SIZE  a shape that many pixels across; or
 *   pixelate=SIZE, fill=1   cells of that size, or black; or
 *   box=RADIUS              with none of these, the default Gaussian
 *   angle=DEGREES           of motion; 30 if absent
 *   border=NAME
 *   region=N                filter a central box of 1/N of each side
 *   seconds=S               time a kernel for this long
 *   quick=true              measure briefly
 */

#pragma once

#include <gst/video/video.h>

#include "job.h"
#include "reference/reference.h"

/* Kernels rotate through this many buffer pairs, to miss the device's cache. */
#define BENCH_BUFFERS 8

/* Untimed runs come first, for this long, so that the clocks are up. */
#define BENCH_WARM_UP_SECONDS 0.02

/* Distinct input frames. Prime to the usual numbers of buffers and frames in
 * flight, so that a stale buffer shows. */
#define BENCH_PICTURES 3

typedef enum {
  BENCH_FILTER_GAUSSIAN,
  BENCH_FILTER_SHARPEN,
  BENCH_FILTER_BOX,
  BENCH_FILTER_FULL,
  BENCH_FILTER_DISC,
  BENCH_FILTER_MOTION,
  BENCH_FILTER_PIXELATE,
  BENCH_FILTER_FILL,
} BenchFilter;

typedef struct {
  GstVideoInfo info;
  BenchFilter filter;
  gint size;     /* taps on each axis */
  gdouble sigma; /* of a Gaussian */
  gdouble angle;
  RefPlane *taps; /* for luma: a row if separable, else a matrix */
  const gchar *border;
  GstVideoRectangle region; /* empty for the whole frame */
  gboolean flat;
  gboolean quick;
  gdouble seconds;
  guint8 *pictures[BENCH_PICTURES]; /* in the default layout */
} BenchWorkload;

/* @job must outlive the result, which any thread may read. */
BenchWorkload *bench_workload_new (const GstStructure *job, GError **error);
void bench_workload_free (BenchWorkload *workload);

gboolean bench_workload_is_separable (const BenchWorkload *workload);

/* The taps for samples of @step_x by @step_y pixels: a matrix, or else the row
 * that goes across. The caller frees them. */
RefPlane *bench_workload_new_taps (
    const BenchWorkload *workload, gint step_x, gint step_y);

/* The taps in single precision, for peers. The caller frees them. */
gfloat *bench_workload_float_taps (
    const BenchWorkload *workload, gboolean reversed);

/* Zeroed room for @count frames. The caller frees it. */
guint8 *bench_workload_new_frames (const BenchWorkload *workload, gint count);

/* The filter as clconvolve's properties in gst-launch syntax. The caller frees
 * the text. */
gchar *bench_workload_properties (const BenchWorkload *workload);

/* Whether a timing loop that began at @start and has @runs results goes on. */
gboolean bench_workload_wants_more (
    const BenchWorkload *workload, gdouble start, guint runs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchWorkload, bench_workload_free)
