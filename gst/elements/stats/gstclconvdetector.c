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
    .gap = { .start_type = "gap-start", .end_type = "gap-end" },
  };
}

static GstStructure *
event_new (const gchar *type, GstClconvMoment moment)
{
  /* clang-format off */
  return gst_structure_new ("clconv-event",
      "type", G_TYPE_STRING, type,
      "timestamp", G_TYPE_UINT64, moment.timestamp,
      "stream-time", G_TYPE_UINT64, moment.stream_time,
      "running-time", G_TYPE_UINT64, moment.running_time,
      "frame", G_TYPE_UINT64, moment.frame, NULL);
  /* clang-format on */
}

static gboolean
run_is_on (const GstClconvRun *run)
{
  return GST_CLOCK_TIME_IS_VALID (run->least);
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
run_extend (
    GstClconvDetector *detector, GstClconvRun *run, GstClconvMoment until)
{
  if (!run->open || run->announced ||
      until.elapsed - run->start.elapsed < run->least)
    return;
  run->announced = TRUE;
  detector->func (event_new (run->start_type, run->start), detector->user_data);
}

static void
run_close (GstClconvDetector *detector, GstClconvRun *run, GstClconvMoment end)
{
  /* A gap before the frame that ends a run can be what makes it long enough. */
  run_extend (detector, run, end);
  if (run->announced) {
    GstStructure *event = event_new (run->end_type, end);
    GstClockTime duration = end.elapsed - run->start.elapsed;

    run->count++;
    run->total += duration;
    gst_structure_set (event, "duration", G_TYPE_UINT64, duration, NULL);
    detector->func (event, detector->user_data);
  }
  run->open = run->announced = FALSE;
}

/* A player shows what sticks out of the segment at the segment's edge. */
static GstClconvMoment
locate (const GstSegment *segment, GstClockTime timestamp)
{
  GstClconvMoment moment = { .timestamp = timestamp,
    .stream_time = GST_CLOCK_TIME_NONE,
    .running_time = GST_CLOCK_TIME_NONE };

  if (segment->format == GST_FORMAT_TIME) {
    GstClockTime shown = CLAMP (timestamp, segment->start, segment->stop);

    moment.stream_time =
        gst_segment_to_stream_time (segment, GST_FORMAT_TIME, shown);
    moment.running_time =
        gst_segment_to_running_time (segment, GST_FORMAT_TIME, shown);
  }
  return moment;
}

static GstClockTime
find_elapsed (const GstClconvDetector *detector, const GstSegment *segment,
    GstClconvMoment next)
{
  GstClconvMoment last = detector->last, end = detector->end;

  if (!detector->has_times)
    return end.elapsed;

  /* A new segment may skip timestamps that nobody waits for. */
  gboolean edited = !gst_segment_is_equal (segment, &detector->segment) &&
      GST_CLOCK_TIME_IS_VALID (last.running_time) &&
      GST_CLOCK_TIME_IS_VALID (next.running_time);
  GstClockTime from = edited ? last.running_time : last.timestamp;
  GstClockTime to = edited ? next.running_time : next.timestamp;

  /* Loops, joined clips and reverse playback go back without a flush. */
  return to < from ? end.elapsed : last.elapsed + (to - from);
}

/* Moves on to a frame or a GAP event, and returns its start. */
static GstClconvMoment
advance (GstClconvDetector *detector, const GstSegment *segment,
    GstClockTime timestamp, GstClockTime duration)
{
  if (!GST_CLOCK_TIME_IS_VALID (timestamp))
    timestamp = detector->has_times ? detector->end.timestamp : 0;
  if (!GST_CLOCK_TIME_IS_VALID (duration))
    duration = 0;

  GstClconvMoment start = locate (segment, timestamp);
  GstClconvMoment end = locate (segment, timestamp + duration);

  start.elapsed = find_elapsed (detector, segment, start);
  end.elapsed = start.elapsed + duration;
  start.frame = end.frame = detector->n_frames;

  detector->has_times = TRUE;
  detector->segment = *segment;
  detector->last = start;
  detector->end = end;
  return start;
}

static void
report_cut (GstClconvDetector *detector, GstClconvMoment start, gdouble score)
{
  GstStructure *event = event_new ("scene-cut", start);

  detector->n_cuts++;
  gst_structure_set (event, "scene-score", G_TYPE_DOUBLE, score, NULL);
  detector->func (event, detector->user_data);
}

void
gst_clconv_detector_add_frame (GstClconvDetector *detector,
    const GstSegment *segment, const GstClconvVerdict *verdict)
{
  gboolean continues = gst_segment_is_equal (segment, &detector->segment);
  GstClconvMoment start =
      advance (detector, segment, verdict->timestamp, verdict->duration);

  detector->end.frame = ++detector->n_frames;
  if (detector->end.timestamp >= detector->gap_ahead || !continues)
    detector->gap_ahead = 0;

  /* The wait for the next frame begins with each one, however long it claims to
   * last. */
  run_close (detector, &detector->gap, start);
  run_open (&detector->gap, start);

  if (verdict->black && run_is_on (&detector->black))
    run_open (&detector->black, start);
  else
    run_close (detector, &detector->black, start);

  /* A freeze shows on its second frame, and dates from its first. */
  if (verdict->still && detector->has_picture && run_is_on (&detector->freeze))
    run_open (&detector->freeze, detector->frame_start);
  else
    run_close (detector, &detector->freeze, start);

  if (verdict->cut)
    report_cut (detector, start, verdict->scene_score);
  run_extend (detector, &detector->black, detector->end);
  run_extend (detector, &detector->freeze, detector->end);

  detector->has_picture = TRUE;
  detector->frame_start = start;
  detector->frame_end = detector->end;
}

void
gst_clconv_detector_add_gap (GstClconvDetector *detector,
    const GstSegment *segment, GstClockTime timestamp, GstClockTime duration)
{
  if (!run_is_on (&detector->gap))
    return;

  /* One that leaves room before it may have overtaken frames in a decoder. They
   * or the next frame will show the gap, or else the end will. */
  if (detector->has_times && GST_CLOCK_TIME_IS_VALID (timestamp) &&
      gst_segment_is_equal (segment, &detector->segment) &&
      timestamp > detector->end.timestamp +
              (detector->frame_end.timestamp -
                  detector->frame_start.timestamp) /
                  2) {
    detector->gap_ahead =
        timestamp + (GST_CLOCK_TIME_IS_VALID (duration) ? duration : 0);
    return;
  }

  /* Demuxers also send them for time that has passed. */
  if (detector->has_times && timestamp < detector->end.timestamp &&
      gst_segment_is_equal (segment, &detector->segment)) {
    GstClockTime passed = detector->end.timestamp - timestamp;

    if (!GST_CLOCK_TIME_IS_VALID (duration) || duration <= passed)
      return;
    /* The next frame may begin before the last one's end, so keep its start. */
    timestamp = detector->last.timestamp;
    duration = detector->end.timestamp - timestamp + duration - passed;
  }
  run_open (&detector->gap, advance (detector, segment, timestamp, duration));
  run_extend (detector, &detector->gap, detector->end);
}

void
gst_clconv_detector_forget_picture (GstClconvDetector *detector)
{
  run_close (detector, &detector->black, detector->frame_end);
  run_close (detector, &detector->freeze, detector->frame_end);
  detector->has_picture = FALSE;
}

void
gst_clconv_detector_finish (GstClconvDetector *detector)
{
  GstSegment segment = detector->segment;

  gst_clconv_detector_forget_picture (detector);
  if (detector->gap_ahead > detector->end.timestamp)
    advance (detector, &segment, detector->gap_ahead, 0);
  detector->gap_ahead = 0;
  run_close (detector, &detector->gap, detector->end);
  detector->has_times = FALSE;
}
