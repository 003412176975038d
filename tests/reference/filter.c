/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference/reference.h"

#include <math.h>
#include <string.h>

/* Either a full matrix, or a row followed by a column. */
typedef struct {
  RefPlane *first;
  RefPlane *second;
} Kernel;

static void
kernel_clear (Kernel *kernel)
{
  g_free (kernel->first);
  g_free (kernel->second);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Kernel, kernel_clear)

static RefPlane *
kernel_run (
    const Kernel *kernel, const RefPlane *in, RefBorder border, double outside)
{
  if (!kernel->second)
    return ref_convolve (in, kernel->first, border, outside);
  return ref_convolve_separable (
      in, kernel->first, kernel->second, border, outside);
}

RefFilter *
ref_filter_new (void)
{
  RefFilter defaults = { .sigma = 1.2,
    .sigma_y = -1,
    .radius = 1,
    .amount = 1,
    .cell_size = 16,
    .fill_color = 0xff000000,
    .per_field = TRUE };

  return g_memdup2 (&defaults, sizeof (defaults));
}

void
ref_filter_free (RefFilter *filter)
{
  g_free (filter->kernel);
  g_free (filter->kernel_x);
  g_free (filter->kernel_y);
  g_free (filter);
}

static gboolean
is_sharpen (const RefFilter *filter)
{
  return filter->kind == REF_SHARPEN ||
      (filter->kind == REF_GAUSSIAN && filter->sigma < 0);
}

static gboolean
is_blur (const RefFilter *filter)
{
  return (filter->kind <= REF_MOTION || filter->kind == REF_PIXELATE) &&
      !is_sharpen (filter);
}

static gboolean
is_edge (const RefFilter *filter)
{
  return filter->kind >= REF_SOBEL && filter->kind <= REF_LAPLACIAN;
}

static gboolean
is_chroma (char name)
{
  return name == 'u' || name == 'v';
}

static gboolean
is_filtered (const RefFilter *filter, char name)
{
  if (filter->kind == REF_IDENTITY)
    return FALSE;
  if (filter->components[0])
    return strchr (filter->components, name) != NULL;
  if (filter->kind == REF_FILL)
    return TRUE;
  if (is_chroma (name))
    return is_blur (filter) || filter->kind == REF_CUSTOM;
  return name != 'a' || is_blur (filter);
}

static double
peak (const RefPicture *picture)
{
  return (1 << picture->depth) - 1;
}

/* The component's value in opaque black. */
static double
black (const RefPicture *picture, char name)
{
  if (name == 'a')
    return peak (picture);
  if (is_chroma (name))
    return 1 << (picture->depth - 1);
  return picture->full_range ? 0 : 16 << (picture->depth - 8);
}

static double
bias (const RefFilter *filter, const RefPicture *picture, char name)
{
  return is_chroma (name) ? 0 : ldexp (filter->bias, picture->depth - 8);
}

static Kernel
blur_kernel (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component)
{
  gboolean field = filter->per_field && picture->scan == REF_ONE_FIELD;
  int step_x = component->step_x, step_y = component->step_y * (field ? 2 : 1);
  double size = 2 * filter->radius + 1, sigma = fabs (filter->sigma);
  double sigma_y = filter->sigma_y < 0 ? sigma : filter->sigma_y;

  switch (filter->kind) {
    case REF_BOX:
      return (Kernel){ ref_taps_box (size / step_x, FALSE),
        ref_taps_box (size / step_y, TRUE) };
    case REF_DISC:
      return (Kernel){ ref_taps_disc (size, step_x, step_y), NULL };
    case REF_MOTION:
      return (Kernel){ ref_taps_motion (size, filter->angle, step_x, step_y),
        NULL };
    default:
      return (Kernel){ ref_taps_gaussian (sigma / step_x, FALSE),
        ref_taps_gaussian (sigma_y / step_y, TRUE) };
  }
}

