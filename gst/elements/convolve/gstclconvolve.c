/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clconvolve
 * @title: clconvolve
 * @see_also: clstats, gaussianblur
 *
 * Blurs, sharpens, finds edges or applies any convolution kernel on an OpenCL
 * device, and measures each frame.
 *
 * It can keep to the inside or the outside of boxes, which are fixed or come
 * from #GstVideoRegionOfInterestMeta and GstAnalytics detections. Properties
 * may change while playing, and each frame sees whole g_object_set() calls.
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
} Payload;

struct _GstClconvolve {
  GstClconvBase parent;
  GstClconvControls controls;

  /* For the streaming thread. */
  GstClconvSettings settings; /* of the current frame */
  GstClconvConvolver *convolver;
  GstClconvRegions *regions;
  GstClconvRoiTracker *tracker;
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
  gst_clconv_moments_prepare (stream->kernels, batch, &stream->layout);
}

static void
gst_clconvolve_before_transform (GstBaseTransform *trans, GstBuffer *input)
{
  GstClconvolve *self = GST_CLCONVOLVE (trans);

  gst_clconv_controls_sample (&self->controls,
      trans->segment.format == GST_FORMAT_TIME
          ? gst_segment_to_stream_time (
                &trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (input))
          : GST_CLOCK_TIME_NONE,
      &self->settings);

  /* Here, since a frame that QoS drops may carry ROIs to hold. */
  gst_clconv_roi_tracker_add_frame (self->tracker, &self->settings.rois, input);
}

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

/* Returns whether any pixel may change. */
static gboolean
enqueue_filter (
    GstClconvolve *self, const GstClconvStream *stream, GstClconvJob *job)
{
  const GstClconvSettings *settings = &self->settings;
  GstClconvBatch *batch = &job->batch;
  g_autoptr (GArray) rois = gst_clconv_roi_tracker_get_rois (self->tracker,
      &settings->rois, settings->strings[GST_CLCONV_STRING_RECTANGLES]->list,
      settings->strings[GST_CLCONV_STRING_ROI_TYPES]->list);
  GstClconvRoiSet set = {
    .rois = rois,
    .outside = settings->region == GST_CLCONV_REGION_OUTSIDE,
    .feather = settings->feather,
    .order = find_row_order (&stream->info, GST_BUFFER_FLAGS (job->input)),
  };
  GstClconvScan scan = find_scan (settings, set.order);
  GstClconvFilter filter;

  if (!gst_clconv_settings_check_rois (settings, &batch->error) ||
      !gst_clconv_settings_get_filter (settings, &filter, &batch->error))
    return FALSE;

  if (settings->region != GST_CLCONV_REGION_FRAME) {
    log_rois (self, rois);
    return gst_clconv_regions_enqueue (
        self->regions, batch, &filter, scan, &set, &job->src, &job->dst);
  }

  gst_clconv_convolver_enqueue (
      self->convolver, batch, &filter, scan, &job->src, &job->dst, NULL, 0);
  return !gst_clconv_convolver_only_copied (self->convolver);
}

static void
gst_clconvolve_enqueue (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvJob *job)
{
  GstClconvolve *self = GST_CLCONVOLVE (base);
  const GstClconvSettings *settings = &self->settings;
  Payload *payload = job->payload;

  *payload = (Payload){ settings->stats, settings->post_messages,
    enqueue_filter (self, stream, job) };
  if (settings->stats != GST_CLCONV_STATS_NONE)
    gst_clconv_moments_enqueue (stream->kernels, &job->batch, &stream->layout,
        settings->stats == GST_CLCONV_STATS_INPUT ? &job->src : &job->dst,
        gst_clconv_job_reserve_results (job,
            gst_clconv_moments_get_size (stream->device, &stream->layout)));
}

static gboolean
gst_clconvolve_finish (
    GstClconvBase *base, const GstClconvStream *stream, GstClconvJob *job)
{
  const Payload *payload = job->payload;
  GstClconvMoments moments[4];

  if (payload->stats == GST_CLCONV_STATS_NONE) {
    if (payload->changes_pixels)
      gst_clconv_stats_meta_set (job->output, NULL);
    return TRUE;
  }

  gst_clconv_moments_finish (stream->device, &stream->layout,
      gst_clconv_job_get_results (job), moments);
  gst_clconv_base_publish (base, job,
      gst_clconv_stats_new (job, &stream->info, &stream->layout,
          payload->stats == GST_CLCONV_STATS_INPUT ? "input" : "output",
          moments),
      payload->post_messages);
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
  gst_clconv_roi_tracker_reset (self->tracker);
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
  gst_clconv_roi_tracker_free (self->tracker);

  G_OBJECT_CLASS (gst_clconvolve_parent_class)->finalize (object);
}

static void
gst_clconvolve_init (GstClconvolve *self)
{
  gst_clconv_controls_init (&self->controls, GST_ELEMENT (self));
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
  trans_class->before_transform = gst_clconvolve_before_transform;
  base_class->writes_frames = TRUE;
  base_class->payload_size = sizeof (Payload);
  base_class->configure = gst_clconvolve_configure;
  base_class->enqueue = gst_clconvolve_enqueue;
  base_class->finish = gst_clconvolve_finish;
  base_class->flush = gst_clconvolve_flush;

  gst_clconv_settings_install_properties (object_class);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL convolution", "Filter/Effect/Video/Hardware",
      "Blurs, sharpens, finds edges or applies any convolution kernel",
      "The gst-clconv contributors");
}
