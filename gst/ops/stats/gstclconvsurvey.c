/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/stats/gstclconvsurvey.h"

#include "ops/stats/gstclconvmeasure.h"

#include <math.h>
#include <string.h>

#define VECTOR 16
#define LARGEST_GROUP 256
/* Local memory left for what a driver adds to a kernel's own. */
#define LOCAL_RESERVE 64
/* Copies of a histogram stop paying once they outgrow this many words. */
#define COPIED_BINS 4096
/* Beyond this a histogram's local memory keeps other groups off a GPU core. */
#define LARGEST_GPU_SLICE 8192

static const GstClconvMeasure *const measures[] = {
  &gst_clconv_measure_scene,
  &gst_clconv_measure_crop,
  &gst_clconv_measure_interlace,
  &gst_clconv_measure_light,
};

typedef struct {
  const GstClconvKernel *kernel;
  GstClconvSize groups;
  GstClconvSize group;
} Launch;

struct _GstClconvSurvey {
  GstClconvSurveyVideo video; /* never changes, so finish may read it */
  Survey shape;               /* as on the device */

  Launch absorb;
  Launch detail;
  Launch measures[G_N_ELEMENTS (measures)];
  cl_uint n_bins; /* that a group counts at once */
  cl_uint n_copies;

  GstClconvScratch device_shape;
  GstClconvScratch history[3];
  GstClconvScratch ledger;
  cl_uint turn;
  gboolean restart;
};

static guint64
plane_samples (const Plane *plane)
{
  return (guint64) plane->width * plane->height;
}

static gsize
plane_vectors (const Plane *plane)
{
  return (gsize) plane->pitch * plane->height;
}

/* The zeros that fill up the history's rows. The kernels count them too. */
static guint64
plane_padding (const Plane *plane)
{
  return plane_vectors (plane) * VECTOR - plane_samples (plane);
}

static guint
count_planes (const Survey *shape)
{
  return shape->n_components + (shape->luma != 0);
}

/* The box is measured as if it had been cropped out: its chroma begins with
 * that of its first pixel. */
static Survey
describe (const GstClconvLayout *layout, GstClconvRect box)
{
  gboolean rgb = gst_clconv_layout_find (layout, 'r') != NULL;
  gint extra = layout->depth - 8;
  gsize n_vectors = 0;
  Survey shape = {
    .n_components = layout->n_components,
    .luma = rgb ? layout->n_components : 0,
    .has_chroma = gst_clconv_layout_find (layout, 'u') != NULL,
    .depth = layout->depth,
    .shift = layout->shift,
    .floor = layout->full_range ? 0 : 16 << extra,
    .span = layout->full_range ? (256 << extra) - 1 : 219 << extra,
  };

  for (guint p = 0; p < count_planes (&shape); p++) {
    /* RGB's luma has the size of its first component. */
    const GstClconvComponent *from =
        &layout->components[p % layout->n_components];
    gint width = GST_CLCONV_DIV_UP (box.x1 - box.x0, from->sub_x);

    shape.planes[p] = (Plane){
      .source = from->plane,
      .first = from->first,
      .step = from->step,
      .sub_x = g_bit_nth_lsf (from->sub_x, -1),
      .sub_y = g_bit_nth_lsf (from->sub_y, -1),
      .left = box.x0 / from->sub_x,
      .top = box.y0 / from->sub_y,
      .width = width,
      .height = GST_CLCONV_DIV_UP (box.y1 - box.y0, from->sub_y),
      .offset = n_vectors,
      .pitch = GST_CLCONV_DIV_UP (width, VECTOR),
    };
    n_vectors += plane_vectors (&shape.planes[p]);
  }
  return shape;
}

/* Of one frame in the history. */
static gsize
count_vectors (const Survey *shape)
{
  const Plane *last = &shape->planes[count_planes (shape) - 1];

  return last->offset + plane_vectors (last);
}

static guint64
count_samples (const Survey *shape)
{
  guint64 n_samples = 0;

  for (guint c = 0; c < shape->n_components; c++)
    n_samples += plane_samples (&shape->planes[c]);
  return n_samples;
}

static gsize
tree_size (const Launch *launch)
{
  return launch->group.x * sizeof (GstClconvPartial);
}

static gsize
table_size (guint n_bins, guint n_copies)
{
  return (gsize) n_copies * (n_bins + 1) * sizeof (cl_uint);
}

