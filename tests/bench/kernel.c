/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The convolution that clconvolve runs, without the element or any transfer.
 *
 *   family=NAME       as GST_CLCONV_KERNELS; the job is skipped if a method
 *                     that it forces cannot take the filter
 *   isolate=true      weight by a coverage, which is whole
 *   build-only=true   build the programs and measure nothing
 */

#include <string.h>

#include "check.h"
#include "device.h"
#include "memory/gstclconvformat.h"
#include "ops/gstclconvconvolver.h"

typedef struct {
  const BenchWorkload *workload;
  const BenchRig *rig;
  GstClconvLayout layout;
  GstClconvFilter filter;
  GstClconvConvolver *convolver;
  GstClconvCoverage coverage; /* has no mem unless the job isolates */
} Subject;

static GstClconvBorder
parse_border (const gchar *name)
{
  static const gchar *const names[] = {
    [GST_CLCONV_BORDER_MIRROR] = "mirror",
    [GST_CLCONV_BORDER_REFLECT] = "reflect",
    [GST_CLCONV_BORDER_REPLICATE] = "replicate",
    [GST_CLCONV_BORDER_WRAP] = "wrap",
    [GST_CLCONV_BORDER_BLACK] = "black",
  };
  guint border = G_N_ELEMENTS (names) - 1;

  while (border > 0 && !g_str_equal (name, names[border]))
    border--;
  return border;
}

/* @matrix holds the taps of a full kernel. */
static GstClconvFilter
describe_filter (const BenchWorkload *workload, GstClconvMatrix *matrix)
{
  static const GstClconvFilterKind kinds[] = {
    [BENCH_FILTER_GAUSSIAN] = GST_CLCONV_FILTER_GAUSSIAN,
    [BENCH_FILTER_SHARPEN] = GST_CLCONV_FILTER_SHARPEN,
    [BENCH_FILTER_BOX] = GST_CLCONV_FILTER_BOX,
    [BENCH_FILTER_FULL] = GST_CLCONV_FILTER_CUSTOM,
    [BENCH_FILTER_DISC] = GST_CLCONV_FILTER_DISC,
    [BENCH_FILTER_MOTION] = GST_CLCONV_FILTER_MOTION,
    [BENCH_FILTER_PIXELATE] = GST_CLCONV_FILTER_PIXELATE,
    [BENCH_FILTER_FILL] = GST_CLCONV_FILTER_FILL,
  };
  GstClconvFilter filter = GST_CLCONV_FILTER_INIT;
  gint radius = workload->size / 2;

  filter.kind = kinds[workload->filter];
  filter.border = parse_border (workload->border);
  filter.sigma = MIN (workload->sigma, GST_CLCONV_MAX_SIGMA);
  filter.radius = radius;
  filter.angle = workload->angle;
  filter.cell_size = workload->size;
  filter.matrix = matrix;
  return filter;
}

static void
transfer (const Subject *subject, GstClconvBatch *batch, cl_mem mem,
    guint8 *frame, gboolean upload)
{
  const GstVideoInfo *info = &subject->workload->info;
  const GstClconvLayout *layout = &subject->layout;
  GstClconvImage image;

  gst_clconv_layout_place (layout, mem, &image);
  for (gint p = 0; p < layout->n_planes; p++) {
    GstClconvRows rows = gst_clconv_view_rows (&image.planes[p]);
    gsize width = gst_clconv_layout_row_bytes (layout, p);

    if (upload) {
      gst_clconv_batch_write (batch, mem, rows, frame + info->offset[p],
          info->stride[p], width, layout->planes[p].rows);
    } else {
      gst_clconv_batch_read (batch, mem, rows, frame + info->offset[p],
          info->stride[p], width, layout->planes[p].rows);
    }
  }
}

/* The output that is checked starts as another picture. */
static void
load_pictures (const Subject *subject, GstClconvBatch *batch, gsize size)
{
  const BenchRig *rig = subject->rig;
  guint8 *const *pictures = subject->workload->pictures;
  GstClconvRows all = { 0, size };

  for (gint i = 0; i < BENCH_BUFFERS; i++) {
    if (i < BENCH_PICTURES) {
      transfer (subject, batch, rig->in[i], pictures[i], TRUE);
    } else {
      gst_clconv_batch_copy (
          batch, rig->in[i % BENCH_PICTURES], all, rig->in[i], all, size, 1);
    }
  }
  for (gint i = 0; i < BENCH_BUFFERS; i++)
    gst_clconv_batch_copy (batch, rig->in[1], all, rig->out[i], all, size, 1);
}

static void
cover_all (Subject *subject, GstClconvBatch *batch, GstClconvScratch *scratch)
{
  guint pitch =
      GST_CLCONV_ROUND_UP (2 * subject->layout.width, GST_CLCONV_ALIGNMENT);
  gsize size = (gsize) pitch * subject->layout.height;
  g_autoptr (GBytes) bytes =
      g_bytes_new_take (memset (g_malloc (size), 0xff, size), size);
  GstClconvView view = { gst_clconv_batch_reserve (batch, scratch, size), 0,
    pitch };

  gst_clconv_batch_write_bytes (batch, view.mem, bytes);
  subject->coverage = (GstClconvCoverage){ view, view };
}

