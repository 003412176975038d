/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Running clconvolve against the reference, and making up cases for that. For
 * use inside a running test. The caller owns every returned pointer. */

#pragma once

#include "support/harness.h"

#define FORMAT(name) GST_VIDEO_FORMAT_##name

enum {
  FAMILY_TILED,
  FAMILY_STRIP,
  FAMILY_NAIVE,
  N_FAMILIES
};

/* Elements that start after this use that kernel family. The tiled one also
 * copies frames to and from the device, as on the GPUs it is made for. */
void use_family (gint family);

/* The same for one method, given as FAMILY/METHOD. What it cannot take goes to
 * the family's stand-in. */
void use_method (const gchar *choice);

/* The same for the method of @family that adds up every tap. */
void use_direct_method (gint family);

/* Every row of the table of methods, in each of its families, as
 * FAMILY/METHOD. Stand-ins come only once. Not to be freed. */
const gchar *const *list_methods (void);
gint count_methods (void);

/* Whether the forced method takes @settings on @format. Starts a new stream. */
gboolean method_takes (
    GstHarness *harness, GstVideoFormat format, const gchar *settings);

/* How many kernels of the forced method this process has launched. */
guint count_forced_launches (void);

/* CLCONV_TEST_ROUNDS, or 1: what to multiply the number of seeded cases by. */
guint test_rounds (void);
/* Seeded from CLCONV_TEST_SEED, or 1. */
GRand *test_rand_new (void);

extern const gchar *const borders[5];

/* Changes a playing element to the defaults plus @settings. General kernels
 * may serve the next frames. */
void change_settings (GstHarness *harness, const gchar *settings);
/* The same with new caps, for which the element builds the programs that are
 * made for the settings' shape. */
void start_stream (
    GstHarness *harness, const GstVideoInfo *info, const gchar *settings);

/* Sends @in through an element that has @settings and @info's caps. Checks the
 * pixels against the reference, and the statistics against the pixels. */
void check_frame (GstHarness *harness, const GstVideoInfo *info,
    const RefPicture *in, const gchar *settings);
/* The same for seeded noise, after start_stream(). Returns whether naive
 * kernels had a part in it. */
gboolean check_case (GstHarness *harness, const GstVideoInfo *info,
    const gchar *settings, guint32 seed);

/* The same inside one rectangle, whose sides are multiples of 4. The element
 * then works on windows rather than on the frame. */
gboolean check_rectangle (GstHarness *harness, const GstVideoInfo *info,
    const gchar *settings, GstVideoRectangle box, guint32 seed);

/* The settings for a kernel with no symmetry and a gain of at most 4: a full
 * matrix, or a row and a column. Signed taps come with a divisor and a bias. */
gchar *random_kernel (GRand *rand, gint width, gint height, gboolean is_signed);
gchar *random_separable (
    GRand *rand, gint width, gint height, gboolean is_signed);
