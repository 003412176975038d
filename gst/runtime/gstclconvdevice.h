/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An open OpenCL device: its context and the programs built for it. Everyone
 * in the process who opens the same device shares one. Any thread may call;
 * the public fields never change. */

#pragma once

#include "runtime/gstclconvdevicelist.h"

#include <glib-object.h>

G_BEGIN_DECLS

typedef enum {
  GST_CLCONV_FAMILY_TILED, /* work-groups with local memory, for GPUs */
  GST_CLCONV_FAMILY_STRIP, /* lone work-items with wide vectors, for CPUs */
  GST_CLCONV_FAMILY_NAIVE, /* needs nothing of the device */
} GstClconvFamily;

/* For sets of families. */
#define GST_CLCONV_TILED (1u << GST_CLCONV_FAMILY_TILED)
#define GST_CLCONV_STRIP (1u << GST_CLCONV_FAMILY_STRIP)
#define GST_CLCONV_NAIVE (1u << GST_CLCONV_FAMILY_NAIVE)
#define GST_CLCONV_ANY_FAMILY \
  (GST_CLCONV_TILED | GST_CLCONV_STRIP | GST_CLCONV_NAIVE)

/* Ends with NULL. */
extern const gchar *const gst_clconv_family_names[];

#define GST_TYPE_CLCONV_DEVICE (gst_clconv_device_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClconvDevice, gst_clconv_device, GST, CLCONV_DEVICE, GObject)

struct _GstClconvDevice {
  GObject parent;

  GstClconvDeviceInfo info;
  cl_context context;
  cl_command_queue service_queue; /* for mapping memory; never runs kernels */
  GstClconvFamily family;
  const gchar *method; /* the one that is forced, or NULL */
  gboolean zero_copy;  /* kernels work on host memory where it lies */
  gint64 timeout;      /* microseconds that one command may take */

  /*< private >*/
  gint lost, service_stuck;
  GMutex lock;
  GHashTable *programs;
};

/* Opens the device that @selector names (see gstclconvdevicelist.h), as
 * GST_CLCONV_ZERO_COPY and GST_CLCONV_TIMEOUT say. It gets the family that
 * suits it, or else the first of @families. @method is NULL or static. The
 * caller owns the reference. */
GstClconvDevice *gst_clconv_device_open (
    const gchar *selector, guint families, const gchar *method, GError **error);

/* After a failure the context may be dead: a lost device still serves those
 * who hold it, but the next to open it gets a new one. */
void gst_clconv_device_set_lost (GstClconvDevice *device);
gboolean gst_clconv_device_is_lost (GstClconvDevice *device);

/* A new in-order queue, which the caller releases. */
cl_command_queue gst_clconv_device_new_queue (
    GstClconvDevice *device, gboolean profiling, GError **error);

/* A new buffer, which the caller releases. */
cl_mem gst_clconv_device_new_buffer (GstClconvDevice *device,
    cl_mem_flags flags, gsize size, gpointer host, GError **error);

/* The program from kernels/@file with @options, which the device owns. The
 * first blocks to build it; the second gives NULL unless it is built. */
cl_program gst_clconv_device_build (GstClconvDevice *device, const gchar *file,
    const gchar *options, GError **error);
cl_program gst_clconv_device_find_program (
    GstClconvDevice *device, const gchar *file, const gchar *options);

G_END_DECLS
