/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/frames.h"

#include <math.h>
#include <string.h>

#define F(name) GST_VIDEO_FORMAT_##name

const GstVideoFormat test_formats[] = { F (GRAY8), F (GRAY16_LE), F (I420),
  F (YV12), F (Y42B), F (Y444), F (Y41B), F (A420), F (NV12), F (NV21),
  F (NV16), F (NV24), F (YUY2), F (UYVY), F (YVYU), F (AYUV), F (VUYA), F (RGB),
  F (BGR), F (RGBx), F (BGRx), F (xRGB), F (xBGR), F (RGBA), F (BGRA), F (ARGB),
  F (ABGR), F (GBR), F (GBRA), F (RGBA64_LE), F (P010_10LE), F (P012_LE),
  F (P016_LE), F (I420_10LE), F (I422_10LE), F (Y444_10LE), F (I420_12LE),
  F (Y444_16LE), F (Y210), F (UNKNOWN) };

GstVideoInfo
test_video_info_interlaced (
    GstVideoFormat format, gint width, gint height, GstVideoInterlaceMode mode)
{
  GstVideoInfo info;

  if (!gst_video_info_set_interlaced_format (
          &info, format, mode, width, height))
    g_error ("no %dx%d frame in format %d", width, height, format);
  info.fps_n = 25;
  return info;
}

GstVideoInfo
test_video_info (GstVideoFormat format, gint width, gint height)
{
  return test_video_info_interlaced (
      format, width, height, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE);
}

RefPicture *
test_picture_new (const GstVideoInfo *info)
{
  const gchar *names = GST_VIDEO_INFO_IS_RGB (info) ? "rgba" : "yuva";
  RefPicture *picture = g_new0 (RefPicture, 1);

  picture->depth = GST_VIDEO_INFO_COMP_DEPTH (info, 0);
  picture->full_range = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255;
  if (!gst_video_color_matrix_get_Kr_Kb (
          info->colorimetry.matrix, &picture->kr, &picture->kb)) {
    picture->kr = 0.299;
    picture->kb = 0.114;
  }
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED)
    picture->scan = REF_INTERLEAVED;
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    picture->scan = REF_ONE_FIELD;

  picture->n_components = GST_VIDEO_INFO_N_COMPONENTS (info);
  for (gint c = 0; c < picture->n_components; c++) {
    picture->components[c] = (RefComponent){ .name = names[c],
      .step_x = 1 << info->finfo->w_sub[c],
      .step_y = 1 << info->finfo->h_sub[c],
      .plane = ref_plane_new (GST_VIDEO_INFO_COMP_WIDTH (info, c),
          GST_VIDEO_INFO_COMP_HEIGHT (info, c)) };
  }
  return picture;
}

void
test_plane_fill (RefPlane *plane, gdouble value)
{
  for (gsize i = 0; i < ref_plane_size (plane); i++)
    plane->values[i] = value;
}

RefPicture *
test_picture_new_flat (const GstVideoInfo *info, guint value)
{
  RefPicture *picture = test_picture_new (info);
  guint codes = 1 << picture->depth;

  for (gint c = 0; c < picture->n_components; c++) {
    RefComponent *component = &picture->components[c];

    if (component->name == 'a')
      test_plane_fill (component->plane, codes - 1);
    else if (component->name == 'u' || component->name == 'v')
      test_plane_fill (component->plane, codes >> 1);
    else
      test_plane_fill (component->plane, value);
  }
  return picture;
}

static RefPicture *
picture_new_noise (const GstVideoInfo *info, guint32 seed, gboolean extreme)
{
  RefPicture *picture = test_picture_new (info);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  guint peak = (1 << picture->depth) - 1;

  for (gint c = 0; c < picture->n_components; c++) {
    RefPlane *plane = picture->components[c].plane;

    for (gsize i = 0; i < ref_plane_size (plane); i++) {
      guint32 bits = g_rand_int (rand);

      plane->values[i] = extreme ? (bits & 1) * peak : bits & peak;
    }
  }
  return picture;
}

RefPicture *
test_picture_new_random (const GstVideoInfo *info, guint32 seed)
{
  return picture_new_noise (info, seed, FALSE);
}

RefPicture *
test_picture_new_extreme (const GstVideoInfo *info, guint32 seed)
{
  return picture_new_noise (info, seed, TRUE);
}

