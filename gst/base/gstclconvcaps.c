/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclconvcaps.h"

#include "memory/gstclconvdevicememory.h"

#define GST_CAT_DEFAULT gst_clconv_memory_debug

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

static GstCaps *
new_template (void)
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

/* System memory comes first, so that the caps between two of our elements suit
 * whatever is linked there later. */
static GstCaps *
transform_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  if (gst_caps_is_any (caps))
    return gst_caps_ref (filter ? filter : caps);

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
  if (filter)
    gst_caps_take (&result,
        gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST));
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

/* Takes the memory that downstream lists first. */
static GstCaps *
fixate_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
    GstCaps *choices)
{
  /* Unfiltered, as the answer to a filter is in the filter's order. */
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (trans->srcpad, NULL);

  if (gst_caps_can_intersect (wanted, choices))
    gst_caps_take (&choices,
        gst_caps_intersect_full (wanted, choices, GST_CAPS_INTERSECT_FIRST));
  return gst_caps_fixate (choices);
}

/* Upstream's error will say no more than not-negotiated. */
static gboolean
accept_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps)
{
  GstBaseTransformClass *parent = g_type_class_peek (GST_TYPE_BASE_TRANSFORM);
  gint width = 0, height = 0;

  if (parent->accept_caps (trans, direction, caps))
    return TRUE;
  if (gst_caps_is_fixed (caps) &&
      gst_structure_get (gst_caps_get_structure (caps, 0), "width", G_TYPE_INT,
          &width, "height", G_TYPE_INT, &height, NULL) &&
      MAX (width, height) > GST_CLCONV_MAX_SIDE)
    GST_ELEMENT_WARNING (trans, STREAM, FORMAT,
        ("A frame of %dx%d is too large: the limit is %d pixels on a side",
            width, height, GST_CLCONV_MAX_SIDE),
        (NULL));
  return FALSE;
}

void
gst_clconv_caps_install (GstBaseTransformClass *klass)
{
  g_autoptr (GstCaps) caps = new_template ();

  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  klass->transform_caps = transform_caps;
  klass->fixate_caps = fixate_caps;
  klass->accept_caps = accept_caps;
}