/* The mean of the alpha samples that each of @component's samples covers. */
static RefPlane *
alpha_under (const RefPlane *alpha, const RefComponent *component)
{
  int step_x = component->step_x, step_y = component->step_y;
  RefPlane *out =
      ref_plane_new (component->plane->width, component->plane->height);

  for (int y = 0; y < out->height; y++) {
    for (int x = 0; x < out->width; x++) {
      int right = MIN ((x + 1) * step_x, alpha->width);
      int bottom = MIN ((y + 1) * step_y, alpha->height);

      for (int j = y * step_y; j < bottom; j++) {
        for (int i = x * step_x; i < right; i++)
          REF_AT (out, x, y) += REF_AT (alpha, i, j);
      }
      REF_AT (out, x, y) /= (right - x * step_x) * (bottom - y * step_y);
    }
  }
  return out;
}

static RefPlane *
cell_means (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component, const RefPlane *in)
{
  int size = (int) filter->cell_size, step_y = 1;

  for (int c = 0; c < picture->n_components; c++) {
    step_y = MAX (step_y, picture->components[c].step_y);
    while (size % picture->components[c].step_x || size % step_y)
      size++;
  }

  int width = size / component->step_x, height = size / component->step_y;
  RefPlane *out = ref_plane_new (in->width, in->height);

  if (filter->per_field && picture->scan == REF_ONE_FIELD)
    height = (int) ceil (size / 2.0 / step_y) * step_y / component->step_y;

  for (int top = 0; top < in->height; top += height) {
    for (int left = 0; left < in->width; left += width) {
      int w = MIN (width, in->width - left), h = MIN (height, in->height - top);
      double sum = 0;

      for (int i = 0; i < w * h; i++)
        sum += REF_AT (in, left + i % w, top + i / w);
      for (int i = 0; i < w * h; i++)
        REF_AT (out, left + i % w, top + i / w) = sum / (w * h);
    }
  }
  return out;
}

/* The blur of @in, which has @component's size. */
static RefPlane *
plain_blur (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component, const RefPlane *in, double outside)
{
  if (filter->kind == REF_PIXELATE)
    return cell_means (filter, picture, component, in);

  g_auto (Kernel) kernel = blur_kernel (filter, picture, component);

  return kernel_run (&kernel, in, filter->border, outside);
}

/* @coverage may be NULL. */
static RefPlane *
blur (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component, const RefPlane *coverage)
{
  const RefPlane *in = component->plane;
  const RefPlane *alpha = ref_picture_plane (picture, 'a');
  double outside = black (picture, component->name);
  gboolean by_alpha = alpha && alpha != in &&
      (!filter->components[0] || is_filtered (filter, 'a'));
  RefPlane *out = plain_blur (filter, picture, component, in, outside);

  if (!by_alpha && !coverage)
    return out;

  double most = by_alpha ? peak (picture) : 1;
  g_autoptr (RefPlane) weighted =
      by_alpha ? alpha_under (alpha, component) : ref_plane_copy (coverage);

  for (gsize i = 0; by_alpha && coverage && i < ref_plane_size (in); i++)
    weighted->values[i] *= coverage->values[i];

  g_autoptr (RefPlane) weight =
      plain_blur (filter, picture, component, weighted, most);

  for (gsize i = 0; i < ref_plane_size (in); i++)
    weighted->values[i] *= in->values[i];

  g_autoptr (RefPlane) sum =
      plain_blur (filter, picture, component, weighted, outside * most);

  for (gsize i = 0; i < ref_plane_size (in); i++) {
    if (weight->values[i] > 0)
      out->values[i] = sum->values[i] / weight->values[i];
  }
  return out;
}

static RefPlane *
sharpen (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component)
{
  const RefPlane *in = component->plane;
  RefPlane *out = blur (filter, picture, component, NULL);

  for (gsize i = 0; i < ref_plane_size (in); i++) {
    out->values[i] =
        in->values[i] + filter->amount * (in->values[i] - out->values[i]);
  }
  return out;
}

static RefPlane *
fill (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component)
{
  guint32 argb = (guint32) filter->fill_color;
  double a = argb >> 24, r = argb >> 16 & 255, g = argb >> 8 & 255,
         b = argb & 255;
  double y =
      picture->kr * r + (1 - picture->kr - picture->kb) * g + picture->kb * b;
  const double values[] = { y, (b - y) / (1 - picture->kb) / 2,
    (r - y) / (1 - picture->kr) / 2, r, g, b, a };
  const char *names = "yuvrgba", name = component->name;
  double range = picture->full_range || name == 'a'
      ? peak (picture)
      : ldexp (is_chroma (name) ? 224 : 219, picture->depth - 8);
  RefPlane *out = ref_plane_copy (component->plane);

  for (gsize i = 0; i < ref_plane_size (out); i++) {
    out->values[i] = (name == 'a' ? 0 : black (picture, name)) +
        range * values[strchr (names, name) - names] / 255;
  }
  return out;
}

