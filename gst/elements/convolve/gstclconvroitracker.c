/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/convolve/gstclconvroitracker.h"

#include "elements/gstclconvrectangles.h"

#include <gst/video/video.h>
#include <math.h>

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* 0.1 * 70 is a little over 7 in binary, and must not round up to 8. */
#define MARGIN_SLACK 1e-9

typedef struct {
  GstClconvArea area;
  GQuark label;
  guint64 frame; /* the latest that carried it */
} Detection;

struct _GstClconvRoiTracker {
  /* A set of Detection, so that holding a still ROI costs nothing more. */
  GHashTable *detections;
  guint64 newest, current; /* frames */
  gint width, height;
};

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
  const GstClconvArea *area = &((const Detection *) key)->area;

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
  self->current = self->newest;
}

static gint
limit (gdouble coordinate)
{
  return (gint) CLAMP (
      coordinate, -GST_CLCONV_MAX_COORDINATE, GST_CLCONV_MAX_COORDINATE);
}

/* Along one axis, with both edges rounded outwards. */
static void
rescale (gdouble *start, gdouble *length, gint from, gint to)
{
  gint end = limit (ceil ((*start + *length) * to / from));

  *start = limit (floor (*start * to / from));
  *length = end - *start;
}

void
gst_clconv_roi_tracker_set_size (
    GstClconvRoiTracker *self, gint width, gint height)
{
  g_autoptr (GList) held = g_hash_table_get_keys (self->detections);

  g_hash_table_steal_all (self->detections);
  for (GList *link = held; link; link = link->next) {
    Detection *detection = link->data;
    GstClconvArea *area = &detection->area;

    if (width != self->width)
      rescale (&area->x, &area->width, self->width, width);
    if (height != self->height)
      rescale (&area->y, &area->height, self->height, height);

    /* Two may have become one, which lasts as long as the later. */
    const Detection *twin = g_hash_table_lookup (self->detections, detection);

    if (twin)
      detection->frame = MAX (detection->frame, twin->frame);
    g_hash_table_add (self->detections, detection);
  }
  self->width = width;
  self->height = height;
}

static void
add_detection (GstClconvRoiTracker *self, GstClconvArea area, GQuark label)
{
  Detection detection = { area, label, self->newest };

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
      add_detection (self, (GstClconvArea){ x, y, width, height },
          gst_analytics_od_mtd_get_obj_type (&object));
  }
}
#endif

void
gst_clconv_roi_tracker_add_frame (GstClconvRoiTracker *self, GstBuffer *buffer)
{
  gpointer state = NULL;
  GstMeta *meta;

  self->newest++;
  while ((meta = gst_buffer_iterate_meta (buffer, &state))) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      const GstVideoRegionOfInterestMeta *roi = (gpointer) meta;

      /* Detectors store the negative corner of an overhanging ROI as it is. */
      add_detection (self,
          (GstClconvArea){ (gint) roi->x, (gint) roi->y, roi->w, roi->h },
          roi->roi_type);
    }
#ifdef HAVE_GST_ANALYTICS
    if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE)
      add_analytics (self, (GstAnalyticsRelationMeta *) meta);
#endif
  }
}

void
gst_clconv_roi_tracker_advance (
    GstClconvRoiTracker *self, const GstClconvRoiSettings *settings)
{
  GHashTableIter iter;
  gpointer held;

  self->current++;
  g_hash_table_iter_init (&iter, self->detections);
  while (g_hash_table_iter_next (&iter, &held, NULL)) {
    if (((Detection *) held)->frame + settings->roi_hold < self->current)
      g_hash_table_iter_remove (&iter);
  }
}

static void
add_roi (const GstClconvRoiTracker *self, GstClconvRoiList *list,
    const GstClconvRoiSettings *settings, GstClconvArea area)
{
  gdouble across = ceil (settings->roi_margin * area.width - MARGIN_SLACK);
  gdouble down = ceil (settings->roi_margin * area.height - MARGIN_SLACK);
  GstClconvRoi roi = {
    .rect = { limit (area.x - across), limit (area.y - down),
        limit (area.x + area.width + across),
        limit (area.y + area.height + down) },
    .size = settings->roi_scale * MAX (area.width, area.height),
  };
  GstClconvRect *rect = &roi.rect;

  /* One that the limits have emptied is far away, and stays so. */
  rect->x0 = MIN (rect->x0, GST_CLCONV_MAX_COORDINATE - 1);
  rect->y0 = MIN (rect->y0, GST_CLCONV_MAX_COORDINATE - 1);
  rect->x1 = MAX (rect->x1, rect->x0 + 1);
  rect->y1 = MAX (rect->y1, rect->y0 + 1);

  g_array_append_val (list->rois, roi);
  if (rect->x1 > 0 && rect->y1 > 0 && rect->x0 < self->width &&
      rect->y0 < self->height)
    list->n_on_frame++;
  else
    list->stray = *rect;
}

gboolean
gst_clconv_labels_contain (const GArray *labels, GQuark label)
{
  for (guint i = 0; i < labels->len; i++) {
    if (g_array_index (labels, GQuark, i) == label)
      return TRUE;
  }
  return FALSE;
}

GstClconvRoiList
gst_clconv_roi_tracker_get_rois (GstClconvRoiTracker *self,
    const GstClconvRoiSettings *settings, const GArray *rectangles,
    const GArray *roi_types)
{
  GstClconvRoiList list = {
    .rois = g_array_new (FALSE, FALSE, sizeof (GstClconvRoi)),
    .ignored = g_array_new (FALSE, FALSE, sizeof (GQuark)),
  };
  gboolean takes_all = !roi_types || roi_types->len == 0;
  GHashTableIter iter;
  gpointer key;

  for (guint i = 0; rectangles && i < rectangles->len; i++)
    add_roi (self, &list, settings,
        gst_clconv_rectangle_place (
            &g_array_index (rectangles, GstClconvRectangle, i), self->width,
            self->height));

  g_hash_table_iter_init (&iter, self->detections);
  while (g_hash_table_iter_next (&iter, &key, NULL)) {
    const Detection *detection = key;

    if (takes_all || gst_clconv_labels_contain (roi_types, detection->label)) {
      add_roi (self, &list, settings, detection->area);
      list.matched = TRUE;
    } else if (!gst_clconv_labels_contain (list.ignored, detection->label)) {
      g_array_append_val (list.ignored, detection->label);
    }
  }
  return list;
}

void
gst_clconv_roi_list_clear (GstClconvRoiList *list)
{
  g_clear_pointer (&list->rois, g_array_unref);
  g_clear_pointer (&list->ignored, g_array_unref);
}
