/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The properties of clstats, and the warnings about idle ones. */

#pragma once

#include "elements/gstclconvproperties.h"
#include "elements/gstclconvrectangles.h"
#include "ops/stats/gstclconvsurvey.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

/* The flags from this bit on are a survey's measures. */
#define GST_CLCONV_DETECT_SHIFT 3

typedef enum {
  GST_CLCONV_DETECT_BLACK = 1 << 0,
  GST_CLCONV_DETECT_FREEZE = 1 << 1,
  GST_CLCONV_DETECT_GAP = 1 << 2,
  GST_CLCONV_DETECT_SCENE = GST_CLCONV_MEASURE_SCENE << GST_CLCONV_DETECT_SHIFT,
  GST_CLCONV_DETECT_CROP = GST_CLCONV_MEASURE_CROP << GST_CLCONV_DETECT_SHIFT,
  GST_CLCONV_DETECT_INTERLACE = GST_CLCONV_MEASURE_INTERLACE
      << GST_CLCONV_DETECT_SHIFT,
  GST_CLCONV_DETECT_LIGHT = GST_CLCONV_MEASURE_LIGHT << GST_CLCONV_DETECT_SHIFT,
  GST_CLCONV_DETECT_ALL = (GST_CLCONV_DETECT_LIGHT << 1) - 1,
} GstClconvDetect;

typedef struct {
  gboolean given; /* or else the whole frame is measured */
  GstClconvRectangle rectangle;
} GstClconvStatsBox;

/* The element guards them. A copy may not read the strings, which it does not
 * own. */
typedef struct {
  gboolean post_messages;
  gboolean histogram;
  GstClconvDetect detect;
  GstClconvSurveyLimits limits;
  gdouble black_ratio;
  GstClockTime black_duration;
  GstClockTime freeze_duration;
  gdouble scene_threshold;
  gchar *location;
  gchar *rectangle;
  GstClconvStatsBox box; /* @rectangle, parsed */
} GstClconvStatsSettings;

#define GST_CLCONV_STATS_ID(field) \
  GST_CLCONV_PROPERTY_ID (GstClconvStatsSettings, field)

void gst_clconv_stats_settings_install (GObjectClass *klass);
void gst_clconv_stats_settings_init (GstClconvStatsSettings *settings);

/* Sets @box even on failure. @text may be NULL. */
gboolean gst_clconv_stats_box_parse (
    const gchar *text, GstClconvStatsBox *box, GError **error);

/* Fails if the rectangle has no pixel of such a frame, and at once if *@error
 * is set. */
gboolean gst_clconv_stats_settings_get_request (
    const GstClconvStatsSettings *settings, const GstVideoInfo *info,
    GstClconvSurveyRequest *request, GError **error);

/* Posts the warnings. No lock may be held. */
void gst_clconv_stats_settings_warn (GstElement *element);

G_END_DECLS
