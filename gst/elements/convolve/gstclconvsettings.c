/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvsettings.h"

#include "ops/regions/gstclconvcells.h"
#include "filter/text/gstclconvtext.h"
#include "runtime/gstclconverror.h"

/* A property's id is the offset of its field, so one function gets and sets
 * them all. Ids start at 1. */
#define ID(field) (G_STRUCT_OFFSET (GstClconvSettings, field) + 1)
#define FIELD(type, settings, id) G_STRUCT_MEMBER (type, settings, (id) -1)

#define FLAGS \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define NUMBER (FLAGS | GST_PARAM_CONTROLLABLE)

static const gchar *const taps_names[] = { "kernel", "kernel-x", "kernel-y",
  "kernel-file" };

static const GEnumValue filter_values[] = {
  { GST_CLCONV_FILTER_GAUSSIAN, "Gaussian blur", "gaussian" },
  { GST_CLCONV_FILTER_BOX, "Box blur", "box" },
  { GST_CLCONV_FILTER_DISC, "Disc (defocus) blur", "disc" },
  { GST_CLCONV_FILTER_MOTION, "Motion blur", "motion" },
  { GST_CLCONV_FILTER_SHARPEN, "Unsharp mask", "sharpen" },
  { GST_CLCONV_FILTER_SOBEL, "Sobel edges", "sobel" },
  { GST_CLCONV_FILTER_SCHARR, "Scharr edges", "scharr" },
  { GST_CLCONV_FILTER_PREWITT, "Prewitt edges", "prewitt" },
  { GST_CLCONV_FILTER_LAPLACIAN, "Laplacian edges", "laplacian" },
  { GST_CLCONV_FILTER_IDENTITY, "No change", "identity" },
  { GST_CLCONV_FILTER_CUSTOM, "The kernel given", "custom" },
  { 0 },
};

static const GEnumValue border_values[] = {
  { GST_CLCONV_BORDER_MIRROR, "Mirror about the edge: cb|abc", "mirror" },
  { GST_CLCONV_BORDER_REFLECT, "Mirror with the edge: ba|abc", "reflect" },
  { GST_CLCONV_BORDER_REPLICATE, "Repeat the edge: aa|abc", "replicate" },
  { GST_CLCONV_BORDER_WRAP, "Continue from the other side", "wrap" },
  { GST_CLCONV_BORDER_BLACK, "Opaque black", "black" },
  { 0 },
};

static const GEnumValue stats_values[] = {
  { GST_CLCONV_STATS_NONE, "No statistics", "none" },
  { GST_CLCONV_STATS_INPUT, "Of the input frame", "input" },
  { GST_CLCONV_STATS_OUTPUT, "Of the output frame", "output" },
  { 0 },
};

static const GEnumValue region_values[] = {
  { GST_CLCONV_REGION_FRAME, "The whole frame", "frame" },
  { GST_CLCONV_REGION_INSIDE, "Inside the boxes", "inside" },
  { GST_CLCONV_REGION_OUTSIDE, "Outside the boxes", "outside" },
  { 0 },
};

/* In the order of GST_CLCONV_COMPONENT_NAMES. */
static const GFlagsValue component_values[] = {
  { 0, "What suits the filter", "auto" },
  { 1 << 0, "Luma or grey", "y" },
  { 1 << 1, "Blue-difference chroma", "u" },
  { 1 << 2, "Red-difference chroma", "v" },
  { 1 << 3, "Red", "r" },
  { 1 << 4, "Green", "g" },
  { 1 << 5, "Blue", "b" },
  { 1 << 6, "Alpha", "a" },
  { 0 },
};

static GType
as_api (GType type)
{
  gst_type_mark_as_plugin_api (type, 0);
  return type;
}

#define ENUM(name, values) as_api (g_enum_register_static (name, values))

