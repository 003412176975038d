/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns verdicts on single frames into the starts and ends of black and frozen
 * runs. Plain data with no lock: one thread at a time. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* Receives a "clconv-event" structure and owns it. */
typedef void (*GstClconvDetectorFunc) (GstStructure *event, gpointer user_data);

typedef struct {
  GstClockTime timestamp; /* none: follows on from the frame before */
  GstClockTime duration;  /* none: counts as zero */
  gboolean black;
  gboolean still; /* matches the first frame of the current run */
} GstClconvVerdict;

typedef struct {
  GstClockTime timestamp;
  GstClockTime elapsed; /* never goes back, even where timestamps do */
} GstClconvMoment;

typedef struct {
  const gchar *start_type;
  const gchar *end_type;
  gboolean open;
  gboolean announced;
  GstClconvMoment start;
} GstClconvRun;

typedef struct {
  /* How long a run must last to be reported. May change between frames. */
  GstClockTime black_duration;
  GstClockTime freeze_duration;

  /*< private >*/
  GstClconvDetectorFunc func;
  gpointer user_data;
  GstClconvRun black;
  GstClconvRun freeze;
  gboolean has_frame;
  GstClconvMoment frame_start;
  GstClconvMoment frame_end;
} GstClconvDetector;

/* Also forgets any runs, without reporting them. */
void gst_clconv_detector_init (GstClconvDetector *detector,
    GstClconvDetectorFunc func, gpointer user_data);

void gst_clconv_detector_add_frame (
    GstClconvDetector *detector, const GstClconvVerdict *verdict);

/* Ends the open runs with the last frame's end, and starts anew. */
void gst_clconv_detector_finish (GstClconvDetector *detector);

G_END_DECLS
