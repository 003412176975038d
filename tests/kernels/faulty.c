/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the faulty kernel that its argument names, to show that under-oclgrind
 * notices. It succeeds whatever the kernel does. */

#include <CL/cl.h>

static const char *source =
    "kernel void race (global int *data) {"
    "  local int tile[4];"
    "  tile[get_local_id (0)] = 1;"
    "  data[get_local_id (0)] = tile[3 - get_local_id (0)];"
    "}"
    "kernel void overread (global int *data) {"
    "  data[get_local_id (0)] = data[4];"
    "}";

int
main (int argc, char **argv)
{
  cl_platform_id platform;
  cl_device_id device;
  size_t items = 4;

  if (argc != 2 || clGetPlatformIDs (1, &platform, NULL) != CL_SUCCESS ||
      clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) !=
          CL_SUCCESS)
    return 1;

  cl_context context = clCreateContext (NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue (context, device, 0, NULL);
  cl_program program =
      clCreateProgramWithSource (context, 1, &source, NULL, NULL);
  cl_mem data = clCreateBuffer (
      context, CL_MEM_READ_WRITE, items * sizeof (cl_int), NULL, NULL);

  clBuildProgram (program, 1, &device, "", NULL, NULL);

  cl_kernel kernel = clCreateKernel (program, argv[1], NULL);

  clSetKernelArg (kernel, 0, sizeof (data), &data);
  clEnqueueNDRangeKernel (
      queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL);
  clFinish (queue);

  clReleaseKernel (kernel);
  clReleaseMemObject (data);
  clReleaseProgram (program);
  clReleaseCommandQueue (queue);
  clReleaseContext (context);
  return 0;
}
