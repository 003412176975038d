autosharpen_example = executable('autosharpen', 'autosharpen.c',
  dependencies: [gst_dep, libm_dep])
