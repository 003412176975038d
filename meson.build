project('gst-clconv', 'c',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.62',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
gst_req = '>= 1.22'

glib_dep = dependency('gobject-2.0', version: '>= 2.72')
gmodule_dep = dependency('gmodule-no-export-2.0')
gst_dep = dependency('gstreamer-1.0', version: gst_req)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_req)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_req)
gst_analytics_dep = dependency('gstreamer-analytics-1.0', required: get_option('analytics'))
opencl_dep = dependency('OpenCL')
libm_dep = cc.find_library('m', required: false)

add_project_arguments(
  '-DCL_TARGET_OPENCL_VERSION=120',
  # As GStreamer is built: gst_clear_buffer() and its kin pun pointers.
  cc.get_supported_arguments('-fno-strict-aliasing'),
  cc.get_supported_arguments('-Wno-unused-parameter', '-Wmissing-prototypes',
    '-Wshadow', '-Wvla', '-Wformat=2', '-Wno-format-nonliteral'),
  language: 'c')

subdir('kernels')
subdir('gst')
subdir('tools/clconv-info')
subdir('tools/clconv-qc')
subdir('examples')

gst_check_dep = dependency('gstreamer-check-1.0', version: gst_req, required: get_option('tests'))
if gst_check_dep.found()
  subdir('tests')
endif
