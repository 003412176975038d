/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "stats/expected.h"

#include <math.h>
#include <stdlib.h>

/* timestamp, stream-time, running-time, duration, format, depth, source, frame
 */
#define N_LABELS 8
/* Each Sobel magnitude is rounded to 1/256, so their deviation moves by at most
 * half of that, and a little for a float square root. */
#define SI_TOLERANCE 0.0025

typedef struct {
  const GstStructure *stats;
  const gchar *what;
  gint n_fields; /* checked so far */
} Check;

gdouble
test_field (const GstStructure *stats, const gchar *name)
{
  const GValue *value = gst_structure_get_value (stats, name);

  fail_unless (value != NULL, "no field %s", name);
  return G_VALUE_HOLDS_UINT (value) ? g_value_get_uint (value)
                                    : g_value_get_double (value);
}

static void
check_field (Check *check, const gchar *name, GType type, gdouble expected,
    gdouble tolerance)
{
  fail_unless (gst_structure_has_field_typed (check->stats, name, type),
      "%s: no %s of type %s", check->what, name, g_type_name (type));

  gdouble actual = test_field (check->stats, name);

  fail_unless (fabs (actual - expected) <= tolerance + 1e-11 * expected,
      "%s: %s is %.17g, not %.17g", check->what, name, actual, expected);
  check->n_fields++;
}

static void
check_component_field (Check *check, gchar component, const gchar *suffix,
    GType type, gdouble value)
{
  g_autofree gchar *name = g_strdup_printf ("%c-%s", component, suffix);

  check_field (check, name, type, value, 0);
}

static gint
compare_doubles (gconstpointer a, gconstpointer b)
{
  gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

static void
check_percentiles (Check *check, const RefComponent *component)
{
  static const gchar *const names[] = { "low", "median", "high" };
  static const gdouble percents[] = { 10, 50, 90 };
  g_autoptr (RefPlane) sorted = ref_plane_copy (component->plane);
  gsize n = ref_plane_size (sorted);

  qsort (sorted->values, n, sizeof (gdouble), compare_doubles);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    gsize rank = MAX (1, rint (n * percents[i] / 100));

    check_component_field (check, component->name, names[i], G_TYPE_UINT,
        sorted->values[rank - 1]);
  }
}

static void
check_histogram (Check *check, const RefComponent *component, gint depth)
{
  g_autofree gchar *name = g_strdup_printf ("%c-histogram", component->name);
  const GValue *bins = gst_structure_get_value (check->stats, name);
  guint expected[256] = { 0 };

  fail_unless (bins && GST_VALUE_HOLDS_ARRAY (bins) &&
          gst_value_array_get_size (bins) == 256,
      "%s: no %s of 256 bins", check->what, name);
  for (gsize i = 0; i < ref_plane_size (component->plane); i++)
    expected[(guint) component->plane->values[i] >> (depth - 8)]++;
  for (guint i = 0; i < 256; i++) {
    guint actual = g_value_get_uint (gst_value_array_get_value (bins, i));

    if (actual != expected[i])
      fail ("%s: %s[%u] is %u, not %u", check->what, name, i, actual,
          expected[i]);
  }
  check->n_fields++;
}

static gdouble
mean_difference (const RefPlane *a, const RefPlane *b)
{
  gdouble sum = 0;

  for (gsize i = 0; i < ref_plane_size (a); i++)
    sum += fabs (a->values[i] - b->values[i]);
  return sum / ref_plane_size (a);
}

static gdouble
out_of_range (const RefPicture *picture)
{
  const RefPlane *luma = picture->components[0].plane;
  gdouble unit = 1 << (picture->depth - 8), count = 0;

  for (gint y = 0; y < luma->height; y++) {
    for (gint x = 0; x < luma->width; x++) {
      gboolean outside = FALSE;

      for (gint c = 0; c < 3; c++) {
        const RefComponent *from = &picture->components[c];
        gdouble value =
            REF_AT (from->plane, x / from->step_x, y / from->step_y) / unit;

        outside |= value < 16 || value > (c == 0 ? 235 : 240);
      }
      count += outside;
    }
  }
  return count / ref_plane_size (luma);
}

