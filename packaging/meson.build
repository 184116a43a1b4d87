# What other projects build against: the static library, the pkg-config file, the CMake package.

custom_target('archive',
  input: internals,
  output: 'libtally.a',
  command: [find_program('make-archive'), '@INPUT@', '@OUTPUT@', cc.cmd_array()],
  install: true,
  install_dir: get_option('libdir'),
)

import('pkgconfig').generate(libtally,
  description: 'CPU performance counters on Linux',
  libraries_private: '-lm',
  variables: {'fortran_module': '${includedir}/tally/tally.f90'},
)

foreach name : ['tally-config.cmake', 'tally-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'libdir': get_option('prefix') / get_option('libdir'),
      'includedir': get_option('prefix') / get_option('includedir'),
    },
    install_dir: get_option('libdir') / 'cmake/tally',
  )
endforeach
