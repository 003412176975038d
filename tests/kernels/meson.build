if not find_program('oclgrind', required: false).found()
  message('Oclgrind is missing, so the kernels are not checked for races')
  subdir_done()
endif

under_oclgrind = find_program('under-oclgrind')

faulty = executable('faulty', 'faulty.c', dependencies: opencl_dep)
foreach kernel, report : {'race': 'data race', 'overread': 'Invalid read'}
  test('oclgrind-finds-' + kernel, under_oclgrind,
    args: ['--expect', report, faulty, kernel], suite: ['external', 'long'])
endforeach

test_simulated = executable('test-simulated', 'simulated.c',
  export_dynamic: true, dependencies: cases_dep)

devices = {
  'families': [],
  'local-1k': ['--local-mem-size', '1024'],
  'group-1': ['--max-wgsize', '1'],
  'group-32': ['--max-wgsize', '32'],
  'group-48-constant-1k': ['--max-wgsize', '48', '--constant-mem-size', '1024'],
}
foreach name, limits : devices
  device_env = test_env
  device_env.set('CK_RUN_CASE', limits == [] ? 'families' : 'small')
  test('oclgrind-' + name, under_oclgrind, args: [limits, test_simulated],
    env: device_env, depends: plugin, suite: ['external', 'long'], timeout: 900)
endforeach
