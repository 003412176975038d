filter_sources = files(
  'gstclconvblockfit.c',
  'gstclconvfilter.c',
  'gstclconvmatrix.c',
  'gstclconvrimfit.c',
  'gstclconvshapes.c',
  'gstclconvtaps.c',
  'text/gstclconvtext.c',
  'text/gstclconvtextbody.c',
  'text/gstclconvtextfile.c',
  'text/gstclconvtextheader.c',
  'text/gstclconvtextparser.c',
  'text/gstclconvtextwords.c',
)
