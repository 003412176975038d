element_sources = files(
  'convolve/gstclconvcontrols.c',
  'convolve/gstclconvolve.c',
  'convolve/gstclconvroitracker.c',
  'convolve/gstclconvsettings.c',
  'convolve/gstclconvwarnings.c',
  'gstclconvproperties.c',
  'stats/gstclconvdetector.c',
  'stats/gstclconvstatsfile.c',
  'stats/gstclstats.c',
)
