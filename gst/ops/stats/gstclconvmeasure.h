/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How an optional measure plugs into a survey. Its kernel runs on the history,
 * after the survey's own, and adds to results that start as zeros. A measure
 * has no state: any thread may call. */

#pragma once

#include "ops/stats/gstclconvsurvey.h"

#include "kernels/stats/survey_params.h"

G_BEGIN_DECLS

/* The frame that is measured. */
typedef struct {
  const Survey *shape;
  const GstClconvSurveyVideo *video;
  const GstClconvSurveyLimits *limits;
} GstClconvSubject;

/* The arguments after MEASURE_ARGUMENTS, and the work-groups. It comes set for
 * a kernel that shares out runs and takes a reduction's tree. */
typedef struct {
  GstClconvSize groups;
  gsize local_size;
  gsize params_size; /* 0 for no last argument */
  union {
    cl_uint2 tile;
    Colours colours;
  } params;
} GstClconvMeasureLaunch;

typedef struct {
  GstClconvMeasures flag;
  const gchar *kernel; /* in stats/survey.cl */

  /* Bytes of results, in whole words; 0 if the kernel need not run. */
  gsize (*get_size) (const GstClconvSubject *subject);

  /* Optional. */
  void (*adjust_launch) (const GstClconvSubject *subject,
      const GstClconvDevice *device, GstClconvMeasureLaunch *launch);

  /* Sets its members of @findings' readings, and returns whether it has any.
   * @results is NULL if the kernel did not run, and @before if the measure has
   * no readings of the previous frame. */
  gboolean (*finish) (const GstClconvSubject *subject, gconstpointer results,
      const GstClconvReadings *before, GstClconvFindings *findings);
} GstClconvMeasure;

extern const GstClconvMeasure gst_clconv_measure_scene;
extern const GstClconvMeasure gst_clconv_measure_crop;
extern const GstClconvMeasure gst_clconv_measure_interlace;
extern const GstClconvMeasure gst_clconv_measure_light;

static inline const Plane *
gst_clconv_subject_luma (const GstClconvSubject *subject)
{
  return &subject->shape->planes[subject->shape->luma];
}

static inline guint64
gst_clconv_subject_pixels (const GstClconvSubject *subject)
{
  const Plane *luma = gst_clconv_subject_luma (subject);

  return (guint64) luma->width * luma->height;
}

/* The first or the second sum. */
static inline guint64
gst_clconv_tally_get (const Tally *tally, gsize index)
{
  return tally->words[2 * index] | (guint64) tally->words[2 * index + 1] << 32;
}

/* Rounds down, but not where only a double's error kept a product such as
 * 0.2 * 255 from being whole. */
static inline guint64
gst_clconv_whole_part (gdouble product)
{
  return product * (1 + 1e-14);
}

G_END_DECLS
