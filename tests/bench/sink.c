/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sink.h"

#include <math.h>
#include <string.h>

#include "check.h"

#define SAMPLES 64
#define MAX_PENDING 256 /* frames between source and sink */

/* With more products to a sample than these, only the first picture is checked
 * in full, and then none. */
#define MAX_CHEAP_PRODUCTS 32
#define MAX_PRODUCTS 256

struct BenchSink {
  GstElement *element;
  BenchExpectation expected;

  /* The sink's streaming thread. */
  gboolean sampled[BENCH_PICTURES];
  guint8 samples[BENCH_PICTURES][SAMPLES];
  GArray *latencies;

  GMutex lock;
  BenchProgress progress;
  gdouble departures[MAX_PENDING];
};

/* An output that the reference has passed. Most pipelines share a workload,
 * and comparing bytes is far quicker than filtering again. */
typedef struct {
  gint n_components; /* 0 until the moments are needed */
  gchar names[GST_VIDEO_MAX_COMPONENTS];
  RefMoments moments[GST_VIDEO_MAX_COMPONENTS];
  guint8 data[];
} Passed;

static GMutex passed_lock;
static GHashTable *passed_outputs;

static gboolean
check_pixels (const BenchExpectation *expected, gint picture,
    const guint8 *data, GError **error)
{
  const BenchWorkload *workload = expected->workload;
  gint products = workload->size *
      (bench_workload_is_separable (workload) ? 2 : workload->size);
  BenchCheck check = {
    .picture = picture,
    .passes = expected->passes,
    .all_rows = products <= (picture == 0 ? MAX_PRODUCTS : MAX_CHEAP_PRODUCTS),
    /* Each earlier pass may round a near tie the other way. */
    .bound = BENCH_BOUND + MAX (expected->passes - 1, 0),
  };

  return bench_check_pixels (workload, check, data, error);
}

/* Under passed_lock. */
static Passed *
pass_pixels (const BenchExpectation *expected, gint picture, const guint8 *data,
    GError **error)
{
  const GstVideoInfo *info = &expected->workload->info;
  g_autofree gchar *filter = bench_workload_properties (expected->workload);
  g_autofree gchar *key = g_strdup_printf ("%s %dx%d %d %d %d %s",
      GST_VIDEO_INFO_NAME (info), info->width, info->height,
      expected->workload->flat, picture, expected->passes, filter);

  if (!passed_outputs) {
    passed_outputs =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  }

  Passed *passed = g_hash_table_lookup (passed_outputs, key);

  if (passed && memcmp (passed->data, data, info->size) == 0)
    return passed;
  if (!check_pixels (expected, picture, data, error))
    return NULL;
  passed = g_malloc0 (sizeof (Passed) + info->size);
  memcpy (passed->data, data, info->size);
  g_hash_table_insert (passed_outputs, g_steal_pointer (&key), passed);
  return passed;
}

static void
find_moments (const BenchWorkload *workload, Passed *passed)
{
  g_autoptr (RefPicture) picture = bench_read_frame (workload, passed->data);

  passed->n_components = picture->n_components;
  for (gint c = 0; c < picture->n_components; c++) {
    passed->names[c] = picture->components[c].name;
    passed->moments[c] = ref_moments (picture->components[c].plane);
  }
}

static gboolean
has_value (const GstStructure *stats, gchar component, const gchar *name,
    gdouble expected)
{
  g_autofree gchar *field = g_strdup_printf ("%c-%s", component, name);
  gdouble actual = NAN;
  guint whole;

  if (gst_structure_get_uint (stats, field, &whole))
    actual = whole;
  else
    gst_structure_get_double (stats, field, &actual);
  return fabs (actual - expected) <= 1e-9 * (1 + expected);
}

static gboolean
check_stats (const Passed *passed, GstBuffer *buffer, GError **error)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, "GstClconvStatsMeta");

  if (!meta)
    return bench_fail (error, "a frame has no statistics");

  const GstStructure *stats = gst_custom_meta_get_structure (meta);

  for (gint c = 0; c < passed->n_components; c++) {
    const RefMoments *moments = &passed->moments[c];
    gchar name = passed->names[c];

    if (!has_value (stats, name, "min", moments->min) ||
        !has_value (stats, name, "max", moments->max) ||
        !has_value (stats, name, "mean", moments->mean) ||
        !has_value (stats, name, "variance", moments->variance))
      return bench_fail (error, "wrong statistics for %c", name);
  }
  return TRUE;
}

