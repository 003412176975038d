# The plugin is linked in: a process can hold only one copy of the runtime's types.
plugin_object = plugin.extract_all_objects(recursive: false)

bench_deps = [support_dep, elements_dep, dependency('gmodule-no-export-2.0')]

bench_lib = static_library('bench',
  'ceilings.c', 'check.c', 'device.c', 'ffmpeg.c', 'job.c', 'kernel.c', 'npp.c', 'opencv.c',
  'overlap.c', 'pipeline.c', 'rate.c', 'report.c', 'rows.c', 'sink.c', 'source.c', 'worker.c',
  'workload.c',
  dependencies: bench_deps)

bench_exe = executable('clconv-bench', 'main.c',
  objects: plugin_object, link_with: bench_lib, dependencies: bench_deps)
bench_targets = [bench_exe]

# Debian's libopencv-imgproc-dev has no pkg-config file.
if add_languages('cpp', required: false, native: false)
  cpp = meson.get_compiler('cpp')
  opencv_dep = dependency('opencv4', required: false, include_type: 'system')
  opencv_include = '-isystem/usr/include/opencv4'
  if not opencv_dep.found() and cpp.has_header('opencv2/imgproc.hpp', args: opencv_include)
    opencv_dep = declare_dependency(compile_args: opencv_include,
      link_args: ['-lopencv_imgproc', '-lopencv_core'])
  endif
  if opencv_dep.found()
    bench_targets += shared_module('clconv-bench-opencv', 'opencv-module.cpp',
      name_prefix: '', dependencies: opencv_dep)
  endif
endif

alias_target('bench', bench_targets)

test('bench-check',
  executable('test-bench-check', 'selftest.c', link_with: bench_lib, dependencies: bench_deps),
  env: test_env, suite: 'unit', timeout: 120)

test('bench-smoke', find_program('smoke.py'),
  args: [bench_exe, files('../../tools/bench-chart')], depends: bench_targets,
  env: test_env, suite: 'external', timeout: 900)

test('decoders',
  executable('test-decoders', 'decoders.c', objects: plugin_object, dependencies: bench_deps),
  env: test_env, timeout: 600)
