/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ThreadSanitizer cannot see GLib's locks, which are futexes, or the atomics
 * inside GLib and GStreamer. Linked into a test, these functions stand in front
 * of the real ones for the whole process and tell it what they order. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) \
  ({ \
    static gpointer address; \
    if (!__atomic_load_n (&address, __ATOMIC_RELAXED)) \
      __atomic_store_n (&address, dlsym (RTLD_NEXT, #name), __ATOMIC_RELAXED); \
    (__typeof__ (&(name))) __atomic_load_n (&address, __ATOMIC_RELAXED); \
  })

/* What a thread did before it released an address is visible to one that then
 * acquires it. Each of these releases @before, calls, and acquires @after;
 * either may be NULL. The parentheses keep GLib's macros away. */
#define ORDER_VOID(name, before, after, parameters, ...) \
  void (name) parameters \
  { \
    release (before); \
    REAL (name) (__VA_ARGS__); \
    acquire (after); \
  }

#define ORDER(type, name, before, after, parameters, ...) \
  type (name) parameters \
  { \
    release (before); \
    type result = REAL (name) (__VA_ARGS__); \
    acquire (after); \
    return result; \
  }

static void
release (const volatile void *address)
{
  if (address)
    __tsan_release ((gpointer) address);
}

static void
acquire (const volatile void *address)
{
  if (address)
    __tsan_acquire ((gpointer) address);
}

/* Whoever drops the last reference sees what the other holders did. */
static gpointer
handed_over (gpointer object)
{
  release (object);
  acquire (object);
  return NULL;
}

/* clang-format off */
ORDER_VOID (g_mutex_lock, NULL, mutex, (GMutex *mutex), mutex)
ORDER_VOID (g_mutex_unlock, mutex, NULL, (GMutex *mutex), mutex)
ORDER (gboolean, g_mutex_trylock, NULL, result ? mutex : NULL,
    (GMutex *mutex), mutex)
ORDER_VOID (g_cond_wait, mutex, mutex, (GCond *cond, GMutex *mutex),
    cond, mutex)
ORDER (gboolean, g_cond_wait_until, mutex, mutex,
    (GCond *cond, GMutex *mutex, gint64 end), cond, mutex, end)

ORDER (gboolean, g_once_init_enter, NULL, location,
    (volatile void *location), location)
ORDER_VOID (g_once_init_leave, location, NULL,
    (volatile void *location, gsize value), location, value)

ORDER_VOID (g_async_queue_push, queue, NULL,
    (GAsyncQueue *queue, gpointer item), queue, item)
ORDER (gpointer, g_async_queue_pop, NULL, queue, (GAsyncQueue *queue), queue)
ORDER (gpointer, g_async_queue_try_pop, NULL, result ? queue : NULL,
    (GAsyncQueue *queue), queue)
ORDER (gpointer, g_async_queue_timeout_pop, NULL, result ? queue : NULL,
    (GAsyncQueue *queue, guint64 timeout), queue, timeout)

ORDER_VOID (g_object_unref, handed_over (object), NULL,
    (gpointer object), object)
ORDER_VOID (gst_mini_object_unref, handed_over (object), NULL,
    (GstMiniObject *object), object)
ORDER_VOID (g_atomic_rc_box_release, handed_over (box), NULL,
    (gpointer box), box)
ORDER (GstFlowReturn, gst_buffer_pool_acquire_buffer, NULL,
    result == GST_FLOW_OK ? *buffer : NULL,
    (GstBufferPool *pool, GstBuffer **buffer,
    GstBufferPoolAcquireParams *parameters), pool, buffer, parameters)
/* clang-format on */
