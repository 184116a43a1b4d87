support_headers = include_directories('..')
support_flags = '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())

# The helpers use neither cmocka nor libtally, so that a client of a peer library can have them too.
support_dep = declare_dependency(
  link_with: static_library('support', 'random.c', 'tree.c', 'tsv.c',
    include_directories: support_headers,
    c_args: support_flags,
  ),
  include_directories: support_headers,
  compile_args: support_flags,
)

test_dep = declare_dependency(dependencies: [support_dep, dependency('cmocka')])

any_core = shared_library('any-core', 'any-core.c',
  include_directories: pfm4_headers,
  dependencies: system_deps,
)

single_step_dep = []
if host_machine.cpu_family() == 'x86_64'
  single_step_dep = declare_dependency(sources: files('single-step.c'), include_directories: support_headers)
endif
