/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/regionrig.h"

#include <math.h>

/* Mixing takes rounded values, and rounds again. */
#define MIXING_ERROR 0.52
#define MIXED_BOUND 1.1

Rig
rig_new (GstVideoInfo info, const gchar *settings)
{
  g_autofree gchar *all = g_strconcat ("stats=none ", settings, NULL);

  return (Rig){ info, g_strdup (settings), test_picture_new_random (&info, 8),
    test_harness_new ("clconvolve", all, &info) };
}

Rig
grey_rig_new (const gchar *settings)
{
  return rig_new (test_video_info (GST_VIDEO_FORMAT_GRAY8, 160, 100), settings);
}

void
rig_set_info (Rig *rig, GstVideoInfo info)
{
  rig->info = info;
  ref_picture_free (rig->in);
  rig->in = test_picture_new_random (&info, 9);
  test_harness_set_info (rig->harness, &info);
}

void
rig_clear (Rig *rig)
{
  test_harness_free (rig->harness);
  ref_picture_free (rig->in);
  g_free (rig->settings);
}

GstBuffer *
frame_new (const Rig *rig)
{
  return test_buffer_new (&rig->info, rig->in);
}

GstBuffer *
with_roi (GstBuffer *buffer, const gchar *label, Box box)
{
  gst_buffer_add_video_region_of_interest_meta (
      buffer, label, box.x, box.y, box.w, box.h);
  return buffer;
}

GstBuffer *
with_mask (GstBuffer *buffer, const RefMask *mask)
{
  GstVideoInfo info =
      test_video_info (GST_VIDEO_FORMAT_GRAY8, mask->width, mask->height);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstBuffer) grey = gst_buffer_new_allocate (NULL, info.size, NULL);
  GstCustomMeta *meta =
      gst_buffer_add_custom_meta (buffer, "GstClconvMaskMeta");

  gst_buffer_memset (grey, 0, 0xa5, info.size);
  for (gsize y = 0; y < (gsize) mask->height; y++)
    gst_buffer_fill (
        grey, y * info.stride[0], mask->bytes + y * mask->width, mask->width);

  g_autoptr (GstSample) sample = gst_sample_new (grey, caps, NULL, NULL);

  gst_structure_set (gst_custom_meta_get_structure (meta), "mask",
      GST_TYPE_SAMPLE, sample, NULL);
  return buffer;
}

gdouble
stepped (gdouble size, gdouble own)
{
  return size > own ? pow (1.25, ceil (log (size) / log (1.25) - 1e-9)) : 0;
}

typedef struct {
  const Rig *rig;
  const Want *want;
  const RefCover *cover;
  GHashTable *filtered; /* the whole frame, by size */
} Model;

static gdouble
filtered_share (const Model *model, RefCover cover)
{
  return model->want->outside ? 1 - cover.share : cover.share;
}

static RefPicture *
apply_isolated (const Model *model, const RefFilter *filter)
{
  const RefPicture *in = model->rig->in;
  g_autoptr (RefPicture) shares = ref_picture_copy (in);

  for (gint c = 0; c < in->n_components; c++) {
    RefPlane *plane = shares->components[c].plane;

    for (gint i = 0; i < (gint) ref_plane_size (plane); i++) {
      plane->values[i] = filtered_share (model,
          ref_cover_sample (
              model->cover, in, c, i % plane->width, i / plane->width));
    }
  }
  return ref_filter_apply_isolated (filter, in, shares);
}

static const RefPicture *
get_filtered (const Model *model, gdouble size)
{
  RefPicture *picture = g_hash_table_lookup (model->filtered, &size);

  if (picture)
    return picture;

  g_autoptr (RefFilter) filter = test_filter_new (model->rig->settings);
  gboolean isolate = FALSE;

  if (size > 0) {
    filter->sigma = filter->radius = size;
    filter->cell_size = round (size);
  }
  if (filter->sigma_y >= 0)
    filter->sigma_y = MAX (filter->sigma_y, size);
  g_object_get (model->rig->harness->element, "roi-isolate", &isolate, NULL);
  picture = isolate ? apply_isolated (model, filter)
                    : ref_filter_apply (filter, model->rig->in);
  g_hash_table_insert (
      model->filtered, g_memdup2 (&size, sizeof (size)), picture);
  return picture;
}

static void
check_sample (const Model *model, const RefPicture *out, gint c, gint x, gint y)
{
  const Rig *rig = model->rig;
  const RefComponent *component = &rig->in->components[c];
  RefCover cover = ref_cover_sample (model->cover, rig->in, c, x, y);
  const RefPicture *filtered = get_filtered (model, cover.size);
  gdouble share = filtered_share (model, cover);
  gdouble weight = ref_mix_weight (rig->in, filtered, share, c, x, y);
  gdouble expected = (1 - weight) * REF_AT (component->plane, x, y) +
      weight * REF_AT (filtered->components[c].plane, x, y);
  gdouble actual = REF_AT (out->components[c].plane, x, y);
  gdouble tolerance = weight * test_tolerance (out->depth) +
      (share > 0 && share < 1 ? MIXING_ERROR : 0);

  /* The alpha that weights colour was rounded as well. */
  if (weight != share)
    tolerance = MAX (tolerance, MIXED_BOUND);
  if (fabs (actual - expected) > tolerance || actual != floor (actual))
    fail ("%s: %c at %d,%d is %g, not %g (weight %g)",
        test_describe (&rig->info, rig->settings), component->name, x, y,
        actual, expected, weight);
}

static void
check_coverage (const Model *model, const GstStructure *stats)
{
  gsize count = ref_plane_size (model->rig->in->components[0].plane);
  gdouble expected = 0, actual = -1;

  for (gsize i = 0; i < count; i++)
    expected += filtered_share (model, model->cover[i]) / count;
  gst_structure_get_double (stats, "roi-coverage", &actual);
  fail_unless (fabs (actual - expected) <= 0.01, "roi-coverage is %g, not %g",
      actual, expected);
}

void
check (const Rig *rig, GstBuffer *buffer, Want want)
{
  g_autoptr (GstBuffer) result = test_harness_process (rig->harness, buffer);
  g_autoptr (RefPicture) out = test_buffer_read (&rig->info, result);
  g_autofree RefCover *cover = ref_cover_picture (&want, rig->in);
  g_autoptr (GHashTable) filtered = g_hash_table_new_full (
      g_double_hash, g_double_equal, g_free, (GDestroyNotify) ref_picture_free);
  Model model = { rig, &want, cover, filtered };

  for (gint c = 0; c < out->n_components; c++) {
    const RefPlane *plane = out->components[c].plane;

    for (gint y = 0; y < plane->height; y++) {
      for (gint x = 0; x < plane->width; x++)
        check_sample (&model, out, c, x, y);
    }
  }
  if (test_buffer_get_stats (result))
    check_coverage (&model, test_buffer_get_stats (result));
}
