/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clconvolve
 * @title: clconvolve
 * @see_also: clmask, clstats, gaussianblur
 *
 * Blurs, sharpens, finds edges or applies any convolution kernel on an OpenCL
 * device, and measures each frame.
 *
 * It can keep to the inside or the outside of boxes and masks. Boxes are fixed
 * or come from #GstVideoRegionOfInterestMeta and GstAnalytics detections, and
 * masks from #clmask and GstAnalytics segmentation. Properties may change while
 * playing, and each frame sees whole g_object_set() calls.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 videotestsrc ! clconvolve sigma=4 ! videoconvert \
 *     ! autovideosink
 * ]|
 * This blurs the whole picture.
 * |[
 * gst-launch-1.0 videotestsrc ! clconvolve kernel="0 -1 0; -1 5 -1; 0 -1 0" \
 *     region=inside rectangles=40,30,100,60 ! videoconvert ! autovideosink
 * ]|
 * This sharpens one box, with a kernel of your own.
 *
 * Since: 0.1
 */

#include "elements/convolve/gstclconvolve.h"

#include "elements/convolve/gstclconvcontrols.h"
#include "elements/convolve/gstclconvdelay.h"
#include "elements/convolve/gstclconvmasks.h"
#include "elements/convolve/gstclconvroiwatch.h"
#include "elements/convolve/gstclconvwarnings.h"
#include "base/gstclconvstatsmeta.h"
#include "ops/regions/gstclconvregions.h"

GST_DEBUG_CATEGORY (gst_clconvolve_debug);
#define GST_CAT_DEFAULT gst_clconvolve_debug

/* What finish needs to know of a frame's settings. */
typedef struct {
  GstClconvStatsSource stats;
  gboolean post_messages;
  gboolean changes_pixels;
  gboolean has_regions;
  guint roi_count;
  gdouble roi_coverage;
} Payload;

struct _GstClconvolve {
  GstClconvBase parent;
  GstClconvControls controls;
  GstClconvDelay *delay;

  /* For the streaming thread. */
  GstClconvSettings settings; /* of the current frame */
  GstClconvConvolver *convolver;
  GstClconvRegions *regions;
  GstClconvRoiTracker *tracker;
  GstClconvRoiWatch watch;
  guint logged_rois; /* their number, plus 1 */
};

G_DEFINE_TYPE (GstClconvolve, gst_clconvolve, GST_TYPE_CLCONV_BASE)
GST_ELEMENT_REGISTER_DEFINE (
    clconvolve, "clconvolve", GST_RANK_NONE, GST_TYPE_CLCONVOLVE)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_clconvolve_parent_class)

