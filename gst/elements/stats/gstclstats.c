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

#include "elements/gstclconvproperties.h"
#include "elements/stats/gstclconvdetector.h"
#include "elements/stats/gstclconvstatsfile.h"
#include "base/gstclconvstatsmeta.h"
#include "ops/stats/gstclconvsurvey.h"

GST_DEBUG_CATEGORY_STATIC (gst_clstats_debug);
#define GST_CAT_DEFAULT gst_clstats_debug

#define DEFAULT_BLACK_LEVEL 0.10
#define DEFAULT_BLACK_RATIO 0.98
#define DEFAULT_FREEZE_NOISE 0.001
#define DEFAULT_DURATION (2 * GST_SECOND)

#define ID(field) GST_CLCONV_PROPERTY_ID (Settings, field)

typedef struct {
  gboolean post_messages;
  gboolean histogram;
  GstClconvSurveyLimits limits;
  gdouble black_ratio;
  GstClockTime black_duration;
  GstClockTime freeze_duration;
  gchar *location; /* owned; a copy of the settings may not read it */
} Settings;

struct _GstClstats {
  GstClconvBase parent;

  Settings settings; /* under the object lock */

  /* Replaced only while no frame is in flight. */
  GstClconvSurvey *survey;

  /* The source pad's task's, and the streaming thread's between frames. */
  GstClconvDetector detector;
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
gst_clstats_configure (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvBatch *batch)
{
  GstClstats *self = GST_CLSTATS (base);

  end_history (base);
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

  write_record (self, "frame", stats);
  gst_clconv_base_publish (base, job, stats, settings.post_messages);

  self->detector.black_duration = settings.black_duration;
  self->detector.freeze_duration = settings.freeze_duration;
  gst_clconv_detector_add_frame (&self->detector, &verdict);
  return !self->file_failed;
}

static gboolean
is_below_a_millisecond (
    GstElement *element, gconstpointer location, const gchar *property)
{
  guint64 duration;

  g_object_get (element, property, &duration, NULL);
  return duration > 0 && duration < GST_MSECOND;
}

static gboolean
names_other_format (
    GstElement *element, gconstpointer location, const gchar *property)
{
  return location &&
      g_regex_match_simple ("\\.(json|ndjson|ldjson|jsonlines|tsv|xml|html?|"
                            "ya?ml|xlsx?|ods|parquet|db|sqlite|gz|xz|zst|zip)$",
          location, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean
logs_csv (GstElement *element, gconstpointer location, const gchar *property)
{
  return location && *(const gchar *) location &&
      !gst_clconv_stats_file_is_json (location);
}

static const GstClconvRule rules[] = {
  { "black-duration freeze-duration", .is_idle = is_below_a_millisecond,
      "is in nanoseconds, and shorter than any frame; a second is 1000000000" },
  { "location", .is_idle = names_other_format,
      "gets CSV; a name that ends in .jsonl gets JSON Lines" },
  { "histogram", .is_idle = logs_csv,
      "adds nothing to a CSV log; it does to a location that ends in .jsonl" },
  { NULL },
};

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
  gst_clconv_properties_warn (GST_ELEMENT (self), rules, location);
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
install_properties (GObjectClass *klass)
{
  const GParamFlags live = GST_CLCONV_PARAM_LIVE;

  /**
   * GstClstats:post-messages:
   *
   * Whether each frame's statistics are posted. Events always are.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post each frame's statistics on the bus", TRUE, live));

  /**
   * GstClstats:histogram:
   *
   * Whether the statistics hold a histogram of 256 bins for each component. A
   * CSV log has no room for them.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (histogram),
      g_param_spec_boolean ("histogram", "Histogram",
          "Add a histogram of 256 bins for each component", FALSE, live));

  /**
   * GstClstats:location:
   *
   * A log of frames and events: JSON Lines if it ends in `.jsonl`, else CSV. It
   * is opened at each start, and emptied at the first frame.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (location),
      g_param_spec_string ("location", "Location",
          "A log, replaced at a run's first frame: CSV, or JSON Lines for "
          ".jsonl",
          NULL,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));

  /**
   * GstClstats:black-level:
   *
   * A pixel is black up to this fraction of the luma range.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (limits.black_level),
      g_param_spec_double ("black-level", "Black level",
          "A pixel is black up to this fraction of the luma range", 0, 1,
          DEFAULT_BLACK_LEVEL, live));

  /**
   * GstClstats:black-ratio:
   *
   * A frame is black when at least this share of its pixels is.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (black_ratio),
      g_param_spec_double ("black-ratio", "Black ratio",
          "A frame is black when this share of its pixels is", 0, 1,
          DEFAULT_BLACK_RATIO, live));

  /**
   * GstClstats:black-duration:
   *
   * The shortest black run to report, in nanoseconds.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (black_duration),
      g_param_spec_uint64 ("black-duration", "Black duration",
          "Report black stretches of at least this many nanoseconds", 0,
          G_MAXUINT64, DEFAULT_DURATION, live));

  /**
   * GstClstats:freeze-noise:
   *
   * A frame is still up to this mean absolute difference from the first of its
   * run, as a fraction of all code values.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (limits.freeze_noise),
      g_param_spec_double ("freeze-noise", "Freeze noise",
          "A frame is still up to this mean difference from the first of its "
          "run, as a fraction of all code values",
          0, 1, DEFAULT_FREEZE_NOISE, live));

  /**
   * GstClstats:freeze-duration:
   *
   * The shortest frozen run to report, in nanoseconds.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (freeze_duration),
      g_param_spec_uint64 ("freeze-duration", "Freeze duration",
          "Report frozen stretches of at least this many nanoseconds", 0,
          G_MAXUINT64, DEFAULT_DURATION, live));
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
  install_properties (object_class);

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
  base_class->eos = end_history;
  base_class->flush = end_history;
}

static void
gst_clstats_init (GstClstats *self)
{
  self->settings = (Settings){
    .post_messages = TRUE,
    .limits = { .black_level = DEFAULT_BLACK_LEVEL,
        .freeze_noise = DEFAULT_FREEZE_NOISE },
    .black_ratio = DEFAULT_BLACK_RATIO,
    .black_duration = DEFAULT_DURATION,
    .freeze_duration = DEFAULT_DURATION,
  };
  gst_clconv_detector_init (&self->detector, report_event, self);
}
