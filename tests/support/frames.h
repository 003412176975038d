/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Test frames: reference pictures to and from GstBuffers, through each format's
 * own pack and unpack functions. Needs gst_init() but no running test, and any
 * thread may call. The caller owns every returned pointer. */

#pragma once

#include <gst/video/video.h>

#include "reference/reference.h"

G_BEGIN_DECLS

/* The formats that the elements must take; ends with UNKNOWN. */
extern const GstVideoFormat test_formats[];

/* Progressive, 25 frames a second, default colorimetry. */
GstVideoInfo test_video_info (GstVideoFormat format, gint width, gint height);
/* @height is the whole frame's, in alternate mode too. */
GstVideoInfo test_video_info_interlaced (
    GstVideoFormat format, gint width, gint height, GstVideoInterlaceMode mode);

/* All zeros. Mixed mode counts as progressive: set the picture's scan. */
RefPicture *test_picture_new (const GstVideoInfo *info);
/* Every sample is @value, except that chroma is neutral and alpha opaque. */
RefPicture *test_picture_new_flat (const GstVideoInfo *info, guint value);
/* Uniform over all code values. */
RefPicture *test_picture_new_random (const GstVideoInfo *info, guint32 seed);
/* Each sample is 0 or the peak, at random. */
RefPicture *test_picture_new_extreme (const GstVideoInfo *info, guint32 seed);

void test_plane_fill (RefPlane *plane, gdouble value);

/* @info with @row_padding more bytes in each row and @gap before each plane. */
GstVideoInfo test_video_info_padded (
    const GstVideoInfo *info, gint row_padding, gint gap);

/* A buffer with @info's strides and offsets, a GstVideoMeta if they are not the
 * default ones, and junk wherever there is no sample. It has no timestamp. */
GstBuffer *test_buffer_new (
    const GstVideoInfo *info, const RefPicture *picture);

/* Follows @buffer's GstVideoMeta, if any. Stray low bits in a format such as
 * P010 come out as a fraction. */
RefPicture *test_buffer_read (const GstVideoInfo *info, GstBuffer *buffer);

/* How far a sample may be from the exact value, up to a gain of 4. */
gdouble test_tolerance (gint depth);

/* NULL if all of @actual is whole and within @tolerance of @expected, else a
 * description of how many samples are not, and of the first. */
gchar *test_picture_compare (
    const RefPicture *actual, const RefPicture *expected, gdouble tolerance);

G_END_DECLS
