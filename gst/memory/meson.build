memory_sources = files(
  'gstclconvcontext.c',
  'gstclconvdevicememory.c',
  'gstclconvformat.c',
  'gstclconvframe.c',
  'gstclconvpinnedmemory.c',
  'gstclconvpool.c',
  'gstclconvtransfer.c',
)
