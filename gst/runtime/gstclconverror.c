/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "runtime/gstclconverror.h"

G_DEFINE_QUARK (gst_clconv_error, gst_clconv_error)

GstClconvDebugHook gst_clconv_debug_hook;

static const gchar *
describe (cl_int status)
{
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
      return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "out of device memory";
    case CL_OUT_OF_RESOURCES:
      return "out of device resources";
    case CL_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    case CL_BUILD_PROGRAM_FAILURE:
      return "the program does not compile";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "an earlier command failed";
    case CL_INVALID_BUFFER_SIZE:
      return "too large for the device";
    default:
      return "the driver refused";
  }
}

gboolean
gst_clconv_check (cl_int status, const gchar *what, GError **error)
{
  if (status == CL_SUCCESS)
    return TRUE;

  if (error && !*error)
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_DEVICE,
        "%s failed: %s (OpenCL error %d)", what, describe (status), status);
  return FALSE;
}
