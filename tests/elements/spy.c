/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/spy.h"

#include <CL/cl.h>
#include <dlfcn.h>

#define REAL(function) ((__typeof__ (&(function))) dlsym (RTLD_NEXT, #function))

static GMutex lock;
static GCond released;
static gboolean is_held;
static gint builds, naive_launches;

void
spy_hold_builds (gboolean held)
{
  g_mutex_lock (&lock);
  is_held = held;
  g_cond_broadcast (&released);
  g_mutex_unlock (&lock);
}

guint
spy_count_builds (void)
{
  return g_atomic_int_get (&builds);
}

guint
spy_count_naive_launches (void)
{
  return g_atomic_int_get (&naive_launches);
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
  if (g_str_has_prefix (name, "naive"))
    g_atomic_int_inc (&naive_launches);
  return REAL (clEnqueueNDRangeKernel) (
      queue, kernel, dimensions, offset, items, group, n_waits, waits, event);
}
