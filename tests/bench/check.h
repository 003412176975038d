/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares outputs with tests/reference. Any thread may call. */

#pragma once

#include "reference/reference.h"
#include "workload.h"

/* The accuracy that the elements promise below 16 bits, in codes. */
#define BENCH_BOUND 0.6

typedef struct {
  gint picture;
  gint passes;       /* of the filter, rounding after each */
  gboolean all_rows; /* or bands at both edges and spread between them */
  gdouble bound;
} BenchCheck;

/* Checks @output, a frame in the default layout. */
gboolean bench_check_pixels (const BenchWorkload *workload, BenchCheck check,
    const guint8 *output, GError **error);

/* The usual check for a kernel: some rows of the first picture. */
gboolean bench_check_some_rows (const BenchWorkload *workload, gdouble bound,
    const guint8 *output, GError **error);

/* The same for a peer. Its time stands either way, so a difference is only a
 * "note" in @result. */
void bench_check_peer (const BenchWorkload *workload, gdouble bound,
    const guint8 *output, GstStructure *result);

/* The caller frees the samples of @frame. */
RefPicture *bench_read_frame (
    const BenchWorkload *workload, const guint8 *frame);

void bench_round_picture (RefPicture *picture);
