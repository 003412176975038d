/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The ways to enqueue a filter, and the choice among them. */

#pragma once

#include "ops/convolve/gstclconvwork.h"

G_BEGIN_DECLS

typedef enum {
  GST_CLCONV_UNABLE, /* or not within the error bound */
  GST_CLCONV_ABLE,   /* but a later method is faster */
  GST_CLCONV_BEST,
} GstClconvFit;

typedef struct {
  const gchar *name; /* also of its folder, and the start of its kernels' */
  GstClconvOperation operation;
  guint families;

  /* NULL means always the best. It must not depend on a window's size, so that
   * a trial on one pixel builds what a frame needs. */
  GstClconvFit (*suits) (
      const GstClconvDevice *device, const GstClconvPass *pass);

  /* FALSE if it has enqueued nothing, for want of a kernel or of room. */
  gboolean (*enqueue) (GstClconvWork *work);

  /* One program takes every pass of the operation, and is built before the
   * first frame. */
  gboolean stands_in;
} GstClconvMethod;

/* In the order that they are tried; ends with NULL. */
extern const GstClconvMethod *const gst_clconv_methods[];

/* Which of them may be tried. */
typedef enum {
  GST_CLCONV_STAND_INS = 1,
  GST_CLCONV_SPECIALISTS = 2,
  GST_CLCONV_ALL_ROLES = 3,
} GstClconvRoles;

/* The last choice for a plane, so that only news is logged. Start it zeroed. */
typedef struct {
  const GstClconvMethod *method;
  guint serial;
} GstClconvChoice;

/* gst_clconv_device_open() for the family and the method that
 * GST_CLCONV_KERNELS names. Any thread may call. */
GstClconvDevice *gst_clconv_methods_open_device (
    const gchar *selector, GError **error);

/* Enqueues @work and all that follows it, each by the first method that is best
 * for it and does not give way. If no stand-in is left, the batch fails.
 * @choices has one for each plane; without it, nothing is logged. */
void gst_clconv_methods_enqueue (
    GstClconvWork *work, GstClconvRoles roles, GstClconvChoice *choices);

G_END_DECLS