static void
install_filter_properties (GObjectClass *klass)
{
  const GstClconvFilter initial = GST_CLCONV_FILTER_INIT;

  g_object_class_install_property (klass, ID (filter.kind),
      g_param_spec_enum ("filter", "Filter", "The filter to apply",
          ENUM ("GstClconvFilterKind", filter_values), initial.kind, FLAGS));
  g_object_class_install_property (klass, ID (filter.sigma),
      g_param_spec_double ("sigma", "Sigma",
          "Standard deviation in pixels (gaussian, sharpen); a negative one "
          "sharpens",
          -GST_CLCONV_MAX_SIGMA, GST_CLCONV_MAX_SIGMA, initial.sigma, NUMBER));
  g_object_class_install_property (klass, ID (filter.sigma_y),
      g_param_spec_double ("sigma-y", "Vertical sigma",
          "Vertical standard deviation; a negative one follows sigma",
          -GST_CLCONV_MAX_SIGMA, GST_CLCONV_MAX_SIGMA, initial.sigma_y,
          NUMBER));
  g_object_class_install_property (klass, ID (filter.radius),
      g_param_spec_double ("radius", "Radius",
          "The shape is 2 radius + 1 pixels across (box; disc and motion, to "
          "63)",
          0, GST_CLCONV_MAX_BOX_RADIUS, initial.radius, NUMBER));
  g_object_class_install_property (klass, ID (filter.angle),
      g_param_spec_double ("angle", "Angle",
          "Degrees anticlockwise from horizontal (motion)", -1e6, 1e6,
          initial.angle, NUMBER));
  g_object_class_install_property (klass, ID (filter.amount),
      g_param_spec_double ("amount", "Amount",
          "Strength of sharpen: in + amount (in - gaussian)", -100, 100,
          initial.amount, NUMBER));
  g_object_class_install_property (klass, ID (filter.divisor),
      g_param_spec_double ("divisor", "Divisor",
          "What the sum is divided by (custom, edges); 0 is the magnitude of "
          "the taps' sum, or 1 if they sum to zero",
          -G_MAXDOUBLE, G_MAXDOUBLE, initial.divisor, NUMBER));
  g_object_class_install_property (klass, ID (filter.absolute),
      g_param_spec_boolean ("absolute", "Absolute",
          "Take the magnitude after dividing (custom)", FALSE, FLAGS));
  g_object_class_install_property (klass, ID (filter.bias),
      g_param_spec_double ("bias", "Bias",
          "Added last, in 8-bit units (custom, edges)", -1e6, 1e6, initial.bias,
          NUMBER));
  g_object_class_install_property (klass, ID (filter.flip),
      g_param_spec_boolean ("flip", "Flip",
          "Turn the kernel by 180 degrees: convolution, not correlation "
          "(custom)",
          FALSE, FLAGS));
  g_object_class_install_property (klass, ID (filter.border),
      g_param_spec_enum ("border", "Border", "What lies beyond the frame",
          ENUM ("GstClconvBorder", border_values), initial.border, FLAGS));
  g_object_class_install_property (klass, ID (filter.components),
      g_param_spec_flags ("components", "Components",
          "The components to filter; the others are copied",
          as_api (g_flags_register_static (
              "GstClconvComponents", component_values)),
          0, FLAGS));
}

static void
install_taps_properties (GObjectClass *klass)
{
  static const gchar *const nicks[] = { "Kernel", "Horizontal taps",
    "Vertical taps", "Kernel file" };
  static const gchar *const blurbs[] = {
    "A matrix of up to 127x127, such as \"0 -1 0; -1 5 -1; 0 -1 0\"",
    "Up to 2049 horizontal taps of a separable kernel",
    "Up to 2049 vertical taps of a separable kernel",
    "A text or CSV file that holds the matrix",
  };

  for (gint i = 0; i < GST_CLCONV_N_TAPS_PROPERTIES; i++)
    g_object_class_install_property (klass,
        ID (taps) + i * sizeof (GstClconvTapsValue),
        g_param_spec_string (taps_names[i], nicks[i], blurbs[i], NULL, FLAGS));
}