static gboolean
check_in_full (const BenchExpectation *expected, GstBuffer *buffer,
    const guint8 *data, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&passed_lock);
  Passed *passed =
      pass_pixels (expected, GST_BUFFER_OFFSET (buffer), data, error);

  if (!passed || !expected->stats)
    return passed != NULL;
  if (passed->n_components == 0)
    find_moments (expected->workload, passed);
  return check_stats (passed, buffer, error);
}

static gboolean
check_samples (
    BenchSink *sink, gint picture, const guint8 *data, GError **error)
{
  gsize last = sink->expected.workload->info.size - 1;
  guint8 samples[SAMPLES];

  for (gsize i = 0; i < SAMPLES; i++)
    samples[i] = data[last * i / (SAMPLES - 1)];
  if (!sink->sampled[picture]) {
    memcpy (sink->samples[picture], samples, SAMPLES);
    sink->sampled[picture] = TRUE;
  }
  if (memcmp (sink->samples[picture], samples, SAMPLES) != 0)
    return bench_fail (error, "one picture gave two different outputs");
  return TRUE;
}

static gboolean
check_frame (BenchSink *sink, GstBuffer *buffer, gboolean full, GError **error)
{
  guint64 picture = GST_BUFFER_OFFSET (buffer);
  GstMapInfo map;

  if (picture >= BENCH_PICTURES ||
      GST_BUFFER_OFFSET_END (buffer) != sink->progress.frames)
    return bench_fail (error, "a frame is missing or out of order");
  if (gst_buffer_get_size (buffer) < sink->expected.workload->info.size ||
      !gst_buffer_map (buffer, &map, GST_MAP_READ))
    return bench_fail (error, "cannot map a whole frame");

  gboolean right = check_samples (sink, picture, map.data, error) &&
      (!full || sink->expected.passes < 0 ||
          check_in_full (&sink->expected, buffer, map.data, error));

  gst_buffer_unmap (buffer, &map);
  return right;
}

static GstPadProbeReturn
on_arrival (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  BenchSink *sink = data;
  BenchProgress *progress = &sink->progress;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  gboolean full = GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_MARKER);
  g_autoptr (GError) error = NULL;

  if (!check_frame (sink, buffer, full, &error)) {
    gst_element_post_message (sink->element,
        gst_message_new_error (GST_OBJECT (sink->element), error, NULL));
    return GST_PAD_PROBE_REMOVE;
  }

  g_mutex_lock (&sink->lock);
  progress->last_time = bench_seconds ();
  if (progress->frames == 0)
    progress->first_time = progress->last_time;
  if (sink->latencies && !full) {
    gdouble ms = 1e3 *
        (progress->last_time -
            sink->departures[progress->frames % MAX_PENDING]);

    g_array_append_val (sink->latencies, ms);
  }
  progress->frames++;
  progress->checked += full;
  g_mutex_unlock (&sink->lock);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_departure (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  BenchSink *sink = data;
  guint64 frame = GST_BUFFER_OFFSET_END (GST_PAD_PROBE_INFO_BUFFER (info));

  g_mutex_lock (&sink->lock);
  sink->departures[frame % MAX_PENDING] = bench_seconds ();
  g_mutex_unlock (&sink->lock);
  return GST_PAD_PROBE_OK;
}

static void
add_probe (BenchSink *sink, GstElement *element, const gchar *pad_name,
    GstPadProbeCallback callback)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, callback, sink, NULL);
}

BenchSink *
bench_sink_new (GstElement *element, BenchExpectation expected)
{
  BenchSink *sink = g_new0 (BenchSink, 1);

  sink->element = element;
  sink->expected = expected;
  g_mutex_init (&sink->lock);
  add_probe (sink, element, "sink", on_arrival);
  return sink;
}

void
bench_sink_free (BenchSink *sink)
{
  g_clear_pointer (&sink->latencies, g_array_unref);
  g_mutex_clear (&sink->lock);
  g_free (sink);
}

BenchProgress
bench_sink_get_progress (BenchSink *sink)
{
  g_mutex_lock (&sink->lock);

  BenchProgress progress = sink->progress;

  g_mutex_unlock (&sink->lock);
  return progress;
}

void
bench_sink_time_from (BenchSink *sink, GstElement *source)
{
  sink->latencies = g_array_new (FALSE, FALSE, sizeof (gdouble));
  add_probe (sink, source, "src", on_departure);
}

GArray *
bench_sink_get_latencies (BenchSink *sink)
{
  return sink->latencies;
}
