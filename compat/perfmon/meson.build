# What versions 2 and 3 of libpfm share. Each compiles it against its own headers.
perfmon_sources = files('common.c', 'machine.c', 'place.c') + base_sources
perfmon_headers = include_directories('.')
perfmon_header_files = files('perfmon/pfarg.h', 'perfmon/pfmlib_common.h')
