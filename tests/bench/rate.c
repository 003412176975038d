/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rate.h"

/* A window, like the warm-up before them, lasts for both this long and this
 * many frames, unless those are slow. */
#define WINDOW_SECONDS 0.15
#define WINDOW_FRAMES 8
#define SLOW_SECONDS 0.5
#define WINDOWS 5

typedef struct {
  guint frames;
  gdouble time, cpu_time;
} Mark;

struct BenchRate {
  gboolean quick;
  guint streams;
  gboolean started, warm;
  Mark first; /* the end of the warm-up */
  Mark last;
  GArray *rates;
};

BenchRate *
bench_rate_new (gboolean quick)
{
  BenchRate *rate = g_new0 (BenchRate, 1);

  rate->quick = quick;
  rate->streams = 1;
  rate->rates = g_array_new (FALSE, FALSE, sizeof (gdouble));
  return rate;
}

void
bench_rate_free (BenchRate *rate)
{
  g_array_unref (rate->rates);
  g_free (rate);
}

void
bench_rate_set_streams (BenchRate *rate, guint streams)
{
  rate->streams = streams;
}

gboolean
bench_rate_update (BenchRate *rate, guint frames, gdouble time)
{
  guint windows = rate->quick ? 1 : WINDOWS;
  gdouble seconds = rate->quick ? WINDOW_SECONDS / 10 : WINDOW_SECONDS;
  Mark *last = &rate->last;

  if (frames == 0)
    return TRUE;
  if (rate->rates->len == windows)
    return FALSE;
  if (!rate->warm)
    seconds *= rate->streams;

  guint least = time - last->time < SLOW_SECONDS ? WINDOW_FRAMES : 1;

  if (rate->started &&
      (frames - last->frames < least || time - last->time < seconds))
    return TRUE;

  Mark now = { frames, time, bench_cpu_seconds () };

  if (rate->warm) {
    gdouble fps = (frames - last->frames) / (time - last->time);

    g_array_append_val (rate->rates, fps);
  } else {
    rate->first = now;
  }
  rate->warm = rate->started;
  rate->started = TRUE;
  *last = now;
  return rate->rates->len < windows;
}

gboolean
bench_rate_is_warm (const BenchRate *rate)
{
  return rate->warm;
}

void
bench_rate_report (BenchRate *rate, GstStructure *result)
{
  guint frames = rate->last.frames - rate->first.frames;
  gdouble cpu_time = rate->last.cpu_time - rate->first.cpu_time;

  bench_result_set (result, "fps", bench_percentile (rate->rates, 0.5));
  bench_result_set (result, "ms", 1e3 / bench_percentile (rate->rates, 0.5));
  bench_result_set (result, "best-fps", bench_percentile (rate->rates, 1));
  bench_result_set (result, "worst-fps", bench_percentile (rate->rates, 0));
  bench_result_set (result, "frames", frames);
  bench_result_set (result, "cpu-percent",
      100 * cpu_time / (rate->last.time - rate->first.time));
  bench_result_set (result, "cpu-ms", 1e3 * cpu_time / frames);
}