/* The bytes of each row of @plane that hold samples, and the number of rows. */
static void
plane_extent (const GstVideoInfo *info, guint plane, gint *bytes, gint *rows)
{
  *bytes = *rows = 0;
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    if (GST_VIDEO_INFO_COMP_PLANE (info, c) == plane) {
      *bytes = MAX (*bytes,
          GST_VIDEO_INFO_COMP_WIDTH (info, c) *
              GST_VIDEO_INFO_COMP_PSTRIDE (info, c));
      *rows = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
    }
  }
}

GstVideoInfo
test_video_info_padded (const GstVideoInfo *info, gint row_padding, gint gap)
{
  GstVideoInfo padded = *info;

  padded.size = 0;
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (info); p++) {
    gint bytes, rows;

    plane_extent (info, p, &bytes, &rows);
    if (GST_VIDEO_INFO_IS_INTERLACED (info))
      rows = GST_ROUND_UP_2 (rows);
    padded.stride[p] = bytes + row_padding;
    padded.offset[p] = padded.size + gap;
    padded.size = padded.offset[p] + (gsize) padded.stride[p] * rows;
  }
  return padded;
}

/* Several pack and unpack functions get the last pixel of an odd row wrong, so
 * they only ever see this frame, which is rounded up to whole blocks. */
typedef struct {
  GstVideoInfo info;
  gpointer planes[GST_VIDEO_MAX_PLANES];
  gboolean wide; /* the line has 16-bit samples */
  gpointer line; /* AYUV or ARGB */
} Scratch;

static void
scratch_init (Scratch *scratch, const GstVideoInfo *info)
{
  const GstVideoFormatInfo *unpacked =
      gst_video_format_get_info (info->finfo->unpack_format);

  *scratch = (Scratch){ .wide = unpacked->bits == 16,
    .info = test_video_info (GST_VIDEO_INFO_FORMAT (info),
        GST_ROUND_UP_8 (info->width),
        GST_ROUND_UP_4 (GST_VIDEO_INFO_FIELD_HEIGHT (info))) };
  scratch->line = g_malloc0_n (scratch->info.width, 4 * sizeof (guint16));
  for (guint p = 0; p < GST_VIDEO_MAX_PLANES; p++)
    scratch->planes[p] =
        g_malloc0_n (scratch->info.height, scratch->info.stride[p]);
}

static void
scratch_clear (Scratch *scratch)
{
  for (guint p = 0; p < GST_VIDEO_MAX_PLANES; p++)
    g_free (scratch->planes[p]);
  g_free (scratch->line);
}

/* Into @buffer for GST_MAP_WRITE, out of it for GST_MAP_READ. */
static void
scratch_transfer (Scratch *scratch, const GstVideoInfo *info, GstBuffer *buffer,
    GstMapFlags flags)
{
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, info, buffer, flags))
    g_error ("cannot map a %s frame", GST_VIDEO_INFO_NAME (info));

  for (guint p = 0; p < GST_VIDEO_MAX_PLANES && scratch->planes[p]; p++) {
    gint bytes, rows;

    plane_extent (info, p, &bytes, &rows);
    for (gssize y = 0; y < rows; y++) {
      guint8 *ours =
          (guint8 *) scratch->planes[p] + y * scratch->info.stride[p];
      guint8 *theirs = (guint8 *) frame.data[p] + y * frame.info.stride[p];

      if (flags == GST_MAP_WRITE)
        memcpy (theirs, ours, bytes);
      else
        memcpy (ours, theirs, bytes);
    }
  }
  gst_video_frame_unmap (&frame);
}

static void
scratch_pack (Scratch *scratch, const RefPicture *picture, gint y)
{
  const GstVideoFormatInfo *finfo = scratch->info.finfo;
  gint width = picture->components[0].plane->width;

  for (gint x = 0; x < width; x++) {
    /* Formats such as RGBx pack the unused alpha into their padding byte. */
    guint pixel[4] = { (x * 37 + y * 101 + 11) & 0xff };

    for (gint c = 0; c < picture->n_components; c++) {
      const RefComponent *from = &picture->components[c];

      pixel[(c + 1) % 4] =
          (guint) REF_AT (from->plane, x / from->step_x, y / from->step_y);
    }
    for (gint i = 0; i < 4; i++) {
      if (scratch->wide)
        ((guint16 *) scratch->line)[4 * x + i] = pixel[i]
            << (16 - picture->depth);
      else
        ((guint8 *) scratch->line)[4 * x + i] = pixel[i];
    }
  }
  finfo->pack_func (finfo, GST_VIDEO_PACK_FLAG_NONE, scratch->line, 0,
      scratch->planes, scratch->info.stride, GST_VIDEO_CHROMA_SITE_UNKNOWN, y,
      scratch->info.width);
}

