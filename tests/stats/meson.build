stats_env = unit_env
stats_env.set('CLCONV_TEST_FIXTURES', meson.current_source_dir() / 'fixtures')
stats_env.set('CLCONV_TEST_AUTOSHARPEN', autosharpen_example.full_path())

expected_lib = static_library('expected', 'expected.c', dependencies: support_dep)

stats_tests = {}
foreach name : ['element', 'events', 'fields', 'log', 'measures']
  stats_tests += {name: executable('test-stats-' + name, name + '.c',
    link_with: expected_lib, dependencies: support_dep)}
  test('stats-' + name, stats_tests[name],
    env: stats_env, depends: [plugin, comma_locale], suite: 'stats', timeout: 600)
endforeach

test('stats-outside', files('outside.py'),
  env: stats_env, depends: [plugin, autosharpen_example],
  suite: ['stats', 'external'], timeout: 600)

test('stats-footage', files('footage.py'),
  env: stats_env, depends: plugin, suite: ['stats', 'external'], timeout: 600)

if not is_variable('under_oclgrind')
  subdir_done()
endif

simulated_devices = {
  'tiled': ['tiled', []],
  'groups-of-1': ['tiled', ['--max-wgsize', '1']],
  'groups-of-48': ['tiled', ['--max-wgsize', '48']],
  'small-memory': ['tiled', ['--max-wgsize', '32', '--local-mem-size', '1024']],
  'strip': ['strip', ['--local-mem-size', '1024']],
}
foreach name, device : simulated_devices
  simulated_env = stats_env
  simulated_env.set('GST_CHECKS', 'test_emulated')
  simulated_env.set('GST_CLCONV_KERNELS', device[0])
  test('stats-oclgrind-' + name, under_oclgrind,
    args: [device[1], stats_tests['fields']],
    env: simulated_env, depends: plugin, suite: ['stats', 'external', 'long'], timeout: 600)
  if name in ['small-memory', 'strip']
    test('stats-oclgrind-measures-' + name, under_oclgrind,
      args: [device[1], stats_tests['measures']],
      env: simulated_env, depends: plugin, suite: ['stats', 'external', 'long'], timeout: 600)
  endif
endforeach
