/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Hands clconvolve's settings from whoever sets properties to the streaming
 * thread, so that each frame sees whole g_object_set() calls only. Guarded by
 * the element's object lock, which no caller may hold. */

#pragma once

#include "elements/convolve/gstclconvsettings.h"

G_BEGIN_DECLS

typedef struct {
  /*< private >*/
  GstElement *element;
  GstClconvSettings pending; /* what the properties read */
  GstClconvSettings active;  /* what frames get */
  guint changes, committed;
  gboolean running;
  GThread *syncing;
} GstClconvControls;

void gst_clconv_controls_init (
    GstClconvControls *controls, GstElement *element);
void gst_clconv_controls_clear (GstClconvControls *controls);

/* For the element's GObjectClass functions of these names. */
void gst_clconv_controls_set_property (GstClconvControls *controls, guint id,
    const GValue *value, GParamSpec *pspec);
void gst_clconv_controls_get_property (
    GstClconvControls *controls, guint id, GValue *value);
void gst_clconv_controls_dispatch_properties_changed (
    GstClconvControls *controls, GObjectClass *parent_class, guint n_pspecs,
    GParamSpec **pspecs);

/* Fails if the settings are bad. Between the two, a bad kernel is warned of and
 * ignored. */
gboolean gst_clconv_controls_start (
    GstClconvControls *controls, GError **error);
void gst_clconv_controls_stop (GstClconvControls *controls);

/* For the streaming thread: applies control sources at @stream_time, if that is
 * valid, and assigns the settings in force to @settings. */
void gst_clconv_controls_sample (GstClconvControls *controls,
    GstClockTime stream_time, GstClconvSettings *settings);

G_END_DECLS
