/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The layer's books: objects, calls, flushes and the armed fault. */

#define _GNU_SOURCE
#include "state.h"

#include <dlfcn.h>
#include <string.h>

typedef struct {
  LayerKind kind;
  gint references;
  gsize bytes;
  guintptr host; /* what backs a buffer, or 0 */
  gboolean failed;

  /* Commands are numbered across all queues. */
  gint last_command;      /* a queue's latest, or an event's own */
  gint flushed_command;   /* of a queue */
  cl_command_queue queue; /* of an event */
} Object;

const cl_icd_dispatch *layer_next;

/* Never held across a call to the driver. */
static GMutex lock;
static GHashTable *objects; /* handle -> Object */
static GHashTable *calls;   /* function -> count */
static LayerCounts counts;
static gsize buffer_limit;
static gboolean copies_host_memory;
static cl_event gate; /* what hanging commands wait for */

static struct {
  gboolean armed, happened;
  const gchar *function; /* NULL for a command */
  LayerFault kind;
  gint skip;
} fault;

__attribute__ ((constructor)) static void
open_books (void)
{
  objects = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  calls = g_hash_table_new (g_str_hash, g_str_equal);
}

void
layer_install (void)
{
  Dl_info library;

  if (!dladdr (&lock, &library))
    g_error ("cannot find the layer's own file");
  g_setenv ("OPENCL_LAYERS", library.dli_fname, TRUE);
}

gboolean
layer_is_loaded (void)
{
  return layer_next != NULL;
}

LayerCounts
layer_get_counts (void)
{
  HOLD_LOCK ();
  return counts;
}

const gchar *
layer_kind_name (LayerKind kind)
{
  static const gchar *const names[LAYER_N_KINDS] = { "contexts", "queues",
    "programs", "kernels", "buffers", "events", "mappings" };

  return names[kind];
}

const gchar **
layer_list_functions (void)
{
  HOLD_LOCK ();
  return (const gchar **) g_hash_table_get_keys_as_array (calls, NULL);
}

gint
layer_count_calls (const gchar *function)
{
  HOLD_LOCK ();
  return GPOINTER_TO_INT (g_hash_table_lookup (calls, function));
}

void
layer_reset_calls (void)
{
  HOLD_LOCK ();
  g_hash_table_remove_all (calls);
}

static void
arm (const gchar *function, LayerFault kind, gint skip)
{
  HOLD_LOCK ();
  fault.armed = TRUE;
  fault.happened = FALSE;
  fault.function = function;
  fault.kind = kind;
  fault.skip = skip;
}

void
layer_fail_call (const gchar *function, gint skip)
{
  arm (function, LAYER_COMMAND_FAILS, skip);
}

void
layer_fail_command (LayerFault kind, gint skip)
{
  arm (NULL, kind, skip);
}

gboolean
layer_fault_happened (void)
{
  HOLD_LOCK ();
  return fault.happened;
}

void
layer_disarm (void)
{
  HOLD_LOCK ();
  fault.armed = FALSE;
}

void
layer_release (void)
{
  g_mutex_lock (&lock);
  cl_event event = g_steal_pointer (&gate);
  g_mutex_unlock (&lock);

  if (event) {
    layer_next->clSetUserEventStatus (event, CL_COMPLETE);
    layer_next->clReleaseEvent (event);
  }
}

void
layer_limit_buffer_size (gsize bytes)
{
  HOLD_LOCK ();
  buffer_limit = bytes;
}

gsize
layer_buffer_limit (void)
{
  HOLD_LOCK ();
  return buffer_limit;
}

void
layer_copy_host_memory (void)
{
  HOLD_LOCK ();
  copies_host_memory = TRUE;
}

gboolean
layer_copies_host_memory (void)
{
  HOLD_LOCK ();
  return copies_host_memory;
}

static gboolean
fault_is_due (const gchar *function)
{
  if (!fault.armed || g_strcmp0 (fault.function, function) || fault.skip-- > 0)
    return FALSE;
  fault.armed = FALSE;
  fault.happened = TRUE;
  return TRUE;
}

gboolean
layer_call_fails (const gchar *function)
{
  HOLD_LOCK ();
  gint count = GPOINTER_TO_INT (g_hash_table_lookup (calls, function));

  g_hash_table_insert (calls, (gpointer) function, GINT_TO_POINTER (count + 1));
  return fault_is_due (function);
}

static Object *
add_object (LayerKind kind, gpointer handle, gsize bytes)
{
  Object *object = g_new (Object, 1);

  *object = (Object){ .kind = kind, .references = 1, .bytes = bytes };
  g_hash_table_insert (objects, handle, object);
  counts.live[kind]++;
  counts.created[kind]++;
  counts.live_bytes += bytes;
  return object;
}

static Object *
find_object (gpointer handle)
{
  Object *object = g_hash_table_lookup (objects, handle);

  counts.stale_handles += handle && !object;
  return object;
}