/* @flags are a buffer's. */
static GstClconvRowOrder
find_row_order (const GstVideoInfo *info, guint flags)
{
  GstVideoInterlaceMode mode = GST_VIDEO_INFO_INTERLACE_MODE (info);

  if (mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return flags & GST_VIDEO_BUFFER_FLAG_TFF ? GST_CLCONV_ROWS_TOP_FIELD
                                             : GST_CLCONV_ROWS_BOTTOM_FIELD;
  if (mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
      (mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
          flags & GST_VIDEO_BUFFER_FLAG_INTERLACED))
    return GST_CLCONV_ROWS_INTERLEAVED;
  return GST_CLCONV_ROWS_PROGRESSIVE;
}

static GstClconvScan
find_scan (const GstClconvSettings *settings, GstClconvRowOrder order)
{
  if (!settings->per_field || order == GST_CLCONV_ROWS_PROGRESSIVE)
    return GST_CLCONV_SCAN_PROGRESSIVE;
  return order == GST_CLCONV_ROWS_INTERLEAVED ? GST_CLCONV_SCAN_INTERLEAVED
                                              : GST_CLCONV_SCAN_FIELD;
}

static void
free_ops (GstClconvolve *self)
{
  g_clear_pointer (&self->regions, gst_clconv_regions_free);
  g_clear_pointer (&self->convolver, gst_clconv_convolver_free);
}

static void
gst_clconvolve_configure (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvBatch *batch)
{
  GstClconvolve *self = GST_CLCONVOLVE (base);
  GstClconvSettings *settings = &self->settings;
  GstClconvFilter filter;

  free_ops (self);
  self->convolver = gst_clconv_convolver_new (stream->kernels, &stream->layout);
  self->regions = gst_clconv_regions_new (
      stream->kernels, self->convolver, &stream->layout);
  gst_clconv_roi_tracker_set_size (
      self->tracker, stream->info.width, stream->info.height);

  gst_clconv_controls_sample (&self->controls, GST_CLOCK_TIME_NONE, settings);
  if (!gst_clconv_settings_get_filter (settings, &filter, &batch->error))
    return;

  GstClconvScan plain = find_scan (settings, find_row_order (&stream->info, 0));
  GstClconvScan flagged = find_scan (settings,
      find_row_order (&stream->info, GST_VIDEO_BUFFER_FLAG_INTERLACED));

  gst_clconv_convolver_prepare (self->convolver, batch, &filter, plain);
  if (flagged != plain)
    gst_clconv_convolver_prepare (self->convolver, batch, &filter, flagged);
  if (settings->region != GST_CLCONV_REGION_FRAME)
    gst_clconv_regions_prepare (self->regions, batch);
  if (settings->region != GST_CLCONV_REGION_FRAME && settings->roi_isolate)
    gst_clconv_convolver_prepare_isolated (
        self->convolver, batch, &filter, plain);
  gst_clconv_moments_prepare (stream->kernels, batch, &stream->layout);
}

/* A frame keeps the settings that it arrived under: a box that is taken away
 * while the frame is held was still meant for it. */
static gpointer
frame_arrives (GstObject *element, GstBuffer *frame, GstClockTime stream_time)
{
  GstClconvolve *self = GST_CLCONVOLVE (element);
  GstClconvSettings *settings = g_new0 (GstClconvSettings, 1);

  gst_clconv_controls_sample (&self->controls, stream_time, settings);

  /* Here, since a frame that QoS drops may carry ROIs for others. */
  gst_clconv_roi_tracker_add_frame (self->tracker, frame);
  return settings;
}

static void
frame_leaves (GstObject *element, gconstpointer settings)
{
  GstClconvolve *self = GST_CLCONVOLVE (element);

  gst_clconv_settings_assign (&self->settings, settings);
  gst_clconv_roi_tracker_advance (self->tracker, &self->settings.rois);
}

static void
free_settings (gpointer settings)
{
  gst_clconv_settings_clear (settings);
  g_free (settings);
}

static const GstClconvDelayFuncs delay_funcs = { frame_arrives, frame_leaves,
  free_settings };

static void
log_rois (GstClconvolve *self, const GArray *rois)
{
  if (self->logged_rois != rois->len + 1)
    GST_DEBUG_OBJECT (self, "ROIs in use: %u", rois->len);
  self->logged_rois = rois->len + 1;

  for (guint i = 0; i < rois->len; i++) {
    const GstClconvRect *rect = &g_array_index (rois, GstClconvRoi, i).rect;

    GST_LOG_OBJECT (self, "ROI %d,%d,%d,%d", rect->x0, rect->y0,
        rect->x1 - rect->x0, rect->y1 - rect->y0);
  }
}

static void
enqueue_whole (GstClconvolve *self, GstClconvJob *job,
    const GstClconvFilter *filter, GstClconvRowOrder order)
{
  Payload *payload = job->payload;

  gst_clconv_convolver_enqueue (self->convolver, &job->batch, filter,
      find_scan (&self->settings, order), &job->src, &job->dst, NULL, 0);
  payload->changes_pixels = !gst_clconv_convolver_only_copied (self->convolver);
}

static void
enqueue_regions (GstClconvolve *self, const GstClconvStream *stream,
    GstClconvJob *job, const GstClconvFilter *filter, GstClconvRowOrder order)
{
  const GstClconvSettings *settings = &self->settings;
  const GstClconvParsed *types = settings->strings[GST_CLCONV_STRING_ROI_TYPES];
  g_auto (GstClconvRoiList) list =
      gst_clconv_roi_tracker_get_rois (self->tracker, &settings->rois,
          settings->strings[GST_CLCONV_STRING_RECTANGLES]->list, types->list);
  g_auto (GstClconvMasks) masks = { 0 };
  Payload *payload = job->payload;

  log_rois (self, list.rois);
  gst_clconv_roi_watch_add_frame (
      &self->watch, GST_ELEMENT (self), &stream->info, types, &list);
  if (!gst_clconv_masks_read (
          &masks, job->input, &stream->info, &job->batch.error))
    return;

  GstClconvRoiSet set = {
    .rois = list.rois,
    .masks = masks.list->len > 0 ? masks.list : NULL,
    .shape = settings->roi_shape,
    .outside = settings->region == GST_CLCONV_REGION_OUTSIDE,
    .isolate = settings->roi_isolate,
    .feather = settings->feather,
    .order = order,
  };

  payload->has_regions = TRUE;
  payload->roi_count = list.n_on_frame;
  if (settings->roi_fallback == GST_CLCONV_ROI_FALLBACK_FRAME && !set.outside &&
      list.n_on_frame == 0 && !set.masks) {
    payload->roi_coverage = 1;
    enqueue_whole (self, job, filter, order);
    return;
  }
  payload->changes_pixels =
      gst_clconv_regions_enqueue (self->regions, &job->batch, filter,
          find_scan (settings, order), &set, &job->src, &job->dst);
  payload->roi_coverage = gst_clconv_regions_get_coverage (self->regions, &set);
}

static void
gst_clconvolve_enqueue (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvJob *job)
{
  GstClconvolve *self = GST_CLCONVOLVE (base);
  const GstClconvSettings *settings = &self->settings;
  GstClconvRowOrder order =
      find_row_order (&stream->info, GST_BUFFER_FLAGS (job->input));
  GstClconvFilter filter;

  *(Payload *) job->payload = (Payload){ .stats = settings->stats,
    .post_messages = settings->post_messages };
  if (!gst_clconv_settings_check_rois (settings, &job->batch.error) ||
      !gst_clconv_settings_get_filter (settings, &filter, &job->batch.error))
    return;

  if (settings->region == GST_CLCONV_REGION_FRAME)
    enqueue_whole (self, job, &filter, order);
  else
    enqueue_regions (self, stream, job, &filter, order);
  if (settings->stats != GST_CLCONV_STATS_NONE)
    gst_clconv_moments_enqueue (stream->kernels, &job->batch, &stream->layout,
        settings->stats == GST_CLCONV_STATS_INPUT ? &job->src : &job->dst,
        gst_clconv_job_reserve_results (job,
            gst_clconv_moments_get_size (stream->device, &stream->layout)));
}

static GstStructure *
new_stats (const GstClconvStream *stream, GstClconvJob *job)
{
  const Payload *payload = job->payload;
  GstClconvMoments moments[4];

  if (payload->stats == GST_CLCONV_STATS_NONE) {
    GstStructure *upstream = gst_clconv_stats_meta_copy (job->output);

    return upstream ? upstream
                    : gst_clconv_stats_new (
                          job, &stream->info, &stream->layout, "none", NULL);
  }
  gst_clconv_moments_finish (stream->device, &stream->layout,
      gst_clconv_job_get_results (job), moments);
  return gst_clconv_stats_new (job, &stream->info, &stream->layout,
      payload->stats == GST_CLCONV_STATS_INPUT ? "input" : "output", moments);
}

static gboolean
gst_clconvolve_finish (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvJob *job)
{
  const Payload *payload = job->payload;

  if (payload->changes_pixels)
    gst_clconv_stats_meta_set (job->output, NULL);
  if (payload->stats == GST_CLCONV_STATS_NONE && !payload->has_regions)
    return TRUE;

  GstStructure *stats = new_stats (stream, job);

  if (payload->has_regions)
    gst_structure_set (stats, "roi-count", G_TYPE_UINT, payload->roi_count,
        "roi-coverage", G_TYPE_DOUBLE, payload->roi_coverage, NULL);
  gst_clconv_base_publish (base, job, stats, payload->post_messages);
  return TRUE;
}

static void
gst_clconvolve_eos (GstClconvBase *base)
{
  gst_clconv_roi_watch_finish (
      &GST_CLCONVOLVE (base)->watch, GST_ELEMENT (base));
}

static gboolean
gst_clconvolve_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (!PARENT_CLASS->query (trans, direction, query))
    return FALSE;
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    gst_clconv_delay_add_latency (GST_CLCONVOLVE (trans)->delay, query);
  return TRUE;
}

