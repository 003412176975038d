/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every test runs on both elements, each with the device's own way of moving
 * frames and with the GPU's (pinned pools, staging, three queues) forced. */

#pragma once

#include <gst/check/check.h>

#include "numbered.h"

G_BEGIN_DECLS

/* How long to wait for what must happen: room for a cold program build on a
 * loaded machine. Only a failing test waits that long. */
#define PATIENCE (100 * G_TIME_SPAN_SECOND)

#define WAIT_UNTIL(condition) \
  for (gint64 give_up = g_get_monotonic_time () + PATIENCE; !(condition); \
       g_usleep (200)) { \
    if (g_get_monotonic_time () > give_up) \
      fail ("gave up waiting for %s", #condition); \
  }

typedef struct {
  const gchar *element; /* as gst-launch takes it; posts its statistics */
  gint shift;           /* what it does to a numbered frame */
} Variant;

/* Call it first in a test, with Check's loop index. */
const Variant *variant_select (gint index);
#define variant_add_test(tcase, test) tcase_add_loop_test (tcase, test, 0, 4)
/* Also with clconvolve on regions, where an unfiltered frame matters most. */
#define variant_add_test_with_regions(tcase, test) \
  tcase_add_loop_test (tcase, test, 0, 6)

/* Fails the test unless numbered_verify() is content. */
void assert_numbered (const GstVideoInfo *info, GstBuffer *buffer, guint number,
    gint shift, gboolean measured);

/* An error message's text and details. The caller owns it. */
gchar *describe_error (GstMessage *message);

G_END_DECLS
