/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The OpenCL functions that the layer stands in front of. */

#include "state.h"

#include <string.h>

/* Each macro defines the wrapper of one function, from its parameters and the
 * arguments to pass on. */

#define CALL(name, parameters, ...) \
  static cl_int CL_API_CALL wrap_##name parameters \
  { \
    if (layer_call_fails (#name)) \
      return CL_OUT_OF_RESOURCES; \
    return layer_next->name (__VA_ARGS__); \
  }

/* The last parameter is called error. */
#define CREATE(name, type, kind, parameters, ...) \
  static type CL_API_CALL wrap_##name parameters \
  { \
    if (layer_call_fails (#name)) \
      return refuse (error, CL_OUT_OF_RESOURCES); \
    return layer_created (kind, layer_next->name (__VA_ARGS__, error), 0); \
  }

#define COUNTED(name, type) \
  static cl_int CL_API_CALL wrap_clRetain##name (type handle) \
  { \
    return layer_next->clRetain##name (layer_retained (handle)); \
  } \
  static cl_int CL_API_CALL wrap_clRelease##name (type handle) \
  { \
    return layer_next->clRelease##name (layer_released (handle)); \
  }

#define EVENTS cl_uint n_wait, const cl_event *wait, cl_event *event
#define ANSWER size_t size, void *value, size_t *size_out

/* The parameters start with queue and end with EVENTS. A command that fails
 * becomes a marker, so its output is really missing. */
#define ENQUEUE(name, blocks, parameters, ...) \
  static cl_int CL_API_CALL wrap_##name parameters \
  { \
    if (layer_call_fails (#name)) \
      return CL_OUT_OF_RESOURCES; \
    LayerCommand command = layer_command_begin (queue, n_wait, wait); \
    cl_int result = command.fails \
        ? enqueue_nothing (&command, event) \
        : layer_next->name (__VA_ARGS__, command.n_wait, command.wait, event); \
    return layer_command_end (&command, result, blocks, event); \
  }

static gpointer
refuse (cl_int *error, cl_int code)
{
  if (error)
    *error = code;
  return NULL;
}

static cl_int
enqueue_nothing (const LayerCommand *command, cl_event *event)
{
  return layer_next->clEnqueueMarkerWithWaitList (
      command->queue, command->n_wait, command->wait, event);
}

typedef void (CL_CALLBACK *ContextNotify) (
    const char *, const void *, size_t, void *);
typedef void (CL_CALLBACK *ProgramNotify) (cl_program, void *);

/* clang-format off */
CALL (clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count),
    room, ids, count)
CALL (clGetPlatformInfo, (cl_platform_id id, cl_platform_info what, ANSWER),
    id, what, size, value, size_out)
CALL (clGetDeviceIDs, (cl_platform_id platform, cl_device_type type,
    cl_uint room, cl_device_id *ids, cl_uint *count),
    platform, type, room, ids, count)
CALL (clGetProgramBuildInfo, (cl_program program, cl_device_id id,
    cl_program_build_info what, ANSWER),
    program, id, what, size, value, size_out)
CALL (clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id id,
    cl_kernel_work_group_info what, ANSWER),
    kernel, id, what, size, value, size_out)
CALL (clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size,
    const void *value),
    kernel, index, size, value)

CREATE (clCreateCommandQueue, cl_command_queue, LAYER_QUEUE,
    (cl_context context, cl_device_id id, cl_command_queue_properties flags,
    cl_int *error),
    context, id, flags)
CREATE (clCreateProgramWithSource, cl_program, LAYER_PROGRAM,
    (cl_context context, cl_uint n, const char **texts, const size_t *lengths,
    cl_int *error),
    context, n, texts, lengths)
CREATE (clCreateKernel, cl_kernel, LAYER_KERNEL,
    (cl_program program, const char *name, cl_int *error),
    layer_cache_program (program), name)
CREATE (clCreateSubBuffer, cl_mem, LAYER_BUFFER,
    (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
    const void *region, cl_int *error),
    buffer, flags, type, region)
CREATE (clCreateUserEvent, cl_event, LAYER_EVENT,
    (cl_context context, cl_int *error),
    context)

COUNTED (Context, cl_context)
COUNTED (CommandQueue, cl_command_queue)
COUNTED (Program, cl_program)
COUNTED (Kernel, cl_kernel)
COUNTED (MemObject, cl_mem)
COUNTED (Event, cl_event)

ENQUEUE (clEnqueueReadBuffer, blocking, (cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, size_t offset, size_t size, void *host, EVENTS),
    queue, buffer, blocking, offset, size, host)
ENQUEUE (clEnqueueWriteBuffer, blocking, (cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, size_t offset, size_t size, const void *host, EVENTS),
    queue, buffer, blocking, offset, size,
    (layer_writing (buffer, offset, host), host))
ENQUEUE (clEnqueueReadBufferRect, blocking, (cl_command_queue queue,
    cl_mem buffer, cl_bool blocking, const size_t *origin,
    const size_t *host_origin, const size_t *region, size_t row, size_t slice,
    size_t host_row, size_t host_slice, void *host, EVENTS),
    queue, buffer, blocking, origin, host_origin, region, row, slice, host_row,
    host_slice, host)
ENQUEUE (clEnqueueWriteBufferRect, blocking, (cl_command_queue queue,
    cl_mem buffer, cl_bool blocking, const size_t *origin,
    const size_t *host_origin, const size_t *region, size_t row, size_t slice,
    size_t host_row, size_t host_slice, const void *host, EVENTS),
    queue, buffer, blocking, origin, host_origin, region, row, slice, host_row,
    host_slice, host)
ENQUEUE (clEnqueueCopyBuffer, CL_FALSE, (cl_command_queue queue, cl_mem from,
    cl_mem to, size_t from_offset, size_t to_offset, size_t size, EVENTS),
    queue, from, to, from_offset, to_offset, size)
ENQUEUE (clEnqueueCopyBufferRect, CL_FALSE, (cl_command_queue queue,
    cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin,
    const size_t *region, size_t from_row, size_t from_slice, size_t to_row,
    size_t to_slice, EVENTS),
    queue, from, to, from_origin, to_origin, region, from_row, from_slice,
    to_row, to_slice)
ENQUEUE (clEnqueueFillBuffer, CL_FALSE, (cl_command_queue queue, cl_mem buffer,
    const void *pattern, size_t length, size_t offset, size_t size, EVENTS),
    queue, buffer, pattern, length, offset, size)
ENQUEUE (clEnqueueNDRangeKernel, CL_FALSE, (cl_command_queue queue,
    cl_kernel kernel, cl_uint dimensions, const size_t *offset,
    const size_t *global, const size_t *local, EVENTS),
    queue, kernel, dimensions, offset, global, local)
ENQUEUE (clEnqueueMarkerWithWaitList, CL_FALSE,
    (cl_command_queue queue, EVENTS),
    queue)
ENQUEUE (clEnqueueBarrierWithWaitList, CL_FALSE,
    (cl_command_queue queue, EVENTS),
    queue)
/* clang-format on */

static cl_int CL_API_CALL
wrap_clGetDeviceInfo (cl_device_id id, cl_device_info what, ANSWER)
{
  if (layer_call_fails ("clGetDeviceInfo"))
    return CL_OUT_OF_RESOURCES;

  cl_int result = layer_next->clGetDeviceInfo (id, what, size, value, size_out);
  gsize limit = layer_buffer_limit ();

  if (result == CL_SUCCESS && value && limit &&
      what == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    *(cl_ulong *) value = limit;
  return result;
}

static cl_context CL_API_CALL
wrap_clCreateContext (const cl_context_properties *properties, cl_uint n,
    const cl_device_id *ids, ContextNotify notify, void *data, cl_int *error)
{
  if (layer_call_fails ("clCreateContext"))
    return refuse (error, CL_OUT_OF_RESOURCES);
  return layer_created (LAYER_CONTEXT, layer_cache_context (ids[0], error), 0);
}

static cl_int CL_API_CALL
wrap_clBuildProgram (cl_program program, cl_uint n, const cl_device_id *ids,
    const char *options, ProgramNotify notify, void *data)
{
  if (layer_call_fails ("clBuildProgram"))
    return CL_OUT_OF_RESOURCES;
  return layer_cache_build (program, options);
}

static cl_mem CL_API_CALL
wrap_clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size,
    void *host, cl_int *error)
{
  gsize limit = layer_buffer_limit ();

  if (layer_call_fails ("clCreateBuffer"))
    return refuse (error, CL_OUT_OF_RESOURCES);
  if (limit && size > limit)
    return refuse (error, CL_INVALID_BUFFER_SIZE);

  gboolean wraps = (flags & CL_MEM_USE_HOST_PTR) != 0;

  if (wraps && layer_copies_host_memory ())
    flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

  cl_mem buffer = layer_created (LAYER_BUFFER,
      layer_next->clCreateBuffer (context, flags, size, host, error), size);

  if (wraps)
    layer_wrapped (buffer, host);
  return buffer;
}

static void *CL_API_CALL
wrap_clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, cl_map_flags flags, size_t offset, size_t size, EVENTS,
    cl_int *error)
{
  if (layer_call_fails ("clEnqueueMapBuffer"))
    return refuse (error, CL_OUT_OF_RESOURCES);

  LayerCommand command = layer_command_begin (queue, n_wait, wait);
  cl_int result;
  void *host = layer_next->clEnqueueMapBuffer (queue, buffer, blocking, flags,
      offset, size, command.n_wait, command.wait, event, &result);

  result = layer_command_end (&command, result, blocking, event);
  if (result != CL_SUCCESS)
    return refuse (error, result);
  layer_mapped (+1);
  if (error)
    *error = CL_SUCCESS;
  return host;
}

/* Like a release, this is clean-up, and is never made to fail. */
static cl_int CL_API_CALL
wrap_clEnqueueUnmapMemObject (
    cl_command_queue queue, cl_mem buffer, void *host, EVENTS)
{
  LayerCommand command = layer_command_begin (queue, n_wait, wait);
  cl_int result = layer_next->clEnqueueUnmapMemObject (
      queue, buffer, host, command.n_wait, command.wait, event);

  if (result == CL_SUCCESS)
    layer_mapped (-1);
  return layer_command_end (&command, result, CL_FALSE, event);
}

static cl_int CL_API_CALL
wrap_clFlush (cl_command_queue queue)
{
  /* An attempt is all that the caller owes. */
  layer_flushed (queue);
  if (layer_call_fails ("clFlush"))
    return CL_OUT_OF_RESOURCES;
  return layer_next->clFlush (queue);
}

static cl_int CL_API_CALL
wrap_clFinish (cl_command_queue queue)
{
  layer_flushed (queue);
  if (layer_call_fails ("clFinish") || layer_queue_failed (queue))
    return CL_OUT_OF_RESOURCES;
  return layer_next->clFinish (queue);
}

static cl_int CL_API_CALL
wrap_clWaitForEvents (cl_uint n, const cl_event *events)
{
  if (layer_call_fails ("clWaitForEvents"))
    return CL_OUT_OF_RESOURCES;
  for (cl_uint i = 0; i < n; i++) {
    if (layer_event_fails (events[i], TRUE))
      return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  return layer_next->clWaitForEvents (n, events);
}

static cl_int CL_API_CALL
wrap_clGetEventInfo (cl_event event, cl_event_info what, ANSWER)
{
  if (layer_call_fails ("clGetEventInfo"))
    return CL_OUT_OF_RESOURCES;

  cl_int result =
      layer_next->clGetEventInfo (event, what, size, value, size_out);

  if (result == CL_SUCCESS && value &&
      what == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      layer_event_fails (event, FALSE))
    *(cl_int *) value = CL_OUT_OF_RESOURCES;
  return result;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetLayerInfo (cl_layer_info what, ANSWER)
{
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

  if (what != CL_LAYER_API_VERSION || (value && size < sizeof (version)))
    return CL_INVALID_VALUE;
  if (value)
    memcpy (value, &version, sizeof (version));
  if (size_out)
    *size_out = sizeof (version);
  return CL_SUCCESS;
}

#define WRAP(name) .name = wrap_##name
#define WRAP_COUNTED(name) WRAP (clRetain##name), WRAP (clRelease##name)

CL_API_ENTRY cl_int CL_API_CALL
clInitLayer (cl_uint n_entries, const cl_icd_dispatch *next,
    cl_uint *n_entries_out, const cl_icd_dispatch **table_out)
{
  /* The loader fills the empty entries from the next table. */
  static const cl_icd_dispatch table = { WRAP (clGetPlatformIDs),
    WRAP (clGetPlatformInfo), WRAP (clGetDeviceIDs), WRAP (clGetDeviceInfo),
    WRAP (clBuildProgram), WRAP (clGetProgramBuildInfo),
    WRAP (clGetKernelWorkGroupInfo), WRAP (clSetKernelArg),
    WRAP (clCreateContext), WRAP (clCreateCommandQueue),
    WRAP (clCreateProgramWithSource), WRAP (clCreateKernel),
    WRAP (clCreateBuffer), WRAP (clCreateSubBuffer), WRAP (clCreateUserEvent),
    WRAP_COUNTED (Context), WRAP_COUNTED (CommandQueue), WRAP_COUNTED (Program),
    WRAP_COUNTED (Kernel), WRAP_COUNTED (MemObject), WRAP_COUNTED (Event),
    WRAP (clEnqueueReadBuffer), WRAP (clEnqueueWriteBuffer),
    WRAP (clEnqueueReadBufferRect), WRAP (clEnqueueWriteBufferRect),
    WRAP (clEnqueueCopyBuffer), WRAP (clEnqueueCopyBufferRect),
    WRAP (clEnqueueFillBuffer), WRAP (clEnqueueNDRangeKernel),
    WRAP (clEnqueueMarkerWithWaitList), WRAP (clEnqueueBarrierWithWaitList),
    WRAP (clEnqueueMapBuffer), WRAP (clEnqueueUnmapMemObject), WRAP (clFlush),
    WRAP (clFinish), WRAP (clWaitForEvents), WRAP (clGetEventInfo) };

  /* The loader gets here on the process's first OpenCL call. */
  if (g_getenv ("LAYER_ANNOUNCE"))
    g_printerr ("OpenCL was called\n");

  layer_next = next;
  *n_entries_out = MIN (n_entries, sizeof (table) / sizeof (gpointer));
  *table_out = &table;
  return CL_SUCCESS;
}
