library_sources += files(
  'attr.c',
  'canonical.c',
  'decode.c',
  'encode.c',
  'libpfm.c',
  'modifiers.c',
  'parse.c',
  'probes.c',
  'slashed.c',
  'syntax.c',
  'terms.c',
)
