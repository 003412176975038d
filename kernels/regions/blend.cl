/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lays one picture over another within ROIs, fading out around them. Each
 * work-group, of any size, takes one cell of one plane. The host lists the
 * cells and, for each, the ROIs that matter there (gstclconvcells.h).
 *
 * Defines: SAMPLE (uchar or ushort). */

/* GstClconvRect */
typedef struct {
  int x0, y0, x1, y1;
} Roi;

/* GstClconvCell */
typedef struct {
  int x, y;
  int first_entry, n_entries;
  int covered, one_group;
} Cell;

/* GstClconvRowOrder */
enum {
  ROWS_PROGRESSIVE,
  ROWS_INTERLEAVED,
  ROWS_TOP_FIELD,
  ROWS_BOTTOM_FIELD
};

/* BlendPlane on the host. A unit is one round of the plane's lanes. */
typedef struct {
  uint over_offset, over_pitch, dst_offset, dst_pitch; /* bytes */
  int units, rows;
  int cell_units, cell_rows;
  int lanes, unit_pixels;
  int lane_x[4], lane_width[4]; /* the pixels of a unit that a lane serves */
  int uneven_lanes;             /* not all the same ones: packed 4:2:2 */
  int sub_y, row_order, shift;
} Plane;

/* BlendGroup on the host. */
typedef struct {
  int cells, entries; /* where they start in the table, after the ROIs */
  int first_roi, end_roi;
  int feather;
} Group;

/* The first and the last row of the frame that a row of the plane serves. */
static inline int2
frame_rows (const Plane *plane, int row)
{
  if (plane->row_order == ROWS_PROGRESSIVE)
    return row * plane->sub_y + (int2) (0, plane->sub_y - 1);

  int parity = plane->row_order == ROWS_BOTTOM_FIELD;

  if (plane->row_order == ROWS_INTERLEAVED) {
    parity = row & 1;
    row >>= 1;
  }
  return 2 * (row * plane->sub_y + (int2) (0, plane->sub_y - 1)) + parity;
}

/* A sample belongs to the nearest ROI, and of several to the first. Its weight
 * is 0 unless that ROI is in this group. */
static inline float
weight_at (__global const int *table, const Group *group, const Cell *cell,
    int2 columns, int2 rows)
{
  __global const Roi *rois = (__global const Roi *) table;
  __global const int *entries = table + group->entries + cell->first_entry;
  int reach = group->feather + 1;
  int least = reach * reach, nearest = -1;

  for (int i = 0; i < cell->n_entries && least > 0; i++) {
    Roi roi = rois[entries[i]];
    int dx = max (max (roi.x0 - columns.s1, columns.s0 - roi.x1 + 1), 0);
    int dy = max (max (roi.y0 - rows.s1, rows.s0 - roi.y1 + 1), 0);

    if (dx * dx + dy * dy < least) {
      least = dx * dx + dy * dy;
      nearest = entries[i];
    }
  }
  if (nearest < group->first_roi || nearest >= group->end_roi)
    return 0.0f;
  return least == 0 ? 1.0f : 1.0f - sqrt ((float) least) / reach;
}

static inline SAMPLE
fade (SAMPLE under, SAMPLE over, float weight, int shift)
{
  float from = under >> shift, to = over >> shift;

  return (int) (from + (to - from) * weight + 0.5f) << shift;
}

/* The functions below do this item's share of units @x0..@x1 of one row. */

static inline void
copy_units (__global const SAMPLE *from, __global SAMPLE *to,
    const Plane *plane, int x0, int x1)
{
  for (int i = x0 * plane->lanes + get_local_id (0); i < x1 * plane->lanes;
       i += get_local_size (0))
    to[i] = from[i];
}

/* ROIs may overlap, so only a lone item may take this short cut. */
static inline void
copy_rois (__global const SAMPLE *from, __global SAMPLE *to,
    __global const int *table, const Plane *plane, const Group *group,
    const Cell *cell, int x0, int x1, int2 rows)
{
  __global const int *entries = table + group->entries + cell->first_entry;
  int pixels = plane->unit_pixels;

  for (int i = 0; i < cell->n_entries; i++) {
    Roi roi = ((__global const Roi *) table)[entries[i]];

    if (rows.s1 >= roi.y0 && rows.s0 < roi.y1)
      copy_units (from, to, plane, max (x0, roi.x0 / pixels),
          min (x1, (roi.x1 + pixels - 1) / pixels));
  }
}

static inline void
weigh_units (__global const SAMPLE *from, __global SAMPLE *to,
    __global const int *table, const Plane *plane, const Group *group,
    const Cell *cell, int x0, int x1, int2 rows)
{
  for (int x = x0 + get_local_id (0); x < x1; x += get_local_size (0)) {
    float weight = 0.0f;

    for (int lane = 0; lane < plane->lanes; lane++) {
      int i = x * plane->lanes + lane;

      if (lane == 0 || plane->uneven_lanes)
        weight = weight_at (table, group, cell,
            x * plane->unit_pixels + plane->lane_x[lane] +
                (int2) (0, plane->lane_width[lane] - 1),
            rows);
      if (weight == 1.0f)
        to[i] = from[i];
      else if (weight > 0.0f)
        to[i] = fade (to[i], from[i], weight, plane->shift);
    }
  }
}

__kernel void
blend (__global const uchar *restrict over, __global uchar *restrict dst,
    __global const int *restrict table, Plane plane, Group group)
{
  Cell cell = ((__global const Cell *) (table + group.cells))[get_group_id (0)];
  int x0 = cell.x * plane.cell_units, y0 = cell.y * plane.cell_rows;
  int x1 = min (x0 + plane.cell_units, plane.units);
  int y1 = min (y0 + plane.cell_rows, plane.rows);
  bool hard_edges = cell.one_group && group.feather == 0 && !plane.uneven_lanes;

  for (int y = y0 + get_local_id (1); y < y1; y += get_local_size (1)) {
    __global const SAMPLE *from = (__global const SAMPLE *) (over +
        plane.over_offset + (size_t) y * plane.over_pitch);
    __global SAMPLE *to = (__global SAMPLE *) (dst + plane.dst_offset +
        (size_t) y * plane.dst_pitch);
    int2 rows = frame_rows (&plane, y);

    if (cell.one_group && cell.covered)
      copy_units (from, to, &plane, x0, x1);
    else if (hard_edges && get_local_size (0) == 1)
      copy_rois (from, to, table, &plane, &group, &cell, x0, x1, rows);
    else
      weigh_units (from, to, table, &plane, &group, &cell, x0, x1, rows);
  }
}