static void
install_region_properties (GObjectClass *klass)
{
  g_object_class_install_property (klass, ID (region),
      g_param_spec_enum ("region", "Region", "Where to filter",
          ENUM ("GstClconvRegion", region_values), GST_CLCONV_REGION_FRAME,
          FLAGS));
  g_object_class_install_property (klass, ID (rois.rectangles),
      g_param_spec_string ("rectangles", "Rectangles",
          "Fixed boxes, as x,y,w,h;..., beside those in the frame's metadata",
          NULL, FLAGS));
  g_object_class_install_property (klass, ID (rois.roi_types),
      g_param_spec_string ("roi-types", "ROI types",
          "Comma-separated labels of the metadata boxes to use; unset, all",
          NULL, FLAGS));
  g_object_class_install_property (klass, ID (rois.roi_margin),
      g_param_spec_double ("roi-margin", "ROI margin",
          "Grow each box on every side by this fraction of its size", 0, 100, 0,
          NUMBER));
  g_object_class_install_property (klass, ID (rois.roi_hold),
      g_param_spec_uint ("roi-hold", "ROI hold",
          "Keep using a metadata box for this many more frames", 0, G_MAXINT, 0,
          NUMBER));
  g_object_class_install_property (klass, ID (rois.roi_scale),
      g_param_spec_double ("roi-scale", "ROI scale",
          "A box's sigma is at least this fraction of its longer side "
          "(gaussian, inside)",
          0, 100, 0, NUMBER));
  g_object_class_install_property (klass, ID (feather),
      g_param_spec_uint ("feather", "Feather",
          "Pixels of linear blend outside each box", 0, GST_CLCONV_MAX_FEATHER,
          0, NUMBER));
}

void
gst_clconv_settings_install_properties (GObjectClass *klass)
{
  install_filter_properties (klass);
  install_taps_properties (klass);
  install_region_properties (klass);
  g_object_class_install_property (klass, ID (per_field),
      g_param_spec_boolean ("per-field", "Per field",
          "Filter the fields of interlaced frames apart", TRUE, FLAGS));
  g_object_class_install_property (klass, ID (stats),
      g_param_spec_enum ("stats", "Statistics", "Which frame to measure",
          ENUM ("GstClconvStatsSource", stats_values), GST_CLCONV_STATS_OUTPUT,
          FLAGS));
  g_object_class_install_property (klass, ID (post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post each frame's statistics on the bus", FALSE, FLAGS));
}

void
gst_clconv_settings_init (GstClconvSettings *settings)
{
  *settings = (GstClconvSettings){ .filter = GST_CLCONV_FILTER_INIT,
    .per_field = TRUE,
    .stats = GST_CLCONV_STATS_OUTPUT };
}

static void
acquire_string (gchar *string)
{
  if (string)
    g_ref_string_acquire (string);
}

static void
acquire_taps (const GstClconvTapsValue *value)
{
  acquire_string (value->text);
  acquire_string (value->problem);
  gst_clconv_matrix_ref (value->matrix);
}

static void
clear_taps (GstClconvTapsValue *value)
{
  g_clear_pointer (&value->text, g_ref_string_release);
  g_clear_pointer (&value->problem, g_ref_string_release);
  g_clear_pointer (&value->matrix, gst_clconv_matrix_unref);
}

void
gst_clconv_settings_assign (
    GstClconvSettings *to, const GstClconvSettings *from)
{
  for (gint i = 0; i < GST_CLCONV_N_TAPS_PROPERTIES; i++)
    acquire_taps (&from->taps[i]);
  acquire_string (from->rois.rectangles);
  acquire_string (from->rois.roi_types);
  gst_clconv_settings_clear (to);
  *to = *from;
}

void
gst_clconv_settings_clear (GstClconvSettings *settings)
{
  for (gint i = 0; i < GST_CLCONV_N_TAPS_PROPERTIES; i++)
    clear_taps (&settings->taps[i]);
  g_clear_pointer (&settings->rois.rectangles, g_ref_string_release);
  g_clear_pointer (&settings->rois.roi_types, g_ref_string_release);
}

void
gst_clconv_settings_get (
    const GstClconvSettings *settings, guint id, GValue *value)
{
  if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, FIELD (gdouble, settings, id));
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, FIELD (gboolean, settings, id));
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, FIELD (guint, settings, id));
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, FIELD (gint, settings, id));
  else if (G_VALUE_HOLDS_FLAGS (value))
    g_value_set_flags (value, FIELD (guint, settings, id));
  else
    g_value_set_string (value, FIELD (gchar *, settings, id));
}

static gchar *
new_string (const gchar *text)
{
  return text ? g_ref_string_new (text) : NULL;
}

