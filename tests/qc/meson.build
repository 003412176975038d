# page.py needs a browser, which is slow to install: tools/test-page runs it.
test('qc-command', files('command.py'),
  env: unit_env, depends: plugin, suite: ['qc', 'external'], timeout: 600)
