/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lists the OpenCL devices as the elements see them, and tries each. */

#include "ops/convolve/gstclconvmethods.h"
#include "ops/gstclconvconvolver.h"
#include "ops/stats/gstclconvmoments.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

/* Odd, and several tiles each way. */
#define WIDTH 301
#define HEIGHT 77
#define MIB (1024 * 1024)

typedef struct {
  guint8 in[HEIGHT][WIDTH], out[HEIGHT][WIDTH];
  GstClconvMoments moments[4];
  guint8 *partials;
} Trial;

static void
clear_trial (gpointer trial)
{
  g_free (((Trial *) trial)->partials);
}

static void
release_trial (gpointer trial)
{
  g_rc_box_release_full (trial, clear_trial);
}

/* Fills in @trial's output, a 3x3 box blur, and the output's moments. */
static void
run (GstClconvDevice *device, cl_command_queue queue, Trial *trial,
    GError **error)
{
  g_autoptr (GstClconvKernels) kernels = gst_clconv_kernels_new (device);
  GstClconvFilter filter = GST_CLCONV_FILTER_INIT;
  GstClconvScratch memory[3] = { 0 };
  GstClconvImage src, dst;
  GstClconvLayout layout;
  GstClconvBatch batch;

  filter.kind = GST_CLCONV_FILTER_BOX;
  filter.border = GST_CLCONV_BORDER_WRAP;
  gst_clconv_layout_init_grey (&layout, WIDTH, HEIGHT, 8);

  g_autoptr (GstClconvConvolver) convolver =
      gst_clconv_convolver_new (kernels, &layout);
  gsize size = gst_clconv_moments_get_size (device, &layout);

  trial->partials = g_malloc0 (size);
  gst_clconv_batch_init (&batch, device, queue);
  gst_clconv_layout_reserve (&layout, &batch, &memory[0], &src);
  gst_clconv_layout_reserve (&layout, &batch, &memory[1], &dst);
  gst_clconv_batch_reserve (&batch, &memory[2], size);

  gst_clconv_convolver_prepare (
      convolver, &batch, &filter, GST_CLCONV_SCAN_PROGRESSIVE);
  gst_clconv_batch_write (&batch, src.planes[0].mem,
      gst_clconv_view_rows (src.planes), trial->in, WIDTH, WIDTH, HEIGHT);
  gst_clconv_convolver_enqueue (convolver, &batch, &filter,
      GST_CLCONV_SCAN_PROGRESSIVE, &src, &dst, NULL, 0);
  gst_clconv_moments_enqueue (kernels, &batch, &layout, &dst, memory[2].mem);
  gst_clconv_batch_read (&batch, dst.planes[0].mem,
      gst_clconv_view_rows (dst.planes), trial->out, WIDTH, WIDTH, HEIGHT);
  gst_clconv_batch_read (
      &batch, memory[2].mem, (GstClconvRows){ 0 }, trial->partials, 0, size, 1);

  if (gst_clconv_batch_wait (&batch, device->timeout))
    gst_clconv_moments_finish (
        device, &layout, (gconstpointer) trial->partials, trial->moments);
  else
    g_propagate_error (error, g_steal_pointer (&batch.error));

  gst_clconv_batch_hold (&batch, g_rc_box_acquire (trial), release_trial);
  gst_clconv_batch_clear (&batch);
  for (guint i = 0; i < G_N_ELEMENTS (memory); i++)
    gst_clconv_scratch_clear (&memory[i]);
}

static void
verify (const Trial *trial, GError **error)
{
  gint wrong = 0;
  gdouble total = 0;

  for (gint y = 0; y < HEIGHT; y++) {
    for (gint x = 0; x < WIDTH; x++) {
      gint sum = 0;

      for (gint i = 0; i < 9; i++)
        sum += trial->in[(y + i / 3 - 1 + HEIGHT) % HEIGHT]
                        [(x + i % 3 - 1 + WIDTH) % WIDTH];
      wrong += fabs (trial->out[y][x] - sum / 9.0) > 0.6;
      total += trial->out[y][x];
    }
  }

  if (wrong)
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_DEVICE,
        "%d of %d blurred pixels are wrong", wrong, WIDTH * HEIGHT);
  else if (fabs (trial->moments[0].mean - total / (WIDTH * HEIGHT)) > 1e-9)
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_DEVICE,
        "the statistics are wrong");
}

