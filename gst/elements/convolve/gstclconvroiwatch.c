/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvroiwatch.h"

/* A detector may well see a car before the first face. */
#define PATIENCE 25 /* frames */
#define MAX_LABELS_SHOWN 20

GST_DEBUG_CATEGORY_EXTERN (gst_clconvolve_debug);
#define GST_CAT_DEFAULT gst_clconvolve_debug

static gchar *
show_label (GQuark label)
{
  return g_utf8_make_valid (label ? g_quark_to_string (label) : "", -1);
}

static gchar *
fold_label (GQuark label)
{
  g_autofree gchar *text = show_label (label);

  return g_utf8_casefold (text, -1);
}

static gboolean
differs_only_in_case (const GArray *wanted, GQuark label)
{
  g_autofree gchar *folded = fold_label (label);

  for (guint i = 0; i < wanted->len; i++) {
    g_autofree gchar *other = fold_label (g_array_index (wanted, GQuark, i));

    if (g_str_equal (folded, other))
      return TRUE;
  }
  return FALSE;
}

static void
warn_of_labels (GstClconvRoiWatch *watch, GstElement *element, const gchar *why)
{
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autofree gchar *wanted = g_utf8_make_valid (watch->roi_types, -1);

  for (guint i = 0; i < MIN (watch->ignored->len, MAX_LABELS_SHOWN); i++) {
    g_autofree gchar *label =
        show_label (g_array_index (watch->ignored, GQuark, i));

    g_string_append_printf (seen, "%s\"%s\"", i > 0 ? ", " : "", label);
  }
  watch->warned_of_labels = TRUE;
  GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS,
      ("roi-types=\"%s\" %s: it leaves out the boxes labelled %s%s", wanted,
          why, seen->str,
          watch->ignored->len > MAX_LABELS_SHOWN ? " and more" : ""),
      (NULL));
}

void
gst_clconv_roi_watch_finish (GstClconvRoiWatch *watch, GstElement *element)
{
  if (watch->frames_with_ignored > 0 && !watch->matched &&
      !watch->warned_of_labels)
    warn_of_labels (watch, element, "has matched no box so far");
}

static void
watch_labels (GstClconvRoiWatch *watch, GstElement *element,
    const GstClconvParsed *roi_types, const GstClconvRoiList *list)
{
  gboolean misspelt = FALSE;

  if (!watch->ignored || g_strcmp0 (watch->roi_types, roi_types->text) != 0) {
    gboolean warned_of_stray = watch->warned_of_stray;

    gst_clconv_roi_watch_clear (watch);
    watch->warned_of_stray = warned_of_stray;
    watch->roi_types = g_strdup (roi_types->text);
    watch->ignored = g_array_new (FALSE, FALSE, sizeof (GQuark));
  }
  if (watch->warned_of_labels)
    return;

  for (guint i = 0; i < list->ignored->len; i++) {
    GQuark label = g_array_index (list->ignored, GQuark, i);

    if (gst_clconv_labels_contain (watch->ignored, label))
      continue;
    if (differs_only_in_case (roi_types->list, label)) {
      misspelt = TRUE;
      g_array_prepend_val (watch->ignored, label);
    } else if (watch->ignored->len <= MAX_LABELS_SHOWN) {
      g_array_append_val (watch->ignored, label);
    }
  }
  watch->matched |= list->matched;
  watch->frames_with_ignored += list->ignored->len > 0;
  if (misspelt)
    warn_of_labels (watch, element, "is case-sensitive");
  else if (watch->frames_with_ignored >= PATIENCE)
    gst_clconv_roi_watch_finish (watch, element);
}

void
gst_clconv_roi_watch_add_frame (GstClconvRoiWatch *watch, GstElement *element,
    const GstVideoInfo *info, const GstClconvParsed *roi_types,
    const GstClconvRoiList *list)
{
  const GstClconvRect *stray = &list->stray;

  watch_labels (watch, element, roi_types, list);
  if (list->n_on_frame == list->rois->len || watch->warned_of_stray)
    return;

  watch->warned_of_stray = TRUE;
  GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS,
      ("The box %d,%d,%d,%d lies wholly outside the %dx%d frame. A detector "
       "belongs after any element that crops, flips or scales",
          stray->x0, stray->y0, stray->x1 - stray->x0, stray->y1 - stray->y0,
          info->width, info->height),
      (NULL));
}

void
gst_clconv_roi_watch_clear (GstClconvRoiWatch *watch)
{
  g_free (watch->roi_types);
  g_clear_pointer (&watch->ignored, g_array_unref);
  *watch = (GstClconvRoiWatch){ 0 };
}
