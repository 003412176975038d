/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/compiler.h"

#include <CL/cl.h>
#include <gmodule.h>

static GMutex lock;
static GCond released;
static gboolean is_held;
static gint builds;

void
compiler_hold (gboolean held)
{
  g_mutex_lock (&lock);
  is_held = held;
  g_cond_broadcast (&released);
  g_mutex_unlock (&lock);
}

guint
compiler_builds (void)
{
  return g_atomic_int_get (&builds);
}

/* The executable exports this, so the plugin finds it before the loader's. */
cl_int
clBuildProgram (cl_program program, cl_uint n_devices,
    const cl_device_id *devices, const char *options,
    void (CL_CALLBACK *notify) (cl_program, void *), void *user_data)
{
  GModule *loader = g_module_open ("libOpenCL.so.1", G_MODULE_BIND_LAZY);
  __typeof__ (clBuildProgram) *build = NULL;

  if (!loader ||
      !g_module_symbol (loader, "clBuildProgram", (gpointer *) &build))
    g_error ("%s", g_module_error ());

  g_mutex_lock (&lock);
  while (is_held)
    g_cond_wait (&released, &lock);
  g_mutex_unlock (&lock);

  cl_int status =
      build (program, n_devices, devices, options, notify, user_data);

  g_atomic_int_inc (&builds);
  g_module_close (loader);
  return status;
}
