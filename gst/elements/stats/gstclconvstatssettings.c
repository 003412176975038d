/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/stats/gstclconvstatssettings.h"

#include "elements/stats/gstclconvstatsfile.h"

#define DEFAULT_DETECT (GST_CLCONV_DETECT_BLACK | GST_CLCONV_DETECT_FREEZE)
#define DEFAULT_BLACK_LEVEL 0.10
#define DEFAULT_BLACK_RATIO 0.98
#define DEFAULT_FREEZE_NOISE 0.001
#define DEFAULT_SCENE_THRESHOLD 10
#define DEFAULT_CROP_LEVEL 0.04
#define DEFAULT_DURATION (2 * GST_SECOND)

#define ID GST_CLCONV_STATS_ID

/**
 * GstClconvDetect:
 *
 * What clstats looks for.
 *
 * Since: 0.2
 */
static GType
detect_get_type (void)
{
  static const GFlagsValue values[] = {
    { GST_CLCONV_DETECT_BLACK, "Black stretches", "black" },
    { GST_CLCONV_DETECT_FREEZE, "Frozen stretches", "freeze" },
    { GST_CLCONV_DETECT_GAP, "Stretches with no new frame", "gap" },
    { GST_CLCONV_DETECT_SCENE, "Scene cuts", "scene" },
    { GST_CLCONV_DETECT_CROP, "Black bars at the edges", "crop" },
    { GST_CLCONV_DETECT_INTERLACE, "Interlacing and its field order",
        "interlace" },
    { GST_CLCONV_DETECT_LIGHT, "Light levels of PQ and HLG video", "light" },
    { GST_CLCONV_DETECT_ALL, "All of these", "all" },
    { 0 },
  };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (
        &type, g_flags_register_static ("GstClconvDetect", values));
  return type;
}