static void
scratch_unpack (Scratch *scratch, RefPicture *picture, gint y)
{
  const GstVideoFormatInfo *finfo = scratch->info.finfo;
  gdouble unit = 1 << (16 - picture->depth);

  finfo->unpack_func (finfo, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, scratch->line,
      scratch->planes, scratch->info.stride, 0, y, scratch->info.width);

  for (gint c = 0; c < picture->n_components; c++) {
    RefComponent *to = &picture->components[c];

    for (gint x = 0; x < to->plane->width; x++) {
      gint i = 4 * x * to->step_x + (c + 1) % 4;

      REF_AT (to->plane, x, y / to->step_y) = scratch->wide
          ? ((guint16 *) scratch->line)[i] / unit
          : ((guint8 *) scratch->line)[i];
    }
  }
}

static GstBuffer *
junk_buffer_new (gsize size)
{
  guint8 *bytes = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    bytes[i] = (i * 2654435761u) >> 13;
  return gst_buffer_new_wrapped (bytes, size);
}

GstBuffer *
test_buffer_new (const GstVideoInfo *info, const RefPicture *picture)
{
  GstVideoFormat format = GST_VIDEO_INFO_FORMAT (info);
  GstVideoInfo given = *info;
  GstVideoInfo usual = test_video_info_interlaced (
      format, info->width, info->height, info->interlace_mode);
  GstBuffer *buffer = junk_buffer_new (info->size);
  Scratch scratch;

  if (memcmp (given.stride, usual.stride, sizeof (usual.stride)) != 0 ||
      memcmp (given.offset, usual.offset, sizeof (usual.offset)) != 0) {
    gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE, format,
        info->width, info->height, GST_VIDEO_INFO_N_PLANES (info), given.offset,
        given.stride);
  }
  if (picture->scan != REF_PROGRESSIVE)
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  if (picture->scan == REF_ONE_FIELD)
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);

  scratch_init (&scratch, info);
  for (gint y = 0; y < GST_VIDEO_INFO_FIELD_HEIGHT (info); y++)
    scratch_pack (&scratch, picture, y);
  scratch_transfer (&scratch, info, buffer, GST_MAP_WRITE);
  scratch_clear (&scratch);
  return buffer;
}

RefPicture *
test_buffer_read (const GstVideoInfo *info, GstBuffer *buffer)
{
  /* Without a meta the layout is the default one, whatever @info's is. */
  GstVideoInfo usual = test_video_info_interlaced (GST_VIDEO_INFO_FORMAT (info),
      info->width, info->height, info->interlace_mode);
  RefPicture *picture = test_picture_new (info);
  Scratch scratch;

  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
      GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED))
    picture->scan = REF_INTERLEAVED;

  scratch_init (&scratch, info);
  scratch_transfer (&scratch, &usual, buffer, GST_MAP_READ);
  for (gint y = 0; y < GST_VIDEO_INFO_FIELD_HEIGHT (info); y++)
    scratch_unpack (&scratch, picture, y);
  scratch_clear (&scratch);
  return picture;
}

gdouble
test_tolerance (gint depth)
{
  return depth == 16 ? 1.0 : 0.6;
}

gchar *
test_picture_compare (
    const RefPicture *actual, const RefPicture *expected, gdouble tolerance)
{
  for (gint c = 0; c < expected->n_components; c++) {
    const RefPlane *got = actual->components[c].plane;
    const RefPlane *want = expected->components[c].plane;
    gsize n = ref_plane_size (want), wrong = 0, first = 0;
    gdouble worst = 0;

    g_assert (got->width == want->width && got->height == want->height);
    for (gsize i = 0; i < n; i++) {
      gdouble error = fabs (got->values[i] - want->values[i]);

      if (error <= tolerance && got->values[i] == floor (got->values[i]))
        continue;
      if (wrong++ == 0)
        first = i;
      worst = MAX (worst, error);
    }
    if (wrong > 0) {
      return g_strdup_printf ("%c(%d,%d) is %g, not %.3f; %" G_GSIZE_FORMAT
                              " of its %dx%d samples are off, by up to %.3f",
          expected->components[c].name, (gint) (first % want->width),
          (gint) (first / want->width), got->values[first], want->values[first],
          wrong, want->width, want->height, worst);
    }
  }
  return NULL;
}
