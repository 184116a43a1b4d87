# Defines `guest`, the program that runs a test in the emulated machine, and `spin_exe`, a workload.
# In any build but the one for arm64 they are disablers, which drop the tests that use them.

guest = disabler()
spin_exe = disabler()
if meson.is_cross_build() and host_machine.cpu_family() == 'aarch64'
  guest = find_program('run')
  spin_exe = executable('spin', 'spin.S', link_args: ['-nostdlib', '-static'])
  test('guest/rig', find_program('rig.sh'), suite: 'guest')
endif

driver = executable('driver', 'driver.c', dependencies: test_dep)
test('guest/driver', guest, args: ['--user', driver], suite: 'guest')
