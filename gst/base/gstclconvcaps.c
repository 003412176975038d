/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvcaps.h"

#include "memory/gstclconvdevicememory.h"

static void
append (GstCaps **caps, const GstStructure *structure, gboolean on_device,
    gboolean alternate)
{
  GstCapsFeatures *features = gst_caps_features_new_empty ();

  if (on_device)
    gst_caps_features_add (features, GST_CAPS_FEATURE_MEMORY_CLCONV);
  if (alternate)
    gst_caps_features_add (features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  if (!on_device && !alternate)
    gst_caps_features_add (features, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
  *caps = gst_caps_merge_structure_full (
      *caps, gst_structure_copy (structure), features);
}

GstCaps *
gst_clconv_caps_new_template (void)
{
  guint count;
  const GstVideoFormat *all = gst_video_formats_raw (&count);
  g_autoptr (GArray) formats = g_array_new (FALSE, FALSE, sizeof (*all));

  for (guint i = 0; i < count; i++) {
    if (gst_clconv_format_is_supported (all[i]))
      g_array_append_val (formats, all[i]);
  }

  /* Any size, so that one past the limit gets an error that says why. */
  GstCaps *caps =
      gst_video_make_raw_caps ((GstVideoFormat *) formats->data, formats->len);
  g_autoptr (GstStructure) frames =
      gst_structure_copy (gst_caps_get_structure (caps, 0));
  g_autoptr (GstStructure) fields = gst_structure_copy (frames);

  gst_structure_set (
      fields, "interlace-mode", G_TYPE_STRING, "alternate", NULL);
  append (&caps, fields, FALSE, TRUE);
  append (&caps, frames, TRUE, FALSE);
  append (&caps, fields, TRUE, TRUE);
  return caps;
}

GstCaps *
gst_clconv_caps_in_any_memory (GstCaps *caps)
{
  if (gst_caps_is_any (caps))
    return gst_caps_ref (caps);

  GstCaps *result = gst_caps_new_empty ();

  for (gint on_device = FALSE; on_device <= TRUE; on_device++) {
    for (guint i = 0; i < gst_caps_get_size (caps); i++) {
      const GstCapsFeatures *features = gst_caps_get_features (caps, i);
      gboolean any = gst_caps_features_is_any (features);
      gboolean alternate = !any &&
          gst_caps_features_contains (
              features, GST_CAPS_FEATURE_FORMAT_INTERLACED);

      append (&result, gst_caps_get_structure (caps, i), on_device, alternate);
      if (any)
        append (&result, gst_caps_get_structure (caps, i), on_device, TRUE);
    }
  }
  return result;
}

static gboolean
names_device_memory (const GstCaps *caps, guint index)
{
  const GstCapsFeatures *features = gst_caps_get_features (caps, index);

  return !gst_caps_features_is_any (features) &&
      gst_caps_features_contains (features, GST_CAPS_FEATURE_MEMORY_CLCONV);
}

gboolean
gst_clconv_caps_name_device_memory (const GstCaps *caps)
{
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (names_device_memory (caps, i))
      return TRUE;
  }
  return FALSE;
}

static gboolean meets_stranger (GstPad *srcpad);

static gint
find_stranger (gconstpointer srcpad, gconstpointer unused)
{
  return meets_stranger (g_value_get_object (srcpad)) ? 0 : 1;
}

static gboolean
only_routes (GstElement *element, GstPad *sinkpad)
{
  GstElementFactory *factory = gst_element_get_factory (element);

  return GST_PAD_IS_PROXY_CAPS (sinkpad) ||
      (factory &&
          g_strv_contains ((const gchar *[]){ "capsfilter", "identity", NULL },
              GST_OBJECT_NAME (factory)));
}

/* Whether frames from @srcpad reach a filter that does not know our memory.
 * Some, such as deinterlace and videocrop, let any memory feature through their
 * caps, and then leave the frames alone or fail. */
static gboolean
meets_stranger (GstPad *srcpad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);

  if (!peer)
    return FALSE;

  if (!GST_IS_PROXY_PAD (peer)) {
    g_autoptr (GstElement) element = gst_pad_get_parent_element (peer);
    g_autoptr (GstCaps) takes = gst_pad_get_pad_template_caps (peer);

    if (!element || GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SINK) ||
        gst_clconv_caps_name_device_memory (takes))
      return FALSE;
    if (!only_routes (element, peer))
      return TRUE;
  }

  g_autoptr (GstIterator) links = gst_pad_iterate_internal_links (peer);
  g_auto (GValue) found = G_VALUE_INIT;

  return links && gst_iterator_find_custom (links, find_stranger, &found, NULL);
}

GstCaps *
gst_clconv_caps_choose_memory (GstCaps *choices, GstPad *srcpad)
{
  /* Unfiltered: a sink that takes anything would echo a filter's features. */
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (srcpad, NULL);
  gboolean on_device =
      gst_clconv_caps_name_device_memory (wanted) && !meets_stranger (srcpad);

  for (guint i = 0; i < gst_caps_get_size (choices); i++) {
    if (names_device_memory (choices, i) == on_device) {
      gst_caps_take (&choices, gst_caps_copy_nth (choices, i));
      break;
    }
  }
  return gst_caps_fixate (choices);
}