/* The reduction's tree may take a third of local memory. */
static gsize
choose_group (const GstClconvDevice *device, const GstClconvKernel *kernel)
{
  gsize fits = device->info.local_memory / 3 / sizeof (GstClconvPartial);

  if (device->family == GST_CLCONV_FAMILY_STRIP)
    return 1;
  return CLAMP (MIN (fits, kernel->max_group_size), 1, LARGEST_GROUP);
}

/* As many as @wanted, but each with at least @least vectors to work on. */
static gsize
choose_groups (const GstClconvSurvey *self, gsize wanted, gsize least)
{
  gsize possible = plane_vectors (&self->shape.planes[0]) / least;

  return MAX (MIN (wanted, possible), 1);
}

/* Fits the histogram into local memory: several copies of a small one, or a
 * large one in slices, each counted by groups of its own. */
static void
choose_histogram (GstClconvSurvey *self, const GstClconvDevice *device)
{
  gboolean strip = device->family == GST_CLCONV_FAMILY_STRIP;
  gsize room =
      device->info.local_memory - tree_size (&self->absorb) - LOCAL_RESERVE;
  guint n_slices = 1;

  self->n_bins = 1 << self->shape.depth;
  while (self->n_bins > 1 &&
      (table_size (self->n_bins, 1) > room ||
          (!strip && self->n_bins > LARGEST_GPU_SLICE))) {
    self->n_bins /= 2;
    n_slices *= 2;
  }

  self->n_copies = strip ? 16 : 8;
  while (self->n_copies > 1 &&
      (self->n_copies * self->n_bins > COPIED_BINS ||
          table_size (self->n_bins, self->n_copies) > room))
    self->n_copies /= 2;

  self->absorb.groups.x = count_planes (&self->shape);
  self->absorb.groups.z = n_slices;
}

static void
share_out (GstClconvSurvey *self, const GstClconvDevice *device)
{
  Launch *absorb = &self->absorb, *detail = &self->detail;
  gsize cores = device->info.compute_units;

  absorb->group.x = choose_group (device, absorb->kernel);
  detail->group.x = choose_group (device, detail->kernel);
  choose_histogram (self, device);

  /* Spare strips even out a CPU's cores. On a GPU, and with a large table to
   * clear and add up, a group's fixed cost counts for more. */
  gsize wanted =
      device->family == GST_CLCONV_FAMILY_STRIP ? 4 * cores : 2 * cores;
  gsize counting = self->n_bins > COPIED_BINS ? 2 * cores : wanted;

  absorb->groups.y = choose_groups (self, counting / absorb->groups.z,
      MAX (absorb->group.x, self->n_bins * self->n_copies / VECTOR));
  detail->groups.y = choose_groups (self, wanted, detail->group.x);
  for (gsize m = 0; m < G_N_ELEMENTS (measures); m++) {
    Launch *launch = &self->measures[m];

    launch->group.x = choose_group (device, launch->kernel);
    launch->groups.y = choose_groups (self, wanted, launch->group.x);
  }
}

static gsize
histograms_size (const Survey *shape)
{
  return sizeof (cl_uint) * (shape->n_components << shape->depth);
}

/* Kernels index by the shape, so wait for the batch before launching any: they
 * would run even if the write had failed. */
static void
write_shape (GstClconvSurvey *self, GstClconvBatch *batch)
{
  g_autoptr (GBytes) shape = g_bytes_new (&self->shape, sizeof (Survey));

  gst_clconv_batch_write_bytes (batch,
      gst_clconv_batch_reserve (batch, &self->device_shape, sizeof (Survey)),
      shape);
  gst_clconv_survey_restart (self);
}

