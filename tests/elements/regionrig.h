/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks every sample that clconvolve gives for a region against the reference.
 * For use inside a running test. */

#pragma once

#include "reference/coverage.h"
#include "support/harness.h"

typedef RefBox Box;

/* What a frame should look like. */
typedef RefRegions Want;

#define BOXES(...) \
  .boxes = (const Box[]){ __VA_ARGS__ }, \
  .n_boxes = sizeof ((const Box[]){ __VA_ARGS__ }) / sizeof (Box)

/* Odd corners, an overlap, whole cells, overhangs and a single pixel. */
#define AWKWARD_TEXT \
  "5,3,71,68; 61,41,30,9; -9,75,20,40; 101,-5,99,18; 97,63,1,1"
#define AWKWARD \
  BOXES ({ 5, 3, 71, 68, 0 }, { 61, 41, 30, 9, 0 }, { -9, 75, 20, 40, 0 }, \
      { 101, -5, 99, 18, 0 }, { 97, 63, 1, 1, 0 })

/* An element and the picture that it is fed. */
typedef struct {
  GstVideoInfo info;
  gchar *settings;
  RefPicture *in;
  GstHarness *harness;
} Rig;

/* The filter that is expected stays that of @settings. */
Rig rig_new (GstVideoInfo info, const gchar *settings);
Rig grey_rig_new (const gchar *settings);
void rig_clear (Rig *rig);

/* New caps and a new picture, which is much quicker than a new rig. */
void rig_set_info (Rig *rig, GstVideoInfo info);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rig, rig_clear)

/* The caller owns the frame. The other two return @buffer. */
GstBuffer *frame_new (const Rig *rig);
GstBuffer *with_roi (GstBuffer *buffer, const gchar *label, Box box);
GstBuffer *with_mask (GstBuffer *buffer, const RefMask *mask);

/* A box's @size in a frame with many: the next power of 1.25, or 0 if it is no
 * more than the filter's @own. */
gdouble stepped (gdouble size, gdouble own);

/* Takes @buffer. Checks roi-coverage too, unless region=frame. */
void check (const Rig *rig, GstBuffer *buffer, Want want);

void add_coverage_tests (TCase *tcase);
