libpfm_dep = cc.find_library('pfm')

first_tally = executable('first-tally', 'first-tally.c', dependencies: libtally_dep)
first_libpfm = executable('first-libpfm', 'first-libpfm.c', dependencies: libpfm_dep)
benchmark('encode/start-up', executable('start-up', 'start-up.c', dependencies: bench_dep),
  args: [
    first_tally,
    first_libpfm,
    executable('nothing', 'nothing.c'),
    executable('first-floor', 'first-floor.c'),
  ],
)

benchmark('encode/image', executable('image', 'image.c', dependencies: [bench_dep, internals_dep]))

benchmark('encode/names',
  executable('names', 'names.c', dependencies: [bench_dep, libtally_dep, libpfm_dep]),
  env: {'LIBPFM_FORCE_PMU': 'spr'},
)
