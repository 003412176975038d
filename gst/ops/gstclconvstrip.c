/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enqueues kernels/strip.cl. */

#include "ops/gstclconvtask.h"

#define MAX_STRIP_WIDTH 1024

/* Bytes of ring that stay in a core's cache. */
#define RING_TARGET (256 * 1024)

/* Strips for each core, so that none idles for long at the end. */
#define STRIPS_PER_UNIT 4

static void
launch_slice (GstClconvTask *task, const GstClconvKernel *kernel)
{
  GstClconvParams *params = &task->params;
  gint units = task->batch->device->info.compute_units;
  gint across =
      GST_CLCONV_DIV_UP (params->x1 - params->x0, params->strip_width);
  gint rows = params->y1 - params->y0;

  /* Every strip reads the rows above and below it again. */
  gint down = CLAMP (rows / (4 * params->taps_y), 1,
      GST_CLCONV_DIV_UP (STRIPS_PER_UNIT * units, across));
  gint workers = MIN (across * down, STRIPS_PER_UNIT * units);

  params->strip_rows =
      GST_CLCONV_ROUND_UP (GST_CLCONV_DIV_UP (rows, down), STRIP_ROWS);
  gst_clconv_batch_reserve (task->batch, task->scratch,
      sizeof (gfloat) * params->strip_scratch * workers);
  gst_clconv_task_launch (task, kernel, (GstClconvSize){ .x = workers }, 1);
}

void
gst_clconv_strip_enqueue (GstClconvTask *task)
{
  GstClconvParams *params = &task->params;
  const GstClconvKernel *kernel =
      gst_clconv_task_get_general (task, "strip.cl", "strips");

  gst_clconv_task_fit_taps (task);
  gst_clconv_task_send_taps (task);

  gint margin = GST_CLCONV_ROUND_UP (
      params->anchor_x * gst_clconv_pass_max_step (task->pass), 16);
  gint ring_rows = params->taps_y + STRIP_ROWS - 1;
  gint samples = params->x1 - params->x0, bottom = params->y1;
  gint widest = CLAMP (RING_TARGET / (gint) sizeof (gfloat) / ring_rows,
      2 * STRIP_STEP, MAX_STRIP_WIDTH);
  gint across = GST_CLCONV_DIV_UP (samples, widest);
  gint width =
      GST_CLCONV_ROUND_UP (GST_CLCONV_DIV_UP (samples, across), STRIP_STEP);

  params->strip_width = width;
  params->scratch_x = -margin;
  /* An odd number of cache lines, so that rows fall in different sets. */
  params->scratch_pitch = (width + (params->separable ? 0 : 2 * margin)) | 16;
  params->strip_scratch =
      2 * (width + 2 * margin) + ring_rows * params->scratch_pitch;

  gint slice = gst_clconv_task_get_slice (task, 0);

  for (; params->y0 < bottom; params->y0 = params->y1) {
    params->y1 = MIN (params->y0 + slice, bottom);
    launch_slice (task, kernel);
  }
}
