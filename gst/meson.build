# Includes point one way: elements -> memory, ops -> runtime.
clconv_inc = include_directories('.', '..')

subdir('runtime')
subdir('ops')
