/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvdevice.h"

#include "runtime/gstclconvsources.h"

#define DEFAULT_TIMEOUT_MS 20000

G_DEFINE_TYPE (GstClconvDevice, gst_clconv_device, G_TYPE_OBJECT)

const gchar *const gst_clconv_family_names[] = { "tiled", "strip", "naive",
  NULL };

static GMutex registry_lock;
static GSList *registry; /* a GWeakRef for each open device */

static void
release_program (gpointer program)
{
  clReleaseProgram (program);
}

static void
gst_clconv_device_init (GstClconvDevice *self)
{
  g_mutex_init (&self->lock);
  self->programs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, release_program);
}

static void
gst_clconv_device_finalize (GObject *object)
{
  GstClconvDevice *self = GST_CLCONV_DEVICE (object);

  g_hash_table_unref (self->programs);
  g_clear_pointer (&self->service_queue, clReleaseCommandQueue);
  g_clear_pointer (&self->context, clReleaseContext);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (gst_clconv_device_parent_class)->finalize (object);
}

static void
gst_clconv_device_class_init (GstClconvDeviceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_clconv_device_finalize;
}

static gboolean
read_number (const gchar *variable, guint64 min, guint64 max, guint64 *value,
    GError **error)
{
  const gchar *text = g_getenv (variable);

  if (!text || !*text ||
      g_ascii_string_to_unsigned (text, 10, min, max, value, NULL))
    return TRUE;

  g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
      "%s is \"%s\", but must be a number from %" G_GUINT64_FORMAT
      " to %" G_GUINT64_FORMAT,
      variable, text, min, max);
  return FALSE;
}

static gboolean
read_environment (GstClconvDevice *self, GError **error)
{
  guint64 zero_copy = self->info.unified_memory, timeout = DEFAULT_TIMEOUT_MS;

  if (!read_number ("GST_CLCONV_ZERO_COPY", 0, 1, &zero_copy, error) ||
      !read_number ("GST_CLCONV_TIMEOUT", 1, G_MAXINT, &timeout, error))
    return FALSE;
  self->zero_copy = zero_copy;
  self->timeout = (gint64) timeout * G_TIME_SPAN_MILLISECOND;
  return TRUE;
}

/* Also forgets devices that are gone. Needs the registry lock. */
static GstClconvDevice *
find_twin (const GstClconvDevice *wanted)
{
  for (GSList *link = registry, *next; link; link = next) {
    g_autoptr (GstClconvDevice) open = g_weak_ref_get (link->data);

    next = link->next;
    if (!open) {
      g_weak_ref_clear (link->data);
      g_free (link->data);
      registry = g_slist_delete_link (registry, link);
    } else if (open->info.id == wanted->info.id &&
        open->family == wanted->family && open->method == wanted->method &&
        open->zero_copy == wanted->zero_copy &&
        open->timeout == wanted->timeout && !gst_clconv_device_is_lost (open)) {
      return g_steal_pointer (&open);
    }
  }
  return NULL;
}

GstClconvDevice *
gst_clconv_device_open (
    const gchar *selector, guint families, const gchar *method, GError **error)
{
  g_autoptr (GArray) devices = gst_clconv_device_list (error);
  const GstClconvDeviceInfo *info =
      devices ? gst_clconv_device_list_select (devices, selector, error) : NULL;

  if (!info)
    return NULL;

  g_autoptr (GstClconvDevice) self =
      g_object_new (GST_TYPE_CLCONV_DEVICE, NULL);

  self->info = *info;
  self->method = method;
  self->family = info->is_cpu && (families & GST_CLCONV_STRIP)
      ? GST_CLCONV_FAMILY_STRIP
      : g_bit_nth_lsf (families, -1);
  if (!read_environment (self, error))
    return NULL;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&registry_lock);
  GstClconvDevice *twin = find_twin (self);
  cl_int status;

  if (twin)
    return twin;

  self->context = clCreateContext (NULL, 1, &info->id, NULL, NULL, &status);
  if (!gst_clconv_check (status, "clCreateContext", error))
    return NULL;
  self->service_queue = gst_clconv_device_new_queue (self, FALSE, error);
  if (!self->service_queue)
    return NULL;

  registry = g_slist_prepend (registry, g_new (GWeakRef, 1));
  g_weak_ref_init (registry->data, self);
  return g_steal_pointer (&self);
}

