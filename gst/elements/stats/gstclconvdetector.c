/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/stats/gstclconvdetector.h"

void
gst_clconv_detector_init (
    GstClconvDetector *detector, GstClconvDetectorFunc func, gpointer user_data)
{
  *detector = (GstClconvDetector){
    .func = func,
    .user_data = user_data,
    .black = { .start_type = "black-start", .end_type = "black-end" },
    .freeze = { .start_type = "freeze-start", .end_type = "freeze-end" },
  };
}

static GstStructure *
event_new (const gchar *type, GstClockTime timestamp)
{
  return gst_structure_new ("clconv-event", "type", G_TYPE_STRING, type,
      "timestamp", G_TYPE_UINT64, timestamp, NULL);
}

static void
run_open (GstClconvRun *run, GstClconvMoment start)
{
  if (run->open)
    return;
  run->open = TRUE;
  run->start = start;
}

static void
run_extend (GstClconvDetector *detector, GstClconvRun *run,
    GstClconvMoment until, GstClockTime min_duration)
{
  if (!run->open || run->announced ||
      until.elapsed - run->start.elapsed < min_duration)
    return;
  run->announced = TRUE;
  detector->func (
      event_new (run->start_type, run->start.timestamp), detector->user_data);
}

static void
run_close (GstClconvDetector *detector, GstClconvRun *run, GstClconvMoment end,
    GstClockTime min_duration)
{
  /* A gap before the frame that ends a run can be what makes it long enough. */
  run_extend (detector, run, end, min_duration);
  if (run->announced) {
    GstStructure *event = event_new (run->end_type, end.timestamp);

    gst_structure_set (event, "duration", G_TYPE_UINT64,
        end.elapsed - run->start.elapsed, NULL);
    detector->func (event, detector->user_data);
  }
  run->open = run->announced = FALSE;
}

static GstClconvMoment
next_moment (const GstClconvDetector *detector, GstClockTime timestamp)
{
  GstClconvMoment last = detector->frame_start;

  if (!GST_CLOCK_TIME_IS_VALID (timestamp))
    return detector->frame_end;
  /* Loops, joined clips and reverse playback go back without a flush. */
  if (!detector->has_frame || timestamp < last.timestamp)
    return (GstClconvMoment){ timestamp, detector->frame_end.elapsed };
  return (GstClconvMoment){ timestamp,
    last.elapsed + (timestamp - last.timestamp) };
}

void
gst_clconv_detector_add_frame (
    GstClconvDetector *detector, const GstClconvVerdict *verdict)
{
  GstClockTime duration =
      GST_CLOCK_TIME_IS_VALID (verdict->duration) ? verdict->duration : 0;
  GstClconvMoment start = next_moment (detector, verdict->timestamp);
  GstClconvMoment end = { start.timestamp + duration,
    start.elapsed + duration };

  if (verdict->black)
    run_open (&detector->black, start);
  else
    run_close (detector, &detector->black, start, detector->black_duration);

  /* A freeze shows on its second frame, and dates from its first. */
  if (verdict->still && detector->has_frame)
    run_open (&detector->freeze, detector->frame_start);
  else
    run_close (detector, &detector->freeze, start, detector->freeze_duration);

  run_extend (detector, &detector->black, end, detector->black_duration);
  run_extend (detector, &detector->freeze, end, detector->freeze_duration);

  detector->has_frame = TRUE;
  detector->frame_start = start;
  detector->frame_end = end;
}

void
gst_clconv_detector_finish (GstClconvDetector *detector)
{
  GstClconvMoment end = detector->frame_end;

  run_close (detector, &detector->black, end, detector->black_duration);
  run_close (detector, &detector->freeze, end, detector->freeze_duration);
  detector->has_frame = FALSE;
  detector->frame_start = detector->frame_end = (GstClconvMoment){ 0, 0 };
}
