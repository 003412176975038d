support_deps = [reference_dep, gst_dep, gst_video_dep, gst_check_dep]

support_lib = static_library('support',
  'frames.c', 'harness.c', 'settings.c',
  dependencies: support_deps)

support_dep = declare_dependency(link_with: support_lib, dependencies: support_deps)

test('reference',
  executable('test-reference', 'selftest.c', dependencies: support_dep),
  env: test_env, suite: 'unit', timeout: 120)
