/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvroitracker.h"

#include <gst/video/video.h>
#include <math.h>

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* 0.1 * 70 is a little over 7 in binary, and must not round up to 8. */
#define MARGIN_SLACK 1e-9

/* An ROI as it was given. Doubles hold any sum of 32-bit values exactly. */
typedef struct {
  gdouble x, y, width, height;
} Area;

typedef struct {
  Area area;
  GQuark label;
  guint64 frame; /* the latest that carried it */
} Detection;

struct _GstClconvRoiTracker {
  /* A set of Detection, so that holding a still ROI costs nothing more. */
  GHashTable *detections;
  guint64 frame;
  gint width, height;
};

static gboolean
parse_rectangle (const gchar *text, Area *area, GError **error)
{
  static const gchar *const names[] = { "x", "y", "w", "h" };
  g_auto (GStrv) fields = g_strsplit (text, ",", -1);
  gint64 values[4];

  if (g_strv_length (fields) != 4) {
    g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
        "it has %u values, not the four of x,y,w,h", g_strv_length (fields));
    return FALSE;
  }
  for (gint i = 0; i < 4; i++) {
    gint least = i < 2 ? G_MININT : 1;

    if (!g_ascii_string_to_signed (
            g_strstrip (fields[i]), 10, least, G_MAXINT, &values[i], NULL)) {
      g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
          "%s is not a whole number from %d to %d", names[i], least, G_MAXINT);
      return FALSE;
    }
  }
  *area = (Area){ values[0], values[1], values[2], values[3] };
  return TRUE;
}

/* A list of Area. */
GArray *
gst_clconv_rectangles_parse (const gchar *text, GError **error)
{
  g_autoptr (GArray) areas = g_array_new (FALSE, FALSE, sizeof (Area));
  g_auto (GStrv) pieces = g_strsplit_set (text, ";\n", -1);

  for (gchar **piece = pieces; *piece; piece++) {
    Area area;

    if (!*g_strstrip (*piece))
      continue;
    if (!parse_rectangle (*piece, &area, error)) {
      g_autofree gchar *shown =
          g_utf8_make_valid (*piece, MIN (strlen (*piece), 60));

      g_prefix_error (error, "box %u, \"%s\": ", areas->len + 1, shown);
      return NULL;
    }
    g_array_append_val (areas, area);
  }
  return g_steal_pointer (&areas);
}

/* A list of GQuark. */
GArray *
gst_clconv_roi_types_parse (const gchar *text)
{
  GArray *labels = g_array_new (FALSE, FALSE, sizeof (GQuark));
  g_auto (GStrv) names = g_strsplit (text, ",", -1);

  for (gchar **name = names; *name; name++) {
    if (*g_strstrip (*name))
      g_array_append_vals (labels, &(GQuark){ g_quark_from_string (*name) }, 1);
  }
  return labels;
}

static guint
detection_hash (gconstpointer key)
{
  const Area *area = &((const Detection *) key)->area;

  return (guint) (gint64) (area->x * 7 + area->y * 65537 + area->width * 1021 +
      area->height * 262147);
}

static gboolean
detection_equal (gconstpointer a, gconstpointer b)
{
  const Detection *one = a, *other = b;

  return one->label == other->label && one->area.x == other->area.x &&
      one->area.y == other->area.y && one->area.width == other->area.width &&
      one->area.height == other->area.height;
}

GstClconvRoiTracker *
gst_clconv_roi_tracker_new (void)
{
  GstClconvRoiTracker *self = g_new0 (GstClconvRoiTracker, 1);

  self->detections =
      g_hash_table_new_full (detection_hash, detection_equal, g_free, NULL);
  return self;
}

void
gst_clconv_roi_tracker_free (GstClconvRoiTracker *self)
{
  g_hash_table_unref (self->detections);
  g_free (self);
}

void
gst_clconv_roi_tracker_reset (GstClconvRoiTracker *self)
{
  g_hash_table_remove_all (self->detections);
}

void
gst_clconv_roi_tracker_set_size (
    GstClconvRoiTracker *self, gint width, gint height)
{
  if (width != self->width || height != self->height)
    gst_clconv_roi_tracker_reset (self);
  self->width = width;
  self->height = height;
}

