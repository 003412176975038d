# A project of its own. Put gst-clconv in subprojects/gst-clconv, as a copy, a
# Git submodule or a wrap file, and build as usual.
project('static-app', 'c', meson_version: '>= 0.62')

clconv = dependency('gstclconv',
  fallback: 'gst-clconv',
  default_options: ['default_library=static', 'tests=disabled'])

executable('static-app', 'static-app.c',
  dependencies: [clconv, dependency('gstreamer-1.0')])
