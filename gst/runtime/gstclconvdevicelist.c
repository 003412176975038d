/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconvdevicelist.h"

#include <CL/cl_ext.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <gmodule.h>
#include <string.h>

#define MAX_ENTRIES 64
#define NVIDIA_DRIVER "libnvidia-opencl.so.1"
#define POCL "Portable Computing Language"

#define QUERY(name, value) \
  gst_clconv_check ( \
      clGetDeviceInfo (id, name, sizeof (value), &(value), NULL), \
      "clGetDeviceInfo", error)

/* Atomic. Whether PoCL is installed but has shown no device. */
static gint pocl_is_empty;

static gboolean
is_recent_nvidia (cl_device_id id, const gchar *platform)
{
  cl_uint major = 0;

  /* Other drivers for these GPUs answer too, but have another compiler. */
  if (g_str_equal (platform, "NVIDIA CUDA"))
    clGetDeviceInfo (id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof (major),
        &major, NULL);
  return major >= 8;
}

static gboolean
add_device (
    GArray *devices, cl_platform_id platform, cl_device_id id, GError **error)
{
  GstClconvDeviceInfo info = { .id = id };
  cl_device_type type;
  cl_bool available, compiler, little_endian, unified;

  if (!gst_clconv_check (clGetPlatformInfo (platform, CL_PLATFORM_NAME,
                             sizeof (info.platform), info.platform, NULL),
          "clGetPlatformInfo", error) ||
      !QUERY (CL_DEVICE_NAME, info.name) || !QUERY (CL_DEVICE_TYPE, type) ||
      !QUERY (CL_DEVICE_AVAILABLE, available) ||
      !QUERY (CL_DEVICE_COMPILER_AVAILABLE, compiler) ||
      !QUERY (CL_DEVICE_ENDIAN_LITTLE, little_endian) ||
      !QUERY (CL_DEVICE_HOST_UNIFIED_MEMORY, unified) ||
      !QUERY (CL_DEVICE_MAX_COMPUTE_UNITS, info.compute_units) ||
      !QUERY (CL_DEVICE_MAX_WORK_GROUP_SIZE, info.max_group_size) ||
      !QUERY (CL_DEVICE_LOCAL_MEM_SIZE, info.local_memory) ||
      !QUERY (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, info.constant_memory) ||
      !QUERY (CL_DEVICE_GLOBAL_MEM_SIZE, info.global_memory) ||
      !QUERY (CL_DEVICE_MAX_MEM_ALLOC_SIZE, info.max_allocation))
    return FALSE;

  g_strstrip (info.name);
  info.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
  info.is_cpu = !info.is_gpu && (type & CL_DEVICE_TYPE_CPU);
  info.unified_memory = unified || info.is_cpu;
  info.is_recent_nvidia = is_recent_nvidia (id, info.platform);
  if (available && compiler && little_endian)
    g_array_append_val (devices, info);
  else
    GST_CLCONV_WARNING (DEVICE,
        "%s is left out: it is unavailable, big-endian or without a compiler",
        info.name);
  return TRUE;
}

static void
add_platform (GArray *devices, cl_platform_id platform, GError **error)
{
  cl_device_id ids[MAX_ENTRIES];
  cl_uint count = 0;
  cl_int status =
      clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, MAX_ENTRIES, ids, &count);
  gchar name[256] = "";

  if (status == CL_DEVICE_NOT_FOUND) {
    clGetPlatformInfo (platform, CL_PLATFORM_NAME, sizeof (name), name, NULL);
    GST_CLCONV_WARNING (DEVICE, "the platform %s shows no device", name);
    g_atomic_int_or (&pocl_is_empty, g_str_equal (name, POCL));
    return;
  }
  if (!gst_clconv_check (status, "clGetDeviceIDs", error))
    return;
  for (cl_uint i = 0; i < MIN (count, MAX_ENTRIES); i++)
    add_device (devices, platform, ids[i], error);
}

GArray *
gst_clconv_device_list (GError **error)
{
  /* Some drivers initialise unsafely when two threads ask first. */
  static GMutex lock;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  g_autoptr (GArray) devices =
      g_array_new (FALSE, FALSE, sizeof (GstClconvDeviceInfo));
  g_autoptr (GError) failure = NULL;
  cl_platform_id platforms[MAX_ENTRIES];
  cl_uint count = 0;
  cl_int status = clGetPlatformIDs (MAX_ENTRIES, platforms, &count);

  if (status == CL_PLATFORM_NOT_FOUND_KHR ||
      !gst_clconv_check (status, "clGetPlatformIDs", &failure))
    count = 0;
  for (cl_uint i = 0; i < MIN (count, MAX_ENTRIES); i++)
    add_platform (devices, platforms[i], &failure);

  if (failure)
    GST_CLCONV_WARNING (DEVICE, "%s", failure->message);

  /* One broken driver must not hide the devices of the others. */
  if (failure && devices->len == 0) {
    g_propagate_error (error, g_steal_pointer (&failure));
    return NULL;
  }
  return g_steal_pointer (&devices);
}

const gchar *
gst_clconv_device_list_resolve (const gchar *selector)
{
  if (!selector || !*selector || g_ascii_strcasecmp (selector, "auto") == 0)
    selector = g_getenv ("GST_CLCONV_DEVICE");
  return selector && *selector ? selector : "auto";
}

