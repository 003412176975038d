runtime_sources = files(
  'gstclconvbatch.c',
  'gstclconvdevice.c',
  'gstclconvdevicelist.c',
  'gstclconverror.c',
  'gstclconvkernels.c',
  'gstclconvslab.c',
)
