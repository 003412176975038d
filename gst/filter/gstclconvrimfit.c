/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/gstclconvrimfit.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MAX_RIM (RIMS_MAX_BLOCK * 3 / 2 + 1)
#define MAX_UNKNOWNS (2 * RIMS_MAX_TERMS)
#define FIT_ROUNDS 3

/* Places in a block at which the middle is fitted; a column holds each pair. */
#define NODES 9
G_STATIC_ASSERT (NODES *NODES <= MAX_RIM && NODES > RIMS_MAX_TERMS);

/* A column with no more than this share of its own adds nothing to a fit. */
#define DEPENDENT 1e-9

/* A value for each tap of a rim. */
typedef gdouble Column[MAX_RIM];

typedef struct {
  GstClconvRimsTaps *result;
  GstClconvRimShape shape;
  gboolean weighted;
  const gdouble *taps;
  gint before, middle, after;

  /* The basis at each place of a block. */
  gdouble basis[RIMS_MAX_BLOCK][RIMS_MAX_TERMS];

  /* The taps that the recursion stands for, and what rounding may add. */
  Column rim, rim_noise;
} Fit;

static gdouble
dot (const gdouble *a, const gdouble *b, gint length)
{
  gdouble sum = 0;

  for (gint i = 0; i < length; i++)
    sum += a[i] * b[i];
  return sum;
}

/* The @mix of @count columns that comes nearest to the column after them, by
 * Gram-Schmidt. Overwrites the columns. */
static void
solve (Column *columns, gint count, gint length, gdouble *mix)
{
  gdouble shares[MAX_UNKNOWNS][MAX_UNKNOWNS + 1] = { 0 };
  gdouble whole[MAX_UNKNOWNS];

  for (gint i = 0; i < count; i++)
    whole[i] = dot (columns[i], columns[i], length);
  for (gint i = 0; i < count; i++) {
    gdouble own = dot (columns[i], columns[i], length);

    for (gint j = i + 1; j <= count && own > DEPENDENT * DEPENDENT * whole[i];
         j++) {
      shares[i][j] = dot (columns[i], columns[j], length) / own;
      for (gint k = 0; k < length; k++)
        columns[j][k] -= shares[i][j] * columns[i][k];
    }
  }
  for (gint i = count - 1; i >= 0; i--)
    mix[i] =
        shares[i][count] - dot (shares[i] + i + 1, mix + i + 1, count - i - 1);
}

/* The states of the recursion after each value of @input, as in advance(). */
static void
run_recursion (const gdouble *feedback, gint order, const gdouble *input,
    gint length, Column *states)
{
  gdouble state[RIMS_MAX_ORDER] = { 0 };

  for (gint i = 0; i < length; i++) {
    state[order - 1] = input[i] + dot (feedback, state, order);
    for (gint k = order - 2; k >= 0; k--)
      state[k] += state[k + 1];
    for (gint k = 0; k < order; k++)
      states[k][i] = state[k];
  }
}

/* Steiglitz and McBride's iteration, on relative errors: each round fits the
 * weights and a correction to the feedback. The last fits the weights alone, to
 * the feedback as it is rounded. */
static void
fit_rims (Fit *fit)
{
  static const Column impulse = { 1 };
  GstClconvRimsTaps *result = fit->result;
  gint order = fit->shape.order, length = fit->shape.block + fit->after;
  gdouble feedback[RIMS_MAX_ORDER] = { 0 }, mix[2 * RIMS_MAX_ORDER] = { 0 };
  Column columns[2 * RIMS_MAX_ORDER + 1] = { 0 }, delayed = { 0 };

  memcpy (delayed + 1, fit->taps, (length - 1) * sizeof (gdouble));
  feedback[order - 1] = 1;
  for (gint round = 0; round <= FIT_ROUNDS; round++) {
    gint count = round < FIT_ROUNDS ? 2 * order : order;

    run_recursion (feedback, order, impulse, length, columns);
    run_recursion (feedback, order, delayed, length, columns + order);
    for (gint i = 0; i < length; i++) {
      for (gint k = 0; k < count; k++)
        columns[k][i] /= fit->taps[i];
      columns[count][i] = 1;
    }
    solve (columns, count, length, mix);
    for (gint k = 0; k < count - order; k++)
      feedback[k] = result->feedback[k] = feedback[k] + mix[order + k];
  }

  run_recursion (feedback, order, impulse, length, columns);
  for (gint k = 0; k < order; k++) {
    result->weights[k] = mix[k];
    for (gint i = 0; i < length; i++) {
      fit->rim[i] += result->weights[k] * columns[k][i];
      fit->rim_noise[i] += FLT_EPSILON * fabs (mix[k] * columns[k][i]);
    }
  }
}

/* Equal taps but for the last, which is kept out of the sum so that nothing has
 * to cancel. */
static void
fit_box_rims (Fit *fit)
{
  GstClconvRimsTaps *result = fit->result;

  result->feedback[0] = 1;
  result->weights[0] = (gfloat) fit->taps[1];
  result->weights[1] = (gfloat) fit->taps[0];
  for (gint i = 0; i < fit->shape.block + fit->after; i++)
    fit->rim[i] = result->weights[i == 0];
}

