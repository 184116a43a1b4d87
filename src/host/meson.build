library_sources += files(
  'host.c',
  'identify.c',
  'pack.c',
  'sysfs.c',
  'tracefs.c',
)