void
gst_clconv_settings_set (
    GstClconvSettings *settings, guint id, const GValue *value)
{
  if (G_VALUE_HOLDS_DOUBLE (value)) {
    FIELD (gdouble, settings, id) = g_value_get_double (value);
  } else if (G_VALUE_HOLDS_BOOLEAN (value)) {
    FIELD (gboolean, settings, id) = g_value_get_boolean (value);
  } else if (G_VALUE_HOLDS_UINT (value)) {
    FIELD (guint, settings, id) = g_value_get_uint (value);
  } else if (G_VALUE_HOLDS_ENUM (value)) {
    FIELD (gint, settings, id) = g_value_get_enum (value);
  } else if (G_VALUE_HOLDS_FLAGS (value)) {
    FIELD (guint, settings, id) = g_value_get_flags (value);
  } else {
    gchar **string = &FIELD (gchar *, settings, id);

    g_clear_pointer (string, g_ref_string_release);
    *string = new_string (g_value_get_string (value));
  }
}

gint
gst_clconv_settings_find_taps (guint id)
{
  gsize index = (id - ID (taps)) / sizeof (GstClconvTapsValue);

  return id >= ID (taps) && index < GST_CLCONV_N_TAPS_PROPERTIES ? (gint) index
                                                                 : -1;
}

GstClconvTapsValue
gst_clconv_taps_value_read (GstClconvTapsProperty which, const gchar *text)
{
  GstClconvTapsValue value = { .text = new_string (text) };
  g_autoptr (GError) error = NULL;

  if (!text || !*text)
    return value;

  if (which == GST_CLCONV_TAPS_FILE)
    value.matrix = gst_clconv_text_load_file (text, &error);
  else
    value.matrix = gst_clconv_text_parse (text,
        which == GST_CLCONV_TAPS_MATRIX ? GST_CLCONV_TEXT_MATRIX
                                        : GST_CLCONV_TEXT_TAPS,
        &error);
  if (error) {
    g_prefix_error (&error, "Bad %s: ", taps_names[which]);
    value.problem = new_string (error->message);
  }
  return value;
}

static GstClconvTapsProperty
last_taps (const GstClconvSettings *settings)
{
  gint last = 0;

  for (gint i = 1; i < GST_CLCONV_N_TAPS_PROPERTIES; i++) {
    if (settings->taps[i].order > settings->taps[last].order)
      last = i;
  }
  return last;
}

void
gst_clconv_settings_set_taps (GstClconvSettings *settings,
    GstClconvTapsProperty which, GstClconvTapsValue value)
{
  if (value.matrix || value.problem) {
    value.order = settings->taps[last_taps (settings)].order + 1;
    settings->filter.kind = GST_CLCONV_FILTER_CUSTOM;
  }
  clear_taps (&settings->taps[which]);
  settings->taps[which] = value;
}

void
gst_clconv_settings_update_file (
    GstClconvSettings *settings, GstClconvTapsValue value)
{
  GstClconvTapsValue *file = &settings->taps[GST_CLCONV_TAPS_FILE];

  if (g_strcmp0 (file->text, value.text) != 0) {
    clear_taps (&value);
    return;
  }
  value.order = file->order;
  clear_taps (file);
  *file = value;
}

void
gst_clconv_settings_restore_taps (
    GstClconvSettings *settings, const GstClconvSettings *good)
{
  for (gint i = 0; i < GST_CLCONV_N_TAPS_PROPERTIES; i++) {
    acquire_taps (&good->taps[i]);
    clear_taps (&settings->taps[i]);
    settings->taps[i] = good->taps[i];
  }
  settings->filter.kind = good->filter.kind;
}

gboolean
gst_clconv_settings_get_filter (
    const GstClconvSettings *settings, GstClconvFilter *filter, GError **error)
{
  const GstClconvTapsValue *x = &settings->taps[GST_CLCONV_TAPS_X];
  const GstClconvTapsValue *y = &settings->taps[GST_CLCONV_TAPS_Y];
  const GstClconvTapsValue *last = &settings->taps[last_taps (settings)];
  const gchar *problem = last->problem;

  *filter = settings->filter;
  if (filter->kind != GST_CLCONV_FILTER_CUSTOM)
    return TRUE;

  if (last->order == 0) {
    problem = "filter=custom needs kernel, kernel-file, kernel-x or kernel-y";
  } else if (last == x || last == y) {
    filter->taps_x = x->matrix;
    filter->taps_y = y->matrix;
    problem = x->problem ? x->problem : y->problem;
  } else {
    filter->matrix = last->matrix;
  }
  if (problem)
    g_set_error_literal (
        error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS, problem);
  return problem == NULL;
}
