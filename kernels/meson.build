# Programs (.cl) and the headers that they include.
kernel_files = files(
  'blend.cl',
  'reduce.h',
)

kernel_sources = custom_target('kernel sources',
  input: kernel_files,
  output: 'gstclconvsources.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'])
