/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "scene.h"

#include <math.h>

#include "reference/coverage.h"
#include "support/settings.h"

#define CROWD 100
#define JITTER 3
#define HOLD 10
#define SCALE 0.15
#define JITTER_FRAMES 97

#define GRID 100
#define FEATHER 4096

#define MASK_SIDE 256
#define MASKS 7

#define CHECKED_PIXELS 200
#define MIXED_BOUND 1.1

typedef enum {
  WHOLE,
  CROWD_SCENE,
  GRID_SCENE,
  BACKDROP
} Kind;

struct _BenchScene {
  Kind kind;
  const BenchWorkload *workload;
  GArray *boxes; /* RefBox: the grid, or the crowd frame after frame */
  guint8 masks[MASKS][MASK_SIDE * MASK_SIDE];
  GstSample *samples[MASKS];
};

static void
make_crowd (BenchScene *scene, GRand *rand)
{
  const GstVideoInfo *info = &scene->workload->info;
  RefBox rests[CROWD];

  for (gint i = 0; i < CROWD; i++) {
    gint side = g_rand_int_range (rand, 20, 201);
    gint x = g_rand_int_range (rand, 0, MAX (info->width - side, 1));
    gint y = g_rand_int_range (rand, 0, MAX (info->height - side, 1));

    rests[i] = (RefBox){ x, y, side, side, 0 };
  }
  for (gint i = 0; i < CROWD * JITTER_FRAMES; i++) {
    RefBox box = rests[i % CROWD];

    box.x += g_rand_int_range (rand, -JITTER, JITTER + 1);
    box.y += g_rand_int_range (rand, -JITTER, JITTER + 1);
    box.w += g_rand_int_range (rand, -JITTER, JITTER + 1);
    box.h += g_rand_int_range (rand, -JITTER, JITTER + 1);
    /* So many sizes are rounded up to powers of 1.25. */
    box.size = pow (1.25, ceil (log (SCALE * MAX (box.w, box.h)) / log (1.25)));
    g_array_append_val (scene->boxes, box);
  }
}

static void
make_grid (BenchScene *scene, GRand *rand, gboolean shuffled)
{
  const GstVideoInfo *info = &scene->workload->info;

  for (gint i = 0; i < GRID * GRID; i++) {
    RefBox box = { i % GRID * info->width / GRID,
      i / GRID * info->height / GRID, 4, 4, 0 };
    gint at = shuffled ? g_rand_int_range (rand, 0, i + 1) : i;

    g_array_append_val (scene->boxes, box);
    g_array_index (scene->boxes, RefBox, i) =
        g_array_index (scene->boxes, RefBox, at);
    g_array_index (scene->boxes, RefBox, at) = box;
  }
}

/* A figure with a soft edge, who sways. */
static void
make_masks (BenchScene *scene)
{
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format",
      G_TYPE_STRING, "GRAY8", "width", G_TYPE_INT, MASK_SIDE, "height",
      G_TYPE_INT, MASK_SIDE, NULL);

  for (gint m = 0; m < MASKS; m++) {
    for (gint i = 0; i < MASK_SIDE * MASK_SIDE; i++) {
      gint x = i % MASK_SIDE - 120 - 2 * m, y = i / MASK_SIDE - 220;
      gdouble inside = 10 * (1 - hypot (x / 60.0, y / 190.0));

      scene->masks[m][i] = 255 * CLAMP (inside, 0, 1);
    }

    g_autoptr (GstBuffer) grey =
        gst_buffer_new_memdup (scene->masks[m], sizeof (scene->masks[m]));

    scene->samples[m] = gst_sample_new (grey, caps, NULL, NULL);
  }
}

