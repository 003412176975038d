/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sources that spend nothing on making frames. A buffer's offset says which
 * picture it holds, and its end offset numbers it. */

#pragma once

#include "workload.h"

/* Takes buffers from the pool that downstream offers, and fills each one only
 * the first time it comes round. @live paces it at the caps' rate. @workload
 * must outlive the floating element. */
GstElement *bench_source_new (const BenchWorkload *workload, gboolean live);

/* An appsrc that pushes pageable memory of its own; NULL if there is none. */
GstElement *bench_source_new_pageable (const BenchWorkload *workload);

/* From now on the pictures take turns whatever a buffer held before, and carry
 * GST_BUFFER_FLAG_MARKER. For either source, from any thread. */
void bench_source_start_marking (GstElement *source);
