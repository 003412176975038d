/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvcontrols.h"

#include "elements/convolve/gstclconvwarnings.h"

#include <string.h>

GST_DEBUG_CATEGORY_EXTERN (gst_clconvolve_debug);

/* GObject marks the end of a g_object_set() only by sending its notifications,
 * and holds those back while any thread is inside one. By the time they arrive
 * another may have begun, as a control source does for each frame. So this
 * stand-in property is notified too: if it comes back at once, none has. */
static GParamSpec *probe;
static GPrivate probing;

void
gst_clconv_controls_init (GstClconvControls *controls, GstElement *element)
{
  if (g_once_init_enter (&probe))
    g_once_init_leave (&probe,
        g_param_spec_ref_sink (g_param_spec_boolean (
            "probe", NULL, NULL, FALSE, G_PARAM_READABLE)));

  *controls = (GstClconvControls){ .element = element };
  gst_clconv_settings_init (&controls->pending);
  gst_clconv_settings_init (&controls->active);
}

void
gst_clconv_controls_clear (GstClconvControls *controls)
{
  gst_clconv_settings_clear (&controls->pending);
  gst_clconv_settings_clear (&controls->active);
}

static void
set_string (
    GstClconvControls *controls, GstClconvString which, const gchar *text)
{
  GstClconvParsed *parsed = gst_clconv_parsed_new (which, text);

  GST_OBJECT_LOCK (controls->element);
  gst_clconv_settings_set_string (&controls->pending, parsed);
  controls->changes++;
  GST_OBJECT_UNLOCK (controls->element);
  if (which < GST_CLCONV_N_KERNEL_STRINGS && text && *text)
    g_object_notify (G_OBJECT (controls->element), "filter");
}

void
gst_clconv_controls_set_property (GstClconvControls *controls, guint id,
    const GValue *value, GParamSpec *pspec)
{
  if (G_VALUE_HOLDS_STRING (value)) {
    set_string (controls, gst_clconv_settings_find_string (id),
        g_value_get_string (value));
    return;
  }

  GST_OBJECT_LOCK (controls->element);
  gst_clconv_property_set (&controls->pending, id, value);

  /* A control source's value is for this very frame, whoever else is busy. */
  if (controls->syncing == g_thread_self () &&
      pspec->flags & GST_PARAM_CONTROLLABLE)
    gst_clconv_property_set (&controls->active, id, value);
  else
    controls->changes++;
  GST_OBJECT_UNLOCK (controls->element);
}

void
gst_clconv_controls_get_property (
    GstClconvControls *controls, guint id, GValue *value)
{
  GST_OBJECT_LOCK (controls->element);
  if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value,
        controls->pending.strings[gst_clconv_settings_find_string (id)]->text);
  else
    gst_clconv_property_get (&controls->pending, id, value);
  GST_OBJECT_UNLOCK (controls->element);
}

static gboolean
nobody_is_setting (GstClconvControls *controls)
{
  g_private_set (&probing, controls);
  g_object_notify_by_pspec (G_OBJECT (controls->element), probe);

  gboolean came_back = g_private_get (&probing) == NULL;

  g_private_set (&probing, NULL);
  return came_back;
}

static gboolean
same_kernel (const GstClconvSettings *a, const GstClconvSettings *b)
{
  return a->filter.kind == b->filter.kind &&
      a->filter.divisor == b->filter.divisor &&
      memcmp (a->strings, b->strings,
          GST_CLCONV_N_KERNEL_STRINGS * sizeof (gpointer)) == 0;
}

