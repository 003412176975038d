/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clstats
 * @title: clstats
 * @see_also: clconvolve, videoanalyse
 *
 * Measures each frame on an OpenCL device and leaves its pixels alone. The
 * figures go into the buffer's GstClconvStatsMeta, a `clconv-stats` message and
 * an optional log; black and frozen stretches give `clconv-event` messages.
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

#include "elements/stats/gstclconvstatsfile.h"
#include "elements/stats/gstclconvsummary.h"
#include "base/gstclconvstatsmeta.h"
#include "ops/stats/gstclconvsurvey.h"

GST_DEBUG_CATEGORY_STATIC (gst_clstats_debug);
#define GST_CAT_DEFAULT gst_clstats_debug

#define ID GST_CLCONV_STATS_ID

typedef GstClconvStatsSettings Settings;

struct _GstClstats {
  GstClconvBase parent;

  Settings settings; /* under the object lock */

  /* Replaced only while no frame is in flight. */
  GstClconvSurvey *survey;

  /* The source pad's task's, and the streaming thread's between frames. */
  GstClconvDetector detector;
  GstClconvSummary summary;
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

static void
gst_clstats_configure (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvBatch *batch)
{
  GstClstats *self = GST_CLSTATS (base);

  gst_clconv_detector_forget_picture (&self->detector);
  g_clear_pointer (&self->survey, gst_clconv_survey_free);
  self->survey =
      gst_clconv_survey_new (stream->kernels, batch, &stream->layout);
}

static void
gst_clstats_enqueue (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvJob *job)
{
  GstClstats *self = GST_CLSTATS (base);
  Settings settings = get_settings (self);
  cl_mem results = gst_clconv_job_reserve_results (
      job, gst_clconv_survey_get_size (self->survey));

  gst_clconv_survey_enqueue (
      self->survey, &job->batch, &job->src, &settings.limits, results);
}

static void
add_histogram (GstStructure *stats, gchar component, const guint *bins)
{
  gchar name[] = "?-histogram";
  GValue list = G_VALUE_INIT;

  name[0] = component;
  gst_value_array_init (&list, GST_CLCONV_SURVEY_BINS);
  for (gint i = 0; i < GST_CLCONV_SURVEY_BINS; i++) {
    GValue count = G_VALUE_INIT;

    g_value_set_uint (g_value_init (&count, G_TYPE_UINT), bins[i]);
    gst_value_array_append_and_take_value (&list, &count);
  }
  gst_structure_take_value (stats, name, &list);
}

static void
add_distribution (GstStructure *stats, gchar component,
    const GstClconvDistribution *distribution)
{
  gchar low[] = "?-low", median[] = "?-median", high[] = "?-high";
  gchar diff[] = "?-diff";

  low[0] = median[0] = high[0] = diff[0] = component;
  gst_structure_set (stats, low, G_TYPE_UINT, distribution->low, median,
      G_TYPE_UINT, distribution->median, high, G_TYPE_UINT, distribution->high,
      diff, G_TYPE_DOUBLE, distribution->difference, NULL);
}

static GstStructure *
stats_new (const GstClconvStream *stream, const GstClconvJob *job,
    const GstClconvFindings *findings, gboolean histograms)
{
  const GstClconvLayout *layout = &stream->layout;
  GstStructure *stats = gst_clconv_stats_new (
      job, &stream->info, layout, "input", findings->moments);

  for (gint c = 0; c < layout->n_components; c++) {
    add_distribution (
        stats, layout->components[c].name, &findings->distributions[c]);
  }
  if (GST_VIDEO_INFO_IS_YUV (&stream->info)) {
    gst_structure_set (
        stats, "out-of-range", G_TYPE_DOUBLE, findings->out_of_range, NULL);
  }
  gst_structure_set (stats, "si", G_TYPE_DOUBLE, findings->si, "ti",
      G_TYPE_DOUBLE, findings->ti, "sharpness", G_TYPE_DOUBLE,
      findings->sharpness, NULL);
  for (gint c = 0; histograms && c < layout->n_components; c++) {
    add_histogram (stats, layout->components[c].name,
        findings->distributions[c].histogram);
  }
  return stats;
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
  Settings settings = get_settings (self);
  GstClconvFindings findings;

  gst_clconv_survey_finish (
      self->survey, gst_clconv_job_get_results (job), &findings);

  GstStructure *stats = stats_new (stream, job, &findings, settings.histogram);
  GstClconvVerdict verdict = {
    .timestamp = GST_BUFFER_PTS (job->output),
    .duration = get_duration (job->output, &stream->info),
    .black = findings.black_share >= settings.black_ratio,
    .still = findings.still,
  };

  gst_structure_set (
      stats, "frame", G_TYPE_UINT64, self->detector.n_frames, NULL);
  write_record (self, "frame", stats);
  gst_clconv_base_publish (base, job, stats, settings.post_messages);

  apply_to_detector (self, &settings);
  gst_clconv_detector_add_frame (&self->detector, get_segment (self), &verdict);
  return !self->file_failed;
}

static gboolean
gst_clstats_start (GstBaseTransform *transform)
{
  GstBaseTransformClass *parent = gst_clstats_parent_class;
  GstClstats *self = GST_CLSTATS (transform);
  g_autofree gchar *location = NULL;
  g_autoptr (GError) error = NULL;

  if (!parent->start (transform))
    return FALSE;

  g_object_get (self, "location", &location, NULL);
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

static void
gst_clstats_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClstats *self = GST_CLSTATS (object);
  gboolean running = gst_pad_is_active (GST_BASE_TRANSFORM_SINK_PAD (self));

  if (id == ID (location) && running)
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("A new location has no effect until the next start"), (NULL));

  GST_OBJECT_LOCK (self);
  if (id == ID (location)) {
    g_free (self->settings.location);
    self->settings.location = g_value_dup_string (value);
  } else {
    gst_clconv_property_set (&self->settings, id, value);
  }
  GST_OBJECT_UNLOCK (self);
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
  else
    gst_clconv_property_get (&self->settings, id, value);
  GST_OBJECT_UNLOCK (self);
}

static void
gst_clstats_finalize (GObject *object)
{
  g_free (GST_CLSTATS (object)->settings.location);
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
      "Measures levels, detail and motion, and finds black and frozen video",
      "The gst-clconv contributors");

  transform_class->start = gst_clstats_start;
  transform_class->stop = gst_clstats_stop;

  base_class->writes_frames = FALSE;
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
