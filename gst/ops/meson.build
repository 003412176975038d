ops_sources = files(
  'convolve/gstclconvpass.c',
  'convolve/gstclconvstrip.c',
  'convolve/gstclconvsums.c',
  'convolve/gstclconvtile.c',
  'convolve/gstclconvtiled.c',
  'convolve/gstclconvwork.c',
  'gstclconvconvolver.c',
  'gstclconvlayout.c',
  'regions/gstclconvcells.c',
  'regions/gstclconvregions.c',
  'stats/gstclconvmoments.c',
  'stats/gstclconvsurvey.c',
)