/* If another thread is in the middle of a change, it commits both when done. */
static void
commit (GstClconvControls *controls)
{
  g_autoptr (GError) ignored = NULL;
  g_autoptr (GError) limited = NULL;
  g_auto (GstClconvSettings) new_kernel = { 0 };
  gboolean new_lead = FALSE;
  GstClconvFilter filter;

  GST_OBJECT_LOCK (controls->element);
  guint changes = controls->changes;
  gboolean due = controls->running && changes != controls->committed;
  GST_OBJECT_UNLOCK (controls->element);
  if (!due || !nobody_is_setting (controls))
    return;

  GST_OBJECT_LOCK (controls->element);
  if (changes == controls->changes) {
    if (gst_clconv_settings_get_filter (&controls->pending, &filter, &ignored))
      gst_clconv_filter_check (&filter, &limited);
    else
      gst_clconv_settings_restore_taps (&controls->pending, &controls->active);
    new_lead = controls->pending.roi_lead != controls->active.roi_lead;
    if (!same_kernel (&controls->pending, &controls->active))
      gst_clconv_settings_assign (&new_kernel, &controls->pending);
    gst_clconv_settings_assign (&controls->active, &controls->pending);
    controls->committed = changes;
  }
  GST_OBJECT_UNLOCK (controls->element);

  gst_clconv_properties_log (controls->element, gst_clconvolve_debug);
  gst_clconv_warn_of_kernel (controls->element, &new_kernel);
  if (ignored)
    GST_ELEMENT_WARNING (controls->element, RESOURCE, SETTINGS,
        ("%s", ignored->message), ("The last good filter stays"));
  if (limited)
    GST_ELEMENT_WARNING (controls->element, RESOURCE, SETTINGS,
        ("%s", limited->message), ("The largest radius is used"));
  if (new_lead)
    GST_ELEMENT_WARNING (controls->element, RESOURCE, SETTINGS,
        ("A new roi-lead has no effect until the next start"), (NULL));
}

void
gst_clconv_controls_dispatch_properties_changed (GstClconvControls *controls,
    GObjectClass *parent_class, guint n_pspecs, GParamSpec **pspecs)
{
  gboolean is_answer = g_private_get (&probing) == controls;

  if (is_answer)
    g_private_set (&probing, NULL);
  if (!is_answer || n_pspecs > 1)
    commit (controls);

  for (guint i = 0; i < n_pspecs; i++) {
    if (pspecs[i] != probe)
      parent_class->dispatch_properties_changed (
          G_OBJECT (controls->element), 1, &pspecs[i]);
  }
}

gboolean
gst_clconv_controls_start (GstClconvControls *controls, GError **error)
{
  GstClconvParsed **file =
      &controls->pending.strings[GST_CLCONV_STRING_KERNEL_FILE];
  g_autofree gchar *path = NULL;
  GstClconvFilter filter;

  /* The file may have been written or mended since it was named. */
  g_object_get (controls->element, "kernel-file", &path, NULL);

  GstClconvParsed *fresh =
      gst_clconv_parsed_new (GST_CLCONV_STRING_KERNEL_FILE, path);

  GST_OBJECT_LOCK (controls->element);
  if (g_strcmp0 ((*file)->text, path) == 0) {
    gst_clconv_parsed_unref (*file);
    *file = fresh;
  } else {
    gst_clconv_parsed_unref (fresh);
  }
  gst_clconv_settings_assign (&controls->active, &controls->pending);

  gboolean good =
      gst_clconv_settings_get_filter (&controls->active, &filter, error) &&
      gst_clconv_filter_check (&filter, error) &&
      gst_clconv_settings_check_rois (&controls->active, error);

  controls->running = good;
  GST_OBJECT_UNLOCK (controls->element);
  return good;
}

void
gst_clconv_controls_stop (GstClconvControls *controls)
{
  GST_OBJECT_LOCK (controls->element);
  controls->running = FALSE;
  GST_OBJECT_UNLOCK (controls->element);
}

void
gst_clconv_controls_sample (GstClconvControls *controls,
    GstClockTime stream_time, GstClconvSettings *settings)
{
  GstObject *object = GST_OBJECT (controls->element);

  if (GST_CLOCK_TIME_IS_VALID (stream_time) &&
      gst_object_has_active_control_bindings (object)) {
    GST_OBJECT_LOCK (object);
    controls->syncing = g_thread_self ();
    GST_OBJECT_UNLOCK (object);
    gst_object_sync_values (object, stream_time);
  }

  GST_OBJECT_LOCK (object);
  controls->syncing = NULL;
  gst_clconv_settings_assign (settings, &controls->active);
  GST_OBJECT_UNLOCK (object);
}