static gboolean
matches (const GstClconvDeviceInfo *info, guint index, const gchar *selector)
{
  if (g_str_equal (selector, "auto"))
    return TRUE;
  if (g_str_equal (selector, "gpu"))
    return info->is_gpu;
  if (g_str_equal (selector, "cpu"))
    return info->is_cpu;
  if (selector[strspn (selector, "0123456789")] == '\0')
    return g_ascii_strtoull (selector, NULL, 10) == index;

  g_autofree gchar *name = g_ascii_strdown (info->name, -1);
  return strstr (name, selector) != NULL;
}

/* From worst to best. */
static const gchar *const kinds[] = { "accelerator", "CPU", "integrated GPU",
  "discrete GPU" };

static gint
get_kind (const GstClconvDeviceInfo *info)
{
  return info->is_gpu ? 3 - info->unified_memory : info->is_cpu;
}

static guint64
merit (const GstClconvDeviceInfo *info)
{
  return (guint64) get_kind (info) << 32 | info->compute_units;
}

const GstClconvDeviceInfo *
gst_clconv_device_list_select (
    GArray *devices, const gchar *selector, GError **error)
{
  selector = gst_clconv_device_list_resolve (selector);

  g_autofree gchar *wanted = g_ascii_strdown (selector, -1);
  g_autoptr (GString) listing = g_string_new (NULL);
  GstClconvDeviceInfo *all = (gpointer) devices->data;
  gint best = -1;

  for (guint i = 0; i < devices->len; i++) {
    const GstClconvDeviceInfo *info = &all[i];
    gboolean suits = matches (info, i, wanted);

    GST_CLCONV_INFO (DEVICE, "%u: %s (%s, %u compute units) %s \"%s\"", i,
        info->name, kinds[get_kind (info)], info->compute_units,
        suits ? "matches" : "does not match", selector);
    g_string_append_printf (listing, "%s%u: %s", i ? "; " : "", i, info->name);
    if (suits && (best < 0 || merit (info) > merit (&all[best])))
      best = i;
  }
  if (best >= 0) {
    GST_CLCONV_INFO (DEVICE,
        "%s wins: of those that match it is of the best "
        "kind (%s), and none of that kind has more compute units",
        all[best].name, kinds[get_kind (&all[best])]);
    return &all[best];
  }

  g_autofree gchar *hint = gst_clconv_device_list_diagnose (devices);

  if (devices->len == 0)
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_NO_DEVICE,
        "No OpenCL device was found.%s%s%s",
        hint && g_atomic_int_get (&pocl_is_empty)
            ? ""
            : " Install your GPU's OpenCL driver, or "
              "PoCL to run on the CPU (Debian and Ubuntu: apt install "
              "pocl-opencl-icd).",
        hint ? " " : "", hint ? hint : "");
  else
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_NO_DEVICE,
        "No OpenCL device matches \"%s\". The devices are %s.%s%s", selector,
        listing->str, hint ? " " : "", hint ? hint : "");
  return NULL;
}

/* Where PoCL puts it. */
static gchar *
find_pocl_cache (void)
{
  const gchar *own = g_getenv ("POCL_CACHE_DIR");
  const gchar *caches = g_getenv ("XDG_CACHE_HOME"), *home = g_getenv ("HOME");

  if (own)
    return g_strdup (own);
  if (caches && *caches)
    return g_build_filename (caches, "pocl", "kcache", NULL);
  return home ? g_build_filename (home, ".cache", "pocl", "kcache", NULL)
              : g_strdup ("/tmp/pocl/kcache");
}

gchar *
gst_clconv_diagnose_cache (const gchar *platform)
{
  g_autofree gchar *folder = find_pocl_cache ();
  g_autofree gchar *trial = g_build_filename (folder, "trial-XXXXXX", NULL);

  /* Permissions alone say nothing of root, or of a disk that is full. */
  if (!g_str_equal (platform, POCL) ||
      (g_mkdir_with_parents (folder, 0700) == 0 && g_mkdtemp (trial) &&
          g_rmdir (trial) == 0))
    return NULL;
  return g_strdup_printf (
      "PoCL cannot write to its cache folder %s (%s). Set "
      "POCL_CACHE_DIR to a folder that this user can write to.",
      folder, g_strerror (errno));
}

gchar *
gst_clconv_device_list_diagnose (GArray *devices)
{
  gchar *cache = g_atomic_int_get (&pocl_is_empty)
      ? gst_clconv_diagnose_cache (POCL)
      : NULL;

  if (cache)
    return cache;

  for (guint i = 0; i < devices->len; i++) {
    if (strstr (
            g_array_index (devices, GstClconvDeviceInfo, i).platform, "NVIDIA"))
      return NULL;
  }

  GModule *driver =
      g_module_open (NVIDIA_DRIVER, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);

  if (!driver)
    return NULL;
  g_module_close (driver);
  return g_strdup ("NVIDIA's OpenCL driver is installed but shows no device. "
                   "If it is not registered, as is usual in containers, run: "
                   "mkdir -p /etc/OpenCL/vendors && echo " NVIDIA_DRIVER
                   " > /etc/OpenCL/vendors/nvidia.icd");
}
