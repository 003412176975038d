/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "variant.h"

const Variant *
variant_select (gint index)
{
  static const Variant variants[] = {
    { NUMBERED_SHIFT " post-messages=true qos=false", 1 },
    { "clstats", 0 },
    /* Two boxes that together cover the frame. */
    { NUMBERED_SHIFT " post-messages=true qos=false region=inside feather=2 "
                     "rectangles=0,0,33,9999;31,0,9999,9999",
        1 },
  };

  if (index % 2)
    g_setenv ("GST_CLCONV_ZERO_COPY", "0", TRUE);
  else
    g_unsetenv ("GST_CLCONV_ZERO_COPY");
  return &variants[index / 2];
}

void
assert_numbered (const GstVideoInfo *info, GstBuffer *buffer, guint number,
    gint shift, gboolean measured)
{
  g_autofree gchar *problem =
      numbered_verify (info, buffer, number, shift, measured);

  if (problem)
    fail ("%s %dx%d, %s", GST_VIDEO_INFO_NAME (info), info->width, info->height,
        problem);
}

gchar *
describe_error (GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree gchar *details = NULL;

  gst_message_parse_error (message, &error, &details);
  return g_strdup_printf (
      "%.600s (%.600s)", error->message, details ? details : "");
}
