/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clstats
 * @title: clstats
 * @see_also: clconvolve, videoanalyse
 *
 * Measures each frame on an OpenCL device and leaves its pixels alone. The
 * figures go into the buffer's GstClconvStatsMeta, a `clconv-stats` message and
 * an optional log. Black and frozen stretches, gaps and scene cuts give
 * `clconv-event` messages, and a `clconv-summary` message comes before EOS.
 * docs/statistics.md defines every field.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 filesrc location=in.mp4 ! decodebin \
 *     ! clstats location=qc.csv ! fakesink
 * ]|
 * This logs every frame of a file, and its black and frozen stretches.
 *
 * Since: 0.1
 */

#include "elements/stats/gstclstats.h"

#include "elements/stats/gstclconvstatsfields.h"
#include "elements/stats/gstclconvstatsfile.h"
#include "elements/stats/gstclconvsummary.h"

GST_DEBUG_CATEGORY_STATIC (gst_clstats_debug);
#define GST_CAT_DEFAULT gst_clstats_debug

#define ID GST_CLCONV_STATS_ID

typedef GstClconvStatsSettings Settings;

/* A job's payload. */
typedef struct {
  Settings settings;
  GstClconvSurveyRequest request;
  gboolean first; /* it has no previous frame */
} Frame;

struct _GstClstats {
  GstClconvBase parent;

  Settings settings; /* under the object lock */

  /* Replaced only while no frame is in flight. */
  GstClconvSurvey *survey;

  /* The source pad's task's, and the streaming thread's between frames. */
  GstClconvDetector detector;
  GstClconvSummary summary;
  GstClconvReadings readings; /* of the last frame */
  GstClconvStatsFile *file;
  gboolean file_failed;
};

G_DEFINE_TYPE (GstClstats, gst_clstats, GST_TYPE_CLCONV_BASE)
GST_ELEMENT_REGISTER_DEFINE (
    clstats, "clstats", GST_RANK_NONE, GST_TYPE_CLSTATS)

static Settings
get_settings (GstClstats *self)
{
  GST_OBJECT_LOCK (self);
  Settings settings = self->settings;
  GST_OBJECT_UNLOCK (self);

  return settings;
}

static void
post_file_error (GstClstats *self, const GError *error)
{
  if (error->code == G_FILE_ERROR_NOSPC)
    GST_ELEMENT_ERROR (
        self, RESOURCE, NO_SPACE_LEFT, ("%s", error->message), (NULL));
  else if (self->file)
    GST_ELEMENT_ERROR (self, RESOURCE, WRITE, ("%s", error->message), (NULL));
  else
    GST_ELEMENT_ERROR (
        self, RESOURCE, OPEN_WRITE, ("%s", error->message), (NULL));
}

static void
write_record (GstClstats *self, const gchar *record, const GstStructure *fields)
{
  g_autoptr (GError) error = NULL;

  if (!self->file || self->file_failed ||
      gst_clconv_stats_file_write (self->file, record, fields, &error))
    return;
  self->file_failed = TRUE;
  post_file_error (self, error);
}

static void
report_event (GstStructure *event, gpointer user_data)
{
  GstClstats *self = user_data;

  GST_DEBUG_OBJECT (self, "%" GST_PTR_FORMAT, event);
  write_record (self, gst_structure_get_string (event, "type"), event);
  gst_element_post_message (
      GST_ELEMENT (self), gst_message_new_element (GST_OBJECT (self), event));
}

static void
apply_to_detector (GstClstats *self, const Settings *settings)
{
  const GstClockTime off = GST_CLOCK_TIME_NONE;
  GstClconvDetect detect = settings->detect;

  self->summary.detect |= detect;
  self->detector.black.least =
      detect & GST_CLCONV_DETECT_BLACK ? settings->black_duration : off;
  self->detector.freeze.least =
      detect & GST_CLCONV_DETECT_FREEZE ? settings->freeze_duration : off;
  self->detector.gap.least =
      detect & GST_CLCONV_DETECT_GAP ? settings->freeze_duration : off;
}

/* Frames in flight are drained before it changes. */
static const GstSegment *
get_segment (GstClstats *self)
{
  return &GST_BASE_TRANSFORM (self)->segment;
}

/* On the source pad, events come in order with the finished frames. */
static GstPadProbeReturn
watch_gaps (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstClstats *self = user_data;
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT (info);

  if (GST_EVENT_TYPE (event) == GST_EVENT_GAP) {
    Settings settings = get_settings (self);
    GstClockTime timestamp, duration;

    gst_event_parse_gap (event, &timestamp, &duration);
    apply_to_detector (self, &settings);
    gst_clconv_detector_add_gap (
        &self->detector, get_segment (self), timestamp, duration);
  }
  return GST_PAD_PROBE_OK;
}