static void
gst_clconvolve_flush (GstClconvBase *base)
{
  gst_clconv_roi_tracker_reset (GST_CLCONVOLVE (base)->tracker);
}

static gboolean
gst_clconvolve_start (GstBaseTransform *trans)
{
  GstClconvolve *self = GST_CLCONVOLVE (trans);
  g_autoptr (GError) error = NULL;

  if (!PARENT_CLASS->start (trans))
    return FALSE;
  if (!gst_clconv_controls_start (&self->controls, &error)) {
    gst_clconv_base_fail (GST_CLCONV_BASE (self), error);
    return FALSE;
  }
  gst_clconv_controls_sample (
      &self->controls, GST_CLOCK_TIME_NONE, &self->settings);
  gst_clconv_delay_reset (self->delay, self->settings.roi_lead);
  gst_clconv_properties_log (GST_ELEMENT (self), GST_CAT_DEFAULT);
  gst_clconv_warn_of_idle_settings (GST_ELEMENT (self), &self->settings);
  gst_clconv_warn_of_kernel (GST_ELEMENT (self), &self->settings);
  return TRUE;
}

static gboolean
gst_clconvolve_stop (GstBaseTransform *trans)
{
  GstClconvolve *self = GST_CLCONVOLVE (trans);
  gboolean stopped = PARENT_CLASS->stop (trans);

  gst_clconv_controls_stop (&self->controls);
  gst_clconv_delay_reset (self->delay, 0);
  gst_clconv_roi_tracker_reset (self->tracker);
  gst_clconv_roi_watch_clear (&self->watch);
  free_ops (self);
  return stopped;
}

