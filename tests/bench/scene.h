/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The boxes and masks of a "scene" job, by its field kind:
 *
 *   whole      no region: the workload's Gaussian on the whole frame
 *   crowd      100 boxes of 20 to 200 pixels that jitter, scaled and held
 *   grid       100x100 boxes of 4x4 under the widest feather; shuffled=true
 *   backdrop   the outside of a new 256x256 mask with each frame, isolated
 *
 * Any thread may call. */

#pragma once

#include "workload.h"

typedef struct _BenchScene BenchScene;

/* @workload has 8-bit luma and a Gaussian, and must outlive the result. */
BenchScene *bench_scene_new (
    const GstStructure *job, const BenchWorkload *workload, GError **error);
void bench_scene_free (BenchScene *scene);

/* Sets the properties of a clconvolve. */
void bench_scene_configure (const BenchScene *scene, GstElement *element);

/* Adds the metas of frame @number to a writable @buffer. */
void bench_scene_mark (
    const BenchScene *scene, guint64 number, GstBuffer *buffer);

/* Compares pixels all over the luma of @output, a marked frame of a bench
 * source, with the reference. */
gboolean bench_scene_check (
    const BenchScene *scene, GstBuffer *output, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchScene, bench_scene_free)
