/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The properties of clstats, and the warnings about idle ones. */

#pragma once

#include "elements/gstclconvproperties.h"
#include "ops/stats/gstclconvsurvey.h"

G_BEGIN_DECLS

typedef enum {
  GST_CLCONV_DETECT_BLACK = 1 << 0,
  GST_CLCONV_DETECT_FREEZE = 1 << 1,
  GST_CLCONV_DETECT_GAP = 1 << 2,
  GST_CLCONV_DETECT_ALL = (1 << 3) - 1,
} GstClconvDetect;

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
  gchar *location;
} GstClconvStatsSettings;

#define GST_CLCONV_STATS_ID(field) \
  GST_CLCONV_PROPERTY_ID (GstClconvStatsSettings, field)

void gst_clconv_stats_settings_install (GObjectClass *klass);
void gst_clconv_stats_settings_init (GstClconvStatsSettings *settings);

/* Posts the warnings. No lock may be held. */
void gst_clconv_stats_settings_warn (GstElement *element);

G_END_DECLS
