/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter/gstclconvblockfit.h"

#include <math.h>

#define SIZE 16
#define MAX_TERMS GST_CLCONV_BLOCK_FIT_MAX_TERMS

/* How far the taps that each output gets lie from the true ones. */
typedef struct {
  gdouble over[SIZE], under[SIZE]; /* sums of the differences */
  gdouble most, least;             /* as shares of a tap */
} Errors;

typedef struct {
  const gdouble *taps;
  gdouble tolerance;
  gboolean weighted;
  gfloat basis[MAX_TERMS][SIZE];
} Problem;

/* Gram's polynomials, by their recurrence, each with a mean square of 1. */
void
gst_clconv_block_fit_get_basis (gfloat basis[MAX_TERMS][SIZE])
{
  for (gint i = 0; i < SIZE; i++) {
    gdouble before = 0, value = 1, link = 0;

    for (gint k = 1; k <= MAX_TERMS; k++) {
      gdouble next = (i - (SIZE - 1) / 2.0) * value - link * before;

      basis[k - 1][i] = value;
      link = k * sqrt ((SIZE * SIZE - k * k) / (16.0 * k * k - 4));
      before = value;
      value = next / link;
    }
  }
}

/* Counts @share of a tap's error, and as much for its mirror image. */
static void
add_error (Errors *errors, const Problem *problem, gint output, gint tap,
    gdouble used, gdouble share)
{
  gdouble error = used - problem->taps[tap];
  gdouble *sums = error > 0 ? errors->over : errors->under;

  sums[output] += share * fabs (error);
  sums[SIZE - 1 - output] += share * fabs (error);
  if (problem->weighted) {
    errors->most = MAX (errors->most, error / problem->taps[tap]);
    errors->least = MIN (errors->least, error / problem->taps[tap]);
  }
}

/* The worst picture is white under the errors of one sign. The worst weights
 * are split evenly between the two taps that are furthest off. */
static gboolean
is_within (const Errors *errors, gdouble tolerance)
{
  gdouble worst = (errors->most - errors->least) / 4;

  for (gint i = 0; i < SIZE; i++)
    worst = MAX (worst, MAX (errors->over[i], errors->under[i]));
  return worst <= tolerance;
}

/* Returns the errors that it brings. */
static Errors
fit_rims (GstClconvBlockFit *fit, const Problem *problem)
{
  /* Near the nodes that keep the worst error of a line least. */
  gdouble ratio = pow (problem->taps[13] / problem->taps[3], 0.1);
  gfloat level = problem->taps[3] / (ratio * ratio);
  gdouble used = level;
  Errors errors = { 0 };

  for (gint tap = 1; tap < SIZE; tap++, used *= (gfloat) ratio) {
    for (gint i = 0; i + tap < SIZE; i++)
      add_error (&errors, problem, i, tap, used, 1);
  }
  if (!is_within (&errors, problem->tolerance / 2))
    return (Errors){ 0 };

  fit->edge = problem->taps[0];
  fit->level = level;
  fit->ratio = ratio;
  return errors;
}

/* The terms that input @at adds for a value of 1. */
static void
project_input (gdouble *terms, gint n_terms, gint at, const Problem *problem)
{
  for (gint t = 0; t < n_terms; t++) {
    terms[t] = 0;
    for (gint i = 0; i < SIZE; i++)
      terms[t] += problem->basis[t][i] * problem->taps[at - i] / SIZE;
  }
}

static void
judge_input (Errors *errors, const gfloat *terms, gint n_terms, gint at,
    gdouble share, const Problem *problem)
{
  for (gint i = 0; i < SIZE; i++) {
    gdouble used = 0;

    for (gint t = 0; t < n_terms; t++)
      used += (gdouble) problem->basis[t][i] * terms[t];
    add_error (errors, problem, i, at - i, used, share);
  }
}

static void
fit_loose (gfloat *factors, Errors *errors, gint n_terms, gint at,
    const Problem *problem)
{
  gdouble terms[MAX_TERMS];

  project_input (terms, n_terms, at, problem);
  for (gint t = 0; t < n_terms; t++)
    factors[t] = terms[t];
  judge_input (errors, factors, n_terms, at, 1, problem);
}

