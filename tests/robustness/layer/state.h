/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the layer's entry points tell its books, and ask of them. */

#pragma once

#include "layer.h"

#include <CL/cl_layer.h>

G_BEGIN_DECLS

/* Holds the file's own lock to the end of the block. */
#define HOLD_LOCK() \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock)

/* The driver, or the next layer. */
extern const cl_icd_dispatch *layer_next;

/* Counts a call, and says whether it is the one to fail. */
gboolean layer_call_fails (const gchar *function);
gsize layer_buffer_limit (void);

/* These three return their argument, and accept NULL. */
gpointer layer_created (LayerKind kind, gpointer handle, gsize bytes);
gpointer layer_retained (gpointer handle);
gpointer layer_released (gpointer handle);
void layer_mapped (gint change);

/* For buffers over host memory, and for every write. */
gboolean layer_copies_host_memory (void);
void layer_wrapped (cl_mem buffer, gconstpointer host);
void layer_writing (cl_mem buffer, gsize offset, gconstpointer host);

void layer_flushed (cl_command_queue queue);
/* Whether @event is to report a negative status. */
gboolean layer_event_fails (cl_event event, gboolean flushes);
gboolean layer_queue_failed (cl_command_queue queue);

/* One command on its way to the driver, which is to get @wait and @n_wait.
 * If @fails, it is to do no work. */
typedef struct {
  cl_command_queue queue;
  cl_event *wait;
  cl_uint n_wait;
  gboolean fails, hangs;
} LayerCommand;

LayerCommand layer_command_begin (
    cl_command_queue queue, cl_uint n_wait, const cl_event *wait);
/* Takes the driver's result, and returns the caller's. */
cl_int layer_command_end (
    LayerCommand *command, cl_int result, cl_bool blocking, cl_event *event);

/* Stand-ins for clCreateContext and clBuildProgram, and the program that then
 * has the kernels. */
cl_context layer_cache_context (cl_device_id id, cl_int *error);
cl_int layer_cache_build (cl_program program, const char *options);
cl_program layer_cache_program (cl_program program);

G_END_DECLS
