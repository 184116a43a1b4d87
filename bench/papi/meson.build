# Linked with the system's library and no run path, so that only LD_LIBRARY_PATH selects ours.
papi_client = executable('client', 'client.c', dependencies: [bench_dep, cc.find_library('papi'), system_deps])
papi_bench = executable('drop-in', 'drop-in.c', dependencies: bench_dep)

if meson.is_cross_build()
  benchmark('papi/guest-reads', guest,
    args: [
      '--cpu', 'cortex-a57', '--sysctl', 'kernel.perf_user_access=1',
      papi_bench, papi_client, any_core, meson.project_build_root() / 'compat/papi',
    ],
    depends: papi['0'],
    suite: 'guest',
  )
else
  benchmark('papi/drop-in', papi_bench, args: [papi_client, any_core])
endif