static void
add_detection (GstClconvRoiTracker *self, Area area, GQuark label)
{
  Detection detection = { area, label, self->frame };

  if (area.width > 0 && area.height > 0)
    g_hash_table_add (
        self->detections, g_memdup2 (&detection, sizeof detection));
}

#ifdef HAVE_GST_ANALYTICS
static void
add_analytics (GstClconvRoiTracker *self, GstAnalyticsRelationMeta *meta)
{
  gpointer state = NULL;
  GstAnalyticsODMtd object;

  while (gst_analytics_relation_meta_iterate (
      meta, &state, gst_analytics_od_mtd_get_mtd_type (), &object)) {
    gint x, y, width, height;
    gfloat confidence;

    /* For a rotated detection, this gives the upright ROI around it. */
    if (gst_analytics_od_mtd_get_location (
            &object, &x, &y, &width, &height, &confidence))
      add_detection (self, (Area){ x, y, width, height },
          gst_analytics_od_mtd_get_obj_type (&object));
  }
}
#endif

void
gst_clconv_roi_tracker_add_frame (GstClconvRoiTracker *self,
    const GstClconvRoiSettings *settings, GstBuffer *buffer)
{
  GHashTableIter iter;
  gpointer held, state = NULL;
  GstMeta *meta;

  self->frame++;
  g_hash_table_iter_init (&iter, self->detections);
  while (g_hash_table_iter_next (&iter, &held, NULL)) {
    if (self->frame - ((Detection *) held)->frame > settings->roi_hold)
      g_hash_table_iter_remove (&iter);
  }

  while ((meta = gst_buffer_iterate_meta (buffer, &state))) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      const GstVideoRegionOfInterestMeta *roi = (gpointer) meta;

      /* Detectors store the negative corner of an overhanging ROI as it is. */
      add_detection (self,
          (Area){ (gint) roi->x, (gint) roi->y, roi->w, roi->h },
          roi->roi_type);
    }
#ifdef HAVE_GST_ANALYTICS
    if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE)
      add_analytics (self, (GstAnalyticsRelationMeta *) meta);
#endif
  }
}

static gint
limit (gdouble coordinate)
{
  return (gint) CLAMP (
      coordinate, -GST_CLCONV_MAX_COORDINATE, GST_CLCONV_MAX_COORDINATE);
}

static void
add_roi (GArray *rois, const GstClconvRoiSettings *settings, Area area)
{
  gdouble across = ceil (settings->roi_margin * area.width - MARGIN_SLACK);
  gdouble down = ceil (settings->roi_margin * area.height - MARGIN_SLACK);
  GstClconvRoi roi = {
    .rect = { limit (area.x - across), limit (area.y - down),
        limit (area.x + area.width + across),
        limit (area.y + area.height + down) },
    .size = settings->roi_scale * MAX (area.width, area.height),
  };

  if (roi.rect.x0 < roi.rect.x1 && roi.rect.y0 < roi.rect.y1)
    g_array_append_val (rois, roi);
}

/* A list that names no label selects every ROI. */
static gboolean
is_selected (const GArray *labels, GQuark label)
{
  for (guint i = 0; labels && i < labels->len; i++) {
    if (g_array_index (labels, GQuark, i) == label)
      return TRUE;
  }
  return !labels || labels->len == 0;
}

GArray *
gst_clconv_roi_tracker_get_rois (GstClconvRoiTracker *self,
    const GstClconvRoiSettings *settings, const GArray *rectangles,
    const GArray *roi_types)
{
  GArray *rois = g_array_new (FALSE, FALSE, sizeof (GstClconvRoi));
  GHashTableIter iter;
  gpointer key;

  for (guint i = 0; rectangles && i < rectangles->len; i++)
    add_roi (rois, settings, g_array_index (rectangles, Area, i));

  g_hash_table_iter_init (&iter, self->detections);
  while (g_hash_table_iter_next (&iter, &key, NULL)) {
    const Detection *detection = key;

    if (is_selected (roi_types, detection->label))
      add_roi (rois, settings, detection->area);
  }
  return rois;
}