GstClconvSurvey *
gst_clconv_survey_new (GstClconvKernels *kernels, GstClconvBatch *batch,
    const GstClconvSurveyVideo *video)
{
  GstClconvSurvey *self = g_new0 (GstClconvSurvey, 1);
  const GstClconvLayout *layout = &video->layout;
  g_autofree gchar *options = g_strdup_printf ("-DSAMPLE_SIZE=%d -DSTRIP=%d",
      layout->sample_size, batch->device->family == GST_CLCONV_FAMILY_STRIP);

  self->video = *video;
  self->shape =
      describe (layout, (GstClconvRect){ 0, 0, layout->width, layout->height });
  self->absorb.kernel = gst_clconv_kernels_get (
      kernels, "stats/survey.cl", options, "survey_absorb", &batch->error);
  self->detail.kernel = gst_clconv_kernels_get (
      kernels, "stats/survey.cl", options, "survey_detail", &batch->error);
  for (gsize m = 0; m < G_N_ELEMENTS (measures); m++) {
    self->measures[m].kernel = gst_clconv_kernels_get (kernels,
        "stats/survey.cl", options, measures[m]->kernel, &batch->error);
  }
  if (batch->error)
    return self;

  share_out (self, batch->device);
  for (gsize i = 0; i < G_N_ELEMENTS (self->history); i++)
    gst_clconv_batch_reserve (batch, &self->history[i],
        count_vectors (&self->shape) * VECTOR * layout->sample_size);
  gst_clconv_batch_reserve (
      batch, &self->ledger, sizeof (Ledger) + histograms_size (&self->shape));
  write_shape (self, batch);
  return self;
}

void
gst_clconv_survey_free (GstClconvSurvey *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->history); i++)
    gst_clconv_scratch_clear (&self->history[i]);
  gst_clconv_scratch_clear (&self->ledger);
  gst_clconv_scratch_clear (&self->device_shape);
  g_free (self);
}

void
gst_clconv_survey_restart (GstClconvSurvey *self)
{
  self->restart = TRUE;
}

/* The results are the Totals, the histograms, and then each measure's. */
static gsize
own_size (const Survey *shape)
{
  return sizeof (Totals) + histograms_size (shape);
}

static gsize
measure_size (const GstClconvMeasure *measure, const GstClconvSubject *subject,
    const GstClconvSurveyRequest *request)
{
  return request->measures & measure->flag ? measure->get_size (subject) : 0;
}

gsize
gst_clconv_survey_get_size (
    const GstClconvSurvey *self, const GstClconvSurveyRequest *request)
{
  Survey shape = describe (&self->video.layout, request->box);
  GstClconvSubject subject = { &shape, &self->video, &request->limits };
  gsize size = own_size (&shape);

  for (gsize m = 0; m < G_N_ELEMENTS (measures); m++)
    size += measure_size (measures[m], &subject, request);
  return size;
}

static void
enqueue_absorb (GstClconvSurvey *self, GstClconvBatch *batch,
    const GstClconvImage *image, cl_mem results, gsize size)
{
  const Launch *launch = &self->absorb;
  cl_uint n_words = (size - own_size (&self->shape)) / sizeof (cl_uint);
  GstClconvArg table = { table_size (self->n_bins, self->n_copies), NULL };
  GstClconvArg tree = { tree_size (launch), NULL };
  cl_mem first = image->planes[0].mem;
  cl_mem frame[] = { first, first, first, first };
  cl_uint4 offsets = { 0 }, pitches = { 0 };

  for (guint c = 0; c < self->shape.n_components; c++) {
    guint p = self->shape.planes[c].source;

    frame[p] = image->planes[p].mem;
    offsets.s[p] = image->planes[p].offset;
    pitches.s[p] = image->planes[p].pitch;
  }

  gst_clconv_batch_launch (batch, launch->kernel, launch->groups, launch->group,
      GST_CLCONV_ARGS (GST_CLCONV_ARG (self->device_shape.mem),
          GST_CLCONV_ARG (frame[0]), GST_CLCONV_ARG (frame[1]),
          GST_CLCONV_ARG (frame[2]), GST_CLCONV_ARG (frame[3]),
          GST_CLCONV_ARG (offsets), GST_CLCONV_ARG (pitches),
          GST_CLCONV_ARG (self->history[0].mem),
          GST_CLCONV_ARG (self->history[1].mem),
          GST_CLCONV_ARG (self->history[2].mem),
          GST_CLCONV_ARG (self->ledger.mem), GST_CLCONV_ARG (self->turn),
          GST_CLCONV_ARG (results), GST_CLCONV_ARG (n_words),
          GST_CLCONV_ARG (self->n_bins), GST_CLCONV_ARG (self->n_copies), table,
          tree));
}

