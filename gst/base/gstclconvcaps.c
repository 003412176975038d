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

  GstCaps *caps =
      gst_video_make_raw_caps ((GstVideoFormat *) formats->data, formats->len);

  gst_caps_set_simple (caps, "width", GST_TYPE_INT_RANGE, 1,
      GST_CLCONV_MAX_SIDE, "height", GST_TYPE_INT_RANGE, 1, GST_CLCONV_MAX_SIDE,
      NULL);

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

gboolean
gst_clconv_caps_name_device_memory (const GstCaps *caps)
{
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features (caps, i);

    if (!gst_caps_features_is_any (features) &&
        gst_caps_features_contains (features, GST_CAPS_FEATURE_MEMORY_CLCONV))
      return TRUE;
  }
  return FALSE;
}

GstCaps *
gst_clconv_caps_choose_memory (GstCaps *choices, GstPad *srcpad)
{
  /* Unfiltered, as the answer to a filter is in the filter's order. */
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (srcpad, NULL);

  if (gst_caps_can_intersect (wanted, choices))
    gst_caps_take (&choices,
        gst_caps_intersect_full (wanted, choices, GST_CAPS_INTERSECT_FIRST));
  return gst_caps_fixate (choices);
}
