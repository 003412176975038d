clconv_qc = files('clconv-qc')
if meson.is_subproject()
  subdir_done()
endif

# Python looks for modules beside the target of a link, whatever the prefix.
qc_dir = get_option('datadir') / 'clconv-qc'
install_data(clconv_qc, install_dir: qc_dir, install_mode: 'rwxr-xr-x')
install_subdir('clconv_qc', install_dir: qc_dir, exclude_directories: '__pycache__')

# The link is relative where it can be, so that the tree may move.
qc_root = get_option('prefix')
if not get_option('bindir').startswith('/')
  qc_root = ''
  foreach _ : get_option('bindir').split('/')
    qc_root = qc_root / '..'
  endforeach
endif
install_symlink('clconv-qc',
  install_dir: get_option('bindir'), pointing_to: qc_root / qc_dir / 'clconv-qc')