static void
fit_block (gfloat *factors, Errors *errors, gint n_terms, gint at,
    gdouble share, const Problem *problem)
{
  gdouble terms[SIZE][MAX_TERMS];

  for (gint j = 0; j < SIZE; j++)
    project_input (terms[j], n_terms, at + j, problem);
  for (gint n = 0; n < n_terms * n_terms; n++) {
    gdouble sum = 0;

    for (gint j = 0; j < SIZE; j++)
      sum += problem->basis[n / n_terms][j] * terms[j][n % n_terms];
    factors[n] = sum / SIZE;
  }

  for (gint j = 0; j < SIZE; j++) {
    gfloat used[MAX_TERMS] = { 0 };

    for (gint moment = 0; moment < n_terms; moment++) {
      for (gint t = 0; t < n_terms; t++)
        used[t] += problem->basis[moment][j] * factors[moment * n_terms + t];
    }
    judge_input (errors, used, n_terms, at + j, share, problem);
  }
  for (gint n = 0; n < n_terms * n_terms; n++)
    factors[n] *= (gfloat) share;
}

/* Whether @terms are enough, on top of @errors. */
static gboolean
fit_middle (
    GstClconvBlockFit *fit, gint terms, Errors errors, const Problem *problem)
{
  fit->terms = terms;
  fit->blocks = 2 * fit->reach / SIZE - 1;
  fit->loose = fit->reach % (SIZE / 2);

  gint pairs = (fit->blocks + 1) / 2;

  g_array_set_size (fit->factors, (pairs * terms + fit->loose) * terms);

  gfloat *factors = (gfloat *) fit->factors->data;

  for (gint i = 0; i < pairs; i++, factors += (gsize) terms * terms) {
    fit_block (factors, &errors, terms, SIZE * (1 + i) + fit->loose,
        2 * i + 1 == fit->blocks ? 0.5 : 1, problem);
    if (!is_within (&errors, problem->tolerance))
      return FALSE;
  }
  for (gint i = 0; i < fit->loose; i++, factors += terms)
    fit_loose (factors, &errors, terms, SIZE + i, problem);
  return is_within (&errors, problem->tolerance);
}

/* Products for 16 outputs, the rims aside. */
static gint
count_products (gint inputs, gint terms)
{
  return terms * (3 * SIZE + inputs / SIZE * terms + inputs % SIZE) / 2;
}

void
gst_clconv_block_fit_init (GstClconvBlockFit *fit, const GstClconvMatrix *taps,
    gdouble tolerance, gboolean weighted)
{
  static const gint choices[] = { 1, 2, 3, 4, 5, 6, MAX_TERMS };
  Problem problem = {
    .taps = taps->values, .tolerance = tolerance, .weighted = weighted
  };
  gint reach = MAX (taps->width / 2, SIZE / 2), inputs = 2 * reach - SIZE;

  *fit = (GstClconvBlockFit){ .reach = reach,
    .taps = g_array_new (FALSE, TRUE, sizeof (gfloat)),
    .factors = g_array_new (FALSE, TRUE, sizeof (gfloat)) };
  g_array_set_size (fit->taps, 2 * reach + 1);
  for (gint i = 0; i < taps->width; i++)
    g_array_index (fit->taps, gfloat, reach - taps->width / 2 + i) =
        taps->values[i];
  if (taps->width <= SIZE)
    return;

  gst_clconv_block_fit_get_basis (problem.basis);

  Errors errors = fit_rims (fit, &problem);

  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++) {
    if (i > 0 && count_products (inputs, choices[i]) > SIZE * inputs)
      break;
    if (fit_middle (fit, choices[i], errors, &problem))
      return;
  }
  fit->terms = fit->blocks = 0;
  fit->loose = inputs / 2;
  fit->level = 0;
  g_array_set_size (fit->factors, 0);
}

void
gst_clconv_block_fit_clear (GstClconvBlockFit *fit)
{
  g_clear_pointer (&fit->taps, g_array_unref);
  g_clear_pointer (&fit->factors, g_array_unref);
}
