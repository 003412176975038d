/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the machine's OpenCL devices and picks one. Any thread may call. */

#pragma once

#include "runtime/gstclconverror.h"

G_BEGIN_DECLS

/* Plain data. */
typedef struct {
  cl_device_id id;
  gchar name[256];
  gchar platform[256];
  gboolean is_gpu;
  gboolean is_cpu;
  gboolean unified_memory;
  gboolean is_recent_nvidia; /* Ampere or later, with NVIDIA's driver */
  guint compute_units;
  gsize max_group_size;
  guint64 local_memory;
  guint64 constant_memory;
  guint64 global_memory;
  guint64 max_allocation;
} GstClconvDeviceInfo;

/* The GstClconvDeviceInfo of every usable device, in the order that indices
 * count them; empty if there is none. The caller owns the array. */
GArray *gst_clconv_device_list (GError **error);

/* What @selector stands for: GST_CLCONV_DEVICE replaces NULL, "" and "auto".
 * Not to be freed. */
const gchar *gst_clconv_device_list_resolve (const gchar *selector);

/* The entry of @devices that @selector names: "auto", "gpu", "cpu", an index
 * or part of a name. The error lists the devices, or says what to install. */
const GstClconvDeviceInfo *gst_clconv_device_list_select (
    GArray *devices, const gchar *selector, GError **error);

/* If a driver is installed but shows no device, says why and what to do;
 * otherwise NULL. The caller frees the text. */
gchar *gst_clconv_device_list_diagnose (GArray *devices);

/* The same, if @platform needs a cache folder that it cannot write to. */
gchar *gst_clconv_diagnose_cache (const gchar *platform);

G_END_DECLS
