/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps one context, and what was built in it, for the life of the process.
 * Even a driver's own cache takes a tenth of a second for a program, and the
 * fault tests start the elements a thousand times. */

#include "state.h"

static GMutex lock;
static cl_device_id device;
static cl_context context;
static GHashTable *built;    /* options and source -> program */
static GHashTable *stand_in; /* the caller's program -> a built one */

cl_context
layer_cache_context (cl_device_id id, cl_int *error)
{
  HOLD_LOCK ();

  if (!context) {
    context = layer_next->clCreateContext (NULL, 1, &id, NULL, NULL, error);
    device = id;
    built = g_hash_table_new (g_str_hash, g_str_equal);
    stand_in = g_hash_table_new (NULL, NULL);
  }
  if (!context)
    return NULL;
  if (id != device)
    g_error ("the test layer serves only one device");

  cl_int status = layer_next->clRetainContext (context);

  if (error)
    *error = status;
  return context;
}

cl_int
layer_cache_build (cl_program program, const char *options)
{
  gsize size = 0;

  layer_next->clGetProgramInfo (program, CL_PROGRAM_SOURCE, 0, NULL, &size);

  g_autoptr (GString) key = g_string_new (options);
  gsize start = key->len;

  g_string_set_size (key, start + size);
  layer_next->clGetProgramInfo (
      program, CL_PROGRAM_SOURCE, size, key->str + start, NULL);

  g_mutex_lock (&lock);
  cl_program twin = g_hash_table_lookup (built, key->str);
  g_hash_table_insert (stand_in, program, twin ? twin : program);
  g_mutex_unlock (&lock);
  if (twin)
    return CL_SUCCESS;

  cl_int status =
      layer_next->clBuildProgram (program, 1, &device, options, NULL, NULL);

  if (status == CL_SUCCESS) {
    layer_next->clRetainProgram (program);

    HOLD_LOCK ();
    if (!g_hash_table_contains (built, key->str))
      g_hash_table_insert (built, g_strdup (key->str), program);
  }
  return status;
}

cl_program
layer_cache_program (cl_program program)
{
  HOLD_LOCK ();
  return g_hash_table_lookup (stand_in, program);
}
