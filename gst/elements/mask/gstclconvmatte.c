/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/mask/gstclconvmatte.h"

#include "base/gstclconvmaskmeta.h"
#include "ops/gstclconvlayout.h"
#include "runtime/gstclconverror.h"

#define REFUSE(error, ...) \
  (g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_FRAME, __VA_ARGS__), \
      NULL)

struct _GstClconvMatte {
  GstVideoInfo in, out;
  GstVideoConverter *converter;
  GstVideoFrame plain; /* ARGB, AYUV or GRAY8 */
  guint8 levels[256];
};

/* The converter only unpacks: its matrices do not keep white at 255, and it
 * changes the range only along with the matrix. */
static GstVideoInfo
find_plain_info (const GstVideoInfo *in)
{
  GstVideoFormat format = GST_VIDEO_FORMAT_GRAY8;
  GstVideoInfo info;

  if (GST_VIDEO_INFO_IS_RGB (in))
    format = GST_VIDEO_FORMAT_ARGB;
  else if (GST_VIDEO_INFO_HAS_ALPHA (in))
    format = GST_VIDEO_FORMAT_AYUV;
  gst_video_info_set_format (&info, format, in->width, in->height);
  info.fps_n = in->fps_n;
  info.fps_d = in->fps_d;
  info.interlace_mode = in->interlace_mode;
  info.colorimetry = in->colorimetry;
  return info;
}

GstClconvMatte *
gst_clconv_matte_new (const GstCaps *caps, GError **error)
{
  GstVideoInfo in;

  if (!gst_video_info_from_caps (&in, caps) || !in.finfo->unpack_func)
    return REFUSE (error, "Its caps are not those of a whole raw picture");
  if (MAX (in.width, in.height) > GST_CLCONV_MAX_SIDE)
    return REFUSE (error, "It is %dx%d, but the limit is %d pixels on a side",
        in.width, in.height, GST_CLCONV_MAX_SIDE);

  GstClconvMatte *self = g_new0 (GstClconvMatte, 1);
  GstVideoInfo info = find_plain_info (&in);
  g_autoptr (GstBuffer) buffer =
      gst_buffer_new_allocate (NULL, info.size, NULL);

  self->in = in;
  gst_video_info_set_format (
      &self->out, GST_VIDEO_FORMAT_GRAY8, in.width, in.height);
  self->converter = gst_video_converter_new (&in, &info,
      gst_structure_new ("options", GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
          GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE, NULL));
  if (!self->converter || !buffer ||
      !gst_video_frame_map (&self->plain, &info, buffer, GST_MAP_READWRITE)) {
    gst_clconv_matte_free (self);
    return REFUSE (
        error, "%s cannot be converted to grey", GST_VIDEO_INFO_NAME (&in));
  }

  for (gint i = 0; i < 256; i++)
    self->levels[i] = info.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235
        ? CLAMP (((i - 16) * 255 + 109) / 219, 0, 255)
        : i;
  return self;
}

void
gst_clconv_matte_free (GstClconvMatte *self)
{
  if (self->plain.buffer)
    gst_video_frame_unmap (&self->plain);
  g_clear_pointer (&self->converter, gst_video_converter_free);
  g_free (self);
}

static void
finish_row (const GstClconvMatte *self, const guint8 *from, guint8 *to)
{
  gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (&self->in);

  if (GST_VIDEO_FRAME_FORMAT (&self->plain) == GST_VIDEO_FORMAT_GRAY8) {
    for (gint x = 0; x < self->in.width; x++)
      to[x] = self->levels[from[x]];
    return;
  }
  for (gint x = 0; x < self->in.width; x++, from += 4) {
    gint luma = is_rgb
        ? (77 * from[1] + 150 * from[2] + 29 * from[3] + 128) / 256
        : from[1];

    to[x] = (self->levels[luma] * from[0] + 127) / 255;
  }
}

/* GstVideoFrame trusts a GstVideoMeta, and complains on the console. */
static gboolean
fits (const GstVideoInfo *info, GstBuffer *picture)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (picture);
  gint64 size = (gint64) gst_buffer_get_size (picture);

  if (!meta)
    return size >= (gint64) info->size;
  if (meta->format != GST_VIDEO_INFO_FORMAT (info) ||
      meta->width < (guint) info->width || meta->height < (guint) info->height)
    return FALSE;

  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info) &&
       !GST_VIDEO_FORMAT_INFO_IS_TILED (info->finfo);
       c++) {
    guint plane = GST_VIDEO_INFO_COMP_PLANE (info, c);
    gint64 top = (gint64) meta->offset[plane];
    gint64 bottom = top +
        (gint64) meta->stride[plane] *
            (GST_VIDEO_INFO_COMP_HEIGHT (info, c) - 1);
    gint row = GST_VIDEO_INFO_COMP_WIDTH (info, c) *
        GST_VIDEO_INFO_COMP_PSTRIDE (info, c);

    if (MIN (top, bottom) < 0 || MAX (top, bottom) + row > size)
      return FALSE;
  }
  return TRUE;
}

GstSample *
gst_clconv_matte_convert (
    GstClconvMatte *self, GstBuffer *picture, GError **error)
{
  GstVideoFrame frame;

  if (!fits (&self->in, picture) ||
      !gst_video_frame_map (&frame, &self->in, picture, GST_MAP_READ))
    return REFUSE (error,
        "Its buffer of %" G_GSIZE_FORMAT
        " bytes does not hold the %s %dx%d picture of the caps",
        gst_buffer_get_size (picture), GST_VIDEO_INFO_NAME (&self->in),
        self->in.width, self->in.height);
  gst_video_converter_frame (self->converter, &frame, &self->plain);
  gst_video_frame_unmap (&frame);

  const guint8 *plain = GST_VIDEO_FRAME_PLANE_DATA (&self->plain, 0);
  guint8 *data = g_malloc0 (self->out.size);

  for (gssize y = 0; y < self->in.height; y++)
    finish_row (self,
        plain + y * GST_VIDEO_FRAME_PLANE_STRIDE (&self->plain, 0),
        data + y * self->out.stride[0]);
  return gst_clconv_mask_new (&self->out, data);
}
