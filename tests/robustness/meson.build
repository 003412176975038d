# Linked, not a module: the tests steer the copy that the ICD loader finds.
layer_lib = shared_library('clconvtestlayer', 'layer/entry.c', 'layer/state.c',
  dependencies: [glib_dep, cc.find_library('dl', required: false),
    opencl_dep.partial_dependency(compile_args: true, includes: true)])
