/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The measurements of clstats. A survey keeps copies of past frames on the
 * device, so its frames must go through one in-order queue. One thread at a
 * time may call, but for gst_clconv_survey_finish(). */

#pragma once

#include "ops/stats/gstclconvmoments.h"
#include "ops/stats/gstclconvreadings.h"

G_BEGIN_DECLS

#define GST_CLCONV_SURVEY_BINS 256

typedef struct _GstClconvSurvey GstClconvSurvey;

typedef struct {
  GstClconvLayout layout;
  GstClconvTransferCurve curve;
  gboolean alternate; /* each buffer is one field */
} GstClconvSurveyVideo;

typedef struct {
  gdouble crop_level;   /* a share of luma's range */
  gdouble black_level;  /* a share of luma's range */
  gdouble freeze_noise; /* a share of 2^depth */
} GstClconvSurveyLimits;

/* What to measure of one frame. */
typedef struct {
  GstClconvRect box; /* within the buffer, and not empty */
  GstClconvMeasures measures;
  GstClconvSurveyLimits limits;
} GstClconvSurveyRequest;

typedef struct {
  guint low, median, high;
  gdouble difference;
  guint histogram[GST_CLCONV_SURVEY_BINS];
} GstClconvDistribution;

/* docs/statistics.md defines these. */
typedef struct {
  GstClconvMoments moments[4];
  GstClconvDistribution distributions[4];
  gdouble out_of_range; /* 0 unless YUV */
  gdouble si, ti, sharpness;
  gdouble black_share;
  gboolean still; /* a first frame is */
  GstClconvReadings readings;
} GstClconvFindings;

/* Builds the kernels, which it borrows from @kernels, and allocates the
 * history. Failures go to @batch; either way the caller owns the survey. Wait
 * for @batch before the first frame. */
GstClconvSurvey *gst_clconv_survey_new (GstClconvKernels *kernels,
    GstClconvBatch *batch, const GstClconvSurveyVideo *video);
void gst_clconv_survey_free (GstClconvSurvey *survey);

/* Makes the next frame a first one. */
void gst_clconv_survey_restart (GstClconvSurvey *survey);

/* Bytes of results that a frame gives. */
gsize gst_clconv_survey_get_size (
    const GstClconvSurvey *survey, const GstClconvSurveyRequest *request);

/* Enqueues the measurement of @image into @results. Returns whether it is a
 * first frame, as one with a new box also is; that one waits for @batch. */
gboolean gst_clconv_survey_enqueue (GstClconvSurvey *survey,
    GstClconvBatch *batch, const GstClconvImage *image,
    const GstClconvSurveyRequest *request, cl_mem results);

/* Fills @findings from a host copy of a frame's results. @before has the
 * previous frame's readings, or zeros for a first frame. Any thread may call,
 * also while another enqueues. */
void gst_clconv_survey_finish (const GstClconvSurvey *survey,
    const GstClconvSurveyRequest *request, gconstpointer results,
    const GstClconvReadings *before, GstClconvFindings *findings);

G_END_DECLS
