# Linked, not a module: the tests steer the copy that the ICD loader finds.
layer_lib = shared_library('clconvtestlayer',
  'layer/cache.c', 'layer/entry.c', 'layer/state.c',
  dependencies: [glib_dep, cc.find_library('dl', required: false),
    opencl_dep.partial_dependency(compile_args: true, includes: true)])

gst_app_dep = dependency('gstreamer-app-1.0', version: gst_req)
robustness_deps = [gst_dep, gst_video_dep, gst_app_dep, gst_check_dep, libm_dep,
  dependency('dl')]
robustness_sources = files('line.c', 'numbered.c', 'rig.c', 'variant.c')

if get_option('b_sanitize').contains('thread')
  robustness_sources += files('tsan.c')
endif

robustness_dep = declare_dependency(
  link_whole: static_library('robustness', robustness_sources, dependencies: robustness_deps),
  dependencies: robustness_deps)

foreach name, suite : {
  'streams': ['robustness', 'threads'],
  'pipelines': ['robustness', 'threads'],
  'neighbours': ['robustness'],
  'relinking': ['robustness', 'threads'],
  'buffers': ['robustness'],
  'devices': ['robustness'],
}
  test(name,
    executable('test-' + name, name + '.c', dependencies: robustness_dep,
      link_with: name == 'devices' ? layer_lib : [], export_dynamic: true),
    env: test_env, suite: suite, timeout: 600, priority: name == 'devices' ? 10 : 0)
endforeach

# Not under sanitizers, which hold on to freed memory.
test('soak',
  executable('soak', 'soak.c', dependencies: robustness_dep, link_with: layer_lib),
  args: ['2000', '4', '96', '64'],
  env: test_env, suite: ['robustness', 'external'], timeout: 300)

test('commands', find_program('python3'),
  args: [files('test_commands.py'), clconv_info, layer_lib],
  env: test_env, suite: ['robustness', 'external'], timeout: 300)
