/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values of clconvolve's properties. Copies are cheap, as they share their
 * strings and matrices. Whoever holds one guards it. */

#pragma once

#include "elements/convolve/gstclconvroitracker.h"
#include "filter/gstclconvfilter.h"

#include <gst/gst.h>

G_BEGIN_DECLS

typedef enum {
  GST_CLCONV_STATS_NONE,
  GST_CLCONV_STATS_INPUT,
  GST_CLCONV_STATS_OUTPUT,
} GstClconvStatsSource;

typedef enum {
  GST_CLCONV_REGION_FRAME,
  GST_CLCONV_REGION_INSIDE,
  GST_CLCONV_REGION_OUTSIDE,
} GstClconvRegion;

typedef enum {
  GST_CLCONV_TAPS_MATRIX,
  GST_CLCONV_TAPS_X,
  GST_CLCONV_TAPS_Y,
  GST_CLCONV_TAPS_FILE,
  GST_CLCONV_N_TAPS_PROPERTIES,
} GstClconvTapsProperty;

/* One of the kernel properties. Unless its text is empty, it has a matrix or a
 * problem. The strings here and below are GRefStrings. */
typedef struct {
  gchar *text;
  GstClconvMatrix *matrix;
  gchar *problem;
  guint64 order; /* the greatest was set last; 0 if empty */
} GstClconvTapsValue;

typedef struct {
  GstClconvFilter filter; /* without its matrices */
  GstClconvTapsValue taps[GST_CLCONV_N_TAPS_PROPERTIES];
  gboolean per_field;
  GstClconvStatsSource stats;
  gboolean post_messages;

  GstClconvRegion region;
  GstClconvRoiSettings rois;
  guint feather;
} GstClconvSettings;

void gst_clconv_settings_install_properties (GObjectClass *klass);

void gst_clconv_settings_init (GstClconvSettings *settings);

/* @to is zeroed or holds other settings. */
void gst_clconv_settings_assign (
    GstClconvSettings *to, const GstClconvSettings *from);
void gst_clconv_settings_clear (GstClconvSettings *settings);

void gst_clconv_settings_get (
    const GstClconvSettings *settings, guint id, GValue *value);

/* For any property but a kernel's, whose reading may be slow. */
void gst_clconv_settings_set (
    GstClconvSettings *settings, guint id, const GValue *value);

/* Which kernel property @id is, or -1. */
gint gst_clconv_settings_find_taps (guint id);

/* Parses @text, or reads the file that it names; call it with no lock held. */
GstClconvTapsValue gst_clconv_taps_value_read (
    GstClconvTapsProperty which, const gchar *text);

/* Takes @value, and selects the custom filter unless it is empty. */
void gst_clconv_settings_set_taps (GstClconvSettings *settings,
    GstClconvTapsProperty which, GstClconvTapsValue value);

/* Takes @value, a later reading of the kernel file, and uses it if that is
 * still the same file. */
void gst_clconv_settings_update_file (
    GstClconvSettings *settings, GstClconvTapsValue value);

/* Takes the filter's kind and the kernels back from @good. */
void gst_clconv_settings_restore_taps (
    GstClconvSettings *settings, const GstClconvSettings *good);

/* Sets @filter, which borrows from @settings. Fails if it is custom and its
 * kernel is bad or missing. */
gboolean gst_clconv_settings_get_filter (
    const GstClconvSettings *settings, GstClconvFilter *filter, GError **error);

G_END_DECLS
