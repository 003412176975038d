/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvsettings.h"

#include "elements/gstclconvrectangles.h"
#include "filter/text/gstclconvtext.h"
#include "runtime/gstclconverror.h"

#define ID(field) GST_CLCONV_PROPERTY_ID (GstClconvSettings, field)
#define FLAGS GST_CLCONV_PARAM_LIVE
#define NUMBER (FLAGS | GST_PARAM_CONTROLLABLE)

#define MAX_ROI_LEAD 300

/* Name, nick and blurb, in the order of GstClconvString. */
static const gchar *const strings[GST_CLCONV_N_STRINGS][3] = {
  /**
   * GstClconvolve:kernel:
   *
   * A matrix of up to 127x127, with rows split by `;` or line breaks. Of the
   * kernel properties, the last one set is used.
   *
   * Since: 0.1
   */
  { "kernel", "Kernel",
      "A matrix of up to 127x127, such as \"0 -1 0; -1 5 -1; 0 -1 0\"" },

  /**
   * GstClconvolve:kernel-x:
   *
   * Up to 2049 horizontal taps of a separable kernel. Unset, it is `1`.
   *
   * Since: 0.1
   */
  { "kernel-x", "Horizontal taps",
      "Up to 2049 horizontal taps of a separable kernel" },

  /**
   * GstClconvolve:kernel-y:
   *
   * Up to 2049 vertical taps of a separable kernel. Unset, it is `1`.
   *
   * Since: 0.1
   */
  { "kernel-y", "Vertical taps",
      "Up to 2049 vertical taps of a separable kernel" },

  /**
   * GstClconvolve:kernel-file:
   *
   * A text or CSV file that holds #GstClconvolve:kernel. It is read when it is
   * set, and again at each start.
   *
   * Since: 0.1
   */
  { "kernel-file", "Kernel file", "A text or CSV file that holds the matrix" },

  /**
   * GstClconvolve:rectangles:
   *
   * Fixed boxes, as `x,y,w,h;...`, each of which may be in brackets. A value is
   * pixels or, with `%`, a share of the frame; edges round outwards. Malformed
   * ones are an error, while playing too.
   *
   * Since: 0.1
   */
  { "rectangles", "Rectangles",
      "Fixed boxes, as x,y,w,h;... in pixels or percentages, beside those in "
      "the frame's metadata" },

  /**
   * GstClconvolve:roi-types:
   *
   * The labels of the metadata boxes to use, split by commas and matched
   * exactly. Unset, all are used.
   *
   * Since: 0.1
   */
  { "roi-types", "ROI types",
      "Comma-separated labels of the metadata boxes to use; unset, all" },
};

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
  { GST_CLCONV_FILTER_PIXELATE, "The mean of each cell", "pixelate" },
  { GST_CLCONV_FILTER_FILL, "One colour", "fill" },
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

static const GEnumValue shape_values[] = {
  { GST_CLCONV_ROI_SHAPE_RECTANGLE, "The whole box", "rectangle" },
  { GST_CLCONV_ROI_SHAPE_ELLIPSE, "The ellipse in the box", "ellipse" },
  { 0 },
};

static const GEnumValue fallback_values[] = {
  { GST_CLCONV_ROI_FALLBACK_NONE, "Copy the frame", "none" },
  { GST_CLCONV_ROI_FALLBACK_FRAME, "Filter the whole frame", "frame" },
  { 0 },
};

