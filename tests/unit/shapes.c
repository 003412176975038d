/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The taps of the named blurs, against counting points inside the shape. */

#include "filter/gstclconvshapes.h"

#include <gst/check/gstcheck.h>
#include <math.h>

/* Points per sample, on a lattice that no edge at a round angle lines up with.
 */
#define N_POINTS 10946
#define GOLDEN_RATIO 1.6180339887498949

typedef struct {
  gboolean disc;
  gdouble radius, angle;
  gint sub_x, sub_y;
} Shape;

static gdouble
tap (const GstClconvMatrix *matrix, gint x, gint y)
{
  if (ABS (x) > matrix->width / 2 || ABS (y) > matrix->height / 2)
    return 0;
  return matrix->values[(y + matrix->height / 2) * matrix->width + x +
      matrix->width / 2];
}

static void
assert_well_formed (const GstClconvMatrix *matrix)
{
  gint reach_x = matrix->width / 2, reach_y = matrix->height / 2;
  gdouble last_row = 0, last_column = 0;

  fail_unless (matrix->width % 2 == 1 && matrix->height % 2 == 1);
  fail_unless (fabs (gst_clconv_matrix_sum (matrix) - 1) < 1e-12);
  fail_unless (fabs (gst_clconv_matrix_sum_magnitudes (matrix) - 1) < 1e-12);
  for (gint x = -reach_x; x <= reach_x; x++)
    last_row += tap (matrix, x, reach_y);
  for (gint y = -reach_y; y <= reach_y; y++)
    last_column += tap (matrix, reach_x, y);
  fail_unless (last_row > 0 && last_column > 0);
}

/* Takes @matrix. */
static void
assert_taps (
    GstClconvMatrix *matrix, gint width, gint height, const gdouble *weights)
{
  gdouble sum = 0;

  fail_unless_equals_int (matrix->width, width);
  fail_unless_equals_int (matrix->height, height);
  for (gint i = 0; i < width * height; i++)
    sum += weights[i];
  for (gint i = 0; i < width * height; i++)
    fail_unless (fabs (matrix->values[i] - weights[i] / sum) < 1e-12,
        "tap %d is %g", i, matrix->values[i]);
  gst_clconv_matrix_unref (matrix);
}

static gdouble
counted_share (const Shape *shape, gint x, gint y)
{
  gdouble half = shape->radius + 0.5;
  gdouble c = cos (shape->angle * G_PI / 180);
  gdouble s = sin (shape->angle * G_PI / 180);
  gint inside = 0;

  for (gint i = 0; i < N_POINTS; i++) {
    gdouble turns = i * GOLDEN_RATIO;
    gdouble right = (x - 0.5 + (i + 0.5) / N_POINTS) * shape->sub_x;
    gdouble up = -(y - 0.5 + turns - (gint) turns) * shape->sub_y;

    inside += shape->disc
        ? right * right + up * up <= half * half
        : fabs (right * c + up * s) <= half && fabs (up * c - right * s) <= 0.5;
  }
  return (gdouble) inside / N_POINTS;
}

