library_sources += files(
  'context.c',
  'describe.c',
  'encode.c',
  'events.c',
  'explain.c',
  'kernel.c',
  'listing.c',
  'packs.c',
  'pmus.c',
  'unknown.c',
)
