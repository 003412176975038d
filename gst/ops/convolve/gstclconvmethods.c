/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/convolve/gstclconvmethods.h"

extern const GstClconvMethod gst_clconv_mma_method;
extern const GstClconvMethod gst_clconv_blocks_method;
extern const GstClconvMethod gst_clconv_fixed_method;
extern const GstClconvMethod gst_clconv_rims_method;
extern const GstClconvMethod gst_clconv_fft_method;
extern const GstClconvMethod gst_clconv_tiled_method;
extern const GstClconvMethod gst_clconv_strip_method;
extern const GstClconvMethod gst_clconv_naive_method;
extern const GstClconvMethod gst_clconv_pixelate_method;

const GstClconvMethod *const gst_clconv_methods[] = {
  &gst_clconv_mma_method,
  &gst_clconv_blocks_method,
  &gst_clconv_fixed_method,
  &gst_clconv_rims_method,
  &gst_clconv_fft_method,
  &gst_clconv_tiled_method,
  &gst_clconv_strip_method,
  &gst_clconv_naive_method,
  &gst_clconv_pixelate_method,
  NULL,
};

GstClconvDevice *
gst_clconv_methods_open_device (const gchar *selector, GError **error)
{
  const gchar *wanted = g_getenv ("GST_CLCONV_KERNELS"), *forced = NULL;
  g_autoptr (GString) choices = g_string_new (NULL);
  guint families = 0;

  if (!wanted || !*wanted)
    return gst_clconv_device_open (
        selector, GST_CLCONV_ANY_FAMILY, NULL, error);

  for (gint f = 0; gst_clconv_family_names[f]; f++) {
    const gchar *family = gst_clconv_family_names[f];

    if (g_str_equal (wanted, family))
      return gst_clconv_device_open (selector, 1u << f, NULL, error);
    for (const GstClconvMethod *const *m = gst_clconv_methods; *m; m++) {
      g_autofree gchar *both = g_strconcat (family, "/", (*m)->name, NULL);

      if (!((*m)->families >> f & 1))
        continue;
      g_string_append_printf (choices, " %s", both);
      if (g_str_equal (wanted, both) || g_str_equal (wanted, (*m)->name)) {
        families |= 1u << f;
        forced = (*m)->name;
      }
    }
  }
  if (forced)
    return gst_clconv_device_open (selector, families, forced, error);

  g_set_error (error, GST_CLCONV_ERROR, GST_CLCONV_ERROR_SETTINGS,
      "GST_CLCONV_KERNELS is \"%s\", but must be tiled, strip or naive, or a "
      "method with or without its family:%s",
      wanted, choices->str);
  return NULL;
}

/* Why @method is not tried, or NULL if it is. */
static const gchar *
find_objection (const GstClconvMethod *method, const GstClconvWork *work)
{
  const GstClconvDevice *device = work->batch->device;

  /* What a forced method leaves goes to the stand-ins. */
  if (device->method && !g_str_equal (device->method, method->name))
    return method->stands_in &&
            (!g_str_equal (device->method, "naive") ||
                method->operation != GST_CLCONV_SUMS_OF_TAPS)
        ? NULL
        : "is not the one forced";

  switch (
      method->suits ? method->suits (device, work->pass) : GST_CLCONV_BEST) {
    case GST_CLCONV_UNABLE:
      return "cannot take this within the error bound";
    case GST_CLCONV_ABLE:
      return device->method ? NULL : "would be slower";
    default:
      return NULL;
  }
}

/* Why @method gave way, or NULL if it did not. Keeps the first failure. */
static const gchar *
attempt (const GstClconvMethod *method, GstClconvWork work, GError **failure)
{
  work.may_wait |= method->stands_in;

  gboolean done = method->enqueue (&work);
  const gchar *reason = work.failure      ? "failed to build"
      : work.group_limit || work.may_wait ? "does not fit the device"
                                          : "is not built yet, or does not fit";

  if (*failure)
    g_clear_error (&work.failure);
  else
    *failure = work.failure;
  return done ? NULL : reason;
}

/* What became of each row that was tried for some work. */
typedef struct {
  gint chosen; /* -1 for none */
  gboolean fell_back;
  const gchar *reasons[G_N_ELEMENTS (gst_clconv_methods)];
} Outcome;

static Outcome
try_in_turn (const GstClconvWork *work, GstClconvRoles roles)
{
  g_autoptr (GError) failure = NULL;
  Outcome outcome = { .chosen = -1 };

  for (gint i = 0; gst_clconv_methods[i]; i++) {
    const GstClconvMethod *method = gst_clconv_methods[i];
    GstClconvRoles role =
        method->stands_in ? GST_CLCONV_STAND_INS : GST_CLCONV_SPECIALISTS;

    if (method->operation != work->pass->operation ||
        !(method->families >> work->batch->device->family & 1) ||
        !(roles & role))
      continue;
    outcome.reasons[i] = find_objection (method, work);
    if (outcome.reasons[i])
      continue;
    outcome.reasons[i] = attempt (method, *work, &failure);
    if (!outcome.reasons[i]) {
      outcome.chosen = i;
      return outcome;
    }
    outcome.fell_back = TRUE;
  }
  if (!work->batch->error && (roles & GST_CLCONV_STAND_INS))
    work->batch->error = g_steal_pointer (&failure);
  return outcome;
}

static void
log_news (
    const GstClconvWork *work, const Outcome *outcome, GstClconvChoice *choice)
{
  const GstClconvMethod *method = gst_clconv_methods[outcome->chosen];
  const GstClconvPass *pass = work->pass;

  if (choice->method == method && choice->serial == pass->serial)
    return;
  *choice = (GstClconvChoice){ method, pass->serial };

  g_autoptr (GString) others =
      g_string_new (work->taker ? ", in an earlier plane's launch" : NULL);

  for (gint i = 0; i < outcome->chosen; i++) {
    if (outcome->reasons[i])
      g_string_append_printf (
          others, "; %s %s", gst_clconv_methods[i]->name, outcome->reasons[i]);
  }
  if (pass->operation == GST_CLCONV_CELL_MEANS) {
    GST_CLCONV_SAY (METHOD, outcome->fell_back,
        "plane %d, cells of %dx%d: %s%s", work->plane, pass->reach_x + 1,
        pass->cell_y, method->name, others->str);
    return;
  }
  GST_CLCONV_SAY (METHOD, outcome->fell_back, "plane %d, %s %dx%d taps%s: %s%s",
      work->plane, pass->params.separable ? "separable" : "full",
      2 * pass->reach_x + 1, 2 * pass->reach_y + 1,
      pass->params.weights ? " weighted by alpha" : "", method->name,
      others->str);
}

void
gst_clconv_methods_enqueue (
    GstClconvWork *work, GstClconvRoles roles, GstClconvChoice *choices)
{
  for (; work && !work->batch->error; work = work->next) {
    Outcome outcome = { .chosen = 0 };

    if (!work->taker)
      outcome = try_in_turn (work, roles);
    while (work->taker &&
        !g_str_equal (gst_clconv_methods[outcome.chosen]->name, work->taker))
      outcome.chosen++;
    if (choices && outcome.chosen >= 0)
      log_news (work, &outcome, &choices[work->plane]);
  }
}
