base_sources = files(
  'gstclconvbase.c',
  'gstclconvcaps.c',
  'gstclconvengine.c',
  'gstclconvfifo.c',
  'gstclconvjob.c',
  'gstclconvmaskmeta.c',
  'gstclconvqos.c',
  'gstclconvstatsmeta.c',
)
