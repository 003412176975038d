/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/gstclconvcontext.h"

#include "ops/convolve/gstclconvmethods.h"

/* A field of the query. Only an element whose device is not auto answers. */
#define NAMED_ONLY "clconv-named-only"

static gboolean
is_auto (const gchar *selector)
{
  return !g_ascii_strcasecmp (
      gst_clconv_device_list_resolve (selector), "auto");
}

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
ask_peer (GstElement *element, const gchar *pad_name, gboolean named_only)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CLCONV_CONTEXT_TYPE);
  GstContext *context = NULL;

  if (named_only)
    gst_structure_set (gst_query_writable_structure (query), NAMED_ONLY,
        G_TYPE_BOOLEAN, TRUE, NULL);
  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &context);
  return device_of (context);
}

static GstClconvDevice *
ask_peers (GstElement *element, gboolean named_only)
{
  GstClconvDevice *device = ask_peer (element, "src", named_only);

  return device ? device : ask_peer (element, "sink", named_only);
}

/* In the order that GstContext's documentation gives. */
static GstClconvDevice *
find_shared (GstElement *element, const gchar *selector)
{
  GstClconvDevice *device = ask_element (element);

  if (!device && is_auto (selector))
    device = ask_peers (element, FALSE);
  if (device)
    return device;

  gst_element_post_message (element,
      gst_message_new_need_context (
          GST_OBJECT (element), GST_CLCONV_CONTEXT_TYPE));
  return ask_element (element);
}

static GstClconvDevice *
explain (GstElement *element, GstClconvDevice *device, const gchar *reason)
{
  GST_CLCONV_INFO (DEVICE, "%s takes %s: %s", GST_OBJECT_NAME (element),
      device->info.name, reason);
  return device;
}

GstClconvDevice *
gst_clconv_context_open_device (GstElement *element, const gchar *selector,
    GstClconvDevice *current, GError **error)
{
  GstClconvDevice *device =
      is_auto (selector) ? ask_peers (element, TRUE) : NULL;

  if (device)
    return explain (element, device, "a neighbour names it");
  if (current)
    return g_object_ref (current);

  g_autoptr (GstClconvDevice) shared = find_shared (element, selector);

  if (shared && is_auto (selector))
    return explain (element, g_steal_pointer (&shared), "the pipeline uses it");

  device = gst_clconv_methods_open_device (selector, error);
  if (device && !shared)
    gst_element_post_message (element,
        gst_message_new_have_context (
            GST_OBJECT (element), new_context (device)));
  return device ? explain (element, device, "its own choice") : NULL;
}

gboolean
gst_clconv_context_answer (
    GstQuery *query, const gchar *selector, GstClconvDevice *device)
{
  g_autoptr (GstClconvDevice) named = NULL;
  const gchar *type;

  if (!gst_query_parse_context_type (query, &type) ||
      !g_str_equal (type, GST_CLCONV_CONTEXT_TYPE))
    return FALSE;

  /* Elements start from the sink, so this one may not have its device yet. */
  if (gst_structure_has_field (gst_query_get_structure (query), NAMED_ONLY)) {
    if (!is_auto (selector))
      named = gst_clconv_methods_open_device (selector, NULL);
    device = named;
  }
  if (!device)
    return FALSE;

  g_autoptr (GstContext) context = new_context (device);

  gst_query_set_context (query, context);
  return TRUE;
}
