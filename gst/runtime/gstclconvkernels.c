/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvkernels.h"

struct _GstClconvKernels {
  GstClconvDevice *device;
  GHashTable *kernels;

  /* One background build at a time, and none queued: what an animated filter
   * wanted a second ago is of no use. The builder owns the rest while busy. */
  GThread *builder;
  gint busy;
  gchar *file;
  gchar *options;
  GError *error;
};

static void
free_kernel (gpointer data)
{
  GstClconvKernel *kernel = data;

  clReleaseKernel (kernel->handle);
  g_free (kernel);
}

GstClconvKernels *
gst_clconv_kernels_new (GstClconvDevice *device)
{
  GstClconvKernels *self = g_new0 (GstClconvKernels, 1);

  self->device = g_object_ref (device);
  self->kernels =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_kernel);
  return self;
}

static void
join_builder (GstClconvKernels *self)
{
  g_clear_pointer (&self->builder, g_thread_join);
  g_clear_pointer (&self->file, g_free);
  g_clear_pointer (&self->options, g_free);
}

void
gst_clconv_kernels_free (GstClconvKernels *self)
{
  join_builder (self);
  g_clear_error (&self->error);
  g_hash_table_unref (self->kernels);
  g_object_unref (self->device);
  g_free (self);
}

static gpointer
build (gpointer data)
{
  GstClconvKernels *self = data;

  gst_clconv_device_build (
      self->device, self->file, self->options, &self->error);
  g_atomic_int_set (&self->busy, FALSE);
  return NULL;
}

static cl_program
find_or_order (GstClconvKernels *self, const gchar *file, const gchar *options,
    GError **error)
{
  gboolean busy = g_atomic_int_get (&self->busy);
  cl_program program =
      gst_clconv_device_find_program (self->device, file, options);

  if (program || busy)
    return program;

  join_builder (self);
  if (self->error) {
    g_propagate_error (error, g_steal_pointer (&self->error));
    return NULL;
  }
  self->file = g_strdup (file);
  self->options = g_strdup (options);
  g_atomic_int_set (&self->busy, TRUE);
  self->builder = g_thread_new ("clconv-build", build, self);
  return NULL;
}

static const GstClconvKernel *
look_up (GstClconvKernels *self, const gchar *file, const gchar *options,
    const gchar *name, gboolean wait, GError **error)
{
  if (error && *error)
    return NULL;

  g_autofree gchar *key = g_strjoin (" ", file, name, options, NULL);
  GstClconvKernel *kernel = g_hash_table_lookup (self->kernels, key);

  if (kernel)
    return kernel;

  cl_program program = wait
      ? gst_clconv_device_build (self->device, file, options, error)
      : find_or_order (self, file, options, error);

  if (!program)
    return NULL;

  cl_int status;
  GstClconvKernel made = { .handle = clCreateKernel (program, name, &status) };

  if (!gst_clconv_check (status, "clCreateKernel", error))
    return NULL;
  status = clGetKernelWorkGroupInfo (made.handle, self->device->info.id,
      CL_KERNEL_WORK_GROUP_SIZE, sizeof (gsize), &made.max_group_size, NULL);
  if (!gst_clconv_check (status, "clGetKernelWorkGroupInfo", error)) {
    clReleaseKernel (made.handle);
    return NULL;
  }

  kernel = g_memdup2 (&made, sizeof (made));
  g_hash_table_insert (self->kernels, g_steal_pointer (&key), kernel);
  return kernel;
}

const GstClconvKernel *
gst_clconv_kernels_get (GstClconvKernels *self, const gchar *file,
    const gchar *options, const gchar *name, GError **error)
{
  return look_up (self, file, options, name, TRUE, error);
}

const GstClconvKernel *
gst_clconv_kernels_try (GstClconvKernels *self, const gchar *file,
    const gchar *options, const gchar *name, GError **error)
{
  return look_up (self, file, options, name, FALSE, error);
}
