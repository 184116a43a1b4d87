library_sources += files(
  'choose.c',
  'figures.c',
  'mark.c',
  'notes.c',
  'process.c',
  'publish.c',
  'recorder.c',
  'results.c',
  'tree.c',
  'write_json.c',
  'write_table.c',
)
