benchmark('plan/answers',
  executable('answers', 'answers.c', dependencies: [bench_dep, libtally_dep, libpfm_dep]),
  args: first_libpfm,
)
