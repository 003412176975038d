# Programs (.cl) and the headers that they include.
kernel_files = files(
  'blend.cl',
  'box.cl',
  'down.cl',
  'full.cl',
  'lanes.h',
  'moments.cl',
  'naive.cl',
  'pairs.cl',
  'params.h',
  'quads.h',
  'reduce.h',
  'samples.h',
  'separable.cl',
  'strip.cl',
  'survey.cl',
  'survey_absorb.h',
  'survey_common.h',
  'survey_detail.h',
  'survey_params.h',
  'tile.h',
  'vectors.h',
)

kernel_sources = custom_target('kernel sources',
  input: kernel_files,
  output: 'gstclconvsources.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'])
