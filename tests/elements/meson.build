cases_dep = declare_dependency(
  link_whole: static_library('cases', 'cases.c', 'spy.c',
    c_args: '-D_GNU_SOURCE',
    dependencies: [support_dep, ops_dep]),
  dependencies: [support_dep, ops_dep, dependency('dl')])

test_clconvolve = executable('test-clconvolve',
  'accuracy.c',
  'blocks.c',
  'clips.c',
  'control.c',
  'device.c',
  'fft.c',
  'filters.c',
  'fixed.c',
  'hiding.c',
  'memory.c',
  'methods.c',
  'mma.c',
  'rims.c',
  'scratch.c',
  'statistics.c',
  'suite.c',
  'sweep.c',
  'video.c',
  'weights.c',
  export_dynamic: true,
  dependencies: [cases_dep, elements_dep,
    dependency('gstreamer-controller-1.0', version: gst_req)])

subjects = [
  'accuracy',
  'blocks',
  'clips',
  'control',
  'device',
  'fft',
  'filters',
  'fixed',
  'hiding',
  'memory',
  'methods',
  'mma',
  'rims',
  'scratch',
  'statistics',
  'sweep',
  'sweep-shapes',
  'video',
  'weights',
]
foreach subject : subjects
  subject_env = test_env
  subject_env.set('CK_RUN_CASE', subject)
  test('clconvolve-' + subject, test_clconvolve, env: subject_env, depends: plugin,
    suite: subject in ['accuracy', 'sweep-shapes'] ? ['long'] : [],
    timeout: 900, priority: subject.startswith('sweep') ? 10 : 0)
endforeach

test_regions = executable('test-regions', 'coverage.c', 'regionrig.c', 'regions.c',
  export_dynamic: true,
  c_args: gst_analytics_dep.found() ? ['-DHAVE_GST_ANALYTICS'] : [],
  dependencies: [cases_dep, gst_analytics_dep])

test('regions', test_regions, env: test_env, depends: plugin, timeout: 1200)

if find_program('oclgrind', required: false).found()
  simulated_regions_env = test_env
  simulated_regions_env.set('GST_CHECKS', 'test_small_*')
  simulated_regions_env.set('GST_CLCONV_KERNELS', 'tiled')
  test('regions-oclgrind', find_program('../kernels/under-oclgrind'), args: test_regions,
    env: simulated_regions_env, depends: plugin, suite: ['external', 'long'], timeout: 600)
endif
