/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns verdicts on single frames into events: scene cuts, and the starts and
 * ends of black runs, frozen runs and gaps. Plain data with no lock: one thread
 * at a time. */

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
  gboolean cut;
  gdouble scene_score; /* of a cut */
} GstClconvVerdict;

typedef struct {
  GstClockTime timestamp, stream_time, running_time;
  GstClockTime elapsed; /* never goes back, even where timestamps do */
  guint64 frame;        /* the one that begins here, or else the next */
} GstClconvMoment;

typedef struct {
  /* How long it must last to be reported; none turns it off. May change between
   * frames. */
  GstClockTime least;

  /* Of the reported ones that have ended. */
  guint64 count;
  GstClockTime total;

  /*< private >*/
  const gchar *start_type;
  const gchar *end_type;
  gboolean open;
  gboolean announced;
  GstClconvMoment start;
} GstClconvRun;

typedef struct {
  GstClconvRun black, freeze, gap;
  guint64 n_frames;
  guint64 n_cuts;
  GstClconvMoment end; /* of the last frame, or of a GAP event after it */

  /*< private >*/
  GstClconvDetectorFunc func;
  gpointer user_data;
  GstSegment segment;
  gboolean has_times;     /* since the last finish */
  GstClockTime gap_ahead; /* the end of a GAP event that came early, or 0 */
  gboolean has_picture;   /* that the next frame is compared with */
  GstClconvMoment last;   /* the start of what @end ends */
  GstClconvMoment frame_start;
  GstClconvMoment frame_end;
} GstClconvDetector;

/* Also forgets any runs, without reporting them, and the counts. */
void gst_clconv_detector_init (GstClconvDetector *detector,
    GstClconvDetectorFunc func, gpointer user_data);

void gst_clconv_detector_add_frame (GstClconvDetector *detector,
    const GstSegment *segment, const GstClconvVerdict *verdict);

/* The times of a GAP event. */
void gst_clconv_detector_add_gap (GstClconvDetector *detector,
    const GstSegment *segment, GstClockTime timestamp, GstClockTime duration);

/* Ends black and frozen runs with the last frame's end. Time goes on. */
void gst_clconv_detector_forget_picture (GstClconvDetector *detector);

/* Ends a gap too. The next frame's time has nothing to do with the last's. */
void gst_clconv_detector_finish (GstClconvDetector *detector);

G_END_DECLS
