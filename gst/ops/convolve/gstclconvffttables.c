/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ops/convolve/gstclconvffttables.h"

#include "kernels/fft/params.h"

#include <math.h>

static void
set_turns (gfloat *turns, gint side, gint radix, gint vector)
{
  for (gint i = 0; i < side; i++) {
    gint k = i / (side / radix), t = i % (side / radix);
    gint at = 2 * i - i % vector;

    turns[at] = cos (2 * G_PI * k * t / side);
    turns[at + vector] = -sin (2 * G_PI * k * t / side);
  }
}

/* Leaves out the zeros at the row's end, and all of an empty row. */
static void
append_spans (GArray *spans, const gfloat *row, gint width, gint offset)
{
  gfloat tap = 0;

  for (gint x = 0; x <= width; x++) {
    gfloat next = x < width ? row[x] : 0;
    GstClconvFftSpan span = { offset + x, tap };

    if (next != tap)
      g_array_append_val (spans, span);
    tap = next;
  }
}

GBytes *
gst_clconv_fft_tables_new (
    const GstClconvMatrix *taps, gboolean for_strips, gboolean with_spans)
{
  g_autoptr (GArray) spans =
      g_array_new (FALSE, FALSE, sizeof (GstClconvFftSpan));
  GstClconvFftTables *tables = g_new0 (GstClconvFftTables, 1);

  if (for_strips)
    set_turns (tables->turns, FFT_STRIP_SIDE, FFT_STRIP_RADIX, 16);
  else
    set_turns (tables->turns, FFT_TILED_SIDE, FFT_TILED_RADIX, 1);

  for (gint y = 0; y < FFT_MAX_TAPS; y++) {
    for (gint x = 0; y < taps->height && x < taps->width; x++)
      tables->taps[y][x] = taps->values[y * taps->width + x];
    if (with_spans)
      append_spans (spans, tables->taps[y], taps->width,
          for_strips ? y * FFT_TOTALS_PITCH : 0);
    tables->first_span[y + 1] = spans->len;
  }

  GByteArray *bytes =
      g_byte_array_new_take ((guint8 *) tables, sizeof (*tables));

  if (spans->len > 0)
    g_byte_array_append (bytes, (const guint8 *) spans->data,
        spans->len * sizeof (GstClconvFftSpan));
  return g_byte_array_free_to_bytes (bytes);
}
