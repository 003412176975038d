/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An OpenCL layer that watches the plugin's calls and makes them go wrong.
 *
 * A test links to it and the ICD loader loads the same library, so these
 * functions steer the running layer. Any thread may call them. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  LAYER_CONTEXT,
  LAYER_QUEUE,
  LAYER_PROGRAM,
  LAYER_KERNEL,
  LAYER_BUFFER,
  LAYER_EVENT,
  LAYER_MAPPING,
  LAYER_N_KINDS
} LayerKind;

typedef struct {
  gint live[LAYER_N_KINDS];
  gint created[LAYER_N_KINDS];
  gsize live_bytes; /* in buffers, pinned ones included */
  gint commands;
  gint cross_queue_waits;
  gint unflushed_waits; /* waits or polls for a command never flushed */
  gint stale_handles;   /* uses of an object that was already released */
  gint aliased_buffers; /* made over host memory that a live one has too */
  gint writes_in_place; /* to a buffer, from the host memory that backs it */
} LayerCounts;

/* What becomes of a command. */
typedef enum {
  /* It and all that depend on it do nothing and get a negative status. */
  LAYER_COMMAND_FAILS,
  /* It gets a negative status and its dependants stay queued, as on PoCL. */
  LAYER_COMMAND_FAILS_AND_BLOCKS,
  /* It does not start until layer_release(). */
  LAYER_COMMAND_HANGS
} LayerFault;

/* Names the layer in OPENCL_LAYERS. Call it before any OpenCL call. */
void layer_install (void);
gboolean layer_is_loaded (void);

LayerCounts layer_get_counts (void);
const gchar *layer_kind_name (LayerKind kind);

/* The functions that can fail and were called since the last
 * layer_reset_calls(), and how often. Free the list with g_free(). */
const gchar **layer_list_functions (void);
gint layer_count_calls (const gchar *function);
void layer_reset_calls (void);

/* Arm one fault. @skip calls of @function, or commands, pass before it. */
void layer_fail_call (const gchar *function, gint skip);
void layer_fail_command (LayerFault fault, gint skip);
gboolean layer_fault_happened (void);
void layer_disarm (void);

/* Lets the commands that hang run. */
void layer_release (void);

/* Makes devices report, and keep to, this CL_DEVICE_MAX_MEM_ALLOC_SIZE. */
void layer_limit_buffer_size (gsize bytes);

/* Makes buffers over host memory work on a copy of it, as a driver may. */
void layer_copy_host_memory (void);

G_END_DECLS