static void
enqueue (gpointer data, GstClconvBatch *batch, gint buffer)
{
  Subject *subject = data;
  GstClconvImage in, out;

  gst_clconv_layout_place (&subject->layout, subject->rig->in[buffer], &in);
  gst_clconv_layout_place (&subject->layout, subject->rig->out[buffer], &out);
  gst_clconv_convolver_enqueue_isolated (subject->convolver, batch,
      &subject->filter, GST_CLCONV_SCAN_PROGRESSIVE, &in,
      subject->coverage.pixels.mem ? &subject->coverage : NULL, &out, NULL, 0);
}

static gboolean
measure (Subject *subject, gsize size, GstStructure *result, GError **error)
{
  const BenchRig *rig = subject->rig;
  g_autofree guint8 *output = bench_workload_new_frames (subject->workload, 1);
  GstClconvBatch batch;

  gst_clconv_batch_init (&batch, rig->device, rig->queue);
  load_pictures (subject, &batch, size);
  if (!bench_batch_finish (&batch, error) ||
      !bench_rig_time (rig, subject->workload, enqueue, subject, result, error))
    return FALSE;

  gst_clconv_batch_init (&batch, rig->device, rig->queue);
  transfer (subject, &batch, rig->out[0], output, FALSE);
  return bench_batch_finish (&batch, error) &&
      bench_check_some_rows (subject->workload, BENCH_BOUND, output, error);
}

/* Of every plane, without repeats. The caller frees the text. */
static gchar *
name_methods (const Subject *subject)
{
  GString *names = g_string_new (NULL);
  const gchar *last = NULL;

  for (gint p = 0; p < subject->layout.n_planes; p++) {
    const gchar *name = gst_clconv_convolver_get_method (subject->convolver, p);

    if (g_strcmp0 (name, last) != 0 && !g_str_equal (name, "copy"))
      g_string_append_printf (names, "%s%s", names->len ? "+" : "", name);
    last = name;
  }
  return g_string_free (names, FALSE);
}

static gboolean
report_methods (const Subject *subject, GstStructure *result, GError **error)
{
  const gchar *forced = subject->rig->device->method;
  g_autofree gchar *names = name_methods (subject);

  gst_structure_set (result, "method", G_TYPE_STRING, names, NULL);
  return !forced || strstr (names, forced) ||
      bench_skip (error, "%s is unable", forced);
}

gboolean
bench_job_kernel (const GstStructure *job, GstStructure *result, GError **error)
{
  g_autoptr (BenchWorkload) workload = bench_workload_new (job, error);
  g_auto (BenchRig) rig = { 0 };
  Subject subject = { .workload = workload, .rig = &rig };

  if (!workload ||
      !gst_clconv_format_get_layout (&workload->info, &subject.layout, error))
    return FALSE;

  gsize size = bench_job_flag (job, "build-only")
      ? 0
      : gst_clconv_layout_place (&subject.layout, NULL, NULL);

  if (!bench_rig_init (
          &rig, bench_job_string (job, "family", NULL), size, error))
    return FALSE;

  g_autoptr (GstClconvMatrix) matrix = workload->filter == BENCH_FILTER_FULL
      ? gst_clconv_matrix_new_from (
            workload->size, workload->size, workload->taps->values)
      : NULL;
  g_autoptr (GstClconvKernels) kernels = gst_clconv_kernels_new (rig.device);
  g_autoptr (GstClconvConvolver) convolver =
      gst_clconv_convolver_new (kernels, &subject.layout);
  g_auto (GstClconvScratch) shares = { 0 };
  gdouble start = bench_seconds ();
  GstClconvBatch batch;

  subject.filter = describe_filter (workload, matrix);
  subject.convolver = convolver;
  gst_clconv_batch_init (&batch, rig.device, rig.queue);
  if (bench_job_flag (job, "isolate")) {
    cover_all (&subject, &batch, &shares);
    gst_clconv_convolver_prepare_isolated (
        convolver, &batch, &subject.filter, GST_CLCONV_SCAN_PROGRESSIVE);
  } else {
    gst_clconv_convolver_prepare (
        convolver, &batch, &subject.filter, GST_CLCONV_SCAN_PROGRESSIVE);
  }
  if (!bench_batch_finish (&batch, error))
    return FALSE;
  bench_result_set (result, "build-seconds", bench_seconds () - start);
  if (!report_methods (&subject, result, error))
    return FALSE;

  /* Again, in case a whole frame was too much for the method. */
  return size == 0 ||
      (measure (&subject, size, result, error) &&
          report_methods (&subject, result, error));
}
