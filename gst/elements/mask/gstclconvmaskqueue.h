/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The masks between the thread that brings them and the one that takes one for
 * each frame. Either stream may flush or end without the other. Times are
 * running times, which are negative before a segment. Any thread may call. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* The wait was cut short: ask again, with a new deadline. */
#define GST_CLCONV_FLOW_AGAIN GST_FLOW_CUSTOM_SUCCESS

/* Both are GST_CLOCK_STIME_NONE for a buffer with no timestamp. */
typedef struct {
  GstClockTimeDiff start, end;
} GstClconvSpan;

GstClconvSpan gst_clconv_span_find (
    const GstSegment *segment, GstClockTime pts, GstClockTime duration);

typedef struct _GstClconvMaskQueue GstClconvMaskQueue;

GstClconvMaskQueue *gst_clconv_mask_queue_new (void);
void gst_clconv_mask_queue_free (GstClconvMaskQueue *queue);

/* Empties it. A queue that is stopped refuses both threads. */
void gst_clconv_mask_queue_set_running (
    GstClconvMaskQueue *queue, gboolean running);

/* The masks' side. */

/* Takes @mask, or NULL for a gap. Blocks while it is far ahead of the video. */
GstFlowReturn gst_clconv_mask_queue_add (
    GstClconvMaskQueue *queue, GstSample *mask, GstClconvSpan span);
void gst_clconv_mask_queue_flush_masks (
    GstClconvMaskQueue *queue, gboolean flushing);
void gst_clconv_mask_queue_end_masks (
    GstClconvMaskQueue *queue, gboolean ended);

/* The masks count as ended, unless a seek has asked for another segment. */
void gst_clconv_mask_queue_end_segment (GstClconvMaskQueue *queue);
void gst_clconv_mask_queue_expect_segment (
    GstClconvMaskQueue *queue, gboolean expected);

/* No frame gets a mask until the next start. */
void gst_clconv_mask_queue_fail (GstClconvMaskQueue *queue);

/* The video's side. */

/* Waits until the mask for @frame is certain, or until @deadline if there is
 * one. The caller owns @mask, which is NULL if none has come. GST_FLOW_EOS
 * means that the masks ended with none. */
GstFlowReturn gst_clconv_mask_queue_take (GstClconvMaskQueue *queue,
    GstClconvSpan frame, GstClockID deadline, GstSample **mask);
void gst_clconv_mask_queue_wake (GstClconvMaskQueue *queue);
void gst_clconv_mask_queue_flush_video (
    GstClconvMaskQueue *queue, gboolean flushing);
void gst_clconv_mask_queue_end_video (GstClconvMaskQueue *queue);

/* Frames wait while the two streams seek, one after the other. */
void gst_clconv_mask_queue_set_seeking (
    GstClconvMaskQueue *queue, gboolean seeking);

/* How many masks have come since the start, and whether they have ended. */
guint64 gst_clconv_mask_queue_count (
    GstClconvMaskQueue *queue, gboolean *ended);

G_END_DECLS
