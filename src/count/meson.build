library_sources += files(
  'kernel.c', 'mapped.c', 'open.c', 'open_batch.c', 'open_member.c', 'overflow.c', 'parts.c',
  'places.c', 'read.c', 'refusal.c', 'set.c', 'shares.c', 'stopwatch.c', 'times.c', 'trial.c', 'values.c',
)
