cases_lib = static_library('cases', 'cases.c', dependencies: support_dep)

test_clconvolve = executable('test-clconvolve',
  'accuracy.c', 'clips.c', 'compiler.c', 'control.c', 'device.c', 'filters.c',
  'memory.c', 'statistics.c', 'suite.c', 'sweep.c', 'video.c',
  export_dynamic: true,
  link_with: cases_lib,
  dependencies: [
    support_dep,
    opencl_dep.partial_dependency(compile_args: true),
    dependency('gmodule-no-export-2.0'),
    dependency('gstreamer-controller-1.0', version: gst_req),
  ])

test('clconvolve', test_clconvolve, env: test_env, timeout: 1200)

test_regions = executable('test-regions', 'regions.c',
  c_args: gst_analytics_dep.found() ? ['-DHAVE_GST_ANALYTICS'] : [],
  dependencies: [support_dep, gst_analytics_dep])

test('regions', test_regions, env: test_env, depends: plugin, timeout: 1200)

if find_program('oclgrind', required: false).found()
  simulated_regions_env = test_env
  simulated_regions_env.set('GST_CHECKS', 'test_small_frames')
  simulated_regions_env.set('GST_CLCONV_KERNELS', 'tiled')
  test('regions-oclgrind', find_program('../kernels/under-oclgrind'), args: test_regions,
    env: simulated_regions_env, depends: plugin, suite: 'external', timeout: 600)
endif
