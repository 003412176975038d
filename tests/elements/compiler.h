/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stands between the plugin and clBuildProgram(), so that a test can show
 * without a stopwatch that nothing waits for a build. Any thread may call. */

#pragma once

#include <glib.h>

/* While held, builds wait. */
void compiler_hold (gboolean held);

/* How many builds have ended in this process. */
guint compiler_builds (void);
