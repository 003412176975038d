/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Position, quality of service and discontinuities, which GstBaseTransform
 * tracks only for buffers that it pushes itself. Guarded by the element's
 * object lock, which no caller may hold. */

#pragma once

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

typedef struct {
  /*< private >*/
  GstClockTime position; /* stream time */
  GstClockTime earliest; /* running time */
  gdouble proportion;
  guint64 processed, dropped;
  gboolean discont;
} GstClconvQos;

void gst_clconv_qos_reset (GstClconvQos *qos, GstBaseTransform *element);
void gst_clconv_qos_take_event (
    GstClconvQos *qos, GstBaseTransform *element, GstEvent *event);

/* For the streaming thread. FALSE if @buffer is too late, which it posts.
 * Otherwise sets @discont if frames before it were dropped. */
gboolean gst_clconv_qos_admit (GstClconvQos *qos, GstBaseTransform *element,
    GstBuffer *buffer, gboolean *discont);

void gst_clconv_qos_set_position (
    GstClconvQos *qos, GstBaseTransform *element, GstClockTime position);

/* Answers a position query in time, once a frame has left. */
gboolean gst_clconv_qos_answer_position (
    GstClconvQos *qos, GstBaseTransform *element, GstQuery *query);

G_END_DECLS
