/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The optional measures of a survey, and what they find. Plain data.
 * docs/statistics.md defines the figures. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  GST_CLCONV_MEASURE_SCENE = 1 << 0,
  GST_CLCONV_MEASURE_CROP = 1 << 1,
  GST_CLCONV_MEASURE_INTERLACE = 1 << 2,
  GST_CLCONV_MEASURE_LIGHT = 1 << 3,
} GstClconvMeasures;

typedef enum {
  GST_CLCONV_TRANSFER_OTHER,
  GST_CLCONV_TRANSFER_PQ,
  GST_CLCONV_TRANSFER_HLG,
} GstClconvTransferCurve;

typedef enum {
  GST_CLCONV_SCAN_UNKNOWN,
  GST_CLCONV_SCAN_PROGRESSIVE,
  GST_CLCONV_SCAN_TFF,
  GST_CLCONV_SCAN_BFF,
  GST_CLCONV_N_SCANS,
} GstClconvScan;

typedef struct {
  guint left, right, top, bottom;
} GstClconvBars;

/* A measure may build on its readings of the previous frame. */
typedef struct {
  GstClconvMeasures found; /* whose members below are set */

  gdouble scene_score;
  gdouble change; /* the m of the score */

  GstClconvBars bars;

  GstClconvScan scan;
  GstClconvScan rival; /* what the latest frames have pointed to instead */
  guint rival_frames;

  gdouble light_max, light_mean;
} GstClconvReadings;

G_END_DECLS
