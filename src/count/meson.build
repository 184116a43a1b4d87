library_sources += files('kernel.c', 'mapped.c', 'open.c', 'overflow.c', 'parts.c', 'places.c', 'read.c',
  'refusal.c', 'set.c', 'stopwatch.c', 'values.c')
