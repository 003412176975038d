/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvcontext.h"

#include "ops/convolve/gstclconvmethods.h"

static GstContext *
new_context (GstClconvDevice *device)
{
  GstContext *context = gst_context_new (GST_CLCONV_CONTEXT_TYPE, FALSE);

  gst_structure_set (gst_context_writable_structure (context), "device",
      GST_TYPE_CLCONV_DEVICE, device, NULL);
  return context;
}

static GstClconvDevice *
device_of (GstContext *context)
{
  GstClconvDevice *device = NULL;

  if (context)
    gst_structure_get (gst_context_get_structure (context), "device",
        GST_TYPE_CLCONV_DEVICE, &device, NULL);
  if (device && gst_clconv_device_is_lost (device))
    g_clear_object (&device);
  return device;
}

static GstClconvDevice *
ask_element (GstElement *element)
{
  g_autoptr (GstContext) context =
      gst_element_get_context (element, GST_CLCONV_CONTEXT_TYPE);

  return device_of (context);
}

static GstClconvDevice *
ask_peer (GstElement *element, const gchar *pad_name)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CLCONV_CONTEXT_TYPE);
  GstContext *context = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &context);
  return device_of (context);
}

/* In the order that GstContext's documentation gives. */
static GstClconvDevice *
find_shared (GstElement *element)
{
  GstClconvDevice *device = ask_element (element);

  if (!device)
    device = ask_peer (element, "src");
  if (!device)
    device = ask_peer (element, "sink");
  if (device)
    return device;

  gst_element_post_message (element,
      gst_message_new_need_context (
          GST_OBJECT (element), GST_CLCONV_CONTEXT_TYPE));
  return ask_element (element);
}

GstClconvDevice *
gst_clconv_context_open_device (
    GstElement *element, const gchar *selector, GError **error)
{
  g_autoptr (GstClconvDevice) shared = find_shared (element);

  if (shared &&
      g_ascii_strcasecmp (gst_clconv_device_list_resolve (selector), "auto") ==
          0)
    return g_steal_pointer (&shared);

  GstClconvDevice *device = gst_clconv_methods_open_device (selector, error);

  if (device && !shared)
    gst_element_post_message (element,
        gst_message_new_have_context (
            GST_OBJECT (element), new_context (device)));
  return device;
}

gboolean
gst_clconv_context_answer (GstQuery *query, GstClconvDevice *device)
{
  const gchar *type;

  if (!device || !gst_query_parse_context_type (query, &type) ||
      !g_str_equal (type, GST_CLCONV_CONTEXT_TYPE))
    return FALSE;

  g_autoptr (GstContext) context = new_context (device);

  gst_query_set_context (query, context);
  return TRUE;
}
