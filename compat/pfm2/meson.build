pfm2_headers = [include_directories('.'), perfmon_headers]

pfm2 = shared_library('pfm', 'dispatch.c', 'events.c', 'library.c', perfmon_sources,
  include_directories: [pfm2_headers, private_headers],
  dependencies: [libtally_dep, system_deps],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,-z,now',
  soversion: '2',
  install: true,
  install_dir: get_option('libdir') / 'tally/pfm2',
  install_rpath: '$ORIGIN/../..',
)
pfm2_dep = declare_dependency(link_with: pfm2, include_directories: pfm2_headers)

install_subdir('perfmon', install_dir: get_option('includedir') / 'tally/pfm2')
install_headers(perfmon_header_files, subdir: 'tally/pfm2/perfmon')
import('pkgconfig').generate(
  name: 'tally-pfm2',
  description: 'The interface of libpfm 2, on top of tally',
  subdirs: 'tally/pfm2',
  libraries: ['-L${libdir}/tally/pfm2', '-lpfm'],
)