static void
gst_clconvolve_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_clconv_controls_set_property (
      &GST_CLCONVOLVE (object)->controls, id, value, pspec);
}

static void
gst_clconvolve_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gst_clconv_controls_get_property (
      &GST_CLCONVOLVE (object)->controls, id, value);
}

static void
gst_clconvolve_dispatch_properties_changed (
    GObject *object, guint n_pspecs, GParamSpec **pspecs)
{
  gst_clconv_controls_dispatch_properties_changed (
      &GST_CLCONVOLVE (object)->controls, gst_clconvolve_parent_class, n_pspecs,
      pspecs);
}

static void
gst_clconvolve_finalize (GObject *object)
{
  GstClconvolve *self = GST_CLCONVOLVE (object);

  gst_clconv_controls_clear (&self->controls);
  gst_clconv_settings_clear (&self->settings);
  gst_clconv_delay_free (self->delay);
  gst_clconv_roi_tracker_free (self->tracker);

  G_OBJECT_CLASS (gst_clconvolve_parent_class)->finalize (object);
}

static void
gst_clconvolve_init (GstClconvolve *self)
{
  gst_clconv_controls_init (&self->controls, GST_ELEMENT (self));
  self->delay =
      gst_clconv_delay_new (GST_BASE_TRANSFORM_SINK_PAD (self), &delay_funcs);
  self->tracker = gst_clconv_roi_tracker_new ();
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}

static void
gst_clconvolve_class_init (GstClconvolveClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstClconvBaseClass *base_class = GST_CLCONV_BASE_CLASS (klass);

  GST_DEBUG_CATEGORY_INIT (gst_clconvolve_debug, "clconvolve", 0,
      "the settings in force, and the ROIs in use");

  object_class->set_property = gst_clconvolve_set_property;
  object_class->get_property = gst_clconvolve_get_property;
  object_class->dispatch_properties_changed =
      gst_clconvolve_dispatch_properties_changed;
  object_class->finalize = gst_clconvolve_finalize;
  trans_class->start = gst_clconvolve_start;
  trans_class->stop = gst_clconvolve_stop;
  trans_class->query = gst_clconvolve_query;
  base_class->writes_frames = TRUE;
  base_class->payload_size = sizeof (Payload);
  base_class->configure = gst_clconvolve_configure;
  base_class->enqueue = gst_clconvolve_enqueue;
  base_class->finish = gst_clconvolve_finish;
  base_class->eos = gst_clconvolve_eos;
  base_class->flush = gst_clconvolve_flush;

  gst_clconv_settings_install_properties (object_class);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL convolution", "Filter/Effect/Video/Hardware",
      "Blurs, sharpens, finds edges or applies any convolution kernel",
      "The gst-clconv contributors");
}