/* In 8-bit units. */
static RefPlane *
luma_new (const RefPicture *picture, gboolean expand)
{
  const RefPlane *red = ref_picture_plane (picture, 'r');
  const RefPlane *green = ref_picture_plane (picture, 'g');
  const RefPlane *blue = ref_picture_plane (picture, 'b');
  RefPlane *luma = ref_plane_copy (picture->components[0].plane);
  gdouble unit = 1 << (picture->depth - 8), peak = 256 * unit - 1;

  for (gsize i = 0; i < ref_plane_size (luma); i++) {
    gdouble value = luma->values[i];

    if (red) {
      value = round ((2126 * red->values[i] + 7152 * green->values[i] +
                         722 * blue->values[i]) /
          10000);
    }
    if (expand && !picture->full_range) {
      value = CLAMP (value, 16 * unit, 235 * unit) - 16 * unit;
      value = floor (value * peak / (219 * unit));
    }
    luma->values[i] = value / unit;
  }
  return luma;
}

/* @taps over the pixels that have all eight neighbours. */
static RefPlane *
filter_interior (const RefPlane *plane, const gdouble taps[9])
{
  RefPlane *out =
      ref_plane_new (MAX (plane->width - 2, 0), MAX (plane->height - 2, 0));

  for (gint y = 0; y < out->height; y++) {
    for (gint x = 0; x < out->width; x++) {
      for (gint i = 0; i < 9; i++)
        REF_AT (out, x, y) += taps[i] * REF_AT (plane, x + i % 3, y + i / 3);
    }
  }
  return out;
}

static gdouble
variance (const RefPlane *plane)
{
  gsize n = ref_plane_size (plane);
  long double sum = 0, squares = 0;

  for (gsize i = 0; i < n; i++)
    sum += plane->values[i];
  for (gsize i = 0; i < n; i++)
    squares += (plane->values[i] - sum / n) * (plane->values[i] - sum / n);
  return n > 0 ? (gdouble) (squares / n) : 0;
}

static void
check_detail (
    Check *check, const RefPicture *picture, const RefPicture *previous)
{
  static const gdouble across[] = { -1, 0, 1, -2, 0, 2, -1, 0, 1 };
  static const gdouble down[] = { -1, -2, -1, 0, 0, 0, 1, 2, 1 };
  static const gdouble cross[] = { 0, 1, 0, 1, -4, 1, 0, 1, 0 };
  g_autoptr (RefPlane) luma = luma_new (picture, FALSE);
  g_autoptr (RefPlane) full = luma_new (picture, TRUE);
  g_autoptr (RefPlane) motion = luma_new (previous, TRUE);
  g_autoptr (RefPlane) gradient = filter_interior (full, across);
  g_autoptr (RefPlane) vertical = filter_interior (full, down);
  g_autoptr (RefPlane) laplacian = filter_interior (luma, cross);

  for (gsize i = 0; i < ref_plane_size (gradient); i++)
    gradient->values[i] = hypot (gradient->values[i], vertical->values[i]);
  for (gsize i = 0; i < ref_plane_size (motion); i++)
    motion->values[i] = full->values[i] - motion->values[i];

  check_field (
      check, "si", G_TYPE_DOUBLE, sqrt (variance (gradient)), SI_TOLERANCE);
  check_field (check, "ti", G_TYPE_DOUBLE, sqrt (variance (motion)), 0);
  check_field (check, "sharpness", G_TYPE_DOUBLE, variance (laplacian), 0);
}

void
test_assert_survey (const GstStructure *stats, const RefPicture *picture,
    const RefPicture *previous, gboolean histograms, const gchar *what)
{
  Check check = { stats, what, N_LABELS + 4 * picture->n_components };

  test_assert_moments (stats, picture, what);
  if (ref_picture_plane (picture, 'y'))
    check.n_fields += 2;
  if (!previous)
    previous = picture;

  for (gint c = 0; c < picture->n_components; c++) {
    const RefComponent *component = &picture->components[c];

    check_percentiles (&check, component);
    check_component_field (&check, component->name, "diff", G_TYPE_DOUBLE,
        mean_difference (component->plane, previous->components[c].plane));
    if (histograms)
      check_histogram (&check, component, picture->depth);
  }
  if (ref_picture_plane (picture, 'u')) {
    check_field (
        &check, "out-of-range", G_TYPE_DOUBLE, out_of_range (picture), 0);
  }
  check_detail (&check, picture, previous);

  fail_unless (gst_structure_n_fields (stats) == check.n_fields,
      "%s: %d fields, not %d", what, gst_structure_n_fields (stats),
      check.n_fields);
}
