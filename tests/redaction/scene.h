/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A clconvolve that is fed numbered RGBA frames. Each shows a secret, in colour
 * and in alpha, and what was hidden is told from the pixels. Calls fail the
 * running test. */

#pragma once

#include "support/harness.h"

G_BEGIN_DECLS

#define SCENE_FRAME_TIME (GST_SECOND / 25)

typedef struct {
  gint x, y, w, h;
} Box;

typedef struct {
  GstHarness *harness;
  GstVideoInfo info; /* 80x40 to start with */
} Scene;

/* With filter=fill region=inside stats=none, and then @settings. */
Scene scene_new (const gchar *settings);
void scene_clear (Scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scene, scene_clear)

void scene_set (Scene *scene, const gchar *settings);
void scene_flush (Scene *scene);

/* The caller owns it. */
GstBuffer *scene_frame (const Scene *scene, guint number);
/* These return @frame. The second takes @mask and @caps, either may be NULL. */
GstBuffer *with_box (GstBuffer *frame, const gchar *label, Box box);
GstBuffer *with_mask (GstBuffer *frame, GstBuffer *mask, const gchar *caps);

/* Takes @frame. */
void scene_push (Scene *scene, GstBuffer *frame);
/* How many frames wait to be pulled, once the device has nothing to do. */
guint scene_count_out (Scene *scene);

/* The next frame is @number, with just @box filled. Returns its roi-count. */
guint scene_expect (Scene *scene, guint number, Box box);

/* The next message of @type fits @pattern; NULL means that there is none. */
void scene_expect_message (
    Scene *scene, GstMessageType type, const gchar *pattern);

void add_box_tests (TCase *tcase);
void add_lead_tests (TCase *tcase);
void add_mask_tests (TCase *tcase);
void add_rule_tests (TCase *tcase);

G_END_DECLS
