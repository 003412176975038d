/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvkernels.h"

struct _GstClconvKernels {
  GstClconvDevice *device;
  GHashTable *kernels;
  GHashTable *failures; /* so that no frame tries such a build again */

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
  self->failures = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_error_free);
  return self;
}

/* Takes @error. */
static void
remember_failure (GstClconvKernels *self, const gchar *file,
    const gchar *options, GError *error)
{
  GST_CLCONV_WARNING (BUILD, "%s", error->message);
  g_hash_table_insert (
      self->failures, g_strconcat (file, " ", options, NULL), error);
}

static void
join_builder (GstClconvKernels *self)
{
  g_clear_pointer (&self->builder, g_thread_join);
  if (self->error)
    remember_failure (
        self, self->file, self->options, g_steal_pointer (&self->error));
  g_clear_pointer (&self->file, g_free);
  g_clear_pointer (&self->options, g_free);
}

void
gst_clconv_kernels_free (GstClconvKernels *self)
{
  join_builder (self);
  g_hash_table_unref (self->failures);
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
get_program (GstClconvKernels *self, const gchar *file, const gchar *options,
    gboolean wait, GError **error)
{
  g_autofree gchar *key = g_strconcat (file, " ", options, NULL);
  gboolean busy = g_atomic_int_get (&self->busy);
  cl_program program =
      gst_clconv_device_find_program (self->device, file, options);

  if (program)
    return program;
  if (!busy)
    join_builder (self);

  GError *failure = g_hash_table_lookup (self->failures, key);

  if (!failure && wait) {
    program = gst_clconv_device_build (self->device, file, options, &failure);
    if (failure)
      remember_failure (self, file, options, failure);
  } else if (!failure && !busy) {
    self->file = g_strdup (file);
    self->options = g_strdup (options);
    g_atomic_int_set (&self->busy, TRUE);
    self->builder = g_thread_new ("clconv-build", build, self);
  }
  if (failure)
    g_propagate_error (error, g_error_copy (failure));
  return program;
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

  cl_program program = get_program (self, file, options, wait, error);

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
