base_sources = files(
  'arena.c',
  'bits.c',
  'checksum.c',
  'error.c',
  'file.c',
  'job.c',
  'json.c',
  'number.c',
  'pattern.c',
  'span.c',
  'suggest.c',
  'text.c',
)
