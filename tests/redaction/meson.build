redaction_deps = [support_dep, gst_app_dep, gst_analytics_dep]

test('clmask', executable('test-clmask', 'clmask.c', dependencies: redaction_deps),
  env: test_env, depends: plugin, timeout: 600)

test('redaction',
  executable('test-redaction', 'boxes.c', 'lead.c', 'masks.c', 'rule.c', 'scene.c',
    c_args: gst_analytics_dep.found() ? ['-DHAVE_GST_ANALYTICS'] : [],
    dependencies: redaction_deps, link_with: layer_lib),
  env: test_env, depends: plugin, timeout: 600)