/**
 * GstClconvComponents:
 *
 * A set of components, in the order of GST_CLCONV_COMPONENT_NAMES. Grey is `y`,
 * and the empty set, `auto`, is what suits the filter.
 *
 * Since: 0.1
 */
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

  /**
   * GstClconvolve:filter:
   *
   * The filter to apply. Setting a kernel selects `custom`.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.kind),
      g_param_spec_enum ("filter", "Filter", "The filter to apply",
          ENUM ("GstClconvFilterKind", filter_values), initial.kind, FLAGS));

  /**
   * GstClconvolve:sigma:
   *
   * The standard deviation of `gaussian` and `sharpen`, in pixels; 0 copies.
   * Under `gaussian`, a negative value sharpens.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.sigma),
      g_param_spec_double ("sigma", "Sigma",
          "Standard deviation in pixels (gaussian, sharpen); a negative one "
          "sharpens",
          -GST_CLCONV_MAX_SIGMA, GST_CLCONV_MAX_SIGMA, initial.sigma, NUMBER));

  /**
   * GstClconvolve:sigma-y:
   *
   * The vertical sigma. Any negative value follows #GstClconvolve:sigma.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.sigma_y),
      g_param_spec_double ("sigma-y", "Vertical sigma",
          "Vertical standard deviation; a negative one follows sigma",
          -GST_CLCONV_MAX_SIGMA, GST_CLCONV_MAX_SIGMA, initial.sigma_y,
          NUMBER));

  /**
   * GstClconvolve:radius:
   *
   * The shape is 2 radius + 1 pixels across, which need not be whole. Up to
   * 1024 for `box`, and 63 for `disc` and `motion`.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.radius),
      g_param_spec_double ("radius", "Radius",
          "The shape is 2 radius + 1 pixels across (box; disc and motion, to "
          "63)",
          0, GST_CLCONV_MAX_BOX_RADIUS, initial.radius, NUMBER));

  /**
   * GstClconvolve:angle:
   *
   * The direction of `motion`, in degrees anticlockwise from horizontal.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.angle),
      g_param_spec_double ("angle", "Angle",
          "Degrees anticlockwise from horizontal (motion)", -1e6, 1e6,
          initial.angle, NUMBER));

  /**
   * GstClconvolve:amount:
   *
   * The strength of `sharpen`, which gives in + amount (in - Gaussian).
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.amount),
      g_param_spec_double ("amount", "Amount",
          "Strength of sharpen: in + amount (in - gaussian)", -100, 100,
          initial.amount, NUMBER));

  /**
   * GstClconvolve:cell-size:
   *
   * The side of `pixelate`'s cells in pixels, rounded up to whole chroma
   * samples. The grid starts at the frame's top left.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (filter.cell_size),
      g_param_spec_uint ("cell-size", "Cell size",
          "The side of a cell in pixels (pixelate)", 1,
          GST_CLCONV_MAX_CELL_SIZE, initial.cell_size, NUMBER));

  /**
   * GstClconvolve:fill-color:
   *
   * The colour of `fill`, as 0xAARRGGBB. It is converted to the matrix, range
   * and depth of the caps.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (filter.fill_color),
      g_param_spec_uint ("fill-color", "Fill color",
          "The colour to write, as big-endian ARGB (fill)", 0, G_MAXUINT32,
          initial.fill_color, NUMBER));

  /**
   * GstClconvolve:divisor:
   *
   * What `custom` and the edge filters divide by. 0 is the magnitude of the
   * taps' sum, or 1 if they sum to zero.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.divisor),
      g_param_spec_double ("divisor", "Divisor",
          "What the sum is divided by (custom, edges); 0 is the magnitude of "
          "the taps' sum, or 1 if they sum to zero",
          -G_MAXDOUBLE, G_MAXDOUBLE, initial.divisor, NUMBER));

  /**
   * GstClconvolve:absolute:
   *
   * Whether `custom` takes the magnitude after dividing.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.absolute),
      g_param_spec_boolean ("absolute", "Absolute",
          "Take the magnitude after dividing (custom)", FALSE, FLAGS));

  /**
   * GstClconvolve:bias:
   *
   * What `custom` and the edge filters add last, in 8-bit units. Chroma gets
   * none.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.bias),
      g_param_spec_double ("bias", "Bias",
          "Added last, in 8-bit units (custom, edges)", -1e6, 1e6, initial.bias,
          NUMBER));

  /**
   * GstClconvolve:flip:
   *
   * Whether `custom` turns its kernel by 180 degrees. Unturned is correlation,
   * as in OpenCV and FFmpeg.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.flip),
      g_param_spec_boolean ("flip", "Flip",
          "Turn the kernel by 180 degrees: convolution, not correlation "
          "(custom)",
          FALSE, FLAGS));

  /**
   * GstClconvolve:border:
   *
   * What the taps find beyond the frame.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.border),
      g_param_spec_enum ("border", "Border", "What lies beyond the frame",
          ENUM ("GstClconvBorder", border_values), initial.border, FLAGS));

  /**
   * GstClconvolve:components:
   *
   * The components to filter; the others are copied. Selecting none that the
   * format has is an error.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (filter.components),
      g_param_spec_flags ("components", "Components",
          "The components to filter; the others are copied",
          as_api (g_flags_register_static (
              "GstClconvComponents", component_values)),
          0, FLAGS));
}

static void
install_region_properties (GObjectClass *klass)
{
  /**
   * GstClconvolve:region:
   *
   * Whether to filter the whole frame, or inside or outside the boxes. Other
   * pixels are copied bit for bit.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (region),
      g_param_spec_enum ("region", "Region", "Where to filter",
          ENUM ("GstClconvRegion", region_values), GST_CLCONV_REGION_FRAME,
          FLAGS));

  /**
   * GstClconvolve:roi-margin:
   *
   * Grows each box left and right by this fraction of its width, and up and
   * down by this fraction of its height.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (rois.roi_margin),
      g_param_spec_double ("roi-margin", "ROI margin",
          "Grow each box on every side by this fraction of its size", 0, 100, 0,
          NUMBER));

  /**
   * GstClconvolve:roi-hold:
   *
   * For how many frames a metadata box stays in use after the one that carried
   * it.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (rois.roi_hold),
      g_param_spec_uint ("roi-hold", "ROI hold",
          "Keep using a metadata box for this many more frames", 0, G_MAXINT, 0,
          NUMBER));

  /**
   * GstClconvolve:roi-scale:
   *
   * With a blur and `inside`, a box's sigma, radius or cell size is at least
   * this fraction of its longer side.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (rois.roi_scale),
      g_param_spec_double ("roi-scale", "ROI scale",
          "A box's sigma, radius or cell size is at least this fraction of its "
          "longer side (blurs, inside)",
          0, 100, 0, NUMBER));

  /**
   * GstClconvolve:feather:
   *
   * The width of the linear blend outside each box, in pixels.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (feather),
      g_param_spec_uint ("feather", "Feather",
          "Pixels of linear blend outside each box", 0, GST_CLCONV_MAX_FEATHER,
          0, NUMBER));

  /**
   * GstClconvolve:roi-shape:
   *
   * What each box covers after its margin. A pixel is in an ellipse if its
   * centre is.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (roi_shape),
      g_param_spec_enum ("roi-shape", "ROI shape", "What each box covers",
          ENUM ("GstClconvRoiShape", shape_values),
          GST_CLCONV_ROI_SHAPE_RECTANGLE, FLAGS));

  /**
   * GstClconvolve:roi-lead:
   *
   * How many frames before its own a metadata box also covers. That many are
   * held back, and count in the latency.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (roi_lead),
      g_param_spec_uint ("roi-lead", "ROI lead",
          "A metadata box also covers this many earlier frames, which are held "
          "back",
          0, MAX_ROI_LEAD, 0,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));

  /**
   * GstClconvolve:roi-fallback:
   *
   * What `inside` does with a frame that has no box on it and no mask.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (roi_fallback),
      g_param_spec_enum ("roi-fallback", "ROI fallback",
          "What to do with a frame that has no box and no mask (inside)",
          ENUM ("GstClconvRoiFallback", fallback_values),
          GST_CLCONV_ROI_FALLBACK_NONE, FLAGS));

  /**
   * GstClconvolve:roi-isolate:
   *
   * Whether blurs weight each pixel by the share of it that is filtered, so
   * that what is kept does not bleed into what is blurred.
   *
   * Since: 0.2
   */
  g_object_class_install_property (klass, ID (roi_isolate),
      g_param_spec_boolean ("roi-isolate", "ROI isolate",
          "Keep what is not filtered out of the blur (blurs)", FALSE, FLAGS));
}

