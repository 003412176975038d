clconv_info = executable('clconv-info', 'clconv-info.c',
  dependencies: ops_dep,
  install: not meson.is_subproject())
