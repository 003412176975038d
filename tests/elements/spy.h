/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stands between the plugin and a few OpenCL calls, so that a test can show
 * without a stopwatch that nothing waits for a build, can tell which kernels it
 * has tested, and can play a driver with faults. The executable must export its
 * symbols. Any thread may call. */

#pragma once

#include <glib.h>

/* While they are held, builds wait. */
void spy_hold_builds (gboolean held);

/* Programs whose source has the static text @part fail to build; NULL for none.
 */
void spy_break_builds (const gchar *part);

/* No kernel takes more than @items to a group; 0 for no such limit. */
void spy_limit_groups (gsize items);

/* How many builds this process has begun, and how many launches of kernels
 * whose names begin with @prefix, such as a method's name. */
guint spy_count_builds (void);
guint spy_count_launches (const gchar *prefix);

/* How many different kernels it has launched, by name and group size. */
guint spy_count_first_launches (void);

/* Counts, from now on, the writes of exactly @size bytes to a buffer. */
void spy_watch_writes (gsize size);
guint spy_count_writes (void);

/* From now on, launches do nothing, and buffers hold only their first MiB. */
void spy_skip_launches (void);

/* The size of the buffers that were made since then, and still exist. */
gsize spy_count_bytes (void);
