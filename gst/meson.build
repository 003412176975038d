# Includes point one way: elements -> base -> memory -> ops -> filter, runtime.
clconv_inc = include_directories('.', '..', '../kernels')

subdir('runtime')
subdir('filter')
subdir('ops')
subdir('memory')
subdir('base')
subdir('elements')

ops_deps = [glib_dep, gmodule_dep, opencl_dep, libm_dep]
ops_dep = declare_dependency(
  link_with: static_library('clconvops',
    ops_sources, filter_sources, runtime_sources, kernel_sources,
    include_directories: clconv_inc,
    gnu_symbol_visibility: 'hidden',
    dependencies: ops_deps),
  include_directories: clconv_inc,
  dependencies: ops_deps)

plugin_deps = [ops_dep, gst_dep, gst_base_dep, gst_video_dep, gst_analytics_dep]

elements_lib = static_library('clconvelements', memory_sources, base_sources, element_sources,
  c_args: gst_analytics_dep.found() ? ['-DHAVE_GST_ANALYTICS'] : [],
  gnu_symbol_visibility: 'hidden',
  dependencies: plugin_deps)

# For programs that register the elements themselves.
elements_dep = declare_dependency(link_with: elements_lib, dependencies: plugin_deps)

plugin = library('gstclconv', 'plugin.c',
  c_args: [
    '-DPACKAGE="@0@"'.format(meson.project_name()),
    '-DVERSION="@0@"'.format(meson.project_version()),
    '-DPACKAGE_ORIGIN="@0@"'.format(get_option('package-origin')),
  ],
  gnu_symbol_visibility: 'hidden',
  dependencies: elements_dep,
  install: not (meson.is_subproject() and get_option('default_library') == 'static'),
  install_dir: get_option('libdir') / 'gstreamer-1.0')

# For an application that has this project as a subproject.
meson.override_dependency('gstclconv', declare_dependency(link_with: plugin))
