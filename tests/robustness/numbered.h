/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames that carry their number in their pixels, and a filter whose result is
 * exact and cheap to check: a shift by one sample. So a frame that is stale,
 * torn, unfiltered or out of order shows. For formats without alpha whose
 * samples are bytes or 16-bit words, three rows high or more. Any thread may
 * call; the caller owns what is returned. */

#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

#define NUMBERED_SHIFT "clconvolve kernel=\"0 0 0; 0 0 1; 0 0 0\" border=wrap"
#define NUMBERED_DURATION (GST_SECOND / 25)

/* Draws frame @number with its origin at (@left, @top). */
void numbered_draw (const GstVideoInfo *info, GstBuffer *buffer, guint number,
    gint left, gint top);
/* Draws it at the origin and gives it its timestamp. */
void numbered_fill (const GstVideoInfo *info, GstBuffer *buffer, guint number);

/* The number that the timestamp stands for. */
guint numbered_from_time (GstClockTime time);

/* NULL if @buffer is frame @number after @shift passes of NUMBERED_SHIFT and,
 * if @measured, has that frame's statistics. Otherwise, what is wrong. */
gchar *numbered_verify (const GstVideoInfo *info, GstBuffer *buffer,
    guint number, gint shift, gboolean measured);

G_END_DECLS