/* Every start gets its end, whatever cuts the stream short. */
static void
end_history (GstClconvBase *base)
{
  GstClstats *self = GST_CLSTATS (base);

  gst_clconv_detector_finish (&self->detector);
  if (self->survey)
    gst_clconv_survey_restart (self->survey);
}

static void
gst_clstats_eos (GstClconvBase *base)
{
  GstClstats *self = GST_CLSTATS (base);

  end_history (base);
  self->summary.detect |= get_settings (self).detect;
  gst_element_post_message (GST_ELEMENT (self),
      gst_message_new_element (GST_OBJECT (self),
          gst_clconv_summary_to_structure (&self->summary, &self->detector)));
}

static GstClconvTransferCurve
find_curve (const GstVideoInfo *info)
{
  switch (info->colorimetry.transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return GST_CLCONV_TRANSFER_PQ;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return GST_CLCONV_TRANSFER_HLG;
    default:
      return GST_CLCONV_TRANSFER_OTHER;
  }
}

static void
gst_clstats_configure (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvBatch *batch)
{
  GstClstats *self = GST_CLSTATS (base);
  GstClconvSurveyVideo video = { stream->layout, find_curve (&stream->info),
    stream->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE };

  gst_clconv_detector_forget_picture (&self->detector);
  g_clear_pointer (&self->survey, gst_clconv_survey_free);
  self->survey = gst_clconv_survey_new (stream->kernels, batch, &video);
}

static void
gst_clstats_enqueue (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvJob *job)
{
  GstClstats *self = GST_CLSTATS (base);
  Frame *frame = job->payload;

  frame->settings = get_settings (self);
  if (!gst_clconv_stats_settings_get_request (
          &frame->settings, &stream->info, &frame->request, &job->batch.error))
    return;

  cl_mem results = gst_clconv_job_reserve_results (
      job, gst_clconv_survey_get_size (self->survey, &frame->request));

  frame->first = gst_clconv_survey_enqueue (
      self->survey, &job->batch, &job->src, &frame->request, results);
}

/* The buffer's, or else what the frame rate gives. */
static GstClockTime
get_duration (GstBuffer *buffer, const GstVideoInfo *info)
{
  if (GST_BUFFER_DURATION_IS_VALID (buffer) || info->fps_n <= 0)
    return GST_BUFFER_DURATION (buffer);
  return gst_util_uint64_scale_int (
      GST_SECOND, info->fps_d, GST_VIDEO_INFO_FIELD_RATE_N (info));
}

static gboolean
gst_clstats_finish (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvJob *job)
{
  GstClstats *self = GST_CLSTATS (base);
  const Frame *frame = job->payload;
  const Settings *settings = &frame->settings;
  GstClconvFindings findings;

  if (frame->first) {
    gst_clconv_detector_forget_picture (&self->detector);
    self->readings = (GstClconvReadings){ 0 };
  }
  gst_clconv_survey_finish (self->survey, &frame->request,
      gst_clconv_job_get_results (job), &self->readings, &findings);
  self->readings = findings.readings;

  GstStructure *stats = gst_clconv_stats_fields_new (
      stream, job, self->detector.n_frames, &findings, settings->histogram);
  GstClconvVerdict verdict = {
    .timestamp = GST_BUFFER_PTS (job->output),
    .duration = get_duration (job->output, &stream->info),
    .black = findings.black_share >= settings->black_ratio,
    .still = findings.still,
    .cut = findings.readings.found & GST_CLCONV_MEASURE_SCENE &&
        findings.readings.scene_score >= settings->scene_threshold,
    .scene_score = findings.readings.scene_score,
  };

  write_record (self, "frame", stats);
  gst_clconv_base_publish (base, job, stats, settings->post_messages);

  apply_to_detector (self, settings);
  gst_clconv_detector_add_frame (&self->detector, get_segment (self), &verdict);
  gst_clconv_summary_add (&self->summary, &findings.readings);
  return !self->file_failed;
}

static gboolean
gst_clstats_start (GstBaseTransform *transform)
{
  GstBaseTransformClass *parent = gst_clstats_parent_class;
  GstClstats *self = GST_CLSTATS (transform);
  g_autofree gchar *location = NULL;
  g_autofree gchar *rectangle = NULL;
  g_autoptr (GError) error = NULL;

  if (!parent->start (transform))
    return FALSE;

  g_object_get (self, "location", &location, "rectangle", &rectangle, NULL);
  if (!gst_clconv_stats_box_parse (
          rectangle, &(GstClconvStatsBox){ 0 }, &error)) {
    GST_ELEMENT_ERROR (
        self, RESOURCE, SETTINGS, ("%s", error->message), (NULL));
    parent->stop (transform);
    return FALSE;
  }

  gst_clconv_properties_log (GST_ELEMENT (self), GST_CAT_DEFAULT);
  gst_clconv_stats_settings_warn (GST_ELEMENT (self));
  gst_clconv_detector_init (&self->detector, report_event, self);
  self->summary = (GstClconvSummary){ 0 };
  self->file_failed = FALSE;
  if (!location || !*location)
    return TRUE;

  self->file = gst_clconv_stats_file_open (
      location, GST_BASE_TRANSFORM_SRC_PAD (self), &error);
  if (!self->file) {
    post_file_error (self, error);
    parent->stop (transform);
  }
  return self->file != NULL;
}

