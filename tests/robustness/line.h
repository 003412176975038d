/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A real pipeline with numbered frames drawn at one place and checked at
 * another. Calls fail the running test. */

#pragma once

#include "variant.h"

G_BEGIN_DECLS

#define LINE_SOURCE "videotestsrc name=draw pattern=black"
#define LINE_CAPS "video/x-raw,format=I420,width=96,height=64,framerate=25/1"

typedef struct {
  GstElement *pipeline;
  gint shift;        /* what the frames have been through when checked */
  gboolean measured; /* whether they must have statistics; TRUE to start with */
  guint first;       /* the frames of a segment that are not seen */
  gint left, top;    /* where to draw */

  /* Atomic. Frames must be consecutive from the start of each segment. */
  gint checked, last;

  /*< private >*/
  guint expected;
} Line;

/* Whether the space-separated elements exist. If not, prints a SKIP line. */
gboolean line_has_elements (const gchar *names);

/* From a gst-launch description, in the NULL state. Frames are drawn as they
 * leave the element named "draw" and checked as they enter "check", if any. */
Line *line_new (gint shift, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
/* Checks the frames that enter @element. */
void line_check_at (Line *line, GstElement *element);
void line_free (Line *line);

/* Borrowed. */
GstElement *line_get (Line *line, const gchar *name);

/* Waits until the pipeline is in @state, prerolled. */
void line_set_state (Line *line, GstState state);
/* Whether a message of @type came within @timeout. Drops the others, but an
 * error fails the test. */
gboolean line_poll (Line *line, GstMessageType type, GstClockTime timeout);
/* The same, and it must come. */
void line_wait (Line *line, GstMessageType type);
/* Plays to the end, expects @count frames, and frees @line. */
void line_run (Line *line, gint count);

/* The path of a new H.264 file of @count numbered frames that have been through
 * @filter, which the caller removes. It needs the codecs. */
gchar *line_write_clip (const gchar *filter, gint count);
gboolean line_has_codecs (void);

G_END_DECLS
