/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/convolve/gstclconvmmatable.h"

#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

G_STATIC_ASSERT (sizeof (GstClconvMmaHeader) <= TABLE_HEADER);

/* The unit of an unweighted sample that is read as a half. */
#define SAMPLE_UNIT 0x1p-24

/* What the magnitudes of a matrix's taps are scaled to add up to. The second
 * keeps the sums across within a half's range where samples are large. */
#define SCALE 0x1p15
#define WEIGHTED_ACROSS_SCALE 0x1p6

/* Slightly smaller scales round the taps differently, and often better. */
#define SCALE_TRIES 24
#define SCALE_STEP 0.9973
#define GOOD_ERROR 0x1p-13
#define NO_ERROR 0x1p-40

/* Relative errors: of one half, of two limbs, and of one product, which
 * truncates its sum. The last is three times what an H200 shows. */
#define HALF_ERROR 0x1p-11
#define LIMBS_ERROR 0x1p-21
#define PRODUCT_ERROR 0x1p-22

#define HALF_SIGN 0x8000

/* Half of the step between the smallest halves. */
#define HALF_FLOOR 0x1p-25

/* A sum in its positive and its negative part, both as magnitudes. */
typedef struct {
  gdouble plus, minus;
} Parts;

/* The taps of one product, for both parities, on one scale. */
typedef struct {
  GstClconvMatrix *const *taps;
  Parts sum;
  gdouble least; /* magnitude other than 0 */
  gdouble scale;
  Parts error; /* of one limb */
} Axis;

static void
add_part (Parts *parts, gdouble value)
{
  parts->plus += MAX (value, 0);
  parts->minus += MAX (-value, 0);
}

static Parts
larger_parts (Parts a, Parts b)
{
  return (Parts){ MAX (a.plus, b.plus), MAX (a.minus, b.minus) };
}

static gdouble
magnitude (Parts parts)
{
  return parts.plus + parts.minus;
}

/* The most that the outer product of two rows can give on samples up to 1. */
static gdouble
worst_product (Parts a, Parts b)
{
  return MAX (
      a.plus * b.plus + a.minus * b.minus, a.plus * b.minus + a.minus * b.plus);
}

static cl_half
to_half (gdouble value)
{
  return cl_half_from_double (value, CL_HALF_RTE);
}

/* Khronos's function overflows an int on the sign bit. */
static gdouble
from_half (cl_half half)
{
  gdouble size = cl_half_to_float (half & ~HALF_SIGN);

  return half & HALF_SIGN ? -size : size;
}

static gint
count_parities (GstClconvMatrix *const *taps)
{
  return taps[0] == taps[1] ? 1 : 2;
}

static Axis
measure_axis (GstClconvMatrix *const *taps, gdouble total)
{
  Axis axis = { .taps = taps, .least = G_MAXDOUBLE };

  for (gint parity = 0; parity < count_parities (taps); parity++) {
    Parts sum = { 0 };

    for (gint i = 0; i < taps[parity]->width * taps[parity]->height; i++) {
      gdouble tap = taps[parity]->values[i];

      add_part (&sum, tap);
      if (tap != 0)
        axis.least = MIN (axis.least, fabs (tap));
    }
    axis.sum = larger_parts (axis.sum, sum);
  }
  axis.scale = magnitude (axis.sum) > 0 ? total / magnitude (axis.sum) : 1;
  return axis;
}

static Parts
rounding_error (const Axis *axis, gdouble scale)
{
  Parts worst = { 0 };

  for (gint parity = 0; parity < count_parities (axis->taps); parity++) {
    const GstClconvMatrix *taps = axis->taps[parity];
    Parts error = { 0 };

    for (gint i = 0; i < taps->width * taps->height; i++)
      add_part (&error,
          from_half (to_half (taps->values[i] * scale)) / scale -
              taps->values[i]);
    worst = larger_parts (worst, error);
  }
  return worst;
}

static void
tune_scale (Axis *axis)
{
  gdouble best = G_MAXDOUBLE, scale = axis->scale;

  /* Multiples of the least tap, as in a box, need not be rounded at all. */
  gdouble whole = exp2 (floor (log2 (scale * axis->least))) / axis->least;

  if (magnitude (rounding_error (axis, whole)) <
      NO_ERROR * magnitude (axis->sum)) {
    axis->scale = whole;
    return;
  }

  for (gint i = 0; i < SCALE_TRIES && best > GOOD_ERROR * magnitude (axis->sum);
       i++) {
    Parts error = rounding_error (axis, scale);

    if (MAX (error.plus, error.minus) < best) {
      best = MAX (error.plus, error.minus);
      axis->error = error;
      axis->scale = scale;
    }
    scale *= SCALE_STEP;
  }
}

