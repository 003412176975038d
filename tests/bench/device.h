/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Timing commands on the device by its own clock. One thread. */

#pragma once

#include "runtime/gstclconvbatch.h"
#include "workload.h"

/* The device that the elements would open, with kernel family @family unless
 * that is NULL. It is borrowed, and stays open so that jobs share a context. */
GstClconvDevice *bench_device_get (const gchar *family, GError **error);

typedef struct {
  GstClconvDevice *device;
  cl_command_queue queue; /* with profiling */
  cl_mem in[BENCH_BUFFERS], out[BENCH_BUFFERS];
} BenchRig;

/* Start @rig zeroed, and clear it even after a failure. With a @size of 0 it
 * has no buffers. */
gboolean bench_rig_init (
    BenchRig *rig, const gchar *family, gsize size, GError **error);
void bench_rig_clear (BenchRig *rig);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BenchRig, bench_rig_clear)

/* Waits for @batch and clears it. */
gboolean bench_batch_finish (GstClconvBatch *batch, GError **error);

typedef void BenchEnqueueFunc (
    gpointer data, GstClconvBatch *batch, gint buffer);

/* Runs @enqueue on each buffer in turn, starting with the first, and adds the
 * time from the start of its first command to the end of its last. */
gboolean bench_rig_time (const BenchRig *rig, const BenchWorkload *workload,
    BenchEnqueueFunc *enqueue, gpointer data, GstStructure *result,
    GError **error);