static void
make_basis (Fit *fit)
{
  gint terms = fit->shape.terms;

  for (gint index = 0; index < terms; index++) {
    for (gint power = index; power >= 0; power -= 2) {
      gdouble factor = rims_basis (terms, index, power);

      for (gint i = 0; i < fit->shape.block; i++)
        fit->basis[i][index] +=
            factor * pow (2.0 * i / (fit->shape.block - 1) - 1, power);
    }
  }
}

/* Outputs count backwards here, so that a tap's place is the sum of two. */
static void
fit_middle_block (const Fit *fit, gint block)
{
  gint size = fit->shape.block, terms = fit->shape.terms, half = size / 2;
  const gdouble *taps = fit->taps + fit->before + block * size + 1;
  Column columns[MAX_UNKNOWNS] = { 0 };
  gdouble mix[MAX_UNKNOWNS] = { 0 };
  gint nodes[NODES];

  for (gint i = 0; i < NODES; i++)
    nodes[i] = half + (gint) lround (half * cos (G_PI * (i + 0.5) / NODES));
  for (gint at = 0; at < NODES * NODES; at++) {
    gint input = nodes[at / NODES], output = nodes[at % NODES];
    gdouble weight = fit->weighted ? 1 / taps[input + output] : 1;

    for (gint i = 0; i < terms; i++) {
      for (gint o = 0; o < terms; o++)
        columns[i + o][at] +=
            weight * fit->basis[input][i] * fit->basis[output][o];
    }
    columns[2 * terms - 1][at] = weight * taps[input + output];
  }
  solve (columns, 2 * terms - 1, NODES * NODES, mix);
  for (gint k = 0; k < 2 * terms - 1; k++)
    fit->result->factors[2 * terms * block + k] = (gfloat) mix[k];
}

typedef struct {
  gdouble sum, magnitudes;
  gdouble relative; /* the largest, with rounding */
} Errors;

static inline void
add_error (Errors *errors, gdouble tap, gdouble fitted, gdouble noise)
{
  gdouble error = fitted - tap;

  errors->sum += error;
  errors->magnitudes += fabs (error);
  if (fabs (error) + noise > errors->relative * tap)
    errors->relative = (fabs (error) + noise) / tap;
}

/* Of the taps that @output of a block really gets. */
static Errors
find_errors (const Fit *fit, gint output)
{
  const gfloat *factors = fit->result->factors;
  const gdouble *tap = fit->taps;
  gint size = fit->shape.block, terms = fit->shape.terms;
  Errors errors = { 0 };

  for (gint i = 0; i < size + fit->before - output; i++)
    add_error (&errors, *tap++, fit->rim[i], fit->rim_noise[i]);
  for (gint block = 0; block < fit->middle; block++, factors += 2 * terms) {
    gdouble polynomial[RIMS_MAX_TERMS] = { 0 }, noise = 0;

    for (gint i = 0; i < terms; i++) {
      for (gint o = 0; o < terms; o++) {
        polynomial[i] += factors[i + o] * fit->basis[size - 1 - output][o];
        noise += FLT_EPSILON *
            fabs (factors[i + o] * fit->basis[0][i] * fit->basis[0][o]);
      }
    }
    for (gint i = 0; i < size; i++)
      add_error (
          &errors, *tap++, dot (polynomial, fit->basis[i], terms), noise);
  }
  for (gint i = fit->after + output; i >= 0; i--)
    add_error (&errors, *tap++, fit->rim[i], fit->rim_noise[i]);
  return errors;
}

static gboolean
is_within (const Fit *fit, gdouble tolerance)
{
  for (gint output = 0; output < fit->shape.block; output++) {
    Errors errors = find_errors (fit, output);

    /* The worst picture has the peak wherever the errors have one sign. */
    gdouble error = (errors.magnitudes + fabs (errors.sum)) / 2;

    /* A weighted mean moves by at most the weights' relative error times the
     * values' mean distance from it, which is at most half the peak. */
    if (!(error <= tolerance) ||
        (fit->weighted && errors.relative / 2 > tolerance))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_clconv_rim_fit (GstClconvRimsTaps *result, const GstClconvMatrix *taps,
    GstClconvRimShape shape, gdouble tolerance, gboolean weighted)
{
  gint reach = taps->width / 2;
  Fit fit = { .result = result,
    .shape = shape,
    .weighted = weighted,
    .taps = taps->values,
    .before = RIMS_BEFORE (reach, shape.block),
    .middle = RIMS_MIDDLE (reach, shape.block),
    .after = RIMS_AFTER (reach, shape.block) };

  *result = (GstClconvRimsTaps){
    .block = shape.block, .terms = shape.terms, .order = shape.order
  };
  if (shape.order == 0) {
    for (gint i = 0; i < MIN (taps->width, RIMS_MAX_FACTORS); i++)
      result->factors[i] = (gfloat) taps->values[i];
    return taps->width <= RIMS_MAX_FACTORS;
  }
  if (fit.middle < 0 || 2 * shape.terms * fit.middle > RIMS_MAX_FACTORS)
    return FALSE;

  (shape.order == 1 ? fit_box_rims : fit_rims) (&fit);
  make_basis (&fit);
  for (gint block = 0; block < fit.middle; block++)
    fit_middle_block (&fit, block);
  return is_within (&fit, tolerance);
}
