library_sources += files(
  'host.c',
  'identify.c',
  'measure.c',
  'pack.c',
  'sysfs.c',
  'tracefs.c',
)