static void
self_check (guint index, GError **error)
{
  g_autofree gchar *selector = g_strdup_printf ("%u", index);
  g_autoptr (GstClconvDevice) device =
      gst_clconv_methods_open_device (selector, error);
  cl_command_queue queue =
      device ? gst_clconv_device_new_queue (device, FALSE, error) : NULL;

  if (!queue)
    return;
  g_print ("   %s kernels; frames are %s\n",
      gst_clconv_family_names[device->family],
      device->zero_copy ? "filtered in host memory" : "copied to the device");

  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Trial *trial = g_rc_box_new0 (Trial);

  for (gint i = 0; i < WIDTH * HEIGHT; i++)
    trial->in[i / WIDTH][i % WIDTH] = g_rand_int (random);
  run (device, queue, trial, error);
  if (!*error)
    verify (trial, error);
  release_trial (trial);
  clReleaseCommandQueue (queue);
}

static void
describe (guint index, const GstClconvDeviceInfo *info, gboolean picked)
{
  g_print ("%u: %s%s\n", index, info->name, picked ? "  [auto]" : "");
  g_print ("   %s on %s, %u compute units, %u MiB\n",
      info->is_gpu       ? "GPU"
          : info->is_cpu ? "CPU"
                         : "accelerator",
      info->platform, info->compute_units, (guint) (info->global_memory / MIB));
}

static gboolean
report (gboolean list_only, GError **error)
{
  g_autoptr (GArray) devices = gst_clconv_device_list (error);

  if (!devices)
    return FALSE;

  const GstClconvDeviceInfo *picked =
      gst_clconv_device_list_select (devices, "auto", error);
  gboolean all_work = TRUE;

  for (guint i = 0; i < devices->len; i++) {
    const GstClconvDeviceInfo *info =
        &g_array_index (devices, GstClconvDeviceInfo, i);
    g_autoptr (GError) failure = NULL;

    describe (i, info, info == picked);
    if (list_only)
      continue;
    self_check (i, &failure);
    g_print ("   self-check %s%s\n", failure ? "FAILED: " : "passed",
        failure ? failure->message : "");
    all_work &= failure == NULL;
  }

  /* With none picked, the error has the diagnosis. */
  if (!picked)
    return FALSE;

  const gchar *selector = gst_clconv_device_list_resolve ("auto");
  g_autofree gchar *diagnosis = gst_clconv_device_list_diagnose (devices);

  if (!g_str_equal (selector, "auto"))
    g_print ("\nGST_CLCONV_DEVICE makes auto mean \"%s\".\n", selector);
  if (diagnosis)
    g_print ("\n%s\n", diagnosis);
  return all_work;
}

int
main (int argc, char **argv)
{
  gboolean list_only = FALSE;
  const GOptionEntry entries[] = {
    { "list", 'l', 0, G_OPTION_ARG_NONE, &list_only, "Skip the self-checks",
        NULL },
    { 0 },
  };
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;

  setlocale (LC_ALL, "");
  g_option_context_set_summary (options,
      "Lists the OpenCL devices by the numbers that the device property of\n"
      "clconvolve and clstats takes, and checks a blur on each.");
  g_option_context_add_main_entries (options, entries, NULL);
  if (!g_option_context_parse (options, &argc, &argv, &error) || argc > 1) {
    g_printerr ("%s\n", error ? error->message : "No argument is expected");
    return 2;
  }

  gboolean good = report (list_only, &error);

  if (error)
    g_printerr ("%s\n", error->message);
  return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
