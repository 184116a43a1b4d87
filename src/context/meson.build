library_sources += files(
  'assume.c',
  'context.c',
  'describe.c',
  'encode.c',
  'events.c',
  'explain.c',
  'kernel.c',
  'listing.c',
  'packs.c',
  'plan.c',
  'pmus.c',
  'unknown.c',
)