BenchScene *
bench_scene_new (
    const GstStructure *job, const BenchWorkload *workload, GError **error)
{
  static const gchar *const kinds[] = { "whole", "crowd", "grid", "backdrop" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Kind kind = WHOLE;

  while (!g_str_equal (kinds[kind], bench_job_string (job, "kind", "whole"))) {
    if (kind++ == BACKDROP) {
      bench_fail (error, "no such kind of scene");
      return NULL;
    }
  }

  BenchScene *scene = g_new0 (BenchScene, 1);

  scene->kind = kind;
  scene->workload = workload;
  scene->boxes = g_array_new (FALSE, FALSE, sizeof (RefBox));
  if (kind == CROWD_SCENE)
    make_crowd (scene, rand);
  else if (kind == GRID_SCENE)
    make_grid (scene, rand, bench_job_flag (job, "shuffled"));
  else if (kind == BACKDROP)
    make_masks (scene);
  return scene;
}

void
bench_scene_free (BenchScene *scene)
{
  for (gint m = 0; m < MASKS; m++)
    g_clear_pointer (&scene->samples[m], gst_sample_unref);
  g_array_unref (scene->boxes);
  g_free (scene);
}

void
bench_scene_configure (const BenchScene *scene, GstElement *element)
{
  g_autoptr (GString) rectangles = g_string_new (NULL);

  g_object_set (element, "sigma", scene->workload->sigma, NULL);
  if (scene->kind == CROWD_SCENE) {
    test_element_set (element, "region=inside");
    g_object_set (element, "roi-scale", SCALE, "roi-hold", HOLD, NULL);
  } else if (scene->kind == GRID_SCENE) {
    for (guint i = 0; i < scene->boxes->len; i++) {
      const RefBox *box = &g_array_index (scene->boxes, RefBox, i);

      g_string_append_printf (
          rectangles, "%d,%d,%d,%d;", box->x, box->y, box->w, box->h);
    }
    test_element_set (element, "region=inside");
    g_object_set (
        element, "rectangles", rectangles->str, "feather", FEATHER, NULL);
  } else if (scene->kind == BACKDROP) {
    test_element_set (element, "region=outside roi-isolate=true");
  }
}

static const RefBox *
crowd_of (const BenchScene *scene, guint64 number)
{
  return &g_array_index (scene->boxes, RefBox, number % JITTER_FRAMES * CROWD);
}

void
bench_scene_mark (const BenchScene *scene, guint64 number, GstBuffer *buffer)
{
  GQuark face = g_quark_from_static_string ("face");

  for (gint i = 0; scene->kind == CROWD_SCENE && i < CROWD; i++) {
    const RefBox *box = crowd_of (scene, number) + i;

    gst_buffer_add_video_region_of_interest_meta_id (
        buffer, face, box->x, box->y, box->w, box->h);
  }
  if (scene->kind == BACKDROP) {
    gst_structure_set (
        gst_custom_meta_get_structure (
            gst_buffer_add_custom_meta (buffer, "GstClconvMaskMeta")),
        "mask", GST_TYPE_SAMPLE, scene->samples[number % MASKS], NULL);
  }
}

static gint
mirror (gint at, gint size)
{
  gint period = MAX (2 * size - 2, 1), within = ABS (at) % period;

  return within < size ? within : period - within;
}

/* The Gaussian at one pixel; the backdrop's is weighted by what is filtered. */
static gdouble
blur_at (const BenchScene *scene, const RefRegions *regions, const guint8 *luma,
    gdouble sigma, gint x, gint y)
{
  const GstVideoInfo *info = &scene->workload->info;
  g_autoptr (RefPlane) taps = ref_taps_gaussian (sigma, FALSE);
  gdouble sum = 0, total = 0;

  for (gint j = 0; j < taps->width; j++) {
    for (gint i = 0; i < taps->width; i++) {
      gint column = mirror (x + i - taps->width / 2, info->width);
      gint row = mirror (y + j - taps->width / 2, info->height);
      gdouble weight = taps->values[i] * taps->values[j];

      if (scene->kind == BACKDROP)
        weight *= 1 - ref_cover_pixel (regions, column, row).share;
      sum += weight * luma[row * info->stride[0] + column];
      total += weight;
    }
  }
  return sum / total;
}

static gdouble
expect (const BenchScene *scene, const RefRegions *regions, const guint8 *luma,
    gint x, gint y)
{
  RefCover cover = ref_cover_pixel (regions, x, y);
  gdouble share = regions->outside ? 1 - cover.share : cover.share;
  gdouble sigma = MAX (cover.size, scene->workload->sigma);
  gdouble in = luma[y * scene->workload->info.stride[0] + x];

  return share > 0
      ? in + share * (blur_at (scene, regions, luma, sigma, x, y) - in)
      : in;
}

gboolean
bench_scene_check (const BenchScene *scene, GstBuffer *output, GError **error)
{
  const GstVideoInfo *info = &scene->workload->info;
  const guint8 *luma = scene->workload->pictures[GST_BUFFER_OFFSET (output)];
  guint64 number = GST_BUFFER_OFFSET_END (output);
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (RefBox));
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  RefMask mask = { scene->masks[number % MASKS], MASK_SIDE, MASK_SIDE,
    { 0, 0, info->width, info->height, 0 } };
  GstVideoFrame frame;

  if (scene->kind == GRID_SCENE)
    g_array_append_vals (boxes, scene->boxes->data, scene->boxes->len);
  for (guint n = 0; scene->kind == CROWD_SCENE && n <= MIN (HOLD, number); n++)
    g_array_append_vals (boxes, crowd_of (scene, number - n), CROWD);

  RefRegions regions = { .boxes = (const RefBox *) boxes->data,
    .n_boxes = boxes->len,
    .masks = &mask,
    .n_masks = scene->kind == BACKDROP,
    .outside = scene->kind == BACKDROP || scene->kind == WHOLE,
    .feather = scene->kind == GRID_SCENE ? FEATHER : 0 };
  gboolean right = TRUE;

  if (!gst_video_frame_map (&frame, info, output, GST_MAP_READ))
    return bench_fail (error, "cannot map the output");
  for (gint i = 0; right && i < CHECKED_PIXELS; i++) {
    gint x = g_rand_int_range (rand, 0, info->width);
    gint y = g_rand_int_range (rand, 0, info->height);
    gint actual = GST_VIDEO_FRAME_COMP_DATA (
        &frame, 0)[y * GST_VIDEO_FRAME_COMP_STRIDE (&frame, 0) + x];
    gdouble expected = expect (scene, &regions, luma, x, y);

    right = fabs (actual - expected) <= MIXED_BOUND ||
        bench_fail (
            error, "wrong output at %d,%d: %d, not %g", x, y, actual, expected);
  }
  gst_video_frame_unmap (&frame);
  return right;
}
