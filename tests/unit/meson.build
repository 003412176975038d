unit_env = test_env
unit_env.set('CLCONV_TEST_KERNELS', meson.current_source_dir() / 'kernels')

# A decimal-comma locale, since few machines have one installed.
comma_locale = []
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target('comma-locale', output: 'de_DE.UTF-8',
    command: [localedef, '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@'])
  unit_env.set('LOCPATH', meson.current_build_dir())
endif

unit_tests = {
  'blockfit': ['blockfit.c'],
  'cells': ['cells.c'],
  'kernelfile': ['kernelfile.c'],
  'kerneltext': ['kerneltext.c', 'fuzz-kerneltext.c'],
  'shapes': ['shapes.c'],
}

foreach name, sources : unit_tests
  test(name,
    executable('test-' + name, sources, dependencies: [ops_dep, reference_dep, gst_check_dep]),
    env: unit_env, depends: comma_locale, suite: 'unit', timeout: 120)
endforeach
