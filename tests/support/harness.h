/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstHarness helpers and checks against the reference. They fail the running
 * test, so call them only inside one. That also keeps OpenCL out of Check's
 * parent process: PoCL hangs in a child forked after it has started. */

#pragma once

#include <gst/check/check.h>

#include "support/frames.h"
#include "support/settings.h"

G_BEGIN_DECLS

/* A playing harness around @factory with @settings, and with a bus of its own.
 * @info, unless NULL, gives the input caps. */
GstHarness *test_harness_new (
    const gchar *factory, const gchar *settings, const GstVideoInfo *info);
/* The same around any element or bin with pads "sink" and "src". Takes over a
 * floating reference. */
GstHarness *test_harness_new_with_element (
    GstElement *element, const GstVideoInfo *info);
void test_harness_free (GstHarness *harness);

void test_harness_set_info (GstHarness *harness, const GstVideoInfo *info);

/* The next message of @types already on the bus, or NULL. Drops earlier ones
 * of other types. The caller owns it. */
GstMessage *test_harness_pop_message (
    GstHarness *harness, GstMessageType types);

/* Pushes @buffer, which it takes, and waits for one to come out. A failure
 * quotes the element's error. The caller owns the result. */
GstBuffer *test_harness_process (GstHarness *harness, GstBuffer *buffer);
/* The same from picture to picture. */
RefPicture *test_harness_filter (
    GstHarness *harness, const GstVideoInfo *info, const RefPicture *in);

/* The buffer's GstClconvStatsMeta fields, borrowed, or NULL. */
const GstStructure *test_buffer_get_stats (GstBuffer *buffer);

/* The format, size, layout and kernel family, then @settings. */
gchar *test_describe (const GstVideoInfo *info, const gchar *settings);

/* @actual is within @tolerance of @expected. A failure starts with @what. */
void test_assert_picture (const RefPicture *actual, const RefPicture *expected,
    gdouble tolerance, const gchar *what);
/* @buffer is @in filtered by @settings, within the bound. */
void test_assert_filtered (const GstVideoInfo *info, GstBuffer *buffer,
    const RefPicture *in, const gchar *settings);
/* @stats has the exact min, max, mean and variance of @picture. */
void test_assert_moments (
    const GstStructure *stats, const RefPicture *picture, const gchar *what);

G_END_DECLS
