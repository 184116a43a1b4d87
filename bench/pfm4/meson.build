# Linked with the system's library and no run path, so that only LD_LIBRARY_PATH selects ours.
benchmark('pfm4/drop-in', executable('drop-in', 'drop-in.c', dependencies: bench_dep),
  args: executable('client', 'client.c', dependencies: [cc.find_library('pfm'), system_deps]),
)
