library_sources += files(
  'host.c',
  'identify.c',
  'machine.c',
  'measure.c',
  'pack.c',
  'shape.c',
  'sysfs.c',
  'tracefs.c',
)
