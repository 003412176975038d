filter_sources = files(
  'gstclconvfilter.c',
  'gstclconvmatrix.c',
  'gstclconvshapes.c',
  'gstclconvtaps.c',
  'text/gstclconvnumber.c',
  'text/gstclconvtext.c',
  'text/gstclconvtextbody.c',
  'text/gstclconvtextfile.c',
  'text/gstclconvtextwords.c',
)