static void
enqueue_detail (GstClconvSurvey *self, GstClconvBatch *batch,
    const GstClconvSurveyLimits *limits, cl_mem results)
{
  const Launch *launch = &self->detail;
  GstClconvArg tree = { tree_size (launch), NULL };
  cl_uint black_limit = self->shape.floor +
      gst_clconv_whole_part (limits->black_level * self->shape.span);
  cl_ulong still_limit = gst_clconv_whole_part (limits->freeze_noise *
      (count_samples (&self->shape) << self->shape.depth));

  gst_clconv_batch_launch (batch, launch->kernel, launch->groups, launch->group,
      GST_CLCONV_ARGS (GST_CLCONV_ARG (self->device_shape.mem),
          GST_CLCONV_ARG (self->history[0].mem),
          GST_CLCONV_ARG (self->history[1].mem),
          GST_CLCONV_ARG (self->history[2].mem),
          GST_CLCONV_ARG (self->ledger.mem), GST_CLCONV_ARG (self->turn),
          GST_CLCONV_ARG (results), GST_CLCONV_ARG (black_limit),
          GST_CLCONV_ARG (still_limit), tree));
}

static void
enqueue_measure (GstClconvSurvey *self, GstClconvBatch *batch, gsize m,
    const GstClconvSubject *subject, cl_mem results, cl_uint first_word)
{
  const Launch *usual = &self->measures[m];
  GstClconvMeasureLaunch launch = { .groups = usual->groups,
    .local_size = tree_size (usual) };

  if (measures[m]->adjust_launch)
    measures[m]->adjust_launch (subject, batch->device, &launch);

  const GstClconvArg args[] = { GST_CLCONV_ARG (self->device_shape.mem),
    GST_CLCONV_ARG (self->history[0].mem),
    GST_CLCONV_ARG (self->history[1].mem),
    GST_CLCONV_ARG (self->history[2].mem), GST_CLCONV_ARG (self->ledger.mem),
    GST_CLCONV_ARG (self->turn), GST_CLCONV_ARG (results),
    GST_CLCONV_ARG (first_word), { launch.local_size, NULL },
    { launch.params_size, &launch.params } };

  gst_clconv_batch_launch (batch, usual->kernel, launch.groups, usual->group,
      args, G_N_ELEMENTS (args) - (launch.params_size == 0));
}

gboolean
gst_clconv_survey_enqueue (GstClconvSurvey *self, GstClconvBatch *batch,
    const GstClconvImage *image, const GstClconvSurveyRequest *request,
    cl_mem results)
{
  Survey shape = describe (&self->video.layout, request->box);
  GstClconvSubject subject = { &shape, &self->video, &request->limits };
  gsize offset = own_size (&shape);

  if (memcmp (&shape, &self->shape, sizeof (Survey)) != 0) {
    self->shape = shape;
    write_shape (self, batch);
    gst_clconv_batch_wait (batch, batch->device->timeout);
  }

  gboolean first = self->restart;

  if (first) {
    gst_clconv_batch_zero (
        batch, self->ledger.mem, 0, sizeof (Ledger) + histograms_size (&shape));
  }
  enqueue_absorb (
      self, batch, image, results, gst_clconv_survey_get_size (self, request));
  enqueue_detail (self, batch, &request->limits, results);
  for (gsize m = 0; m < G_N_ELEMENTS (measures); m++) {
    gsize size = measure_size (measures[m], &subject, request);

    if (size > 0)
      enqueue_measure (
          self, batch, m, &subject, results, offset / sizeof (cl_uint));
    offset += size;
  }

  self->turn = 1 - self->turn;
  self->restart = batch->error != NULL;
  return first;
}

/* A variance does not depend on the sign of the sum. */
static gdouble
tally_variance (const Tally *tally, guint64 count)
{
  gint64 sum = (gint64) gst_clconv_tally_get (tally, 0);
  GstClconvPartial total = { .sum = ABS (sum),
    .squares = gst_clconv_tally_get (tally, 1) };

  return gst_clconv_partial_finish (&total, count).variance;
}

/* A component's count of each code value, with the padding in bin 0. */
typedef struct {
  const cl_uint *bins;
  guint padding;
  guint extra; /* bits beyond 8 */
} Histogram;

static guint64
histogram_get (const Histogram *histogram, guint value)
{
  return histogram->bins[value] - (value == 0 ? histogram->padding : 0);
}

/* The two sums. Also fills the GST_CLCONV_SURVEY_BINS bins of @coarse. */
static GstClconvPartial
histogram_total (const Histogram *histogram, guint *coarse)
{
  GstClconvPartial total = GST_CLCONV_PARTIAL_INIT;
  guint size = 1 << histogram->extra;

  for (guint bin = 0; bin < GST_CLCONV_SURVEY_BINS; bin++) {
    guint64 in_bin = 0;

    for (guint value = bin * size; value < (bin + 1) * size; value++) {
      guint64 n = histogram_get (histogram, value);

      in_bin += n;
      total.sum += n * value;
      total.squares += n * value * value;
    }
    coarse[bin] = in_bin;
  }
  return total;
}