/* A full matrix has no second product, which is as good as one tap of 1. */
static void
measure_axes (const GstClconvPass *pass, gboolean tuned, Axis *x, Axis *y)
{
  gboolean separable = pass->params.separable;

  *x = measure_axis (pass->first,
      separable && pass->params.weights ? WEIGHTED_ACROSS_SCALE : SCALE);
  *y = separable ? measure_axis (pass->second, SCALE)
                 : (Axis){ .sum = { 1, 0 }, .least = 1, .scale = 1 };
  if (tuned)
    tune_scale (x);
  if (tuned && separable)
    tune_scale (y);
}

GstClconvMmaShape
gst_clconv_mma_shape (const GstClconvPass *pass, gboolean split)
{
  gint reach = 1;

  for (gint parity = 0; parity < 2; parity++)
    reach = MAX (
        reach, pass->first[parity]->width / 2 * pass->steps[parity] >> split);

  return (GstClconvMmaShape){ .split = split,
    .steps_x = 1 + GST_CLCONV_DIV_UP (reach, SIDE / 2),
    .steps_y = 1 + GST_CLCONV_DIV_UP (MAX (pass->reach_y, 1), SIDE / 2),
    .limbs = pass->params.weights || pass->sample_size == 2 ? 2 : 1 };
}

/* What the products' truncation can add up to, as a share of the largest sum.
 */
static gdouble
product_error (
    const GstClconvPass *pass, const GstClconvMmaShape *shape, gint limbs)
{
  gint across = shape->steps_x * (limbs);

  return PRODUCT_ERROR *
      (pass->params.separable ? across + shape->steps_y * (2 * limbs - 1)
                              : across * (2 * pass->reach_y + 1));
}

gboolean
gst_clconv_mma_is_accurate (
    const GstClconvPass *pass, const GstClconvMmaShape *shape)
{
  Axis x, y;

  measure_axes (pass, FALSE, &x, &y);

  gdouble gain = magnitude (x.sum) * magnitude (y.sum);
  gdouble error = 2 * LIMBS_ERROR + product_error (pass, shape, 2);

  /* One faint pixel under the least tap may be all that a colour comes from,
   * and both sides of the quotient err. */
  if (pass->params.weights)
    error = HALF_ERROR * COLOUR_CENTRE / pass->params.peak +
        2 *
            (error + HALF_FLOOR / (x.least * x.scale) +
                (pass->params.separable ? HALF_FLOOR / (y.least * y.scale)
                                        : 0));

  /* Gains beyond a float's range cannot be folded into the lanes'. */
  return gain > 0x1p-40 && gain < 0x1p40 &&
      error * gain * pass->params.peak <=
      gst_clconv_pass_get_tolerance (pass, gain);
}

gint
gst_clconv_mma_count_limbs (
    const GstClconvPass *pass, const GstClconvMmaShape *shape)
{
  Axis x, y;

  if (shape->limbs == 2)
    return 2;
  measure_axes (pass, TRUE, &x, &y);

  gdouble gain = magnitude (x.sum) * magnitude (y.sum);
  gdouble error = pass->params.peak *
      (worst_product (x.error, y.sum) + worst_product (y.error, x.sum) +
          gain * product_error (pass, shape, 1));

  /* Centred sums across are within 128 codes, where halves are 1/16 apart. */
  if (pass->params.separable)
    error += SCALE / x.scale * magnitude (y.sum) / 32;
  return error <= gst_clconv_pass_get_tolerance (pass, gain) ? 1 : 2;
}

/* A row of taps whose elements lie @stride apart. */
typedef struct {
  const GstClconvMatrix *taps;
  gint row; /* from the centre */
  gint stride;
  gdouble scale;
} Band;

static gdouble
tap_at (const Band *band, gint distance)
{
  const GstClconvMatrix *taps = band->taps;
  gint x = distance / band->stride + taps->width / 2;
  gint y = band->row + taps->height / 2;

  if (distance % band->stride || x < 0 || x >= taps->width || y < 0 ||
      y >= taps->height)
    return 0;
  return taps->values[y * taps->width + x] * band->scale;
}

