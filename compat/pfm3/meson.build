pfm3_headers = [include_directories('.'), perfmon_headers]

pfm3 = shared_library('pfm',
  'dispatch.c', 'events.c', 'families.c', 'find.c', 'info.c', 'library.c', perfmon_sources,
  include_directories: [pfm3_headers, private_headers],
  dependencies: [libtally_dep, system_deps],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,-z,now',
  soversion: '3',
  install: true,
  install_dir: get_option('libdir') / 'tally/pfm3',
  install_rpath: '$ORIGIN/../..',
)
pfm3_dep = declare_dependency(link_with: pfm3, include_directories: pfm3_headers)

install_subdir('perfmon', install_dir: get_option('includedir') / 'tally/pfm3')
install_headers(perfmon_header_files, subdir: 'tally/pfm3/perfmon')
import('pkgconfig').generate(
  name: 'tally-pfm3',
  description: 'The interface of libpfm 3, on top of tally',
  subdirs: 'tally/pfm3',
  libraries: ['-L${libdir}/tally/pfm3', '-lpfm'],
)