void
gst_clconv_stats_settings_install (GObjectClass *klass)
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
   * GstClstats:detect:
   *
   * What to look for. One that is off costs nothing, and adds no field or
   * event.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (detect),
      g_param_spec_flags ("detect", "Detect", "What to look for",
          detect_get_type (), DEFAULT_DETECT, live));
  gst_type_mark_as_plugin_api (detect_get_type (), 0);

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
   * The shortest frozen run or gap to report, in nanoseconds.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (freeze_duration),
      g_param_spec_uint64 ("freeze-duration", "Freeze duration",
          "Report frozen stretches and gaps of at least this many nanoseconds",
          0, G_MAXUINT64, DEFAULT_DURATION, live));

  /**
   * GstClstats:scene-threshold:
   *
   * A `scene-score` at or above it is a cut.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (scene_threshold),
      g_param_spec_double ("scene-threshold", "Scene threshold",
          "A scene-score at or above it is a cut", 0, 100,
          DEFAULT_SCENE_THRESHOLD, live));

  /**
   * GstClstats:crop-level:
   *
   * A row or column is a bar if its mean luma is within this fraction of the
   * range above black.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (limits.crop_level),
      g_param_spec_double ("crop-level", "Crop level",
          "A row or column is a bar up to this fraction of the luma range", 0,
          1, DEFAULT_CROP_LEVEL, live));

  /**
   * GstClstats:rectangle:
   *
   * The only box to measure, as `x,y,width,height` in pixels or percentages.
   * The figures are those of a frame cropped to it.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (rectangle),
      g_param_spec_string ("rectangle", "Rectangle",
          "Measure only this box: x,y,width,height, in pixels or with %", NULL,
          live));
}

void
gst_clconv_stats_settings_init (GstClconvStatsSettings *settings)
{
  *settings = (GstClconvStatsSettings){
    .post_messages = TRUE,
    .detect = DEFAULT_DETECT,
    .limits = { .crop_level = DEFAULT_CROP_LEVEL,
        .black_level = DEFAULT_BLACK_LEVEL,
        .freeze_noise = DEFAULT_FREEZE_NOISE },
    .black_ratio = DEFAULT_BLACK_RATIO,
    .black_duration = DEFAULT_DURATION,
    .freeze_duration = DEFAULT_DURATION,
    .scene_threshold = DEFAULT_SCENE_THRESHOLD,
  };
}

gboolean
gst_clconv_stats_box_parse (
    const gchar *text, GstClconvStatsBox *box, GError **error)
{
  g_autoptr (GArray) list =
      gst_clconv_rectangles_parse (text ? text : "", error);

  *box = (GstClconvStatsBox){ .given = list && list->len == 1 };
  if (box->given)
    box->rectangle = g_array_index (list, GstClconvRectangle, 0);
  if (list && list->len <= 1)
    return TRUE;
  if (list)
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
        "there are %u boxes, and each needs a clstats of its own", list->len);
  g_prefix_error (error, "Bad rectangle: ");
  return FALSE;
}

gboolean
gst_clconv_stats_settings_get_request (const GstClconvStatsSettings *settings,
    const GstVideoInfo *info, GstClconvSurveyRequest *request, GError **error)
{
  gint width = info->width, height = info->height;
  GstClconvArea area = settings->box.given
      ? gst_clconv_rectangle_place (&settings->box.rectangle, width, height)
      : (GstClconvArea){ 0, 0, width, height };
  GstClconvRect box = { CLAMP (area.x, 0, width), CLAMP (area.y, 0, height),
    CLAMP (area.x + area.width, 0, width),
    CLAMP (area.y + area.height, 0, height) };

  if (*error)
    return FALSE;
  if (box.x0 >= box.x1 || box.y0 >= box.y1) {
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
        "The rectangle %.0f,%.0f,%.0f,%.0f has no pixel of the %dx%d frame",
        area.x, area.y, area.width, area.height, width, height);
    return FALSE;
  }
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    box.y0 /= 2;
    box.y1 = GST_CLCONV_DIV_UP (box.y1, 2);
  }
  *request = (GstClconvSurveyRequest){ box,
    settings->detect >> GST_CLCONV_DETECT_SHIFT, settings->limits };
  return TRUE;
}

static gboolean
looks_normalized (
    GstElement *element, gconstpointer location, const gchar *property)
{
  g_autofree gchar *text = NULL;
  GstClconvStatsBox box;

  g_object_get (element, property, &text, NULL);
  gst_clconv_stats_box_parse (text, &box, NULL);
  return box.given && gst_clconv_rectangle_looks_normalized (&box.rectangle);
}

static gboolean
is_undetected (
    GstElement *element, gconstpointer location, const gchar *property)
{
  GFlagsClass *flags = g_type_class_peek (detect_get_type ());
  /* A property's first word is the flag that uses it. */
  g_autofree gchar *nick = g_strndup (property, strcspn (property, "-"));
  guint users = g_flags_get_value_by_nick (flags, nick)->value, detect;

  if (g_str_equal (property, "freeze-duration"))
    users |= GST_CLCONV_DETECT_GAP;
  g_object_get (element, "detect", &detect, NULL);
  return !(detect & users);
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
  { "black-level black-ratio black-duration", .is_idle = is_undetected,
      "has no effect without black in detect" },
  { "freeze-noise", .is_idle = is_undetected,
      "has no effect without freeze in detect" },
  { "freeze-duration", .is_idle = is_undetected,
      "has no effect without freeze or gap in detect" },
  { "scene-threshold", .is_idle = is_undetected,
      "has no effect without scene in detect" },
  { "crop-level", .is_idle = is_undetected,
      "has no effect without crop in detect" },
  { "rectangle", .is_idle = looks_normalized,
      "is in pixels; write a share of the frame as in 25%" },
  { "black-duration freeze-duration", .is_idle = is_below_a_millisecond,
      "is in nanoseconds, and shorter than any frame; a second is 1000000000" },
  { "location", .is_idle = names_other_format,
      "gets CSV; a name that ends in .jsonl gets JSON Lines" },
  { "histogram", .is_idle = logs_csv,
      "adds nothing to a CSV log; it does to a location that ends in .jsonl" },
  { NULL },
};

void
gst_clconv_stats_settings_warn (GstElement *element)
{
  g_autofree gchar *location = NULL;

  g_object_get (element, "location", &location, NULL);
  gst_clconv_properties_warn (element, rules, location);
}
