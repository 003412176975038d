/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* soak [FRAMES [INSTANCES [WIDTH HEIGHT]]]
 *
 * Runs INSTANCES pipelines at once until each has checked every pixel of FRAMES
 * frames, and fails if memory grows after the first quarter. */

#include "layer/layer.h"
#include "line.h"

#include <stdio.h>
#include <unistd.h>

#define SAMPLES 20
#define MIB (1024.0 * 1024.0)

/* Pools fill up on demand, so at any time an instance may take a few frames
 * more; a leak takes something on every frame. */
#define SPARE_FRAMES 8
#define SPARE_OBJECTS 100
#define SPARE_HOST_MIB 4

static struct {
  gint frames, instances, width, height;
} wanted = { 100000, 8, 640, 360 };

typedef struct {
  gdouble host, buffers, gpu; /* MiB */
  gint objects;
} Usage;

static gdouble
resident_mib (void)
{
  g_autofree gchar *text = NULL;

  fail_unless (g_file_get_contents ("/proc/self/statm", &text, NULL, NULL));
  return g_ascii_strtod (strchr (text, ' '), NULL) * getpagesize () / MIB;
}

/* What the whole of the first NVIDIA GPU uses, or 0 if there is none. */
static gdouble
gpu_mib (void)
{
  g_autofree gchar *text = NULL;

  if (!g_spawn_command_line_sync (
          "nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits",
          &text, NULL, NULL, NULL))
    return 0;
  return g_ascii_strtod (text, NULL);
}

static Usage
measure (gint frames)
{
  LayerCounts counts = layer_get_counts ();
  Usage usage = { resident_mib (), counts.live_bytes / MIB, gpu_mib (), 0 };

  for (gint kind = 0; kind < LAYER_N_KINDS; kind++)
    usage.objects += counts.live[kind];
  g_print ("%10d %10.1f %12.1f %10d %12.0f\n", frames, usage.host,
      usage.buffers, usage.objects, usage.gpu);
  return usage;
}

/* Every other one brings its own memory instead of using the offered pool. */
static Line *
start_instance (gint index)
{
  Line *line = line_new (1,
      LINE_SOURCE " ! video/x-raw,format=NV12,width=%d,height=%d,"
                  "framerate=25/1 ! identity drop-allocation=%d ! %s ! "
                  "clstats ! fakesink name=check",
      wanted.width, wanted.height, index % 2, NUMBERED_SHIFT);

  line_set_state (line, GST_STATE_PLAYING);
  return line;
}

static void
run_until (GPtrArray *lines, gint frames)
{
  for (guint i = 0; i < lines->len; i++) {
    Line *line = lines->pdata[i];
    gint checked;

    while ((checked = g_atomic_int_get (&line->checked)) < frames) {
      for (guint j = 0; j < lines->len; j++)
        line_poll (lines->pdata[j], GST_MESSAGE_ERROR, 0);
      g_usleep (5000);
      if (g_atomic_int_get (&line->checked) == checked) {
        line_poll (line, GST_MESSAGE_ERROR, 0);
        WAIT_UNTIL (g_atomic_int_get (&line->checked) > checked);
      }
    }
  }
}

static void
expect_flat (const gchar *what, gdouble early, gdouble late, gdouble spare)
{
  fail_unless (
      late <= early + spare, "%s grew from %.1f to %.1f", what, early, late);
}

GST_START_TEST (memory_stays_flat)
{
  g_autoptr (GPtrArray) lines =
      g_ptr_array_new_with_free_func ((GDestroyNotify) line_free);
  gdouble spare = SPARE_FRAMES * 1.5 * wanted.width * wanted.height *
      wanted.instances / MIB;
  g_autofree gchar *device = NULL;
  Usage early = { 0 }, late = { 0 };

  for (gint i = 0; i < wanted.instances; i++)
    g_ptr_array_add (lines, start_instance (i));
  fail_unless (layer_is_loaded (), "the ICD loader ignores OPENCL_LAYERS");

  g_object_get (
      line_get (lines->pdata[0], "clstats0"), "device-name", &device, NULL);
  g_print ("%d instances of NV12 %dx%d on %s\n%10s %10s %12s %10s %12s\n",
      wanted.instances, wanted.width, wanted.height, device, "frames",
      "host MiB", "buffers MiB", "objects", "GPU MiB");

  for (gint sample = 1; sample <= SAMPLES; sample++) {
    gint frames = (gint64) wanted.frames * sample / SAMPLES;

    run_until (lines, frames);
    late = measure (frames);
    if (sample == SAMPLES / 4)
      early = late;
  }

  expect_flat ("host memory", early.host, late.host, spare + SPARE_HOST_MIB);
  expect_flat ("buffer memory", early.buffers, late.buffers, spare);
  if (early.gpu > 0)
    expect_flat ("GPU memory", early.gpu, late.gpu, spare);
  else
    g_print ("GPU memory is not checked: nvidia-smi gives no figure\n");
  expect_flat ("the number of OpenCL objects", early.objects, late.objects,
      SPARE_OBJECTS * wanted.instances);

  g_ptr_array_set_size (lines, 0);
  fail_unless_equals_int (measure (wanted.frames).objects, 0);
}
GST_END_TEST;

int
main (int argc, char **argv)
{
  gint *const arguments[] = { &wanted.frames, &wanted.instances, &wanted.width,
    &wanted.height };

  gst_check_init (&argc, &argv);
  for (gint i = 1; i < argc; i++) {
    guint64 value;

    if (i > (gint) G_N_ELEMENTS (arguments) ||
        !g_ascii_string_to_unsigned (argv[i], 10, 1, 10000000, &value, NULL)) {
      g_printerr ("usage: %s [FRAMES [INSTANCES [WIDTH HEIGHT]]]\n", argv[0]);
      return 2;
    }
    *arguments[i - 1] = value;
  }

  Suite *suite = suite_create ("soak");
  TCase *tcase = tcase_create ("soak");

  layer_install ();
  suite_add_tcase (suite, tcase);
  /* It may run for days; a stall fails it by itself. */
  tcase_set_timeout (tcase, 0);
  tcase_add_test (tcase, memory_stays_flat);
  return gst_check_run_suite (suite, "soak", __FILE__);
}