static gboolean
gst_clstats_stop (GstBaseTransform *transform)
{
  GstBaseTransformClass *parent = gst_clstats_parent_class;
  GstClstats *self = GST_CLSTATS (transform);
  gboolean stopped = parent->stop (transform);
  g_autoptr (GError) error = NULL;

  gst_clconv_detector_finish (&self->detector);
  g_clear_pointer (&self->survey, gst_clconv_survey_free);
  if (self->file &&
      !gst_clconv_stats_file_close (g_steal_pointer (&self->file), &error))
    GST_ELEMENT_ERROR (self, RESOURCE, CLOSE, ("%s", error->message), (NULL));
  return stopped;
}

/* A bad text fails the next start; a running stream keeps the old box. */
static void
set_rectangle (GstClstats *self, const gchar *text, gboolean running)
{
  g_autoptr (GError) error = NULL;
  GstClconvStatsBox box;

  if (!gst_clconv_stats_box_parse (text, &box, &error) && running) {
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("%s; the old one stays", error->message), (NULL));
    return;
  }
  GST_OBJECT_LOCK (self);
  g_free (self->settings.rectangle);
  self->settings.rectangle = g_strdup (text);
  self->settings.box = box;
  GST_OBJECT_UNLOCK (self);
}

static void
gst_clstats_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClstats *self = GST_CLSTATS (object);
  gboolean running = gst_pad_is_active (GST_BASE_TRANSFORM_SINK_PAD (self));

  if (id == ID (location) && running)
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("A new location has no effect until the next start"), (NULL));

  if (id == ID (rectangle)) {
    set_rectangle (self, g_value_get_string (value), running);
  } else {
    GST_OBJECT_LOCK (self);
    if (id == ID (location)) {
      g_free (self->settings.location);
      self->settings.location = g_value_dup_string (value);
    } else {
      gst_clconv_property_set (&self->settings, id, value);
    }
    GST_OBJECT_UNLOCK (self);
  }
  if (running)
    gst_clconv_properties_log (GST_ELEMENT (self), GST_CAT_DEFAULT);
}

static void
gst_clstats_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClstats *self = GST_CLSTATS (object);

  GST_OBJECT_LOCK (self);
  if (id == ID (location))
    g_value_set_string (value, self->settings.location);
  else if (id == ID (rectangle))
    g_value_set_string (value, self->settings.rectangle);
  else
    gst_clconv_property_get (&self->settings, id, value);
  GST_OBJECT_UNLOCK (self);
}

static void
gst_clstats_finalize (GObject *object)
{
  g_free (GST_CLSTATS (object)->settings.location);
  g_free (GST_CLSTATS (object)->settings.rectangle);
  G_OBJECT_CLASS (gst_clstats_parent_class)->finalize (object);
}

static void
gst_clstats_class_init (GstClstatsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstClconvBaseClass *base_class = GST_CLCONV_BASE_CLASS (klass);

  GST_DEBUG_CATEGORY_INIT (gst_clstats_debug, "clconvstats", 0,
      "the settings in force, and each event");

  object_class->set_property = gst_clstats_set_property;
  object_class->get_property = gst_clstats_get_property;
  object_class->finalize = gst_clstats_finalize;
  gst_clconv_stats_settings_install (object_class);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL video statistics", "Filter/Analyzer/Video/Hardware",
      "Measures levels, detail and motion, and finds black and frozen video, "
      "cuts, bars and interlacing",
      "The gst-clconv contributors");

  transform_class->start = gst_clstats_start;
  transform_class->stop = gst_clstats_stop;

  base_class->writes_frames = FALSE;
  base_class->payload_size = sizeof (Frame);
  base_class->configure = gst_clstats_configure;
  base_class->enqueue = gst_clstats_enqueue;
  base_class->finish = gst_clstats_finish;
  base_class->eos = gst_clstats_eos;
  base_class->flush = end_history;
}

static void
gst_clstats_init (GstClstats *self)
{
  gst_clconv_stats_settings_init (&self->settings);
  gst_pad_add_probe (GST_BASE_TRANSFORM_SRC_PAD (self),
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, watch_gaps, self, NULL);
}
