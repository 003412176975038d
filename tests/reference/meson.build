reference_lib = static_library('reference',
  'convolve.c', 'coverage.c', 'filter.c', 'picture.c', 'shapes.c',
  include_directories: tests_inc,
  dependencies: [glib_dep, libm_dep])

reference_dep = declare_dependency(link_with: reference_lib,
  include_directories: tests_inc,
  dependencies: [glib_dep, libm_dep])
