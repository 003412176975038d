/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/spy.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

#define REAL(function) ((__typeof__ (&(function))) dlsym (RTLD_NEXT, #function))

static GMutex lock;
static GCond released;
static gboolean is_held;
static const gchar *broken_part;
static gint builds, group_limit, watched_size, writes, skips_launches;
static gsize buffer_bytes;
static GHashTable *launches; /* "name items" -> count */

void
spy_hold_builds (gboolean held)
{
  g_mutex_lock (&lock);
  is_held = held;
  g_cond_broadcast (&released);
  g_mutex_unlock (&lock);
}

void
spy_break_builds (const gchar *part)
{
  g_atomic_pointer_set (&broken_part, part);
}

void
spy_limit_groups (gsize items)
{
  g_atomic_int_set (&group_limit, items);
}

guint
spy_count_builds (void)
{
  return g_atomic_int_get (&builds);
}

guint
spy_count_launches (const gchar *prefix)
{
  GHashTableIter iter;
  gpointer name, count;
  guint total = 0;

  g_mutex_lock (&lock);
  if (launches)
    g_hash_table_iter_init (&iter, launches);
  while (launches && g_hash_table_iter_next (&iter, &name, &count))
    total += g_str_has_prefix (name, prefix) ? GPOINTER_TO_UINT (count) : 0;
  g_mutex_unlock (&lock);
  return total;
}

guint
spy_count_first_launches (void)
{
  g_mutex_lock (&lock);
  guint count = launches ? g_hash_table_size (launches) : 0;
  g_mutex_unlock (&lock);
  return count;
}

static gboolean
is_broken (cl_program program)
{
  const gchar *part = g_atomic_pointer_get (&broken_part);
  gsize size = 0;

  if (!part)
    return FALSE;
  clGetProgramInfo (program, CL_PROGRAM_SOURCE, 0, NULL, &size);

  g_autofree gchar *source = g_malloc0 (size + 1);

  clGetProgramInfo (program, CL_PROGRAM_SOURCE, size, source, NULL);
  return strstr (source, part) != NULL;
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id device,
    cl_kernel_work_group_info what, size_t size, void *value, size_t *written)
{
  cl_int status = REAL (clGetKernelWorkGroupInfo) (
      kernel, device, what, size, value, written);
  gsize limit = g_atomic_int_get (&group_limit);

  if (what == CL_KERNEL_WORK_GROUP_SIZE && limit && value)
    *(size_t *) value = MIN (*(size_t *) value, limit);
  return status;
}

cl_int
clBuildProgram (cl_program program, cl_uint n_devices,
    const cl_device_id *devices, const char *options,
    void (CL_CALLBACK *notify) (cl_program, void *), void *user_data)
{
  g_mutex_lock (&lock);
  while (is_held)
    g_cond_wait (&released, &lock);
  g_mutex_unlock (&lock);

  g_atomic_int_inc (&builds);
  if (is_broken (program))
    return CL_BUILD_PROGRAM_FAILURE;
  return REAL (clBuildProgram) (
      program, n_devices, devices, options, notify, user_data);
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel,
    cl_uint dimensions, const size_t *offset, const size_t *items,
    const size_t *group, cl_uint n_waits, const cl_event *waits,
    cl_event *event)
{
  char name[64] = "";

  clGetKernelInfo (kernel, CL_KERNEL_FUNCTION_NAME, sizeof (name), name, NULL);

  gchar *key =
      g_strdup_printf ("%s %" G_GSIZE_FORMAT, name, group ? group[0] : 0);

  g_mutex_lock (&lock);
  if (!launches)
    launches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_insert (launches, key,
      GUINT_TO_POINTER (
          GPOINTER_TO_UINT (g_hash_table_lookup (launches, key)) + 1));
  g_mutex_unlock (&lock);
  if (g_atomic_int_get (&skips_launches))
    return clEnqueueMarkerWithWaitList (queue, n_waits, waits, event);
  return REAL (clEnqueueNDRangeKernel) (
      queue, kernel, dimensions, offset, items, group, n_waits, waits, event);
}

void
spy_watch_writes (gsize size)
{
  g_atomic_int_set (&watched_size, size);
  g_atomic_int_set (&writes, 0);
}

guint
spy_count_writes (void)
{
  return g_atomic_int_get (&writes);
}

cl_int
clEnqueueWriteBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, const void *host, cl_uint n_waits,
    const cl_event *waits, cl_event *event)
{
  if (size == (gsize) g_atomic_int_get (&watched_size))
    g_atomic_int_inc (&writes);
  return REAL (clEnqueueWriteBuffer) (
      queue, buffer, blocking, offset, size, host, n_waits, waits, event);
}

void
spy_skip_launches (void)
{
  g_atomic_int_set (&skips_launches, TRUE);
}

gsize
spy_count_bytes (void)
{
  return (gsize) g_atomic_pointer_get (&buffer_bytes);
}

static void CL_CALLBACK
forget_bytes (cl_mem buffer, void *size)
{
  g_atomic_pointer_add (&buffer_bytes, -(gssize) GPOINTER_TO_SIZE (size));
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host,
    cl_int *status)
{
  if (!g_atomic_int_get (&skips_launches))
    return REAL (clCreateBuffer) (context, flags, size, host, status);

  /* Only tables are written then. */
  cl_mem buffer =
      REAL (clCreateBuffer) (context, flags, MIN (size, 1 << 20), host, status);

  if (buffer) {
    g_atomic_pointer_add (&buffer_bytes, (gssize) size);
    clSetMemObjectDestructorCallback (
        buffer, forget_bytes, GSIZE_TO_POINTER (size));
  }
  return buffer;
}