GST_START_TEST (test_areas_match_counting)
{
  static const gint subsamplings[][2] = { { 1, 1 }, { 2, 1 }, { 2, 2 },
    { 4, 1 }, { 1, 2 }, { 2, 4 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);

  for (gint round = 0; round < 48; round++) {
    Shape shape = { round % 2, g_rand_double_range (rand, 0, 5),
      g_rand_double_range (rand, -400, 400), subsamplings[round / 2 % 6][0],
      subsamplings[round / 2 % 6][1] };
    g_autoptr (GstClconvMatrix) matrix = shape.disc
        ? gst_clconv_shape_disc (shape.radius, shape.sub_x, shape.sub_y)
        : gst_clconv_shape_motion (
              shape.radius, shape.angle, shape.sub_x, shape.sub_y);
    gdouble across = 2 * shape.radius + 1;
    gdouble samples = (shape.disc ? G_PI / 4 * across * across : across) /
        (shape.sub_x * shape.sub_y);

    assert_well_formed (matrix);
    for (gint y = -matrix->height / 2 - 1; y <= matrix->height / 2 + 1; y++) {
      for (gint x = -matrix->width / 2 - 1; x <= matrix->width / 2 + 1; x++) {
        gdouble share = tap (matrix, x, y) * samples;
        gdouble counted = counted_share (&shape, x, y);

        fail_unless (fabs (share - counted) < 0.004,
            "round %d, tap %d,%d: %g, counted %g", round, x, y, share, counted);
      }
    }
  }
}
GST_END_TEST;

#define WEIGHTS(...) ((const gdouble[]){ __VA_ARGS__ })

GST_START_TEST (test_known_taps)
{
  assert_taps (gst_clconv_shape_box (0, 1), 1, 1, WEIGHTS (1));
  assert_taps (gst_clconv_shape_box (1, 1), 3, 1, WEIGHTS (1, 1, 1));
  assert_taps (gst_clconv_shape_box (1.25, 1), 5, 1, WEIGHTS (1, 4, 4, 4, 1));
  assert_taps (gst_clconv_shape_box (1, 2), 3, 1, WEIGHTS (1, 4, 1));
  assert_taps (gst_clconv_shape_box (1, 4), 1, 1, WEIGHTS (1));
  assert_taps (gst_clconv_shape_disc (0, 1, 1), 1, 1, WEIGHTS (1));
  assert_taps (gst_clconv_shape_motion (1, 0, 1, 1), 3, 1, WEIGHTS (1, 1, 1));
  assert_taps (gst_clconv_shape_motion (1, 90, 1, 1), 1, 3, WEIGHTS (1, 1, 1));
  assert_taps (
      gst_clconv_shape_motion (1, -270, 1, 2), 1, 3, WEIGHTS (1, 4, 1));

  assert_taps (gst_clconv_shape_gaussian (0), 1, 1, WEIGHTS (1));
  assert_taps (gst_clconv_shape_gaussian (1e-200), 1, 1, WEIGHTS (1));
  assert_taps (gst_clconv_shape_gaussian (0.5), 5, 1,
      WEIGHTS (exp (-8), exp (-2), 1, exp (-2), exp (-8)));
}
GST_END_TEST;

GST_START_TEST (test_motion_rises_to_the_right)
{
  g_autoptr (GstClconvMatrix) matrix = gst_clconv_shape_motion (3, 45, 1, 1);

  fail_unless (tap (matrix, 2, -2) > 0.1);
  fail_unless (tap (matrix, 2, 2) == 0);
}
GST_END_TEST;

GST_START_TEST (test_largest_sizes)
{
  g_autoptr (GstClconvMatrix) gaussian = gst_clconv_shape_gaussian (256);
  g_autoptr (GstClconvMatrix) box = gst_clconv_shape_box (1024, 1);
  g_autoptr (GstClconvMatrix) disc = gst_clconv_shape_disc (63, 1, 1);

  fail_unless_equals_int (gaussian->width, 1537);
  fail_unless_equals_int (box->width, 2049);
  fail_unless_equals_int (disc->width, 127);
  assert_well_formed (gaussian);
  assert_well_formed (box);
  assert_well_formed (disc);

  /* Just off the axis, the corners of the bar reach into one sample more. */
  for (gint tenths = 0; tenths <= 1800; tenths += 3) {
    g_autoptr (GstClconvMatrix) motion =
        gst_clconv_shape_motion (63, tenths / 10.0, 1, 1);

    fail_unless (MAX (motion->width, motion->height) <= 129);
    assert_well_formed (motion);
  }
}
GST_END_TEST;

static Suite *
shapes_suite (void)
{
  Suite *suite = suite_create ("shapes");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_areas_match_counting);
  tcase_add_test (tcase, test_known_taps);
  tcase_add_test (tcase, test_motion_rises_to_the_right);
  tcase_add_test (tcase, test_largest_sizes);
  return suite;
}

GST_CHECK_MAIN (shapes)
