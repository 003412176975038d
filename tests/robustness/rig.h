/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One element between two pads that the test drives. Unlike GstHarness, it
 * keeps frames and events in a single queue, so their order can be checked,
 * and its downstream can block or refuse. Calls fail the running test. */

#pragma once

#include "variant.h"

G_BEGIN_DECLS

typedef struct {
  GstElement *element;
  GstPad *src, *sink;
  GstBus *bus; /* has every message but the errors */
  gint shift;
  GstVideoInfo info;     /* of what goes in: I420 64x48 to start with */
  GstVideoInfo out_info; /* of what was last pulled */
  GstBufferPool *pool;   /* owned; where input comes from, if not NULL */

  /* Set these only while no frame is inside. */
  GstFlowReturn refusal; /* what downstream answers from frame @refused on */
  guint refused;

  /*< private >*/
  GAsyncQueue *received, *errors;
  gint blocked, flushing, entered;
  GThread *feeder;
  guint feed_next, feed_end;
} Rig;

/* In the NULL state. */
Rig *rig_new (const Variant *variant, guint frames_in_flight);
void rig_free (Rig *rig);

/* Plays and starts a stream. FALSE if the element refuses. */
gboolean rig_try_start (Rig *rig);
void rig_start (Rig *rig);
/* Goes down to @state, and drops the pool and what was not pulled. */
void rig_stop (Rig *rig, GstState state);

gboolean rig_set_format (
    Rig *rig, GstVideoFormat format, gint width, gint height);
/* Takes input from the pool that the element offers. FALSE if there is none. */
gboolean rig_use_offered_pool (Rig *rig);
/* Takes input from an ordinary pool of just @count buffers. */
void rig_use_own_pool (Rig *rig, guint count);

/* NULL if the pool gives none. */
GstBuffer *rig_new_frame (Rig *rig, guint number);
GstFlowReturn rig_push (Rig *rig, guint number);
void rig_push_eos (Rig *rig);
/* Pushes @count frames from another thread; rig_join() has the last result. */
void rig_feed (Rig *rig, guint first, guint count);
GstFlowReturn rig_join (Rig *rig);
/* Flushes, joins the feeder, drops what was not pulled, starts a segment. */
void rig_flush (Rig *rig);

/* While blocked, downstream holds on to a push as a prerolling sink does. */
void rig_block (Rig *rig, gboolean blocked);
void rig_wait_until_blocking (Rig *rig);

/* The next frame, event or error message, which the caller owns. Caps and
 * segment events are passed over; an error comes after what was received. */
GstMiniObject *rig_pull (Rig *rig);
/* The next is frame @number, rightly processed. The caller owns it. */
GstBuffer *rig_pull_frame (Rig *rig, guint number);
void rig_expect_frames (Rig *rig, guint first, guint count);
/* The next is an event of @type. Returns its sequence number. */
guint32 rig_expect_event (Rig *rig, GstEventType type);
/* The next error's description, which the caller owns. */
gchar *rig_wait_for_error (Rig *rig);
gboolean rig_has_error (Rig *rig);
/* Nothing more has been received, and no error is on the bus. */
void rig_expect_nothing (Rig *rig);

G_END_DECLS
