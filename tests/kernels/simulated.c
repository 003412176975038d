/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every kind of kernel on frames small enough for Oclgrind, which finds races
 * and stray accesses that give the right pixels on a real device. */

#include "elements/cases.h"

typedef struct {
  GstVideoFormat format;
  gint width;
  gint height;
  const gchar *settings;
} Case;

#define MATRIX "kernel='1 2 3 4; 5 0 7 1; 2 9 1 3'"

static const Case cases[] = {
  { FORMAT (GRAY8), 261, 35, "sigma=0.6" },
  { FORMAT (GRAY8), 1, 1, "sigma=3 border=reflect" },
  { FORMAT (GRAY8), 33, 9, "filter=disc radius=9 border=wrap" },
  { FORMAT (GRAY8), 37, 5, "sigma=50 border=black" },
  { FORMAT (GRAY8), 37, 19, "filter=box radius=40.5" },
  { FORMAT (NV12), 35, 9, MATRIX " border=replicate" },
  { FORMAT (NV12), 35, 9, "filter=sobel stats=input" },
  { FORMAT (RGB), 19, 5, "filter=sharpen border=wrap" },
  { FORMAT (YUY2), 19, 5, "sigma=1 border=black" },
  { FORMAT (RGBA), 19, 5, "sigma=1" },
  { FORMAT (A420), 9, 5, "filter=disc radius=2" },
  { FORMAT (P010_10LE), 19, 7, "filter=box radius=2" },
};

/* With no byte after the last sample, for a stray access to land in. */
static GstVideoInfo
case_info (const Case *one)
{
  GstVideoInfo info = test_video_info (one->format, one->width, one->height);

  return test_video_info_padded (&info, 0, 0);
}

GST_START_TEST (test_chosen_family)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstVideoInfo info = case_info (&cases[i]);

    check_fresh (&info, cases[i].settings, i);
  }
}
GST_END_TEST;

static Suite *
simulated_suite (void)
{
  Suite *suite = suite_create ("simulated");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_set_timeout (tcase, 600);
  tcase_add_test (tcase, test_chosen_family);
  return suite;
}

GST_CHECK_MAIN (simulated);
