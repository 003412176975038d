if not find_program('oclgrind', required: false).found()
  message('Oclgrind is missing, so the kernels are not checked for races')
  subdir_done()
endif

under_oclgrind = find_program('under-oclgrind')

faulty = executable('faulty', 'faulty.c', dependencies: opencl_dep)
foreach kernel, report : {'race': 'data race', 'overread': 'Invalid read'}
  test('oclgrind-finds-' + kernel, under_oclgrind,
    args: ['--expect', report, faulty, kernel], suite: 'external')
endforeach

test_simulated = executable('test-simulated', 'simulated.c',
  link_with: cases_lib, dependencies: support_dep)