gpointer
layer_created (LayerKind kind, gpointer handle, gsize bytes)
{
  HOLD_LOCK ();
  Object *cached = g_hash_table_lookup (objects, handle);

  if (cached)
    cached->references++;
  else if (handle)
    add_object (kind, handle, bytes);
  return handle;
}

gpointer
layer_retained (gpointer handle)
{
  HOLD_LOCK ();
  Object *object = find_object (handle);

  if (object)
    object->references++;
  return handle;
}

gpointer
layer_released (gpointer handle)
{
  HOLD_LOCK ();
  Object *object = find_object (handle);

  if (object && --object->references == 0) {
    counts.live[object->kind]--;
    counts.live_bytes -= object->bytes;
    g_hash_table_remove (objects, handle);
  }
  return handle;
}

void
layer_mapped (gint change)
{
  HOLD_LOCK ();
  counts.live[LAYER_MAPPING] += change;
  counts.created[LAYER_MAPPING] += change > 0;
}

static gboolean
overlaps (gpointer handle, gpointer value, gpointer data)
{
  const Object *a = value, *b = data;

  return a != b && a->host && a->host < b->host + b->bytes &&
      b->host < a->host + a->bytes;
}

void
layer_wrapped (cl_mem handle, gconstpointer host)
{
  HOLD_LOCK ();
  Object *buffer = find_object (handle);

  if (buffer) {
    buffer->host = (guintptr) host;
    counts.aliased_buffers +=
        g_hash_table_find (objects, overlaps, buffer) != NULL;
  }
}

void
layer_writing (cl_mem handle, gsize offset, gconstpointer host)
{
  HOLD_LOCK ();
  const Object *buffer = find_object (handle);

  counts.writes_in_place += buffer && buffer->host + offset == (guintptr) host;
}

static void
mark_flushed (Object *queue)
{
  if (queue)
    queue->flushed_command = queue->last_command;
}

void
layer_flushed (cl_command_queue queue)
{
  HOLD_LOCK ();
  mark_flushed (find_object (queue));
}

static void
check_flushed (const Object *event)
{
  /* Releasing a queue flushes it. */
  const Object *queue = g_hash_table_lookup (objects, event->queue);

  if (queue && queue->flushed_command < event->last_command)
    counts.unflushed_waits++;
}

gboolean
layer_event_fails (cl_event handle, gboolean flushes)
{
  HOLD_LOCK ();
  const Object *event = find_object (handle);

  if (!event)
    return FALSE;
  if (flushes)
    mark_flushed (g_hash_table_lookup (objects, event->queue));
  check_flushed (event);
  return event->failed;
}

gboolean
layer_queue_failed (cl_command_queue handle)
{
  HOLD_LOCK ();
  const Object *queue = find_object (handle);

  return queue && queue->failed;
}

static cl_event
close_gate (cl_command_queue queue)
{
  cl_context context;

  layer_next->clGetCommandQueueInfo (
      queue, CL_QUEUE_CONTEXT, sizeof (context), &context, NULL);
  cl_event event = layer_next->clCreateUserEvent (context, NULL);

  HOLD_LOCK ();
  g_assert (!gate);
  return gate = event;
}

LayerCommand
layer_command_begin (
    cl_command_queue handle, cl_uint n_wait, const cl_event *wait)
{
  LayerCommand command = {
    .queue = handle, .wait = g_new (cl_event, n_wait + 1), .n_wait = n_wait
  };

  g_mutex_lock (&lock);
  const Object *queue = find_object (handle);

  command.fails = queue && queue->failed;
  for (cl_uint i = 0; i < n_wait; i++) {
    const Object *event = find_object (wait[i]);

    command.wait[i] = wait[i];
    command.fails |= event && event->failed;
    if (event && event->queue && event->queue != handle) {
      counts.cross_queue_waits++;
      check_flushed (event);
    }
  }
  if (fault_is_due (NULL)) {
    command.fails = fault.kind != LAYER_COMMAND_HANGS;
    command.hangs = fault.kind != LAYER_COMMAND_FAILS;
  }
  g_mutex_unlock (&lock);

  if (command.hangs)
    command.wait[command.n_wait++] = close_gate (handle);
  if (command.n_wait == 0)
    g_clear_pointer (&command.wait, g_free);
  return command;
}

cl_int
layer_command_end (
    LayerCommand *command, cl_int result, cl_bool blocking, cl_event *handle)
{
  g_free (command->wait);
  if (result != CL_SUCCESS)
    return result;

  HOLD_LOCK ();
  Object *queue = find_object (command->queue);

  counts.commands++;
  if (queue) {
    queue->last_command = counts.commands;
    queue->failed |= command->fails && !command->hangs;
  }
  if (handle) {
    Object *event = add_object (LAYER_EVENT, *handle, 0);

    event->queue = command->queue;
    event->last_command = counts.commands;
    event->failed = command->fails;
  }
  if (!blocking)
    return CL_SUCCESS;

  mark_flushed (queue);
  return command->fails ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                        : CL_SUCCESS;
}
