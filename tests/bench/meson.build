# The plugin is linked in: a process can hold only one copy of the runtime's types.
plugin_object = plugin.extract_all_objects(recursive: false)

bench_deps = [support_dep, elements_dep, dependency('gmodule-no-export-2.0')]

bench_lib = static_library('bench',
  'ceilings.c', 'check.c', 'child.c', 'cuda.c', 'cufft.c', 'device.c', 'ffmpeg.c', 'interrupt.c',
  'job.c', 'kernel.c', 'npp.c', 'opencv.c', 'overlap.c', 'pipeline.c', 'rate.c', 'report.c',
  'rows.c', 'rows-kernels.c', 'rows-pipelines.c', 'sink.c', 'source.c', 'wide.c', 'worker.c',
  'workload.c', 'regions.c', 'scene.c', 'rows-detect.c',
  dependencies: bench_deps)

bench_exe = executable('clconv-bench', 'main.c',
  objects: plugin_object, link_with: bench_lib, dependencies: bench_deps)
configure_file(input: 'opencv.py', output: 'clconv-bench-opencv.py', copy: true)
configure_file(input: 'backdrop.py', output: 'clconv-bench-backdrop.py', copy: true)

alias_target('bench', bench_exe)

test('bench-check',
  executable('test-bench-check', 'selftest.c', link_with: bench_lib, dependencies: bench_deps),
  env: test_env, suite: 'unit', timeout: 120)

test('bench-smoke', find_program('smoke.py'),
  args: [bench_exe, files('../../tools/bench-chart', '../../tools/bench-tables')],
  env: test_env, suite: 'external', timeout: 900)

test('decoders',
  executable('test-decoders', 'decoders.c', objects: plugin_object, dependencies: bench_deps),
  env: test_env, timeout: 600)