void
gst_clconv_settings_install_properties (GObjectClass *klass)
{
  install_filter_properties (klass);
  for (gint i = 0; i < GST_CLCONV_N_STRINGS; i++)
    g_object_class_install_property (klass, ID (strings[i]),
        g_param_spec_string (
            strings[i][0], strings[i][1], strings[i][2], NULL, FLAGS));
  install_region_properties (klass);

  /**
   * GstClconvolve:per-field:
   *
   * Whether each field of an interlaced frame is filtered as a picture of its
   * own.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (per_field),
      g_param_spec_boolean ("per-field", "Per field",
          "Filter the fields of interlaced frames apart", TRUE, FLAGS));

  /**
   * GstClconvolve:stats:
   *
   * The frame that the `GstClconvStatsMeta` of each output describes.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (stats),
      g_param_spec_enum ("stats", "Statistics", "Which frame to measure",
          ENUM ("GstClconvStatsSource", stats_values), GST_CLCONV_STATS_OUTPUT,
          FLAGS));

  /**
   * GstClconvolve:post-messages:
   *
   * Whether each frame's statistics are also posted, as the element message
   * `clconv-stats`.
   *
   * Since: 0.1
   */
  g_object_class_install_property (klass, ID (post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post each frame's statistics on the bus", FALSE, FLAGS));
}

const gchar *
gst_clconv_string_get_name (GstClconvString which)
{
  return strings[which][0];
}

GstClconvParsed *
gst_clconv_parsed_new (GstClconvString which, const gchar *text)
{
  GstClconvParsed *parsed = g_atomic_rc_box_new0 (GstClconvParsed);
  GError **error = &parsed->error;

  parsed->which = which;
  parsed->text = g_strdup (text);
  if (!text || !*text)
    return parsed;

  if (which == GST_CLCONV_STRING_RECTANGLES)
    parsed->list = gst_clconv_rectangles_parse (text, error);
  else if (which == GST_CLCONV_STRING_ROI_TYPES)
    parsed->list = gst_clconv_roi_types_parse (text);
  else if (which == GST_CLCONV_STRING_KERNEL_FILE)
    parsed->matrix = gst_clconv_text_load_file (text, &parsed->doubt, error);
  else
    parsed->matrix = gst_clconv_text_parse (text,
        which == GST_CLCONV_STRING_KERNEL ? GST_CLCONV_TEXT_MATRIX
                                          : GST_CLCONV_TEXT_TAPS,
        &parsed->doubt, error);
  g_prefix_error (error, "Bad %s: ", strings[which][0]);
  return parsed;
}

static void
clear_parsed (gpointer data)
{
  GstClconvParsed *parsed = data;

  g_free (parsed->text);
  gst_clconv_matrix_unref (parsed->matrix);
  g_clear_pointer (&parsed->list, g_array_unref);
  g_clear_error (&parsed->error);
}

void
gst_clconv_parsed_unref (GstClconvParsed *parsed)
{
  g_atomic_rc_box_release_full (parsed, clear_parsed);
}

void
gst_clconv_settings_init (GstClconvSettings *settings)
{
  *settings = (GstClconvSettings){ .filter = GST_CLCONV_FILTER_INIT,
    .per_field = TRUE,
    .stats = GST_CLCONV_STATS_OUTPUT };
  for (gint i = 0; i < GST_CLCONV_N_STRINGS; i++)
    settings->strings[i] = gst_clconv_parsed_new (i, NULL);
}

void
gst_clconv_settings_assign (
    GstClconvSettings *to, const GstClconvSettings *from)
{
  gst_clconv_settings_clear (to);
  *to = *from;
  for (gint i = 0; i < GST_CLCONV_N_STRINGS; i++)
    to->strings[i] = g_atomic_rc_box_acquire (from->strings[i]);
}

void
gst_clconv_settings_clear (GstClconvSettings *settings)
{
  for (gint i = 0; i < GST_CLCONV_N_STRINGS; i++)
    g_clear_pointer (&settings->strings[i], gst_clconv_parsed_unref);
}

GstClconvString
gst_clconv_settings_find_string (guint id)
{
  return (id - ID (strings)) / sizeof (gpointer);
}

static GstClconvString
last_kernel (const GstClconvSettings *settings)
{
  gint last = 0;

  for (gint i = 1; i < GST_CLCONV_N_KERNEL_STRINGS; i++) {
    if (settings->order[i] > settings->order[last])
      last = i;
  }
  return last;
}

void
gst_clconv_settings_set_string (
    GstClconvSettings *settings, GstClconvParsed *parsed)
{
  GstClconvString which = parsed->which;

  gst_clconv_parsed_unref (settings->strings[which]);
  settings->strings[which] = parsed;
  if (which >= GST_CLCONV_N_KERNEL_STRINGS)
    return;

  settings->order[which] = 0;
  if (parsed->matrix || parsed->error) {
    settings->order[which] = settings->order[last_kernel (settings)] + 1;
    settings->filter.kind = GST_CLCONV_FILTER_CUSTOM;
  }
}

void
gst_clconv_settings_restore_taps (
    GstClconvSettings *settings, const GstClconvSettings *good)
{
  for (gint i = 0; i < GST_CLCONV_N_KERNEL_STRINGS; i++) {
    gst_clconv_parsed_unref (settings->strings[i]);
    settings->strings[i] = g_atomic_rc_box_acquire (good->strings[i]);
    settings->order[i] = good->order[i];
  }
  settings->filter.kind = good->filter.kind;
}

static gboolean
check_parsed (const GstClconvParsed *parsed, GError **error)
{
  if (parsed->error)
    g_set_error_literal (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
        parsed->error->message);
  return !parsed->error;
}

gboolean
gst_clconv_settings_check_rois (
    const GstClconvSettings *settings, GError **error)
{
  return check_parsed (settings->strings[GST_CLCONV_STRING_RECTANGLES], error);
}

gboolean
gst_clconv_settings_get_filter (
    const GstClconvSettings *settings, GstClconvFilter *filter, GError **error)
{
  const GstClconvParsed *x = settings->strings[GST_CLCONV_STRING_KERNEL_X];
  const GstClconvParsed *y = settings->strings[GST_CLCONV_STRING_KERNEL_Y];
  const GstClconvParsed *last = settings->strings[last_kernel (settings)];

  *filter = settings->filter;
  if (filter->kind != GST_CLCONV_FILTER_CUSTOM)
    return TRUE;

  if (settings->order[last->which] == 0) {
    g_set_error_literal (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
        "filter=custom needs kernel, kernel-file, kernel-x or kernel-y");
    return FALSE;
  }
  if (last != x && last != y) {
    filter->matrix = last->matrix;
    return check_parsed (last, error);
  }
  filter->taps_x = x->matrix;
  filter->taps_y = y->matrix;
  return check_parsed (x, error) && check_parsed (y, error);
}
