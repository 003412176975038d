/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds frames back at a sink pad, in front of the pad's own functions, so that
 * the element learns of each frame some frames before it gets it. Serialized
 * events keep their place. New caps and the end of the stream drain the frames;
 * a flush drops them. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* For the streaming thread, with no lock held. */
typedef struct {
  /* Returns a note to keep with @frame. @stream_time may be invalid. */
  gpointer (*arrive) (
      GstObject *element, GstBuffer *frame, GstClockTime stream_time);

  /* Just before the element gets the frame of @note. */
  void (*leave) (GstObject *element, gconstpointer note);
  GDestroyNotify free_note;
} GstClconvDelayFuncs;

typedef struct _GstClconvDelay GstClconvDelay;

/* Takes over the functions and the private pointer of @pad, and borrows @funcs.
 * The element frees it when it is finalized. */
GstClconvDelay *gst_clconv_delay_new (
    GstPad *pad, const GstClconvDelayFuncs *funcs);
void gst_clconv_delay_free (GstClconvDelay *delay);

/* Drops what it holds, and holds @length frames from now on. Only while nothing
 * streams. */
void gst_clconv_delay_reset (GstClconvDelay *delay, guint length);

/* Adds to an answered latency query. Any thread may call. */
void gst_clconv_delay_add_latency (GstClconvDelay *delay, GstQuery *query);

G_END_DECLS