/* The horizontal gradient, or its transpose. The Laplacian has no second
 * direction: that one is all zeros. */
static RefPlane *
edge_taps (RefFilterKind kind, gboolean vertical)
{
  static const double table[][9] = {
    [REF_SOBEL] = { -1, 0, 1, -2, 0, 2, -1, 0, 1 },
    [REF_SCHARR] = { -3, 0, 3, -10, 0, 10, -3, 0, 3 },
    [REF_PREWITT] = { -1, 0, 1, -1, 0, 1, -1, 0, 1 },
    [REF_LAPLACIAN] = { 0, 1, 0, 1, -4, 1, 0, 1, 0 },
  };
  RefPlane *taps = ref_plane_new (3, 3);

  for (int i = 0; i < 9 && !(vertical && kind == REF_LAPLACIAN); i++)
    taps->values[i] = table[kind][vertical ? i % 3 * 3 + i / 3 : i];
  return taps;
}

static RefPlane *
edges (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component)
{
  char name = component->name;
  double outside = black (picture, name);
  double base = (name == 'a' ? 0 : outside) + bias (filter, picture, name);
  double divisor = filter->divisor ? filter->divisor : 1;
  g_autoptr (RefPlane) across = edge_taps (filter->kind, FALSE);
  g_autoptr (RefPlane) down = edge_taps (filter->kind, TRUE);
  g_autoptr (RefPlane) gx =
      ref_convolve (component->plane, across, filter->border, outside);
  RefPlane *out =
      ref_convolve (component->plane, down, filter->border, outside);

  for (gsize i = 0; i < ref_plane_size (out); i++) {
    out->values[i] =
        base + hypot (gx->values[i] / divisor, out->values[i] / divisor);
  }
  return out;
}

static RefPlane *
custom_taps (const RefPlane *given, gboolean flip)
{
  if (!given)
    return ref_taps_box (1, FALSE);

  RefPlane *taps = ref_plane_copy (given);
  gsize n = ref_plane_size (given);

  for (gsize i = 0; i < n && flip; i++)
    taps->values[i] = given->values[n - 1 - i];
  return taps;
}

static Kernel
custom_kernel (const RefFilter *filter)
{
  if (filter->kernel)
    return (Kernel){ custom_taps (filter->kernel, filter->flip), NULL };
  return (Kernel){ custom_taps (filter->kernel_x, filter->flip),
    custom_taps (filter->kernel_y, filter->flip) };
}

static double
taps_sum (const RefPlane *taps, gboolean magnitudes)
{
  double sum = 0;

  if (!taps)
    return 1;
  for (gsize i = 0; i < ref_plane_size (taps); i++)
    sum += magnitudes ? fabs (taps->values[i]) : taps->values[i];
  return sum;
}

static double
custom_sum (const RefFilter *filter, gboolean magnitudes)
{
  if (filter->kernel)
    return taps_sum (filter->kernel, magnitudes);
  return taps_sum (filter->kernel_x, magnitudes) *
      taps_sum (filter->kernel_y, magnitudes);
}

static double
custom_divisor (const RefFilter *filter)
{
  double sum = fabs (custom_sum (filter, FALSE));

  if (filter->divisor)
    return filter->divisor;
  return sum <= 0.001 * custom_sum (filter, TRUE) ? 1 : sum;
}

static RefPlane *
custom (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component)
{
  g_auto (Kernel) kernel = custom_kernel (filter);
  g_autoptr (RefPlane) in = ref_plane_copy (component->plane);
  char name = component->name;
  double centre = is_chroma (name) ? black (picture, name) : 0;
  double divisor = custom_divisor (filter);

  for (gsize i = 0; i < ref_plane_size (in); i++)
    in->values[i] -= centre;

  RefPlane *out =
      kernel_run (&kernel, in, filter->border, black (picture, name) - centre);

  for (gsize i = 0; i < ref_plane_size (out); i++) {
    double v = out->values[i] / divisor;

    if (filter->absolute && !is_chroma (name))
      v = fabs (v);
    out->values[i] = centre + v + bias (filter, picture, name);
  }
  return out;
}