/* The least value whose cumulative count reaches @rank, from 1 to the total. */
static guint
histogram_find (const Histogram *histogram, const guint *coarse, guint64 rank)
{
  guint bin = 0, value;

  for (; bin < GST_CLCONV_SURVEY_BINS - 1 && coarse[bin] < rank; bin++)
    rank -= coarse[bin];
  for (value = bin << histogram->extra;
       value + 1 < (bin + 1) << histogram->extra &&
       histogram_get (histogram, value) < rank;
       value++)
    rank -= histogram_get (histogram, value);
  return value;
}

static guint64
percentile_rank (guint64 count, guint percent)
{
  return MAX (1, llrint ((gdouble) (count * percent) / 100));
}

static void
finish_component (const Survey *shape, const Totals *totals, guint c,
    GstClconvFindings *findings)
{
  GstClconvDistribution *distribution = &findings->distributions[c];
  guint *coarse = distribution->histogram;
  guint64 count = plane_samples (&shape->planes[c]);
  Histogram histogram = {
    .bins = (const cl_uint *) (totals + 1) + (c << shape->depth),
    .padding = plane_padding (&shape->planes[c]),
    .extra = shape->depth - 8,
  };
  GstClconvPartial total = histogram_total (&histogram, coarse);

  total.min = histogram_find (&histogram, coarse, 1);
  total.max = histogram_find (&histogram, coarse, count);
  findings->moments[c] = gst_clconv_partial_finish (&total, count);

  distribution->low =
      histogram_find (&histogram, coarse, percentile_rank (count, 10));
  distribution->median =
      histogram_find (&histogram, coarse, percentile_rank (count, 50));
  distribution->high =
      histogram_find (&histogram, coarse, percentile_rank (count, 90));
  distribution->difference =
      (gdouble) gst_clconv_tally_get (&totals->differences[c], 0) / count;
}

static gdouble
pixel_share (const Plane *luma, guint64 count)
{
  return (gdouble) (count - plane_padding (luma)) / plane_samples (luma);
}

static void
finish_measures (const GstClconvSubject *subject,
    const GstClconvSurveyRequest *request, const guint8 *results,
    const GstClconvReadings *before, GstClconvFindings *findings)
{
  for (gsize m = 0; m < G_N_ELEMENTS (measures); m++) {
    const GstClconvMeasure *measure = measures[m];
    gsize size = measure_size (measure, subject, request);

    if (request->measures & measure->flag &&
        measure->finish (subject, size > 0 ? results : NULL,
            before->found & measure->flag ? before : NULL, findings))
      findings->readings.found |= measure->flag;
    results += size;
  }
}

void
gst_clconv_survey_finish (const GstClconvSurvey *self,
    const GstClconvSurveyRequest *request, gconstpointer results,
    const GstClconvReadings *before, GstClconvFindings *findings)
{
  Survey shape = describe (&self->video.layout, request->box);
  GstClconvSubject subject = { &shape, &self->video, &request->limits };
  const Totals *totals = results;
  const Plane *luma = &shape.planes[shape.luma];
  guint64 pixels = plane_samples (luma);
  guint64 interior =
      (guint64) (MAX (luma->width, 2) - 2) * (MAX (luma->height, 2) - 2);
  gdouble unit = 1 << (shape.depth - 8); /* codes to an 8-bit one */

  *findings = (GstClconvFindings){
    /* The kernel gives gradients in 16-bit codes at every depth. */
    .si = sqrt (tally_variance (&totals->gradient, interior)) / 256,
    .ti = sqrt (tally_variance (&totals->motion, pixels)) / unit,
    .sharpness = tally_variance (&totals->laplacian, interior) / (unit * unit),
    .black_share =
        pixel_share (luma, gst_clconv_tally_get (&totals->counts, 1)),
    .still = totals->still != 0,
  };
  if (shape.has_chroma)
    findings->out_of_range =
        pixel_share (luma, gst_clconv_tally_get (&totals->counts, 0));
  for (guint c = 0; c < shape.n_components; c++)
    finish_component (&shape, totals, c, findings);
  finish_measures (&subject, request,
      (const guint8 *) results + own_size (&shape), before, findings);
}
