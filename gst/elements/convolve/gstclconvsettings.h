/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values of clconvolve's properties. Copies are cheap, as they share their
 * strings and matrices. Whoever holds one guards it. */

#pragma once

#include "elements/convolve/gstclconvroitracker.h"
#include "elements/gstclconvproperties.h"
#include "filter/gstclconvfilter.h"

G_BEGIN_DECLS

/**
 * GstClconvStatsSource:
 * @GST_CLCONV_STATS_NONE: measure nothing
 * @GST_CLCONV_STATS_INPUT: measure the input frame
 * @GST_CLCONV_STATS_OUTPUT: measure the output frame
 *
 * The values of #GstClconvolve:stats.
 *
 * Since: 0.1
 */
typedef enum {
  GST_CLCONV_STATS_NONE,
  GST_CLCONV_STATS_INPUT,
  GST_CLCONV_STATS_OUTPUT,
} GstClconvStatsSource;

/**
 * GstClconvRegion:
 * @GST_CLCONV_REGION_FRAME: the whole frame
 * @GST_CLCONV_REGION_INSIDE: inside the boxes; with none, nothing
 * @GST_CLCONV_REGION_OUTSIDE: outside the boxes; with none, everything
 *
 * The values of #GstClconvolve:region.
 *
 * Since: 0.1
 */
typedef enum {
  GST_CLCONV_REGION_FRAME,
  GST_CLCONV_REGION_INSIDE,
  GST_CLCONV_REGION_OUTSIDE,
} GstClconvRegion;

/**
 * GstClconvRoiFallback:
 * @GST_CLCONV_ROI_FALLBACK_NONE: copy the frame
 * @GST_CLCONV_ROI_FALLBACK_FRAME: filter all of it
 *
 * The values of #GstClconvolve:roi-fallback.
 *
 * Since: 0.2
 */
typedef enum {
  GST_CLCONV_ROI_FALLBACK_NONE,
  GST_CLCONV_ROI_FALLBACK_FRAME,
} GstClconvRoiFallback;

/* The properties that hold text. Those that give taps come first. */
typedef enum {
  GST_CLCONV_STRING_KERNEL,
  GST_CLCONV_STRING_KERNEL_X,
  GST_CLCONV_STRING_KERNEL_Y,
  GST_CLCONV_STRING_KERNEL_FILE,
  GST_CLCONV_STRING_RECTANGLES,
  GST_CLCONV_STRING_ROI_TYPES,
  GST_CLCONV_N_STRINGS,
} GstClconvString;

#define GST_CLCONV_N_KERNEL_STRINGS GST_CLCONV_STRING_RECTANGLES

/* The value of one of them, parsed when it was set. Shared, and never changed.
 * Unless the text is empty, it has a matrix, a list or an error. */
typedef struct {
  GstClconvString which;
  gchar *text; /* may be NULL */
  GstClconvMatrix *matrix;
  const gchar *doubt; /* static; of an ambiguous matrix */
  GArray *list;       /* for the ROI tracker */
  GError *error;
} GstClconvParsed;

typedef struct {
  GstClconvFilter filter; /* without its matrices */
  GstClconvParsed *strings[GST_CLCONV_N_STRINGS];
  /* The kernel with the greatest was set last; an empty one has 0. */
  guint64 order[GST_CLCONV_N_KERNEL_STRINGS];
  gboolean per_field;
  GstClconvStatsSource stats;
  gboolean post_messages;

  GstClconvRegion region;
  GstClconvRoiSettings rois;
  guint feather;
  GstClconvRoiShape roi_shape;
  guint roi_lead; /* counts only at the start */
  GstClconvRoiFallback roi_fallback;
  gboolean roi_isolate;
} GstClconvSettings;

const gchar *gst_clconv_string_get_name (GstClconvString which);

/* Parses @text, or reads the file that it names; call it with no lock held. */
GstClconvParsed *gst_clconv_parsed_new (
    GstClconvString which, const gchar *text);
void gst_clconv_parsed_unref (GstClconvParsed *parsed);

void gst_clconv_settings_install_properties (GObjectClass *klass);

void gst_clconv_settings_init (GstClconvSettings *settings);

/* @to is zeroed or holds other settings. */
void gst_clconv_settings_assign (
    GstClconvSettings *to, const GstClconvSettings *from);
void gst_clconv_settings_clear (GstClconvSettings *settings);

/* Which string the property @id is. */
GstClconvString gst_clconv_settings_find_string (guint id);

/* Takes @parsed. A kernel selects the custom filter, unless it is empty. */
void gst_clconv_settings_set_string (
    GstClconvSettings *settings, GstClconvParsed *parsed);

/* Takes the filter's kind and the kernels back from @good. */
void gst_clconv_settings_restore_taps (
    GstClconvSettings *settings, const GstClconvSettings *good);

/* Fails if the rectangles are malformed. */
gboolean gst_clconv_settings_check_rois (
    const GstClconvSettings *settings, GError **error);

/* Sets @filter, which borrows from @settings. Fails if it is custom and its
 * kernel is bad or missing. */
gboolean gst_clconv_settings_get_filter (
    const GstClconvSettings *settings, GstClconvFilter *filter, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClconvSettings, gst_clconv_settings_clear)

G_END_DECLS