static RefPlane *
filter_component (const RefFilter *filter, const RefPicture *picture,
    const RefComponent *component, const RefPlane *coverage)
{
  if (is_filtered (filter, component->name)) {
    if (filter->kind == REF_FILL)
      return fill (filter, picture, component);
    if (is_blur (filter))
      return blur (filter, picture, component, coverage);
    if (is_sharpen (filter))
      return sharpen (filter, picture, component);
    if (is_edge (filter))
      return edges (filter, picture, component);
    return custom (filter, picture, component);
  }

  RefPlane *out = ref_plane_copy (component->plane);

  if (is_edge (filter) && is_chroma (component->name) &&
      !filter->components[0]) {
    for (gsize i = 0; i < ref_plane_size (out); i++)
      out->values[i] = black (picture, component->name);
  }
  return out;
}

static RefPicture *
filter_picture (
    const RefFilter *filter, const RefPicture *in, const RefPicture *coverage)
{
  RefPicture *out = g_memdup2 (in, sizeof (RefPicture));

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *component = &in->components[c];
    /* A plane of one row has an empty second field. */
    RefPlane *plane = component->plane->height
        ? filter_component (filter, in, component,
              coverage ? coverage->components[c].plane : NULL)
        : ref_plane_copy (component->plane);

    for (gsize i = 0; i < ref_plane_size (plane); i++)
      plane->values[i] = CLAMP (plane->values[i], 0, peak (in));
    out->components[c].plane = plane;
  }
  return out;
}

static RefPicture *
take_field (const RefPicture *frame, int parity)
{
  RefPicture *field = g_memdup2 (frame, sizeof (RefPicture));

  field->scan = REF_ONE_FIELD;
  for (int c = 0; c < frame->n_components; c++) {
    const RefPlane *from = frame->components[c].plane;
    RefPlane *to = ref_plane_new (from->width, (from->height + 1 - parity) / 2);

    for (int y = 0; y < to->height; y++) {
      memcpy (&REF_AT (to, 0, y), &REF_AT (from, 0, 2 * y + parity),
          sizeof (double) * to->width);
    }
    field->components[c].plane = to;
  }
  return field;
}

static void
put_field (RefPicture *frame, const RefPicture *field, int parity)
{
  for (int c = 0; c < frame->n_components; c++) {
    const RefPlane *from = field->components[c].plane;

    for (int y = 0; y < from->height; y++) {
      memcpy (&REF_AT (frame->components[c].plane, 0, 2 * y + parity),
          &REF_AT (from, 0, y), sizeof (double) * from->width);
    }
  }
}

RefPicture *
ref_filter_apply_isolated (
    const RefFilter *filter, const RefPicture *in, const RefPicture *coverage)
{
  if (in->scan != REF_INTERLEAVED || !filter->per_field)
    return filter_picture (filter, in, coverage);

  RefPicture *out = ref_picture_copy (in);

  for (int parity = 0; parity < 2; parity++) {
    g_autoptr (RefPicture) field = take_field (in, parity);
    g_autoptr (RefPicture) shares =
        coverage ? take_field (coverage, parity) : NULL;
    g_autoptr (RefPicture) filtered = filter_picture (filter, field, shares);

    put_field (out, filtered, parity);
  }
  return out;
}

RefPicture *
ref_filter_apply (const RefFilter *filter, const RefPicture *in)
{
  return ref_filter_apply_isolated (filter, in, NULL);
}

double
ref_filter_gain (const RefFilter *filter)
{
  if (is_sharpen (filter))
    return fabs (1 + filter->amount) + fabs (filter->amount);
  if (is_edge (filter)) {
    g_autoptr (RefPlane) taps = edge_taps (filter->kind, FALSE);

    return taps_sum (taps, TRUE) /
        (filter->divisor ? fabs (filter->divisor) : 1);
  }
  if (filter->kind == REF_CUSTOM)
    return custom_sum (filter, TRUE) / fabs (custom_divisor (filter));
  return 1;
}
