/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wide.h"

#define MIN_TAPS 33
#define NO_ALPHA (-1)

typedef struct {
  const BenchWorkload *workload;
  const guint8 *frame;
  RefBorder border;
  gint step_x, step_y;
} Source;

gboolean
bench_wide_suits (const BenchWorkload *workload)
{
  const GstVideoFormatInfo *format = workload->info.finfo;

  return workload->filter < BENCH_FILTER_PIXELATE &&
      workload->size >= MIN_TAPS &&
      !(GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format) && format->w_sub[1] > 0) &&
      (g_str_equal (workload->border, "replicate") ||
          g_str_equal (workload->border, "mirror"));
}

static gint
fold (const Source *source, gint y, gint height)
{
  if (source->border == REF_BORDER_REPLICATE || height == 1)
    return CLAMP (y, 0, height - 1);
  y = ABS (y) % (2 * height - 2);
  return MIN (y, 2 * height - 2 - y);
}

/* Multiplies @row by a row of a component. */
static void
multiply_by_row (const Source *source, gint component, gint y, RefPlane *row)
{
  const GstVideoInfo *info = &source->workload->info;
  gint step = GST_VIDEO_INFO_COMP_PSTRIDE (info, component);
  gboolean deep = info->finfo->depth[component] > 8;
  gsize offset = GST_VIDEO_INFO_COMP_OFFSET (info, component);
  /* GStreamer 1.22 puts P010's V one byte in, not one sample. */
  const guint8 *sample = source->frame +
      (deep ? GST_ROUND_UP_2 (offset) : offset) +
      (gsize) GST_VIDEO_INFO_COMP_STRIDE (info, component) *
          fold (source, y, GST_VIDEO_INFO_COMP_HEIGHT (info, component));

  for (gint x = 0; x < row->width; x++, sample += step) {
    row->values[x] *= deep
        ? GST_READ_UINT16_LE (sample) >> info->finfo->shift[component]
        : *sample;
  }
}

static RefPlane *
read_row (const Source *source, gint component, gint alpha, gint y, gint width)
{
  RefPlane *row = ref_plane_new (width, 1);

  for (gint x = 0; x < width; x++)
    row->values[x] = 1;
  multiply_by_row (source, component, y, row);
  if (alpha != NO_ALPHA)
    multiply_by_row (source, alpha, y, row);
  return row;
}

static void
add_row (RefPlane *sums, gint y, const RefPlane *row, gdouble weight)
{
  for (gint x = 0; x < sums->width; x++)
    REF_AT (sums, x, y) += weight * row->values[x];
}

static void
add_filtered_row (const Source *source, RefPlane *sums, gint y,
    const RefPlane *row, const RefPlane *taps, gint j)
{
  g_autoptr (RefPlane) across = ref_plane_new (taps->width, 1);

  for (gint i = 0; i < taps->width; i++)
    across->values[i] = REF_AT (taps, i, j);

  g_autoptr (RefPlane) filtered = ref_convolve (row, across, source->border, 0);

  add_row (sums, y, filtered, 1);
}

/* Rows from @top of a component, times @alpha, as many as @like has. */
static RefPlane *
convolve (const Source *source, gint component, gint alpha, gint top,
    const RefPlane *like)
{
  const BenchWorkload *workload = source->workload;
  gboolean separable = bench_workload_is_separable (workload);
  g_autoptr (RefPlane) taps =
      bench_workload_new_taps (workload, source->step_x, source->step_y);
  g_autoptr (RefPlane) down =
      separable ? bench_workload_new_taps (workload, source->step_y, 1) : NULL;
  g_autoptr (RefPlane) sums = ref_plane_new (like->width, like->height);
  gint height = separable ? down->width : taps->height;

  for (gint i = 0; i < height + sums->height - 1; i++) {
    g_autoptr (RefPlane) row =
        read_row (source, component, alpha, top - height / 2 + i, sums->width);

    for (gint y = MAX (i - height + 1, 0); y <= i && y < sums->height; y++) {
      if (separable)
        add_row (sums, y, row, down->values[i - y]);
      else
        add_filtered_row (source, sums, y, row, taps, i - y);
    }
  }
  return separable ? ref_convolve (sums, taps, source->border, 0)
                   : g_steal_pointer (&sums);
}

static gboolean
is_filtered (BenchFilter filter, gchar name)
{
  if (name == 'a')
    return filter != BENCH_FILTER_SHARPEN && filter != BENCH_FILTER_FULL;
  return filter != BENCH_FILTER_SHARPEN || (name != 'u' && name != 'v');
}

/* @weights is the blurred alpha, if that weights this component. */
static void
filter_component (const Source *source, gint c, gint top,
    const RefPlane *weights, RefPicture *band)
{
  BenchFilter filter = source->workload->filter;
  RefPlane *out = band->components[c].plane;
  g_autoptr (RefPlane) sums = is_filtered (filter, band->components[c].name)
      ? convolve (source, c, weights ? GST_VIDEO_COMP_A : NO_ALPHA, top, out)
      : NULL;
  g_autoptr (RefPlane) plain = NULL; /* for where no alpha is within reach */

  for (gint y = 0; y < out->height; y++) {
    g_autoptr (RefPlane) in =
        read_row (source, c, NO_ALPHA, top + y, out->width);

    for (gint x = 0; x < out->width; x++) {
      gdouble weight = weights ? REF_AT (weights, x, y) : 1;
      gdouble value = in->values[x];

      if (sums && weight > 0) {
        value = REF_AT (sums, x, y) / weight;
      } else if (sums) {
        if (!plain)
          plain = convolve (source, c, NO_ALPHA, top, out);
        value = REF_AT (plain, x, y);
      }
      if (filter == BENCH_FILTER_SHARPEN)
        value = 2 * in->values[x] - value;
      REF_AT (out, x, y) = CLAMP (value, 0, (1 << band->depth) - 1);
    }
  }
}

void
bench_wide_filter (
    const BenchWorkload *workload, gint picture, gint top, RefPicture *band)
{
  Source source = {
    .workload = workload,
    .frame = workload->pictures[picture],
    .border = g_str_equal (workload->border, "mirror") ? REF_BORDER_MIRROR
                                                       : REF_BORDER_REPLICATE,
  };
  g_autoptr (RefPlane) weights = NULL;

  /* Backwards, as alpha comes last. */
  for (gint c = band->n_components - 1; c >= 0; c--) {
    const RefComponent *component = &band->components[c];

    source.step_x = component->step_x;
    source.step_y = component->step_y;
    filter_component (&source, c, top / source.step_y, weights, band);
    if (component->name == 'a' && workload->filter != BENCH_FILTER_FULL)
      weights = convolve (&source, c, NO_ALPHA, top, component->plane);
  }
}
