# libtally hides its own copy of the base library.
cli_support = static_library('cli-support',
  'cli.c',
  'csv.c',
  'events.c',
  'messages.c',
  'options.c',
  'pattern.c',
  'table.c',
  'terminal.c',
  '../import/memory.c',
  base_sources,
  include_directories: private_headers,
)

command_sources = files(
  'choose.c',
  'doctor.c',
  'encode.c',
  'import_launcher.c',
  'info.c',
  'list.c',
  'main.c',
  'metrics.c',
  'plan.c',
  'plan/grid.c',
  'plan/perf.c',
  'probe.c',
  'stat.c',
  'stat/measure.c',
  'stat/metrics.c',
  'stat/output.c',
  'stat/print_csv.c',
  'stat/print_json.c',
  'stat/print_table.c',
  'stat/print_tree.c',
  'stat/results.c',
  'stat/settings.c',
  'stat/workload.c',
)

origin = '$ORIGIN/..' / get_option('libdir')

tally_import_exe = executable('tally-import', 'import.c', 'import_report.c', '../src/host/pack.c',
  bundle_header,
  c_args: '-DTALLY_DATADIR=""',
  link_with: cli_support,
  dependencies: [import_dep, libtally_dep, system_deps],
  install: true,
  install_rpath: origin,
)

tally_exe = executable('tally', command_sources,
  include_directories: private_headers,
  link_with: cli_support,
  dependencies: [libtally_dep, cc.find_library('m')],
  install: true,
  install_rpath: origin,
)
