/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The log of clstats, in CSV or JSON Lines. Nothing is buffered: each record
 * is one write, so the file holds whole rows whenever the process ends.
 * One thread at a time. Errors are in the G_FILE_ERROR domain. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct _GstClconvStatsFile GstClconvStatsFile;

/* Whether @location selects JSON Lines, by ending in ".jsonl". */
gboolean gst_clconv_stats_file_is_json (const gchar *location);

/* Opens @location, whose old contents stay until the first record. The caller
 * owns the log. A pipe's slow reader is waited for, but not for long once @pad,
 * which must outlive the log, is flushing. */
GstClconvStatsFile *gst_clconv_stats_file_open (
    const gchar *location, GstPad *pad, GError **error);

/* Appends @fields as a record of the kind @record. A record that cannot be
 * written whole is taken out again. */
gboolean gst_clconv_stats_file_write (GstClconvStatsFile *file,
    const gchar *record, const GstStructure *fields, GError **error);

/* Frees @file even on failure: network file systems can report a full disk as
 * late as this. */
gboolean gst_clconv_stats_file_close (GstClconvStatsFile *file, GError **error);

G_END_DECLS
