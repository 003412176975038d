ops_sources = files(
  'gstclconvbox.c',
  'gstclconvcells.c',
  'gstclconvconvolver.c',
  'gstclconvfilter.c',
  'gstclconvkernelbody.c',
  'gstclconvkernelfile.c',
  'gstclconvkerneltext.c',
  'gstclconvkernelwords.c',
  'gstclconvlayout.c',
  'gstclconvmatrix.c',
  'gstclconvmoments.c',
  'gstclconvnumber.c',
  'gstclconvpass.c',
  'gstclconvplan.c',
  'gstclconvregions.c',
  'gstclconvshapes.c',
  'gstclconvstrip.c',
  'gstclconvsurvey.c',
  'gstclconvtask.c',
  'gstclconvtiled.c',
)

ops_lib = static_library('clconvops', ops_sources, runtime_sources, kernel_sources,
  include_directories: clconv_inc,
  gnu_symbol_visibility: 'hidden',
  dependencies: [glib_dep, gmodule_dep, opencl_dep, libm_dep])

ops_dep = declare_dependency(link_with: ops_lib,
  include_directories: clconv_inc,
  dependencies: [glib_dep, gmodule_dep, opencl_dep, libm_dep])
