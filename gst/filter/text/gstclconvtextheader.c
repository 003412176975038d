/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Other programs write a header with their kernels, which must neither pass
 * for taps nor be dropped as a title. */

#include "filter/text/gstclconvtextparser.h"

/* ImageMagick's 5x3+2+1: gives the size, the origin, and turned copies. */
static const gchar geometry[] =
    "^[ \t]*+(\\d{1,5})(?:[xX](\\d{1,5}))?(?:([-+]\\d++)([-+]\\d++))?([@<>])?"
    "[ \t]*+:[ \t]*+$";

static gint64
get_integer (const GMatchInfo *match, gint group, gint64 absent)
{
  g_autofree gchar *text = g_match_info_fetch (match, group);

  return text && *text ? g_ascii_strtoll (text, NULL, 10) : absent;
}

gboolean
gst_clconv_parser_read_size (GstClconvParser *self, gint count, gint *width)
{
  g_autoptr (GMatchInfo) match =
      search (geometry, self->title ? self->title : "");
  gint64 w = get_integer (match, 1, 0), h = get_integer (match, 2, w);
  gint n_groups = g_match_info_get_match_count (match) - 1;

  /* A lone "2:" that does not fit is a title after all. */
  if (n_groups < 1 || (n_groups == 1 && w * h != count))
    return TRUE;
  if (w * h != count)
    return gst_clconv_parser_fail (self, INVALID, self->title,
        "gives a size that the %d values do not fill", count);
  if (n_groups == 5)
    return gst_clconv_parser_fail (
        self, INVALID, self->title, "asks for turned copies of the kernel");
  if (get_integer (match, 3, w / 2) != w / 2 ||
      get_integer (match, 4, h / 2) != h / 2)
    return gst_clconv_parser_fail (self, INVALID, self->title,
        "moves the origin from +%d+%d; add rows or columns of zeros instead",
        (gint) w / 2, (gint) h / 2);

  if (self->rows->len > 1 && *width == h && w != h) {
    self->doubt = "its rows are read as written, though the size above them "
                  "is width x height to ImageMagick; delete or turn the size";
    return TRUE;
  }
  if (n_groups < 4 && count % 2 == 0)
    self->doubt = "an even side has its origin after the middle here, and "
                  "before it in ImageMagick; delete the size, or add zeros "
                  "to make both sides odd";
  *width = (gint) w;
  return TRUE;
}

/* Whether there are three or more values, and they count up from 0 or 1. */
static gboolean
counts_up (const gdouble *values, gint count, gint stride)
{
  for (gint i = 1; i < count; i++) {
    if (values[i * stride] != values[0] + i)
      return FALSE;
  }
  return count >= 3 && (values[0] == 0 || values[0] == 1);
}

void
gst_clconv_parser_doubt_header (
    GstClconvParser *self, const GstClconvMatrix *matrix)
{
  const gdouble *values = matrix->values;
  gint width = matrix->width, height = matrix->height;

  if (width * height == 1 && self->scale > 1)
    self->doubt = "it is read as one tap, but Python would repeat the list; "
                  "write the values out";
  if (self->bracketed || self->semicolon_rows)
    return;

  if (self->title) {
    /* pandas and R leave the cell above their row numbers empty. */
    if (matches ("^(?:\"\")?[,;\t]", self->title) &&
        counts_up (values, height, width))
      self->doubt = "its first column is read as taps, but has no heading and "
                    "looks like a table's numbering. If it is, delete it; if "
                    "not, give it a heading";
  } else if (width >= 2 && width <= 4 && values[0] == width &&
      values[1] == height - 1 && height > 1) {
    self->doubt = "its first row is read as taps, but fits as a libvips "
                  "header (width, height, scale, offset). If it is one, delete "
                  "it and set divisor to the scale and bias to the offset; if "
                  "not, put a title above it";
  } else if ((height == width + 1 && counts_up (values, width, 1)) ||
      (width == height + 1 && counts_up (values, height, width))) {
    self->doubt = "its first row or column is read as taps, but looks like a "
                  "table's numbering. If it is, delete it; if not, put a title "
                  "above the table";
  }
}
