element_sources = files(
  'gstclconvbase.c',
  'gstclconvboxes.c',
  'gstclconvcaps.c',
  'gstclconvcontrols.c',
  'gstclconvengine.c',
  'gstclconvfifo.c',
  'gstclconvjob.c',
  'gstclconvolve.c',
  'gstclconvprogress.c',
  'gstclconvsettings.c',
  'gstclconvstatsmeta.c',
)
