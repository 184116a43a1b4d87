test('plan/schedules', executable('schedules', 'schedules.c', dependencies: [test_dep, libtally_dep]))
test('plan/properties',
  executable('properties', 'properties.c', 'model.c', 'pools.c', dependencies: [test_dep, libtally_dep]),
)
test('plan/pentium4', executable('pentium4', 'pentium4.c', dependencies: [test_dep, internals_dep]))
test('plan/whole-cpus', executable('whole-cpus', 'whole-cpus.c', dependencies: [test_dep, libtally_dep]))
test('plan/command', find_program('command.sh'), depends: tally_exe)

ask_dep = declare_dependency(sources: files('ask.c'), dependencies: [test_dep, libtally_dep])
plan_driver = executable('driver', 'driver.c', dependencies: ask_dep)
foreach cpu : ['neoverse-n1', 'max']
  test('plan/driver-' + cpu, guest, args: ['--cpu', cpu, '--user', plan_driver], suite: 'guest')
endforeach
