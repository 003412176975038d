/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The arguments of moments.cl, which the host includes too. */

#pragma once

typedef struct {
  unsigned offset, pitch;
  int samples, rows, lanes;
  int padding; /* a sample inside the row that is no part of the picture */
  int first_group, row_groups;
  int first_partial;
} GstClconvMomentsPlane;

typedef struct {
  GstClconvMomentsPlane planes[4];
  int max_lanes;
  unsigned mask;
  int shift;
} GstClconvMomentsParams;
