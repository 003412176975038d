/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stands between the plugin and two OpenCL calls, so that a test can show
 * without a stopwatch that nothing waits for a build, and can tell which
 * kernels it has tested. The executable must export its symbols. Any thread may
 * call. */

#pragma once

#include <glib.h>

/* While they are held, builds wait. */
void spy_hold_builds (gboolean held);

/* How many of each there have been in this process. */
guint spy_count_builds (void);
guint spy_count_naive_launches (void);
