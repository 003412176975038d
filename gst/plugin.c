/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Registration only: no OpenCL call is made before an element leaves NULL. */

#include "elements/gstclconvolve.h"
#include "elements/gstclconvstatsmeta.h"
#include "elements/gstclstats.h"

static gboolean
plugin_init (GstPlugin *plugin)
{
  gst_clconv_stats_meta_register ();
  return GST_ELEMENT_REGISTER (clconvolve, plugin) &&
      GST_ELEMENT_REGISTER (clstats, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, clconv,
    "Video convolution and statistics with OpenCL", plugin_init, VERSION,
    "LGPL", PACKAGE, "Unknown package origin")
