library_sources += files(
  'host.c',
  'identify.c',
  'machine.c',
  'measure.c',
  'pack.c',
  'sysfs.c',
  'tracefs.c',
)