/* From the output's element to the input's, for half @h of word @w of seat
 * 4 @g + @t. See the diagrams in kernels/mma. */
typedef gint Distance (gint g, gint t, gint w, gint h);

static gint
across_whole (gint g, gint t, gint w, gint h)
{
  return 4 * t + 2 * h + w / 2 - (2 * g + w % 2);
}

static gint
across_split (gint g, gint t, gint w, gint h)
{
  return w / 2 * 8 + 2 * t + h - (2 * g + w % 2);
}

static gint
down (gint g, gint t, gint w, gint h)
{
  return w % 2 * 8 + 2 * t + h - (w / 2 * 8 + g);
}

/* Matrix @k of the @steps that @band spans. */
static void
append_matrix (GByteArray *table, const Band *band, Distance *distance, gint k,
    gint steps, gint limbs)
{
  cl_half diagonals[2][2 * SIDE], matrix[2][SIDE * SIDE];

  for (gint i = 0; i < 2 * SIDE; i++) {
    gdouble tap = tap_at (band, i - SIDE + SIDE * k - SIDE / 2 * (steps - 1));

    diagonals[0][i] = to_half (tap);
    diagonals[1][i] = to_half (tap - from_half (diagonals[0][i]));
  }
  for (gint i = 0; i < SIDE * SIDE; i++) {
    gint diagonal = SIDE + distance (i / 32, i / 8 % 4, i / 2 % 4, i % 2);

    matrix[0][i] = diagonals[0][diagonal];
    matrix[1][i] = diagonals[1][diagonal];
  }
  g_byte_array_append (
      table, (const guint8 *) matrix, limbs * sizeof (matrix[0]));
}

static GstClconvMmaHeader
make_header (const GstClconvPass *pass, const GstClconvMmaShape *shape,
    const Axis *x, const Axis *y)
{
  GstClconvMmaHeader header;
  GstClconvParams *lanes = &header.lanes;
  gdouble unit = ldexp (SAMPLE_UNIT, -pass->params.shift);
  gint alpha = pass->params.weights == WEIGHTS_FIRST ? 0 : 3;

  memset (&header, 0, sizeof (header));
  *lanes = pass->params;
  for (gint i = 0; i < 4; i++) {
    gdouble scale = unit * x->scale * y->scale;

    /* A weighted colour is a quotient, from which the taps' scale cancels. */
    if (lanes->weights)
      scale = i == alpha ? ALPHA_UNIT * x->scale * y->scale : 1;
    lanes->gain[i] /= scale;
    lanes->magnitude[i] /= scale;
  }

  if (lanes->separable && shape->limbs == 1) {
    const GstClconvMatrix *taps = pass->second[0];
    gdouble sum = 0;

    for (gint i = 0; i < taps->width; i++)
      sum += from_half (to_half (taps->values[i] * y->scale));
    header.across_start =
        (lanes->peak + 1) / 2 * unit * x->scale * (x->sum.minus - x->sum.plus);
    header.down_start = -header.across_start * sum;
  }
  return header;
}

GBytes *
gst_clconv_mma_table_new (
    const GstClconvPass *pass, const GstClconvMmaShape *shape)
{
  GByteArray *table =
      g_byte_array_new_take (g_malloc0 (TABLE_HEADER), TABLE_HEADER);
  gboolean separable = pass->params.separable;
  gint bands = gst_clconv_pass_count_parities (pass);
  gint reach = separable ? 0 : pass->reach_y;
  Axis x, y;

  measure_axes (pass, shape->limbs == 1, &x, &y);
  *(GstClconvMmaHeader *) table->data = make_header (pass, shape, &x, &y);

  /* full.cl reads one row's matrices ahead, so there is a step too many. */
  for (gint k = 0; k < shape->steps_x + !separable; k++) {
    for (gint row = -reach; row <= (k < shape->steps_x ? reach : -reach);
         row++) {
      for (gint b = 0; b < bands; b++)
        append_matrix (table,
            &(Band){
                pass->first[b], row, pass->steps[b] >> shape->split, x.scale },
            shape->split ? across_split : across_whole, k, shape->steps_x,
            shape->limbs);
    }
  }
  for (gint k = 0; separable && k < shape->steps_y; k++)
    append_matrix (table, &(Band){ pass->second[0], 0, 1, y.scale }, down, k,
        shape->steps_y, shape->limbs);
  return g_byte_array_free_to_bytes (table);
}
