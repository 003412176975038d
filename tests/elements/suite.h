/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each file of tests adds its own to one Check test case. */

#pragma once

#include "elements/cases.h"

/* Runs @test once for each kernel family, whose number is __i__. Other tests
 * get the device's own family, or the one that GST_CLCONV_KERNELS names. */
#define add_family_test(tcase, test) \
  tcase_add_loop_test (tcase, test, 0, N_FAMILIES)

/* The same for each of list_methods(). */
#define add_method_test(tcase, test) \
  tcase_add_loop_test (tcase, test, 0, count_methods ())

void add_method_tests (TCase *tcase);
void add_mma_tests (TCase *tcase);
void add_rims_tests (TCase *tcase);
void add_scratch_tests (TCase *tcase);
void add_sweep_tests (TCase *tcase);
void add_shape_tests (TCase *tcase);
void add_accuracy_tests (TCase *tcase);
void add_blocks_tests (TCase *tcase);
void add_fixed_tests (TCase *tcase);
void add_fft_tests (TCase *tcase);
void add_filter_tests (TCase *tcase);
void add_hiding_tests (TCase *tcase);
void add_weight_tests (TCase *tcase);
void add_video_tests (TCase *tcase);
void add_statistics_tests (TCase *tcase);
void add_control_tests (TCase *tcase);
void add_device_tests (TCase *tcase);
void add_memory_tests (TCase *tcase);
void add_clip_tests (TCase *tcase);

/* Says so and returns FALSE if an element is missing. @names ends with NULL. */
gboolean have_elements (const gchar *const *names);

/* Likewise. Call it before any device is opened, so that PoCL shows two. */
gboolean have_two_devices (void);

/* The caller owns the pipeline. */
GstElement *pipeline_new (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
/* Plays @pipeline until its EOS, which gives NULL, or its first error, which
 * gives the text and the debug string. Leaves it playing. */
gchar *pipeline_play (GstElement *pipeline);
/* Plays @pipeline until its EOS; an error fails the test. */
void pipeline_finish (GstElement *pipeline);
/* The next buffer of the appsink called @name, or NULL at EOS. Fills @info. */
GstBuffer *pipeline_pull (
    GstElement *pipeline, const gchar *name, GstVideoInfo *info);
void pipeline_free (GstElement *pipeline);

/* The text and the debug string of an error, warning or info message. */
gchar *message_text (GstMessage *message);
