tests_inc = include_directories('.')

# Every test sees this build's plugin and a registry of its own.
test_env = environment({
  'GST_PLUGIN_PATH_1_0': meson.project_build_root() / 'gst',
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
  'CK_DEFAULT_TIMEOUT': '240',
  'POCL_SIGFPE_HANDLER': '0',
})

if get_option('b_sanitize').contains('address')
  gst_check_dep = declare_dependency(dependencies: gst_check_dep, sources: files('lsan.c'))
endif

subdir('reference')
subdir('support')
subdir('unit')
subdir('elements')
subdir('kernels')
subdir('stats')
subdir('qc')
subdir('robustness')
subdir('redaction')
subdir('recipes')
subdir('bench')
