library_sources += files(
  'figures.c',
  'mark.c',
  'process.c',
  'publish.c',
  'recorder.c',
  'results.c',
  'tree.c',
  'write_json.c',
  'write_table.c',
)
