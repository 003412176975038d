runtime_sources = files(
  'gstclconvbatch.c',
  'gstclconvblock.c',
  'gstclconvdevice.c',
  'gstclconvdevicelist.c',
  'gstclconverror.c',
  'gstclconvkernels.c',
)