void
gst_clconv_device_set_lost (GstClconvDevice *device)
{
  g_atomic_int_set (&device->lost, TRUE);
}

gboolean
gst_clconv_device_is_lost (GstClconvDevice *device)
{
  return g_atomic_int_get (&device->lost);
}

cl_command_queue
gst_clconv_device_new_queue (
    GstClconvDevice *device, gboolean profiling, GError **error)
{
  cl_int status;
  cl_command_queue queue = clCreateCommandQueue (device->context,
      device->info.id, profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &status);

  return gst_clconv_check (status, "clCreateCommandQueue", error) ? queue
                                                                  : NULL;
}

cl_mem
gst_clconv_device_new_buffer (GstClconvDevice *device, cl_mem_flags flags,
    gsize size, gpointer host, GError **error)
{
  cl_int status;

  /* PoCL would allocate at the first use, and end the process if it cannot. */
  if (device->info.is_cpu && !host)
    flags |= CL_MEM_ALLOC_HOST_PTR;

  cl_mem buffer = clCreateBuffer (device->context, flags, size, host, &status);

  return gst_clconv_check (status, "clCreateBuffer", error) ? buffer : NULL;
}

cl_program
gst_clconv_device_find_program (
    GstClconvDevice *device, const gchar *file, const gchar *options)
{
  g_autofree gchar *key = g_strconcat (file, " ", options, NULL);

  g_mutex_lock (&device->lock);
  cl_program program = g_hash_table_lookup (device->programs, key);
  g_mutex_unlock (&device->lock);
  return program;
}

static cl_program
compile (GstClconvDevice *self, const gchar *file, const gchar *options,
    GError **error)
{
  const GstClconvSource *source = gst_clconv_sources;
  cl_int status;

  while (source->file && !g_str_equal (source->file, file))
    source++;
  g_assert (source->file);

  const gchar *text = source->text;
  cl_program program =
      clCreateProgramWithSource (self->context, 1, &text, NULL, &status);

  if (!gst_clconv_check (status, "clCreateProgramWithSource", error))
    return NULL;

  /* Some compilers print their warnings on the application's stderr. */
  g_autofree gchar *all = g_strconcat ("-cl-std=CL1.2 -w ", options, NULL);

  status = clBuildProgram (program, 1, &self->info.id, all, NULL, NULL);
  if (gst_clconv_check (status, "clBuildProgram", error))
    return program;

  gsize size = 0;

  clGetProgramBuildInfo (
      program, self->info.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

  g_autofree gchar *log = g_malloc0 (size + 1);

  clGetProgramBuildInfo (
      program, self->info.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);

  g_autofree gchar *cause = gst_clconv_diagnose_cache (self->info.platform);

  if (cause)
    g_prefix_error (error, "%s\n", cause);
  else
    g_prefix_error (error, "%s %s: %s\n", file, options, log);
  clReleaseProgram (program);
  return NULL;
}

cl_program
gst_clconv_device_build (GstClconvDevice *device, const gchar *file,
    const gchar *options, GError **error)
{
  cl_program program = gst_clconv_device_find_program (device, file, options);

  if (program)
    return program;

  gint64 start = g_get_monotonic_time ();

  /* Unlocked, so that nobody who only looks waits for a compiler. */
  program = compile (device, file, options, error);
  if (!program)
    return NULL;
  GST_CLCONV_INFO (BUILD, "built %s in %.0f ms with %s", file,
      (g_get_monotonic_time () - start) * 1e-3, options);

  gchar *key = g_strconcat (file, " ", options, NULL);

  g_mutex_lock (&device->lock);
  cl_program earlier = g_hash_table_lookup (device->programs, key);
  if (!earlier)
    g_hash_table_insert (device->programs, key, program);
  g_mutex_unlock (&device->lock);

  if (!earlier)
    return program;
  g_free (key);
  clReleaseProgram (program);
  return earlier;
}
